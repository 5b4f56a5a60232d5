"""The forms of a word: its stem, and its singular and plural."""

from functools import cache

from workbench.language import phrasebook

_SHORTEST_WORD = 3


def other_numbers(word: str, language: str | None = None) -> set[str]:
    """What the word could be in the plural if it is a singular, and the other way round."""
    return {other for ending, swap in number_swaps(language) if (other := swapped(word, ending, swap)) != word}


def swapped(word: str, ending: str, other_ending: str) -> str:
    """The word with another ending, if it has this one and neither form is too short to be a word."""
    other = word.removesuffix(ending) + other_ending
    if word.endswith(ending) and min(len(word), len(other)) >= _SHORTEST_WORD:
        return other
    return word


@cache
def number_swaps(language: str | None) -> list[tuple[str, str]]:
    """Each ending of a plural beside its singular's, and each the other way round."""
    swaps = []
    for entry in phrasebook.words("grammar.plurals", language):
        plural, singular = entry.split("/")
        swaps += [(plural, singular), (singular, plural)]
    return swaps
