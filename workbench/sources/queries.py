"""The questions that we ask of a catalog, each with its bound on rows, in the same words for both engines."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files import cells
from workbench.sources.catalog import TAGS, Schema, Transaction

TOTALS: Schema = {"tag": pl.String, "products": pl.Int64, "seed": pl.Int64, "live": pl.Int64}
CARRIERS: Schema = {
    **dict.fromkeys(("barcode", "product_name", "brands", "ingredients_text"), pl.String),
    **dict.fromkeys(("seed", "live"), pl.Int64),
}
_SPELLINGS_PER_KEY = 25
_DISTINCT_SEEDS = 1_000_000
_SAMPLE = 500
NEIGHBOUR_ROWS = 50
NEIGHBOUR_PRODUCTS = 10_000
_NEIGHBOUR_PAIRS = 200_000


@dataclass(frozen=True)
class Scope:
    """Which products and tags count."""

    country: str | None = None
    # Each id's ancestors, when implied tags are dropped.
    ancestors: Mapping[str, frozenset[str]] | None = None

    @cached_property
    def parameters(self) -> dict[str, Any]:
        ancestors = self.ancestors or {}
        numbers = {key: number for number, key in enumerate(ancestors, 1)}
        return {
            "country": self.country,
            "spaces": " \t\r\n\u00a0",
            "most_tags": limits.TAGS_PER_PRODUCT,
            "too_many_tags": cells.too_many_tags(),
            "ids": list(ancestors),
            "above": json.dumps([[numbers[key] for key in above] for above in ancestors.values()]),
            "ancestors": json.dumps({key: "\x1f".join(above) for key, above in ancestors.items() if above}),
        }

    @property
    def stored(self) -> str:
        return "stored_not_implied" if self.ancestors else "stored"


@dataclass(frozen=True)
class Queries:
    view: Transaction
    scope: Scope

    def spellings(self, keys: Sequence[str]) -> pl.Series:
        bound = len(keys) * _SPELLINGS_PER_KEY + 1000
        found = self._whole("spellings", {"barcode": pl.String}, bound, "spellings of barcodes", keys=list(keys))
        if found.is_duplicated().any():
            raise WorkbenchError("The catalog has one barcode on several rows. Make the barcode the table's key.")
        return found["barcode"]

    def looked_up(self, barcodes: Sequence[str]) -> pl.DataFrame:
        schema = {"barcode": pl.String, "seed": pl.Int64, "problem": pl.String, "tags": TAGS}
        return self._run("looked_up", schema, len(barcodes), barcodes=list(barcodes))

    def totals(self, lookups: pl.DataFrame) -> pl.DataFrame:
        """Each tag's products, seed and live, in no order."""
        if self.view.joins_cheaply:
            views = self.view.slices() if self.scope.ancestors else [self.view]
            totals = self._totals(views[0], "weighed_both", lookups)
            for view in views[1:]:
                totals = pl.concat([totals, self._totals(view, "weighed_both", lookups)]).group_by("tag").sum()
        else:
            seeds = self._totals(self.view, "weighed_seed", lookups.clear()).drop("live")
            totals = seeds.join(self.live_totals(lookups).select("tag", "live"), on="tag", how="left").fill_null(0)
        _within(totals, limits.DISTINCT_TAGS, "distinct tags")
        long = totals.filter(pl.col("tag").str.len_bytes() > limits.TAG_LENGTH)["tag"]
        for tag in long.filter(long.str.len_chars() > limits.TAG_LENGTH).head(1):
            raise WorkbenchError(f"In the catalog, {cells.too_long(tag)}")
        if (totals["seed"] < 0).any():
            raise WorkbenchError("The catalog has a negative unique_scans_n. Set it to 0 or null.")
        return totals

    def live_totals(self, lookups: pl.DataFrame) -> pl.DataFrame:
        """The same over the looked-up products alone."""
        return self._totals(self.view, "weighed_live", lookups)

    def shelf(self, size: int) -> pl.DataFrame:
        return self._run("shelf", {"barcode": pl.String, "seed": pl.Int64, "tags": TAGS}, size)

    def seeds(self) -> pl.DataFrame:
        return self._whole("seeds", {"seed": pl.Int64, "products": pl.Int64}, _DISTINCT_SEEDS, "distinct seeds")

    def sample(self) -> list[list[str]]:
        return self._run("sample", {"tags": TAGS}, _SAMPLE)["tags"].list.drop_nulls().to_list()

    def carriers(
        self,
        spellings: Sequence[str],
        ids: Sequence[str],
        descendants: Sequence[str],
        lookups: pl.DataFrame,
        weight: float,
        limit: int,
    ) -> pl.DataFrame:
        """Products with any of `spellings`, but not by way of one of `ids` beside one of its `descendants`."""
        return self._run(
            "carriers",
            CARRIERS,
            limit,
            spellings=list(spellings),
            never_implied=[tag for tag in spellings if tag not in ids],
            descendants=list(descendants),
            # PostgreSQL raises where a float overflows; past this, the order no longer changes.
            weight=float(min(weight, limits.COUNT)),
            **_arrays(lookups),
        )

    def neighbours(self, rows: Sequence[str], spellings: Sequence[str]) -> pl.DataFrame:
        """`rows` and `spellings` are parallel: each stored spelling, and the queue row that it belongs to."""
        schema = {
            "queue_row": pl.String,
            "tag": pl.String,
            **dict.fromkeys(("shared", "labels", "catalog_size"), pl.Int64),
        }
        return self._run(
            "neighbours",
            schema,
            _NEIGHBOUR_PAIRS,
            rows=list(rows),
            spellings=list(spellings),
            products=NEIGHBOUR_PRODUCTS,
        )

    def _totals(self, view: Transaction, weighed: str, lookups: pl.DataFrame) -> pl.DataFrame:
        parameters = self.scope.parameters | _arrays(lookups) | {"bound": limits.DISTINCT_TAGS + 1}
        totals = view.frame("totals", TOTALS, parameters, stored=self.scope.stored, weighed=weighed)
        return _within(totals, limits.DISTINCT_TAGS, "distinct tags").filter(pl.col("tag") != "")

    def _run(self, query: str, schema: Schema, bound: int, **values: Any) -> pl.DataFrame:
        return self.view.frame(
            query, schema, self.scope.parameters | values | {"bound": bound}, stored=self.scope.stored
        )

    def _whole(self, query: str, schema: Schema, bound: int, what: str, **values: Any) -> pl.DataFrame:
        return _within(self._run(query, schema, bound + 1, **values), bound, what)


def _arrays(lookups: pl.DataFrame) -> dict[str, list[Any]]:
    return {"barcodes": lookups["barcode"].to_list(), "counts": lookups["live"].to_list()}


def _within(rows: pl.DataFrame, bound: int, what: str) -> pl.DataFrame:
    if rows.height > bound:
        raise WorkbenchError(f"The catalog has more than the limit of {bound:,} {what}. Check it, or use --country.")
    return rows
