"""Reads the catalog into tag totals and a shelf. All that one call returns comes from one transaction."""

import numpy as np
import polars as pl

from workbench import limits, notices
from workbench.answers.bulk.lists import TagLists
from workbench.answers.counting import Counting
from workbench.answers.reading import need_countries
from workbench.errors import WorkbenchError
from workbench.files import cells
from workbench.knowledge.taxonomy import Taxonomy
from workbench.measurement import naming
from workbench.measurement.shelf import ROW, Rack, Shelf, Stock, has_evidence, label_rows, summed, with_rows_for
from workbench.measurement.totals import of_file, of_server
from workbench.settings import Settings
from workbench.sources import matching
from workbench.sources.catalog import Catalog
from workbench.sources.compacting import compacted
from workbench.sources.queries import Queries, Scope
from workbench.sources.scans import Scans
from workbench.sources.tag_queries import TagQueries

_SERVED = pl.col("problem").is_null()


def read(
    catalog: Catalog, scans: Scans, settings: Settings, files: Taxonomy, stocked: bool, labelled: bool
) -> tuple[pl.DataFrame, Shelf, Counting]:
    notices.progress(f"Reading {catalog.description}")
    with catalog.transaction() as view:
        need_countries(catalog, settings)
        counting = Counting.of(settings, catalog, files)
        queries = Queries(view, Scope(settings.country))
        tag_queries = TagQueries(view, queries.scope, counting.by_printed_list)
        matches = matching.match(queries, scans)
        served = matches.filter(_SERVED).drop("problem")
        shelved = served["barcode"]
        if stocked:
            best_sellers = queries.best_sellers(settings.shelf_size + matches.height)
            shelved = pl.concat([shelved, best_sellers["barcode"]]).unique()
        # A label has both lists of tags, and each query for those costs a pass over a whole file.
        with_labels = labelled and settings.read_labels and has_evidence(catalog)
        if with_labels:
            totals, _ = _totals(tag_queries, shelved.clear(), counting, files)
            labels = label_rows(shelved, queries)
            lists = labels.rows.select("barcode", "tags", "printed")
        else:
            totals, lists = _totals(tag_queries, shelved, counting, files)
        _advise(settings, files, totals)
        totals, looked_up = _racked(totals, _with_lists(served, lists), counting, files)
        stock = None
        if stocked:
            totals, rack = _racked(totals, _with_lists(best_sellers, lists), counting, files)
            stock = Stock(rack, settings.shelf_size, queries.seeds())
    shelf = Shelf.of(catalog, matches, looked_up, stock)
    if with_labels:
        shelf.looked_up_labels.keep(labels)
        shelf.other_labels.keep(labels)
    return _with_live(totals, looked_up), shelf, counting


def refresh(
    catalog: Catalog,
    scope: Scope,
    scans: Scans,
    totals: pl.DataFrame,
    shelf: Shelf,
    counting: Counting,
    files: Taxonomy,
) -> tuple[pl.DataFrame, Shelf]:
    """New lookups on the same seed totals, at the cost of the looked-up products alone."""
    with catalog.transaction() as view:
        queries = Queries(view, scope)
        matches = matching.match(queries, scans)
        served = matches.filter(_SERVED).drop("problem")
        carried = TagQueries(view, scope, counting.by_printed_list).carried(served["barcode"])
        totals, looked_up = _racked(totals, _with_lists(served, carried), counting, files)
        fresh = Shelf.of(catalog, matches, looked_up, shelf.stock)
        if shelf.looked_up_labels.are_read:
            fresh.looked_up_labels.keep(label_rows(served["barcode"], queries))
    return _with_live(totals, looked_up), fresh


def _totals(
    queries: TagQueries, shelved: pl.Series, counting: Counting, files: Taxonomy
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each tag's totals, and the lists of the products that are `shelved`."""
    if queries.view.in_process:
        totals, carried = of_file.read(queries, shelved, counting, files)
    else:
        totals, carried = of_server.read(queries, counting, files), queries.carried(shelved)
    too_long = totals["tag"].filter(totals["tag"].str.len_chars() > limits.TAG_LENGTH)
    if not too_long.is_empty():
        raise WorkbenchError(f"In the catalog, {cells.too_long(too_long[0])}")
    return totals, carried


def _with_lists(products: pl.DataFrame, carried: pl.DataFrame) -> pl.DataFrame:
    return products.join(carried, on="barcode", how="left", maintain_order="left")


def _racked(totals: pl.DataFrame, rows: pl.DataFrame, counting: Counting, files: Taxonomy) -> tuple[pl.DataFrame, Rack]:
    """A rack of some products with their lists. The totals gain a row for each tag that counts nowhere."""
    lists = TagLists.of(rows, counting)
    totals = with_rows_for(lists.tags, totals)
    row_of_tag = naming.places(lists.tags, totals["tag"])
    stored = np.asarray(lists.links.product, ROW), row_of_tag.astype(ROW)[lists.links.term]
    return totals, Rack(compacted(rows.drop("tags", "printed")), stored, lists.printed, lists.implied(counting, files))


def _with_live(totals: pl.DataFrame, looked_up: Rack) -> pl.DataFrame:
    product, tag = looked_up.counted
    live = pl.Series(summed(tag, looked_up.products["live"].to_numpy()[product], totals.height))
    # By a refresh, the catalog may have gained a tag. Its looked-up products are then all that we know of it.
    products = pl.max_horizontal("products", pl.Series(np.bincount(tag, minlength=totals.height)))
    return totals.select("tag", products, "seed", live.alias("live"), "spellings")


def _advise(settings: Settings, taxonomy: Taxonomy, totals: pl.DataFrame) -> None:
    if settings.country and totals.is_empty():
        notices.warn(f"No served product with ingredients has the country {settings.country}. A tag reads en:france.")
    if settings.drop_implied and not taxonomy.entries:
        notices.warn(
            "No implied tag was dropped, since there is no taxonomy.", command="--drop-implied needs --taxonomy."
        )
