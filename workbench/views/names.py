"""Names before ids: what people see of a tag."""

from collections.abc import Iterable

import polars as pl

from workbench.measurement.value import Measurement, inside


def labels(measurement: Measurement, tags: Iterable[str]) -> list[str]:
    return list(map(inside(measurement).knowledge.taxonomy.label, tags))


def named(measurement: Measurement, rows: pl.DataFrame) -> pl.DataFrame:
    """With a `name` column in front of `tag`."""
    if "tag" not in rows:
        return rows
    names = pl.Series("name", labels(measurement, rows["tag"]), pl.String)
    return rows.clone().insert_column(rows.get_column_index("tag"), names)
