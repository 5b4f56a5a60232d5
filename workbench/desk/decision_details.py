"""What the page shows of a line of the log, a proposal and a conflict."""

from collections.abc import Sequence
from typing import Any

from workbench.deciding import reviewing, undoing
from workbench.deciding.products import Products, barcodes_concerned
from workbench.deciding.requests import Curator
from workbench.desk import previews
from workbench.desk.names import ProductNames
from workbench.desk.sitting import Sitting
from workbench.desk.telling import told
from workbench.errors import WorkbenchError
from workbench.log import statuses
from workbench.log.faults import Conflict
from workbench.log.kinds import Approval, Record, Rejection, Undo
from workbench.log.ledger import Ledger
from workbench.log.subjects import Topic

Detail = dict[str, Any]
_LISTED = 50
_DONE = {Approval: "Approved", Rejection: "Rejected", Undo: "Taken back"}


def lines(records: Sequence[Record], sitting: Sitting) -> list[Detail]:
    ledger = sitting.measurement.ledger
    sitting.names.read_for(records[:_LISTED])
    return [
        {
            "id": record.id,
            "said": sitting.names.said(ledger, record),
            "who": record.curator,
            "date": record.at[:10],
            "status": status,
            "note": record.note,
            "source": record.source,
            "since": since(record, ledger),
            "undo": _undo_label(record, ledger, sitting.curator),
        }
        for record, status in statuses.of(ledger, records[:_LISTED])
    ]


def since(record: Record, ledger: Ledger) -> list[str]:
    """Who has approved, rejected or undone a line, and why."""
    sentences = []
    for control in ledger.history.controls.get(record.id, ()):
        if control.id in ledger.history.waiting:
            sentences.append(f"{control.curator} proposes to take it back.")
        elif ledger.history.may_count(control):
            why = f": {control.note}" if control.note else "."
            sentences.append(f"{_DONE[type(control.act)]} by {control.curator} on {control.at[:10]}{why}")
    return sentences


def _undo_label(record: Record, ledger: Ledger, curator: Curator) -> str | None:
    if not _can_undo(record.id, ledger, curator):
        return None
    return "Withdraw" if record.id in ledger.history.waiting else "Take back"


def _can_undo(key: str, ledger: Ledger, curator: Curator) -> bool:
    records = undoing.undoable(ledger, key)
    return bool(records) and not any(undoing.cannot_undo(each, ledger, curator) for each in records)


def of_decision(key: str, sitting: Sitting) -> Detail:
    """A line of the log, or a batch."""
    ledger = sitting.measurement.ledger
    records = ledger.history.named(key)
    waiting = [each for each in records if each.id in ledger.history.waiting]
    if waiting:
        return _of_proposals(waiting, sitting)
    batch = None
    name = next((each.batch for each in records), "")
    still_open = undoing.undoable(ledger, name)
    if len(still_open) > 1 and _can_undo(name, ledger, sitting.curator):
        batch = {"key": name, "size": len(still_open)}
    return {"kind": "decision", "name": "A decision", "decisions": lines(records, sitting), "batch": batch}


def _of_proposals(waiting: Sequence[Record], sitting: Sitting) -> Detail:
    """Whoever looks sees what an approval would do, even its author."""
    measurement = sitting.measurement
    ledger, settings = measurement.ledger, measurement.settings
    try:
        outcome = reviewing.approving(waiting, ledger, Products(settings, measurement.catalog))
        effect = previews.of_draft(outcome, sitting)
    except WorkbenchError as error:
        effect = {"error": told(error, settings)}
    barred = reviewing.cannot_review(waiting[0], sitting.curator)
    return {
        "kind": "proposal",
        "name": "A proposal" if len(waiting) == 1 else f"A batch of {len(waiting):,} proposals",
        "decisions": lines(waiting, sitting),
        "unlisted": max(len(waiting) - _LISTED, 0),
        "effect": effect,
        "barred": barred and told(barred, settings),
        "barcode": min(barcodes_concerned(ledger, waiting), default=None),
    }


def conflict_key(conflict: Conflict) -> str:
    return f"conflict {conflict.topic} {conflict.subject} {conflict.condition} {bool(conflict.rule)}"


def conflict_name(conflict: Conflict, ledger: Ledger, names: ProductNames) -> str:
    if conflict.topic in (Topic.PRODUCT, Topic.ANSWER):
        name = names.of(conflict.subject)
    else:
        name = ledger.knowledge.taxonomy.label(conflict.subject)
    if conflict.condition:
        return f"{name}, for {conflict.condition}"
    return name


def of_conflict(key: str, conflicts: Sequence[Conflict], sitting: Sitting) -> Detail:
    conflict = next((each for each in conflicts if conflict_key(each) == key), None)
    if conflict is None:
        return {"kind": "conflict", "name": "This conflict has been settled.", "about": "", "decisions": []}
    return {
        "kind": "conflict",
        "name": conflict_name(conflict, sitting.measurement.ledger, sitting.names),
        "about": f"{_cause(conflict)} Until one side is kept, the cautious one holds.",
        "decisions": lines(conflict.records, sitting),
        "rule": _rule_s_side(conflict),
    }


def _cause(conflict: Conflict) -> str:
    if conflict.exported:
        return f"A loaded export says that {conflict.exported}, and the rules have become more cautious since."
    if conflict.rule:
        return "The rules have become more cautious since this was decided."
    if conflict.split_review:
        return "One reviewer let this through, and another turned it down."
    return "Neither was made in sight of the other."


def _rule_s_side(conflict: Conflict) -> Detail | None:
    rule = conflict.rule
    if rule is None:
        return None
    verdict = {"verdict": rule.verdict, "reason": rule.reason, "portion": rule.portion}
    asked = {
        "action": "verdict",
        "tags": [conflict.subject],
        "verdicts": {rule.condition: verdict},
        "scope": rule.scope,
        "source": rule.source,
    }
    return {"said": f"{rule.verdict} for {rule.condition}", "asked": asked}
