"""Unnamed tags that are one word spelt in several ways. A wrong group costs more than a missed one."""

from collections.abc import Sequence
from string import ascii_lowercase

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq, Postfix, Prefix

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials
from workbench.language.stems import is_plural
from workbench.language.tags import split_tag
from workbench.suggestions import lookalikes
from workbench.suggestions.spelling import read_tag

_PREFIX_EDITS = 2
# For accents, hyphens and a typo. Short tags get fewer, or half of all tags would be near them.
_MOST_EDITS = 4
_SHORTLIST = 200


def spelling_variants(tag: str, others: Sequence[str], taxonomy: Taxonomy, limit: int = 12) -> list[str]:
    """The unnamed tags among `others` that one decision on `tag` could cover, closest first."""
    language, text = read_tag(tag)
    if not text or limit <= 0:
        return []
    # Left out of the query, the prefix costs every language the same.
    _, rest = split_tag(tag)
    query = f":{rest}"
    cutoff = _PREFIX_EDITS + min(1 + len(text) // 4, _MOST_EDITS)
    near = process.extract(query, others, scorer=LCSseq.distance, score_cutoff=cutoff, limit=_SHORTLIST + limit)
    found = []
    for _, other in sorted({(distance, other) for other, distance, _ in near}):
        if other == tag or other in taxonomy.decided or taxonomy.identify(other):
            continue
        other_language, other_text = read_tag(other)
        if _same_text(text, other_text) and not _known_to_differ(taxonomy, language, text, other_language, other_text):
            found.append(other)
    return found[:limit]


def candidates(tag: str, tags: pl.Series) -> list[str]:
    """Those of a whole queue that are worth comparing with `tag`: no variant starts with another letter."""
    _, text = read_tag(tag)
    other_starts = [f":{letter}" for letter in ascii_lowercase if not text.startswith(letter)]
    return tags.filter(~tags.str.contains_any(other_starts)).to_list()


def _same_text(one: str, other: str) -> bool:
    """Whether two plain texts differ only by spaces, plurals and at most one typo."""
    if lookalikes.numbers(one) != lookalikes.numbers(other):
        return False
    if one.replace(" ", "") == other.replace(" ", ""):
        return True
    if one.count(" ") != other.count(" ") or len(denials.denied(one)) != len(denials.denied(other)):
        return False
    changed = [(a, b) for a, b in zip(one.split(), other.split(), strict=False) if a != b and not is_plural(a, b)]
    return bool(other) and len(changed) <= 1 and all(_is_typo(a, b) for a, b in changed)


def _is_typo(one: str, other: str) -> bool:
    shortest = min(len(one), len(other))
    if shortest < 6 or OSA.distance(one, other) > 1 or not (one + other).isalpha():
        return False
    # A first letter makes another word: ethanol and methanol, citrate and nitrate.
    if not Prefix.similarity(one, other) or lookalikes.are_other_chemicals(one, other):
        return False
    if len(one) != len(other) or sorted(one) == sorted(other):
        return True
    # So does a replaced letter in a short word (butter, batter) or in an ending (butanol, butanal).
    return shortest >= 7 and Postfix.similarity(one, other) >= 3


def _known_to_differ(
    taxonomy: Taxonomy, language: str | None, text: str, other_language: str | None, other: str
) -> bool:
    """Whether the taxonomy has two meanings for a pair of the words, such as English and French "raisin"."""
    for word, other_word in zip(text.split(), other.split(), strict=False):
        meaning = taxonomy.identify(f"{language or 'en'}:{word}")
        other_meaning = taxonomy.identify(f"{other_language or 'en'}:{other_word}")
        if meaning and other_meaning and meaning != other_meaning:
            return True
    return False
