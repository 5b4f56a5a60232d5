"""The charts of the plan, the answers and the trend."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle

from workbench import figures
from workbench.analysis.answer_shares import AnswerShares
from workbench.report.blocks import Chart
from workbench.report.canvas import WIDE, Canvas, chart, width_of
from workbench.wording import about_coverage

# Blue and orange are kept for seed and live, and green and red for answers.
_SERIES = ("main", "second", "third", "fourth", "fifth", "")
_BAR = 20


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
        canvas.x_title("steps")
        for totals, kind, name in ((in_order, "", "queue order"), (planned, "main", "the plan")):
            canvas.line([(x(step), y(total)) for step, total in enumerate([0, *totals])], kind, name)

    return chart("Demand unlocked by the plan and by queue order", draw)


def answers(conditions: Mapping[str, AnswerShares], width: int = WIDE) -> Chart | None:
    """A bar for each condition, with its four shares beneath it."""
    first = next(iter(conditions.values()), None)
    if first is None or not first.total:
        return None
    title = f"What the app answers, of {figures.counted(first.total, 'lookup')}"
    if first.unit == "seed":
        title = "What the app answers, by imported popularity"

    def draw(canvas: Canvas) -> None:
        y = 14 + canvas.label(0, 8, title, canvas.width)
        for name, shares in conditions.items():
            answered = f"{about_coverage.answered_percent(shares)} answered"
            canvas.text(canvas.width, y, answered, "end", "ink strong")
            y += canvas.label(0, y, name, canvas.width - width_of(answered) - 10, kind="ink strong") - 5
            x = 0.0
            for answer, percent in shares.percents.items():
                length = percent / 100 * canvas.width
                canvas.add("rect", answer, answer, x=x, y=y, width=length, height=_BAR)
                x += length
            y = canvas.legend(y + _BAR + 10, {about_coverage.part(shares, each): each for each in shares.percents})
            canvas.floor = y + 8
            y += 24

    return chart(title, draw, width)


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
