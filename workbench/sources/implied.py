"""Which of a product's tags count when implied tags are dropped, for millions of tags at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

# The cells of the table of products by ids. It is small, so that it stays in the processor's cache.
_CELLS = 2**21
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

    def counted(self, product: NDArray[np.integer], number: NDArray[np.integer]) -> NDArray[np.bool_]:
        """From ascending products beside their ids: one of each product's repeats, unless it is above another."""
        width = len(self.ids)
        height = max(_CELLS // width, 1)
        table, kept, sizes = np.empty(height * width, np.int32), np.empty(len(product), bool), np.diff(self.starts)
        first = int(product[0]) if len(product) else 0
        bounds = np.searchsorted(product, np.arange(first, int(product.max(initial=0)) + height + 1, height))
        for block, (start, end) in enumerate(pairwise(bounds.tolist())):
            row, own = (product[start:end] - (first + block * height)) * width, number[start:end]
            cells, places, counts = row + own, np.arange(end - start, dtype=np.int32), sizes[own]
            table[cells] = places
            spread = np.repeat(self.starts[own] - counts.cumsum() + counts, counts)
            table[np.repeat(row, counts) + self.above[spread + np.arange(len(spread))]] = -1
            kept[start:end] = table[cells] == places
        return kept


class Tally:
    """Each tag's totals without the implied ones, from the slices that sql/duckdb/numbered.sql gives."""

    def __init__(self, ancestry: Ancestry) -> None:
        self._ancestry, self._names = ancestry, pl.Series(ancestry.ids, dtype=pl.String)
        self._carried: list[pl.DataFrame] = []
        self.totals = pl.DataFrame(schema=_TOTALS)

    def add(self, stored: pl.DataFrame) -> pl.DataFrame:
        """Returns the totals so far."""
        known = stored.select("file_row", "id", "seed").drop_nulls("id").sort("file_row")
        counted = self._ancestry.counted(known["file_row"].to_numpy(), known["id"].to_numpy())
        known = known.select("id", "seed").filter(counted).group_by("id").agg(products=pl.len(), seed=pl.sum("seed"))
        words = stored.select("file_row", "tag", "seed").filter(pl.col("tag") != "").unique(["file_row", "tag"])
        parts = known.with_columns(tag=self._names.gather(known["id"])), words.with_columns(products=1)
        self.totals = pl.concat([self.totals, *(each.select(*_TOTALS).cast(_TOTALS) for each in parts)])
        self.totals = self.totals.group_by("tag").sum()
        own = stored.drop_nulls("lookup")
        tag = pl.col("tag").fill_null(self._names.gather(own["id"]))
        self._carried.append(own.select(tag, pl.col("lookup").cast(pl.Int64)))
        return self.totals

    @property
    def carried(self) -> pl.DataFrame:
        """Each stored tag's `lookups`, implied or not."""
        return pl.concat(self._carried).filter(pl.col("tag") != "").group_by("tag").agg(lookups="lookup")
