"""The week's plan: the decisions that answer the most demand, beside what queue order would answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from workbench.analysis.defaults import BUDGET
from workbench.analysis.plan_problem import PlanProblem, in_sequence
from workbench.measurement import order
from workbench.measurement.value import Measurement
from workbench.settings import checked_count

_TAGS = pl.List(pl.String)


@dataclass(frozen=True, eq=False)
class Plan:
    budget: int
    queue: str | None
    weight: float
    # `step, tag, queue, unlocks, products, total, goes_with, family, closes, suspects, conditions`, in working order.
    # `total` is the demand unlocked so far. A family step leaves out its `suspects`. A step on an ingredient needs a
    # verdict for each of its `conditions`.
    steps: pl.DataFrame
    # For several conditions, every figure of demand is their mean.
    unlocked: float
    # The first six columns, for the first gaps in queue order.
    queue_order: pl.DataFrame
    queue_order_unlocked: float
    # Of the demand of all served products, the share that the shelf holds.
    shelf_share: float
    families: bool = False
    # The conditions that the plan is for, each with the demand that it unlocks.
    conditions: Mapping[str, float] = field(default_factory=dict)
    # False if no product has a seed, or a lookup that the weight counts. There is then nothing to plan by.
    has_demand: bool = True


@dataclass(frozen=True)
class PlanBacktest:
    # This month's lookups of products with a gap in scope, and those that last month's choices would have unlocked.
    # For several conditions, each is their mean.
    lookups: int
    unlocked: int
    queue_order_unlocked: int
    # All of this month's lookups.
    all_lookups: int


def plan(
    measurement: Measurement,
    budget: int = BUDGET,
    queue: str | None = None,
    weight: float | None = None,
    *,
    families: bool = True,
    every_condition: bool = False,
) -> Plan:
    """At most `budget` steps, in one queue or both, chosen to unlock the most demand. It needs the shelf.

    The plan is for the measurement's condition. If it has none, `every_condition` plans for all of them at once.
    """
    asked = checked_count("budget", budget), queue, measurement.weight_or(weight), families, every_condition
    if asked not in measurement.plans:
        measurement.plans[asked] = _solved(measurement, PlanProblem(measurement, *asked, "live"), queue, families)
    found: Plan = measurement.plans[asked]
    return found


def _solved(measurement: Measurement, problem: PlanProblem, queue: str | None, families: bool) -> Plan:
    bundles = problem.solved()
    sequence = in_sequence(bundles)
    steps, baseline = problem.worked(sequence), problem.worked(problem.in_order.tolist())
    tags = dict(zip(sequence, steps["tag"], strict=True))
    goes_with = [[tags[other] for other in bundle if other != step] for bundle in bundles for step in bundle]
    reaches = [problem.reach(step) for step in sequence]
    steps = steps.with_columns(
        goes_with=pl.Series(goes_with, dtype=_TAGS),
        family=pl.Series([problem.is_family(step) for step in sequence], dtype=pl.Boolean),
        closes=pl.Series([each.closes for each in reaches], dtype=_TAGS),
        suspects=pl.Series([each.suspects for each in reaches], dtype=_TAGS),
        conditions=pl.Series([each.conditions for each in reaches], dtype=_TAGS),
    )
    return Plan(
        budget=problem.budget,
        queue=queue,
        weight=problem.weight,
        steps=steps,
        unlocked=_total(steps),
        queue_order=baseline,
        queue_order_unlocked=_total(baseline),
        shelf_share=_shelf_share(measurement, problem.weight),
        families=families and bool(problem.conditions),
        conditions=problem.unlocked_by_condition(sequence),
        has_demand=_has_demand(measurement, problem.weight),
    )


def backtest_plan(
    measurement: Measurement,
    budget: int = BUDGET,
    queue: str | None = None,
    weight: float | None = None,
    *,
    families: bool = True,
    every_condition: bool = False,
) -> PlanBacktest:
    """A plan is fitted to the lookups that it sees. This makes one from last month's, and judges it by this month's."""
    problem = PlanProblem(measurement, budget, queue, weight, families, every_condition, "before")
    now = np.tile(measurement.shelf.products["now"].to_numpy(), problem.copies)
    by_plan = now[problem.finishing(in_sequence(problem.solved())) >= 0]
    by_queue_order = now[problem.finishing(problem.in_order.tolist()) >= 0]
    return PlanBacktest(
        lookups=round(now[np.unique(problem.product)].sum() / problem.copies),
        unlocked=round(by_plan.sum() / problem.copies),
        queue_order_unlocked=round(by_queue_order.sum() / problem.copies),
        all_lookups=int(measurement.scans.by_month["now"].sum()),
    )


def _has_demand(measurement: Measurement, weight: float) -> bool:
    seed, live = measurement.shelf.products.select("seed", "live").sum().row(0)
    return bool(seed or (weight and live))


def _shelf_share(measurement: Measurement, weight: float) -> float:
    _, seeds = measurement.shelf.stocked()
    all_seed = int((seeds["seed"] * seeds["products"]).sum())
    if not all_seed:
        return 1.0
    shelf_seed, live = measurement.shelf.products.select("seed", "live").sum().row(0)
    looked_up = order.exact(weight) * live
    return float((shelf_seed + looked_up) / (all_seed + looked_up))


def _total(steps: pl.DataFrame) -> float:
    return float(steps["total"][-1]) if steps.height else 0.0
