"""Sentences on the weight map and the backtest."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from workbench.analysis.defaults import ENOUGH_LOOKUPS, SEED_CAVEAT
from workbench.analysis.rounding import inward, shown
from workbench.figures import counted, number, percent
from workbench.sources.scans import Scans
from workbench.wording import about_sources, shares

if TYPE_CHECKING:
    from workbench.analysis.backtest import Backtest, Range
    from workbench.analysis.weights import Span, WeightComparison, WeightMap


def move(places: int) -> str:
    if places > 0:
        return f"▲ {places:,}"
    if places < 0:
        return f"▼ {-places:,}"
    return ""


def stable(found: WeightMap) -> str:
    top = f"this week's top {found.top}"
    if found.stable_to == found.stable_from:
        return f"The weight {shown(found.weight)} is exactly where {top} changes."
    return f"{steady(found).capitalize()} gives {top}."


def steady(found: WeightMap) -> str:
    low, high = inward(found.stable_from, found.stable_to, found.weight)
    if low == high:
        return f"only the weight {shown(low)}"
    if high is None:
        return f"any weight above {shown(low)}"
    return f"any weight between {shown(low)} and {shown(high)}"


def spans(tag: str, top: int, found: Sequence[Span]) -> str:
    if not found:
        return f"{tag} is never in the top {top}."
    first = found[0]
    if first.low == 0 and first.includes_low and first.high is None:
        return f"{tag} is in the top {top} at every weight."
    return f"{tag} is in the top {top} at weights {', and '.join(map(_span, found))}."


def _span(span: Span) -> str:
    low, high = inward(span.low, span.high)
    if low == high:
        return f"at exactly {shown(low)}"
    start = f"from {shown(low)}" if span.includes_low else f"above {shown(low)}"
    if high is None:
        return start
    if span.includes_high:
        return f"{start} to {shown(high)}"
    return f"{start} and below {shown(high)}"


def weights(found: Range, present: float | None = None) -> str:
    low, high = inward(found.low, found.high, present)
    all_but_zero = found.low == math.ulp(0)
    if high is None:
        if all_but_zero:
            return "any weight above 0"
        return f"any weight from {shown(low)} up" if low else "any weight"
    if all_but_zero:
        return f"any weight above 0 and up to {shown(high)}"
    if high == 0:
        return "only the weight 0"
    return f"any weight from {shown(low)} to {shown(high)}"


def recommendation(found: Backtest, weight: float, scans: Scans) -> str:
    if scans.status == "unavailable":
        return about_sources.COUNTER_DOWN
    if scans.status == "none":
        return "No lookups were given, so the weight cannot be judged."
    if found.recommended is None:
        return (
            f"There is too little data to recommend a weight: this queue's products need {ENOUGH_LOOKUPS} lookups "
            "last month, and as many this month."
        )
    if weight in found.recommended:
        judged = "is supported"
    elif weight < found.recommended.low:
        judged = "is too low"
    else:
        judged = "is too high"
    return f"The weight {number(weight)} {judged}: the backtest recommends {weights(found.recommended, weight)}."


def open_end(tests: Sequence[Backtest]) -> str:
    """What to bear in mind where no upper bound is recommended."""
    if any(each.recommended and each.recommended.high is None for each in tests):
        return SEED_CAVEAT
    return ""


def base(found: Backtest) -> str:
    """What `caught` is a share of."""
    if not found.hits:
        return ""
    return f"Caught is a share of the {counted(found.hits, 'hit')} in {shares.month(found.months[-1])}."


def comparison(found: WeightComparison, top: int) -> str:
    first, second = map(number, found.weights)
    change = f"keeps the same top {top}"
    if found.enters:
        change = f"replaces {len(found.enters)} of the top {top}"
    supplied = " to ".join(map(percent, found.live_shares))
    return f"Going from {first} to {second} {change}, and takes live lookups from {supplied} of the queue's score."


def caught(found: WeightComparison) -> str:
    if not found.caught:
        return ""
    first, second = (
        f"{percent(share)} at {number(weight)}" for share, weight in zip(found.caught, found.weights, strict=True)
    )
    return f"Of this month's {counted(found.hits, 'hit')}, last month's top would have caught {first}, and {second}."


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


def intervals(curve: pl.DataFrame) -> list[str]:
    return [_interval(*row) for row in curve.select("weight", "low", "high").iter_rows()]


def _interval(weight: float | None, low: float, high: float | None) -> str:
    if weight is None:
        return "live only"
    if weight == 0:
        return "0"
    low, high = inward(low, high)
    if high is None:
        return f"above {shown(low)}"
    return f"{shown(low)} to {shown(high)}"
