"""What only decorates a row: its products and its neighbours. Each is read late, and a failure leaves it empty."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from workbench import notices
from workbench.answers.bulk.lists import TagLists
from workbench.errors import WorkbenchError
from workbench.measurement import naming, order
from workbench.measurement.value import Measurement
from workbench.sources.tag_queries import CARRIERS, NEIGHBOUR_PRODUCTS, TagQueries

NEIGHBOUR_ROWS = 50
_NEIGHBOURS = {"row": pl.String, "tag": pl.String, "shared": pl.Int64, "labels": pl.Int64, "lift": pl.Float64}


def carriers(measurement: Measurement, row: str, weight: float, limit: int) -> pl.DataFrame:
    """The served products that give a row the most demand."""
    tags = measurement.spellings(row) or [row]

    def read(queries: TagQueries) -> pl.DataFrame:
        # Only a stored id can be implied; a synonym's products count whatever else they hold.
        ids, below = [], []
        if measurement.counting.drops_ancestors:
            lineages = measurement.knowledge.base.lineages
            ids = [tag for tag in tags if tag in lineages]
            below = [key for key, ancestors in lineages.items() if not ancestors.isdisjoint(ids)]
        spellings, ids, below = (_as_written(measurement, each)["spelling"].to_list() for each in (tags, ids, below))
        return queries.carriers(spellings, ids, below, measurement.shelf.looked_up.products, weight, limit)

    return _optional(measurement, "products", read, pl.DataFrame(schema=CARRIERS))


def carriers_on_the_shelf(measurement: Measurement, row: str, weight: float, limit: int) -> pl.DataFrame:
    """`carriers`, with no query. The shelf holds the products with the most demand, so it may only find fewer."""
    is_spelling = measurement.totals["tag"].is_in(measurement.spellings(row) or [row]).to_numpy()
    found = []
    for judged in measurement.racks:
        product, tag = judged.rack.counted
        places = np.unique(product[is_spelling[tag]])
        demand = judged.rack.demand[places]
        scores = order.scores(demand["seed"].to_numpy(), demand["live"].to_numpy(), weight)
        best = demand.with_columns(score=pl.Series(scores, dtype=pl.Float64), place=pl.Series(places))
        best = best.top_k(limit, by=["score", "barcode"], reverse=[False, True])
        labels = judged.kept_labels.read().rows.select("product_name", "brands", "ingredients_text")
        found.append(best.hstack(labels[best["place"]]))
    return pl.concat(found).sort("score", "barcode", descending=[True, False]).head(limit).select(*CARRIERS)


def examples(measurement: Measurement, rows: Sequence[str]) -> dict[str, tuple[str, str, str]]:
    """For each row that a product lists: the tag, and that product's name and label."""
    tags = measurement.tags.filter(naming.among(list(rows), pl.col("row"))).select("tag", "row", "seed")

    def read(queries: TagQueries) -> pl.DataFrame:
        written = _as_written(measurement, tags["tag"].unique().to_list())
        found = tags.join(written, on="tag").join(queries.examples(written["spelling"].to_list()), on="spelling")
        # The last one of a row is kept: its best-selling tag, with a label if any spelling of that has one.
        found = found.sort("seed", "tag", pl.col("ingredients_text").is_not_null(), "spelling")
        return found.select("row", "tag", "product_name", "ingredients_text").fill_null("")

    if tags.is_empty():
        return {}
    found = _optional(measurement, "label text", read, pl.DataFrame())
    return {row: (tag, name, label) for row, tag, name, label in found.iter_rows()}


def neighbours(measurement: Measurement, rows: Sequence[str], limit: int) -> pl.DataFrame:
    if len(rows) > NEIGHBOUR_ROWS:
        notices.warn(f"Neighbours are read for {NEIGHBOUR_ROWS} rows at most, so the others have none.")
    rows = list(dict.fromkeys(rows))[:NEIGHBOUR_ROWS]
    pairs = [(row, tag) for row in rows for tag in measurement.spellings(row) or [row]]
    wanted = pl.DataFrame(pairs, {"queue_row": pl.String, "tag": pl.String}, orient="row")

    def read(queries: TagQueries) -> pl.DataFrame:
        products = queries.neighbours(_as_written(measurement, wanted["tag"].to_list())["spelling"].to_list())
        lists = TagLists.of(products, measurement.counting).counted(measurement.counting, measurement.knowledge.base)
        listed = pl.DataFrame({"product": lists.links.product, "tag": lists.tags.gather(lists.links.term)})
        return _unusual(measurement, wanted, listed, pl.lit(products["catalog_size"].max()), limit)

    empty = pl.DataFrame(schema=_NEIGHBOURS)
    if not rows:
        return empty
    if measurement.shelf.stock:
        listed = _listed_on_the_shelf(measurement, wanted["tag"])
        if wanted.join(listed, on="tag", how="semi")["queue_row"].n_unique() == len(rows):
            return _unusual(measurement, wanted, listed, pl.lit(measurement.shelf.stock.seeds["products"].sum()), limit)
    return _optional(measurement, "neighbours", read, empty)


def _listed_on_the_shelf(measurement: Measurement, tags: pl.Series) -> pl.DataFrame:
    """`product, tag`: all that counts on the shelf's best-selling products that have any of these tags."""
    shelf, all_tags = measurement.shelf, measurement.totals["tag"]
    product, tag = shelf.edges
    places = np.unique(product[all_tags.is_in(tags.implode()).to_numpy()[tag]])
    having = pl.concat([shelf.looked_up.demand, shelf.others.demand])[places].with_columns(place=pl.Series(places))
    best = having.top_k(NEIGHBOUR_PRODUCTS, by=["seed", "barcode"], reverse=[False, True])
    is_kept = np.isin(product, best["place"].to_numpy())
    return pl.DataFrame({"product": product[is_kept], "tag": all_tags.gather(tag[is_kept])})


def _unusual(
    measurement: Measurement, wanted: pl.DataFrame, listed: pl.DataFrame, catalog_size: pl.Expr, limit: int
) -> pl.DataFrame:
    """For each `queue_row` with its tags, the others that some products have `listed` beside it unusually often."""
    having = wanted.join(listed, on="tag").select("queue_row", "product").unique()
    shared = having.join(listed, on="product").group_by("queue_row", "tag").len("shared")
    found = shared.join(having.group_by("queue_row").len("labels"), on="queue_row")
    found = found.join(measurement.totals.select("tag", "products", means=pl.coalesce("ingredient", "tag")), on="tag")
    found = found.filter((pl.col("means") != pl.col("queue_row")) & (pl.col("tag") != pl.col("queue_row")))
    # Lift is how much commoner a tag is beside this row than anywhere, which keeps salt and sugar out.
    lift = pl.col("shared") / pl.col("labels") * catalog_size / pl.col("products")
    found = found.with_columns(lift=lift).filter(pl.col("products") > 0, pl.col("lift") > 1)
    # One shared label may be chance, however rare the tag, so those come last.
    found = found.sort(pl.col("shared").log() * pl.col("lift").log(), "lift", "tag", descending=[True, True, False])
    best = [found.filter(queue_row=row).head(limit) for row in wanted["queue_row"].unique(maintain_order=True)]
    return pl.concat(best).rename({"queue_row": "row"}).select(*_NEIGHBOURS).cast(pl.Schema(_NEIGHBOURS))


def _as_written(measurement: Measurement, tags: list[str]) -> pl.DataFrame:
    """`tag, spelling`, for every way in which the catalog may write these tags."""
    known = measurement.totals.filter(naming.among(tags, pl.col("tag")))
    others = known.select("tag", spelling="spellings").explode("spelling").drop_nulls()
    return pl.concat([pl.DataFrame({"tag": tags, "spelling": tags}, others.schema), others])


def _optional(
    measurement: Measurement, what: str, read: Callable[[TagQueries], pl.DataFrame], empty: pl.DataFrame
) -> pl.DataFrame:
    try:
        with measurement.catalog.transaction() as view:
            return read(TagQueries(view, measurement.scope, measurement.counting.by_printed_list))
    except WorkbenchError as error:
        notices.warn(error.message.after(f"Going on without the {what}."))
        return empty
