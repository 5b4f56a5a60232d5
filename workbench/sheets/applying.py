"""Saves a filled-in sheet as one batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.curation import arguments
from workbench.curation.preview import Preview, effect
from workbench.deciding import repeats
from workbench.deciding.decision import Decision, public
from workbench.deciding.new_decisions import Refusals
from workbench.deciding.outcome import Outcome, next_step
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, Decide, Draft
from workbench.deciding.submit import submit
from workbench.errors import WorkbenchError
from workbench.log.kinds import Record
from workbench.log.ledger import Ledger
from workbench.log.statuses import Status
from workbench.measurement.value import Measurement
from workbench.notices import Message, some
from workbench.sheets import filled as sheet_files
from workbench.sheets.filled import Row, Sheet
from workbench.sheets.rows import RowReader

_LONGEST_TAG_SHOWN = 60


@dataclass(frozen=True)
class Applied:
    # Counts of rows. Those without an action, and those that change nothing, are skipped.
    saved: int
    proposed: int
    skipped: int
    decisions: Sequence[Decision]
    effect: Preview


@dataclass(frozen=True)
class SheetOutcome:
    outcome: Outcome
    # Counts of rows. One that gives several decisions is proposed if any of them is.
    saved: int
    proposed: int
    skipped: int

    def applied(self, measurement: Measurement | None) -> Applied:
        records = self.outcome.records
        made = [public(each, Status.PROPOSED if each.proposed_to else Status.STANDING) for each in records]
        return Applied(self.saved, self.proposed, self.skipped, made, effect(self.outcome, measurement))


def apply(
    file: str | Path, measurement: Measurement | None = None, *, dry_run: bool = False, **settings: Any
) -> Applied:
    """Save a sheet's rows as one batch, all or none. The error names every bad row."""
    ledger, chosen = arguments.known(measurement, settings)
    ledger = ledger.caught_up()
    sheet = sheet_files.read(Path(file), chosen.encoding, ledger.knowledge.rule_book.conditions)
    products = arguments.products(measurement, chosen)
    found = submit_sheet(sheet, ledger, Curator.of(chosen), products, chosen.condition, save=not dry_run)
    return found.applied(measurement)


def submit_sheet(
    sheet: Sheet,
    ledger: Ledger,
    curator: Curator,
    products: Products,
    condition: str | None,
    *,
    save: bool,
    guard: Callable[[Outcome], None] | None = None,
) -> SheetOutcome:
    """`submit`, for a sheet's rows. `condition` is for those that name none."""
    sheet_files.warn_of_forgotten_rows(sheet)
    reader = RowReader(sheet.rows, ledger.knowledge, condition)
    drafts: list[Draft] = []
    row_of_draft: list[Row] = []
    faults: dict[int, Message] = {}
    remarks: list[str] = []
    for row in sheet.rows:
        try:
            own = reader.drafts(row)
        except WorkbenchError as error:
            faults[row.line] = error.message
            continue
        drafts += own
        row_of_draft += [row for _ in own]

    overruled = {
        place: _older_than_the_file(draft, sheet, ledger, curator)
        for place, draft in enumerate(drafts)
        if draft.seen is None
    }
    for place, records in overruled.items():
        drafts[place] = replace(drafts[place], seen=frozenset(each.id for each in records))

    # The good rows are tried even beside bad ones, so that one message can name them all.
    readable = not faults and not sheet.misshapen
    try:
        request = Decide(drafts, skip_unchanged=True)
        outcome = submit(request, ledger, curator, products, save=save and readable, guard=guard)
    except Refusals as refusals:
        faults |= {row_of_draft[place].line: reason for place, reason in refusals.reasons.items()}
        raise _bad_rows(sheet, faults) from None
    if not readable:
        raise _bad_rows(sheet, faults)

    replaced = [each for place, own in overruled.items() if place in outcome.draft_places for each in own]
    if replaced:
        told = [repeats.told_of(each, ledger) for each in dict.fromkeys(replaced)]
        remarks.append(f"{sheet.name} decides rows that colleagues had decided before: {some(told)}.")
    return _counted(sheet, replace(outcome, remarks=[*outcome.remarks, *remarks]), row_of_draft)


def _older_than_the_file(draft: Draft, sheet: Sheet, ledger: Ledger, curator: Curator) -> list[Record]:
    """A row made by hand does not say what its author saw. They cannot have seen what is newer than the file."""
    others = repeats.others_decisions(Record(draft.act, step=next_step(ledger)), ledger, curator)
    return [each for each in others if each.at <= sheet.saved_at]


def _counted(sheet: Sheet, outcome: Outcome, row_of_draft: Sequence[Row]) -> SheetOutcome:
    lines = [row_of_draft[place].line for place in outcome.draft_places]
    proposed = {line for line, record in zip(lines, outcome.records, strict=True) if record.proposed_to}
    saved = set(lines) - proposed
    skipped = sheet.without_action + len(sheet.rows) - len(saved) - len(proposed)
    return SheetOutcome(outcome, len(saved), len(proposed), skipped)


def _bad_rows(sheet: Sheet, faults: dict[int, Message]) -> WorkbenchError:
    listed = list(sheet.misshapen)
    for row in sheet.rows:
        if row.line in faults:
            listed.append(faults[row.line].after(f"Line {row.line} ({row['tag'][:_LONGEST_TAG_SHOWN]}):"))
    heading = f"Nothing was saved. Mend {sheet.name}, in which {len(listed):,} of the rows cannot be applied:"
    return WorkbenchError(heading, *listed)
