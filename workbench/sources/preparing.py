"""Makes any catalog file ready for DuckDB. Tidy Parquet is read in place; anything else becomes Parquet first."""

import glob
import gzip
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from workbench import figures, limits, notices
from workbench.errors import WorkbenchError
from workbench.files import blocks, cells, tables, text
from workbench.sources import catalog, engine, parquet, prose, spares
from workbench.sources.catalog_files import ProductFile, Records

_TRANSLATED = 'STRUCT(lang VARCHAR, "text" VARCHAR)[]'
_INTEGERS = {f"{sign}{size}" for sign in ("", "U") for size in ("TINYINT", "SMALLINT", "INTEGER")} | {"BIGINT"}
_FITTING = {"bigint": _INTEGERS, "text": {"VARCHAR"}, "text[]": {"VARCHAR[]"}}
_UNZIPPED = "unzipped"
_FETCHED = 500


@dataclass(frozen=True)
class Prepared:
    # Files in its own folder. With none, it is the user's file itself.
    parts: tuple[str, ...]
    # SQL for each column that it has.
    columns: Mapping[str, str]
    rows: int = 0
    # The rows whose barcode comes again further down.
    superseded: tuple[int, ...] = ()

    def select(self, original: Path, folder: Path, rows: range | None = None) -> str:
        """The catalog's view, or a slice of it. `attach` must have been called."""
        # We number the rows of the parts that we write, and DuckDB those of a single file.
        converted = self.parts not in ((), (_UNZIPPED,))
        place = "file_row" if converted else "file_row_number"
        parts, conditions = self.parts, ["true"]
        if self.superseded:
            conditions.append(f"{place} not in (from superseded)")
        if rows is not None:
            conditions.append(f"{place} between {rows.start} and {rows.stop - 1}")
            if converted:
                parts = self._parts_with(rows)
        paths = [folder / name for name in parts] or [original.absolute()]
        selected = f"{catalog.select_list(self.columns)}, {place}::bigint as file_row"
        return f"select {selected} from {_scan(paths)} where {' and '.join(conditions)}"

    def _parts_with(self, rows: range) -> tuple[str, ...]:
        """At least one, since even a view of no rows needs its columns."""
        starts = [parquet.first_row(name) for name in self.parts]
        spans = zip(self.parts, starts, [*starts[1:], self.rows], strict=True)
        return tuple(name for name, start, end in spans if start < rows.stop and rows.start < end) or self.parts[:1]

    def attach(self, link: engine.Link) -> None:
        if self.superseded:
            link.execute(
                "create or replace table superseded as select unnest($1::bigint[]) as row", [list(self.superseded)]
            )


def query(
    link: engine.Link, name: str, view: str, parameters: Mapping[str, object], pieces: Mapping[str, str]
) -> pl.DataFrame:
    sql, values = catalog.compose("duckdb", name, view, parameters, pieces)
    return pl.DataFrame(link.sql(sql, params=values))


@dataclass(frozen=True)
class Preparer:
    path: Path
    encoding: str
    layout: tables.Layout
    link: engine.Link
    folder: Path

    def prepare(self) -> Prepared:
        if text.kind(self.path) in (".parquet", ".pq"):
            found = self._parquet()
        else:
            found = self._text()
        if not found.rows:
            notices.warn(f"{self.path} holds no products.")
        return found

    def _text(self) -> Prepared:
        try:
            if ProductFile(self.path, self.encoding, self.layout).has_lines:
                return self._converted(ProductFile.bulk_batches)
        except blocks.Unsuited:
            for path in self.folder.iterdir():
                path.unlink()
        return self._converted(ProductFile.batches)

    def _parquet(self) -> Prepared:
        parts: tuple[str, ...] = ()
        path = self.path.absolute()
        if text.gzipped(self.path):
            parts, path = (_UNZIPPED,), self._unzipped()
        if (version := _snapshot_version(self.link, path)) > parquet.VERSION:
            raise WorkbenchError(f"{self.path} is a snapshot of a newer workbench (format {version}). Upgrade.")
        source = self.link.sql(f"from {_scan([path])}")
        places = self.layout.locate(source.columns)
        if not self.layout.fits(source.columns):
            raise self.layout.missing(self.path, places)
        names = {name: catalog.quoted(source.columns[place]) for name, place in places.items()}
        readers = {name: _reader(name, names[name], str(source.types[place])) for name, place in places.items()}
        if all(readers.values()):
            in_place = Prepared(parts, spares.merged_sql(readers, _trimmed))
            if found := self._checked(in_place, tidy=version > 0):
                return found
        # Numbers for barcodes, tags in one string and the like are tidied as they are in a spreadsheet.
        rows = self.link.cursor().execute(f"select {', '.join(names.values())} from ({source.sql_query()})")
        stream = (row for batch in iter(lambda: rows.fetchmany(_FETCHED), []) for row in batch)
        records: Records = enumerate((dict(zip(names, row, strict=True)) for row in stream), 1)
        return self._converted(lambda products: products.batches(records), names)

    def _unzipped(self) -> Path:
        def chunks() -> Iterable[bytes]:
            with text.reading(self.path), gzip.open(self.path) as packed:
                yield from iter(lambda: packed.read(blocks.SIZE), b"")

        with parquet.writing(self.folder), (self.folder / _UNZIPPED).open("wb") as plain:
            plain.writelines(chunks())
        return self.folder / _UNZIPPED

    def _converted(self, read: Callable[[ProductFile], Iterable[pl.DataFrame]], known: Iterable[str] = ()) -> Prepared:
        products = ProductFile(self.path, self.encoding, self.layout, set(known))
        parts = parquet.write_parts(read(products), self.folder, numbered=True)
        found = self._checked(Prepared(tuple(path.name for path in parts), products.column_sql()), tidy=True)
        assert found is not None
        return found

    def _checked(self, file: Prepared, tidy: bool) -> Prepared | None:
        """With its repeated barcodes found; or None if its values need tidying, or refusing, first."""
        view = file.select(self.path, self.folder)
        found = query(self.link, "inspect", view, {}, {}).row(0, named=True)
        if found["least"] < 0 or found["most"] > limits.COUNT:
            return None
        odd = query(self.link, "odd_barcodes", view, {}, {})["barcode"].to_list() if found["odd"] else []
        if not tidy and not all(map(_is_tidy, odd)):
            return None
        if strange := sorted(filter(None, odd)):
            notices.warn(
                f"{self.path} has {figures.counted(len(strange), 'barcode')} with more than digits, such as "
                f"{cells.shown(strange[0])}. No lookup can find such a product."
            )
        if not found["repeats"] or (superseded := query(self.link, "superseded", view, {}, {})).is_empty():
            return replace(file, rows=found["products"])
        notices.warn(
            f"{self.path} repeats {superseded['barcode'].n_unique():,} of its barcodes, such as "
            f"{superseded['barcode'][0]}. Each is one product, and its last row wins."
        )
        return replace(file, rows=found["products"], superseded=tuple(superseded["file_row"]))


def _is_tidy(barcode: str | None) -> bool:
    try:
        return bool(barcode) and cells.barcode(barcode) == barcode
    except cells.CellError:
        return False


def _reader(name: str, column: str, kind: str) -> str:
    """SQL that reads a column of this type as ours, or "" if it needs tidying."""
    wanted = catalog.SQL_TYPES[spares.owner(name)]
    if name == spares.TEXT and kind == _TRANSLATED:
        main = f"list_filter({column}, lambda item: item.lang = 'main')[1].text"
        others = f"list_sort(list_filter({column}, lambda item: item.lang <> 'main'))"
        texts = f"list_transform({others}, lambda item: nullif({_trimmed('item.text')}, ''))"
        joined = f"list_aggregate({texts}, 'string_agg', {engine.literal(spares.BETWEEN_LANGUAGES)})"
        return spares.text_sql(main, joined, _trimmed)
    if wanted == "text" and kind == _TRANSLATED and name != "barcode":
        return f"coalesce(list_filter({column}, lambda item: item.lang = 'main')[1].text, {column}[1].text)"
    return column if kind in _FITTING[wanted] else ""


def _trimmed(text: str) -> str:
    return f"trim({text}::text, {engine.literal(prose.SPACES)})"


def _snapshot_version(link: engine.Link, path: Path) -> int:
    sql = f"select try_cast(value::text as int) from parquet_kv_metadata({_pattern(path)}) where key::text = $1"
    return max((version or 0 for (version,) in link.execute(sql, [parquet.VERSION_KEY]).fetchall()), default=0)


def _scan(paths: Iterable[Path]) -> str:
    return f"read_parquet([{', '.join(map(_pattern, paths))}], hive_partitioning = false)"


def _pattern(path: Path) -> str:
    """DuckDB takes every path for a pattern, brackets in a folder's name included."""
    return engine.literal(glob.escape(str(path)))
