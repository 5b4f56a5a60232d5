"""The products whose answer differs between two states of knowledge."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from workbench.answers.bulk.answering import NO_DOUBT, in_words
from workbench.answers.bulk.easing import with_eases
from workbench.answers.easing import ThenAndNow, Viewpoint
from workbench.answers.label import Label
from workbench.measurement.judging import JudgedRack
from workbench.measurement.value import Measurement


def changed_answers(
    before: Measurement, after: Measurement, conditions: Sequence[str], whole_shelf: bool = False
) -> pl.DataFrame:
    """`barcode, seed, live, condition, before, after, eases`, most looked-up first. `after` is `before.under(...)`."""
    pairs = [(before.looked_up, after.looked_up)]
    if whole_shelf:
        pairs.append((before.others, after.others))
    rows = pl.concat(_changed(old, new, conditions) for old, new in pairs)
    return rows.sort("live", "seed", "barcode", "condition", descending=[True, True, False, False])


def _changed(before: JudgedRack, after: JudgedRack, conditions: Sequence[str]) -> pl.DataFrame:
    old, new = before.answers(conditions), after.answers(conditions)
    product, column = np.nonzero(old.answer != new.answer)
    changed = after.rack.demand[product].with_columns(
        product=pl.Series(product),
        condition=pl.Series(conditions, dtype=pl.String).gather(column),
        before=in_words(old.answer[product, column]),
        after=in_words(new.answer[product, column]),
        in_question=pl.Series(old.doubt[product, column] != NO_DOUBT),
    )

    def labels_of(rows: pl.DataFrame) -> list[tuple[Label, Label]]:
        labels = [after.kept_labels.read().label(place) for place in rows["product"]]
        return [(label, label) for label in labels]

    compared = ThenAndNow(Viewpoint(before.knowledge, before.method), Viewpoint(after.knowledge, after.method))
    return with_eases(changed, compared, labels_of).drop("product")
