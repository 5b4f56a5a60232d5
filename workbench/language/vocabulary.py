"""The names of one language, arranged for finding them in a text: as words, or as parts of a compound."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

# `tail` is the end of a compound whose start is unknown, as in "buckwheat". `letters` is no more than chance.
Kind = Literal["word", "part", "tail", "letters"]
_PLURAL = re.compile(r"(?<=\w{3})(?:s|(?<=u)x)$")
_ENDING = re.compile(r"(?<=\w{4})(?:en|ed|ow|ami|i?em|ego|(?<=[nw])ej|ych|ymi?|ig[aet]?|[aeiouy])$")
_SHORT_ENDING = re.compile(r"(?<=^\w{3})[aeio]$")
_LINK = re.compile(r"^(?:e?[ns]|e)|(?:e?[ns]|e)$")
# Scripts that are written without spaces, and in which a word can be one sign.
_UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\u9fff]")
# In other languages a word that merely starts with a name, as "laitue" does, is seldom a compound.
_COMPOUNDING = frozenset({"af", "da", "de", "en", "et", "fi", "hu", "is", "lb", "nb", "nl", "nn", "no", "sv"})
_SHORTEST, _SURE = 3, 4
_MOST_WORDS, _LONGEST_WORD, _LONGEST_SUFFIX = 5, 60, 4
# Common parts of compounds that a small taxonomy may not have as words.
_FORMS = frozenset(
    [
        "whole",
        "meal",
        "flour",
        "bread",
        "cake",
        "bran",
        "germ",
        "milk",
        "flake",
        "oil",
        "nog",
        "voll",
        "mehl",
        "brot",
        "kleie",
        "volle",
        "meel",
        "brood",
        "mjol",
        "brod",
    ]
)


class Hit(NamedTuple):
    start: int
    end: int
    ingredient: str
    kind: Kind


@lru_cache(maxsize=2**18)
def stem(word: str) -> str:
    """Without its ending of number or case. In a short word a vowel can change but not go: "mele" is not "mel"."""
    return _SHORT_ENDING.sub("*", _ENDING.sub("", _PLURAL.sub("", word)))


class Vocabulary:
    def __init__(self, language: str, names: Iterable[tuple[str, str]]) -> None:
        """From each plain name and its entry."""
        self._compounds = language in _COMPOUNDING
        self._exact: dict[str, list[str]] = {}
        self._stemmed: dict[tuple[str, ...], list[str]] = {}
        # For each stem, the entries that have it in a name.
        self._users: dict[str, list[str]] = {}
        self._openings: set[str] = set()
        # One-word names and their stems, and for their first letters, the lengths that they have.
        self._parts: dict[str, list[str]] = {}
        self._sizes: dict[str, set[int]] = {}
        self._starting: dict[str, set[str]] = {}
        self._found: dict[str, list[Hit]] = {}
        for name, key in names:
            stems = tuple(map(stem, name.split()))
            self._exact.setdefault(name, []).append(key)
            self._stemmed.setdefault(stems, []).append(key)
            for each in stems:
                self._users.setdefault(each, []).append(key)
            if len(stems) > 1:
                self._openings.add(stems[0])
            for part in {name, stems[0]} if len(stems) == 1 else ():
                self._parts.setdefault(part, []).append(key)
                self._sizes.setdefault(part[:_SHORTEST], set()).add(len(part))
                self._starting.setdefault(part[:_SHORTEST], set()).add(key)

    def hits(self, text: str) -> Iterator[Hit]:
        words = text.split(" ")
        start = 0
        for place, word in enumerate(words):
            if word not in self._found:
                self._found[word] = list(self._in_word(word[:_LONGEST_WORD]))
            for hit in self._found[word]:
                yield Hit(start + hit.start, start + hit.end, hit.ingredient, hit.kind)
            for size in range(2, min(_MOST_WORDS, len(words) - place) + 1) if stem(word) in self._openings else ():
                run = words[place : place + size]
                for key in self._stemmed.get(tuple(map(stem, run)), ()):
                    yield Hit(start, start + len(" ".join(run)), key, "word")
            start += len(word) + 1

    def entries(self, name: str) -> set[str]:
        return set(self._exact.get(name, ()))

    def has_word(self, word: str) -> bool:
        return stem(word) in self._users

    def users(self, word: str) -> set[str]:
        return set(self._users.get(stem(word), ()))

    def akin(self, word: str, key: str) -> bool:
        """Whether the entry has a one-word name that starts as the word does."""
        return key in self._starting.get(word[:_SHORTEST], ())

    def suffixed(self, word: str) -> set[str]:
        """The entries whose name the word could be, with a short suffix: "beurrée" is from "beurre"."""
        sizes = range(max(_SURE, len(word) - _LONGEST_SUFFIX), len(word))
        return {key for size in sizes for key in self._parts.get(word[:size], ())}

    def _in_word(self, word: str) -> Iterator[Hit]:
        # A word that is one entry's very name is not an inflection of another's: "pesca" is not "pesce".
        whole = self._exact.get(word) or self._stemmed.get((stem(word),)) or []
        yield from (Hit(0, len(word), key, "word") for key in whole)
        if _UNSPACED.search(word):
            spans = ((start, end) for start in range(len(word)) for end in range(start + 1, len(word) + 1))
            yield from (Hit(*span, key, "part") for span in spans for key in self._exact.get(word[slice(*span)], ()))
        elif word.isalpha():
            for start in range(len(word) - _SHORTEST + 1):
                for size in self._sizes.get(word[start : start + _SHORTEST], ()):
                    head, part, tail = word[:start], word[start : start + size], word[start + size :]
                    if len(part) == size < len(word) and (keys := self._parts.get(part)):
                        kind = self._kind(head, part, tail)
                        yield from (Hit(start, start + size, key, kind) for key in keys)

    def _kind(self, head: str, part: str, tail: str) -> Kind:
        tail = "" if tail in ("s", "e", "n", "en", "es", "a", "o", "i") else tail
        singular = tail if not head and self._knows(tail) else tail.removesuffix("s")
        if not (head or tail) or any(0 < len(rest) < _SHORTEST for rest in (head, singular)):
            return "letters"
        if not self._compounds and (self.has_word(head + part + tail) or len(head + tail) < _SURE):
            return "letters"
        if len(part) < _SURE or not self._compounds or (part not in self._exact and len(part) == _SURE):
            return "part" if not (head and tail) and self._knows(head or tail) else "letters"
        return "part" if not head or self._knows(head) or self._knows(tail) else "tail"

    def _knows(self, rest: str) -> bool:
        forms = {rest, _LINK.sub("", rest, count=1)}
        return any(len(form) >= _SHORTEST and (self.has_word(form) or form.rstrip("s") in _FORMS) for form in forms)
