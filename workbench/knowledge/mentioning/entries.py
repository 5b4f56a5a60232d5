"""What the entries of the taxonomy's files mention. No decision changes it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from workbench.knowledge.mentioning.false_friends import FalseFriends
from workbench.knowledge.mentioning.sightings import Sighting, Sightings
from workbench.knowledge.taxonomy import Taxonomy
from workbench.reader.index import stem_of
from workbench.reader.stretches import Role


class Mention(NamedTuple):
    # The name, and the letters in it that do the mentioning.
    name: str
    part: str
    language: str


class EntryMentions:
    def __init__(self, files: Taxonomy) -> None:
        self._taxonomy = files
        self._sightings = Sightings(files)
        self._false_friends = FalseFriends(self._sightings)
        self._true: dict[str, list[tuple[str, Sighting]]] = {}

    def of(self, key: str) -> Mapping[str, Mention]:
        """The reader takes the longest name, so "toasted rye flour" mentions rye flour, and through that, rye."""
        found: dict[str, Mention] = {}
        for other, (name, stretch, _) in self._true_sightings(key):
            found.setdefault(other, Mention(name.spelt, stretch.words, name.language))
            for inner, part in self._inside(other, stretch.words, {key, other}):
                found.setdefault(inner, Mention(name.spelt, part, name.language))
        for name, stretch, _ in self._sightings.in_main_name(key):
            for treatment in set(stretch.treatments).intersection(self._taxonomy.entries) - {key}:
                found.setdefault(treatment, Mention(name.spelt, stretch.words, name.language))
        return found

    def _inside(self, key: str, letters: str, seen: set[str]) -> Iterator[tuple[str, str]]:
        """What an entry truly mentions, by its main name or by these letters of another; each with its own letters."""
        in_main_name = self._sightings.in_main_name(key)
        for other, sighting in self._true_sightings(key):
            words = sighting.stretch.words
            is_spelt_here = stem_of(words).rstrip("*") in letters
            if other not in seen and (is_spelt_here or sighting in in_main_name):
                seen.add(other)
                part = words if words in letters else letters
                yield other, part
                yield from self._inside(other, part, seen)

    def _true_sightings(self, key: str) -> list[tuple[str, Sighting]]:
        """Those in the main name come first."""
        if key not in self._true:
            self._true[key] = [
                (other, sighting)
                for other, sightings in self._sightings.in_names(key).items()
                for sighting in sightings
                if sighting.stretch.role == Role.NAME and not self._false_friends.misleads(key, other, sighting)
            ]
        return self._true[key]
