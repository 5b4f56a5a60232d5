"""What only decorates a row: its products and its neighbours. Each is read late, and a failure leaves it empty."""

from collections.abc import Callable, Sequence

import polars as pl

from workbench import notices
from workbench.errors import WorkbenchError
from workbench.measurement import naming
from workbench.measurement.value import Measurement
from workbench.sources.queries import CARRIERS, NEIGHBOUR_ROWS, Queries

_NEIGHBOURS = {"row": pl.String, "tag": pl.String, "shared": pl.Int64, "labels": pl.Int64, "lift": pl.Float64}


def carriers(measurement: Measurement, row: str, weight: float, limit: int) -> pl.DataFrame:
    """The served products that give a row the most demand."""
    spellings, implied_by = measurement.spellings(row) or [row], measurement.implied_by

    def read(queries: Queries) -> pl.DataFrame:
        # Only a stored id can be implied; a synonym's products count whatever else they hold.
        ids, below = [], []
        if implied_by:
            ids = [tag for tag in spellings if tag in implied_by.entries]
            below = sorted({child for tag in ids for child in implied_by.descendants(tag)})
        return queries.carriers(spellings, ids, below, measurement.shelf.looked_up.products, weight, limit)

    return _optional(measurement, "products", read, pl.DataFrame(schema=CARRIERS))


def examples(measurement: Measurement, rows: Sequence[str]) -> dict[str, tuple[str, str, str]]:
    """For each row that a product stores: the stored tag, and that product's name and label."""
    stored = measurement.tags.filter(naming.among(list(rows), pl.col("row"))).sort("seed", "tag").select("tag", "row")

    def read(queries: Queries) -> pl.DataFrame:
        found = stored.join(queries.examples(stored["tag"].to_list()), on="tag", maintain_order="left")
        return found.select("row", "tag", "product_name", "ingredients_text").fill_null("")

    if stored.is_empty():
        return {}
    found = _optional(measurement, "label text", read, pl.DataFrame())
    return {row: (tag, name, label) for row, tag, name, label in found.iter_rows()}


def neighbours(measurement: Measurement, rows: Sequence[str], limit: int) -> pl.DataFrame:
    if len(rows) > NEIGHBOUR_ROWS:
        notices.warn(f"Neighbours are read for {NEIGHBOUR_ROWS} rows at most, so the others have none.")
    rows = list(dict.fromkeys(rows))[:NEIGHBOUR_ROWS]
    pairs = [(row, tag) for row in rows for tag in measurement.spellings(row) or [row]]

    def read(queries: Queries) -> pl.DataFrame:
        found = queries.neighbours([row for row, _ in pairs], [tag for _, tag in pairs])
        found = found.join(
            measurement.totals.select("tag", "products", means=pl.coalesce("ingredient", "tag")), on="tag"
        )
        found = found.filter((pl.col("means") != pl.col("queue_row")) & (pl.col("tag") != pl.col("queue_row")))
        # Lift is how much commoner a tag is beside this row than anywhere, which keeps salt and sugar out.
        lift = pl.col("shared") / pl.col("labels") * pl.col("catalog_size") / pl.col("products")
        found = found.with_columns(lift=lift).filter(pl.col("lift") > 1)
        # One shared label may be chance, however rare the tag, so those come last.
        found = found.sort(pl.col("shared").log() * pl.col("lift").log(), "lift", "tag", descending=[True, True, False])
        best = [found.filter(pl.col("queue_row") == row).head(limit) for row in rows]
        return pl.concat(best).rename({"queue_row": "row"}).select(*_NEIGHBOURS)

    empty = pl.DataFrame(schema=_NEIGHBOURS)
    if not rows:
        return empty
    return _optional(measurement, "neighbours", read, empty)


def _optional(
    measurement: Measurement, what: str, read: Callable[[Queries], pl.DataFrame], empty: pl.DataFrame
) -> pl.DataFrame:
    try:
        with measurement.catalog.transaction() as view:
            return read(Queries(view, measurement.scope))
    except WorkbenchError as error:
        notices.warn(error.message.after(f"Going on without the {what}."))
        return empty
