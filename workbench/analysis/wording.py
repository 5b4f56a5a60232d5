"""Findings as sentences, and numbers as people read them. The terminal, the notebooks and the report share these."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import polars as pl

from workbench import months
from workbench.analysis.defaults import ENOUGH_LOOKUPS, PLAN_CAVEATS
from workbench.analysis.rounding import inward, shown
from workbench.curation.acts import same_person
from workbench.notices import some
from workbench.sources.scans import Scans, outage

if TYPE_CHECKING:
    from workbench.analysis.backtest import Backtest, Range
    from workbench.analysis.coverage import Coverage, CoverageChange
    from workbench.analysis.plan import Plan, PlanBacktest
    from workbench.analysis.preview import Easing, Preview
    from workbench.analysis.sheets import Applied
    from workbench.analysis.weights import Span, WeightComparison, WeightMap
    from workbench.curation.decision import Decision
    from workbench.curation.trial import Outcome
    from workbench.measurement.value import Measurement

DEMO = (
    "This is the bundled demo: made-up products, simulated lookups and illustrative rules that are not dietary advice."
)
QUEUE_TITLES = {
    "all": "Every stored tag",
    "unnamed": "Words we cannot name",
    "unscored": "Ingredients we cannot score",
    "products": "Products we cannot read",
}
BUCKET_TITLES = {
    "invalid": "Not a barcode",
    "over_cap": "Over the cap",
    "absent": "Not in the catalog",
    "withheld": "Withheld",
    "other_country": "Another country",
    "no_ingredients": "No ingredients",
    "unnamed": "A word we cannot name",
    "unscored": "An ingredient we cannot score",
    "answerable": "Answerable",
}
STATES = {
    "unnamed": "We cannot name this word.",
    "unscored": "We can name this ingredient, but not score it.",
    "scored": "This ingredient is named and scored.",
    "ignored": "A curator decided that this is not an ingredient.",
    "deferred": "This row is deferred: it is hidden, but still a gap.",
    "all": "Without a taxonomy, it can be neither named nor scored.",
}


def number(value: float) -> str:
    if abs(value) >= 1e15:
        return f"{value:.3g}"
    return f"{value:,.0f}" if abs(value) >= 1000 or value == int(value) else f"{value:.4g}"


def percent(share: float) -> str:
    return f"{share:.1%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def move(places: int) -> str:
    return f"▲ {places:,}" if places > 0 else f"▼ {-places:,}" if places else ""


def scans(found: Scans) -> str:
    if found.status == "ok":
        return f"{counted(found.lookups, 'lookup')} in {' and '.join(found.months)}."
    if found.status == "none":
        return "No scans were given, so this ranks by seed alone."
    return outage(found)


def expiry(found: Scans) -> str:
    if not found.expires:
        return ""
    dates = " and ".join(f"{months.expiry(month):%Y-%m-%d}" for month in found.months)
    if found.expires <= months.today():
        return f"These counts were due to expire on {dates}."
    return f"These counts expire on {dates}. Delete this report by the first of those days."


def scope(measurement: Measurement) -> str:
    settings = measurement.settings
    parts = [
        f"Scored for {measurement.condition}." if measurement.condition else "",
        f"Only products sold in {settings.country}." if settings.country else "",
        "Implied tags are dropped." if measurement.implied_by else "",
    ]
    return " ".join(filter(None, parts))


def stable(found: WeightMap) -> str:
    top = f"this week's top {found.top}"
    if found.stable_to == found.stable_from:
        return f"The weight {shown(found.weight)} is exactly where {top} changes."
    return f"{steady(found).capitalize()} gives {top}."


def steady(found: WeightMap) -> str:
    low, high = inward(found.stable_from, found.stable_to, found.weight)
    if low == high:
        return f"only the weight {shown(low)}"
    return f"any weight above {shown(low)}" if high is None else f"any weight between {shown(low)} and {shown(high)}"


def spans(tag: str, top: int, found: Sequence[Span]) -> str:
    def one(span: Span) -> str:
        low, high = inward(span.low, span.high)
        if low == high:
            return f"at exactly {shown(low)}"
        start = f"{'from' if span.includes_low else 'above'} {shown(low)}"
        return start if high is None else f"{start} {'to' if span.includes_high else 'and below'} {shown(high)}"

    if not found:
        return f"{tag} is never in the top {top}."
    always = (found[0].low, found[0].includes_low, found[0].high) == (0, True, None)
    return f"{tag} is in the top {top} at {'every weight' if always else 'weights ' + ', and '.join(map(one, found))}."


def weights(found: Range, present: float | None = None) -> str:
    low, high = inward(found.low, found.high, present)
    if found.low == math.ulp(0):
        return "any weight above 0" + ("" if high is None else f" and up to {shown(high)}")
    if high is None:
        return f"any weight from {shown(low)} up" if low else "any weight"
    return f"any weight from {shown(low)} to {shown(high)}" if high else "only the weight 0"


def recommendation(found: Backtest, weight: float) -> str:
    if found.recommended is None:
        return (
            f"There is too little data to recommend a weight: this queue's products have {found.lookups[0]:,} lookups "
            f"last month and {found.lookups[1]:,} this month, and each month needs {ENOUGH_LOOKUPS}."
        )
    low = found.recommended.low
    verdict = "is supported" if weight in found.recommended else "is too low" if weight < low else "is too high"
    return f"The weight {number(weight)} {verdict}: the backtest recommends {weights(found.recommended, weight)}."


def comparison(found: WeightComparison, top: int) -> str:
    first, second = map(number, found.weights)
    change = f"replaces {len(found.enters)} of the top {top}" if found.enters else f"keeps the same top {top}"
    shares = " to ".join(map(percent, found.live_shares))
    return f"Going from {first} to {second} {change}, and takes live lookups from {shares} of the queue's score."


def meaning(found: pl.DataFrame, weight: float) -> str:
    if found.is_empty():
        return "No served product has a seed, so one lookup outranks any import."
    if found["lookups"].has_nulls():
        return f"At weight {number(weight)}, no number of lookups beats an imported product."
    median, high, top = found["lookups"]
    return (
        f"At weight {number(weight)} it takes {counted(median, 'lookup')} to beat the median import, {high:,} to beat "
        f"the 99th percentile, and {top:,} to beat the best-seller, whose seed is {found['seed'][-1]:,}."
    )


def fragile(rows: pl.DataFrame) -> str:
    return (
        f"{int(rows['fragile'].sum())} of the top {rows.height} would drop out without their most looked-up barcode, "
        "which may be one keen person."
    )


def coverage(found: Coverage, condition: str | None = None) -> str:
    if found.share is None:
        return "There are no lookups to account for."
    scope = f" for {condition}" if condition else ""
    return f"The app can answer {percent(found.share)} of {counted(found.lookups, 'lookup')}{scope}."


def change(found: CoverageChange) -> str:
    return (
        f"On the same lookups, {counted(found.gained, 'answer')} gained and {found.lost:,} lost: "
        f"from {percent(found.before.share or 0)} to {percent(found.after.share or 0)}."
    )


def plan(found: Plan) -> str:
    if found.steps.is_empty():
        return f"With a budget of {found.budget:,}, no product on the shelf can be unlocked."
    steps = (
        f"Taking these {counted(found.steps.height, 'step')}"
        if found.families
        else f"Closing these {counted(found.steps.height, 'gap')}"
    )
    start = f"{steps} unlocks a demand of {number(found.unlocked)}"
    if not found.queue_order_unlocked:
        return f"{start}, where queue order unlocks nothing."
    gain = found.unlocked / found.queue_order_unlocked
    return f"{start}, {gain:.2f} times the {number(found.queue_order_unlocked)} that queue order unlocks."


def plan_notes(found: Plan) -> str:
    return " ".join(
        [f"The shelf holds {percent(found.shelf_share)} of all demand.", *PLAN_CAVEATS[: 2 - found.families]]
    )


def intervals(curve: pl.DataFrame) -> list[str]:
    def interval(weight: float | None, low: float, high: float | None) -> str:
        low, high = inward(low, high)
        if not weight:
            return "live only" if weight is None else "0"
        return f"above {shown(low)}" if high is None else f"{shown(low)} to {shown(high)}"

    return [interval(*row) for row in curve.select("weight", "low", "high").iter_rows()]


def caught(found: WeightComparison) -> str:
    if not found.caught:
        return ""
    first, second = (
        f"{percent(share)} at {number(weight)}" for share, weight in zip(found.caught, found.weights, strict=True)
    )
    return f"Last month's top would have caught {first}, and {second}, of this month's lookups."


def effects(found: Preview, decision: Decision) -> list[str]:
    if decision.action == "defer":
        return ["The row is hidden until then, and is still a gap."]
    sentences = [f"It also covers {some(decision.tags[1:])}."] if decision.tags[1:] else []
    sentences += completing(found)
    if found.verdicts:
        sentences.append(f"It {'is then' if decision.action == 'verdict' else 'inherits'} {verdicts(found.verdicts)}.")
    elif decision.action != "ignore":
        sentences.append("It inherits no verdict, so it moves to the ingredients we cannot score.")
    return sentences


def verdicts(by_condition: Mapping[str, str]) -> str:
    return some([f"{verdict} for {condition}" for condition, verdict in by_condition.items()], 8) or "no verdict"


def completing(found: Preview) -> list[str]:
    sentences = [] if found.completes is None else [f"It completes {counted(found.completes, 'lookup')}."]
    if found.advances:
        sentences.append(f"It leaves {counted(found.advances, 'lookup')} lacking only verdicts.")
    if found.loses:
        sentences.append(f"{counted(found.loses, 'lookup')} can no longer be answered.")
    return sentences


def easing_row(found: Easing) -> dict[str, str | int]:
    row: dict[str, str | int] = {"subject": found.subject, "condition": found.condition}
    row |= {
        "before": found.before or "no verdict",
        "after": "ignored" if found.ignored else found.after or "no verdict",
    }
    demand = {} if found.lookups is None else {"products": found.products or 0, "lookups": found.lookups}
    return row | demand | {"suspect, since": found.reason}


def batch_id(outcome: Outcome) -> str | None:
    """What names all of its lines at once."""
    return outcome.records[0].batch or outcome.records[0].id if outcome.records else None


def review(outcome: Outcome, dry_run: bool = False) -> list[str]:
    """Whom a proposal waits for."""
    for record in (each for each in outcome.records if each.proposed_to):
        others = " or ".join(name for name in record.proposed_to if not same_person(name, record.curator))
        if not others:
            return ["It needs review, and its author is the only reviewer. Name another with --reviewer."]
        if dry_run:
            return [f"It would wait as a proposal, for {others} to review."]
        return [f"It waits as a proposal, and changes nothing until {others} approves {batch_id(outcome)}."]
    return []


def applied(found: Applied, outcome: Outcome, dry_run: bool) -> str:
    counts = f"{counted(found.saved, 'row')} applied, {found.proposed:,} proposed and {found.skipped:,} skipped"
    if dry_run or not outcome.records:
        return f"Nothing was saved. It would come to {counts}." if dry_run else f"Nothing changes: {counts}."
    return f"Saved {batch_id(outcome)}: {counts}. One undo takes it back."


def hindsight(found: PlanBacktest) -> str:
    if not found.lookups:
        return "There are no lookups this month by which to judge last month's plan."
    return (
        f"Made from last month's lookups alone, a plan would have unlocked {counted(found.unlocked, 'lookup')} this "
        f"month, and queue order {found.queue_order_unlocked:,}, of the {found.lookups:,} that have a gap."
    )


def answered(conditions: Mapping[str, Coverage]) -> str:
    """With no condition chosen, `answerable` overstates what the app can say, so people read this first."""
    shares = [f"{percent(own.share or 0)} for {name}" for name, own in conditions.items()]
    lookups = next(iter(conditions.values())).lookups
    return f"Of {counted(lookups, 'lookup')}, the app can answer {some(shares, 8)}."
