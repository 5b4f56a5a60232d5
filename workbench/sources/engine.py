"""DuckDB, set up so that it downloads nothing and writes nothing."""

import json
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import duckdb
import polars as pl

Link = duckdb.DuckDBPyConnection
Error = duckdb.Error
WriteError = duckdb.IOException
OutOfMemory = duckdb.OutOfMemoryException
# Connecting takes as long as parsing a block, so each reading thread does it once.
_own = threading.local()


def connect(**options: Any) -> Link:
    # With no folder to spill to, nothing that it holds, lookups included, can reach the disk.
    link = duckdb.connect(config={"autoinstall_known_extensions": False, "temp_directory": "", **options})
    link.execute("set enable_progress_bar = false")
    return link


def literal(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


@dataclass(frozen=True)
class _Stream:
    """Given a polars frame itself, DuckDB would ask for pyarrow."""

    frame: pl.DataFrame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.frame.__arrow_c_stream__(requested_schema)


def json_keys(lines: pl.DataFrame) -> list[str]:
    """The top-level keys that any `line` has."""
    return _of_lines(lines, "select distinct unnest(try(json_keys(line))) from lines").to_series().to_list()


def json_values(lines: pl.DataFrame, kinds: Mapping[str, str]) -> tuple[pl.Series, dict[str, pl.Series]]:
    """Each line's `place`, and its values under some keys. They are null for a `line` that is not JSON."""
    fields = f"json_transform(line, {literal(json.dumps(kinds))})"
    places, *values = _of_lines(lines, f"select place, unnest(try({fields})) from lines").get_columns()
    return places, dict(zip(kinds, values, strict=True))


def _of_lines(lines: pl.DataFrame, query: str) -> pl.DataFrame:
    if not hasattr(_own, "link"):
        _own.link = connect(threads=1)
    _own.link.register("lines", _Stream(lines))
    return pl.DataFrame(_own.link.sql(query))
