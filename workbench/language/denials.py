"""Words that say something is absent. All texts here are plain."""

import re
from functools import cache
from typing import NamedTuple

from workbench.language import phrasebook

Span = tuple[int, int]


class Denial(NamedTuple):
    # The whole wording, and the words in it that are said to be absent.
    span: Span
    absent: tuple[Span, ...]


def find(text: str, language: str | None = None) -> list[Denial]:
    matches = [match for pattern in _patterns(language) for match in pattern.finditer(text)]
    taken_back = unpromised(text) if matches else []
    found = []
    for match in matches:
        if not any(start <= match.start() < end for start, end in taken_back):
            absent = tuple(match.span(group) for group, words in match.groupdict().items() if words)
            found.append(Denial(match.span(), absent))
    return found


def unpromised(text: str) -> list[Span]:
    """Denials that are taken back: "not gluten-free" says that gluten may be there."""
    false_ends = [match.span() for match in phrasebook.pattern("denial.not_after").finditer(text)]
    spans = [match.span() for match in phrasebook.pattern("denial.unpromised").finditer(text)]
    # "Not from free range hens" takes nothing back.
    return [(start, end) for start, end in spans if not any(left < end < right for left, right in false_ends)]


def is_wording(word: str) -> bool:
    return phrasebook.pattern("denial.before").fullmatch(word) is not None


def denied(text: str) -> list[str]:
    """The words that the text says are absent: "gluten" in "gluten free oats" and in "avoine sans gluten"."""
    return [text[start:end] for denial in find(text) for start, end in denial.absent]


def without_denials(text: str) -> str:
    """What the text is, leaving out what it is not: "oats" for "gluten free oats"."""
    for denial in find(text):
        start, end = denial.span
        text = text[:start] + " " * (end - start) + text[end:]
    return " ".join(text.split())


def _patterns(language: str | None) -> tuple[re.Pattern[str], ...]:
    """A text may be in any language, whatever it claims. Its own language only settles words that have two meanings."""
    particular = ("denial.suffix", "denial.not_in_this_language")
    if language and any(phrasebook.word_set(key, language) for key in particular):
        return _compiled(language)
    return _compiled(None)


@cache
def _compiled(language: str | None) -> tuple[re.Pattern[str], ...]:
    def any_of(key: str, only_in: str | None = None) -> str:
        return phrasebook.expression(f"denial.{key}", language=only_in)

    ending = rf" ?(?!{any_of('not_after')}\b){any_of('after')}|{any_of('suffix')}"
    opening = rf"(?!{any_of('not_before')}\b){any_of('before')}"
    if language:
        ending += f"| {any_of('suffix', language)}"
        opening = rf"(?!{any_of('not_in_this_language', language)}\b){opening}"
    return (
        re.compile(rf"\b(?P<first>\w+?)(?:{ending})\b"),
        re.compile(rf"\b{opening}(?: {any_of('between')})* (?P<first>\w+)(?: {any_of('nor')} (?P<second>\w+))?"),
        re.compile(rf"\b{any_of('prefix')}(?P<first>\w{{4,}})"),
    )
