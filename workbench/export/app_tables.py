"""The app's .csv files, which people also open in spreadsheets."""

import re
from typing import BinaryIO

import polars as pl

from workbench.files import cells

# PostgreSQL can hold no NUL, and psql takes a line of "\." for the end of a file, even inside quotes.
_UNLOADABLE = re.compile(r"\x00|(?<=[\r\n])(?=\\\.[\r\n])")
# Only a text that fits this can need a change, and few do.
_ODD = r"^[^0-9A-Za-z]|[\x00\\]"


def write(file: BinaryIO, rows: pl.DataFrame, *, header: bool = True) -> None:
    """Text that a spreadsheet would take for a formula gets a ' in front, which app/load.sql takes off again."""
    marked = [_marked(rows[name]) for name, kind in rows.schema.items() if kind == pl.String]
    # Polars would write past the file's own buffer, and report a full disk in its own way.
    file.write(rows.with_columns(marked).write_csv(include_header=header).encode())


def _marked(texts: pl.Series) -> pl.Series:
    odd = texts.filter(texts.str.contains(_ODD)).unique()
    if odd.is_empty():
        return texts
    return texts.replace({text: cells.defused(_UNLOADABLE.sub(" ", text)) for text in odd})
