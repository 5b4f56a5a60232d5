"""What the entries of the taxonomy's files mention. No decision changes it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from workbench.knowledge.mentions.false_friends import FalseFriends
from workbench.knowledge.mentions.occurrences import Occurrence, Occurrences
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.treatments import BROUGHT
from workbench.reader.index import stem_of
from workbench.reader.stretches import Role


class Mention(NamedTuple):
    # The name, and the letters in it that do the mentioning.
    name: str
    part: str


class EntryMentions:
    def __init__(self, files: Taxonomy) -> None:
        self._taxonomy = files
        self._occurrences = Occurrences(files)
        self._false_friends = FalseFriends(self._occurrences)
        self._mentioned: dict[str, Mapping[str, Mention]] = {}
        self._true: dict[str, list[tuple[str, Occurrence]]] = {}

    def of(self, key: str) -> Mapping[str, Mention]:
        if key not in self._mentioned:
            self._mentioned[key] = self._find(key)
        return self._mentioned[key]

    def _find(self, key: str) -> dict[str, Mention]:
        """The reader takes the longest name, so "toasted rye flour" mentions rye flour, and through that, rye."""
        found: dict[str, Mention] = {}
        if key in BROUGHT:
            return found
        for other, (name, stretch, _) in self._true_occurrences(key):
            found.setdefault(other, Mention(name.spelt, stretch.words))
            for inner, part in self._inside(other, stretch.words, {key, other}):
                found.setdefault(inner, Mention(name.spelt, part))
        for name, stretch, _ in self._occurrences.in_main_name(key):
            for treatment in stretch.treatments:
                if treatment != key and treatment in self._taxonomy.entries:
                    found.setdefault(treatment, Mention(name.spelt, stretch.words))
        return found

    def _inside(self, key: str, letters: str, seen: set[str]) -> Iterator[tuple[str, str]]:
        """What an entry truly mentions, by its main name or by these letters of another; each with its own letters."""
        in_main_name = self._occurrences.in_main_name(key)
        for other, occurrence in self._true_occurrences(key):
            words = occurrence.stretch.words
            is_spelt_here = words != occurrence.name.text and stem_of(words).rstrip("*") in letters
            if other not in seen and (is_spelt_here or occurrence in in_main_name):
                seen.add(other)
                part = words if words in letters else letters
                yield other, part
                yield from self._inside(other, part, seen)

    def _true_occurrences(self, key: str) -> list[tuple[str, Occurrence]]:
        """Those in the main name come first."""
        if key not in self._true:
            self._true[key] = [
                (other, occurrence)
                for other, occurrences in self._occurrences.in_names(key).items()
                for occurrence in occurrences
                if occurrence.stretch.role == Role.NAME and not self._false_friends.misleads(key, other, occurrence)
            ]
        return self._true[key]
