"""Repairs to a plain text before it is compared: words that a scanner misread, or that a space has split."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

# What a scanner reads, beside what was printed.
_MISREAD = (
    *(("rn", "m"), ("m", "rn"), ("cl", "d"), ("vv", "w"), ("ii", "u"), ("ri", "n"), ("li", "h"), ("nn", "m")),
    *(("ni", "m"), ("in", "m"), ("iii", "m")),
    *(("0", "o"), ("1", "l"), ("1", "i"), ("5", "s"), ("8", "b"), ("l", "i"), ("i", "l"), ("c", "e"), ("t", "f")),
)
_SHORTEST = 3
_MOST_WORDS = 12


class _Repair(NamedTuple):
    text: str
    # The new word, and what was read instead of it: another word, or its two halves.
    word: str
    read: str
    how: str


def mended(text: str, is_word: Callable[[str], bool], is_name: Callable[[str], bool]) -> tuple[str, str]:
    """The text, and how it was repaired. A whole name is reason enough; otherwise only a non-word changes."""
    words = text.split()
    if len(words) > _MOST_WORDS or is_name(text):
        return text, ""
    repairs = list(_repairs(words))
    for repair in repairs:
        if is_name(repair.text):
            return repair.text, repair.how
    for repair in repairs:
        if " " in repair.read:
            # "Rice flour" needs no mending, though "riceflour" is a name too.
            fits = is_name(repair.word) and not is_name(repair.read)
        else:
            fits = len(repair.word) > _SHORTEST and not is_word(repair.read)
        if fits and is_word(repair.word):
            return repair.text, repair.how
    return text, ""


def _repairs(words: list[str]) -> Iterator[_Repair]:
    for place, word in enumerate(words):
        before, after = words[:place], words[place + 1 :]
        if before and _may_be_halves(before[-1], word):
            halves, joined = f"{before[-1]} {word}", before[-1] + word
            yield _Repair(" ".join([*before[:-1], joined, *after]), joined, halves, f'with "{joined}" as one word')
        for printed in _as_printed(word):
            yield _Repair(" ".join([*before, printed, *after]), printed, word, f'with "{word}" misread for "{printed}"')


def _may_be_halves(first: str, second: str) -> bool:
    return (first + second).isalpha() and min(len(first), len(second)) >= _SHORTEST


def _as_printed(word: str) -> Iterator[str]:
    """With one kind of misreading undone: in one place, or in all."""
    digits = sum(letter.isdigit() for letter in word)
    if len(word) < _SHORTEST or digits >= len(word) / 2:
        return
    for read, printed in _MISREAD:
        starts = [place for place in range(len(word)) if word.startswith(read, place)]
        forms = {word[:start] + printed + word[start + len(read) :] for start in starts}
        forms.add(word.replace(read, printed))
        yield from sorted(forms - {word})
