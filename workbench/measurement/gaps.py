"""Which gaps each product of the shelf has, and so which coverage bucket it falls in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from workbench.measurement.naming import Naming
from workbench.measurement.order import Integers
from workbench.measurement.shelf import Edges, Shelf, distinct


@dataclass(frozen=True, eq=False)
class ProductGaps:
    shelf: Shelf
    naming: Naming

    @cached_property
    def pairs(self) -> Edges:
        return self.among(self.shelf.edges)

    def among(self, edges: Edges) -> Edges:
        """Each product's row beside each of its gaps, once, however many spellings of the gap it stores."""
        product, tag = edges
        gap = self.naming.gap_of[tag]
        is_gap = gap >= 0
        return distinct(product[is_gap], gap[is_gap])

    @cached_property
    def _alone(self) -> dict[str, tuple[int, int]]:
        """For each gap that is some product's only one, the seed and live of those products."""
        product, gap = self.pairs
        alone = np.bincount(product)[product] == 1
        products = self.shelf.products[product[alone]].with_columns(tag=self.naming.gaps["tag"].gather(gap[alone]))
        return {tag: (seed, live) for tag, seed, live in products.group_by("tag").sum().iter_rows()}

    def only_gap(self, tags: pl.Series) -> tuple[Integers, Integers]:
        seed, live = np.array([self._alone.get(tag, (0, 0)) for tag in tags.to_list()], np.int64).reshape(-1, 2).T
        return seed, live

    @cached_property
    def buckets(self) -> pl.Series:
        """Of the shelf's looked-up products."""
        count = self.shelf.looked_up.products.height
        product, tag = self.shelf.looked_up.counted

        def has(condition: pl.Expr) -> np.ndarray:
            marked = self.naming.tags.select(condition.fill_null(False)).to_series().to_numpy()
            return np.bincount(product[marked[tag]], minlength=count) > 0

        # A label of nothing but ignored words says nothing about the product, so it cannot be answered.
        empty = ~has(pl.col("ingredient").is_not_null() | pl.col("queue").is_not_null())
        found = [empty, has(pl.col("queue") == "unnamed"), has(pl.col("queue") == "unscored")]
        return pl.Series(["no_ingredients", "unnamed", "unscored", "answerable"]).gather(np.select(found, [0, 1, 2], 3))
