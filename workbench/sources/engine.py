"""DuckDB, set up so that it downloads nothing and writes nothing."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import duckdb
import polars as pl

Link = duckdb.DuckDBPyConnection
Error, WriteError = duckdb.Error, duckdb.IOException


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


def json_fields(lines: pl.DataFrame, shape: Mapping[str, str]) -> pl.DataFrame:
    """From `place, line`, each place with these keys of its line. They are null for a line that is not JSON."""
    with connect(threads=1) as link:
        link.register("lines", _Stream(lines))
        query = f"select place, unnest(try(json_transform(line, {literal(json.dumps(shape))}))) from lines"
        return pl.DataFrame(link.sql(query))
