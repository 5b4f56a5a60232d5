"""The queue rows that follow from what each stored tag is."""

import numpy as np
import polars as pl

from workbench.answers.bulk.tags import among as among, with_each_part
from workbench.knowledge.state import Knowledge
from workbench.measurement.order import Integers

GAP_QUEUES = ("unnamed", "unscored")
TAG_QUEUES = ("all", *GAP_QUEUES)
# These hold barcodes, so they are never saved unasked.
BARCODE_QUEUES = ("products", "doubts")
QUEUES = (*TAG_QUEUES, *BARCODE_QUEUES)
TOTALS = ("products", "seed", "live")


def queued(totals: pl.DataFrame, knowledge: Knowledge, condition: str | None) -> pl.DataFrame:
    """Named totals, with each tag's `row`, its `queue` if it is a gap, and its place among the totals as `stored`.

    A word that is split or read is no gap. After the totals comes a further line for each of its ingredients, with the
    word's demand.
    """
    ingredient = pl.col("ingredient")
    lines = totals.with_row_index("stored").with_columns(split=pl.col("parts").is_not_null())
    lines = pl.concat([lines, with_each_part(lines).filter(~pl.col("traces"))])
    ingredients = lines["ingredient"].drop_nulls().unique()
    unscored = [key for key in ingredients if not knowledge.rule_book.scores(key, condition)]
    knowledge.rule_book.grounds.keep()
    queue = (
        pl.when(among(unscored, ingredient))
        .then(pl.lit("unscored"))
        .when(ingredient.is_null() & ~pl.col("ignored") & ~pl.col("split"))
        .then(pl.lit("unnamed"))
    )
    return lines.with_columns(queue=queue, row=pl.coalesce(ingredient, "tag"))


def rows(tags: pl.DataFrame, queue: str) -> pl.DataFrame:
    """A gap queue's rows. An ingredient's row sums its stored spellings."""
    found = tags.select(pl.col("row").alias("tag"), *TOTALS).filter(tags["queue"] == queue)
    if queue == "unscored":
        return found.group_by("tag", maintain_order=True).sum()
    return found


def row_in(queue: str, lines: pl.DataFrame) -> pl.Series:
    """For some lines of `queued`, the row to which each belongs in this queue, if to any."""
    if queue == "all":
        return lines["tag"]
    return lines.select(pl.when(pl.col("queue") == queue).then("row")).to_series()


def to_lines(product: Integers, tag: Integers, further: Integers, stored: int) -> tuple[Integers, Integers]:
    """Edges to so many stored tags, as edges to the lines of `queued`. `further` is the tag of each further line."""
    if not len(further):
        return product, tag
    is_split = np.isin(tag, further)
    lines = pl.DataFrame({"tag": further, "line": stored + np.arange(len(further))})
    more = pl.DataFrame({"product": product[is_split], "tag": tag[is_split]}).join(lines, on="tag")
    return np.concatenate([product, more["product"]]), np.concatenate([tag, more["line"]])


def places(keys: pl.Series, wanted: pl.Series) -> Integers:
    """For each key, where it is among the wanted, or -1."""
    numbered = wanted.to_frame("key").with_row_index("place")
    # An inner join is as quick whichever side is the large one.
    matched = keys.to_frame("key").with_row_index("asked").join(numbered, on="key")
    found = np.full(len(keys), -1, np.int64)
    found[matched["asked"].to_numpy()] = matched["place"].to_numpy()
    return found
