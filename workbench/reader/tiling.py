"""Lays a phrase out as stretches that do not overlap, so that each of its letters has one role."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from workbench.reader.compounds import is_joint
from workbench.reader.matching import longest
from workbench.reader.phrases import Phrase, wording_spans
from workbench.reader.stretches import Role, Standing, Stretch
from workbench.reader.words import Match

_FREE, _TAKEN = 0, 1
_FREE_RUN = re.compile(bytes([_FREE]) + b"+")
_WORD = re.compile(r"\S+")


def tiled(text: str, phrase: Phrase, standings: Sequence[Standing]) -> list[Stretch]:
    """The places are those of the phrase's plain `text`. `standings` has one for each of the phrase's names.

    Names come first, so nothing hides one. Wording, treatments and filler share what is left, in that order.
    """
    stretches = list(_names(text, phrase, standings))
    if " ".join([stretch.words for stretch in stretches]) == text:
        return stretches
    taken = bytearray(len(text))
    for stretch in stretches:
        _take(taken, stretch.start, stretch.end)

    for start, end, role in wording_spans(phrase.wording):
        for left, right in _free_runs(text, taken, start, end):
            stretches.append(Stretch(left, right, role, text[left:right]))
        _take(taken, start, end)

    free = [match for match in phrase.others if taken.find(_TAKEN, match.start, match.end) < 0]
    for (start, end), same in groupby(longest(free), key=lambda match: (match.start, match.end)):
        if taken.find(_TAKEN, start, end) < 0:
            matches = list(same)
            treatments = _entries(matches, Role.TREATMENT)
            role = Role.TREATMENT if treatments else Role.FILLER
            stretches.append(Stretch(start, end, role, text[start:end], treatments=treatments, fit=matches[0].fit))
            _take(taken, start, end)

    for start, end in _free_runs(text, taken, 0, len(text)):
        for word in _WORD.finditer(text[start:end]):
            left, right = start + word.start(), start + word.end()
            stretches.append(Stretch(left, right, _role_of_rest(text, left, right), word[0]))
    return sorted(stretches, key=lambda stretch: stretch.start)


def _names(text: str, phrase: Phrase, standings: Sequence[Standing]) -> Iterator[Stretch]:
    """Names that overlap become one stretch."""
    groups: list[list[Match]] = []
    standing_of_group: list[Standing] = []
    for named, standing in zip(phrase.names, standings, strict=True):
        reached = groups[-1][-1].end if groups else 0
        if named.match.start < reached and standing == standing_of_group[-1]:
            groups[-1].append(named.match)
        else:
            groups.append([named.match._replace(start=max(named.match.start, reached))])
            standing_of_group.append(standing)
    treatments: dict[tuple[int, int], list[Match]] = {}
    for match in phrase.others:
        treatments.setdefault((match.start, match.end), []).append(match)

    for matches, standing in zip(groups, standing_of_group, strict=True):
        start, end = matches[0].start, matches[-1].end
        yield Stretch(
            start,
            end,
            Role.NAME,
            text[start:end],
            ingredients=_entries(matches, Role.NAME),
            treatments=_entries(treatments.get((start, end), ()), Role.TREATMENT),
            standing=standing,
            fit=matches[0].fit,
            everyday=tuple(sorted({match.meaning.everyday for match in matches} - {""})),
        )


def _entries(matches: Iterable[Match], role: Role) -> tuple[str, ...]:
    return tuple(sorted({match.meaning.entry for match in matches if match.meaning.role == role} - {""}))


def _role_of_rest(text: str, start: int, end: int) -> Role:
    if text[start:end].isdigit():
        return Role.NUMBER
    is_inside_a_word = start > 0 and text[start - 1] != " "
    if is_inside_a_word and is_joint(text[start:end]):
        return Role.FILLER
    return Role.UNREAD


def _take(taken: bytearray, start: int, end: int) -> None:
    taken[start:end] = bytes([_TAKEN]) * (end - start)


def _free_runs(text: str, taken: bytearray, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The runs of letters between two places that have no role yet, without the spaces at their ends."""
    for run in _FREE_RUN.finditer(bytes(taken[start:end])):
        left, right = start + run.start(), start + run.end()
        letters = text[left:right]
        if letters.strip():
            yield left + len(letters) - len(letters.lstrip()), left + len(letters.rstrip())
