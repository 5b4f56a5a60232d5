"""Whatever a notebook's reader has in hand, as the frame that its table shows."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import polars as pl

from workbench.analysis.names import named
from workbench.errors import UsageError
from workbench.measurement.value import Measurement
from workbench.report.blocks import Section
from workbench.report.explorer import QueueExplorer


def frame(measurement: Measurement, rows: Any) -> pl.DataFrame:
    """With a `name` beside each tag."""
    try:
        found = _frame(rows)
    except (TypeError, pl.exceptions.PolarsError) as error:
        raise UsageError(f"These rows make no table: {str(error).splitlines()[0]}. Give a polars frame.") from None
    if "name" in found or found.schema.get("tag") != pl.String or found["tag"].has_nulls():
        return found
    return named(measurement, found)


def _frame(rows: Any) -> pl.DataFrame:
    match rows:
        case pl.DataFrame():
            return rows
        case pl.LazyFrame():
            return rows.collect()
        case pl.Series():
            return rows.to_frame(rows.name or "value")
        case QueueExplorer():
            return _of_section(rows.section())
        case Section():
            return _of_section(rows)
        case Mapping():
            return _of_mapping(rows)
        case Iterable() if not isinstance(rows, (str, bytes)):
            return _of_rows([_row(each) for each in rows])
        case _ if is_dataclass(rows):
            return _of_rows([_row(rows)])
        case _:
            raise UsageError(f"A table needs a frame, a column, a list or a dict, but got {type(rows).__name__}.")


def _of_section(section: Section) -> pl.DataFrame:
    """Its tables, one under the other. The two parts of a bar are for drawing only."""
    frames = []
    for table in section.tables():
        rows = table.frame.drop("seed_part", "live_part", strict=False)
        if table.queue:
            rows = rows.select(pl.lit(table.queue).alias("queue"), pl.all())
        frames.append(rows)
    return pl.concat(frames, how="diagonal_relaxed") if frames else pl.DataFrame()


def _of_mapping(rows: Mapping[Any, Any]) -> pl.DataFrame:
    values = rows.values()
    if values and all(isinstance(each, pl.DataFrame) for each in values):
        keyed: list[pl.DataFrame] = [each.select(pl.lit(key).alias("key"), pl.all()) for key, each in rows.items()]
        return pl.concat(keyed, how="diagonal_relaxed")
    if all(isinstance(each, (list, pl.Series)) for each in values):
        return pl.DataFrame({str(key): column for key, column in rows.items()}, strict=False)
    return _of_rows([{"key": key, **_row(each)} for key, each in rows.items()])


def _of_rows(rows: list[dict[str, Any]]) -> pl.DataFrame:
    return pl.DataFrame(rows, infer_schema_length=None, strict=False)


def _row(item: Any) -> dict[str, Any]:
    if isinstance(item, Mapping):
        return {str(key): _cell(value) for key, value in item.items()}
    if is_dataclass(item):
        return {each.name: _cell(getattr(item, each.name)) for each in fields(item) if each.repr}
    if isinstance(item, (tuple, list)):
        return {f"column_{place}": _cell(value) for place, value in enumerate(item)}
    return {"value": item}


def _cell(value: Any) -> Any:
    if isinstance(value, (pl.DataFrame, pl.Series)):
        return f"{len(value):,} rows"
    if isinstance(value, Mapping) or is_dataclass(value):
        return _row(value) or None
    if isinstance(value, (tuple, list, set, frozenset)):
        return [_cell(each) for each in value]
    return value
