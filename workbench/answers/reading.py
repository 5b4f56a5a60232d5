"""Reads single products' labels from the catalog."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from workbench import barcodes as barcode_rules
from workbench.answers.label import Label
from workbench.errors import UsageError, WorkbenchError
from workbench.files.stamps import Stamp
from workbench.settings import Settings
from workbench.sources import matching
from workbench.sources.catalog import Catalog
from workbench.sources.queries import Queries, Scope


@dataclass(frozen=True)
class Found:
    # None if the catalog has no such product.
    label: Label | None
    # Why the app does not serve it: `absent`, `withheld` or `other_country`.
    problem: str | None = None
    product_name: str | None = None
    brands: str | None = None
    # The catalog's rows that differ from its row at most in leading zeros.
    spellings: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Held:
    """Rows that `Queries.labels` gave earlier, and the catalog's stamp at that time."""

    rows: pl.DataFrame
    stamp: Stamp | None


def read_labels(
    catalog: Catalog, settings: Settings, barcodes: Iterable[str], held: Sequence[Held] = ()
) -> dict[str, Found]:
    """By each barcode as it was asked for. It finds its row as a lookup does."""
    wanted = list(dict.fromkeys(barcodes))
    for barcode in wanted:
        if not barcode_rules.is_valid(barcode):
            raise UsageError(f"{barcode[:40]!r} is not a barcode. Expected 4 to 24 digits.")
    memory = catalog.memory()
    unread = [barcode for barcode in wanted if (settings.country, barcode) not in memory]
    if unread:
        for barcode, found in _read(catalog, settings, unread, held).items():
            memory[settings.country, barcode] = found
    return {barcode: memory[settings.country, barcode] for barcode in wanted}


def _read(catalog: Catalog, settings: Settings, wanted: list[str], held: Sequence[Held]) -> dict[str, Found]:
    with catalog.transaction() as view:
        need_countries(catalog, settings)
        queries = Queries(view, Scope(settings.country))
        spellings, rows = matching.locate(queries, pl.Series(wanted, dtype=pl.String))
        current = [each.rows for each in held if each.stamp is not None and each.stamp == view.stamp]
        labelled = _labelled(spellings.drop_nulls().unique(), current, queries)
    problems = dict(rows.select("barcode", "problem").iter_rows())
    alike: dict[str, list[str]] = {}
    for spelling in rows["barcode"].sort():
        alike.setdefault(spelling.lstrip("0"), []).append(spelling)
    by_spelling = {}
    for spelling, row in labelled.items():
        twins = tuple(alike[spelling.lstrip("0")])
        by_spelling[spelling] = Found(label_of(row), problems[spelling], row["product_name"], row["brands"], twins)
    absent = Found(None, "absent")
    return {barcode: by_spelling.get(spelling, absent) for barcode, spelling in zip(wanted, spellings, strict=True)}


def _labelled(spellings: pl.Series, current: Sequence[pl.DataFrame], queries: Queries) -> dict[str, dict[str, Any]]:
    """Only the rows that are not at hand are asked for, since finding a label in a large file takes seconds."""
    at_hand = [rows.filter(pl.col("barcode").is_in(spellings.implode())) for rows in current]
    found = {row["barcode"]: row for rows in at_hand for row in rows.iter_rows(named=True)}
    missing = [spelling for spelling in spellings if spelling not in found]
    if missing:
        found |= {row["barcode"]: row for row in queries.labels(missing).iter_rows(named=True)}
    return found


def label_of(row: Mapping[str, Any]) -> Label:
    """From a row that `Queries.labels` gives."""

    def listed(column: str) -> tuple[str, ...]:
        return tuple(tag for tag in row.get(column) or () if tag)

    return Label(
        row["barcode"],
        tags=listed("tags"),
        printed=listed("printed"),
        allergens=listed("allergens"),
        traces=listed("traces"),
        claims=listed("claims"),
        text=row.get("ingredients_text") or "",
        categories=listed("categories"),
        untidy_text=row.get("untidy_text") or "",
    )


def need_countries(catalog: Catalog, settings: Settings) -> None:
    """Call it in a transaction, since a catalog's columns are known from the first one on."""
    if settings.country and "countries_tags" not in catalog.columns():
        raise WorkbenchError(
            f"A country is chosen, but {catalog.description} does not say where its products are sold.",
            command="--country needs a countries_tags column.",
        )
