"""Tables as CSV in which no text becomes a formula and no barcode becomes a number."""

import polars as pl

from workbench.files import cells


def csv(frame: pl.DataFrame, *, for_spreadsheet: bool = False) -> str:
    """A spreadsheet reads digits as a number even in quotes, so a file meant for one marks barcodes with a '."""
    columns = []
    for column in flat(frame):
        if column.dtype == pl.String:
            mark = "'" if for_spreadsheet and column.name == "barcode" else ""
            column = pl.Series(column.name, [value and cells.defused(value) for value in column], pl.String)
            column = column.str.replace(r"^([0-9])", mark + "${1}")
        elif column.dtype == pl.Float64:
            column = column.cast(pl.String).str.strip_suffix(".0")
        columns.append(column)
    return pl.DataFrame(columns).write_csv()


def flat(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(pl.col(pl.List(pl.String)).list.join(", "))
