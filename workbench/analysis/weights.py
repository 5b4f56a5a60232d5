"""What the weight does to a queue: its map, two weights side by side, what it means, and which rows are fragile."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np
import polars as pl

from workbench.analysis import levels
from workbench.analysis.defaults import TOP
from workbench.analysis.subtotal import subtotal
from workbench.measurement import order
from workbench.measurement.order import Lines, Standings
from workbench.measurement.value import Measurement
from workbench.settings import checked_count, checked_weight

_IMPORTS = {"median": Fraction(1, 2), "99th percentile": Fraction(99, 100), "top": Fraction(1)}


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
        if row is None:
            return []
        return _spans(self._lines, row, self.top)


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
    # What `caught` is a share of, as in a backtest.
    hits: int = 0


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
    last_month = Standings(measurement.with_live_of("before", queue))
    now = measurement.shelf.looked_up.products["now"].to_numpy()

    def hits_on(rows: pl.DataFrame) -> int:
        product, _ = measurement.carrying(queue, rows["tag"])
        return subtotal(measurement, now[product], len(np.unique(product)))

    hits = hits_on(last_month.rows)

    def caught_at(weight: float) -> float:
        return min(hits_on(last_month.top(weight, top)) / hits, 1.0)

    caught = (caught_at(first), caught_at(second)) if hits else None
    shares = share(first), share(second)
    return WeightComparison((first, second), ranks, enters, leaves, shares, queue, top, caught, hits)


def weight_meaning(measurement: Measurement, weight: float | None = None) -> pl.DataFrame:
    """`product, seed, lookups`: how many lookups put a product with no seed ahead of three imported ones.

    They are the median, the 99th percentile and the top of the served products that have a seed.
    """
    ratio = order.exact(measurement.weight_or(weight))
    _, seeds = measurement.shelf.stocked()
    seeds = seeds.filter(pl.col("seed") > 0)
    schema = {"product": pl.String, "seed": pl.Int64, "lookups": pl.Int64}
    if seeds.is_empty():
        return pl.DataFrame(schema=schema)
    up_to = seeds["products"].cum_sum()
    rows = []
    for name, share in _IMPORTS.items():
        place = up_to.search_sorted(math.ceil(share * up_to[-1]), "left")
        seed = seeds["seed"][int(place)]
        rows.append((name, seed, _lookups_to_beat(seed, ratio)))
    return pl.DataFrame(rows, schema=schema, orient="row")


def _lookups_to_beat(seed: int, weight: Fraction) -> int | None:
    """None if no number that a counter can hold would do."""
    if weight == 0:
        return None
    needed = seed // weight + 1
    return needed if needed < 2**63 else None


def fragility(
    measurement: Measurement, queue: str = "unnamed", top: int = TOP, weight: float | None = None
) -> pl.DataFrame:
    """The top rows with `rank_without` the lookups of their most looked-up barcode, and whether that is `fragile`."""
    weight, top = measurement.weight_or(weight), checked_count("top", top, 1)
    lines = measurement.exact().standings(queue).everyone
    product, row = measurement.carrying(queue, lines.rows["tag"])
    lookups = measurement.shelf.looked_up.products["live"].to_numpy()
    ranks = []
    for own in lines.order(weight)[:top]:
        live = lines.live.copy()
        carriers = product[row == own]
        if len(carriers):
            # Those lookups leave every row that the product carries, not this one alone.
            keenest = carriers[lookups[carriers].argmax()]
            np.subtract.at(live, row[product == keenest], lookups[keenest])
        scores = order.scaled_scores(lines.seed, live, weight)
        higher, tied_and_first = scores > scores[own], scores[:own] == scores[own]
        ranks.append(1 + int(higher.sum()) + int(tied_and_first.sum()))
    rows = lines.ranked(weight, top).with_columns(rank_without=pl.Series(ranks, dtype=pl.Int64))
    rows = rows.with_columns(fragile=pl.col("rank_without") > top)
    if measurement.rounds_lookups:
        shown = measurement.standings(queue).rows.select("tag", "live", "rounded")
        rows = rows.update(shown, on="tag").join(shown.drop("live"), on="tag", maintain_order="left")
        shown_scores = order.scores(rows["seed"].to_numpy(), rows["live"].to_numpy(), weight)
        # How far a row would fall tells the count of its barcode.
        return rows.with_columns(score=pl.Series(shown_scores), rank_without=pl.lit(None, pl.Int64))
    return rows


def _spans(lines: Lines, row: int, top: int) -> list[Span]:
    """Counts the rows that are ahead of this one, and follows that count through every weight where one meets it."""
    ahead = 0
    # How the count changes on the very weight at which lines meet, where the tie-break decides, and beyond it.
    change_at: Counter[Fraction] = Counter()
    change_beyond: Counter[Fraction] = Counter()
    for other, (seed, live) in enumerate(zip(lines.seed.tolist(), lines.live.tolist(), strict=True)):
        lead, gain = seed - int(lines.seed[row]), live - int(lines.live[row])
        wins_ties = other < row
        leads_at_first = (lead, gain, wins_ties) > (0, 0, False)
        ahead += int(leads_at_first)
        if gain and lead * gain <= 0:
            meets = Fraction(-lead, gain)
            change_at[meets] += int(wins_ties) - int(leads_at_first)
            change_beyond[meets] += int(gain > 0) - int(leads_at_first)
    points = sorted({Fraction(0), *change_at})
    spans: list[Span] = []
    for point, next_point in zip(points, [*map(float, points[1:]), None], strict=True):
        is_in_at_point = ahead + change_at[point] < top
        ahead += change_beyond[point]
        if ahead < top:
            span = Span(float(point), next_point, is_in_at_point, includes_high=False)
        elif is_in_at_point:
            span = Span(float(point), float(point), includes_low=True, includes_high=True)
        else:
            continue
        if is_in_at_point and spans and spans[-1].high == span.low:
            spans[-1] = replace(spans[-1], high=span.high, includes_high=span.includes_high)
        else:
            spans.append(span)
    return spans
