"""The products whose answer differs between two states of knowledge."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from workbench.answers.bulk.answering import in_words
from workbench.measurement.judging import JudgedRack
from workbench.measurement.value import Measurement


def changed_answers(
    before: Measurement, after: Measurement, conditions: Sequence[str], whole_shelf: bool = False
) -> pl.DataFrame:
    """`barcode, seed, live, condition, before, after`, most looked-up first. `after` is `before.under(...)`."""
    pairs = [(before.looked_up, after.looked_up)]
    if whole_shelf:
        pairs.append((before.others, after.others))
    rows = pl.concat(_changed(old, new, conditions) for old, new in pairs)
    return rows.sort("live", "seed", "barcode", "condition", descending=[True, True, False, False])


def _changed(before: JudgedRack, after: JudgedRack, conditions: Sequence[str]) -> pl.DataFrame:
    old, new = before.answers(conditions).answer, after.answers(conditions).answer
    product, column = np.nonzero(old != new)
    return after.rack.demand[product].with_columns(
        condition=pl.Series(conditions, dtype=pl.String).gather(column),
        before=in_words(old[product, column]),
        after=in_words(new[product, column]),
    )
