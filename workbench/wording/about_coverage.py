"""Sentences on where the lookups went.

Two shares are easy to confuse. A lookup gets an answer when that is anything but `unknown`, and one `avoid` on the
label is enough for that. It is `answerable` only when no gap is left to close.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from workbench.figures import counted
from workbench.knowledge.caution import Answer
from workbench.notices import some
from workbench.wording import shares

if TYPE_CHECKING:
    from workbench.analysis.coverage import Coverage, CoverageChange

NO_LOOKUPS = "There are no lookups to account for."
_CONDITIONS_NAMED = 8


def with_an_answer(answers: Mapping[str, int]) -> int:
    return sum(answers.values()) - answers[Answer.UNKNOWN]


def lead(conditions: Mapping[str, Coverage], overall: Coverage) -> str:
    return answered(conditions) if conditions else coverage(overall)


def coverage(found: Coverage, condition: str | None = None) -> str:
    if not found.lookups:
        return NO_LOOKUPS
    if found.answers and condition:
        return answered({condition: found})
    whole = f"Of {counted(found.lookups, 'lookup')}"
    if found.answers:
        given = shares.of(with_an_answer(found.answers), found.lookups)
        return (
            f"{whole}, the app has an answer for {given}, and {_without_gaps(found)} are of products with no gap left."
        )
    return f"{whole}, {_without_gaps(found)} are of products with no gap left."


def answered(conditions: Mapping[str, Coverage]) -> str:
    """With no condition chosen, `answerable` overstates what the app can say, so people read this first."""
    lookups = max(own.lookups for own in conditions.values())
    if not lookups:
        return NO_LOOKUPS
    given = [
        f"{shares.of(with_an_answer(own.answers), lookups)} for {name} ({_without_gaps(own)} with no gap left)"
        for name, own in conditions.items()
        if own.answers
    ]
    return f"Of {counted(lookups, 'lookup')}, the app can answer {some(given, _CONDITIONS_NAMED)}."


def change(found: CoverageChange) -> str:
    before, after = _without_gaps(found.before), _without_gaps(found.after)
    return (
        f"On the same {counted(found.after.lookups, 'lookup')}, {counted(found.gained, 'answer')} gained and "
        f"{found.lost:,} lost: those with no gap left went from {before} to {after}."
    )


def _without_gaps(found: Coverage) -> str:
    return shares.of(found.buckets["answerable"], found.lookups)
