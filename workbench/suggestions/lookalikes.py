"""Signs that two similar texts mean different things. All texts here are plain."""

import re
from collections.abc import Container
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import OSA

from workbench.language.phrasebook import pattern, word_set
from workbench.language.stems import is_plural
from workbench.suggestions.spelling import sound, sounded_stem

_NUMBER = re.compile(r"\d+")
# In chemistry the ending is the meaning. Each has a list of how the languages write it.
_CHEMICAL_ENDINGS = ("ose", "ase", "ate", "ite", "ide")
_SHORTEST_ROOT = 3


def numbers(text: str) -> list[str]:
    return _NUMBER.findall(text)


def are_opposites(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return len(short) > 3 and long.endswith(short) and long.removesuffix(short) in word_set("grammar.opposites")


def are_other_chemicals(one: str, other: str) -> bool:
    first, second = _chemical(one), _chemical(other)
    if not first or not second:
        return False
    return first.root == second.root and first.ending != second.ending


class _Chemical(NamedTuple):
    root: str
    ending: str


@lru_cache(maxsize=2**14)
def _chemical(word: str) -> _Chemical | None:
    singular = word.removesuffix("s")
    for ending in _CHEMICAL_ENDINGS:
        for written in word_set(f"chemistry.{ending}"):
            if singular.endswith(written) and len(singular) - len(written) >= _SHORTEST_ROOT:
                return _Chemical(sound(singular.removesuffix(written)), ending)
    return None


def may_be_other_words(one: str, other: str) -> bool:
    """Whether one letter is too much to put down to a slip: pea and pear, beet and beef, custard and mustard."""
    if OSA.distance(one, other) != 1 or is_plural(one, other) or sorted(one) == sorted(other):
        return False
    are_short = min(len(one), len(other)) <= 3 or len(one) == len(other) == 4
    start_differently = sound(one)[0] != sound(other)[0]
    return are_short or start_differently


def is_enzyme(word: str) -> bool:
    chemical = _chemical(word)
    if not chemical or " " in word or pattern("chemistry.no_enzymes").fullmatch(word):
        return False
    return chemical.ending == "ase"


def warning(text: str, name: str, real_words: Container[str]) -> str | None:
    """Why a text may not be the name that it resembles, as a clause for a curator. Real words are no typos."""
    own, its = numbers(text), numbers(name)
    if own and its and not set(its) <= set(own):
        return "the numbers differ"
    only_own = [word for word in text.split() if word not in name.split()]
    only_its = [word for word in name.split() if word not in text.split()]
    for one, other in product(only_own, only_its):
        if are_opposites(one, other):
            return f'"{one}" is the opposite of "{other}"'
        if are_other_chemicals(one, other):
            return f'"{one}" is not "{other}"'
    if len(only_own) == len(only_its) == 1:
        [one], [other] = only_own, only_its
        unrelated = one in real_words and OSA.distance(one, other) == 1 and sounded_stem(one) != sounded_stem(other)
        if unrelated or may_be_other_words(one, other):
            return f'"{one}" may not be "{other}"'
    return None
