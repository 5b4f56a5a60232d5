"""The names of one language, arranged for finding them in a text: as words, or as parts of a compound."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from workbench.language import phrasebook, stems

# `tail` is the end of a compound whose start is unknown, as in "buckwheat". `letters` is no more than chance.
Kind = Literal["word", "part", "tail", "letters"]
# Scripts that are written without spaces, and in which a word can be one sign.
_UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\u9fff]")
# In other languages a word that merely starts with a name, as "laitue" does, is seldom a compound.
_COMPOUNDING = frozenset({"af", "da", "de", "en", "et", "fi", "hu", "is", "lb", "nb", "nl", "nn", "no", "sv"})
# These put the thing before what describes it: "jus de pomme", but "Apfelsaft".
HEAD_FIRST = frozenset({"fr", "es", "it", "pt", "ca", "ro", "pl"})
# The fewest letters of a part of a compound, and of one that needs no known word beside it.
_SHORTEST, _SURE = 3, 4
_MOST_WORDS, _LONGEST_WORD, _LONGEST_SUFFIX = 5, 60, 4


class Hit(NamedTuple):
    """A place in a text at which an ingredient's name is found."""

    start: int
    end: int
    ingredient: str
    kind: Kind

    @property
    def size(self) -> int:
        return self.end - self.start

    def part_of(self, text: str) -> str:
        return text[self.start : self.end]

    def within(self, other: "Hit") -> bool:
        return other.start <= self.start and self.end <= other.end

    def strictly_within(self, other: "Hit") -> bool:
        return self.within(other) and self.size < other.size

    def overlaps(self, start: int, end: int) -> bool:
        return start < self.end and self.start < end


class Vocabulary:
    def __init__(self, language: str, names: Iterable[tuple[str, str]]) -> None:
        """From each plain name and its entry."""
        self._language = language
        self._compounds = language in _COMPOUNDING
        self._exact: dict[str, list[str]] = {}
        self._stemmed: dict[tuple[str, ...], list[str]] = {}
        # For each stem, the entries that have it in a name.
        self._users: dict[str, list[str]] = {}
        # The stems with which a name of several words starts.
        self._openings: set[str] = set()
        # One-word names and their stems; and for their first letters, their lengths and their entries.
        self._parts: dict[str, list[str]] = {}
        self._sizes: dict[str, set[int]] = {}
        self._starting: dict[str, set[str]] = {}
        self._found: dict[str, list[Hit]] = {}
        for name, key in names:
            self._add(name, key)

    def hits(self, text: str) -> Iterator[Hit]:
        words = text.split(" ")
        start = 0
        for place, word in enumerate(words):
            if word not in self._found:
                self._found[word] = list(self._in_word(word[:_LONGEST_WORD]))
            for hit in self._found[word]:
                yield Hit(start + hit.start, start + hit.end, hit.ingredient, hit.kind)
            if self.stem(word) in self._openings:
                yield from self._longer_names(words[place : place + _MOST_WORDS], start)
            start += len(word) + 1

    def stem(self, word: str) -> str:
        return stems.stem(word, self._language)

    def entries(self, name: str) -> set[str]:
        return set(self._exact.get(name, ()))

    def has_word(self, word: str) -> bool:
        return self.stem(word) in self._users

    def users(self, word: str) -> set[str]:
        return set(self._users.get(self.stem(word), ()))

    def akin(self, word: str, key: str) -> bool:
        """Whether the entry has a one-word name that starts as the word does."""
        return key in self._starting.get(word[:_SHORTEST], ())

    def suffixed(self, word: str) -> set[str]:
        """The entries whose name the word could be, with a short suffix: "beurrée" is from "beurre"."""
        sizes = range(max(_SURE, len(word) - _LONGEST_SUFFIX), len(word))
        return {key for size in sizes for key in self._parts.get(word[:size], ())}

    def _add(self, name: str, key: str) -> None:
        own_stems = tuple(map(self.stem, name.split()))
        self._exact.setdefault(name, []).append(key)
        self._stemmed.setdefault(own_stems, []).append(key)
        for stem in own_stems:
            self._users.setdefault(stem, []).append(key)
        if len(own_stems) > 1:
            self._openings.add(own_stems[0])
            return
        for part in {name, *own_stems}:
            self._parts.setdefault(part, []).append(key)
            self._sizes.setdefault(part[:_SHORTEST], set()).add(len(part))
            self._starting.setdefault(part[:_SHORTEST], set()).add(key)

    def _longer_names(self, words: list[str], start: int) -> Iterator[Hit]:
        """The names of several words with which these words start."""
        own_stems = tuple(map(self.stem, words))
        for size in range(2, len(words) + 1):
            for key in self._stemmed.get(own_stems[:size], ()):
                yield Hit(start, start + len(" ".join(words[:size])), key, "word")

    def _in_word(self, word: str) -> Iterator[Hit]:
        # A word that is one entry's very name is not an inflection of another's: "pesca" is not "pesce".
        for key in self._exact.get(word) or self._stemmed.get((self.stem(word),)) or []:
            yield Hit(0, len(word), key, "word")
        if _UNSPACED.search(word):
            yield from self._in_unspaced(word)
        elif word.isalpha():
            yield from self._in_compound(word)

    def _in_unspaced(self, text: str) -> Iterator[Hit]:
        for start in range(len(text)):
            for end in range(start + 1, len(text) + 1):
                for key in self._exact.get(text[start:end], ()):
                    yield Hit(start, end, key, "part")

    def _in_compound(self, word: str) -> Iterator[Hit]:
        for start in range(len(word) - _SHORTEST + 1):
            for size in self._sizes.get(word[start : start + _SHORTEST], ()):
                end = start + size
                if end <= len(word) and size < len(word) and (keys := self._parts.get(word[start:end])):
                    kind = self._kind(word[:start], word[start:end], word[end:])
                    yield from (Hit(start, end, key, kind) for key in keys)

    def _kind(self, before: str, part: str, after: str) -> Kind:
        """How far to trust a name that has other letters before or after it."""
        if after in phrasebook.word_set("grammar.joints") or after in stems.FINAL_VOWELS:
            after = ""
        if not before and not after:
            return "letters"
        is_known_ending = not before and self.knows_part(after)
        if _is_scrap(before) or _is_scrap(after if is_known_ending else after.removesuffix("s")):
            return "letters"
        if not self._compounds and (self.has_word(before + part + after) or len(before + after) < _SURE):
            return "letters"

        is_short = len(part) < _SURE or (len(part) == _SURE and part not in self._exact)
        if is_short or not self._compounds:
            # It must be one half of the word, and the other half must be known.
            is_half = not (before and after)
            return "part" if is_half and self.knows_part(before or after) else "letters"
        if not before or self.knows_part(before) or self.knows_part(after):
            return "part"
        return "tail"

    def knows_part(self, rest: str) -> bool:
        """Whether the rest of a compound is a word, with or without the joint that ties it on."""
        common = phrasebook.word_set("grammar.compound_parts")
        forms = {rest, _without_joint(rest)}
        return any(len(form) >= _SHORTEST and (self.has_word(form) or form.rstrip("s") in common) for form in forms)


def _is_scrap(rest: str) -> bool:
    return 0 < len(rest) < _SHORTEST


def _without_joint(rest: str) -> str:
    joints = sorted(phrasebook.word_set("grammar.joints"), key=len, reverse=True)
    for joint in joints:
        if rest.startswith(joint):
            return rest.removeprefix(joint)
    for joint in joints:
        if rest.endswith(joint):
            return rest.removesuffix(joint)
    return rest
