"""Reads the catalog, once, into values that no decision changes."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from workbench import notices
from workbench.errors import WorkbenchError
from workbench.knowledge.taxonomy import Taxonomy
from workbench.measurement import matching
from workbench.measurement.shelf import Rack, Shelf, rack, summed
from workbench.settings import Settings
from workbench.sources.catalog import Catalog
from workbench.sources.queries import Queries, Scope
from workbench.sources.scans import Scans

_ENOUGH_TO_TELL = 3


@dataclass(frozen=True, eq=False)
class Reading:
    catalog: Catalog
    scope: Scope
    # Whose ancestors count for nothing, with --drop-implied.
    implied_by: Taxonomy | None
    scans: Scans
    totals: pl.DataFrame
    # With a shelf, each looked-up product also has its `problem`: absent, withheld, other_country or none.
    looked_up: pl.DataFrame
    shelf: Shelf | None = None
    # How many served products have each seed. It comes with a full shelf.
    seeds: pl.DataFrame | None = None

    @property
    def matched(self) -> pl.DataFrame:
        return self.looked_up.filter(~pl.col("absent"))


def read(catalog: Catalog, scans: Scans, settings: Settings, taxonomy: Taxonomy, shelf: bool) -> Reading:
    implied_by = taxonomy if settings.drop_implied and taxonomy.entries else None
    scope = Scope(settings.country, {key: taxonomy.ancestors(key) for key in taxonomy.entries} if implied_by else None)
    notices.progress(f"Reading {catalog.description}")
    with catalog.transaction() as view:
        if settings.country and "countries_tags" not in catalog.columns():
            raise WorkbenchError(f"--country needs a countries_tags column, and {catalog.description} has none.")
        queries = Queries(view, scope)
        looked_up = matching.match(queries, scans)
        reading = Reading(
            catalog, scope, implied_by, scans, queries.totals(looked_up.filter(~pl.col("absent"))), looked_up
        )
        _advise(settings, taxonomy, reading.totals, queries.sample() if taxonomy.children and not implied_by else [])
        if not shelf:
            return reading
        notices.progress("Reading the shelf")
        best = queries.shelf(settings.shelf_size + looked_up.height).sort("seed", "barcode", descending=[True, False])
        stock, totals = rack(best, reading.totals, implied_by)
        return _shelved(replace(reading, totals=totals, seeds=queries.seeds()), queries, stock, settings.shelf_size)


def with_looked_up_tags(reading: Reading) -> Reading:
    """A shelf of the looked-up products alone, for a reading that was made without one."""
    with reading.catalog.transaction() as view:
        queries = Queries(view, reading.scope)
        return _shelved(reading, queries, rack(queries.shelf(0), reading.totals, None)[0], 0)


def refresh(reading: Reading, scans: Scans) -> Reading:
    """New lookups on the same seed totals, at the cost of the looked-up products alone."""
    with reading.catalog.transaction() as view:
        queries = Queries(view, reading.scope)
        reading = replace(reading, scans=scans, looked_up=matching.match(queries, scans))
        if reading.shelf is None:
            live = queries.live_totals(reading.matched).select("tag", "live", seen="products")
            totals = reading.totals.drop("live").join(live, on="tag", how="full", coalesce=True).fill_null(0)
        else:
            reading = _shelved(reading, queries, reading.shelf.stock, reading.shelf.size)
            totals = _live_from_shelf(reading)
    # The catalog may have gained a tag since. Its looked-up products are then all that we know of it.
    return replace(reading, totals=totals.select("tag", pl.max_horizontal("products", "seen"), "seed", "live"))


def _shelved(reading: Reading, queries: Queries, stock: Rack, size: int) -> Reading:
    rows = queries.looked_up(reading.matched["barcode"].to_list())
    rows = reading.looked_up.join(rows, on="barcode", how="left", maintain_order="left")
    rows = rows.with_columns(problem=pl.when(pl.col("seed").is_null()).then(pl.lit("absent")).otherwise("problem"))
    served, totals = rack(rows.filter(pl.col("problem").is_null()), reading.totals, reading.implied_by)
    return replace(reading, totals=totals, looked_up=rows.drop("tags", "seed"), shelf=Shelf(served, stock, size))


def _live_from_shelf(reading: Reading) -> pl.DataFrame:
    """The looked-up products' tags are already here, so a second pass over the catalog would be wasted."""
    assert reading.shelf is not None
    (product, tag), rows = reading.shelf.looked_up.counted, reading.totals.height
    live = summed(tag, reading.shelf.looked_up.products["live"].to_numpy()[product], rows)
    return reading.totals.with_columns(live=pl.Series(live), seen=pl.Series(np.bincount(tag, minlength=rows)))


def _advise(settings: Settings, taxonomy: Taxonomy, totals: pl.DataFrame, sample: list[list[str]]) -> None:
    if settings.country and totals.is_empty():
        notices.warn(f"No served product with ingredients has the country {settings.country}. A tag reads en:france.")
    if settings.drop_implied and not taxonomy.entries:
        notices.warn("--drop-implied needs --taxonomy to know the ancestors, so nothing was dropped.")
    with_parents = [
        not stored.isdisjoint(taxonomy.entries[tag].parents)
        for stored in map(set, sample)
        for tag in stored
        if tag in taxonomy.entries and taxonomy.entries[tag].parents
    ]
    if len(with_parents) >= _ENOUGH_TO_TELL and sum(with_parents) > 0.7 * len(with_parents):
        notices.warn(
            "This catalog stores the ancestors of printed ingredients, so umbrellas that labels seldom print will "
            "lead the queues. Add --drop-implied to leave them out."
        )
