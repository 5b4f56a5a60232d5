"""The queue `doubts`: the answers that a label tells against, in the order of their products' demand."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from workbench.answers.answer import answer_for
from workbench.answers.bulk import answering
from workbench.answers.doubts import KINDS
from workbench.measurement import order
from workbench.measurement.judging import JudgedRack

COLUMNS = ("barcode", "condition", "kind", "answer", "seed", "live", "score")


def ranked(racks: Sequence[JudgedRack], conditions: Sequence[str], weight: float) -> pl.DataFrame:
    """The COLUMNS, the `rank`, and where each product is: its `rack` and `product` row. Ties go by barcode."""
    rows = pl.concat(_open(rack, conditions).with_columns(rack=place) for place, rack in enumerate(racks))
    rows = rows.sort("barcode", "condition")
    seed, live = rows["seed"].to_numpy(), rows["live"].to_numpy()
    rows = rows.with_columns(score=pl.Series(order.scores(seed, live, weight), dtype=pl.Float64))
    rows = rows[np.argsort(-order.scaled_scores(seed, live, weight), kind="stable")]
    return rows.with_columns(rank=pl.int_range(1, rows.height + 1))


def in_words(rows: pl.DataFrame, racks: Sequence[JudgedRack]) -> pl.DataFrame:
    """Ranked rows as the queue shows them. Each label is read once more, to quote it."""
    names, details = [], []
    for place, product, condition in rows.select("rack", "product", "condition").iter_rows():
        rack = racks[place]
        labels = rack.kept_labels.read()
        doubts = answer_for(labels.label(product), condition, rack.knowledge, rack.method).doubts
        names.append(labels.rows["product_name"][product])
        details.append(" ".join(doubt.detail for doubt in doubts))
    return rows.select(
        "rank",
        "barcode",
        pl.Series("product_name", names, pl.String),
        "condition",
        "kind",
        pl.Series("detail", details, pl.String),
        *("answer", "seed", "live", "score"),
    )


def _open(judged: JudgedRack, conditions: Sequence[str]) -> pl.DataFrame:
    answers = judged.answers(conditions)
    product, column = np.nonzero(answers.doubt != answering.NO_DOUBT)
    return judged.rack.demand[product].with_columns(
        product=pl.Series(product),
        condition=pl.Series(conditions, dtype=pl.String).gather(column),
        kind=pl.Series(KINDS).gather(answers.doubt[product, column]),
        answer=answering.in_words(answers.answer[product, column]),
    )
