"""The questions about products' lists of tags, each with its bound on rows. Tags are as the catalog spells them."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files import cells
from workbench.sources.catalog import TAGS, Schema, Transaction
from workbench.sources.queries import Queries, Scope, within

# Each id's ancestors. With none, no stored tag is dropped.
Lineages = Mapping[str, frozenset[str]]
_LISTS: Schema = {"tags": TAGS, "printed": TAGS}
_SUMS: Schema = {"products": pl.Int64, "seed": pl.Int64}
_DEMAND: Schema = {"barcode": pl.String, "seed": pl.Int64, "live": pl.Int64}
CARRIERS: Schema = {
    **dict.fromkeys(("barcode", "product_name", "brands", "ingredients_text"), pl.String),
    **dict.fromkeys(("seed", "live"), pl.Int64),
}
NEIGHBOUR_PRODUCTS = 10_000


@dataclass(frozen=True)
class Part:
    """The served products that go by their printed list, or else those that go by their stored tags."""

    is_printed: bool
    lineages: Lineages


@dataclass(frozen=True)
class TagQueries:
    view: Transaction
    scope: Scope
    # Whether a product's printed list takes the place of its stored tags. If not, `printed` is null in every result.
    by_printed_list: bool

    def grouped(self, part: Part) -> pl.DataFrame:
        """`spelling, products, seed, buckets`, from a server."""
        spelled = self._counted("totals", {"spelling": pl.String, **_SUMS, "buckets": pl.Int64}, part)
        return within_tag_limit(spelled).filter(pl.col("spelling") != "")

    def repeats(self, part: Part, forms: Mapping[str, str], rarer: Iterable[str]) -> pl.DataFrame:
        """`tag, products, seed`: what `grouped` counts twice on the products that list one of the `rarer` spellings.

        `forms` has the tag form of those spellings, and of the others of their tags.
        """
        schema = {"tag": pl.String, **_SUMS}
        return self._counted("repeats", schema, part, forms=_json(forms), rarer=_json(dict.fromkeys(rarer)))

    def slices(self, carried: pl.Series) -> Iterator[pl.DataFrame]:
        """From a file, each served product's `seed`, the `list` that it goes by, and whether that `is_printed`.

        Only the products that are to be `carried` also have their `barcode` and stored `tags`.
        """
        schema = {"seed": pl.Int64, "is_printed": pl.Boolean, "list": TAGS, "barcode": pl.String, "tags": TAGS}
        parameters = self._parameters | {"barcodes": carried.to_list()}
        for view in self.view.slices():
            rows = view.frame("lists", schema, parameters)
            # A Parquet file that is read in place has been through no reader that would have refused it.
            if (rows["list"].list.len() > limits.TAGS_PER_PRODUCT).any():
                raise WorkbenchError(f"In the catalog, {cells.too_many_tags()}")
            yield rows

    def carried(self, barcodes: pl.Series) -> pl.DataFrame:
        """`barcode, tags, printed` of these products."""
        schema = {"barcode": pl.String, **_LISTS}
        if barcodes.is_empty():
            return pl.DataFrame(schema=schema)
        return self._run("carried", schema, len(barcodes), barcodes=barcodes.to_list())

    def examples(self, spellings: Sequence[str]) -> pl.DataFrame:
        """Labels, with a `spelling` in front, for one product of each."""
        schema = {"spelling": pl.String, "barcode": pl.String}
        found = self._run("examples", schema, len(spellings), spellings=list(spellings))
        return self._with_labels(found)

    def carriers(
        self,
        spellings: Sequence[str],
        ids: Sequence[str],
        descendants: Sequence[str],
        lookups: pl.DataFrame,
        weight: float,
        limit: int,
    ) -> pl.DataFrame:
        """Products with any of `spellings`, but not by way of an unprinted one of `ids` beside its `descendants`."""
        found = self._run(
            "carriers",
            _DEMAND,
            limit,
            spellings=list(spellings),
            never_implied=sorted(set(spellings) - set(ids)),
            descendants=list(descendants),
            # PostgreSQL raises where a float overflows; past this, the order no longer changes.
            weight=float(min(weight, limits.COUNT)),
            barcodes=lookups["barcode"].to_list(),
            counts=lookups["live"].to_list(),
        )
        return self._with_labels(found).select(*CARRIERS)

    def neighbours(self, spellings: Sequence[str]) -> pl.DataFrame:
        """`tags, printed` of the best-selling products that list any of these, each with the `catalog_size`."""
        schema = {**_LISTS, "catalog_size": pl.Int64}
        return self._run("neighbours", schema, NEIGHBOUR_PRODUCTS, spellings=list(spellings))

    def _with_labels(self, found: pl.DataFrame) -> pl.DataFrame:
        labels = Queries(self.view, self.scope).labels(found["barcode"].unique().to_list())
        return found.join(labels, on="barcode", maintain_order="left")

    def _counted(self, query: str, schema: Schema, part: Part, **values: Any) -> pl.DataFrame:
        """A query of the server's on the tags that count."""
        descendants: dict[str, dict[str, None]] = {}
        for key, ancestors in part.lineages.items():
            for ancestor in ancestors:
                descendants.setdefault(ancestor, {})[key] = None
        pieces = {"part": "printed_part" if part.is_printed else "stored_part"}
        if descendants:
            pieces["counted"] = "counted_not_implied"
        if not self._has_long_tags:
            pieces["distinct_tags"] = "distinct_short_tags"
        values |= {"descendants_by_id": _json(descendants), "bound": limits.DISTINCT_TAGS + 1}
        return self.view.frame(query, schema, self._parameters | values, **pieces)

    @cached_property
    def _has_long_tags(self) -> bool:
        return bool(self._run("long_tags", {"count": pl.Int64}, 1).item())

    @property
    def _parameters(self) -> dict[str, Any]:
        return self.scope.parameters | {"by_printed_list": self.by_printed_list}

    def _run(self, query: str, schema: Schema, bound: int, **values: Any) -> pl.DataFrame:
        return self.view.frame(query, schema, self._parameters | values | {"bound": bound})


def within_tag_limit(rows: pl.DataFrame) -> pl.DataFrame:
    return within(rows, limits.DISTINCT_TAGS, "distinct tags")


def _json(value: Mapping[str, Any]) -> str:
    return json.dumps(value, ensure_ascii=False)
