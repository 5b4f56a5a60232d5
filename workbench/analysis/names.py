"""Frames as people read them: names before ids."""

from collections.abc import Iterable

import polars as pl

from workbench.measurement.value import Measurement
from workbench.notices import some


def labels(measurement: Measurement, tags: Iterable[str]) -> list[str]:
    return list(map(measurement.knowledge.taxonomy.label, tags))


def named(measurement: Measurement, rows: pl.DataFrame) -> pl.DataFrame:
    """With a `name` column in front of `tag`."""
    if "tag" not in rows:
        return rows
    names = pl.Series("name", labels(measurement, rows["tag"]), pl.String)
    return rows.clone().insert_column(rows.get_column_index("tag"), names)


def with_suspects(measurement: Measurement, queue: str, rows: pl.DataFrame) -> pl.DataFrame:
    """With the reason of each suspect among some rows of `unscored`, if there are any."""
    if queue != "unscored":
        return rows
    conditions = measurement.knowledge.conditions(measurement.condition)
    reasons = [measurement.knowledge.why_waiting(ingredient, conditions) for ingredient in rows["tag"]]
    if not any(reasons):
        return rows
    return rows.with_columns(suspect=pl.Series(reasons, dtype=pl.String))


def with_names(measurement: Measurement, rows: pl.DataFrame) -> pl.DataFrame:
    """With names in the place of the tags in each column of lists."""
    lists = (column for column in rows if column.dtype == pl.List(pl.String))
    return rows.with_columns(
        pl.Series(each.name, [some(labels(measurement, tags), 6) for tags in each], pl.String) for each in lists
    )


def with_outage(frame: pl.DataFrame, measurement: Measurement) -> pl.DataFrame:
    """A table travels without the warning that came with it, so it carries the reason itself."""
    scans = measurement.scans
    if scans.status == "unavailable":
        return frame.with_columns(scans=pl.lit(f"unavailable: {scans.reason}"))
    return frame
