"""Which of a product's tags lie above another of them, for millions of tags at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.answers.bulk.columns import Flags, Places

# The cells of the table of products by ids. It is small, so that it stays in the processor's cache.
_CELLS = 2**21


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

    def numbers(self, tags: pl.Series) -> Places:
        """Each tag's number, or -1 if it is no id."""
        return tags.cast(pl.Enum(self.ids), strict=False).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()

    def above_another(self, product: Places, number: Places) -> Flags:
        """For ascending products beside their ids' numbers: whether the product also has a descendant of each."""
        found = np.empty(len(product), bool)
        if not len(product):
            return found
        width = len(self.ids)
        height = max(_CELLS // width, 1)
        ancestor_counts = np.diff(self.starts)
        first_products = np.arange(int(product[0]), int(product[-1]) + height + 1, height)
        bounds = np.searchsorted(product, first_products).tolist()
        for first_product, (start, end) in zip(first_products, pairwise(bounds), strict=False):
            ids = number[start:end]
            rows = (product[start:end] - first_product) * width
            counts = ancestor_counts[ids]
            is_ancestor = np.zeros(height * width, bool)
            is_ancestor[np.repeat(rows, counts) + self.above[_ranges(self.starts[ids], counts)]] = True
            found[start:end] = is_ancestor[rows + ids]
        return found


def _ranges(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """`range(start, start + length)` for each, end to end."""
    offsets: NDArray[np.int64] = np.repeat(starts - lengths.cumsum() + lengths, lengths)
    return offsets + np.arange(len(offsets))
