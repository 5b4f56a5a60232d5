"""What the `ok` answers rest on."""

import numpy as np
import polars as pl

from workbench.answers.bulk import answering
from workbench.answers.bulk.columns import Flags
from workbench.measurement import order
from workbench.measurement.judging import JudgedRack
from workbench.measurement.value import Measurement

STANDINGS = ("checked", "doubted", "unchecked", "unread")
_TOTALS = pl.Schema(
    {"condition": pl.String, "standing": pl.String, "products": pl.Int64, "seed": pl.Int64, "lookups": pl.Int64}
)


def ok_demand(measurement: Measurement, weight: float | None = None, *, looked_up_only: bool = False) -> pl.DataFrame:
    """`condition, standing, products, lookups, demand` for the shelf's `ok` answers. It holds no barcode.

    `checked` is a person's answer. `doubted` is `ok` by its tags, with a doubt that no one has settled. `unchecked`
    agrees with its label. `unread` has no text and no declared allergen to compare with, or labels are not read.
    """
    conditions = measurement.conditions
    racks = [measurement.looked_up] if looked_up_only else measurement.racks
    rows = [row for rack in racks for row in _totals(rack, conditions)]
    totals = pl.DataFrame(rows, _TOTALS, orient="row").group_by("condition", "standing", maintain_order=True).sum()
    lookups = measurement.subtotals(totals["lookups"].to_numpy(), totals["products"].to_numpy())
    demand = order.scores(totals["seed"].to_numpy(), lookups, measurement.weight_or(weight))
    return totals.drop("seed").with_columns(lookups=pl.Series(lookups), demand=pl.Series(demand, dtype=pl.Float64))


def _totals(rack: JudgedRack, conditions: tuple[str, ...]) -> list[tuple[str, str, int, int, int]]:
    if not conditions:
        return []
    answers = rack.answers(conditions)
    is_ok = answers.answer == answering.OK
    doubted = (answers.doubt != answering.NO_DOUBT) & (answers.by_tags == answering.OK)
    by_rule = is_ok & ~answers.given & ~doubted
    has_evidence = _has_evidence(rack)[:, np.newaxis]
    standings = (is_ok & answers.given, doubted, by_rule & has_evidence, by_rule & ~has_evidence)

    seed, live = (rack.rack.demand[name].to_numpy() for name in ("seed", "live"))
    rows = []
    for column, condition in enumerate(conditions):
        for standing, flags in zip(STANDINGS, standings, strict=True):
            own = flags[:, column]
            rows.append((condition, standing, int(own.sum()), int(seed[own].sum()), int(live[own].sum())))
    return rows


def _has_evidence(rack: JudgedRack) -> Flags:
    labels = rack.read_labels()
    if labels is None or not rack.method.read_labels:
        return np.zeros(rack.rack.products.height, bool)
    return labels.has_text | labels.has_any("allergens")
