"""The week's plan: the gaps that complete the most demand, beside what queue order would complete."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from workbench.analysis import planner
from workbench.analysis.defaults import BUDGET
from workbench.measurement import order
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.order import Integers, Standings
from workbench.measurement.shelf import summed
from workbench.measurement.value import Measurement
from workbench.settings import checked_count


@dataclass(frozen=True, eq=False)
class Plan:
    budget: int
    queue: str | None
    weight: float
    # `step, tag, queue, unlocks, products, total, goes_with`, in working order. `total` is the demand unlocked so far.
    steps: pl.DataFrame
    unlocked: float
    # The same, without `goes_with`, for the first gaps in queue order.
    queue_order: pl.DataFrame
    queue_order_unlocked: float
    # Of the demand of all served products, the share that the shelf holds.
    shelf_share: float


def plan(measurement: Measurement, budget: int = BUDGET, queue: str | None = None, weight: float | None = None) -> Plan:
    """At most `budget` gaps, of one queue or of both, chosen to unlock the most demand. It needs the shelf."""
    weight, budget, all_seed = measurement.weight_or(weight), checked_count("budget", budget), _all_seed(measurement)
    queues = GAP_QUEUES if queue is None else (queue,)
    leaders = pl.concat(
        measurement.standings(name, GAP_QUEUES).top(weight, budget).drop("rank", "score") for name in queues
    )
    # The engines give tags in no order, and the search must not depend on that.
    gaps = measurement.gaps.with_row_index("stored").sort("tag").with_row_index("gap")
    in_order = Standings(leaders).top(weight, budget).join(gaps, on="tag", maintain_order="left")["gap"].to_numpy()

    in_scope = gaps["queue"].is_in(queues).to_numpy()
    product, stored = measurement.shelf_gaps
    gap = np.argsort(gaps["stored"].to_numpy())[stored]
    product, gap = product[in_scope[gap]], gap[in_scope[gap]]
    seed, live = (measurement.shelf.products[column].to_numpy() for column in ("seed", "live"))
    # Scaled, so that no finite weight overflows.
    demand = seed / max(weight, 1) + live * float(min(weight, 1))
    allowed = in_scope & ~gaps["tag"].is_in(list(measurement.ledger.hidden())).to_numpy()
    bundles = planner.choose(planner.Sets.of(product, gap, demand, gaps.height), allowed, budget, in_order)

    def worked(sequence: Integers) -> pl.DataFrame:
        place = np.full(gaps.height, len(sequence))
        place[sequence] = np.arange(len(sequence))
        last = np.full(len(seed), -1)
        np.maximum.at(last, product, place[gap])
        done = (last >= 0) & (last < len(sequence))
        seeds, lives = (summed(last[done], values[done], len(sequence)) for values in (seed, live))
        return gaps[sequence].select(
            pl.Series("step", np.arange(1, len(sequence) + 1)),
            "tag",
            "queue",
            unlocks=pl.Series(order.scores(seeds, lives, weight)),
            products=pl.Series(np.bincount(last[done], minlength=len(sequence))),
            total=pl.Series(order.scores(seeds.cumsum(), lives.cumsum(), weight)),
        )

    tags = [gaps["tag"].gather(bundle).to_list() for bundle in bundles]
    partners = [[other for other in bundle if other != tag] for bundle in tags for tag in bundle]
    steps = worked(np.concatenate([np.empty(0, np.int64), *bundles]))
    steps = steps.hstack([pl.Series("goes_with", partners, pl.List(pl.String))])
    baseline = worked(in_order.astype(np.int64))
    looked_up = order.exact(weight) * int(live.sum())
    share = float((int(seed.sum()) + looked_up) / (all_seed + looked_up)) if all_seed else 1.0
    return Plan(budget, queue, weight, steps, _total(steps), baseline, _total(baseline), share)


def _all_seed(measurement: Measurement) -> int:
    _, seeds = measurement.shelf.stocked()
    return int((seeds["seed"] * seeds["products"]).sum())


def _total(steps: pl.DataFrame) -> float:
    return float(steps["total"][-1]) if steps.height else 0.0
