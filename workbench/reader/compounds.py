"""The one splitter of compounds, and of words that have lost the space between them."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache

from workbench.language import phrasebook, stems

Span = tuple[int, int]
SHORTEST_PART, _LONGEST_PART = 3, 24


class PartFinder:
    """Finds where known words lie inside a word, by their first letters."""

    def __init__(self, words: Iterable[str], first_letters: int = SHORTEST_PART + 1) -> None:
        self._first_letters = first_letters
        self._words = set(words)
        self._sizes: dict[str, set[int]] = {}
        for word in self._words:
            if first_letters <= len(word) <= _LONGEST_PART:
                self._sizes.setdefault(word[:first_letters], set()).add(len(word))

    def spans(self, word: str) -> list[Span]:
        """Without the word itself. A part has one letter fewer than `first_letters`, or more."""
        found = []
        shortest = self._first_letters - 1
        for start in range(len(word) - shortest + 1):
            for size in (shortest, *self._sizes.get(word[start : start + self._first_letters], ())):
                if size < len(word) and start + size <= len(word) and word[start : start + size] in self._words:
                    found.append((start, start + size))
        return found

    def spans_across(self, word: str, place: int) -> Iterator[Span]:
        """The spans that may be known words, and have letters on both sides of a place."""
        for start in range(max(place - _LONGEST_PART, 0), place):
            for size in self._sizes.get(word[start : start + self._first_letters], ()):
                if place < start + size <= len(word):
                    yield start, start + size


def best_parts(spans: Iterable[Span]) -> list[Span]:
    """Of the known words in a word, those that cover it best: "ahorn" and "zucker" for "ahornzucker".

    A part is worth the square of its length, which prefers a few long parts to many short ones.
    """
    by_end = sorted(spans, key=lambda span: (span[1], span[0]))
    ends = [end for _, end in by_end]
    # For each number of these spans: what the best choice among them is worth, and the last span that it takes.
    worth, last = [0], [-1]
    for place, (start, end) in enumerate(by_end):
        with_it = worth[bisect_right(ends, start)] + (end - start) ** 2
        is_taken = with_it > worth[-1]
        worth.append(with_it if is_taken else worth[-1])
        last.append(place if is_taken else last[-1])

    parts = []
    place = last[-1]
    while place >= 0:
        parts.append(by_end[place])
        place = last[bisect_right(ends, by_end[place][0])]
    return parts[::-1]


def is_joint(letters: str) -> bool:
    """Whether these letters may follow a part without being one, as the "n" of "Gerstenmalz" does."""
    return letters in _joints()


@cache
def _joints() -> frozenset[str]:
    return frozenset({"", *stems.FINAL_VOWELS, *phrasebook.words("grammar.joints")})
