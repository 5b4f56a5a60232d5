"""What has become of each decision."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import assert_never

from workbench.log import faults, kinds
from workbench.log.history import Fate
from workbench.log.kinds import Control, Deferral, Record, Undo
from workbench.log.ledger import Ledger


class Status(StrEnum):
    STANDING = "standing"
    SUPERSEDED = "superseded"
    PROPOSED = "proposed"
    CONFLICT = "conflict"
    UNAPPLIED = "unapplied"
    UNDONE = "undone"
    REJECTED = "rejected"


ENDED = (Status.UNDONE, Status.REJECTED)


def listed(ledger: Ledger, ended: bool = False) -> Iterator[tuple[Record, Status]]:
    """Each decision with its status, newest first."""
    for record, status in of(ledger, decided(ledger)):
        if ended or status not in ENDED:
            yield record, status


def decided(ledger: Ledger) -> Iterator[Record]:
    """Newest first. An undo is among them only if it was put up for review, and has not been approved."""
    for record in ledger.history.records.newest_first():
        if isinstance(record.act, kinds.Draw):
            continue
        if not isinstance(record.act, Control) or (record.proposed_to and not ledger.history.counts(record)):
            yield record


def made(ledger: Ledger) -> int:
    """How many decisions have been applied, and not undone."""
    return sum(1 for record in decided(ledger) if ledger.history.counts(record))


def said(ledger: Ledger, record: Record) -> str:
    if isinstance(record.act, Undo) and record.act.undoes in ledger.history.records:
        return f"Undo “{ledger.history.about(record).act}”"
    return str(record.act)


def of(ledger: Ledger, records: Iterable[Record]) -> Iterator[tuple[Record, Status]]:
    in_conflict = {record.id for conflict in faults.conflicts(ledger) for record in conflict.records}
    for record in records:
        if record.id in in_conflict:
            yield record, Status.CONFLICT
        else:
            yield record, _status(ledger, record, in_conflict)


def _status(ledger: Ledger, record: Record, in_conflict: set[str]) -> Status:
    fate = ledger.history.fate(record)
    match fate:
        case Fate.COUNTS:
            return _status_of_one_that_counts(ledger, record)
        case Fate.CONTESTED:
            if ledger.history.about(record).id in in_conflict:
                return Status.CONFLICT
            if record.id in ledger.refused and not ledger.is_replaced(record):
                return Status.UNAPPLIED
            return Status.SUPERSEDED
        case Fate.PROPOSED:
            return Status.PROPOSED
        case Fate.REJECTED:
            return Status.REJECTED
        case Fate.UNDONE:
            return Status.UNDONE
        case Fate.TORN:
            return Status.UNAPPLIED
        case _:
            assert_never(fate)


def _status_of_one_that_counts(ledger: Ledger, record: Record) -> Status:
    act = record.act
    if isinstance(act, Control):
        return Status.STANDING
    if isinstance(act, Deferral):
        if any(ledger.deferrals.get(tag) == record for tag in act.tags):
            return Status.STANDING
        return Status.SUPERSEDED
    if ledger.is_replaced(record):
        return Status.SUPERSEDED
    # With no taxonomy every id is unknown, which says nothing of the decision.
    if record.id in ledger.refused and ledger.files.base.entries:
        return Status.UNAPPLIED
    return Status.STANDING


def adopted(ledger: Ledger, record: Record) -> bool:
    """Whether the taxonomy's or the rules' own files have come to say what a decision says."""
    act, files = record.act, ledger.files.base
    match act:
        case kinds.Alias():
            return all(files.undecided(tag) == ledger.current_id(act.ingredient, record) for tag in act.tags)
        case kinds.Addition():
            entry = files.undecided(act.ingredient)
            if entry is None:
                return False
            parents = {ledger.current_id(parent, record) for parent in act.parents}
            return parents <= files.ancestors(entry) and all(files.undecided(tag) == entry for tag in act.tags)
        case kinds.IngredientVerdict():
            return _files_give(ledger, act, ledger.current_id(act.ingredient, record))
        case kinds.Ignoring() | kinds.Splitting() | kinds.Deferral() | kinds.TraceVerdict() | kinds.SettingAside():
            return False
        case kinds.ProductCorrection() | kinds.ProductAnswer() | kinds.Draw():
            return False
        case kinds.Undo() | kinds.Approval() | kinds.Rejection():
            return False
        case _:
            assert_never(act)


def _files_give(ledger: Ledger, act: kinds.IngredientVerdict, ingredient: str) -> bool:
    rules = ledger.files.rule_book.rule_set(act.when).placed.get(ingredient, {}).get(act.condition, ())
    if not rules or act.excepted:
        return False
    # A loaded export that says otherwise would hold in its place.
    same = all((rule.verdict, rule.scope) == (act.verdict, act.scope) for rule in rules)
    same_text = all(act.reason in ("", rule.reason) and act.portion in ("", rule.portion) for rule in rules)
    return same and same_text and any(not rule.decided for rule in rules)
