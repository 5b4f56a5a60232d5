"""Writes a stream of products as one Parquet file, in bounded memory."""

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

import polars as pl

from workbench import notices
from workbench.sources import catalog

VERSION_KEY = "workbench_snapshot"
VERSION = 1
SNAPSHOT = {VERSION_KEY: str(VERSION)}
_PROGRESS_EVERY = 100_000


def frame(rows: Sequence[Sequence[Any]], schema: catalog.Schema) -> pl.DataFrame:
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    return pl.DataFrame(
        [
            _lists(name, values) if kind == catalog.TAGS else pl.Series(name, values, kind)
            for (name, kind), values in zip(schema.items(), columns, strict=True)
        ]
    )


def _lists(name: str, values: Sequence[Sequence[str | None] | None]) -> pl.Series:
    """From one flat column, since polars is many times slower at building a list for each row."""
    sizes = [len(value or ()) for value in values]
    flat = pl.Series(list(chain.from_iterable(filter(None, values))), dtype=pl.String)
    spans = pl.DataFrame({"end": list(accumulate(sizes)), "size": sizes}, schema={"end": pl.Int64, "size": pl.Int64})
    cut = pl.lit(flat.implode()).first().list.slice(pl.col("end") - pl.col("size"), pl.col("size"))
    return spans.select(cut.alias(name)).to_series() if values else pl.Series(name, [], catalog.TAGS)


def write(batches: Iterable[pl.DataFrame], path: Path, metadata: Mapping[str, str] | None = None) -> None:
    with tempfile.TemporaryDirectory(prefix="workbench-") as folder:
        parts, done = [], 0
        for number, batch in enumerate(batches):
            parts.append(Path(folder, f"{number}.parquet"))
            batch.write_parquet(parts[-1], compression="lz4", statistics=False)
            if (done + batch.height) // _PROGRESS_EVERY > done // _PROGRESS_EVERY:
                notices.progress(f"Read {done + batch.height:,} products")
            done += batch.height
        pl.scan_parquet(parts, glob=False).sink_parquet(path, row_group_size=100_000, metadata=dict(metadata or {}))
