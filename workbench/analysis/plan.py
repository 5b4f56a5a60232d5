"""The week's plan: the decisions that complete the most demand, beside what queue order would complete."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from workbench.analysis import families as family_steps, planner
from workbench.analysis.defaults import BUDGET
from workbench.errors import UsageError
from workbench.measurement import naming, order
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.order import Integers, Standings
from workbench.measurement.shelf import distinct, summed
from workbench.measurement.value import Measurement
from workbench.settings import checked_count

_ROUNDS = 3
_TAGS = pl.List(pl.String)


@dataclass(frozen=True, eq=False)
class Plan:
    budget: int
    queue: str | None
    weight: float
    # `step, tag, queue, unlocks, products, total, goes_with, family, closes, suspects`, in working order.
    # `total` is the demand unlocked so far. A family step leaves out its `suspects`.
    steps: pl.DataFrame
    unlocked: float
    # The first six columns, for the first gaps in queue order.
    queue_order: pl.DataFrame
    queue_order_unlocked: float
    # Of the demand of all served products, the share that the shelf holds.
    shelf_share: float
    families: bool = False


@dataclass(frozen=True)
class PlanBacktest:
    # This month's lookups of products with a gap in scope, and those that last month's choices would have unlocked.
    lookups: int
    unlocked: int
    queue_order_unlocked: int


def plan(
    measurement: Measurement,
    budget: int = BUDGET,
    queue: str | None = None,
    weight: float | None = None,
    *,
    families: bool = False,
) -> Plan:
    """At most `budget` decisions, in one queue or both, chosen to unlock the most demand. It needs the shelf."""
    problem = _Problem(measurement, budget, queue, weight, families, "live")
    bundles = problem.solved()
    sequence = _in_sequence(bundles)
    steps, baseline = problem.worked(sequence), problem.worked(problem.in_order.tolist())
    tags = dict(zip(sequence, steps["tag"], strict=True))
    closes, suspects = [], []
    for step, tag in tags.items():
        closed: tuple[list[str], list[str]] = [tag], []
        if problem.is_family(step):
            closed = family_steps.closing(measurement.knowledge, measurement.condition or "", tag)
        closes.append(closed[0])
        suspects.append(closed[1])
    goes_with = [[tags[other] for other in bundle if other != step] for bundle in bundles for step in bundle]
    steps = steps.with_columns(
        goes_with=pl.Series(goes_with, dtype=_TAGS),
        family=pl.Series([problem.is_family(step) for step in sequence], dtype=pl.Boolean),
        closes=pl.Series(closes, dtype=_TAGS),
        suspects=pl.Series(suspects, dtype=_TAGS),
    )
    share = _shelf_share(measurement, problem.weight)
    return Plan(
        problem.budget, queue, problem.weight, steps, _total(steps), baseline, _total(baseline), share, families
    )


def _shelf_share(measurement: Measurement, weight: float) -> float:
    _, seeds = measurement.shelf.stocked()
    all_seed = int((seeds["seed"] * seeds["products"]).sum())
    if not all_seed:
        return 1.0
    shelf_seed, live = measurement.shelf.products.select("seed", "live").sum().row(0)
    looked_up = order.exact(weight) * live
    return float((shelf_seed + looked_up) / (all_seed + looked_up))


def backtest_plan(
    measurement: Measurement,
    budget: int = BUDGET,
    queue: str | None = None,
    weight: float | None = None,
    *,
    families: bool = False,
) -> PlanBacktest:
    """A plan is fitted to the lookups that it sees. This makes one from last month's, and judges it by this month's."""
    problem = _Problem(measurement, budget, queue, weight, families, "before")
    now = measurement.shelf.products["now"].to_numpy()
    sequences = _in_sequence(problem.solved()), problem.in_order.tolist()
    unlocked = (int(now[problem.finishing(each) >= 0].sum()) for each in sequences)
    return PlanBacktest(int(now[np.unique(problem.product)].sum()), *unlocked)


class _Problem:
    """Gaps are numbered, and so are steps: below `count` a step closes that gap, and from there on a family."""

    def __init__(
        self, measurement: Measurement, budget: int, queue: str | None, weight: float | None, families: bool, month: str
    ) -> None:
        self.weight, self.budget = measurement.weight_or(weight), checked_count("budget", budget)
        self.seed, self.live = (measurement.shelf.products[column].to_numpy() for column in ("seed", month))
        # Scaled, so that no finite weight overflows.
        self._demand = self.seed / max(self.weight, 1) + self.live * float(min(self.weight, 1))
        queues = GAP_QUEUES if queue is None else (queue,)
        passed_over = {*measurement.ledger.hidden(), *measurement.proposed}
        leaders = pl.concat(self._leaders(measurement, name, month) for name in queues)
        # The engines give tags in no order, and the search must not depend on that.
        self._gaps = gaps = measurement.gaps.with_row_index("stored").sort("tag", "queue").with_row_index("gap")
        self.count = gaps.height
        first = Standings(leaders).top(self.weight, self.budget)
        self.in_order: Integers = first.join(gaps, on="tag", maintain_order="left")["gap"].to_numpy().astype(np.int64)

        in_scope = gaps["queue"].is_in(queues).to_numpy()
        product, stored = measurement.shelf_gaps
        gap = np.argsort(gaps["stored"].to_numpy())[stored]
        self.product, self._gap = product[in_scope[gap]], gap[in_scope[gap]]
        self._allowed = in_scope & ~gaps["tag"].is_in(list(passed_over)).to_numpy()
        self._families: list[family_steps.Family] = []
        if families:
            if not measurement.condition:
                raise UsageError("A family verdict is for one condition. Add --condition.")
            unscored = dict(gaps[np.unique(self._gap)].filter(queue="unscored").select("tag", "gap").iter_rows())
            self._families = family_steps.on_offer(measurement.knowledge, measurement.condition, unscored, passed_over)

    def _leaders(self, measurement: Measurement, queue: str, month: str) -> pl.DataFrame:
        standings = measurement.standings(queue, GAP_QUEUES)
        if month != "live":
            standings = Standings(measurement.with_live_of(month, queue))
        rows = standings.top(self.weight, self.budget + len(measurement.proposed)).drop("rank", "score")
        return rows.filter(~naming.among(list(measurement.proposed), pl.col("tag")))

    def solved(self) -> list[list[int]]:
        """Bundles of steps, in working order."""
        allowed = np.concatenate([self._allowed, np.ones(len(self._families), bool)])
        weights = np.bincount(self._gap, self._demand[self.product], self.count)
        preferred = sorted(range(len(self._families)), key=lambda place: weights[self._families[place].gaps].sum())
        tried: list[list[list[int]]] = []
        owners = None
        # Families overlap. Each gap is given to one, and then to one that was chosen, to see what that frees.
        for _ in range(_ROUNDS):
            owners, last = family_steps.owners(self._families, self.count, preferred), owners
            if last is not None and np.array_equal(owners, last):
                break
            product, step = self.product, self._gap
            if self._families:
                product, step = distinct(product, owners[self._gap])
            sets = planner.Sets.of(product, step, self._demand, len(allowed))
            tried.append([each.tolist() for each in planner.choose(sets, allowed, self.budget, owners[self.in_order])])
            chosen = {step - self.count for bundle in tried[-1] for step in bundle}
            preferred.sort(key=lambda place: place in chosen)
        best = max(tried, key=lambda bundles: self._demand[self.finishing(_in_sequence(bundles)) >= 0].sum())
        if self._families:
            return self._narrowed(best)
        return best

    def is_family(self, step: int) -> bool:
        return step >= self.count

    def _narrowed(self, bundles: list[list[int]]) -> list[list[int]]:
        """With each family step replaced by the smallest one, or the single gap, that unlocks as much."""
        sequence = _in_sequence(bundles)
        useful = np.unique(self._gap[self.finishing(sequence)[self.product] >= 0])
        places = self._places(sequence)[useful]

        def narrow(step: int) -> list[int]:
            needed = useful[places == sequence.index(step)]
            if len(needed) == 0 or (len(needed) == 1 and self._allowed[needed[0]]):
                return list(needed.tolist())
            return [self.count + family_steps.narrowest(self._families, needed)]

        narrowed = {step: narrow(step) for step in sequence}
        firsts = {new: step for step in reversed(sequence) for new in narrowed[step]}
        return [[new for step in bundle for new in narrowed[step] if firsts[new] == step] for bundle in bundles]

    def _places(self, sequence: Sequence[int]) -> Integers:
        """For each gap, the place of the first step that closes it, or the number of steps."""
        places = np.full(self.count, len(sequence))
        for place, step in reversed(list(enumerate(sequence))):
            if self.is_family(step):
                places[self._families[step - self.count].gaps] = place
            else:
                places[step] = place
        return places

    def finishing(self, sequence: Sequence[int]) -> Integers:
        """For each product, the place of the step that unlocks it, or -1."""
        last = np.full(len(self.seed), -1)
        np.maximum.at(last, self.product, self._places(sequence)[self._gap])
        return np.where(last < len(sequence), last, -1)

    def worked(self, sequence: Sequence[int]) -> pl.DataFrame:
        last = self.finishing(sequence)
        done = last >= 0
        seeds, lives = (summed(last[done], values[done], len(sequence)) for values in (self.seed, self.live))
        roots = pl.DataFrame({"tag": [each.ingredient for each in self._families]}, {"tag": pl.String})
        steps = pl.concat([self._gaps.select("tag", "queue"), roots.with_columns(queue=pl.lit("unscored"))])
        return steps[np.array(sequence, np.int64)].select(
            pl.Series("step", np.arange(1, len(sequence) + 1)),
            "tag",
            "queue",
            unlocks=pl.Series(order.scores(seeds, lives, self.weight)),
            products=pl.Series(np.bincount(last[done], minlength=len(sequence))),
            total=pl.Series(order.scores(seeds.cumsum(), lives.cumsum(), self.weight)),
        )


def _in_sequence(bundles: list[list[int]]) -> list[int]:
    return [step for bundle in bundles for step in bundle]


def _total(steps: pl.DataFrame) -> float:
    return float(steps["total"][-1]) if steps.height else 0.0
