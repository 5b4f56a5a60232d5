"""The advice on the weight, in plain sentences."""

from collections.abc import Sequence
from typing import assert_never

import polars as pl

from workbench import figures
from workbench.analysis import gains, rounding
from workbench.analysis.advice import ANY_WEIGHT, Advice, Support
from workbench.analysis.defaults import ENOUGH_LOOKUPS, SEED_CAVEAT
from workbench.analysis.names import labels
from workbench.analysis.weights import WeightComparison
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.wording import about_sources, about_weight, shares
from workbench.wording.shares import ROWS, listed, sentences

CERTAINTY = {"fair": "Fairly sure.", "partial": "Only partly sure.", "low": "Not sure.", "none": "We cannot tell."}


def headline(measurement: Measurement, found: Advice) -> str:
    if measurement.scans.status == "unavailable":
        return about_sources.COUNTER_DOWN
    keep = f"Keep the weight at {figures.number(found.weight)}"
    if measurement.scans.status == "none":
        return f"{keep} for now: no lookups were given to judge it by."
    if found.action == "unknown":
        return f"{keep} for now: there is too little data to judge it."
    if found.recommended is None:
        return f"{keep} for now: the two queues disagree."
    supported = f"the lookups support {about_weight.weights(found.recommended, found.weight)}"
    if found.proposed is not None:
        change = f"from {figures.number(found.weight)} to {rounding.shown(found.proposed)}"
        return f"{found.action.capitalize()} the weight {change}: {supported}."
    if found.weight not in found.recommended:
        return f"{keep} for now: a change would not gain at every size of the top."
    if "sizes differ" in found.weaknesses:
        return f"{keep}: for the top {found.top}, {supported}."
    return f"{keep}: {supported}."


def reasons(measurement: Measurement, found: Advice) -> str:
    """Why it is as sure as it is."""
    if measurement.scans.status != "ok":
        return "A weight can only be judged by lookups, and this run has none."
    if found.action == "unknown":
        return _too_little(measurement, found)
    last, this = measurement.scans.months
    return sentences(
        _by_size(found),
        _no_gain(found),
        _disagreement(found),
        _fragile(found),
        _too_little(measurement, found),
        f"It rests on one pair of months: we ranked with {last}, and checked against {shares.month(this)}.",
        _open_end(found),
    )


def gain(measurement: Measurement, found: Advice) -> str:
    """What the weight with the best case would have gained."""
    if found.action == "unknown":
        return ""
    weighed = _gain(measurement, found.rival, found.gains, found.top)
    if all(each.proposed is None for each in found.sizes):
        return sentences("No size of the top calls for a change.", weighed)
    return sentences(weighed, _at_other_sizes(found))


def consequence(measurement: Measurement, found: Advice) -> str:
    if found.comparisons:
        return _moves(measurement, found.comparisons)
    if not measurement.scans.lookups:
        return ""
    same = [f"{about_weight.steady(each)} gives the same top {each.top} {ROWS[each.queue]}" for each in found.maps]
    return f"Nothing. As things stand, {', and '.join(same)}."


def other_weight(measurement: Measurement, found: Advice, compared: Sequence[WeightComparison]) -> str:
    """On a weight that someone has put forward."""
    _, other = compared[0].weights
    replaced = [f"{len(each.enters)} of the top {each.top} {ROWS[each.queue]}" for each in compared]
    moves = f"It would replace {listed(replaced)}."
    if found.action == "unknown":
        return moves
    if found.recommended is None:
        support = ""
    elif other in found.recommended:
        support = "The lookups support it."
    else:
        support = "The lookups do not support it."
    gained = gains.gains(measurement, [each.queue for each in compared], [found.top], other)
    return sentences(support, _gain(measurement, other, gained, found.top), moves)


def _by_size(found: Advice) -> str:
    if len(found.sizes) == 1:
        return ""
    said = listed([f"“{_advised(each)}” for the top {each.top}" for each in found.sizes])
    if "sizes differ" in found.weaknesses:
        return f"The advice depends on the size of the top: {said}."
    if len(set(map(_advised, found.sizes))) > 1:
        return f"The sizes of the top point the same way: {said}."
    return f"The top {listed([str(each.top) for each in found.sizes])} give the same advice."


def _advised(found: Support) -> str:
    match found.action:
        case "raise" | "lower":
            return f"{found.action} to {rounding.shown(found.proposed or 0)}"
        case "keep":
            return "any weight" if found.recommended == ANY_WEIGHT else "keep"
        case "disagree":
            return "the queues disagree"
        case "unknown":
            return "too little data"
        case _:
            assert_never(found.action)


def _no_gain(found: Advice) -> str:
    if "gain does not hold" not in found.weaknesses:
        return ""
    return "But counted in lookups, that change does not gain at every size."


def _disagreement(found: Advice) -> str:
    if found.action != "disagree":
        return ""
    suits = [
        f"{about_weight.weights(each.recommended)} suits {ROWS[each.queue]}"
        for each in found.backtests
        if each.recommended
    ]
    return f"For the top {found.top}, {', but '.join(suits)}."


def _fragile(found: Advice) -> str:
    counts = [
        f"{int(rows['fragile'].sum())} of the top {rows.height} {ROWS[queue]}"
        for queue, rows in found.fragility.items()
        if rows["fragile"].any()
    ]
    if not counts:
        return ""
    return f"In this week's queues, {listed(counts)} rest on one barcode each, which may be one keen person."


def _too_little(measurement: Measurement, found: Advice) -> str:
    last, this = measurement.scans.months
    said = []
    for each in found.backtests:
        if each.recommended is None:
            before, now = each.lookups
            said.append(
                f"There were {shares.lookups_with(before, each.queue)} in {last} and {now:,} in {shares.month(this)}, "
                f"where each month needs {ENOUGH_LOOKUPS}."
            )
    return sentences(*said)


def _open_end(found: Advice) -> str:
    if found.recommended == ANY_WEIGHT:
        return sentences("No weight did clearly worse than another, so the data cannot choose.", SEED_CAVEAT)
    if found.recommended and found.recommended.high is None:
        return SEED_CAVEAT
    return ""


def _gain(measurement: Measurement, other: float, found: pl.DataFrame, top: int) -> str:
    reached = [
        f"{_more(row['gain'])} of the {shares.lookups_with(row['lookups'], row['queue'])}"
        for row in found.filter(pl.col("lookups") > 0, top=top).iter_rows(named=True)
    ]
    month = shares.month(measurement.scans.months[-1])
    return (
        f"In a month ({month}), the top {top} at weight {rounding.shown(other)} would have reached "
        f"{', and '.join(reached)}."
    )


def _more(gain: int) -> str:
    return f"{gain:,} more" if gain >= 0 else f"{-gain:,} fewer"


def _at_other_sizes(found: Advice) -> str:
    others = []
    for size in found.sizes:
        if size.top != found.top:
            own = found.gains.filter(pl.col("lookups") > 0, top=size.top)
            gained = [f"{each:+,}" if each else "0" for each in own["gain"]]
            others.append(f"{listed(gained)} for the top {size.top}")
    said = ""
    if others:
        said = f"That is {'; '.join(others)}."
    if found.proposed is not None:
        return said
    if gains.hold(found.gains):
        return sentences(said, f"For the top {found.top} the backtest does not call for it, so we do not advise it.")
    return sentences(said, "The gain does not hold at every size, so we do not advise it.")


def _moves(measurement: Measurement, compared: Sequence[WeightComparison]) -> str:
    def moved(each: WeightComparison) -> str:
        if not each.enters:
            return f"The top {each.top} {ROWS[each.queue]} stay the same."
        enters = some(labels(measurement, each.enters), 2)
        leaves = some(labels(measurement, each.leaves), 2)
        return f"{len(each.enters)} of the top {each.top} {ROWS[each.queue]} change (in: {enters}; out: {leaves})."

    return sentences(*map(moved, compared))
