"""The names that the reader sees in a word, as the suggester wants them: all of them, and which of them mislead."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials
from workbench.language.tags import plain, split_tag
from workbench.reader.index import stem_of
from workbench.reader.stretches import Fit

# In letters. A longer text is a run-on label, and only its start is looked at.
_LONGEST_TEXT = 2_000


class Sighting(NamedTuple):
    """A place in a plain text at which an ingredient's name is found."""

    start: int
    end: int
    ingredient: str
    # Whether it is whole words, and not a part of a compound.
    is_whole: bool

    @property
    def size(self) -> int:
        return self.end - self.start

    def part_of(self, text: str) -> str:
        return text[self.start : self.end]

    def within(self, other: "Sighting") -> bool:
        return other.start <= self.start and self.end <= other.end

    def strictly_within(self, other: "Sighting") -> bool:
        return self.within(other) and self.size < other.size

    def overlaps(self, start: int, end: int) -> bool:
        return start < self.end and self.start < end


class Beaten(NamedTuple):
    """A name that lies in the longer name of something else, as "wheat" does in "buckwheat"."""

    inner: Sighting
    outer: Sighting


class Sightings:
    """For the taxonomy's files. All texts are plain."""

    def __init__(self, files: Taxonomy) -> None:
        self._files = files

    def found(self, language: str, text: str) -> tuple[list[Sighting], list[Beaten]]:
        """The names in a text; and each that lies in the longer name of something else, beside that name."""
        every = self._every(language, text[:_LONGEST_TEXT])
        beaten = [pair for pair in _nested(every) if self._is_something_else(pair, text)]
        return [each for each in every if each.ingredient and not _leans_on_a_beaten_name(each, beaten)], beaten

    def namesakes(self, sightings: Sequence[Sighting]) -> list[Beaten]:
        """Each name that ends the name of something of another family, beside it: cocoa butter is no butter."""
        found = []
        for pair in _nested(sightings):
            short, long = (self._main_name(each.ingredient)[1] for each in pair)
            family = self._files.ancestors(pair.outer.ingredient)
            if long.endswith(f" {short}") and family and family.isdisjoint(self._lineage(pair.inner.ingredient)):
                found.append(pair)
        return found

    def foods_in_name(self, key: str) -> list[str]:
        """The ingredients that an entry's main name has as words: oat, for "gluten-free oat flour".

        The last word of an English name only says what kind of thing it is, if the taxonomy agrees.
        """
        if key not in self._files.entries:
            return []
        language, name = self._main_name(key)
        absent = denials.denied(name)
        foods = []
        for each in self.found(language, name)[0]:
            word = each.part_of(name)
            is_last = language == "en" and each.end == len(name)
            is_its_kind = is_last and each.ingredient in self._files.ancestors(key)
            if each.is_whole and each.ingredient != key and " " not in word and word not in absent and not is_its_kind:
                foods.append(each.ingredient)
        return foods

    def named(self, language: str, text: str) -> str | None:
        """The one entry that has this very name in the taxonomy, accents aside."""
        entries = self._owners.get((language, text), set())
        return next(iter(entries)) if len(entries) == 1 else None

    def knows(self, language: str, word: str) -> bool:
        index = self._files.reader.index
        return bool(index.stem_users.get(stem_of(word), 0) & index.bit(language))

    @cached_property
    def _owners(self) -> dict[tuple[str, str], set[str]]:
        owners: dict[tuple[str, str], set[str]] = {}
        for language, form, key in self._files.spelled:
            owners.setdefault((language, form.replace("-", " ")), set()).add(key)
        return owners

    def _every(self, language: str, text: str) -> list[Sighting]:
        """A sighting has no ingredient if it is one of our own names that only hides the names in it."""
        matches = self._files.reader.every_name(text, language)
        found = (Sighting(each.start, each.end, each.meaning.entry, each.fit != Fit.PART) for each in matches)
        return list(dict.fromkeys(found))

    def _is_something_else(self, pair: Beaten, text: str) -> bool:
        inner, outer = pair
        if not inner.ingredient:
            return False
        if not outer.ingredient:
            return True
        if inner.ingredient in self._said_by(outer.ingredient):
            return False
        if self._files.reader.index.has_everyday_name(outer.part_of(text)):
            return True
        # One closed word whose English name says nothing of the part: an "Erdmandel" is a tigernut, and no almond.
        has_english_name = self._main_name(outer.ingredient)[0] == "en"
        return has_english_name and " " not in outer.part_of(text) and inner.start != outer.start

    def _said_by(self, key: str) -> set[str]:
        """An entry, what the reader finds in its main name, and the ancestors of those."""
        language, name = self._main_name(key)
        reading = self._files.reader.read(name, language, borrow=False, without=key)
        named = [key, *(other for each in reading.names for other in each.ingredients)]
        return {each for other in named for each in self._lineage(other)}

    def _lineage(self, key: str) -> set[str]:
        return {key, *self._files.ancestors(key)}

    def _main_name(self, key: str) -> tuple[str, str]:
        """The language and the words of the first English name, or else of the id."""
        language, text = split_tag(key)
        if english := self._files.entries[key].names.get("en"):
            language, text = "en", english[0]
        return language or "en", plain(text)


def _nested(sightings: Sequence[Sighting]) -> list[Beaten]:
    return [Beaten(inner, outer) for outer in sightings for inner in sightings if inner.strictly_within(outer)]


def _leans_on_a_beaten_name(sighting: Sighting, beaten: Sequence[Beaten]) -> bool:
    """The "wheat flour" goes from "buck wheat flour", as "wheat" does."""
    for inner, _ in beaten:
        # Whole words owe nothing to a part of one: "coconut" stands in "coconut oil", though its "nut" does not.
        is_independent = sighting.is_whole and not inner.is_whole
        holds_the_winner = any(pair.outer.within(sighting) for pair in beaten if pair.inner == inner)
        if inner.within(sighting) and not is_independent and not holds_the_winner:
            return True
    return False
