"""A catalog in a file, replayed by DuckDB. Parquet is read in place; any other file becomes Parquet first."""

import glob
import gzip
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

import duckdb
import polars as pl

from workbench import limits, notices
from workbench.errors import WorkbenchError
from workbench.files import text
from workbench.settings import Settings
from workbench.sources import catalog, catalog_files, parquet

_SLICE = 250_000
_TRANSLATED = 'STRUCT(lang VARCHAR, "text" VARCHAR)[]'
_INTEGERS = {f"{sign}{size}" for sign in ("", "U") for size in ("TINYINT", "SMALLINT", "INTEGER")} | {"BIGINT"}


@dataclass(frozen=True)
class _File:
    """A Parquet file, and how to read it as a catalog."""

    path: Path
    columns: Mapping[str, str]
    rows: int = 0
    superseded: tuple[int, ...] = ()


class FileCatalog:
    def __init__(self, path: Path, settings: Settings) -> None:
        self.description = path.name
        self._path = path
        self._encoding = settings.encoding
        self._layout = catalog_files.layout(settings.columns)
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._file = _File(path, {})
        self._stamp: tuple[int, int] | None = None

    def __getstate__(self) -> dict[str, Any]:
        # A copy in another process reads the scratch folder, but it is this one's to remove.
        return self.__dict__ | {"_scratch": None}

    def columns(self) -> Collection[str]:
        return self._file.columns.keys()

    @contextmanager
    def transaction(self) -> Iterator["_Transaction"]:
        with text.reading(self._path):
            status = self._path.stat()
        # With no folder to spill to, nothing that DuckDB holds, lookups included, can reach the disk.
        options: dict[str, Any] = {"autoinstall_known_extensions": False, "temp_directory": ""}
        try:
            with duckdb.connect(config=options) as link:
                link.execute("set enable_progress_bar = false")
                if self._stamp != (status.st_mtime_ns, status.st_size):
                    self._file, self._stamp = self._prepare(link), (status.st_mtime_ns, status.st_size)
                yield _Transaction.over(link, self._file)
        except (duckdb.Error, pl.exceptions.ComputeError) as error:
            cause = str(error).splitlines()[0].rstrip(".")
            raise WorkbenchError(f"Cannot read {self._path}: {cause}. Check the file, or export it again.") from None

    def snapshot(self, path: Path) -> None:
        with self.transaction() as view:
            ours = {"ingredients_tags": "tags", "unique_scans_n": "seed"}
            listed = ", ".join(f"{ours.get(name, name)} as {name}" for name in self._file.columns)
            options = f"format parquet, compression zstd, kv_metadata {{{parquet.VERSION_KEY}: '{parquet.VERSION}'}}"
            view.link.execute(f"copy (select {listed} from ({view.view})) to {_literal(str(path))} ({options})")

    def _prepare(self, link: duckdb.DuckDBPyConnection) -> _File:
        self._scratch = tempfile.TemporaryDirectory(prefix="workbench-")
        if text.kind(self._path) in (".parquet", ".pq"):
            file = self._parquet(link, self._unzipped(Path(self._scratch.name)))
        else:
            file = self._converted(link, None)
        if not file.rows:
            notices.warn(f"{self._path} holds no products.")
        return file

    def _unzipped(self, folder: Path) -> Path:
        if not text.gzipped(self._path):
            return self._path.absolute()
        with text.reading(self._path), gzip.open(self._path) as packed, (folder / "unzipped").open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        return folder / "unzipped"

    def _parquet(self, link: duckdb.DuckDBPyConnection, path: Path) -> _File:
        version = _snapshot_version(link, path)
        if version > parquet.VERSION:
            raise WorkbenchError(f"{self._path} is a snapshot of a newer workbench (format {version}). Upgrade.")
        source = link.sql(f"from read_parquet({_pattern(path)}, hive_partitioning = false)")
        places = self._layout.locate(source.columns)
        if not self._layout.fits(source.columns):
            raise self._layout.missing(self._path, places)
        names = {name: catalog.quoted(source.columns[place]) for name, place in places.items()}
        readers = {name: _reader(name, names[name], str(source.types[place])) for name, place in places.items()}
        if all(readers.values()) and (file := self._checked(link, _File(path, readers), trusted=version > 0)):
            return file
        # Numbers for barcodes, tags in one string and the like are tidied as they are in a spreadsheet.
        rows = link.cursor().execute(f"select {', '.join(names.values())} from ({source.sql_query()})")
        stream = (row for batch in iter(lambda: rows.fetchmany(10_000), []) for row in batch)
        return self._converted(link, enumerate((dict(zip(names, row, strict=True)) for row in stream), 1), names)

    def _converted(self, link: duckdb.DuckDBPyConnection, records: Any, known: Collection[str] = ()) -> _File:
        assert self._scratch is not None
        products = catalog_files.ProductFile(self._path, self._encoding, self._layout, set(known))
        path = Path(self._scratch.name, "catalog.parquet")
        parquet.write(products.batches(records), path)
        columns = {name: name for name in catalog.FILE_SCHEMA if name in products.columns}
        file = self._checked(link, _File(path, columns), trusted=True)
        assert file is not None
        return file

    def _checked(self, link: duckdb.DuckDBPyConnection, file: _File, trusted: bool) -> _File | None:
        """With its repeated barcodes found; or None if its values need tidying first."""
        view = _Transaction.over(link, file)
        found = view.frame("inspect", {}, {}).row(0, named=True)
        if not trusted and (found["untidy"] or found["least"] < 0 or found["most"] > limits.COUNT):
            return None
        if not found["repeats"] or (superseded := view.frame("superseded", {}, {})).is_empty():
            return replace(file, rows=found["products"])
        notices.warn(
            f"{self._path} repeats {superseded['barcode'].n_unique():,} of its barcodes, such as "
            f"{superseded['barcode'][0]}. Each is one product, and its last row wins."
        )
        return replace(file, rows=found["products"], superseded=tuple(superseded["file_row"]))


@dataclass(frozen=True)
class _Transaction:
    joins_cheaply: ClassVar[bool] = True
    link: duckdb.DuckDBPyConnection
    file: _File
    conditions: tuple[str, ...] = field(default=())

    @classmethod
    def over(cls, link: duckdb.DuckDBPyConnection, file: _File) -> "_Transaction":
        if not file.superseded:
            return cls(link, file)
        link.execute(
            "create or replace table superseded as select unnest($1::bigint[]) as row", [list(file.superseded)]
        )
        return cls(link, file, ("file_row_number not in (from superseded)",))

    @property
    def view(self) -> str:
        return (
            f"select {catalog.select_list(self.file.columns)}, file_row_number as file_row "
            f"from read_parquet({_pattern(self.file.path)}, hive_partitioning = false) "
            f"where {' and '.join(self.conditions) or 'true'}"
        )

    def frame(self, query: str, schema: catalog.Schema, parameters: Mapping[str, Any], **pieces: str) -> pl.DataFrame:
        sql, values = catalog.compose("duckdb", query, self.view, parameters, pieces)
        return pl.DataFrame(self.link.sql(sql, params=values)).cast(dict(schema))  # type: ignore[arg-type]

    def slices(self) -> list[catalog.Transaction]:
        return [
            replace(self, conditions=(*self.conditions, f"file_row_number between {start} and {start + _SLICE - 1}"))
            for start in range(0, max(self.file.rows, 1), _SLICE)
        ]


def _reader(name: str, column: str, kind: str) -> str:
    """SQL that reads a column of this type as ours, or "" if it needs tidying."""
    wanted = catalog.SQL_TYPES[name]
    if wanted == "text" and kind == _TRANSLATED and name != "barcode":
        return f"coalesce(list_filter({column}, lambda item: item.lang = 'main')[1].text, {column}[1].text)"
    fits = kind in _INTEGERS if wanted == "bigint" else kind == wanted.replace("text", "VARCHAR")
    return column if fits else ""


def _snapshot_version(link: duckdb.DuckDBPyConnection, path: Path) -> int:
    query = f"select try_cast(value::text as int) from parquet_kv_metadata({_pattern(path)}) where key::text = $1"
    return max((version or 0 for (version,) in link.execute(query, [parquet.VERSION_KEY]).fetchall()), default=0)


def _literal(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def _pattern(path: Path) -> str:
    """DuckDB takes every path for a pattern, brackets in a folder's name included."""
    return _literal(glob.escape(str(path)))
