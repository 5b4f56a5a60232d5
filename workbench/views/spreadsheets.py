"""Tables as CSV and XLSX in which no text becomes a formula and no barcode becomes a number."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from workbench.errors import UsageError
from workbench.files import cells, text
from workbench.measurement.value import Measurement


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


def stacked(queues: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(
        [rows.select(pl.lit(name).alias("queue"), pl.all()) for name, rows in queues.items()], how="diagonal"
    )


def with_outage(frame: pl.DataFrame, measurement: Measurement) -> pl.DataFrame:
    """A table travels without the warning that came with it, so it carries the reason itself."""
    scans = measurement.scans
    return frame.with_columns(scans=pl.lit(f"unavailable: {scans.reason}")) if scans.status == "unavailable" else frame


def queue_file(measurement: Measurement, queues: Mapping[str, pl.DataFrame], kind: str) -> bytes:
    queues = {name: with_outage(rows, measurement) for name, rows in queues.items()}
    if kind == ".csv":
        # Without the byte-order mark, Excel garbles accents.
        return csv(stacked(queues), for_spreadsheet=True).encode("utf-8-sig")
    if kind != ".xlsx":
        raise UsageError("Queues are saved as .csv or .xlsx. End the file's name with one of those.")
    from workbench.files import workbooks

    return workbooks.build(queues)


def save_queues(
    measurement: Measurement,
    out: str | Path,
    queue: str | None = None,
    weight: float | None = None,
    limit: int | None = 50,
) -> Path:
    """Write a queue, or the default ones, to a .csv or .xlsx file. The `products` queue holds barcodes with counts."""
    names = [queue] if queue else measurement.default_queues
    content = queue_file(
        measurement, {name: measurement.queue(name, weight, limit) for name in names}, Path(out).suffix.lower()
    )
    with text.replacing(Path(out)) as draft:
        draft.write_bytes(content)
    return Path(out)
