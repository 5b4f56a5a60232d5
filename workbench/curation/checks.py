"""One check of whichever sources are given, for a weekly job or a pull request. Each finding says what to do next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from workbench import notices
from workbench.curation import arguments
from workbench.curation.verdicts import suspects
from workbench.errors import UsageError, WorkbenchError
from workbench.figures import counted, percent
from workbench.findings import Check, Result
from workbench.knowledge.rules import CAUTIOUS
from workbench.log import standing
from workbench.log.kinds import Verdict
from workbench.log.ledger import Ledger
from workbench.measurement import reading
from workbench.measurement.value import Measurement
from workbench.settings import Settings, checked_count
from workbench.sources import connect, matching
from workbench.sources.scans import Scans

_LISTED = 10


def check(measurement: Measurement | None = None, *, min_products: int = 1, **settings: Any) -> list[Check]:
    """Each check's `name`, its `result` (`pass`, `warn` or `fail`) and its `detail`."""
    chosen, least = arguments.chosen(measurement, settings), max(checked_count("min-products", min_products), 1)
    if least > 1 and not chosen.catalog:
        raise UsageError("--min-products is about a catalog. Add --catalog.")
    found: list[Check] = []
    scans = Scans("none", "no scans were given")
    # What these would warn of is the very thing that is reported.
    with notices.silenced():
        for name, given in (("counter", chosen.scans), ("catalog", chosen.catalog), ("knowledge", True)):
            try:
                if given and name == "counter":
                    scans = measurement.scans if measurement else connect.scans(replace(chosen, require_scans=False))
                    found += _counter(scans)
                elif given and name == "catalog":
                    found += _catalog(*_counted(measurement, chosen, scans), least, scans)
                elif given:
                    found += _knowledge(measurement.ledger if measurement else standing.load(chosen), chosen)
            except UsageError:
                raise
            except WorkbenchError as error:
                found.append(Check(name, "fail", str(error)))
    return found


def _counter(scans: Scans) -> Iterator[Check]:
    if scans.status != "ok":
        yield Check("counter", "fail", f"It cannot be read: {scans.reason}. Check the server and --scans.")
    elif not scans.lookups:
        months = " or ".join(scans.months) or "any month"
        yield Check("counter", "fail", f"It is empty: no lookups in {months}. Check that the app counts, and --month.")
    else:
        yield Check("counter", "pass", f"{counted(scans.lookups, 'lookup')}.")
        sums = scans.by_month.select("before", "now").sum().row(0)
        missing = [month for month, count in zip(scans.months, sums, strict=True) if not count]
        remedy = "Check that the app was counting then, and --month."
        yield _finding("months", "warn", "Missing, with no lookups", missing, remedy, "Both months have lookups.")


def _counted(measurement: Measurement | None, settings: Settings, scans: Scans) -> tuple[int, pl.DataFrame]:
    """How many products are served, and where the lookups went."""
    if measurement and measurement.shelf.seeds is not None:
        return int(measurement.shelf.seeds["products"].sum()), measurement.shelf.matches
    catalog = measurement.catalog if measurement else connect.catalog(settings)
    with catalog.transaction() as view:
        queries = reading.asking(catalog, view, settings, None)
        return int(queries.seeds()["products"].sum()), matching.match(queries, scans)


def _catalog(products: int, matches: pl.DataFrame, least: int, scans: Scans) -> Iterator[Check]:
    size = f"It serves {counted(products, 'product')}"
    if products < least:
        short = f"fewer than the {least:,} expected" if products else "so it is empty"
        yield Check("catalog", "fail", f"{size}, {short}. Check the last import, and --catalog.")
    else:
        yield Check("catalog", "pass", f"{size}.")
    if scans.lookups:
        share = int(matches.filter(problem="absent")["live"].sum()) / scans.lookups
        detail = f"{percent(share)} of lookups are of barcodes that are absent from the catalog."
        remedy = " Check that both belong to the same app; `workbench rank --queue products` lists them."
        yield (
            Check("absent lookups", "warn", detail + remedy) if share > 0.5 else Check("absent lookups", "pass", detail)
        )


def _knowledge(ledger: Ledger, settings: Settings) -> Iterator[Check]:
    knowledge, book = ledger.knowledge, ledger.knowledge.rule_book
    waiting = [f"{each.id} ({each.act}, by {each.curator})" for each in ledger.history.waiting.values()]
    conflicts = list(map(str, standing.conflicts(ledger)))
    yield _finding("log", "fail", "Torn", standing.torn(ledger), "", "Every line is whole.")
    yield _finding(
        "conflicts", "fail", "In conflict", conflicts, "Decide each again, which replaces both sides.", "None."
    )
    remedy = "A reviewer runs `workbench decide approve` or `reject` on each."
    yield _finding("proposals", "warn", "Waiting for review", waiting, remedy, "None is waiting.")
    if not settings.taxonomy:
        if settings.rules or ledger.history.last:
            yield Check("taxonomy", "warn", "Rules and decisions cannot be checked without one. Add --taxonomy.")
        return

    unplaced = book.still_unplaced()
    result: Result = "fail" if unplaced and unplaced[0].verdict in CAUTIOUS else "warn"
    rules = [f"{rule.ingredient} ({rule.verdict} for {rule.condition}; {rule.origin})" for rule in unplaced]
    remedy = "`workbench lint` says how to place each."
    yield _finding("rules", result, "Not placed in the taxonomy", rules, remedy, f"All {len(book.filed):,} are placed.")

    records = ledger.history.records
    refused = [f"{key} ({records[key].act}): {why}" for key, why in standing.unapplied(ledger).items()]
    remedy = "Decide each again with today's ids, or take it back with `workbench decide undo`."
    yield _finding("decisions", "fail", "Unapplied", refused, remedy, "Every decision applies.")

    doubtful = suspects(knowledge, knowledge.conditions(settings.condition), only_ok=True)
    ok = [f"{key} for {name}: {reason}" for key, name, _, reason in doubtful]
    remedy = "Give each a verdict of its own. For a word, `workbench decide add` it first."
    yield _finding("suspects", "warn", "Suspects that are ok", ok, remedy, "No suspect is ok.")

    old = [f"{given.decision} ({given.verdict}) hides that {rule}" for given, rule in book.hidden() if not given.over]
    remedy = "Give each verdict again to confirm it, or undo it."
    yield _finding("old verdicts", "warn", "Verdicts of format 1", old, remedy, "None hides a more cautious rule.")

    stand = [record for record, status in standing.listed(ledger) if status == "standing"]
    lost = [
        f"{key}, in {record.id} ({record.act})"
        for record in stand
        if isinstance(record.act, Verdict)
        for key in record.act.excepted
        if ledger.follow(key) not in knowledge.taxonomy.entries
    ]
    if lost:
        remedy = "It may be covered under a new id. Check the family, and give the verdict again."
        yield _finding("exceptions", "warn", "Left out of a verdict, but gone from the taxonomy", lost, remedy, "")
    if adopted := [f"{record.id} ({record.act})" for record in stand if standing.adopted(ledger, record)]:
        yield _finding(
            "adopted", "pass", "No longer needed, as the files say the same", adopted, "They do no harm.", ""
        )


def _finding(name: str, result: Result, heading: str, items: Sequence[str], remedy: str, otherwise: str) -> Check:
    if not items:
        return Check(name, "pass", otherwise)
    more = f"; and {len(items) - _LISTED:,} more" * (len(items) > _LISTED)
    listed = "; ".join(item.rstrip(".") for item in items[:_LISTED])
    return Check(name, result, f"{heading}: {listed}{more}. {remedy}".strip())
