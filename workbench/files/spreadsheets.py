"""Tables as CSV in which no text becomes a formula and no barcode becomes a number."""

from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from workbench.errors import UsageError
from workbench.files import cells


def csv(frame: pl.DataFrame, *, for_spreadsheet: bool = False) -> str:
    """A spreadsheet reads digits as a number even in quotes, so a file meant for one marks barcodes with a '."""
    columns = []
    for column in flat(frame):
        if column.dtype == pl.String:
            column = pl.Series(column.name, [value and cells.defused(value) for value in column], pl.String)
            if for_spreadsheet and column.name == "barcode":
                column = column.str.replace(r"^([0-9])", "'${1}")
        elif column.dtype == pl.Float64:
            column = column.cast(pl.String).str.strip_suffix(".0")
        columns.append(column)
    return pl.DataFrame(columns).write_csv()


def flat(frame: pl.DataFrame) -> pl.DataFrame:
    lists = (column for column in frame if column.dtype == pl.List)
    return frame.with_columns(column.cast(pl.List(pl.String)).list.join(", ") for column in lists)


def texts(rows: Iterable[Sequence[str | None]], *columns: str) -> pl.DataFrame:
    return pl.DataFrame(list(rows), schema=dict.fromkeys(columns, pl.String), orient="row")


def content(frames: Mapping[str, pl.DataFrame], kind: str, choices: Mapping[str, Sequence[str]] | None = None) -> bytes:
    """A file for a spreadsheet. In CSV, several frames are stacked under a column `queue`."""
    if kind == ".csv":
        # A form is one frame, and is read back by its own columns.
        frame = next(iter(frames.values())) if choices else stacked(frames)
        # Without the byte-order mark, Excel garbles accents.
        return csv(frame, for_spreadsheet=True).encode("utf-8-sig")
    if kind != ".xlsx":
        raise UsageError("This is saved as .csv or .xlsx. End the file's name with one of those.")
    from workbench.files import workbooks  # Only workbooks pay for importing their libraries.

    return workbooks.build(frames, choices)


def stacked(queues: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(
        [rows.select(pl.lit(name).alias("queue"), pl.all()) for name, rows in queues.items()], how="diagonal"
    )
