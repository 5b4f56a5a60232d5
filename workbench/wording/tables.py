"""Plans, queues and weight maps, as they are shown."""

from itertools import zip_longest
from typing import TYPE_CHECKING

import polars as pl

from workbench.analysis import rounding
from workbench.analysis.names import named, with_names
from workbench.measurement import order
from workbench.measurement.value import Measurement
from workbench.settings import LIVE_SCAN_WEIGHT
from workbench.wording import about_plan, about_weight

if TYPE_CHECKING:
    from workbench.analysis.plan import Plan


def plan_table(measurement: Measurement, found: "Plan") -> pl.DataFrame:
    """The steps, each with the work that it asks for."""
    work = [about_plan.work(step, len(found.conditions)) for step in found.steps.iter_rows(named=True)]
    steps = found.steps.select("step", "tag", pl.Series("to_do", work, pl.String), "unlocks", "products", "goes_with")
    if measurement.rounds_lookups:
        steps = steps.with_columns(rounded=True)
    return with_names(measurement, named(measurement, steps))


def changes_table(measurement: Measurement, changes: pl.DataFrame) -> pl.DataFrame:
    """A weight map's changes, each at a round weight by which it has happened and the next has not."""
    weights = changes["weight"].to_list()
    rounded = []
    for change, next_change in zip_longest(weights, weights[1:]):
        start, _ = rounding.inward(change, next_change, measurement.weight)
        rounded.append(start)
    return with_names(measurement, changes).select(pl.Series("above", rounded, pl.Float64), "enters", "leaves")


def moves(measurement: Measurement, queue: str, rows: pl.DataFrame) -> pl.Series:
    """How many places higher each ranked row stands than at the usual weight."""
    return measurement.standings(queue).ranks_of(rows["tag"], LIVE_SCAN_WEIGHT) - rows["rank"]


def for_table(measurement: Measurement, queue: str, rows: pl.DataFrame, weight: float) -> pl.DataFrame:
    """Ranked rows with their names, their moves against the usual weight, and the two parts of their bars."""
    ratio, pairs = order.exact(weight), list(rows.select("seed", "live").iter_rows())
    best = max((seed + ratio * live for seed, live in pairs), default=0) or 1
    # Ranking a whole queue again is slow, and at the usual weight nothing has moved.
    moved = [0] * rows.height if weight == LIVE_SCAN_WEIGHT else moves(measurement, queue, rows).to_list()
    return named(measurement, rows).select(
        "rank",
        pl.Series("move", list(map(about_weight.move, moved)), pl.String),
        pl.exclude("rank", "only_gap"),
        pl.Series("seed_part", [float(seed / best) for seed, _ in pairs], pl.Float64),
        pl.Series("live_part", [float(ratio * live / best) for _, live in pairs], pl.Float64),
        pl.selectors.by_name("only_gap", require_all=False),
    )
