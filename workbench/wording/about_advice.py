"""The advice on the weight, in plain sentences."""

from collections.abc import Sequence
from typing import assert_never

from workbench import figures
from workbench.analysis import gains, rounding
from workbench.analysis.advice import ANY_WEIGHT, Advice, Support, Weakness
from workbench.analysis.defaults import ENOUGH_LOOKUPS, SEED_CAVEAT
from workbench.analysis.names import labels
from workbench.analysis.weights import WeightComparison
from workbench.measurement.value import Measurement
from workbench.wording import about_sources, about_weight, shares
from workbench.wording.shares import ROWS, listed, sentences

CERTAINTY = {"fair": "Fairly", "partial": "Partly", "low": "Unsure", "none": "Unknown"}
WHAT_THE_WEIGHT_IS = (
    "The weight sets how much our own lookups count, beside imported popularity, in choosing the curators' work."
)
# In the order in which the first screen prefers them.
_DOUBTS: dict[Weakness, str] = {
    "month runs": "the month is not over",
    "a queue lacks data": "one queue has too few lookups",
    "any weight": "the lookups cannot choose a weight",
    "gain does not hold": "the gain is not steady",
    "one size only": "short and long lists differ",
    "sizes differ": "short and long lists differ",
    "fragile": "many rows rest on one product",
}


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
    if found.proposed is not None:
        change = f"from {figures.number(found.weight)} to {rounding.shown(found.proposed)}"
        return f"{found.action.capitalize()} the weight {change}."
    if "moves no row" in found.weaknesses:
        return f"{keep} for now: a change would not alter the curators' work."
    if found.weight not in found.recommended:
        return f"{keep} for now: the case for a change is weak."
    return f"{keep}."


def support(found: Advice) -> str:
    """Which weights the lookups support, and whether one that someone has put forward is among them."""
    if found.recommended is None:
        return ""
    supported = about_weight.weights(found.recommended, found.weight)
    if found.action == "keep" and found.weight not in found.recommended:
        said = f"One test leans to {supported}"
    elif "sizes differ" in found.weaknesses:
        said = f"For a list of {found.top} rows, the lookups support {supported}"
    else:
        said = f"The lookups support {supported}"
    if found.against is None:
        return f"{said}."
    if found.against in found.recommended:
        return f"{said}, which includes the proposed {rounding.shown(found.against)}."
    return f"{said}, and not the proposed {rounding.shown(found.against)}."


def chief_doubt(found: Advice) -> str:
    """In a few words."""
    if found.action == "unknown":
        return "there are too few lookups"
    if found.action == "disagree":
        return "no weight suits both queues"
    for weakness, words in _DOUBTS.items():
        if weakness in found.weaknesses:
            return words
    return "it rests on one pair of months"


def method(measurement: Measurement, found: Advice) -> str:
    if measurement.scans.status != "ok":
        return "A weight can only be judged by lookups, and this run has none."
    last, this = measurement.scans.months
    return (
        f"We ranked the curators' work by the lookups of {last}, at every weight. Then we counted how many lookups "
        f"of {shares.month(this)} fell on the first {found.top} rows of each queue, which we call its top."
    )


def reasons(measurement: Measurement, found: Advice) -> list[str]:
    """Why it is as sure as it is."""
    if measurement.scans.status != "ok":
        return []
    if found.action == "unknown":
        return [_too_little(measurement, found)]
    said = [
        _by_size(found),
        _no_gain(found),
        _disagreement(found),
        _unfinished(found),
        _fragile(found),
        _too_little(measurement, found),
        "The counter holds only this one pair of months, so we are never more than fairly sure.",
        _open_end(found),
    ]
    return [each for each in said if each]


def gain(measurement: Measurement, found: Advice) -> str:
    """What the rival weight would have gained."""
    gained = int(found.gains.filter(top=found.top)["gain"].sum())
    said = (
        f"At weight {rounding.shown(found.rival)}, the top {found.top} would have reached {_more(gained)} lookups in "
        f"{shares.month(measurement.scans.months[-1])} than at {figures.number(found.weight)}."
    )
    if gained <= 0 or found.recommended is None or found.rival == found.proposed:
        return said
    if not gains.hold(found.gains):
        return f"{said} The gain does not hold at every size of the top, so we do not advise that weight."
    if found.action == "keep":
        return f"{said} That is too little evidence to advise a change."
    if found.rival not in found.recommended:
        return f"{said} Other weights did clearly better, so we do not advise that one."
    return said


def consequence(measurement: Measurement, found: Advice) -> str:
    if found.comparisons:
        return f"At weight {rounding.shown(found.rival)}, {_moves(measurement, found.comparisons)}"
    if not measurement.scans.lookups:
        return ""
    same = [f"{about_weight.steady(each)} gives the same top {each.top} {ROWS[each.queue]}" for each in found.maps]
    return f"This week, {', and '.join(same)}."


def _unfinished(found: Advice) -> str:
    if "month runs" not in found.weaknesses:
        return ""
    return f"The month {found.backtests[0].months[-1]} is not over, so the advice may change as its lookups come in."


def _by_size(found: Advice) -> str:
    if len(found.sizes) == 1:
        return ""
    said = listed([f"“{_advised(each)}” for the top {each.top}" for each in found.sizes])
    if "sizes differ" in found.weaknesses:
        return f"The advice depends on the size of the top: {said}."
    if len({each.proposed for each in found.sizes}) > 1:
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
    if "gain does not hold" in found.weaknesses:
        return "Counted in lookups, a change does not gain at every size of the top."
    if "one size only" in found.weaknesses:
        return "Only one size of the top calls for that change, which is too little to act on."
    if "moves no row" in found.weaknesses:
        return f"The nearest weight that the lookups support would give the curators the same top {found.top}."
    return ""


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
    return f"This week, {listed(counts)} are there because of one product each. That may be one keen person."


def _too_little(measurement: Measurement, found: Advice) -> str:
    lacking = [ROWS[each.queue] for each in found.backtests if each.recommended is None]
    if not lacking:
        return ""
    last, this = measurement.scans.months
    return (
        f"There is too little data on {listed(lacking)}: their products need {ENOUGH_LOOKUPS} lookups in {last}, and "
        f"as many in {shares.month(this)}."
    )


def _open_end(found: Advice) -> str:
    if found.recommended == ANY_WEIGHT:
        return sentences("No weight did clearly worse than another, so the data cannot choose.", SEED_CAVEAT)
    if found.recommended and found.recommended.high is None:
        return SEED_CAVEAT
    return ""


def _more(gain: int) -> str:
    return f"{gain:,} more" if gain >= 0 else f"{-gain:,} fewer"


def _moves(measurement: Measurement, compared: Sequence[WeightComparison]) -> str:
    def moved(each: WeightComparison) -> str:
        if not each.enters:
            return f"the top {each.top} {ROWS[each.queue]} would stay the same"
        enters = labels(measurement, each.enters[:1])[0]
        return f"{len(each.enters)} of the top {each.top} {ROWS[each.queue]} would be new, such as “{enters}”"

    return f"{', and '.join(map(moved, compared))}."
