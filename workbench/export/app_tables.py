"""The app's .csv files, which people also open in spreadsheets."""

import io
import re
from typing import BinaryIO

import polars as pl

from workbench.files import cells

_ROWS_AT_ONCE = 30_000
# PostgreSQL can hold no NUL, and psql takes a line of "\." for the end of a file, even inside quotes.
_UNLOADABLE = re.compile(r"\x00|(?<=[\r\n])(?=\\\.[\r\n])")
# Only a text that fits this can need a change, and few do.
_ODD = r"^[^0-9A-Za-z]|[\x00\\]"


def write(file: BinaryIO, rows: pl.DataFrame, *, header: bool = True) -> None:
    """Text that a spreadsheet would take for a formula gets a ' in front, which app/load.sql takes off again."""
    marked = [_marked(rows[name]) for name, kind in rows.schema.items() if kind == pl.String]
    rows = rows.with_columns(marked)
    for start in range(0, max(rows.height, 1), _ROWS_AT_ONCE):
        # Given the file itself, Polars would write past its buffer, and report a full disk in its own way.
        lines = io.BytesIO()
        rows.slice(start, _ROWS_AT_ONCE).write_csv(lines, include_header=header and start == 0)
        file.write(lines.getbuffer())


def _marked(texts: pl.Series) -> pl.Series:
    odd = texts.filter(texts.str.contains(_ODD)).unique()
    if odd.is_empty():
        return texts
    return texts.replace({text: cells.defused(_UNLOADABLE.sub(" ", text)) for text in odd})
