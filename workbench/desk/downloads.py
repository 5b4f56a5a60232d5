"""The files that the page downloads. None is left on the desk's disk, which under a hub the curator cannot reach."""

import base64
import io
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from workbench.analysis.names import named
from workbench.curation.unplaced import unplaced_names
from workbench.desk import lists, queue_lists, spot_list
from workbench.desk.listing import Row
from workbench.desk.session import Desk, State, View
from workbench.export import folder as export_folder
from workbench.export.queues import queue_file
from workbench.files import spreadsheets
from workbench.knowledge.synonyms import synonym_offers
from workbench.measurement.value import Measurement
from workbench.settings import Settings
from workbench.sheets import gaps as gap_sheets, lists as list_sheets

_SHEET_ROWS = 200
_OFFERED = {
    "sheet": ("unnamed", "unscored", "doubts", "spot", "rules", "deferred-unnamed", "deferred-unscored", "plan"),
    "queue": ("unnamed", "unscored", "products", "doubts"),
}


def offered(list_name: str) -> list[str]:
    return [kind for kind, names in _OFFERED.items() if list_name in names]


def export(settings: Settings, full: bool) -> dict[str, str]:
    name = "exported-for-the-app" if full else "exported-decisions"
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory(prefix="workbench-") as scratch:
        paths = export_folder.export(Path(scratch, name), full=full, settings=settings)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in paths:
                archive.write(path, path.relative_to(scratch))
    return _file(f"{name}.zip", packed.getvalue())


def queue(desk: Desk, measurement: Measurement, view: View, kind: str) -> dict[str, str]:
    rows = named(measurement, queue_lists.searched(measurement, view, desk.names))
    return _file(f"{view.list}{kind}", queue_file(measurement, {view.list: rows}, kind))


def sheet(desk: Desk, state: State, view: View, kind: str, keys: Sequence[str]) -> dict[str, str]:
    """Of the ticked rows, or else of the list as it is searched: all of a short list, and the top of a queue."""
    listing = lists.own_listing(desk, state, view)
    if keys:
        rows = [row for row in listing.rows(0, listing.total) if row["key"] in keys]
    elif view.list in ("rules", "spot"):
        rows = listing.rows(0, listing.total)
    else:
        rows = listing.rows(0, _SHEET_ROWS)
    return _file(f"{view.list}-sheet{kind}", _sheet_content(rows, desk, state, view, kind))


def _sheet_content(rows: Sequence[Row], desk: Desk, state: State, view: View, kind: str) -> bytes:
    measurement = replace(state.measurement, settings=replace(state.measurement.settings, weight=view.weight))
    chosen = {(row["tag"], row.get("condition")) for row in rows}
    match view.list:
        case "doubts":
            return list_sheets.of_doubts(
                measurement, queue_lists.searched(measurement, view, desk.names).head(len(rows)), kind
            )
        case "spot":
            labels = [
                each for each in spot_list.to_read(desk, state, view) if (each.label.barcode, each.condition) in chosen
            ]
            return list_sheets.of_spot_checks(measurement, labels, kind)
        case "rules":
            names = [name for name in unplaced_names(measurement.knowledge) if (name.tag, None) in chosen]
            offered = synonym_offers(measurement.knowledge.rule_book)
            offers = [each for each in offered if (each.ingredient, each.rule.condition) in chosen]
            return list_sheets.of_rules(measurement.ledger, names, kind, desk.suggester, offers)
        case _:
            gaps = [(row["tag"], row["queue"], row.get("scope", "family")) for row in rows if row["kind"] == "gap"]
            return gap_sheets.content(
                measurement, spreadsheets.texts(gaps, "tag", "queue", "scope"), kind, desk.suggester
            )


def _file(name: str, content: bytes) -> dict[str, str]:
    return {"name": name, "content": base64.b64encode(content).decode(), "message": f"{name} is in your downloads."}
