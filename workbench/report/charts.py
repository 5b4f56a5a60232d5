"""The charts of the plan, the answers and the trend."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle

from workbench import figures
from workbench.report.blocks import Chart
from workbench.report.canvas import Canvas, chart, width_of

# Blue and orange are kept for seed and live, and green and red for answers.
_SERIES = ("main", "second", "third", "fourth", "fifth", "")
_ANSWERS = ("ok", "limit", "avoid", "unknown")
_BAR = 16


def axis_percent(share: float) -> str:
    return f"{share * 100:.3g}%"


def unlocking(planned: Sequence[float], in_order: Sequence[float]) -> Chart | None:
    """From the demand that is unlocked after each step."""
    most, steps = max([0, *planned, *in_order]), max(len(planned), len(in_order), 1)
    if not math.isfinite(most * 10):
        return None

    def draw(canvas: Canvas) -> None:
        canvas.heading("demand unlocked", {"the plan": "main", "queue order": ""})
        canvas.floor = canvas.ceiling + 190
        left, y = canvas.y_axis(most, figures.number)

        def x(step: int) -> float:
            return left + step / steps * (canvas.width - 10 - left)

        for step in range(0, steps + 1, math.ceil(steps / 5)):
            canvas.x_tick(x(step), f"{step:,}")
        canvas.x_title("decisions")
        for totals, kind, name in ((in_order, "", "queue order"), (planned, "main", "the plan")):
            canvas.line([(x(step), y(total)) for step, total in enumerate([0, *totals])], kind, name)

    return chart("Demand unlocked by the plan and by queue order", draw)


def answers(conditions: Mapping[str, Mapping[str, int]], lookups: int) -> Chart:
    """A bar for each condition, of the lookups by answer."""

    def draw(canvas: Canvas) -> None:
        canvas.heading("the app's answer", {answer: answer for answer in _ANSWERS})
        y = canvas.ceiling + 6
        for name, counts in conditions.items():
            y += canvas.label(0, y, name, canvas.width) - 5
            x = 0.0
            for answer in _ANSWERS:
                width = counts[answer] / lookups * canvas.width
                canvas.add("rect", answer, f"{answer}: {counts[answer]:,}", x=x, y=y, width=width, height=_BAR)
                x += width
            canvas.floor = y + _BAR + 2
            y += _BAR + 13
        for share in (0, 0.25, 0.5, 0.75, 1):
            canvas.x_tick(share * canvas.width, axis_percent(share))
        canvas.x_title(f"share of {figures.counted(lookups, 'lookup')}")

    return chart("The app's answers, as shares of the lookups", draw)


def trend(
    title: str, dates: Sequence[str], series: Mapping[str, Sequence[float | None]], shown: Callable[[float], str]
) -> Chart | None:
    """A line for each series, with a point for each report that has its figure."""
    known = {
        name: [(place, value) for place, value in enumerate(values) if value is not None]
        for name, values in series.items()
    }
    known = {name: points for name, points in known.items() if points}
    if not known:
        return None
    kinds = dict(zip(series, cycle(_SERIES)))

    def draw(canvas: Canvas) -> None:
        canvas.heading(title, {name: kinds[name] for name in known})
        canvas.floor = canvas.ceiling + 110
        left, y = canvas.y_axis(max(value for points in known.values() for _, value in points), shown)
        tick_width = max(map(width_of, dates)) + 8
        start, end = left + 20, canvas.width - tick_width / 2
        step = (end - start) / max(len(dates) - 1, 1)

        def x(place: int) -> float:
            return start + place * step

        # From the newest back, so that today's report is always named.
        for place in range(len(dates) - 1, -1, -math.ceil(tick_width / step)):
            canvas.x_tick(x(place), dates[place])
        canvas.x_title("reports, by date")
        for name, points in known.items():
            canvas.line([(x(place), y(value)) for place, value in points], kinds[name], name)
            for place, value in points:
                tooltip = f"{name}, {dates[place]}: {shown(value)}"
                canvas.add("circle", kinds[name], tooltip, cx=x(place), cy=y(value), r=2.5)

    return chart(f"The trend of {title}", draw)
