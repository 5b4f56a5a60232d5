"""The forms of a word: its stem, and its singular and plural. All words here are plain."""

import re
from collections.abc import Collection
from functools import cache, lru_cache

from workbench.language import phrasebook

# These go in every language, since languages borrow each other's words: "limanda" is the French "limande".
FINAL_VOWELS = ("a", "e", "i", "o")
_SHORTEST_WORD, _SHORTEST_STEM = 3, 4
# Stands for the last letter of a word that is too short to lose it.
ANY_ENDING = "*"


@lru_cache(maxsize=2**18)
def stem(word: str, language: str | None = None) -> str:
    """A word without its ending of number, gender or case.

    In a short word the ending can change but not go, so that Italian "mele" meets "mela", and not "mel". A language
    that has no file gets the endings of all that have one.
    """
    if language not in phrasebook.LANGUAGES:
        language = None
    singular = _plural_ending(language).sub("", word)
    if len(singular) == _SHORTEST_STEM and singular.endswith(FINAL_VOWELS):
        return singular[:-1] + ANY_ENDING
    return _ending(language).sub("", singular)


def respelt(word: str) -> str:
    """One of a word's two spellings, whichever it is given: "soya" for "soy" too."""
    return _first_spellings().get(word, word)


def second_spellings() -> Collection[str]:
    return _first_spellings().keys()


def spellings(word: str) -> list[str]:
    """The word, and its other spelling if it has two."""
    first = respelt(word)
    return [first, *(second for second, own in _first_spellings().items() if own == first)]


def is_plural(one: str, other: str) -> bool:
    """Whether either word is the other's plural, in any language."""
    if one == other or not one.isalpha():
        return False
    return any(swapped(one, ending, other_ending) == other for ending, other_ending in number_swaps(None))


@lru_cache(maxsize=2**15)
def numbers(text: str, language: str) -> tuple[str, ...]:
    """A text as it is, and as it could be with its last word in the singular or the plural."""
    others = (swapped(text, ending, other_ending) for ending, other_ending in number_swaps(language))
    return tuple(dict.fromkeys([text, *others]))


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


@cache
def _first_spellings() -> dict[str, str]:
    pairs = (entry.split("/") for entry in phrasebook.words("grammar.spellings"))
    return {second: first for first, second in pairs}


@cache
def _plural_ending(language: str | None) -> re.Pattern[str]:
    endings = phrasebook.expression("grammar.plural_endings", language=language)
    return re.compile(rf"(?<=\w{{{_SHORTEST_WORD}}}){endings}$")


@cache
def _ending(language: str | None) -> re.Pattern[str]:
    endings = "|".join([phrasebook.expression("grammar.endings", language=language), *FINAL_VOWELS])
    return re.compile(rf"(?<=\w{{{_SHORTEST_STEM}}})(?:{endings})$")
