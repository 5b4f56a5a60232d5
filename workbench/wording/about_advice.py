"""The advice on the weight, in plain sentences."""

from collections.abc import Sequence

from workbench import figures
from workbench.analysis import rounding
from workbench.analysis.advice import Advice
from workbench.analysis.backtest import Range
from workbench.analysis.defaults import ENOUGH_LOOKUPS
from workbench.analysis.names import labels
from workbench.analysis.weights import WeightComparison
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.wording import about_weight

_ROWS = {"all": "tags", "unnamed": "words we cannot name", "unscored": "ingredients we cannot score"}


def headline(found: Advice) -> str:
    weight = figures.number(found.weight)
    if found.recommended is None:
        why = "there is too little data to judge it" if found.action == "unknown" else "the two queues disagree"
        return f"Keep the weight at {weight} for now: {why}."
    supported = about_weight.weights(found.recommended, found.weight)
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
            f"{about_weight.weights(each.recommended)} suits {_ROWS[each.queue]}" for each in judged if each.recommended
        )
        sentences.append(f"Judged by this month's lookups, {', but '.join(ranges)}.")
    elif judged:
        lookups = figures.counted(max(each.lookups[1] for each in judged), "lookup")
        sentences.append(
            f"We ranked with last month's lookups, and checked against this month's {lookups} of products with a gap."
        )
        if gains := [(own.queue, *own.caught) for own in found.comparisons if own.caught]:
            said = (
                f"{figures.percent(new)} of them, not {figures.percent(old)}, for {_ROWS[queue]}"
                for queue, old, new in gains
            )
            sentences.append(
                f"At {figures.number(found.proposed or 0)} the top would have caught {'; and '.join(said)}."
            )
        if found.recommended == Range(0, None):
            sentences.append("No weight did clearly worse than another, so the data cannot choose.")
        else:
            sentences.append("Just outside the range, the top caught less than the best in 99 of 100 resamples.")
    return " ".join([*sentences, *["This rests on one pair of months."] * bool(judged)])


def consequence(measurement: Measurement, found: Advice) -> str:
    if found.comparisons:
        return _moves(measurement, found.comparisons)
    same = (f"{about_weight.steady(each)} gives the same top {each.top} {_ROWS[each.queue]}" for each in found.maps)
    return f"Nothing. As things stand, {', and '.join(same)}."


def other_weight(measurement: Measurement, found: Advice, compared: Sequence[WeightComparison]) -> str:
    inside = found.recommended and compared[0].weights[1] in found.recommended
    verdict = "" if found.recommended is None else f"The lookups {'support' if inside else 'do not support'} it. "
    caught = [
        f"{figures.percent(each.caught[1])} against {figures.percent(each.caught[0])} for {_ROWS[each.queue]}"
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
