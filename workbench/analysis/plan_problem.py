"""A measurement's gaps and products as the numbered sets that the planner chooses among."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from workbench.analysis import families as family_steps, planner
from workbench.answers.bulk.columns import Flags
from workbench.measurement import naming, order
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.order import Integers, Standings
from workbench.measurement.shelf import distinct, summed
from workbench.measurement.value import Measurement
from workbench.settings import checked_count

_ROUNDS = 3
# Reading every open product's label would take minutes on a large shelf. Those with the most demand sway the plan,
# so they are read first. The others are read once the plan unlocks them, so that its figures are still true.
_READ_FIRST = 2_000


@dataclass(frozen=True)
class Reach:
    """What one step closes, the suspects that it leaves out, and the conditions for which it needs a verdict."""

    closes: list[str]
    suspects: list[str]
    conditions: list[str]


class PlanProblem:
    """Gaps are numbered, and so are steps: below `count` a step closes that gap, and from there on a family.

    A biscuit may be `avoid` for gluten, and wait for a verdict on sugar for milk. So the shelf is laid out once for
    each condition, and every copy of a product has the gaps that keep it open for that condition.
    """

    def __init__(
        self,
        measurement: Measurement,
        budget: int,
        queue: str | None,
        weight: float | None,
        families: bool,
        every_condition: bool,
        month: str,
    ) -> None:
        self.weight, self.budget = measurement.weight_or(weight), checked_count("budget", budget)
        self._knowledge = measurement.knowledge
        # A report rounds its figures, but lists the same steps as the desk.
        self._shown, measurement = measurement, measurement.exact()
        views = [measurement]
        if every_condition and not measurement.condition and measurement.conditions:
            views = [measurement.for_condition(name) for name in measurement.conditions]
        self._views = views
        self.conditions = [view.condition for view in views if view.condition]
        self.copies, self._shelf_size = len(views), measurement.shelf.products.height
        self.seed, self.live = (np.tile(measurement.shelf.products[name], self.copies) for name in ("seed", month))
        # Scaled, so that no finite weight overflows.
        self._demand = self.seed / max(self.weight, 1) + self.live * float(min(self.weight, 1))

        # The engines give tags in no order, and the search must not depend on that.
        self._gaps = gaps = pl.concat(view.gaps for view in views).unique().sort("tag", "queue").with_row_index("gap")
        self.count = gaps.height
        queues = GAP_QUEUES if queue is None else (queue,)
        leaders = pl.concat(self._leaders(view, name, month) for view in views for name in queues)
        first = Standings(leaders.unique("tag")).top(self.weight, self.budget)
        self.in_order: Integers = naming.places(first["tag"], gaps["tag"])

        in_scope = gaps["queue"].is_in(queues).to_numpy()
        product, gap = self._edges()
        self.product, self._gap = product[in_scope[gap]], gap[in_scope[gap]]
        self._drop_the_doubted(self._most_wanted())
        passed_over = set(measurement.ledger.hidden()).union(*(view.proposed for view in views))
        self._allowed = in_scope & ~gaps["tag"].is_in(list(passed_over)).to_numpy()
        self._families: list[family_steps.Family] = []
        if families and self.conditions:
            unscored = dict(gaps[np.unique(self._gap)].filter(queue="unscored").select("tag", "gap").iter_rows())
            self._families = family_steps.on_offer(self._knowledge, self.conditions, unscored, passed_over)

    def _most_wanted(self) -> Flags:
        """The copies of the open products with the most demand."""
        open_products = np.unique(self.product % self._shelf_size)
        first = open_products[np.argsort(-self._demand[open_products], kind="stable")[:_READ_FIRST]]
        return np.isin(np.arange(len(self.seed)) % max(self._shelf_size, 1), first)

    def _drop_the_doubted(self, asked: Flags) -> None:
        """Of these copies of products, forget those that would stay `unknown` with all their gaps closed."""
        has_gaps = np.bincount(self.product, minlength=len(asked)) > 0
        is_held = np.zeros(len(asked), bool)
        for copy, own in enumerate((asked & has_gaps).reshape(self.copies, -1)):
            is_held[copy * self._shelf_size + self._views[copy].open_gaps.held_by_a_doubt(np.flatnonzero(own))] = True
        kept = ~is_held[self.product]
        self.product, self._gap = self.product[kept], self._gap[kept]

    def _edges(self) -> tuple[Integers, Integers]:
        products, gaps = [], []
        for copy, view in enumerate(self._views):
            product, own_gap = view.open_gaps.edges
            products.append(product + copy * self._shelf_size)
            gaps.append(naming.places(view.gaps["tag"], self._gaps["tag"])[own_gap])
        return np.concatenate(products), np.concatenate(gaps)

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
        best = max(tried, key=lambda bundles: self._demand[self.finishing(in_sequence(bundles)) >= 0].sum())
        self._drop_the_doubted((self.finishing(in_sequence(best)) >= 0) | (self.finishing(self.in_order.tolist()) >= 0))
        if self._families:
            return self._narrowed(best)
        return best

    def is_family(self, step: int) -> bool:
        return step >= self.count

    def reach(self, step: int) -> Reach:
        if self.is_family(step):
            root = self._families[step - self.count].ingredient
            conditions = family_steps.lacking(self._knowledge, self.conditions, root)
            return Reach(*family_steps.closing(self._knowledge, self.conditions, root), conditions)
        _, tag, queue = self._gaps.row(step)
        if queue == "unnamed":
            return Reach([tag], [], [])
        return Reach([tag], [], family_steps.lacking(self._knowledge, self.conditions, tag))

    def _narrowed(self, bundles: list[list[int]]) -> list[list[int]]:
        """With each family step replaced by the smallest one, or the single gap, that unlocks as much."""
        sequence = in_sequence(bundles)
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
        """For each copy of each product, the place of the step that unlocks it, or -1."""
        last = np.full(len(self.seed), -1)
        np.maximum.at(last, self.product, self._places(sequence)[self._gap])
        return np.where(last < len(sequence), last, -1)

    def unlocked_by_condition(self, sequence: Sequence[int]) -> dict[str, float]:
        done = np.flatnonzero(self.finishing(sequence) >= 0)
        copy = done // self._shelf_size
        seeds, lives = (summed(copy, each[done], self.copies) for each in (self.seed, self.live))
        lives = self._shown.subtotals(lives, np.bincount(copy, minlength=self.copies))
        return dict(zip(self.conditions, order.scores(seeds, lives, self.weight).tolist(), strict=False))

    def worked(self, sequence: Sequence[int]) -> pl.DataFrame:
        last = self.finishing(sequence)
        done = last >= 0
        seeds, lives = (summed(last[done], values[done], len(sequence)) for values in (self.seed, self.live))
        steps_taken, _ = distinct(last[done], np.flatnonzero(done) % self._shelf_size)
        lives = self._rounded(lives, np.bincount(steps_taken, minlength=len(sequence)))
        # A product counts once, at the first step that answers it for any condition.
        first = np.where(done, last, len(sequence)).reshape(self.copies, -1).min(axis=0)
        roots = pl.DataFrame({"tag": [each.ingredient for each in self._families]}, {"tag": pl.String})
        steps = pl.concat([self._gaps.select("tag", "queue"), roots.with_columns(queue=pl.lit("unscored"))])
        return steps[np.array(sequence, np.int64)].select(
            pl.Series("step", np.arange(1, len(sequence) + 1)),
            "tag",
            "queue",
            unlocks=pl.Series(order.scores(seeds, lives, self.weight) / self.copies),
            products=pl.Series(np.bincount(first[first < len(sequence)], minlength=len(sequence))),
            total=pl.Series(order.scores(seeds.cumsum(), lives.cumsum(), self.weight) / self.copies),
        )

    def _rounded(self, lives: Integers, products: Integers) -> Integers:
        """Of sums over the copies. Their mean is what is shown, so that is what a report rounds."""
        if not self._shown.rounds_lookups:
            return lives
        return self._shown.subtotals(lives // self.copies, products) * self.copies


def in_sequence(bundles: list[list[int]]) -> list[int]:
    return [step for bundle in bundles for step in bundle]
