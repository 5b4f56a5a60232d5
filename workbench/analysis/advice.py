"""Keep the weight or change it: one answer from the backtests of both queues, and its plain sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.analysis import rounding, wording
from workbench.analysis.backtest import Backtest, Range, backtest
from workbench.analysis.defaults import ENOUGH_LOOKUPS, TOP
from workbench.analysis.tables import labels
from workbench.analysis.weights import WeightComparison, WeightMap, compare_weights, weight_map
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.settings import LIVE_SCAN_WEIGHT

_ROWS = {"all": "tags", "unnamed": "words we cannot name", "unscored": "ingredients we cannot score"}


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


def headline(found: Advice) -> str:
    weight = wording.number(found.weight)
    if found.recommended is None:
        why = "there is too little data to judge it" if found.action == "unknown" else "the two queues disagree"
        return f"Keep the weight at {weight} for now: {why}."
    supported = wording.weights(found.recommended, found.weight)
    if found.proposed is None:
        return f"Keep the weight at {weight}: the lookups support {supported}."
    change = f"{found.action.capitalize()} the weight from {weight} to {rounding.shown(found.proposed)}"
    return f"{change}: the lookups support {supported}."


def certainty(found: Advice) -> str:
    judged = [each for each in found.backtests if each.recommended]
    sentences = [
        f"For {_ROWS[each.queue]} there is too little data: {each.lookups[0]:,} lookups last month and "
        f"{each.lookups[1]:,} this month, where each needs {ENOUGH_LOOKUPS}."
        for each in found.backtests
        if not each.recommended
    ]
    if found.action == "disagree":
        ranges = (
            f"{wording.weights(each.recommended)} suits {_ROWS[each.queue]}" for each in judged if each.recommended
        )
        sentences.append(f"Judged by this month's lookups, {', but '.join(ranges)}.")
    elif judged:
        lookups = wording.counted(max(each.lookups[1] for each in judged), "lookup")
        sentences.append(
            f"We ranked with last month's lookups, and checked against this month's {lookups} of products with a gap."
        )
        if gains := [(own.queue, *own.caught) for own in found.comparisons if own.caught]:
            said = (
                f"{wording.percent(new)} of them, not {wording.percent(old)}, for {_ROWS[queue]}"
                for queue, old, new in gains
            )
            sentences.append(
                f"At {wording.number(found.proposed or 0)} the top would have caught {'; and '.join(said)}."
            )
        if found.recommended == Range(0, None):
            sentences.append("No weight did clearly worse than another, so the data cannot choose.")
        else:
            sentences.append("Just outside the range, the top caught less than the best in 99 of 100 resamples.")
    return " ".join([*sentences, *["This rests on one pair of months."] * bool(judged)])


def consequence(measurement: Measurement, found: Advice) -> str:
    if found.comparisons:
        return _moves(measurement, found.comparisons)
    same = (f"{wording.steady(each)} gives the same top {each.top} {_ROWS[each.queue]}" for each in found.maps)
    return f"Nothing. As things stand, {', and '.join(same)}."


def proposal(measurement: Measurement, found: Advice, compared: Sequence[WeightComparison]) -> str:
    inside = found.recommended and compared[0].weights[1] in found.recommended
    verdict = "" if found.recommended is None else f"The lookups {'support' if inside else 'do not support'} it. "
    caught = [
        f"{wording.percent(each.caught[1])} against {wording.percent(each.caught[0])} for {_ROWS[each.queue]}"
        for each in compared
        if each.caught
    ]
    return verdict + _moves(measurement, compared) + f" It would have caught {', and '.join(caught)}." * bool(caught)


def _moves(measurement: Measurement, compared: Sequence[WeightComparison]) -> str:
    def moved(each: WeightComparison) -> str:
        if not each.enters:
            return f"The top {each.top} {_ROWS[each.queue]} stay the same."
        enters, leaves = (some(labels(measurement, tags), 2) for tags in (each.enters, each.leaves))
        return f"{len(each.enters)} of the top {each.top} {_ROWS[each.queue]} change (in: {enters}; out: {leaves})."

    return " ".join(map(moved, compared))
