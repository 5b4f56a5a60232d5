"""What the weight does to a queue: its map, two weights side by side, what it means, and which rows are fragile."""

import math
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

import numpy as np
import polars as pl

from workbench.analysis import levels
from workbench.analysis.defaults import TOP
from workbench.measurement import order
from workbench.measurement.order import Lines, Standings
from workbench.measurement.value import Measurement
from workbench.settings import checked_count, checked_weight


@dataclass(frozen=True)
class Span:
    """An interval of weights. `high` is None when it has no end."""

    low: float
    high: float | None
    includes_low: bool
    includes_high: bool


@dataclass(frozen=True, eq=False)
class WeightMap:
    queue: str
    top: int
    weight: float
    # The open interval around `weight` in which the top stays the same set. `stable_to` is None when it has no end.
    stable_from: float
    stable_to: float | None
    # `weight, enters, leaves`, ascending.
    changes: pl.DataFrame
    # The totals of the tags that are in the top at some weight.
    reach: pl.DataFrame
    _lines: Lines = field(repr=False)

    def spans(self, tag: str) -> list[Span]:
        """The weights at which a tag is in the top. An empty list is "never"."""
        row = self._lines.rows["tag"].index_of(tag)
        return [] if row is None else _spans(self._lines, row, self.top)


@dataclass(frozen=True, eq=False)
class WeightComparison:
    weights: tuple[float, float]
    # `tag, first, second`: the ranks of the tags that are in either top.
    ranks: pl.DataFrame
    enters: list[str]
    leaves: list[str]
    # The share of the whole queue's score that live lookups supply, at each weight.
    live_shares: tuple[float, float]
    queue: str
    top: int
    # At each weight, the share of this month's live that last month's top would have caught. None with no lookups.
    caught: tuple[float, float] | None


def weight_map(
    measurement: Measurement, queue: str = "unnamed", top: int = TOP, weight: float | None = None
) -> WeightMap:
    """Every weight at which the set of a queue's `top` best rows changes."""
    weight, top = measurement.weight_or(weight), checked_count("top", top, 1)
    lines = measurement.standings(queue).contenders(top)
    crossings = list(levels.crossings(lines, top))
    changes = [crossing for crossing in crossings if crossing.enters]
    tags = lines.rows["tag"].to_list()
    # A change such as 1/3 has no decimal; the float that we print for it must count as that change.
    below = [float(change.weight) for change in changes if float(change.weight) <= weight]
    above = [float(change.weight) for change in changes if float(change.weight) >= weight]
    reach = {*lines.order(0)[:top].tolist(), *levels.just_above_zero(lines, top).tolist()}
    reach.update(row for crossing in crossings for row in crossing.enters + crossing.holds)
    table = pl.DataFrame(
        [
            (float(each.weight), sorted(tags[row] for row in each.enters), sorted(tags[row] for row in each.leaves))
            for each in changes
        ],
        schema={"weight": pl.Float64, "enters": pl.List(pl.String), "leaves": pl.List(pl.String)},
        orient="row",
    )
    return WeightMap(
        queue, top, weight, max(below, default=0.0), min(above, default=None), table, lines.rows[sorted(reach)], lines
    )


def compare_weights(
    measurement: Measurement, first: float, second: float, queue: str = "unnamed", top: int = TOP
) -> WeightComparison:
    """Who enters and who leaves the top when the weight goes from `first` to `second`."""
    first, second, top = checked_weight(first), checked_weight(second), checked_count("top", top, 1)
    lines = measurement.standings(queue).everyone
    ranks = lines.rows.select("tag", first=lines.ranks(first), second=lines.ranks(second))
    ranks = ranks.filter(pl.min_horizontal("first", "second") <= top).sort("second")
    seed, live = int(lines.seed.sum()), int(lines.live.sum())

    def share(weight: float) -> float:
        supplied = order.exact(weight) * live
        return float(supplied / (seed + supplied)) if supplied else 0.0

    enters = ranks.filter(pl.col("first") > top)["tag"].to_list()
    leaves = ranks.filter(pl.col("second") > top).sort("first")["tag"].to_list()
    before, now = (measurement.with_live_of(month, queue) for month in ("before", "now"))
    tops = (Standings(before).top(weight, top)["tag"].implode() for weight in (first, second))
    hits, total = [int(now.filter(pl.col("tag").is_in(tags))["live"].sum()) for tags in tops], int(now["live"].sum())
    caught = (hits[0] / total, hits[1] / total) if total else None
    return WeightComparison((first, second), ranks, enters, leaves, (share(first), share(second)), queue, top, caught)


def weight_meaning(measurement: Measurement, weight: float | None = None) -> pl.DataFrame:
    """`product, seed, lookups`: how many lookups put a product with no seed ahead of three imported ones.

    They are the median, the 99th percentile and the top of the served products that have a seed.
    """
    ratio = order.exact(measurement.weight_or(weight))
    seeds = measurement.shelf.stocked()[1].filter(pl.col("seed") > 0)
    up_to = seeds["products"].cum_sum()
    rows = []
    for name, share in (
        (("median", Fraction(1, 2)), ("99th percentile", Fraction(99, 100)), ("top", 1)) if len(up_to) else ()
    ):
        seed = seeds["seed"][int(up_to.search_sorted(math.ceil(share * up_to[-1]), "left"))]
        needed = seed // ratio + 1 if ratio else None
        rows.append((name, seed, needed if needed and needed < 2**63 else None))
    return pl.DataFrame(rows, schema={"product": pl.String, "seed": pl.Int64, "lookups": pl.Int64}, orient="row")


def fragility(
    measurement: Measurement, queue: str = "unnamed", top: int = TOP, weight: float | None = None
) -> pl.DataFrame:
    """The top rows with `rank_without` the lookups of their most looked-up barcode, and whether that is `fragile`."""
    weight, top = measurement.weight_or(weight), checked_count("top", top, 1)
    lines = measurement.standings(queue).everyone
    product, tag = measurement.shelf.looked_up.counted
    row = measurement.rows_of(queue, lines.rows["tag"])[tag]
    lookups = measurement.shelf.looked_up.products["live"].to_numpy()
    ranks = []
    for own in lines.order(weight)[:top]:
        live = lines.live.copy()
        if len(carriers := product[row == own]):
            # Those lookups leave every row that the product carries, not this one alone.
            keenest = carriers[lookups[carriers].argmax()]
            np.subtract.at(live, row[(product == keenest) & (row >= 0)], lookups[keenest])
        scores = order.scaled_scores(lines.seed, live, weight)
        ranks.append(1 + int((scores > scores[own]).sum() + (scores[:own] == scores[own]).sum()))
    rows = lines.ranked(weight, top).with_columns(rank_without=pl.Series(ranks, dtype=pl.Int64))
    return rows.with_columns(fragile=pl.col("rank_without") > top)


def _spans(lines: Lines, row: int, top: int) -> list[Span]:
    ahead = 0
    at: Counter[Fraction] = Counter()
    after: Counter[Fraction] = Counter()
    for other, (seed, live) in enumerate(zip(lines.seed.tolist(), lines.live.tolist(), strict=True)):
        lead, gain, wins_ties = seed - int(lines.seed[row]), live - int(lines.live[row]), other < row
        leads = (lead, gain, wins_ties) > (0, 0, False)
        ahead += leads
        if gain and lead * gain <= 0:
            meets = Fraction(-lead, gain)
            at[meets] += wins_ties - leads
            after[meets] += (gain > 0) - leads
    spans: list[Span] = []
    for low, high in pairwise([*sorted({Fraction(0), *at}), None]):
        assert low is not None
        on_point, ahead = ahead + at[low] < top, ahead + after[low]
        if not on_point and ahead >= top:
            continue
        start = (
            spans.pop()
            if on_point and spans and spans[-1].high == float(low)
            else Span(float(low), None, on_point, False)
        )
        end = (None if high is None else float(high)) if ahead < top else float(low)
        spans.append(Span(start.low, end, start.includes_low, ahead >= top))
    return spans
