"""The questions that we ask of a catalog, each with its bound on rows, in the same words for both engines."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files import cells
from workbench.sources import prose
from workbench.sources.catalog import EVIDENCE, TAGS, Schema, Transaction
from workbench.sources.implied import Ancestry, Tally

_TOTALS: Schema = {"tag": pl.String, "products": pl.Int64, "seed": pl.Int64}
# Places in a list of looked-up barcodes.
_PLACES = pl.List(pl.Int64)
_STORED_LABELS: Schema = {
    **dict.fromkeys(("barcode", "product_name", "brands", "ingredients_text"), pl.String),
    **dict.fromkeys(("tags", *EVIDENCE.values()), TAGS),
}
LABELS: Schema = {**_STORED_LABELS, "untidy_text": pl.String}
_SPELLINGS: Schema = {"barcode": pl.String, "seed": pl.Int64, "problem": pl.String}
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
        descendants: dict[str, dict[str, None]] = {}
        for key, above in ancestors.items():
            for ancestor in above:
                descendants.setdefault(ancestor, {})[key] = None
        numbers = {key: number for number, key in enumerate(ancestors, 1)}
        return {
            "country": self.country,
            "spaces": " \t\r\n\u00a0",
            "most_tags": limits.TAGS_PER_PRODUCT,
            "too_many_tags": cells.too_many_tags(),
            "drops_implied": bool(ancestors),
            "ids": list(ancestors),
            "are_ancestors": [key in descendants for key in ancestors],
            "above": json.dumps([[numbers[key] for key in above] for above in ancestors.values()]),
            "descendants_by_id": json.dumps(descendants, ensure_ascii=False),
        }

    @cached_property
    def ancestry(self) -> Ancestry:
        return Ancestry.of(self.ancestors or {})

    @cached_property
    def mark(self) -> str:
        """It is the same for two scopes only if they count alike."""
        lineage = sorted((key, sorted(above)) for key, above in (self.ancestors or {}).items() if above)
        return hashlib.sha256(json.dumps([self.country, lineage]).encode()).hexdigest()[:24]

    @property
    def stored(self) -> str:
        return "stored_not_implied" if self.ancestors else "stored"


@dataclass(frozen=True)
class Queries:
    view: Transaction
    scope: Scope

    def spellings(self, keys: Sequence[str]) -> pl.DataFrame:
        """`barcode, seed, problem` of the rows that differ from a key only in leading zeros."""
        if not keys:
            return pl.DataFrame(schema=_SPELLINGS)
        bound = len(keys) * _SPELLINGS_PER_KEY + 1000
        found = self._whole("spellings", _SPELLINGS, bound, "spellings of barcodes", keys=list(keys))
        if found["barcode"].is_duplicated().any():
            raise WorkbenchError("The catalog has one barcode on several rows. Make the barcode the table's key.")
        return found

    def totals(self, looked_up: pl.Series) -> pl.DataFrame:
        """Each tag's `products` and `seed`, in no order, with the columns that `carried` gives."""
        name = f"totals {self.scope.mark}"
        if (kept := self.view.recall(name)) is not None:
            totals = _beside(kept, self.carried(looked_up))
        elif self.view.in_process:
            totals = self._in_one_pass(looked_up.to_list())
            self.view.remember(name, totals.select(*_TOTALS).filter(pl.col("products") > 0))
        else:
            totals = _beside(self._grouped_on_server(), self.carried(looked_up))
        too_long = totals["tag"].filter(totals["tag"].str.len_chars() > limits.TAG_LENGTH)
        if not too_long.is_empty():
            raise WorkbenchError(f"In the catalog, {cells.too_long(too_long[0])}")
        return totals

    def _grouped_on_server(self) -> pl.DataFrame:
        pieces = {"stored": self.scope.stored}
        long_tags = self._run("long_tags", {"count": pl.Int64}, 1).item()
        if not long_tags:
            pieces["distinct_tags"] = "distinct_short_tags"
        parameters = self.scope.parameters | {"bound": limits.DISTINCT_TAGS + 1}
        return _real_tags(self.view.frame("totals", _TOTALS, parameters, **pieces))

    def _in_one_pass(self, barcodes: list[str]) -> pl.DataFrame:
        if not self.scope.ancestors:
            schema = {**_TOTALS, "lookups": _PLACES}
            totals = self._run("totals_and_carried", schema, limits.DISTINCT_TAGS + 1, barcodes=barcodes)
            return _real_tags(totals).with_columns(printed=pl.lit(None, _PLACES))
        tally = Tally(self.scope.ancestry)
        # One slice is summed while the next is read.
        with ThreadPoolExecutor(1) as pool:
            summing = pool.submit(lambda: tally.totals)
            for view in self.view.slices():
                stored = view.frame("numbered", {}, self.scope.parameters | {"barcodes": barcodes})
                _within_tag_limit(summing.result())
                summing = pool.submit(tally.add, stored)
            return _beside(_within_tag_limit(summing.result()), tally.carried)

    def carried(self, looked_up: pl.Series) -> pl.DataFrame:
        """Each stored tag's `lookups`: the places, among these barcodes, of the products that store it.

        Where implied tags are dropped, it also has `printed`: the places of the products that print it.
        """
        schema: Schema = {"lookup": pl.Int64, "tags": TAGS, "printed": TAGS}
        products = pl.DataFrame(schema=schema)
        if not looked_up.is_empty():
            products = self._run("carried", schema, len(looked_up), barcodes=looked_up.to_list())
        stored = _by_tag(products, "tags").rename({"lookup": "lookups"})
        printed = _by_tag(products, "printed").rename({"lookup": "printed"})
        return _within_tag_limit(stored).join(printed, on="tag", how="left")

    def labels(self, barcodes: Sequence[str]) -> pl.DataFrame:
        """What these very rows say, served or not. Lists are as stored, and null is not known."""
        return _as_labels(self._run("labels", _STORED_LABELS, len(barcodes), barcodes=list(barcodes)))

    def served_labels(self) -> Iterator[pl.DataFrame]:
        """`labels` of every served product, a batch at a time: a file's in its own order, a table's by barcode."""
        for batch in self.view.batches("served_labels", _STORED_LABELS, self.scope.parameters):
            if batch.height:
                yield _as_labels(batch)

    def examples(self, spellings: Sequence[str]) -> pl.DataFrame:
        """`labels`, with a `tag` in front, for one product of each."""
        schema = {"tag": pl.String, "barcode": pl.String}
        found = self._run("examples", schema, len(spellings), spellings=list(spellings))
        return found.join(self.labels(found["barcode"].unique().to_list()), on="barcode")

    def shelf(self, size: int) -> pl.DataFrame:
        """`barcode, seed, tags, printed`. The last is read only where implied tags are dropped."""
        return self._run("shelf", {"barcode": pl.String, "seed": pl.Int64, "tags": TAGS, "printed": TAGS}, size)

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
        """Products with any of `spellings`, but not by way of an unprinted one of `ids` beside its `descendants`."""
        found = self._run(
            "carriers",
            CARRIERS,
            limit,
            spellings=list(spellings),
            never_implied=[tag for tag in spellings if tag not in ids],
            maybe_implied=list(ids),
            descendants=list(descendants),
            # PostgreSQL raises where a float overflows; past this, the order no longer changes.
            weight=float(min(weight, limits.COUNT)),
            barcodes=lookups["barcode"].to_list(),
            counts=lookups["live"].to_list(),
        )
        return _with_tidy_prose(found)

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

    def _run(self, query: str, schema: Schema, bound: int, **values: Any) -> pl.DataFrame:
        return self.view.frame(
            query, schema, self.scope.parameters | values | {"bound": bound}, stored=self.scope.stored
        )

    def _whole(self, query: str, schema: Schema, bound: int, what: str, **values: Any) -> pl.DataFrame:
        return _within(self._run(query, schema, bound + 1, **values), bound, what)


def _as_labels(stored: pl.DataFrame) -> pl.DataFrame:
    """The same rows from every form of catalog. `untidy_text` is the stored text, where tidying has changed it."""
    text = stored["ingredients_text"]
    return _with_tidy_prose(stored).with_columns(
        # Most forms of catalog cannot tell an empty list from a missing one, so none does.
        *(pl.when(pl.col(name).list.len() > 0).then(name) for name in EVIDENCE.values()),
        untidy_text=pl.when(pl.col("ingredients_text").ne_missing(text)).then(text),
    )


def _with_tidy_prose(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(prose.tidied(rows[name]) for name in ("product_name", "brands", "ingredients_text"))


def _by_tag(products: pl.DataFrame, column: str) -> pl.DataFrame:
    """For each tag in a column of lists, the `lookup` of each product that has it."""
    pairs = products.lazy().select("lookup", tag=column).explode("tag").filter(pl.col("tag") != "")
    return pairs.group_by("tag").agg(pl.col("lookup").unique()).collect()


def _beside(totals: pl.DataFrame, carried: pl.DataFrame) -> pl.DataFrame:
    """A tag that is stored, but implied wherever it is, has no totals of its own."""
    return totals.join(carried, on="tag", how="full", coalesce=True).fill_null(0)


def _real_tags(totals: pl.DataFrame) -> pl.DataFrame:
    return _within_tag_limit(totals).filter(pl.col("tag") != "")


def _within_tag_limit(rows: pl.DataFrame) -> pl.DataFrame:
    return _within(rows, limits.DISTINCT_TAGS, "distinct tags")


def _within(rows: pl.DataFrame, bound: int, what: str) -> pl.DataFrame:
    if rows.height > bound:
        raise WorkbenchError(
            f"The catalog has more than the limit of {bound:,} {what}.", command="Check it, or use --country."
        )
    return rows
