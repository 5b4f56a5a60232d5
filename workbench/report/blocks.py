"""What a section is made of. The templates draw it for the report, for a live widget, or plain for a notebook."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

import jinja2
import polars as pl

from workbench import figures, theme
from workbench.analysis import rounding
from workbench.wording import about_weight
from workbench.wording.shares import sentences, whole_percent

# An untrusted notebook shows no style and no inline picture, so the `notebook` form has neither.
Form = Literal["report", "widget", "notebook"]
_TITLES = {"rank": "#", "step": "#", "seed_part": "seed and live"}
_SHARES = ("share", "caught")
ABOUT = "≈"
# The first are rounded in a row that is marked, and the second in every row of a saved table.
_FROM_LIVE = ("live", "score")
_SUBTOTALS = ("only_gap", "unlocks", "total")
_BADGES = ("verdict", "before", "after", "result", "status", "answer")


@dataclass(frozen=True)
class Text:
    words: str
    # A `minor` note is about minor columns, and gives way with them.
    style: Literal["", "note", "note minor", "banner", "heading"] = ""
    lead: str = ""


@dataclass(frozen=True)
class Points:
    items: Sequence[str]


@dataclass(frozen=True)
class Figure:
    name: str
    value: str
    about: str
    # The section that explains it.
    section: str


@dataclass(frozen=True)
class Figures:
    items: Sequence[Figure]


@dataclass(frozen=True)
class TableColumn:
    name: str
    title: str
    style: str


@dataclass(frozen=True, eq=False)
class DataTable:
    """A pair of `seed_part` and `live_part` becomes one bar. The `minor` columns give way on a phone.

    Where the frame has a column `rounded`, the figures that rest on rounded lookups are marked.
    """

    frame: pl.DataFrame
    titles: Mapping[str, str] = field(default_factory=dict)
    minor: Sequence[str] = ()
    queue: str = ""
    # Columns of text that stand for numbers.
    to_the_right: Sequence[str] = ()
    # Every column of fractions is a share, and is shown as a whole percent.
    whole_percents: bool = False

    def cell(self, row: Mapping[str, Any], name: str) -> str:
        value = row[name]
        if name == "move" and isinstance(value, int):
            return about_weight.move(value)
        if name == "above" and isinstance(value, float):
            return rounding.shown(value)
        if self.whole_percents and isinstance(value, float):
            return whole_percent(value, 1)
        if name in _FROM_LIVE and row.get("rounded"):
            return f"{ABOUT}{_shown(value)}"
        if name in _SUBTOTALS and "rounded" in row and value:
            return f"{ABOUT}{_shown(value)}"
        return _shown(value, name)

    def columns(self, form: Form) -> list[TableColumn]:
        hidden = {"live_part"}
        if form == "notebook":
            hidden.add("seed_part")
        else:
            hidden.add("rounded")
            if "name" in self.frame:
                hidden.add("tag")
        shown = [name for name in self.frame.columns if name not in hidden]
        return [TableColumn(name, self._title(name, form), self._style(name)) for name in shown]

    def _title(self, name: str, form: Form) -> str:
        if form != "report" and name != "seed_part":
            # A notebook's reader goes on to filter by what they see, so it is the column's own name.
            return name
        return self.titles.get(name) or _TITLES.get(name) or name.replace("_", " ")

    def _style(self, name: str) -> str:
        classes = []
        if self.frame.schema[name].is_numeric() or name in self.to_the_right:
            classes += ["n", name]
        elif name == "name":
            classes.append(name)
        if name in self.minor:
            classes.append("minor")
        return " ".join(classes)


@dataclass(frozen=True)
class Shape:
    element: str
    attributes: Mapping[str, Any]
    # The text of a `text`, and the tooltip of any other element.
    words: str


@dataclass(frozen=True)
class Drawing:
    width: int
    height: float
    shapes: Sequence[Shape]


@dataclass(frozen=True)
class Chart:
    """A shrunken chart cannot be read, so a phone and a printed column get a drawing of their own."""

    title: str
    wide: Drawing
    narrow: Drawing


@dataclass(frozen=True)
class Columns:
    columns: Sequence[Sequence["Block"]]


@dataclass(frozen=True)
class Folded:
    summary: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Cleaned:
    """HTML from a team's notebook, which has been through the sanitiser."""

    html: str


Block = Text | Points | Figures | DataTable | Chart | Columns | Folded | Cleaned | None


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    blocks: Sequence[Block]

    def html(self, form: Form = "notebook") -> str:
        return templates().get_template("section.html").render(section=self, form=form)

    def tables(self) -> list[DataTable]:
        return [block for block in _flattened(self.blocks) if isinstance(block, DataTable)]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        lines = [self.title]
        for block in _flattened(self.blocks):
            if isinstance(block, Text) and block.words:
                lines.append(sentences(block.lead, block.words))
            elif isinstance(block, Points):
                lines += block.items
        return {"text/html": self.html(), "text/plain": "\n".join(lines).strip()}


def _flattened(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Columns):
            for column in block.columns:
                yield from _flattened(column)
        elif isinstance(block, Folded):
            yield from _flattened(block.blocks)
        else:
            yield block


def _shown(value: Any, column: str = "") -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int() | float() if column in _SHARES:
            return figures.percent(value)
        case int() | float():
            return figures.number(value)
        case list() | tuple():
            return ", ".join(_shown(each) for each in value)
        case dict():
            return "; ".join(f"{key}: {_shown(each)}" for key, each in value.items() if each is not None)
        case _:
            return str(value)


def static(name: str) -> str:
    return (Path(__file__).with_name("static") / name).read_text(encoding="utf-8")


@cache
def templates() -> jinja2.Environment:
    environment = theme.templates(Path(__file__).with_name("templates"))
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["base64"] = lambda text: base64.b64encode(str(text).encode()).decode()
    environment.globals |= {"BADGES": _BADGES, "THEME": theme.CSS, "CHARTS": static("charts.css")}
    return environment
