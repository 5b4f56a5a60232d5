"""A command's result as a table for people, or as CSV or JSON for programs."""

import io
import json
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

import polars as pl
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from workbench import figures, notices
from workbench.analysis.names import with_outage
from workbench.files import spreadsheets
from workbench.findings import Check
from workbench.measurement.value import Measurement
from workbench.notices import inert
from workbench.wording import about_sources

_SHARES = ("share", "caught", "confidence")
_STYLES = {"seed": "blue", "live": "dark_orange3", "score": "bold", "tag": "dim"}
_PIPED_WIDTH = 200
_GAP = "  "
# As long as the longest barcode.
_UNBROKEN = 24
# Below this, a float holds every whole number.
_EXACT = 2**53


# For people: sentences, and tables under their titles.
Parts = list[str | tuple[str, pl.DataFrame]]


@dataclass(frozen=True)
class Result:
    document: Mapping[str, Any]
    rows: pl.DataFrame
    parts: Sequence[str | tuple[str, pl.DataFrame]] = field(default=())
    measurement: Measurement | None = None
    # Whether the command exits with 1 once this is shown.
    failed: bool = False

    @classmethod
    def of_checks(cls, title: str, checks: Sequence[Check]) -> "Result":
        rows = pl.DataFrame(checks)
        return cls({"checks": rows}, rows, [(title, rows)], failed="fail" in rows["result"])

    @classmethod
    def of_files(cls, paths: Sequence[Path]) -> "Result":
        names = list(map(str, paths))
        return cls({"files": names}, pl.DataFrame({"file": names}), [f"Wrote {name}" for name in names])


def show(result: Result, style: str) -> None:
    if style == "table":
        _print_parts(result)
        return
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        # A file or a program gets it, and those know nothing of the console's encoding.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if style == "json":
        print(json.dumps(_plain({**_context(result.measurement), **result.document}), indent=2))
    elif result.measurement:
        notices.progress(about_sources.scope(result.measurement))
        sys.stdout.write(spreadsheets.csv(with_outage(result.rows, result.measurement)))
    else:
        sys.stdout.write(spreadsheets.csv(result.rows))


def _print_parts(result: Result) -> None:
    console = Console(highlight=False, width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    if measurement := result.measurement:
        state = f"Weight {figures.number(measurement.weight)}. {about_sources.scans(measurement.scans)}"
        console.print(Text(inert(f"{state} {about_sources.scope(measurement)}".strip()), "dim"), soft_wrap=True)
    for part in result.parts:
        if isinstance(part, str):
            console.print(Text(inert(part)), soft_wrap=True)
            continue
        title, frame = part
        console.print(Text(f"\n{inert(title)}", "bold"))
        for line in _table(frame, console):
            console.print(line, soft_wrap=True)
        console.line()


def _table(frame: pl.DataFrame, console: Console) -> Iterator[Text]:
    """Line by line. In a narrow terminal rich's own table cuts digits off numbers; this wraps words, or runs over."""
    if frame.is_empty():
        yield Text("Nothing.", "dim")
        return
    columns = [
        [inert(column.name.replace("_", " ")), *(_cell(column.name, value) for value in column)]
        for column in spreadsheets.flat(frame)
    ]
    gaps = len(_GAP) * (frame.width - 1)
    widths = _widths(columns, console.width - gaps)
    numeric = [kind.is_numeric() for kind in frame.dtypes]
    styles = [_style(name, frame) for name in frame.columns]
    rule = "─" if console.encoding.startswith("utf") else "-"

    heading, *rows = zip(*columns, strict=True)
    yield from _row(heading, widths, numeric, ["bold"] * frame.width, console)
    yield Text(rule * (sum(widths) + gaps))
    for row in rows:
        yield from _row(row, widths, numeric, styles, console)


def _style(name: str, frame: pl.DataFrame) -> str:
    if name == "tag" and "name" not in frame:
        return ""  # A tag is dim only beside its name.
    return _STYLES.get(name, "")


def _row(
    cells: Sequence[str], widths: Sequence[int], numeric: Sequence[bool], styles: Sequence[str], console: Console
) -> Iterator[Text]:
    wrapped = [_wrapped(cell, width, console) for cell, width in zip(cells, widths, strict=True)]
    for parts in zip_longest(*wrapped, fillvalue=""):
        line = Text()
        for part, width, is_number, style in zip(parts, widths, numeric, styles, strict=True):
            space = " " * (width - cell_len(part))
            line.append(space + part if is_number else part + space, style)
            line.append(_GAP)
        line.rstrip()
        yield line


def _wrapped(cell: str, width: int, console: Console) -> list[str]:
    if cell_len(cell) <= width:
        return [cell]
    return [part.plain.rstrip() for part in Text(cell).wrap(console, width)]


def _widths(columns: Sequence[Sequence[str]], room: int) -> list[int]:
    """The widest column gives way first, but never so far that it breaks a number or a barcode."""
    widths = [min(max(map(cell_len, cells)), max(room, _UNBROKEN)) for cells in columns]
    least = [min(max(map(cell_len, " ".join(cells).split(" "))), _UNBROKEN) for cells in columns]
    while sum(widths) > room:
        loose = [place for place, width in enumerate(widths) if width > least[place]]
        if not loose:
            break
        widths[max(loose, key=lambda place: widths[place])] -= 1
    return widths


def _cell(name: str, value: Any) -> str:
    if value is None or value is False:
        return ""
    if value is True:
        return "yes"
    if isinstance(value, str):
        return inert(value)
    if name in _SHARES:
        return figures.percent(value)
    return figures.number(value)


def _context(measurement: Measurement | None) -> dict[str, Any]:
    if measurement is None:
        return {}
    scans = measurement.scans
    counts = {
        name: getattr(scans, name)
        for name in ("status", "reason", "months", "lookups", "invalid", "over_cap", "rejected")
    }
    return {
        "weight": measurement.weight,
        "condition": measurement.condition,
        "counting": measurement.counting,
        "demo": measurement.demo,
        "scans": counts,
        "warnings": measurement.warnings,
    }


def _plain(value: Any) -> Any:
    if isinstance(value, pl.DataFrame):
        return _plain(value.to_dicts())
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, float) and value.is_integer() and value < _EXACT:
        return int(value)
    return value
