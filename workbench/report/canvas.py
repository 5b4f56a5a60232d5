"""Plain SVG, so that a chart shows offline and follows the theme. One unit is about one pixel."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from workbench.report.blocks import Chart, Drawing, Shape

Scale = Callable[[float], float]
Point = tuple[float, float]
WIDE = 600
# For the one chart that has the whole width of the page.
FULL = 840
# What a screen of 360 pixels leaves inside the page's margins.
NARROW = 336
LINE = 14
# No font is at hand to measure, so this allows for the broadest of the usual ones.
_LETTER = 6.6
_LINES_OF_A_LABEL = 5


class Canvas:
    """It grows downwards: `ceiling` and `floor` bound the plot, and are set once its labels are known."""

    def __init__(self, width: int) -> None:
        self.width, self.is_narrow = width, width == NARROW
        self.ceiling: float = 0
        self.floor: float = 0
        self._foot = 0
        self._shapes: list[Shape] = []

    def add(self, element: str, kind: str, words: str = "", **attributes: Any) -> None:
        written: dict[str, Any] = {"class": kind}
        for name, value in attributes.items():
            written[name.replace("_", "-")] = round(value, 1) if isinstance(value, float) else value
        self._shapes.append(Shape(element, written, words))

    def text(self, x: float, y: float, words: str, anchor: str = "middle", kind: str = "") -> None:
        self.add("text", kind, words, x=x, y=y + 4, text_anchor=anchor)

    def label(self, x: float, y: float, words: str, room: float, anchor: str = "start", kind: str = "") -> float:
        """Text on as many lines as it needs, with the first at `y`. Returns their height."""
        lines = wrapped(words, room)
        for place, line in enumerate(lines):
            self.text(x, y + place * LINE, line, anchor, kind)
        return len(lines) * LINE

    def line(self, points: Iterable[Point], kind: str = "", title: str = "") -> None:
        self.add("polyline", kind, title, points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points))

    def heading(self, title: str, legend: Mapping[str, str]) -> None:
        """What is measured, then each series beside its colour. The plot starts below them."""
        y = self.legend(8 + self.label(0, 8, title, self.width), legend)
        self.ceiling = y + LINE if legend else y

    def legend(self, y: float, kinds: Mapping[str, str]) -> float:
        """Each name beside its colour, from the line at `y` on. Returns where the last line is."""
        x = 0.0
        for name, kind in kinds.items():
            needed = 14 + width_of(name)
            if x > 0 and x + needed > self.width:
                x, y = 0, y + LINE
            self.add("rect", kind, x=x, y=y - 5, width=10, height=10)
            y += self.label(x + 14, y, name, self.width - 14) - LINE
            x += needed + 10
        return y

    def y_axis(self, most: float, shown: Callable[[float], str]) -> tuple[float, Scale]:
        """From 0, with round ticks. Returns where the plot starts on the left, and the scale."""
        rough = (most or 1) / 6
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(size * unit for size in (1, 2, 5, 10) if size * unit >= rough)
        if isinstance(most, int):
            step = max(step, 1)
        ticks = [step * place for place in range(max(math.ceil(most / step), 1) + 1)]
        left = max(width_of(shown(tick)) for tick in ticks) + 10

        def y(value: float) -> float:
            return self.floor - value / ticks[-1] * (self.floor - self.ceiling - 4)

        for tick in ticks:
            self.line([(left, y(tick)), (self.width, y(tick))], "grid")
            self.text(left - 6, y(tick), shown(tick), "end")
        return left, y

    def x_tick(self, x: float, words: str) -> None:
        self.line([(x, self.floor), (x, self.floor + 4)], "grid")
        self.text(self.inside(x, words), self.floor + 13, words)

    def x_title(self, words: str) -> None:
        self.text(self.width / 2, self.floor + 30, words)
        self._foot = 40

    def inside(self, x: float, words: str) -> float:
        """The nearest place at which these words can be centred without being cut."""
        half = width_of(words) / 2
        return min(max(x, half + 1), self.width - half - 1)

    def done(self) -> Drawing:
        return Drawing(self.width, round(self.floor + self._foot), self._shapes)


def chart(title: str, draw: Callable[[Canvas], None], width: int = WIDE) -> Chart:
    wide, narrow = Canvas(width), Canvas(NARROW)
    draw(wide)
    draw(narrow)
    return Chart(title, wide.done(), narrow.done())


def width_of(words: str) -> float:
    return _LETTER * sum(map(_breadth, words))


def _breadth(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in ("W", "F") or letter in "MW%@":
        return 1.7
    if letter in "mw":
        return 1.5
    if letter.isupper():
        return 1.25
    if letter in " .,'ijlft":
        return 0.65
    return 1.06


def wrapped(words: str, room: float) -> list[str]:
    """Lines break between words. Only what a parser mistook for a name is so long that it must be cut."""
    lines: list[str] = []
    for word in words.split():
        if lines and width_of(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    if len(lines) > _LINES_OF_A_LABEL:
        lines = lines[:_LINES_OF_A_LABEL]
        lines[-1] += "…"
    return [_cut(line, room) for line in lines] or [""]


def _cut(line: str, room: float) -> str:
    while len(line) > 1 and width_of(line) > room:
        line = line.removesuffix("…")[:-1] + "…"
    return line
