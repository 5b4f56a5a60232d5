"""Sentences on the weight map and the backtest."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from workbench.analysis.defaults import ENOUGH_LOOKUPS
from workbench.analysis.rounding import inward, shown

if TYPE_CHECKING:
    from workbench.analysis.backtest import Backtest, Range
    from workbench.analysis.weights import Span, WeightComparison, WeightMap
from workbench.figures import counted, number, percent


def move(places: int) -> str:
    return f"▲ {places:,}" if places > 0 else f"▼ {-places:,}" if places else ""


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
