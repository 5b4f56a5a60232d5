"""Sentences on where the lookups went."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from workbench.notices import some

if TYPE_CHECKING:
    from workbench.analysis.coverage import Coverage, CoverageChange
from workbench.figures import counted, percent


def coverage(found: Coverage, condition: str | None = None) -> str:
    if found.share is None:
        return "There are no lookups to account for."
    scope = f" for {condition}" if condition else ""
    return f"The app can answer {percent(found.share)} of {counted(found.lookups, 'lookup')}{scope}."


def change(found: CoverageChange) -> str:
    return (
        f"On the same lookups, {counted(found.gained, 'answer')} gained and {found.lost:,} lost: "
        f"from {percent(found.before.share or 0)} to {percent(found.after.share or 0)}."
    )


def answered(conditions: Mapping[str, Coverage]) -> str:
    """With no condition chosen, `answerable` overstates what the app can say, so people read this first."""
    shares = [f"{percent(own.share or 0)} for {name}" for name, own in conditions.items()]
    lookups = next(iter(conditions.values())).lookups
    return f"Of {counted(lookups, 'lookup')}, the app can answer {some(shares, 8)}."
