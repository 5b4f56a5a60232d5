"""Small pieces of HTML. Every value that reaches one is escaped here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import polars as pl

from workbench import theme
from workbench.analysis import wording
from workbench.files import spreadsheets

SECTION_TYPE = "application/vnd.workbench.section+json"


@dataclass(frozen=True)
class Section:
    """A notebook's output. The report is these, gathered from the notebooks that it ran."""

    name: str
    html: str

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return {"text/html": styled(self.html), SECTION_TYPE: vars(self)}


def styled(html: str) -> str:
    return f'<style>{theme.CSS}</style><div class="wb">{html}</div>'


def step_of(weight: float) -> int:
    return max(place for place, step in enumerate(theme.WEIGHT_STEPS) if step <= weight)


def tag(name: str, text: str, kind: str = "") -> str:
    return f'<{name} class="{kind}">{escape(text)}</{name}>' if text else ""


def pair(blocks: Iterable[str]) -> str:
    return f'<div class="pair">{"".join(f"<div>{block}</div>" for block in blocks)}</div>'


def folded(summary: str, html: str) -> str:
    return f"<details>{tag('summary', summary)}{html}</details>"


def table(rows: pl.DataFrame, titles: Mapping[str, str] | None = None) -> str:
    """A `tag` goes under its `name`, and a pair of `seed_part` and `live_part` becomes one bar."""
    rows = spreadsheets.flat(rows)
    columns = [name for name in rows.columns if name != "live_part" and not (name == "tag" and "name" in rows)]
    kinds = {name: f"n {name}" if rows.schema[name].is_numeric() or name == "move" else "" for name in columns}
    head = "".join(
        f'<th class="{escape(kinds[name])}">{escape((titles or {}).get(name, name.replace("_", " ")))}</th>'
        for name in columns
    )
    body = "".join(_row(kinds, row) for row in rows.iter_rows(named=True))
    return f'<div class="scroll"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def _row(kinds: Mapping[str, str], row: Mapping[str, Any]) -> str:
    cells = "".join(_cell(name, kind, row) for name, kind in kinds.items())
    return f'<tr data-tag="{escape(row.get("tag") or "")}">{cells}</tr>'


def _cell(name: str, kind: str, row: Mapping[str, Any]) -> str:
    value = row[name]
    if name == "name":
        return f'<td class="wide">{tag("span", value, "name")}{tag("span", row["tag"], "id")}</td>'
    if name == "seed_part":
        parts = "".join(f'<i style="width:{part:.1%}"></i>' for part in (value, row["live_part"]))
        return f'<td><div class="split">{parts}</div></td>'
    shown = "" if value is None else value if isinstance(value, str) else wording.number(value)
    return f'<td class="{escape(kind)}">{escape(shown)}</td>'


def bullets(items: Sequence[str]) -> str:
    return f"<ul>{''.join(tag('li', item) for item in items)}</ul>" if items else ""
