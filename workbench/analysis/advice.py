"""Keep the weight or change it: one answer from the backtests of both queues, at several sizes of the top."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from workbench import months
from workbench.analysis import gains, rounding
from workbench.analysis.backtest import Backtest, Range, backtests
from workbench.analysis.defaults import TOP
from workbench.analysis.weights import WeightComparison, WeightMap, compare_weights, fragility, weight_map
from workbench.measurement.value import Measurement
from workbench.settings import LIVE_SCAN_WEIGHT, checked_count, checked_weight

# `disagree` if no weight suits both queues; `unknown` for too little data.
Action = Literal["keep", "raise", "lower", "disagree", "unknown"]
Certainty = Literal["fair", "partial", "low", "none"]
# Why a change that the backtest calls for is not advised.
Objection = Literal["gain does not hold", "one size only", "moves no row"]
Weakness = Literal["sizes differ", "fragile", "any weight", "a queue lacks data", "month runs"] | Objection
# How far down a queue curators get is not known in advance, so advice must hold for a short week and a long one.
SIZES = (10, 25, 50)
_TOO_FRAGILE = 1 / 2
ANY_WEIGHT = Range(0, None)


@dataclass(frozen=True)
class Support:
    """What the backtests of one size of the top say, taken alone."""

    top: int
    action: Action
    recommended: Range | None = None
    proposed: float | None = None


@dataclass(frozen=True, eq=False)
class Advice:
    weight: float
    action: Action
    # The weights that every queue with enough data supports, and the round one among them to which we advise a change.
    recommended: Range | None
    proposed: float | None
    # For each queue. The comparisons are of the present weight with `against`, or else with the proposed one.
    backtests: Sequence[Backtest]
    maps: Sequence[WeightMap]
    comparisons: Sequence[WeightComparison]
    certainty: Certainty = "none"
    weaknesses: Sequence[Weakness] = ()
    top: int = TOP
    sizes: Sequence[Support] = ()
    # `against`, or else the weight with the best case for a change, advised or not; and what `gains.gains` says of it.
    rival: float = 0
    gains: pl.DataFrame = field(default_factory=pl.DataFrame)
    # For each queue, `fragility` of its top.
    fragility: Mapping[str, pl.DataFrame] = field(default_factory=dict)
    # A weight that someone has put forward.
    against: float | None = None


def weight_advice(
    measurement: Measurement, queue: str | None = None, top: int = TOP, *, against: float | None = None
) -> Advice:
    """For one queue, or for both. A change is advised only when it would have gained lookups at every size of top.

    `against` does not change the advice. The gains and the comparisons are then those of that weight.
    """
    top, weight = checked_count("top", top, 1), measurement.weight
    queues = [queue] if queue else measurement.default_queues
    tops = _sizes(measurement, queues, top)
    tests = [test for name in queues for test in backtests(measurement, name, tops)]
    sizes = [_support(weight, size, [test for test in tests if test.top == size]) for size in tops]
    asked = sizes[tops.index(top)]
    rivals = [each.proposed for each in (asked, *sizes) if each.proposed is not None]
    rival = next(iter(rivals), usual_other(weight))

    action, proposed = asked.action, asked.proposed
    # A report rounds what it shows, but gives the same advice as the terminal.
    objection = _objection(measurement.exact(), queues, asked, sizes)
    if objection:
        action, proposed = "keep", None
    if against is not None:
        rival = against = checked_weight(against)
    comparisons = []
    if proposed is not None or against is not None:
        comparisons = [compare_weights(measurement, weight, rival, name, top) for name in queues]
    own_tests = [test for test in tests if test.top == top]
    fragile = {name: fragility(measurement, name, top) for name in queues}
    weaknesses = _weaknesses(objection, asked, sizes, own_tests, fragile)
    return Advice(
        weight=weight,
        action=action,
        recommended=asked.recommended,
        proposed=proposed,
        backtests=own_tests,
        maps=[weight_map(measurement, name, top) for name in queues],
        comparisons=comparisons,
        certainty=_certainty(action, weaknesses),
        weaknesses=weaknesses,
        top=top,
        sizes=sizes,
        rival=rival,
        gains=gains.gains(measurement, queues, tops, rival),
        fragility=fragile,
        against=against,
    )


def usual_other(weight: float) -> float:
    """What to set beside a weight when nobody has proposed another."""
    return weight / 10 if weight == LIVE_SCAN_WEIGHT else LIVE_SCAN_WEIGHT


def _sizes(measurement: Measurement, queues: Sequence[str], top: int) -> list[int]:
    """A top that holds every row is the same at all weights, so it can say nothing."""
    longest = max(measurement.standings(queue).rows.height for queue in queues)
    return sorted({top, *(size for size in SIZES if size < longest)})


def _support(weight: float, top: int, tests: Sequence[Backtest]) -> Support:
    ranges = {test.recommended for test in tests if test.recommended}
    if not ranges:
        return Support(top, "unknown")
    low = max(each.low for each in ranges)
    high = min((each.high for each in ranges if each.high is not None), default=None)
    if len(ranges) > 1 and high is not None and low >= high:
        return Support(top, "disagree")
    common = Range(low, high)
    if weight in common:
        return Support(top, "keep", common)
    if weight < low:
        return Support(top, "raise", common, rounding.just_above(low, high))
    return Support(top, "lower", common, rounding.just_below(low, high))


def _objection(
    measurement: Measurement, queues: Sequence[str], asked: Support, sizes: Sequence[Support]
) -> Objection | None:
    if asked.proposed is None:
        return None
    if not gains.hold(gains.gains(measurement, queues, [each.top for each in sizes], asked.proposed)):
        return "gain does not hold"
    others = [each.action for each in sizes if each is not asked]
    if others and asked.action not in others:
        return "one size only"
    weights = measurement.weight, asked.proposed
    if not any(compare_weights(measurement, *weights, queue, asked.top).enters for queue in queues):
        return "moves no row"
    return None


def _weaknesses(
    objection: Objection | None,
    asked: Support,
    sizes: Sequence[Support],
    tests: Sequence[Backtest],
    fragile: Mapping[str, pl.DataFrame],
) -> list[Weakness]:
    if asked.action == "unknown":
        return []
    found: list[Weakness] = []
    if len({each.action for each in sizes}) > 1:
        found.append("sizes differ")
    if objection:
        found.append(objection)
    if any(rows["fragile"].sum() > _TOO_FRAGILE * rows.height for rows in fragile.values()):
        found.append("fragile")
    if asked.recommended == ANY_WEIGHT:
        found.append("any weight")
    if any(test.recommended is None for test in tests):
        found.append("a queue lacks data")
    if months.current() in tests[0].months:
        found.append("month runs")
    return found


def _certainty(action: Action, weaknesses: Sequence[Weakness]) -> Certainty:
    """One pair of months is all that the counter holds, so nothing is better than `fair`."""
    if action == "unknown":
        return "none"
    if action == "disagree" or len(weaknesses) > 1:
        return "low"
    return "partial" if weaknesses else "fair"
