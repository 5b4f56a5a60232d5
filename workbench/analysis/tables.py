"""Queues as people read them: names before ids, on a page or in a spreadsheet."""

from collections.abc import Iterable, Mapping
from itertools import zip_longest
from pathlib import Path

import polars as pl

from workbench.analysis import rounding, wording
from workbench.files import spreadsheets, text
from workbench.measurement import order
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.settings import LIVE_SCAN_WEIGHT


def labels(measurement: Measurement, tags: Iterable[str]) -> list[str]:
    return list(map(measurement.knowledge.taxonomy.label, tags))


def named(measurement: Measurement, rows: pl.DataFrame) -> pl.DataFrame:
    """With a `name` column in front of `tag`."""
    if "tag" not in rows:
        return rows
    names = pl.Series("name", labels(measurement, rows["tag"]), pl.String)
    return rows.clone().insert_column(rows.get_column_index("tag"), names)


def with_names(measurement: Measurement, rows: pl.DataFrame) -> pl.DataFrame:
    """With names in the place of the tags in each column of lists."""
    lists = (column for column in rows if column.dtype == pl.List(pl.String))
    return rows.with_columns(
        pl.Series(each.name, [some(labels(measurement, tags), 6) for tags in each], pl.String) for each in lists
    )


def changes_table(measurement: Measurement, changes: pl.DataFrame) -> pl.DataFrame:
    """A weight map's changes, each at a round weight by which it has happened and the next has not."""
    weights = changes["weight"].to_list()
    rounded = [
        rounding.shown(rounding.inward(low, high, measurement.weight)[0])
        for low, high in zip_longest(weights, weights[1:])
    ]
    return with_names(measurement, changes).select(pl.Series("above", rounded, pl.String), "enters", "leaves")


def for_table(measurement: Measurement, queue: str, rows: pl.DataFrame, weight: float) -> pl.DataFrame:
    """Ranked rows with their names, their moves against the usual weight, and the two parts of their bars."""
    ratio, pairs = order.exact(weight), list(rows.select("seed", "live").iter_rows())
    best = max((seed + ratio * live for seed, live in pairs), default=0) or 1
    moves = measurement.standings(queue).ranks_of(rows["tag"], LIVE_SCAN_WEIGHT) - rows["rank"]
    return named(measurement, rows).select(
        "rank",
        pl.Series("move", list(map(wording.move, moves)), pl.String),
        pl.exclude("rank", "only_gap"),
        pl.Series("seed_part", [float(seed / best) for seed, _ in pairs], pl.Float64),
        pl.Series("live_part", [float(ratio * live / best) for _, live in pairs], pl.Float64),
        pl.col("^only_gap$"),
    )


def with_outage(frame: pl.DataFrame, measurement: Measurement) -> pl.DataFrame:
    """A table travels without the warning that came with it, so it carries the reason itself."""
    scans = measurement.scans
    return frame.with_columns(scans=pl.lit(f"unavailable: {scans.reason}")) if scans.status == "unavailable" else frame


def queue_file(measurement: Measurement, queues: Mapping[str, pl.DataFrame], kind: str) -> bytes:
    return spreadsheets.content({name: with_outage(rows, measurement) for name, rows in queues.items()}, kind)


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
    return text.write(Path(out), content)
