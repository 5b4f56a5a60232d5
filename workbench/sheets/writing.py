"""Sheets for people who work in a spreadsheet: which rows a sheet has, and where it is written."""

from pathlib import Path
from typing import Any

import polars as pl

from workbench.analysis import spot_checks
from workbench.curation import arguments, spot
from workbench.curation.unplaced import unplaced_names
from workbench.curation.verdicts import ranked_suspects
from workbench.curation.words import read_rows
from workbench.errors import UsageError, WorkbenchError
from workbench.files import spreadsheets, text
from workbench.knowledge.synonyms import synonym_offers
from workbench.log.ledger import Ledger
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement
from workbench.settings import Settings, checked_count
from workbench.sheets import filled as sheet_files, gaps as gap_sheets, lists as list_sheets

# These come from the knowledge alone, and a sheet has all their rows unless it is limited.
KNOWLEDGE_LISTS = ("rules", "suspects")
SHEET_QUEUES = (*GAP_QUEUES, "read", "doubts", "spot", *KNOWLEDGE_LISTS)
_USUAL_ROWS = 50


def sheet(
    measurement: Measurement | None,
    out: str | Path,
    queue: str | None = None,
    limit: int | None = None,
    budget: int | None = None,
    *,
    families: bool = True,
    **settings: Any,
) -> Path:
    """Write the top of the queues (50 rows of each), or a plan for a `budget`, as .csv or .xlsx.

    Only the sheets of `doubts` and `spot` hold barcodes. `rules` and `suspects` can take the settings in place of a
    measurement.
    """
    path = Path(out)
    kind = path.suffix.lower()
    _check_arguments(kind, queue, limit, budget)
    if measurement is None and queue not in KNOWLEDGE_LISTS:
        raise UsageError("This sheet needs a measurement. Only those of rules and suspects do not.")
    ledger, chosen = arguments.known(measurement, settings)
    if path.exists() and _has_work(path, chosen, ledger):
        raise WorkbenchError(
            f"{path} is not an empty sheet, and its contents would be lost.", command="Choose another --out."
        )

    if queue == "rules":
        names, offers = unplaced_names(ledger.knowledge), synonym_offers(ledger.knowledge.rule_book)
        return text.write(path, list_sheets.of_rules(ledger, names[:limit], kind, offers=offers[:limit]))
    if queue == "suspects":
        suspects = ranked_suspects(ledger.knowledge, ledger.knowledge.conditions(chosen.condition), measurement)
        return text.write(path, list_sheets.of_suspects(ledger, suspects[:limit], kind))
    assert measurement is not None
    if queue == "spot":
        # The draw may be newer than the measurement.
        measurement = measurement.under(ledger.caught_up()).for_condition(chosen.condition)
        labels = spot.to_read(spot_checks.results(measurement), measurement)
        if not labels:
            raise WorkbenchError("No label is waiting to be read.", command="`workbench spot --draw 60` draws some.")
        return text.write(path, list_sheets.of_spot_checks(measurement, labels[:limit], kind))
    rows = _USUAL_ROWS if limit is None else limit
    if queue == "doubts":
        return text.write(path, list_sheets.of_doubts(measurement, measurement.queue("doubts", limit=rows), kind))
    gaps = _top(measurement, queue, rows) if budget is None else _planned(measurement, queue, budget, families)
    return text.write(path, gap_sheets.content(measurement, gaps, kind))


def _check_arguments(kind: str, queue: str | None, limit: int | None, budget: int | None) -> None:
    if kind not in (".csv", ".xlsx"):
        raise UsageError("A sheet is saved as .csv or .xlsx. End the file's name with one of those.")
    if queue and queue not in SHEET_QUEUES:
        raise UsageError(f"The queue must be {' or '.join(SHEET_QUEUES)}, but is {queue!r}.")
    if limit is not None and budget is not None:
        raise UsageError("A sheet is either a queue's top, by --limit, or a plan, by --budget.")
    if budget is not None and queue and queue not in GAP_QUEUES:
        raise UsageError(f"A plan is of gaps, and not of {queue}.", command="Use --limit.")
    if limit is not None:
        checked_count("limit", limit)


def _top(measurement: Measurement, queue: str | None, limit: int) -> pl.DataFrame:
    if queue == "read":
        rows = read_rows(measurement, measurement.weight).head(limit)
        return rows.select("tag", queue=pl.lit(queue), scope=pl.lit("family"))
    queues = [queue] if queue else GAP_QUEUES
    tops = {name: measurement.queue(name, limit=limit) for name in queues}
    return spreadsheets.stacked(tops).select("tag", "queue", scope=pl.lit("family"))


def _planned(measurement: Measurement, queue: str | None, budget: int, families: bool) -> pl.DataFrame:
    from workbench.analysis.plan import plan  # It imports SciPy.

    steps = plan(measurement, budget, queue, families=families, every_condition=True).steps
    return steps.select("tag", "queue", scope=pl.when("family").then(pl.lit("family")).otherwise(pl.lit("self")))


def _has_work(path: Path, settings: Settings, ledger: Ledger) -> bool:
    try:
        found = sheet_files.read(path, settings.encoding, ledger.knowledge.rule_book.conditions)
    except WorkbenchError:
        return path.stat().st_size > 0
    return bool(found.rows or found.misshapen or found.forgotten)
