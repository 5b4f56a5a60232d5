"""Queues as .csv or .xlsx files."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from workbench.analysis.names import with_outage
from workbench.files import spreadsheets, text
from workbench.measurement.value import Measurement


def queue_file(measurement: Measurement, queues: Mapping[str, pl.DataFrame], kind: str) -> bytes:
    return spreadsheets.content({name: with_outage(rows, measurement) for name, rows in queues.items()}, kind)


def save_queues(
    measurement: Measurement,
    out: str | Path,
    queue: str | None = None,
    weight: float | None = None,
    limit: int | None = 50,
) -> Path:
    """Write a queue, or the default ones, as .csv or .xlsx. `products` and `doubts` hold barcodes with counts."""
    names = [queue] if queue else measurement.default_queues
    content = queue_file(
        measurement, {name: measurement.queue(name, weight, limit) for name in names}, Path(out).suffix.lower()
    )
    return text.write(Path(out), content)
