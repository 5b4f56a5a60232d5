"""Taking decisions back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from workbench.deciding.outcome import Outcome, batched, new_record, next_step
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, TakeBack
from workbench.errors import WorkbenchError
from workbench.knowledge.layered import differing
from workbench.log.history import Fate
from workbench.log.kinds import Approval, Choice, Control, Deferral, Draw, Record, Undo, same_person
from workbench.log.ledger import Ledger


class NoSuchDecision(WorkbenchError):
    """The command line adds how to list the ids."""


def outcome_of(request: TakeBack, ledger: Ledger, curator: Curator, products: Products) -> Outcome:
    targets = _targets(request, ledger, curator)
    for record in targets:
        objection = cannot_undo(record, ledger, curator)
        if objection:
            raise WorkbenchError(objection)
    undos = []
    for step, record in enumerate(reversed(targets), next_step(ledger)):
        approvals = [each.id for each in ledger.history.reviews(record, Approval)]
        undos.append(replace(new_record(Undo(record.id), curator.name, step), saw=(record.id, *approvals)))
    undos = batched(undos)
    after = ledger.after(undos)
    check_nothing_is_stranded(ledger, after)

    at_once = Outcome(ledger, after, after, undos, products)
    if not curator.reviewers or not (curator.review_all or at_once.eases):
        return at_once
    undos = [
        replace(each, proposed_to=curator.reviewers) if _changes_knowledge(each, ledger) else each for each in undos
    ]
    return Outcome(ledger, ledger.after(undos), after, undos, products)


def latest(ledger: Ledger, curator: str) -> Iterator[str]:
    """The ids of what a curator's undos would take back, one after the other."""
    keys = (
        record.batch or record.id
        for record in ledger.history.records.newest_first()
        if same_person(record.curator, curator) and not isinstance(record.act, Control) and _is_open(record, ledger)
    )
    return (key for key, _ in groupby(keys))


def undoable(ledger: Ledger, key: str) -> list[Record]:
    return [record for record in ledger.history.named(key) if _is_open(record, ledger)]


def cannot_undo(record: Record, ledger: Ledger, curator: Curator) -> str | None:
    history = ledger.history
    if record.id in history.waiting and not (curator.wrote(record) or curator.is_reviewer_of(record)):
        return f"{record.id} is {record.curator}'s proposal. Only its author or a reviewer can withdraw it."
    waiting_undos = [each for each in history.controls.get(record.id, ()) if each.id in history.waiting]
    if waiting_undos and curator.reviewers:
        undo = waiting_undos[0]
        return f"Undoing {record.id} already waits for review, as {undo.batch or undo.id}."
    return None


def check_nothing_is_stranded(before: Ledger, after: Ledger) -> None:
    newly_refused = [key for key in differing(before.refused, after.refused) if key not in before.refused]
    stranded = [after.history.records[key] for key in sorted(newly_refused)]
    listed = [f"{record.id} ({record.act})" for record in stranded if not after.is_replaced(record)]
    if listed:
        raise WorkbenchError(f"Later decisions build on this one. Undo them first: {'; '.join(listed)}.")


def _targets(request: TakeBack, ledger: Ledger, curator: Curator) -> Sequence[Record]:
    key = request.key or next(latest(ledger, curator.name), None)
    if key is None:
        raise NoSuchDecision(f"{curator.name} has no decision to undo in {ledger.store.path}.")
    if any(isinstance(record.act, Draw) for record in ledger.history.named(key)):
        raise WorkbenchError(
            "A draw cannot be taken back, or its bound would prove nothing.", remedy="Read its labels."
        )
    targets = undoable(ledger, key)
    if not targets:
        raise NoSuchDecision(f"There is no standing decision {key} in {ledger.store.path}.")
    return targets


def _is_open(record: Record, ledger: Ledger) -> bool:
    """Whether it can be undone. An undo or a review cannot, once it counts, and a draw never can."""
    if ledger.history.fate(record) is Fate.PROPOSED:
        return True
    return ledger.history.may_count(record) and isinstance(record.act, Choice)


def _changes_knowledge(undo: Record, ledger: Ledger) -> bool:
    """Withdrawing a proposal or a deferral does not, so it never waits for review."""
    undone = ledger.history.about(undo)
    return ledger.history.may_count(undone) and not isinstance(undone.act, Deferral)
