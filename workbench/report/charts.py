"""Charts as plain SVG, so that they show offline and follow the theme."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, cycle
from typing import Any

import numpy as np
import polars as pl

from workbench import figures
from workbench.measurement.order import Lines
from workbench.report.blocks import Chart

Scale = Callable[[float], float]
Point = tuple[float, float]
_WIDTH = 600
_LABEL = 20
_BOTTOM = 42
_ROW = 14
# Blue and orange are kept for seed and live.
_SERIES = ("main", "ok", "avoid", "unscored", "unnamed", "")


class _Canvas:
    def __init__(self, height: int, title: str) -> None:
        self.height, self.floor, self._title = height, height - _BOTTOM, title
        self._shapes: list[tuple[str, dict[str, Any], str]] = []

    def add(self, name: str, kind: str, words: str = "", **attributes: Any) -> None:
        rounded = {
            key.replace("_", "-"): round(each, 1) if isinstance(each, float) else each
            for key, each in attributes.items()
        }
        self._shapes.append((name, {"class": kind, **rounded}, words))

    def text(self, x: float, y: float, words: str, anchor: str = "middle", kind: str = "") -> None:
        self.add("text", kind, words, x=x, y=y + 4, text_anchor=anchor)

    def line(self, points: Iterable[Point], kind: str = "", title: str = "") -> None:
        self.add("polyline", kind, title, points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points))

    def rule(self, start: Point, end: Point, kind: str = "grid") -> None:
        self.line([start, end], kind)

    def band(self, left: float, right: float) -> None:
        self.add("rect", "band", x=left, y=22, width=right - left, height=self.floor - 22)

    def y_axis(self, left: float, right: float, most: float, title: str, shown: Callable[[float], str]) -> Scale:
        rough = (most or 1) / 4
        step = min(
            size for size in (unit * 10 ** math.floor(math.log10(rough)) for unit in (1, 2, 5, 10)) if size >= rough
        )
        count = max(math.ceil(most / step), 1)

        def y(value: float) -> float:
            return self.floor - value / float(count * step) * (self.floor - 26)

        for tick in range(count + 1):
            self.rule((left, y(tick * step)), (right, y(tick * step)))
            self.text(left - 6, y(tick * step), shown(tick * step), "end")
        self.text(0, 6, title, "start")
        return y

    def weight_axis(
        self, left: float, right: float, powers: range, now: float, band: tuple[float, float | None] | None
    ) -> Scale:
        def x(weight: float) -> float:
            place = math.log10(weight) - powers[0] if weight else 0
            return left + min(max(place / (len(powers) - 1), 0), 1) * (right - left)

        if band:
            self.band(x(band[0]), right if band[1] is None else x(band[1]))
        for power in powers:
            self.rule((x(10.0**power), self.floor), (x(10.0**power), self.floor + 4))
            self.text(
                x(10.0**power),
                self.floor + 13,
                "0"
                if power == powers[0]
                else f"{10**power // 1000}k"
                if 3 <= power < 6
                else figures.number(10.0**power),
            )
        self.rule((x(now), 22), (x(now), self.floor), "now")
        self.text(x(now), 15, f"now {figures.number(now)}")
        self.text((left + right) / 2, self.height - 10, "weight (logarithmic)")
        return x

    def done(self) -> Chart:
        return Chart(self._title, _WIDTH, self.height, self._shapes)


def _powers(weight: float) -> range:
    """From the left edge, which stands for 0, to well past the weight."""
    centre = min(max(round(math.log10(weight)), -6), 12) if weight else 2
    return range(min(centre - 2, -1), max(centre + 2, 4) + 1)


def _short(name: str) -> str:
    return name if len(name) <= _LABEL else name[: _LABEL - 1] + "…"


def _trend(first: int, last: int) -> str:
    return "live" if last < first else "seed" if last > first else ""


def ranks(lines: Lines, top: int, names: Sequence[str], weight: float, stable: tuple[float, float | None]) -> Chart:
    """Rank against weight, for the rows that reach the first `top` places."""
    count = min(top, len(names))
    canvas = _Canvas(80 + _ROW * count, f"The rank of the top {top} against the weight")
    left, right, powers = 160, _WIDTH - 142, _powers(weight)
    x = canvas.weight_axis(left, right, powers, weight, stable)
    weights = [0.0, *(float(f"{each:.3g}") for each in np.logspace(powers[0], powers[-1], 121)[1:])]
    places = np.minimum([lines.ranks(each) for each in weights], top + 1)

    def y(rank: int) -> float:
        return 18 + _ROW * rank if rank <= top else canvas.floor

    canvas.text(0, 15, "rank", "start")
    for rank in range(1, count + 1):
        canvas.text(12, y(rank), str(rank), "end")
    for row in np.flatnonzero(places.min(axis=0, initial=top + 1) <= top).tolist():
        own = places[:, row].tolist()
        kind = _trend(own[0], own[-1]) if max(own[0], own[-1]) > top else ""
        seen = [step for step, rank in enumerate(own) if rank <= top]
        steps = range(max(seen[0] - 1, 0), min(seen[-1] + 2, len(own)))
        canvas.line([(x(weights[step]), y(own[step])) for step in steps], kind or "quiet", names[row])
        for rank, edge, anchor in ((own[0], left - 6, "end"), (own[-1], right + 6, "start")):
            if rank <= top:
                canvas.text(edge, y(rank), _short(names[row]), anchor, kind)
    return canvas.done()


def backtest(curve: pl.DataFrame, top: int, weight: float, recommended: tuple[float, float | None] | None) -> Chart:
    canvas, left, right = _Canvas(250, "The share caught at each weight"), 46, _WIDTH - 30
    y = canvas.y_axis(
        left,
        right,
        max(curve["caught"]),
        f"caught this month by last month's top {top}",
        lambda share: f"{share * 100:.3g}%",
    )
    x = canvas.weight_axis(left, right, _powers(weight), weight, recommended)
    steps = curve.select("low", "high", "caught").iter_rows()
    canvas.line(
        [(at, y(caught)) for low, high, caught in steps for at in (x(low), right if high is None else x(high))], "main"
    )
    canvas.text(right, y(curve["caught"][-1]) + 12, f"live only: {figures.percent(curve['caught'][-1])}", "end", "live")
    canvas.text(
        left + 4, y(curve["caught"][0]) + 12, f"seed only: {figures.percent(curve['caught'][0])}", "start", "seed"
    )
    return canvas.done()


def slope(rows: pl.DataFrame, top: int, weights: tuple[float, float]) -> Chart:
    """From rows of `name, first, second`. Those outside the top are listed under it, with their true rank."""
    canvas, left, right = _Canvas(40 + _ROW * rows.height, "Ranks at two weights"), 200, _WIDTH - 200
    rows = rows.with_columns(pl.col("first", "second").rank("ordinal").name.suffix("_place"))

    def y(place: int) -> float:
        return 14 + _ROW * place + (8 if place > top else 0)

    for edge, weight in zip((left, right), weights, strict=True):
        canvas.text(edge, 8, f"rank at weight {figures.number(weight)}")
    if rows.height > top:
        canvas.rule((20, y(top) + 11), (_WIDTH - 20, y(top) + 11), "now")
    for row in rows.iter_rows(named=True):
        low, high = (row["first"], row["second"]) if weights[0] <= weights[1] else (row["second"], row["first"])
        kind = _trend(low, high) if max(low, high) > top else ""
        start, end = y(row["first_place"]), y(row["second_place"])
        canvas.line([(left, start), (right, end)], kind or "quiet", row["name"])
        canvas.text(left - 6, start, f"{_short(row['name'])} · {row['first']:,}", "end", kind)
        canvas.text(right + 6, end, f"{row['second']:,} · {_short(row['name'])}", "start", kind)
    return canvas.done()


def unlocking(planned: Sequence[float], in_order: Sequence[float]) -> Chart | None:
    canvas, left, right = _Canvas(270, "Demand unlocked by the plan and by queue order"), 66, _WIDTH - 84
    most, count = max([0, *planned, *in_order]), max(len(planned), len(in_order), 1)
    if not math.isfinite(most * 10):
        return None
    y = canvas.y_axis(left, right, most, "demand unlocked", figures.number)

    def x(step: int) -> float:
        return left + step / count * (right - left)

    for step in range(0, count + 1, math.ceil(count / 5)):
        canvas.text(x(step), canvas.floor + 13, f"{step:,}")
    canvas.text((left + right) / 2, canvas.height - 10, "decisions")
    for totals, kind, name, shift in ((in_order, "", "queue order", 6), (planned, "main", "the plan", -6)):
        points = [(x(step), y(total)) for step, total in enumerate([0, *totals])]
        canvas.line(points, kind, name)
        canvas.text(points[-1][0] + 6, points[-1][1] + shift, name, "start", kind)
    return canvas.done()


def answers(conditions: Mapping[str, Mapping[str, int]]) -> Chart:
    """A bar for each condition, of its lookups by answer."""
    canvas, left, right = (
        _Canvas(24 * len(conditions) + 46, "The app's answers, as shares of the lookups"),
        140,
        _WIDTH - 16,
    )
    for place, (name, counts) in enumerate(conditions.items()):
        y, scale = 24 + 24 * place, (right - left) / max(sum(counts.values()), 1)
        canvas.text(left - 6, y + 8, _short(name), "end")
        for (answer, count), end in zip(counts.items(), accumulate(counts.values()), strict=True):
            canvas.add(
                "rect",
                answer,
                f"{answer}: {count:,}",
                x=left + (end - count) * scale,
                y=y,
                width=count * scale,
                height=16,
            )
    for place, answer in enumerate(("ok", "limit", "avoid", "unknown")):
        canvas.add("rect", answer, x=left + 70 * place, y=4, width=10, height=10)
        canvas.text(left + 70 * place + 14, 9, answer, "start")
    for quarter in range(5):
        canvas.text(left + (right - left) * quarter / 4, canvas.height - 14, f"{quarter * 25}%")
    canvas.text(left - 18, canvas.height - 14, "share of lookups", "end")
    return canvas.done()


def trend(
    title: str, periods: Sequence[str], series: Mapping[str, Sequence[float | None]], shown: Callable[[float], str]
) -> Chart:
    canvas, left, right = _Canvas(190, f"The trend of {title}"), 56, _WIDTH - 150
    y = canvas.y_axis(left, right, max(value or 0 for own in series.values() for value in own), title, shown)

    def x(place: int) -> float:
        return left + (place + 0.5) / len(periods) * (right - left)

    for place in range(len(periods) - 1, -1, -math.ceil(len(periods) / 5)):
        canvas.text(x(place), canvas.floor + 13, periods[place])
    canvas.text((left + right) / 2, canvas.height - 10, "period")
    for row, ((name, values), kind) in enumerate(zip(series.items(), cycle(_SERIES))):
        known = [(place, value) for place, value in enumerate(values) if value is not None]
        canvas.line([(x(place), y(value)) for place, value in known], kind, name)
        for place, value in known:
            canvas.add("circle", kind, f"{name}, {periods[place]}: {shown(value)}", cx=x(place), cy=y(value), r=3)
        canvas.text(right + 10, 30 + 16 * row, _short(name), "start", kind)
    return canvas.done()
