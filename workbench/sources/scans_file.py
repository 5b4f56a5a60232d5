"""Lookups from a table of month, barcode and count."""

from functools import cache
from pathlib import Path

import polars as pl

from workbench import months, notices
from workbench.errors import WorkbenchError
from workbench.files import cells, tables
from workbench.sources.scans import Scans, tally

_LAYOUT = tables.Layout(
    {"month": ["month"], "barcode": ["barcode", "code"], "count": ["count", "lookups", "total"]},
    required=["month", "barcode", "count"],
    hint="A scans table has the columns month, barcode and count.",
)


def read(path: Path, encoding: str, month: str | None, cap: int) -> Scans:
    table = tables.read(path, encoding, _LAYOUT)
    # Few spellings recur on many rows.
    as_month = cache(cells.month)
    as_count = cache(lambda value: _score(value, table.decimal_comma))
    rows = []
    for line, row in table.rows():
        try:
            rows.append((as_month(row["month"]), cells.barcode(row["barcode"]), as_count(row["count"])))
        except cells.CellError as error:
            raise WorkbenchError(error.message.after(f"{path}, line {line}:")) from None
    entries = pl.DataFrame(rows, schema={"month": pl.String, "barcode": pl.String, "count": pl.Float64}, orient="row")
    held = sorted(entries["month"].unique())
    window = months.window(month or (held[-1] if held else months.current()))
    if not set(window) & set(held):
        notices.warn(f"{path} has no lookups in {' or '.join(window)}. It holds {', '.join(held[-6:]) or 'no rows'}.")
    return tally(entries, window, cap)


def _score(value: str, decimal_comma: bool) -> float:
    number = cells.number("count", value, decimal_comma)
    return float(number) if cells.is_count(number) else 0.0
