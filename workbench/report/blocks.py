"""What a section is made of. The templates draw it twice: styled for the report, and plain for a notebook."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import polars as pl

from workbench import figures, theme
from workbench.files import spreadsheets

_TITLES = {"rank": "#", "step": "#", "seed_part": "seed and live", "only_gap": "only gap"}
_SHARES = ("share", "caught")
_BADGES = ("verdict", "before", "after", "result", "status")


@dataclass(frozen=True)
class Text:
    words: str
    # "", `note`, `banner`, or `heading`.
    style: str = ""
    lead: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    """A pair of `seed_part` and `live_part` becomes one bar. The `minor` columns give way on a phone."""

    frame: pl.DataFrame
    titles: Mapping[str, str] = field(default_factory=dict)
    minor: Sequence[str] = ()
    queue: str = ""

    def columns(self, plain: bool) -> list[dict[str, str]]:
        hidden = {"live_part", "seed_part"} if plain else {"live_part", "tag"} if "name" in self.frame else set()
        return [
            {
                "name": name,
                "title": {**_TITLES, **self.titles}.get(name, name.replace("_", " ")),
                "style": self._style(name),
            }
            for name in self.frame.columns
            if name not in hidden
        ]

    def rows(self) -> list[dict[str, Any]]:
        return spreadsheets.flat(self.frame).to_dicts()

    def _style(self, name: str) -> str:
        numeric = self.frame.schema[name].is_numeric() or name == "move"
        return " ".join(["n"] * numeric + [name] * (numeric or name == "name") + ["minor"] * (name in self.minor))


@dataclass(frozen=True)
class Chart:
    title: str
    width: int
    height: float
    # Each is an SVG element's name, its attributes and its text.
    shapes: Sequence[tuple[str, Mapping[str, Any], str]]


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


Block = Text | Table | Chart | Columns | Folded | Cleaned | None


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    blocks: Sequence[Block]

    def html(self, plain: bool = True) -> str:
        """An untrusted notebook shows no style and no inline picture, so the plain form has neither."""
        return templates().get_template("section.html").render(section=self, plain=plain)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/html": self.html(), "text/plain": "\n".join([self.title, *_sentences(self.blocks)]).strip()}


def _sentences(blocks: Sequence[Block]) -> list[str]:
    nested = [_sentences(column) for each in blocks if isinstance(each, Columns) for column in each.columns]
    return [
        *(f"{each.lead} {each.words}".strip() for each in blocks if isinstance(each, Text)),
        *(line for own in nested for line in own),
    ]


def _shown(value: Any, column: str) -> str:
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, (int, float)):
        return figures.percent(value) if column in _SHARES else figures.number(value)
    return str(value)


def static(name: str) -> str:
    return (Path(__file__).with_name("static") / name).read_text(encoding="utf-8")


@cache
def templates() -> jinja2.Environment:
    environment = theme.templates(Path(__file__).with_name("templates"))
    environment.filters |= {"shown": _shown, "kind": lambda block: type(block).__name__}
    environment.filters["base64"] = lambda text: base64.b64encode(str(text).encode()).decode()
    environment.globals |= {"BADGES": _BADGES, "THEME": theme.CSS, "CHARTS": static("charts.css")}
    return environment
