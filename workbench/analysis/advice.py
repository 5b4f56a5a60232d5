"""Keep the weight or change it: one answer from the backtests of both queues."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.analysis import rounding
from workbench.analysis.backtest import Backtest, Range, backtest
from workbench.analysis.defaults import TOP
from workbench.analysis.weights import WeightComparison, WeightMap, compare_weights, weight_map
from workbench.measurement.value import Measurement
from workbench.settings import LIVE_SCAN_WEIGHT


@dataclass(frozen=True, eq=False)
class Advice:
    weight: float
    # `keep`, `raise` or `lower`; `disagree` if no weight suits both queues; `unknown` for too little data.
    action: str
    # The weights that every queue with enough data supports, and a round one among them if the present one is not.
    recommended: Range | None
    proposed: float | None
    # For each queue. The comparisons are of the present weight with the proposed one.
    backtests: Sequence[Backtest]
    maps: Sequence[WeightMap]
    comparisons: Sequence[WeightComparison]


def weight_advice(measurement: Measurement, queue: str | None = None, top: int = TOP) -> Advice:
    """For one queue, or for both."""
    queues, weight = [queue] if queue else measurement.default_queues, measurement.weight
    tests = [backtest(measurement, name, top) for name in queues]
    maps = [weight_map(measurement, name, top) for name in queues]
    ranges = [each.recommended for each in tests if each.recommended]
    common = Range(
        max((each.low for each in ranges), default=0),
        min((each.high for each in ranges if each.high is not None), default=None),
    )
    if not ranges or (common.high is not None and common.low >= common.high and len(set(ranges)) > 1):
        return Advice(weight, "disagree" if ranges else "unknown", None, None, tests, maps, [])
    if weight in common:
        return Advice(weight, "keep", common, None, tests, maps, [])
    proposed = rounding.just_inside(common.low, common.high, from_below=weight < common.low)
    compared = [compare_weights(measurement, weight, proposed, name, top) for name in queues]
    return Advice(weight, "raise" if weight < common.low else "lower", common, proposed, tests, maps, compared)


def usual_other(weight: float) -> float:
    """What to set beside a weight when nobody has proposed another."""
    return weight / 10 if weight == LIVE_SCAN_WEIGHT else LIVE_SCAN_WEIGHT
