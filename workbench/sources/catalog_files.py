"""Products from the text files and workbooks that people have, as tidy batches."""

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from workbench import notices
from workbench.errors import WorkbenchError
from workbench.files import blocks, cells, json_values, tables, text
from workbench.sources import catalog, engine, parquet, plain_rows, spares

Records = Iterable[tuple[int, Mapping[str, Any]]]
_JSON_KINDS = (".json", ".jsonl", ".ndjson")
_COPIED = ["barcode", "ingredients_tags", "unique_scans_n", "status"]
_BULK_SCHEMA = {**catalog.FILE_SCHEMA, "place": pl.UInt32}
_HINT = notices.Message(
    "A catalog needs barcode (or code) and ingredients_tags. Open Food Facts' full CSV export, its JSONL dump, its "
    "Parquet export and its API have both; a download from its search page does not.",
    command="If yours has other names, give them with --column, as in --column barcode=ean.",
)


def layout(renamed: Mapping[str, str]) -> tables.Layout:
    columns = {name: [name] for name in catalog.FILE_SCHEMA}
    columns["barcode"].append("code")
    columns |= {name: [own] for name, own in renamed.items()}
    required = list(dict.fromkeys(["barcode", "ingredients_tags", *renamed]))
    lists = (*catalog.LISTS, *spares.OF_LISTS.values())
    return tables.Layout(columns, required, _HINT, _copy_header, exact=lists, is_spare=spares.is_spare)


def _copy_header(row: list[str]) -> list[str] | None:
    """psql's \\copy writes no header unless it is told to. Its four columns are the table's, in order."""
    if len(row) != len(_COPIED):
        return None
    barcode, tags, seed, _ = row
    if barcode.isdigit() and re.fullmatch(r"\{.*\}|\\N|", tags) and re.fullmatch(r"\d*|\\N", seed):
        return _COPIED
    return None


@dataclass
class ProductFile:
    path: Path
    encoding: str
    layout: tables.Layout
    # JSON omits keys, so these are known only once every batch has been read.
    columns: set[str] = field(default_factory=set)
    _decimal_comma: bool = False
    # Whether the batches hold each list joined into one text.
    _joins: bool = False
    # The lists in which some tag holds the very sign that joins the tags of other rows.
    _unjoinable: set[str] = field(default_factory=set)
    _skipped: list[str] = field(default_factory=list)

    def batches(self, records: Records | None = None) -> Iterator[pl.DataFrame]:
        """Of the file's own records, or of those that another reader took from it."""
        if records is None and self._is_json:
            records = self._json(json_values.stream(self.path, self.encoding))
        elif records is None:
            records = self._rows(self._table())
        yield from parquet.batched((row for _, row in self._products(records)), catalog.FILE_SCHEMA)
        self._finish()

    @property
    def has_lines(self) -> bool:
        """Whether `bulk_batches` is worth a try."""
        textual = text.kind(self.path) not in tables.WORKBOOK_KINDS
        return textual and codecs.lookup(self.encoding).name in ("utf-8", "utf-8-sig")

    def column_sql(self) -> dict[str, str]:
        """For each column that the file has, SQL that reads it from the batches, once they have all been given."""
        present = set(map(spares.owner, self.columns))
        found = {name: name for name in catalog.FILE_SCHEMA if name in present}
        if not self._joins:
            return found
        for name in present.intersection(catalog.LISTS):
            found[name] = f"string_split({plain_rows.JOINED[name]}, {engine.literal(self._joint)})"
            if name in self._unjoinable:
                found[name] = f"coalesce({name}, {found[name]})"
        return found

    def bulk_batches(self) -> Iterator[pl.DataFrame]:
        """The same, several times faster: plain rows are read in bulk, and the others one by one. Raises Unsuited."""
        self._joins = True
        if self._is_json:
            table, unread = None, 1
            read_plain = partial(plain_rows.of_json, layout=self.layout)
        else:
            table = self._table()
            unread = table.header_line + 1
            read_plain = partial(plain_rows.of_table, table=table)
        with blocks.Ahead(self.path, read_plain) as ahead:
            for block, plain in ahead:
                # A line is free unless it is the header, or part of a record that began on an earlier line.
                free = block.start + np.arange(len(block)) >= unread
                not_plain = np.setdiff1d(np.flatnonzero(free), plain["place"].to_numpy())
                others: list[tuple[int, tuple[Any, ...]]] = []
                for place in not_plain.tolist():
                    if not free[place]:
                        continue
                    lines = chain(block.numbered(place), ahead.later_lines())
                    number, line = next(lines)
                    records, more_lines = self._one(table, number, line, lines)
                    others += self._products(records)
                    free[place : place + more_lines + 1] = False
                    unread = number + more_lines + 1
                yield self._joined(plain.filter(free[plain["place"].to_numpy()]), block.start, others)
        self._finish()

    def _one(
        self, table: tables.Table | None, number: int, line: str, following: Iterator[tuple[int, str]]
    ) -> tuple[Records, int]:
        """The record that starts on a line, and how many more lines it takes."""
        if table:
            found, used = tables.record(self.path, number, line, following, table.separator, len(table.header))
            return self._rows(replace(table, records=iter([(number, found)]))), used
        if not line.strip():
            return [], 0
        try:
            value = json_values.parse(line, self.path, number)
        except WorkbenchError:
            raise blocks.Unsuited from None
        if not isinstance(value, dict):
            raise blocks.Unsuited
        return self._json([(number, value)]), 0

    def _joined(self, plain: pl.DataFrame, start: int, rows: list[tuple[int, tuple[Any, ...]]]) -> pl.DataFrame:
        self.columns.update(plain.columns)
        plain = plain.rename(plain_rows.JOINED, strict=False)
        tidied = parquet.frame([(*row, line - start) for line, row in rows], _BULK_SCHEMA)
        for name, joined_name in plain_rows.JOINED.items():
            tags = pl.when(pl.col(name).list.len() > 0).then(name)
            as_text = tags.list.join(self._joint)
            whole = as_text.str.split(self._joint) == tags
            tidied = tidied.with_columns(pl.when(whole).then(as_text).alias(joined_name), pl.when(~whole).then(tags))
            if tidied[name].count():
                self._unjoinable.add(name)
        joined = pl.concat([tidied, plain], how="diagonal")
        if rows:
            joined = joined.sort("place", maintain_order=True)
        return joined.drop("place")

    def _finish(self) -> None:
        if not set(self.layout.required) <= self.columns:
            raise self.layout.missing(self.path, self.columns)
        notices.warn_some(self._skipped, f"rows of {self.path} were skipped")

    @property
    def _is_json(self) -> bool:
        return text.kind(self.path) in _JSON_KINDS

    @property
    def _joint(self) -> str:
        return plain_rows.JSON_JOINT if self._is_json else plain_rows.TABLE_JOINT

    def _products(self, records: Records) -> Iterator[tuple[int, tuple[Any, ...]]]:
        for line, record in records:
            self.columns.update(record)
            try:
                barcode = cells.barcode(record.get("barcode"))
                if not barcode:
                    self._skipped.append(f"{self.path}, line {line}: the row has no barcode, so it was skipped.")
                    continue
                row: dict[str, Any] = {"barcode": barcode}
                row["unique_scans_n"] = cells.seed(record.get("unique_scans_n"), self._decimal_comma)
                row |= {name: _prose(record.get(name)) for name in catalog.PROSE}
                row |= {name: _tags(name, record.get(name)) for name in catalog.LISTS}
                row[spares.TEXT] = _label_text(record)
                for own, spare in spares.OF_LISTS.items():
                    row[own] = row[own] or _tags(spare, record.get(spare))
                yield line, tuple(row[name] for name in catalog.FILE_SCHEMA)
            except cells.CellError as error:
                raise WorkbenchError(error.message.after(f"{self.path}, line {line}:")) from None

    def _table(self) -> tables.Table:
        table = tables.read(self.path, self.encoding, self.layout)
        self.columns.update(table.places)
        self._decimal_comma = table.decimal_comma
        return table

    def _rows(self, table: tables.Table) -> Records:
        return table.rows(lambda message: self._skipped.append(f"{message}, so it was skipped."))

    def _json(self, values: Iterable[tuple[int, Any]]) -> Records:
        for line, value in values:
            for record in _unwrapped(value):
                if not isinstance(record, dict):
                    raise WorkbenchError(f"{self.path}, line {line}: expected a product, as a JSON object. {_HINT}")
                keys = tuple(filter(self._is_column, record))
                yield line, {column: record[keys[place]] for column, place in self._places(keys).items()}

    def __post_init__(self) -> None:
        # A dump repeats hundreds of keys on every line, so each is looked up once.
        self._places = cache(self.layout.locate)
        self._is_column = cache(lambda key: bool(self.layout.locate([key])))


def _unwrapped(value: Any) -> list[Any]:
    """API replies wrap their rows in `products` or `product`."""
    if isinstance(value, dict) and isinstance(value.get("products"), list):
        return list(value["products"])
    if isinstance(value, dict) and isinstance(value.get("product"), dict):
        product = value["product"]
        if "code" in value:
            product = {"code": value["code"]} | product
        return [product]
    return [value]


def _tags(column: str, value: Any) -> list[str]:
    try:
        return cells.tags(value)
    except cells.CellError as error:
        raise cells.CellError(error.message.after(f"in {column},")) from None


def _prose(value: Any) -> str | None:
    if isinstance(value, list):
        value = _main_text(value)
    if value is None or value == "":
        return None
    return cells.prose(value)


def _main_text(items: list[Any]) -> Any:
    """Of a list of translations, or of plain words."""
    by_language = _by_language(items)
    if not by_language:
        return ", ".join(map(str, items))
    return by_language.get("main") or next(iter(by_language.values()))


def _by_language(value: Any) -> dict[str, str | None]:
    """Open Food Facts' Parquet export has each text as a list of translations."""
    if not isinstance(value, list):
        return {}
    return {str(item.get("lang")): _prose(item.get("text")) for item in value if isinstance(item, dict)}


def _label_text(record: Mapping[str, Any]) -> str | None:
    by_language = _by_language(record.get(spares.TEXT)) or {"main": _prose(record.get(spares.TEXT))}
    main = by_language.pop("main", None)
    for name in filter(spares.TRANSLATION.fullmatch, record):
        language = name.removeprefix(f"{spares.TEXT}_")
        by_language[language] = _prose(record[name]) or by_language.get(language)
    return spares.one_text(main, by_language)
