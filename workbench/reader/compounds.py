"""The one splitter of compounds, and of words that have lost the space between them."""

from collections.abc import Callable
from functools import cache

from workbench.language import phrasebook, stems

Span = tuple[int, int]
SHORTEST_PART, _LONGEST_PART = 3, 24


def known_parts(word: str, is_known: Callable[[str], bool], shortest: int = SHORTEST_PART) -> list[Span]:
    """The known words that cover a word best, and never the word itself: "ahorn" and "zucker" for "ahornzucker".

    A part is worth the square of its length, which prefers a few long parts to many short ones.
    """
    # For each number of letters from the start: the worth of their best parts, and where the last of those starts.
    worth = [0] * (len(word) + 1)
    last_start: list[int | None] = [None] * (len(word) + 1)
    for end in range(1, len(word) + 1):
        worth[end] = worth[end - 1]
        for start in range(max(end - _LONGEST_PART, 0), end - shortest + 1):
            size = end - start
            if worth[start] + size**2 > worth[end] and size < len(word) and is_known(word[start:end]):
                worth[end] = worth[start] + size**2
                last_start[end] = start

    parts = []
    end = len(word)
    while end > 0:
        begins = last_start[end]
        if begins is None:
            end -= 1
        else:
            parts.append((begins, end))
            end = begins
    return parts[::-1]


def is_joint(letters: str) -> bool:
    """Whether these letters may follow a part without being one, as the "n" of "Gerstenmalz" does."""
    return letters in _joints()


@cache
def _joints() -> frozenset[str]:
    return frozenset({"", *stems.FINAL_VOWELS, *phrasebook.words("grammar.joints")})
