"""Writes a stream of products as Parquet, in bounded memory."""

import io
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

import polars as pl

from workbench import notices
from workbench.errors import WorkbenchError
from workbench.sources import catalog

VERSION_KEY = "workbench_snapshot"
VERSION = 1
SNAPSHOT = {VERSION_KEY: str(VERSION)}
_PROGRESS_EVERY = 100_000
_BATCH_ROWS, _BATCH_BYTES, _PART_BYTES = 20_000, 16 << 20, 32 << 20
# What Python spends on a string, beyond its letters.
_OBJECT = 50


def frame(rows: Sequence[Sequence[Any]], schema: catalog.Schema) -> pl.DataFrame:
    if not rows:
        return pl.DataFrame(schema=schema)
    columns = []
    for (name, kind), values in zip(schema.items(), zip(*rows, strict=True), strict=True):
        if kind == catalog.TAGS:
            columns.append(_lists(name, values))
        else:
            columns.append(pl.Series(name, values, kind))
    return pl.DataFrame(columns)


def _lists(name: str, values: Sequence[Sequence[str | None] | None]) -> pl.Series:
    """From one flat column, since polars is many times slower at building a list for each row."""
    sizes = [len(value or ()) for value in values]
    flat = pl.Series(list(chain.from_iterable(filter(None, values))), dtype=pl.String)
    spans = pl.DataFrame({"end": list(accumulate(sizes)), "size": sizes}, schema={"end": pl.Int64, "size": pl.Int64})
    cut = pl.lit(flat.implode()).first().list.slice(pl.col("end") - pl.col("size"), pl.col("size"))
    return spans.select(cut.alias(name)).to_series()


def batched(rows: Iterable[Sequence[Any]], schema: catalog.Schema) -> Iterator[pl.DataFrame]:
    """Bounded in rows and in bytes, since one row can be as large as thousands."""
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        for value in row:
            if isinstance(value, str):
                size += len(value)
            elif isinstance(value, list):
                size += sum(map(len, value)) + _OBJECT * len(value)
        if size > _BATCH_BYTES or len(batch) == _BATCH_ROWS:
            yield frame(batch, schema)
            batch, size = [], 0
    yield frame(batch, schema)


def write_parts(batches: Iterable[pl.DataFrame], folder: Path, numbered: bool) -> list[Path]:
    """While the next part is being read. `numbered` adds each row's place in the whole, as `file_row`."""
    paths: list[Path] = []
    done = 0

    def store(part: pl.DataFrame, path: Path) -> None:
        content = io.BytesIO()
        part.write_parquet(content, compression="lz4", statistics=False)
        with writing(folder):
            path.write_bytes(content.getbuffer())

    with ThreadPoolExecutor(1) as pool:
        storing: Future[None] | None = None
        for part in _gathered(batches):
            if (done + part.height) // _PROGRESS_EVERY > done // _PROGRESS_EVERY:
                notices.progress(f"Read {done + part.height:,} products")
            if storing:
                storing.result()
            paths.append(folder / f"{done:012}-{len(paths)}.parquet")
            if numbered:
                part = part.with_row_index("file_row", done)
            storing = pool.submit(store, part, paths[-1])
            done += part.height
        if storing:
            storing.result()
    return paths


def first_row(part: str) -> int:
    """The name of a part starts with the place of its first row."""
    return int(part.partition("-")[0])


def _gathered(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    waiting: list[pl.DataFrame] = []
    for batch in batches:
        if waiting and sum(each.estimated_size() for each in waiting) > _PART_BYTES:
            yield pl.concat(waiting)
            waiting = []
        waiting.append(batch)
    if waiting:
        yield pl.concat(waiting)


class NoRoom(WorkbenchError):
    """Our own working files cannot be written, through no fault of the user's file."""


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NoRoom(
            f"Cannot write temporary files in {folder}: {error.strerror or error}. Free some space there, or set "
            "TMPDIR to a larger disk."
        ) from None


def write(batches: Iterable[pl.DataFrame], path: Path, metadata: Mapping[str, str]) -> None:
    with writing(Path(tempfile.gettempdir())):
        scratch = tempfile.TemporaryDirectory(prefix="workbench-")
    with scratch as folder:
        parts = write_parts(batches, Path(folder), numbered=False)
        pl.scan_parquet(parts, glob=False).sink_parquet(path, row_group_size=100_000, metadata=dict(metadata))
