"""Which of a product's tags count when implied tags are dropped, for millions of tags at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

# The cells of the table of products by ids. It is small, so that it stays in the processor's cache.
_CELLS = 2**21
_IMPLIED = -1
_TOTALS = pl.Schema({"tag": pl.String, "products": pl.Int64, "seed": pl.Int64})


@dataclass(frozen=True, eq=False)
class Ancestry:
    """Ids are numbered in order. Those above number n are `above[starts[n] : starts[n + 1]]`."""

    ids: list[str]
    starts: NDArray[np.int64]
    above: NDArray[np.int64]

    @classmethod
    def of(cls, ancestors: Mapping[str, frozenset[str]]) -> "Ancestry":
        numbers = {key: number for number, key in enumerate(ancestors)}
        above = np.fromiter(map(numbers.__getitem__, chain.from_iterable(ancestors.values())), np.int64)
        return cls(list(ancestors), np.cumsum([0, *map(len, ancestors.values())]), above)

    def counted(
        self, product: NDArray[np.integer], number: NDArray[np.integer], printed: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        """Which stored ids count, from ascending products beside their ids and whether each is printed.

        An id counts once on a product, unless it is above another of the product's ids and is not printed.
        """
        kept = np.empty(len(product), bool)
        if not len(product):
            return kept
        width = len(self.ids)
        height = max(_CELLS // width, 1)
        table = np.empty(height * width, np.int32)
        ancestor_counts = np.diff(self.starts)
        first_products = np.arange(int(product[0]), int(product[-1]) + height + 1, height)
        bounds = np.searchsorted(product, first_products).tolist()
        for first_product, (start, end) in zip(first_products, pairwise(bounds), strict=False):
            ids = number[start:end]
            rows = (product[start:end] - first_product) * width
            cells = rows + ids
            # Repeats share a cell, and only one of them finds its own place there afterwards.
            places = np.arange(end - start, dtype=np.int32)
            table[cells] = places
            once = table[cells] == places
            counts = ancestor_counts[ids]
            table[np.repeat(rows, counts) + self.above[_ranges(self.starts[ids], counts)]] = _IMPLIED
            kept[start:end] = once & (printed[start:end] | (table[cells] != _IMPLIED))
        return kept


def _ranges(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """`range(start, start + length)` for each, end to end."""
    offsets: NDArray[np.int64] = np.repeat(starts - lengths.cumsum() + lengths, lengths)
    return offsets + np.arange(len(offsets))


class Tally:
    """Each tag's totals without the implied ones, from the slices that sql/duckdb/numbered.sql gives."""

    def __init__(self, ancestry: Ancestry) -> None:
        self._ancestry, self._names = ancestry, pl.Series(ancestry.ids, dtype=pl.String)
        self._carried: list[pl.DataFrame] = []
        self.totals = pl.DataFrame(schema=_TOTALS)

    def add(self, stored: pl.DataFrame) -> pl.DataFrame:
        """Returns the totals so far."""
        known = stored.select("file_row", "id", "seed", "printed").drop_nulls("id").sort("file_row")
        counted = self._ancestry.counted(
            known["file_row"].to_numpy(), known["id"].to_numpy(), known["printed"].to_numpy()
        )
        known = known.select("id", "seed").filter(counted).group_by("id").agg(products=pl.len(), seed=pl.sum("seed"))
        words = stored.select("file_row", "tag", "seed").filter(pl.col("tag") != "").unique(["file_row", "tag"])
        parts = known.with_columns(tag=self._names.gather(known["id"])), words.with_columns(products=1)
        self.totals = pl.concat([self.totals, *(each.select(*_TOTALS).cast(_TOTALS) for each in parts)])
        self.totals = self.totals.group_by("tag").sum()
        own = stored.drop_nulls("lookup")
        tag = pl.col("tag").fill_null(self._names.gather(own["id"]))
        self._carried.append(own.select(tag, pl.col("lookup").cast(pl.Int64), "printed"))
        return self.totals

    @property
    def carried(self) -> pl.DataFrame:
        """Each stored tag's `lookups`, implied or not, and those of them on which it is `printed`."""
        by_tag = pl.concat(self._carried).filter(pl.col("tag") != "").group_by("tag")
        return by_tag.agg(lookups="lookup", printed=pl.col("lookup").filter("printed"))
