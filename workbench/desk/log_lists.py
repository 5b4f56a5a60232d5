"""The lists that show the log: what is deferred, what waits for review, and the history."""

from workbench.deciding import reviewing
from workbench.deciding.requests import Curator
from workbench.desk import decision_details
from workbench.desk.listing import Listing, Row, row
from workbench.desk.names import ProductNames
from workbench.desk.searching import matches
from workbench.desk.session import Desk, State
from workbench.log import faults, statuses
from workbench.log.faults import Conflict
from workbench.log.kinds import Deferral, Record
from workbench.log.ledger import Ledger


def deferred_rows(ledger: Ledger, queue: str) -> list[Row]:
    taxonomy = ledger.knowledge.taxonomy
    rows = []
    for tag in ledger.hidden():
        record = ledger.deferrals[tag]
        assert isinstance(record.act, Deferral)
        if queue == ("unscored" if taxonomy.identify(tag) else "unnamed"):
            shown = row("gap", tag, taxonomy.label(tag), queue=queue, remark=record.note)
            rows.append(shown | {"who": record.curator, "until": record.act.until})
    return sorted(rows, key=lambda each: (each["until"], each["tag"]))


def conflicts(desk: Desk, state: State) -> list[Conflict]:
    return desk.derived.get(("conflicts", state.version), lambda: faults.conflicts(state.measurement.ledger))


def conflict_rows(desk: Desk, state: State) -> list[Row]:
    rows = []
    for conflict in conflicts(desk, state):
        sides = list(dict.fromkeys(record.curator for record in conflict.records))
        if conflict.rule:
            sides.append("the rules")
        name = decision_details.conflict_name(conflict, state.measurement.ledger, desk.names)
        key = decision_details.conflict_key(conflict)
        rows.append(row("conflict", key, name, who=" and ".join(sides), status="conflict"))
    return rows


def proposal_rows(desk: Desk, ledger: Ledger, reviewer: Curator | None = None) -> list[Row]:
    """A batch is one row. With a `reviewer`, only those that this person may approve."""
    batches: dict[str, list[Record]] = {}
    for record in sorted(ledger.history.waiting.values(), key=lambda each: each.order):
        if reviewer is None or not reviewing.cannot_review(record, reviewer):
            batches.setdefault(record.batch or record.id, []).append(record)
    desk.names.read_for(ledger.history.waiting.values())
    rows = []
    for key, (first, *others) in batches.items():
        shown = _decision(first, "proposed", ledger, desk.names) | {"key": key, "tag": key}
        if others:
            shown["name"] += f", and {len(others):,} more in its batch"
            shown["also"] = " ".join(desk.names.said(ledger, each) for each in others)
        rows.append(shown)
    return rows


def history(ledger: Ledger, search: str, names: ProductNames) -> Listing:
    def fits(record: Record, status: str) -> bool:
        if search.strip() in (record.id, record.batch):
            return True
        shown = _decision(record, status, ledger, names)
        texts = [shown["name"], shown["who"], shown["date"], shown["remark"], status, record.note, record.source]
        # The log's own wording has the ids and the barcodes.
        return matches(search, *texts, statuses.said(ledger, record))

    records = list(statuses.decided(ledger))
    if search.strip():
        names.read_for(records)
        records = [record for record, status in statuses.of(ledger, records) if fits(record, status)]

    def rows(start: int, stop: int) -> list[Row]:
        names.read_for(records[start:stop])
        return [_decision(each, status, ledger, names) for each, status in statuses.of(ledger, records[start:stop])]

    return Listing(len(records), rows)


def _decision(record: Record, status: str, ledger: Ledger, names: ProductNames) -> Row:
    shown = row("decision", record.id, names.said(ledger, record), who=record.curator, status=status)
    return shown | {"date": record.at[:10], "remark": " ".join(decision_details.since(record, ledger))}
