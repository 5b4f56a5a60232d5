"""The list of each tab. Those that show a queue or the plan are in queue_lists.py."""

from collections.abc import Sequence
from dataclasses import replace

from workbench import barcodes
from workbench.curation.unplaced import unplaced_names
from workbench.curation.verdicts import Suspect
from workbench.desk import decision_details, queue_lists
from workbench.desk.listing import Listing, Row, matches, row
from workbench.desk.session import Desk, State, View
from workbench.errors import WorkbenchError
from workbench.log import faults, statuses
from workbench.log.faults import Conflict
from workbench.log.kinds import Deferral, Record, SettingAside, ids_used
from workbench.log.ledger import Ledger
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement
from workbench.sheets import lists as list_sheets

_ABOUT = {
    "suspects": "Each may hold something to limit or avoid, and has no verdict of its own. The ok ones lead.",
    "rules": "No ingredient has these rules' names, so they score nothing. The cautious ones lead.",
    "deferred": "Each comes back on its date, and is a gap meanwhile. You can decide on it now.",
    "review": "A proposal changes nothing until a colleague approves it. In a conflict, the cautious side holds.",
}


def listing(desk: Desk, state: State, view: View) -> Listing:
    """With what else the search finds: deferred rows, and the product of a barcode."""
    found = own_listing(desk, state, view)
    if view.tab in GAP_QUEUES and view.search.strip():
        hidden = Listing.of([each for each in deferred(state.measurement) if each["queue"] == view.tab], view.search)
        rows = hidden.rows(0, hidden.total)
        found = found.followed_by([each | {"status": "deferred", "queue": None} for each in rows])
    barcode = barcode_in(view.search)
    if barcode and not any(each["tag"].lstrip("0") == barcode.lstrip("0") for each in found.page(0)["rows"]):
        found = found.followed_by([row("product", barcode, barcode, remark="Open this product")])
    return found


def barcode_in(search: str) -> str | None:
    """It may be typed in groups, as it is printed."""
    digits = "".join(search.replace("-", " ").split())
    return digits if barcodes.is_valid(digits) else None


def own_listing(desk: Desk, state: State, view: View) -> Listing:
    measurement = state.measurement
    match view.tab:
        case "unnamed" | "unscored":
            return queue_lists.gaps(measurement, view)
        case "products":
            return queue_lists.products(measurement, view)
        case "doubts":
            return queue_lists.doubts(measurement, view)
        case "plan":
            return queue_lists.plan(desk.plan(view), measurement, view)
        case "history":
            return _history(measurement.ledger, view.search)
        case "suspects":
            rows = [_suspect(each, measurement) for each in suspects(desk, state, view)]
        case "rules":
            rows = _rules(measurement)
        case "deferred":
            rows = deferred(measurement)
        case _:
            rows = _review(conflicts(desk, state), measurement.ledger)
    return Listing.of(rows, view.search, _ABOUT[view.tab])


def suspects(desk: Desk, state: State, view: View) -> list[Suspect]:
    measurement = replace(state.measurement, settings=replace(state.measurement.settings, weight=view.weight))
    in_view = [view.condition] if view.condition else measurement.conditions
    key = "suspects", state.version, view.condition, view.weight
    return desk.derived.get(key, lambda: list_sheets.ranked_suspects(measurement.knowledge, in_view, measurement))


def _suspect(suspect: Suspect, measurement: Measurement) -> Row:
    taxonomy = measurement.knowledge.taxonomy
    shown = row("gap", suspect.subject, taxonomy.label(suspect.subject), suspect.condition)
    shown |= {"verdict": suspect.verdict, "remark": suspect.reason}
    # A word can have no verdict of its own, so it is mended by taking its decision back.
    if suspect.subject in taxonomy.entries:
        shown |= {"queue": "unscored", "scope": "self"}
    return shown


def _rules(measurement: Measurement) -> list[Row]:
    proposed = measurement.proposed | {
        record.act.rule
        for record in measurement.ledger.history.waiting.values()
        if isinstance(record.act, SettingAside)
    }
    rows = []
    for name in unplaced_names(measurement.knowledge):
        if any(measurement.condition in (None, rule.condition) for rule in name.rules):
            shown = row("rule", name.tag, name.spelled, queue="unnamed", says=name.says)
            if name.tag in proposed:
                shown["status"] = "proposed"
            rows.append(shown)
    return rows


def deferred(measurement: Measurement) -> list[Row]:
    ledger, taxonomy = measurement.ledger, measurement.knowledge.taxonomy
    rows = []
    for tag in ledger.hidden():
        record = ledger.deferrals[tag]
        assert isinstance(record.act, Deferral)
        queue = "unscored" if taxonomy.identify(tag) else "unnamed"
        shown = row("gap", tag, taxonomy.label(tag), queue=queue, remark=record.note or tag)
        rows.append(shown | {"who": record.curator, "until": record.act.until})
    return sorted(rows, key=lambda each: (each["until"], each["tag"]))


def conflicts(desk: Desk, state: State) -> list[Conflict]:
    def find() -> list[Conflict]:
        ledger = state.measurement.ledger
        try:
            return [*faults.conflicts(ledger), *desk.answered.conflicts(ledger)]
        except WorkbenchError:
            # Work on words goes on while the catalog is down, and the cautious side holds anyway.
            return faults.conflicts(ledger)

    return desk.derived.get(("conflicts", state.version), find)


def _review(found: Sequence[Conflict], ledger: Ledger) -> list[Row]:
    rows = []
    for conflict in found:
        sides = list(dict.fromkeys(record.curator for record in conflict.records))
        if conflict.rule:
            sides.append("the rules")
        key, name = decision_details.conflict_key(conflict), decision_details.conflict_name(conflict, ledger)
        rows.append(row("conflict", key, name, who=" and ".join(sides), status="conflict"))
    batches: dict[str, list[Record]] = {}
    for record in sorted(ledger.history.waiting.values(), key=lambda each: each.order):
        batches.setdefault(record.batch or record.id, []).append(record)
    for key, (first, *others) in batches.items():
        shown = _decision(first, "proposed", ledger) | {"key": key, "tag": key}
        if others:
            shown["name"] += f", and {len(others):,} more in its batch"
        rows.append(shown)
    return rows


def _decision(record: Record, status: str, ledger: Ledger) -> Row:
    shown = row("decision", record.id, statuses.said(ledger, record), who=record.curator, status=status)
    return shown | {"date": record.at[:10], "remark": " ".join(decision_details.since(record, ledger))}


def _history(ledger: Ledger, search: str) -> Listing:
    def fits(record: Record, status: str) -> bool:
        if search.strip() in (record.id, record.batch):
            return True
        shown = _decision(record, status, ledger)
        names = map(ledger.knowledge.taxonomy.label, ids_used(record.act))
        texts = [shown["name"], shown["who"], shown["date"], shown["remark"], status, record.note, record.source]
        return matches(search, *texts, *names)

    records = list(statuses.decided(ledger))
    if search.strip():
        records = [record for record, status in statuses.of(ledger, records) if fits(record, status)]

    def rows(start: int, stop: int) -> list[Row]:
        return [_decision(record, status, ledger) for record, status in statuses.of(ledger, records[start:stop])]

    return Listing(len(records), rows)
