"""Saves a filled-in sheet as one batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.curation import arguments, sheet_reading
from workbench.curation.preview import Preview, effect
from workbench.deciding import saving
from workbench.deciding.decision import Decision, public
from workbench.deciding.trial import Outcome
from workbench.measurement.value import Measurement

if TYPE_CHECKING:
    pass


@dataclass(frozen=True)
class Applied:
    # Counts of rows. Those without an action, and those that change nothing, are skipped.
    saved: int
    proposed: int
    skipped: int
    decisions: Sequence[Decision]
    effect: Preview


def apply(
    file: str | Path, measurement: Measurement | None = None, *, dry_run: bool = False, **settings: Any
) -> Applied:
    """Save a sheet's rows as one batch, all or none. The error names every bad row."""
    ledger, known = arguments.known(measurement, settings)
    wish = sheet_reading.read(Path(file), known.encoding)
    outcome = wish(ledger.caught_up(), known) if dry_run else saving.save(ledger, known, wish)
    return applied(wish, outcome, measurement)


def applied(wish: sheet_reading.Sheet, outcome: Outcome, measurement: Measurement | None) -> Applied:
    made = [public(each, "proposed" if each.proposed_to else "standing") for each in outcome.records]
    proposed = sum(each.status == "proposed" for each in made)
    skipped = wish.without_action + len(outcome.skipped)
    return Applied(len(made) - proposed, proposed, skipped, made, effect(outcome, measurement))
