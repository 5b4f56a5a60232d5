"""The charts of the weight meeting: the top at every weight, the backtest, and two weights side by side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import polars as pl

from workbench import figures
from workbench.analysis.backtest import Backtest, Range
from workbench.measurement.order import Lines
from workbench.report.blocks import Chart
from workbench.report.canvas import LINE, Canvas, Scale, chart, width_of, wrapped
from workbench.report.charts import axis_percent

_WEIGHTS_DRAWN = 120
_LEAST_NAME_ROOM, _MOST_NAME_ROOM = 150, 185
_SLOPE_MARGIN = 235.0
_NARROW_SLOPE = 50


@dataclass(frozen=True)
class _Course:
    """One row's rank at each weight that is drawn."""

    name: str
    ranks: list[int]
    kind: str


def ranks(lines: Lines, top: int, names: Sequence[str], weight: float, stable: Range) -> Chart:
    """Rank against weight, for the rows that reach the first `top` places."""
    weights = _drawn_weights(weight)
    by_row = np.array([lines.ranks(each) for each in weights]).T.tolist()
    courses = [
        _Course(name, own, _kind(own[0], own[-1], top))
        for name, own in zip(names, by_row, strict=True)
        if min(own) <= top
    ]

    def draw(canvas: Canvas) -> None:
        if canvas.is_narrow:
            _draw_stays(canvas, courses, top, weights, weight, stable)
        else:
            _draw_courses(canvas, courses, top, weights, weight, stable)

    return chart(f"The top {top} against the weight", draw)


def _draw_courses(
    canvas: Canvas, courses: Sequence[_Course], top: int, weights: Sequence[float], now: float, stable: Range
) -> None:
    longest_word = max((width_of(word) for each in courses for word in each.name.split()), default=0)
    room = min(max(longest_word, _LEAST_NAME_ROOM), _MOST_NAME_ROOM)
    left, right = room + 28, canvas.width - room - 6
    at_start = {each.ranks[0]: each for each in courses if each.ranks[0] <= top}
    at_end = {each.ranks[-1]: each for each in courses if each.ranks[-1] <= top}
    canvas.ceiling = 18
    canvas.text(0, 8, "rank", "start")
    heights: dict[int, float] = {}
    y: float = canvas.ceiling + 10
    for rank in sorted(at_start):
        heights[rank] = y
        first, last = at_start[rank], at_end[rank]
        canvas.text(16, y, str(rank), "end")
        y += max(
            canvas.label(left - 6, y, first.name, room, "end", first.kind),
            canvas.label(right + 6, y, last.name, room, "start", last.kind),
        )
    canvas.floor = y
    x = _weight_axis(canvas, left, right, now, stable)
    for course in courses:
        inside = [step for step, rank in enumerate(course.ranks) if rank <= top]
        # One step more on each side, where the line comes up from the floor.
        steps = range(max(inside[0] - 1, 0), min(inside[-1] + 2, len(weights)))
        points = [(x(weights[step]), heights.get(course.ranks[step], canvas.floor)) for step in steps]
        canvas.line(points, course.kind or "quiet", course.name)


def _draw_stays(
    canvas: Canvas, courses: Sequence[_Course], top: int, weights: Sequence[float], now: float, stable: Range
) -> None:
    """There is no room for two columns of names. So each row that comes or goes has a bar while it is in the top."""
    moving = [each for each in courses if max(each.ranks) > top]
    moving.sort(key=lambda each: [rank > top for rank in each.ranks])
    canvas.heading(f"in the top {top}, beside {len(courses) - len(moving)} rows that always are", {})
    room = canvas.width - 8
    heights = [len(wrapped(each.name, room)) * LINE for each in moving]
    canvas.ceiling += 12
    canvas.floor = canvas.ceiling + sum(heights) + 4
    x = _weight_axis(canvas, 0, canvas.width, now, stable)
    y = canvas.ceiling + 2
    for course, height in zip(moving, heights, strict=True):
        for is_inside, run in groupby(zip(weights, course.ranks, strict=True), lambda pair: pair[1] <= top):
            if is_inside:
                held = [x(weight) for weight, _ in run]
                width = max(held[-1] - held[0], 2)
                canvas.add("rect", f"stay {course.kind}", x=held[0], y=y + 1, width=width, height=height - 2)
        if course.kind == "live":
            canvas.label(canvas.width - 4, y + LINE / 2, course.name, room, "end", "ink")
        else:
            canvas.label(4, y + LINE / 2, course.name, room, "start", "ink")
        y += height


def backtest(found: Backtest, weight: float) -> Chart:
    curve = found.curve
    seed_only, live_only = curve["caught"][0], curve["caught"][-1]
    legend = {f"seed only: {figures.percent(seed_only)}": "seed", f"live only: {figures.percent(live_only)}": "live"}

    def draw(canvas: Canvas) -> None:
        canvas.heading(f"caught by last month's top {found.top}, of {figures.counted(found.hits, 'hit')}", legend)
        canvas.ceiling += LINE
        canvas.floor = canvas.ceiling + 160
        left, y = canvas.y_axis(max(curve["caught"]), axis_percent)
        right = canvas.width - 12
        x = _weight_axis(canvas, left, right, weight, found.recommended)
        canvas.line([(x(each), y(_caught_at(curve, each))) for each in _drawn_weights(weight)], "main")
        canvas.add("circle", "seed", cx=left, cy=y(seed_only), r=4)
        canvas.add("circle", "live", cx=right, cy=y(live_only), r=4)

    return chart("The share caught at each weight", draw)


def slope(rows: pl.DataFrame, top: int, weights: tuple[float, float]) -> Chart:
    """From rows of `name, first, second`. Those outside the top are listed under it, with their true rank."""
    first_weight, second_weight = weights
    at_first, at_second = rows.sort("first").to_dicts(), rows.sort("second").to_dicts()
    rank_room = max((width_of(f"{rank:,}") for rank in (*rows["first"], *rows["second"])), default=0) + 10

    def kind_of(first: int, second: int) -> str:
        if first_weight <= second_weight:
            return _kind(first, second, top)
        return _kind(second, first, top)

    def draw(canvas: Canvas) -> None:
        left, right = _SLOPE_MARGIN, canvas.width - _SLOPE_MARGIN
        if canvas.is_narrow:
            # Every row is on both sides, so nothing is lost by naming it on one.
            left, right = rank_room, rank_room + _NARROW_SLOPE
        room = canvas.width - right - rank_room
        title = f"rank at weight {figures.number(first_weight)} (left) and {figures.number(second_weight)} (right)"
        y = 14 + canvas.label(canvas.width / 2, 8, title, canvas.width, "middle")
        starts, ends = {}, {}
        for place, (start, end) in enumerate(zip(at_first, at_second, strict=True)):
            if place == top:
                canvas.line([(0, y - 2), (canvas.width, y - 2)], "now")
                y += 10
            starts[start["first"]], ends[end["second"]] = y, y
            start_kind, end_kind = kind_of(start["first"], start["second"]), kind_of(end["first"], end["second"])
            canvas.text(left - 5, y, f"{start['first']:,}", "end", start_kind)
            canvas.text(right + 5, y, f"{end['second']:,}", "start", end_kind)
            height = canvas.label(right + rank_room, y, end["name"], room, "start", end_kind)
            if not canvas.is_narrow:
                height = max(height, canvas.label(left - rank_room, y, start["name"], room, "end", start_kind))
            y += height
        for row in at_first:
            points = [(left, starts[row["first"]]), (right, ends[row["second"]])]
            canvas.line(points, kind_of(row["first"], row["second"]) or "quiet", row["name"])
        canvas.floor = y

    return chart("Ranks at two weights", draw)


def _kind(at_low_weight: int, at_high_weight: int, top: int) -> str:
    """Orange for a row that live brings into the top, and blue for one that it pushes out."""
    if max(at_low_weight, at_high_weight) <= top or at_low_weight == at_high_weight:
        return ""
    return "live" if at_high_weight < at_low_weight else "seed"


def _drawn_weights(weight: float) -> list[float]:
    """Fixed steps. The exact weight at which two rows cross would tell their lookups."""
    powers = _powers(weight)
    spaced = np.logspace(powers[0], powers[-1], _WEIGHTS_DRAWN + 1)[1:]
    return [0.0, *(float(f"{each:.3g}") for each in spaced)]


def _caught_at(curve: pl.DataFrame, weight: float) -> float:
    """To half a percent, since one step of the curve is the difference between two rows."""
    caught = curve["caught"][0] if weight == 0 else curve.filter(pl.col("low") < weight)["caught"][-1]
    return round(float(caught) * 200) / 200


def _powers(weight: float) -> range:
    """Powers of ten, from the left edge, which stands for 0, to well past the weight."""
    centre = round(math.log10(weight)) if weight else 2
    centre = min(max(centre, -6), 12)
    return range(min(centre - 2, -1), max(centre + 2, 4) + 1)


def _weight_axis(canvas: Canvas, left: float, right: float, now: float, band: Range | None) -> Scale:
    powers = _powers(now)

    def x(weight: float) -> float:
        if weight == 0:
            return left
        along = (math.log10(weight) - powers[0]) / (len(powers) - 1)
        return left + min(max(along, 0), 1) * (right - left)

    if band:
        start, end = x(band.low), x(_or_endless(band.high))
        canvas.add("rect", "band", x=start, y=canvas.ceiling, width=end - start, height=canvas.floor - canvas.ceiling)
    canvas.x_tick(left, "0")
    every = math.ceil(len(powers) / 7)
    for power in powers[every::every]:
        canvas.x_tick(x(10.0**power), _power_of_ten(power))
    canvas.line([(x(now), canvas.ceiling), (x(now), canvas.floor)], "now")
    marker = f"now {figures.number(now)}"
    canvas.text(canvas.inside(x(now), marker), canvas.ceiling - 8, marker)
    canvas.x_title("weight (logarithmic)")
    return x


def _or_endless(high: float | None) -> float:
    return math.inf if high is None else high


def _power_of_ten(power: int) -> str:
    if 3 <= power < 6:
        return f"{10 ** (power - 3)}k"
    return f"{10.0**power:g}"
