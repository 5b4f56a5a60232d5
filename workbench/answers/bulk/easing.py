"""What `answers/easing.py` says of one product, for many. Only the few hard cases go through the plain function."""

from collections.abc import Callable

import polars as pl

from workbench.answers.easing import ThenAndNow
from workbench.answers.label import Label
from workbench.knowledge.caution import ANSWER_CAUTION, Answer
from workbench.sources.scans import KEY

# Given some rows, the earlier and the later label of each.
LabelsOf = Callable[[pl.DataFrame], list[tuple[Label, Label]]]


def with_eases(changed: pl.DataFrame, compared: ThenAndNow, labels_of: LabelsOf) -> pl.DataFrame:
    """Adds `eases` to rows of `barcode, condition, before, after, in_question`.

    `in_question` says that the answer had a doubt, or that the label has changed. It is null for a product that is not
    on both sides.
    """
    before, after = (pl.col(side).replace_strict(ANSWER_CAUTION, return_dtype=pl.Int8) for side in ("before", "after"))
    was_unknown = pl.col("before") == Answer.UNKNOWN.value
    decided = [
        key
        for side in (compared.then, compared.now)
        for key in (*side.knowledge.corrections, *side.knowledge.given_answers)
    ]
    is_decided = KEY.replace("", "0").is_in(pl.Series(decided, dtype=pl.String).implode())
    needs_a_look = pl.col("in_question").is_not_null() & (pl.col("in_question") | is_decided)

    eases = changed.select((after < before) & ~was_unknown).to_series()
    hard = changed.select((after < before) & was_unknown & needs_a_look).to_series().arg_true()
    if len(hard):
        rows = changed[hard]
        pairs = zip(labels_of(rows), rows["condition"], strict=True)
        eases = eases.scatter(hard, [compared.eases(old, new, condition) for (old, new), condition in pairs])
    return changed.with_columns(eases=eases).drop("in_question")
