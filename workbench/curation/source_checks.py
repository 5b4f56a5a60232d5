"""The checks of the counter, the catalog and its labels."""

import polars as pl

from workbench.answers.reading import need_countries
from workbench.figures import counted, percent
from workbench.findings import Check, finding
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.settings import Settings
from workbench.sources import matching
from workbench.sources.catalog import Catalog
from workbench.sources.queries import Queries, Scope
from workbench.sources.scans import Scans

_MOST_ABSENT = 0.5
# For each column of evidence, what cannot be seen without it.
_UNSEEN = {
    "ingredients_text": "ingredients and trace warnings that only the label's text has",
    "allergens_tags": "declared allergens",
    "traces_tags": "listed traces",
    "ingredients_original_tags": "which tags were printed",
    "labels_tags": "free-from claims",
}


def of_the_counter(scans: Scans) -> list[Check]:
    if scans.status != "ok":
        return [Check("counter", "fail", f"It cannot be read: {scans.reason}. Check the server and --scans.")]
    if not scans.lookups:
        months = " or ".join(scans.months) or "any month"
        return [
            Check("counter", "fail", f"It is empty: no lookups in {months}. Check that the app counts, and --month.")
        ]
    sums = scans.by_month.select("before", "now").sum().row(0)
    missing = [month for month, count in zip(scans.months, sums, strict=True) if not count]
    remedy = "Check that the app was counting then, and --month."
    return [
        Check("counter", "pass", f"{counted(scans.lookups, 'lookup')}."),
        finding("months", "warn", "Missing, with no lookups", missing, remedy, "Both months have lookups."),
    ]


def count_and_match(catalog: Catalog, settings: Settings, scans: Scans) -> tuple[int, pl.DataFrame]:
    """How many products are served, and where the lookups went."""
    with catalog.transaction() as view:
        need_countries(catalog, settings)
        queries = Queries(view, Scope(settings.country))
        return int(queries.seeds()["products"].sum()), matching.match(queries, scans)


def of_the_catalog(served: int, matches: pl.DataFrame, least: int, scans: Scans) -> list[Check]:
    if not scans.lookups:
        return [_size(served, least)]
    share = int(matches.filter(problem="absent")["live"].sum()) / scans.lookups
    detail = f"{percent(share)} of lookups are of barcodes that are absent from the catalog."
    if share <= _MOST_ABSENT:
        return [_size(served, least), Check("absent lookups", "pass", detail)]
    remedy = "Check that both belong to the same app; `workbench rank --queue products` lists them."
    return [_size(served, least), Check("absent lookups", "warn", f"{detail} {remedy}")]


def of_the_labels(measurement: Measurement) -> list[Check]:
    """No detail holds a barcode, since checks go into the report."""
    checks = [_evidence(measurement), _doubts(measurement)]
    if measurement.knowledge.rule_book.whens:
        checks.append(_whens(measurement))
    return checks


def _whens(measurement: Measurement) -> Check:
    """A misspelt tag, or a catalog with no categories, leaves a verdict idle, and that may be an `avoid`."""
    book = measurement.knowledge.rule_book
    in_use: set[str] = set()
    for rack in (measurement.looked_up, measurement.others):
        for group in rack.kept_labels.read().grouped_by(book.product_tags):
            in_use.update(book.on(group.tags).when)
    idle = [when for when in book.whens if when not in in_use]
    heading = "Verdicts depend on tags that no product of the shelf has among its claims or categories"
    remedy = "Check their spelling, and that the catalog has labels_tags and categories_tags."
    return finding("when", "warn", heading, idle, remedy, "Some product has each tag on which a verdict depends.")


def _size(served: int, least: int) -> Check:
    size = f"It serves {counted(served, 'product')}"
    if served >= least:
        return Check("catalog", "pass", f"{size}.")
    short = f"fewer than the {least:,} expected" if served else "so it is empty"
    return Check("catalog", "fail", f"{size}, {short}. Check the last import, and --catalog.")


def _evidence(measurement: Measurement) -> Check:
    if not measurement.settings.read_labels:
        return Check(
            "evidence", "warn", "Labels are not read, so an ok rests on the tags alone. Drop --no-read-labels."
        )
    present = measurement.catalog.columns()
    needed = [name for name in _UNSEEN if name != "ingredients_original_tags" or measurement.counting.drops_ancestors]
    lacking = [f"{_UNSEEN[name]} ({name})" for name in needed if name not in present]
    heading = "The catalog lacks columns, so no answer is checked against"
    remedy = "An ok can then be wrong with no warning. Import those columns if you can."
    return finding("evidence", "warn", heading, lacking, remedy, "Answers are checked against the whole label.")


def _doubts(measurement: Measurement) -> Check:
    doubts = measurement.open_doubts()
    if doubts.is_empty():
        return Check("doubts", "pass", f"No answer on the shelf is in doubt.{_off_the_shelf(measurement)}")
    by_kind = doubts["kind"].value_counts().sort("count", "kind", descending=[True, False])
    kinds = some([f"{count:,} {kind}" for kind, count in by_kind.iter_rows()], 5)
    products = counted(doubts["barcode"].n_unique(), "product")
    detail = (
        f"{counted(doubts.height, 'answer')} on {products} in doubt ({kinds}). Each has the cautious answer meanwhile."
    )
    return Check("doubts", "warn", f"{detail} `workbench rank --queue doubts` lists them.{_off_the_shelf(measurement)}")


def _off_the_shelf(measurement: Measurement) -> str:
    """Silence would read as if every label had been checked."""
    if measurement.shelf.seeds is None:
        return " Only the looked-up products were checked."
    unchecked = int(measurement.shelf.seeds["products"].sum()) - measurement.shelf.products.height
    if unchecked <= 0:
        return ""
    return f" The shelf had no room for {counted(unchecked, 'product')}; raise --shelf-size to check those too."
