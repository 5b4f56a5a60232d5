"""Products from the text files and workbooks that people have, as tidy batches."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from workbench import notices
from workbench.errors import WorkbenchError
from workbench.files import cells, json_values, tables, text
from workbench.sources import catalog, parquet

_BATCH = 20_000
_JSON_KINDS = (".json", ".jsonl", ".ndjson")
_HINT = (
    "A catalog needs barcode (or code) and ingredients_tags. Open Food Facts' full CSV export, its JSONL dump, its "
    "Parquet export and its API have both; a download from its search page does not. "
    "If yours has other names, give them with --column, as in --column barcode=ean."
)


def layout(renamed: Mapping[str, str]) -> tables.Layout:
    columns = {name: [name] for name in catalog.FILE_SCHEMA} | {"barcode": ["barcode", "code"]}
    columns |= {name: [own] for name, own in renamed.items()}
    required = list(dict.fromkeys(["barcode", "ingredients_tags", *renamed]))
    return tables.Layout(columns, required, _HINT, _copy_header)


def _copy_header(row: list[str]) -> list[str] | None:
    """psql's \\copy writes no header unless it is told to. Its four columns are the table's, in order."""
    fits = len(row) == 4 and re.fullmatch(r"\d+\t(\{.*\}|\\N|)\t(\d*|\\N)", "\t".join(row[:3]))
    return list(catalog.FILE_SCHEMA)[:4] if fits else None


@dataclass
class ProductFile:
    path: Path
    encoding: str
    layout: tables.Layout
    # JSON omits keys, so these are known only once every batch has been read.
    columns: set[str] = field(default_factory=set)
    _decimal_comma: bool = False
    _skipped: list[str] = field(default_factory=list)

    def batches(self, records: Iterable[tuple[int, Mapping[str, Any]]] | None = None) -> Iterator[pl.DataFrame]:
        """Of the file's own records, or of those that another reader took from it."""
        if records is None:
            records = self._json() if text.kind(self.path) in _JSON_KINDS else self._table()
        products = self._products(records)
        yield parquet.frame([], catalog.FILE_SCHEMA)
        while rows := list(islice(products, _BATCH)):
            yield parquet.frame(rows, catalog.FILE_SCHEMA)
        if not set(self.layout.required) <= self.columns:
            raise self.layout.missing(self.path, self.columns)
        notices.warn_some(self._skipped, f"rows of {self.path} were skipped")

    def _products(self, records: Iterable[tuple[int, Mapping[str, Any]]]) -> Iterator[tuple[Any, ...]]:
        for line, record in records:
            self.columns.update(record)
            try:
                barcode = cells.barcode(record.get("barcode"))
                if not barcode:
                    self._skipped.append(f"{self.path}, line {line}: the row has no barcode, so it was skipped.")
                    continue
                yield (
                    barcode,
                    cells.tags(record.get("ingredients_tags")),
                    cells.seed(record.get("unique_scans_n"), self._decimal_comma),
                    *(_prose(record.get(name)) for name in ("status", "product_name", "brands", "ingredients_text")),
                    cells.tags(record.get("countries_tags")),
                )
            except cells.CellError as error:
                raise WorkbenchError(f"{self.path}, line {line}: {error}") from None

    def _table(self) -> Iterator[tuple[int, dict[str, str]]]:
        table = tables.read(self.path, self.encoding, self.layout)
        self.columns.update(table.places)
        self._decimal_comma = table.decimal_comma
        return table.rows(lambda message: self._skipped.append(f"{message}, so it was skipped."))

    def _json(self) -> Iterator[tuple[int, dict[str, Any]]]:
        # A dump repeats hundreds of keys on every line, so each is looked up once.
        places = cache(self.layout.locate)
        is_column = cache(lambda key: bool(self.layout.locate([key])))
        for line, value in json_values.stream(self.path, self.encoding):
            for record in _unwrapped(value):
                if not isinstance(record, dict):
                    raise WorkbenchError(f"{self.path}, line {line}: expected a product, as a JSON object. {_HINT}")
                keys = tuple(filter(is_column, record))
                yield line, {column: record[keys[place]] for column, place in places(keys).items()}


def _unwrapped(value: Any) -> list[Any]:
    """API replies wrap their rows in `products` or `product`."""
    if isinstance(value, dict) and isinstance(value.get("products"), list):
        return list(value["products"])
    if isinstance(value, dict) and isinstance(value.get("product"), dict):
        return [({"code": value["code"]} if "code" in value else {}) | value["product"]]
    return [value]


def _prose(value: Any) -> str | None:
    if isinstance(value, list):
        texts = {item.get("lang"): item.get("text") for item in value if isinstance(item, dict)}
        value = texts.get("main") or next(iter(texts.values()), None) if texts else ", ".join(map(str, value))
    return None if value is None or value == "" else text.mended(html.unescape(str(value)))
