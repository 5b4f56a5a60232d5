"""Sentences on what the app answers. A lookup is answered when its answer is anything but `unknown`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from workbench.figures import counted
from workbench.notices import some
from workbench.wording import shares

if TYPE_CHECKING:
    from workbench.analysis.answer_shares import AnswerShares
    from workbench.analysis.coverage import CoverageChange

NO_LOOKUPS = "There are no lookups to account for."
_CONDITIONS_NAMED = 8


def lead(conditions: Mapping[str, AnswerShares]) -> str:
    if not conditions:
        return "No rules were given, so the app can answer nothing."
    first = next(iter(conditions.values()))
    if first.unit != "lookups":
        return NO_LOOKUPS
    given = [f"{answered_percent(own)} for {name}" for name, own in conditions.items()]
    return f"Of {counted(first.total, 'lookup')}, the app answers {some(given, _CONDITIONS_NAMED)}."


def answered_percent(found: AnswerShares) -> str:
    return shares.whole_percent(found.answered, found.total)


def part(found: AnswerShares, answer: str) -> str:
    """One stretch of a bar, such as "avoid 29%"."""
    percent = found.percents[answer]
    if percent == 0 and found.counts[answer]:
        return f"{answer} under 1%"
    if percent == 100 and found.counts[answer] < found.total:
        return f"{answer} over 99%"
    return f"{answer} {percent}%"


def change(found: CoverageChange) -> str:
    moves = [
        f"{counted(gained, 'answer')} gained and {found.lost_for[name]:,} lost for {name}"
        for name, gained in found.gained_for.items()
    ]
    return f"On the same {counted(found.after.lookups, 'lookup')}: {some(moves, _CONDITIONS_NAMED) or 'no answers'}."
