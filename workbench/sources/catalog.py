"""What both engines offer, and how a query is put together from the files in sql/."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Protocol

import polars as pl

from workbench import bundled
from workbench.files.stamps import Stamp

Schema = Mapping[str, Any]
TAGS = pl.List(pl.String)
# The columns of a snapshot, and of any catalog on its way to becoming one.
FILE_SCHEMA: Schema = {
    "barcode": pl.String,
    "ingredients_tags": TAGS,
    "unique_scans_n": pl.Int64,
    "status": pl.String,
    "product_name": pl.String,
    "brands": pl.String,
    "ingredients_text": pl.String,
    "countries_tags": TAGS,
    "ingredients_original_tags": TAGS,
    "allergens_tags": TAGS,
    "traces_tags": TAGS,
    "labels_tags": TAGS,
    "categories_tags": TAGS,
}
LISTS = tuple(name for name, kind in FILE_SCHEMA.items() if kind == TAGS)
PROSE = ("status", "product_name", "brands", "ingredients_text")
_SQL_TYPE: Mapping[Any, str] = {TAGS: "text[]", pl.Int64: "bigint", pl.String: "text"}
SQL_TYPES = {name: _SQL_TYPE[kind] for name, kind in FILE_SCHEMA.items()}
# The lists that tell of a label beside its tags and its text, each with its name in our queries.
EVIDENCE = {
    "ingredients_original_tags": "printed",
    "allergens_tags": "allergens",
    "traces_tags": "traces",
    "labels_tags": "claims",
    "categories_tags": "categories",
}
# Every column that has a shorter name there.
SHORT_NAMES = {"ingredients_tags": "tags", "unique_scans_n": "seed", **EVIDENCE}


class Transaction(Protocol):
    # Whether its rows reach us at no cost, and a left join at little. One pass then does for totals and lookups.
    in_process: ClassVar[bool]

    @property
    def stamp(self) -> Stamp | None:
        """It is equal for two transactions only if they see the same rows. It is None where that cannot be told."""

    def frame(self, query: str, schema: Schema, parameters: Mapping[str, Any], **pieces: str) -> pl.DataFrame:
        """Run sql/`query`.sql. `pieces` swaps an included file for another."""

    def batches(self, query: str, schema: Schema, parameters: Mapping[str, Any]) -> Iterator[pl.DataFrame]:
        """The same for a query with a row for each product, a bounded number of rows at a time."""

    def slices(self) -> "list[Transaction]":
        """Views that together hold each product once, for a query whose memory grows with the products."""

    def recall(self, name: str) -> pl.DataFrame | None:
        """What an earlier command worked out from this very catalog, if it was kept."""

    def remember(self, name: str, rows: pl.DataFrame) -> None:
        """Never anything that depends on lookups."""


class Catalog(Protocol):
    # Safe to show and to save.
    description: str

    def transaction(self) -> AbstractContextManager[Transaction]:
        """One consistent, read-only view. Its failures are WorkbenchErrors."""

    def columns(self) -> Collection[str]:
        """Which of FILE_SCHEMA's columns it has. Known from the first transaction on."""

    def sample(self) -> pl.DataFrame:
        """The stored `tags` of a few products, read once. It may be called inside a transaction or outside."""

    def memory(self) -> dict[Any, Any]:
        """A place in this process for what single products' rows say. It is emptied once they may have changed."""

    def snapshot(self, path: Path) -> None: ...


def select_list(columns: Mapping[str, str]) -> str:
    """The columns that every query reads, from SQL for those that the catalog has."""
    selected = []
    for name, kind in SQL_TYPES.items():
        value = f"{columns.get(name, 'null')}::{kind}"
        if name == "unique_scans_n":
            value = f"coalesce({value}, 0)"
        selected.append(f"{value} as {SHORT_NAMES.get(name, name)}")
    return ", ".join(selected)


def quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'


def compose(
    engine: str, query: str, catalog: str, parameters: Mapping[str, Any], pieces: Mapping[str, str]
) -> tuple[str, list[Any]]:
    """Expand `{piece}` from sql/ and number each `$name`. Values are only ever bound."""
    used: list[str] = []

    def expand(name: str) -> str:
        return re.sub(r"\{(\w+)\}|\$([a-z_]+)", replace, _text(engine, pieces.get(name, name)))

    def replace(match: re.Match[str]) -> str:
        piece, value = match.groups()
        if piece == "catalog":
            return catalog
        if piece:
            return expand(piece)
        if value not in used:
            used.append(value)
        return f"${used.index(value) + 1}"

    return expand(query), [parameters[name] for name in used]


@cache
def _text(engine: str, name: str) -> str:
    path = bundled.SQL / engine / f"{name}.sql"
    if not path.exists():
        path = bundled.SQL / f"{name}.sql"
    return re.sub(r"(?m)^\s*--.*\n", "", path.read_text(encoding="utf-8"))
