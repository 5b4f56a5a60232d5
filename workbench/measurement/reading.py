"""Reads the catalog into tag totals and a shelf. All that one call returns comes from one transaction."""

import numpy as np
import polars as pl

from workbench import notices
from workbench.answers.reading import need_countries
from workbench.knowledge.taxonomy import Taxonomy
from workbench.measurement.shelf import Rack, Shelf, Stock, read_together, summed, with_rows_for
from workbench.settings import Settings
from workbench.sources import matching
from workbench.sources.catalog import Catalog, Transaction
from workbench.sources.queries import Queries, Scope
from workbench.sources.scans import Scans

# So many sampled tags, of which this share have a parent beside them, show that a catalog stores ancestors.
_ENOUGH_TO_TELL = 3
_MOST = 0.7
_SERVED = pl.col("problem").is_null()


def scope_of(settings: Settings, implied_by: Taxonomy | None) -> Scope:
    return Scope(settings.country, implied_by.lineages if implied_by else None)


def asking(catalog: Catalog, view: Transaction, settings: Settings, implied_by: Taxonomy | None) -> Queries:
    need_countries(catalog, settings)
    return Queries(view, scope_of(settings, implied_by))


def read(
    catalog: Catalog, scans: Scans, settings: Settings, taxonomy: Taxonomy, stocked: bool, labelled: bool
) -> tuple[pl.DataFrame, Shelf]:
    implied_by = taxonomy if settings.drop_implied and taxonomy.entries else None
    notices.progress(f"Reading {catalog.description}")
    with catalog.transaction() as view:
        queries = asking(catalog, view, settings, implied_by)
        matches = matching.match(queries, scans)
        totals = queries.totals(matches.filter(_SERVED)["barcode"])
        _advise(settings, taxonomy, totals)
        if taxonomy.children and not implied_by:
            _advise_dropping(taxonomy, queries.sample())
        totals, looked_up = _carrying(totals, matches, implied_by)
        stock = None
        if stocked:
            notices.progress("Reading the shelf")
            best = queries.shelf(settings.shelf_size + matches.height)
            totals, rack = _stocked(totals, best.sort("seed", "barcode", descending=[True, False]), implied_by)
            stock = Stock(rack, settings.shelf_size, queries.seeds())
        shelf = Shelf.of(catalog, matches, looked_up, stock)
        if labelled and settings.read_labels and shelf.looked_up_labels.have_evidence:
            read_together([shelf.looked_up_labels, shelf.other_labels], queries)
    return totals, shelf


def refresh(
    catalog: Catalog, scope: Scope, scans: Scans, totals: pl.DataFrame, shelf: Shelf, implied_by: Taxonomy | None
) -> tuple[pl.DataFrame, Shelf]:
    """New lookups on the same seed totals, at the cost of the looked-up products alone."""
    with catalog.transaction() as view:
        queries = Queries(view, scope)
        matches = matching.match(queries, scans)
        carried = queries.carried(matches.filter(_SERVED)["barcode"])
        totals = with_rows_for(carried["tag"], totals).join(carried, on="tag", how="left", maintain_order="left")
        totals, looked_up = _carrying(totals, matches, implied_by)
        fresh = Shelf.of(catalog, matches, looked_up, shelf.stock)
        if shelf.looked_up_labels.are_read:
            read_together([fresh.looked_up_labels], queries)
    return totals, fresh


def _carrying(totals: pl.DataFrame, matches: pl.DataFrame, implied_by: Taxonomy | None) -> tuple[pl.DataFrame, Rack]:
    """Turns each tag's list of `lookups` into its `live`, and into the rack of the looked-up products."""
    pairs = totals.select(product="lookups").with_row_index("row").drop_nulls().explode("product")
    printed = totals.select(product="printed").with_row_index("row").explode("product").drop_nulls()
    rack = Rack.of(matches.filter(_SERVED).drop("problem"), pairs, printed).counting(totals["tag"], implied_by)
    product, tag = rack.counted
    live = pl.Series(summed(tag, rack.products["live"].to_numpy()[product], totals.height))
    # By a refresh, the catalog may have gained a tag. Its looked-up products are then all that we know of it.
    products = pl.max_horizontal("products", pl.Series(np.bincount(tag, minlength=totals.height)))
    return totals.select("tag", products, "seed", live=live), rack


def _stocked(totals: pl.DataFrame, products: pl.DataFrame, implied_by: Taxonomy | None) -> tuple[pl.DataFrame, Rack]:
    stored = products.select(tag="tags").with_row_index("product").explode("tag").filter(pl.col("tag") != "")
    # With --drop-implied, an umbrella can be stored on many products and count on none.
    if implied_by:
        totals = with_rows_for(stored["tag"], totals)
    printed = products.select(tag="printed").with_row_index("product").explode("tag").drop_nulls()
    rows = totals.select("tag").with_row_index("row")
    rack = Rack.of(products.drop("tags", "printed"), stored.join(rows, on="tag"), printed.join(rows, on="tag"))
    return totals, rack.counting(totals["tag"], implied_by)


def _advise(settings: Settings, taxonomy: Taxonomy, totals: pl.DataFrame) -> None:
    if settings.country and totals.is_empty():
        notices.warn(f"No served product with ingredients has the country {settings.country}. A tag reads en:france.")
    if settings.drop_implied and not taxonomy.entries:
        notices.warn("--drop-implied needs --taxonomy to know the ancestors, so nothing was dropped.")


def _advise_dropping(taxonomy: Taxonomy, sample: list[list[str]]) -> None:
    with_parents = [
        not stored.isdisjoint(taxonomy.entries[tag].parents)
        for stored in map(set, sample)
        for tag in stored
        if tag in taxonomy.entries and taxonomy.entries[tag].parents
    ]
    if len(with_parents) >= _ENOUGH_TO_TELL and sum(with_parents) > _MOST * len(with_parents):
        notices.warn(
            "This catalog stores the ancestors of printed ingredients, so umbrellas that labels seldom print will "
            "lead the queues. Add --drop-implied to leave them out."
        )
