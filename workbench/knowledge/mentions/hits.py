"""From the places where names were found in a text to what the text says."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from workbench.language import denials
from workbench.language.vocabulary import Hit


class Mention(NamedTuple):
    # The name, and the letters in it that do the mentioning.
    name: str
    part: str


class Reading(NamedTuple):
    """By ingredient, what a text affirms and what it says is absent."""

    mentioned: Mapping[str, Mention]
    denied: Mapping[str, Mention]


class Beaten(NamedTuple):
    """A name that lies in the longer name of something else, as "wheat" does in "buckwheat"."""

    inner: Hit
    outer: Hit


def unbeaten(hits: Iterable[Hit], beaten: list[Beaten]) -> list[Hit]:
    """Without the beaten names and what leans on them: "wheat flour" goes from "buckwheat flour" as "wheat" does."""
    if not beaten:
        return list(hits)
    return [hit for hit in hits if not any(_leans_on(hit, inner, beaten) for inner, _ in beaten)]


def _leans_on(hit: Hit, inner: Hit, beaten: list[Beaten]) -> bool:
    if not inner.within(hit):
        return False
    if hit.kind == "word" and inner.kind != "word":
        # Whole words owe nothing to a part of one: "coconut" stands in "coconut oil", though its "nut" does not.
        return False
    return not any(pair.outer.within(hit) for pair in beaten if pair.inner == inner)


def affirmed(hits: list[Hit], text: str, language: str) -> list[Hit]:
    if not hits:
        return []
    found = denials.find(text, language)
    return [hit for hit in hits if not any(_denies(denial, hit) for denial in found)]


def reading(hits: list[Hit], text: str, language: str) -> Reading:
    kept = set(affirmed(hits, text, language))
    mentioned: dict[str, Mention] = {}
    denied: dict[str, Mention] = {}
    for hit in hits:
        side = mentioned if hit in kept else denied
        side.setdefault(hit.ingredient, Mention(text, hit.part_of(text)))
    return Reading(mentioned, denied)


def _denies(denial: denials.Denial, hit: Hit) -> bool:
    start, end = denial.span
    if hit.start <= start and end <= hit.end:
        # The denial is a part of the name, as in "gluten-free oats".
        return False
    return any(hit.overlaps(*absent) for absent in denial.absent)
