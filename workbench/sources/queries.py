"""The questions that we ask of a catalog, each with its bound on rows, in the same words for both engines."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from workbench.errors import WorkbenchError
from workbench.sources import prose
from workbench.sources.catalog import EVIDENCE, TAGS, Schema, Transaction

_STORED_LABELS: Schema = {
    **dict.fromkeys(("barcode", "product_name", "brands", "ingredients_text"), pl.String),
    **dict.fromkeys(("tags", *EVIDENCE.values()), TAGS),
}
LABELS: Schema = {**_STORED_LABELS, "untidy_text": pl.String}
_SPELLINGS: Schema = {"barcode": pl.String, "seed": pl.Int64, "problem": pl.String}
_SPELLINGS_PER_KEY = 25
_DISTINCT_SEEDS = 1_000_000
_SAMPLE = 500


@dataclass(frozen=True)
class Scope:
    """Which products are served."""

    country: str | None = None

    @property
    def parameters(self) -> dict[str, Any]:
        return {"country": self.country, "spaces": " \t\r\n\u00a0"}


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

    def labels(self, barcodes: Sequence[str]) -> pl.DataFrame:
        """What these very rows say, served or not. Lists are as stored, and null is not known."""
        return _as_labels(self._run("labels", _STORED_LABELS, len(barcodes), barcodes=list(barcodes)))

    def marked(self, tags: Collection[str], bound: int) -> list[str]:
        """The barcodes of the best-selling served products that have one of these claims or categories."""
        return self._run("marked", {"barcode": pl.String}, bound, marks=list(tags))["barcode"].to_list()

    def served_labels(self) -> Iterator[pl.DataFrame]:
        """`labels` of every served product, a batch at a time: a file's in its own order, a table's by barcode."""
        for batch in self.view.batches("served_labels", _STORED_LABELS, self.scope.parameters):
            if batch.height:
                yield _as_labels(batch)

    def best_sellers(self, count: int) -> pl.DataFrame:
        """`barcode, seed` of the served products with the highest seeds, in that order."""
        rows = self._run("best_sellers", {"barcode": pl.String, "seed": pl.Int64}, count)
        return rows.sort("seed", "barcode", descending=[True, False])

    def seeds(self) -> pl.DataFrame:
        return self._whole("seeds", {"seed": pl.Int64, "products": pl.Int64}, _DISTINCT_SEEDS, "distinct seeds")

    def sample(self) -> pl.DataFrame:
        return self._run("sample", {"tags": TAGS}, _SAMPLE)

    def _run(self, query: str, schema: Schema, bound: int, **values: Any) -> pl.DataFrame:
        return self.view.frame(query, schema, self.scope.parameters | values | {"bound": bound})

    def _whole(self, query: str, schema: Schema, bound: int, what: str, **values: Any) -> pl.DataFrame:
        return within(self._run(query, schema, bound + 1, **values), bound, what)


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


def within(rows: pl.DataFrame, bound: int, what: str) -> pl.DataFrame:
    if rows.height > bound:
        raise WorkbenchError(
            f"The catalog has more than the limit of {bound:,} {what}.", command="Check it, or use --country."
        )
    return rows
