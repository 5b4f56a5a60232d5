"""The products that carry demand, with their tags as row numbers of the totals."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.errors import UsageError
from workbench.knowledge.taxonomy import Taxonomy
from workbench.measurement import naming
from workbench.measurement.order import Integers
from workbench.sources.implied import Ancestry

# Each product's row, ascending, beside the row of each of its tags.
Edges = tuple[Integers, Integers]


@dataclass(frozen=True, eq=False)
class Rack:
    """Some served products and their tags, once each."""

    products: pl.DataFrame
    stored: Edges
    # The same without implied tags, where those are dropped.
    counted: Edges
    # For each stored tag, whether the product's label prints it.
    printed: NDArray[np.bool_]

    @classmethod
    def of(cls, products: pl.DataFrame, pairs: pl.DataFrame, printed: pl.DataFrame | None = None) -> "Rack":
        """From pairs of a `product` and the `row` of a tag: those that are stored, and those that are printed."""
        edges = distinct(*(pairs[column].to_numpy().astype(np.int64) for column in ("product", "row")))
        is_printed = np.zeros(len(edges[0]), bool)
        if printed is not None and printed.height:
            key = pl.col("product").cast(pl.Int64) * 2**32 + pl.col("row")
            stored = pl.DataFrame({"product": edges[0], "row": edges[1]}).select(key).to_series()
            is_printed = stored.is_in(printed.select(key).to_series().implode()).to_numpy()
        return cls(products, edges, edges, is_printed)

    def counting(self, tags: pl.Series, implied_by: Taxonomy | None) -> "Rack":
        if implied_by is None:
            return replace(self, counted=self.stored)
        (product, tag), ancestry = self.stored, Ancestry.of(implied_by.lineages)
        number = naming.places(tags, pl.Series(ancestry.ids, dtype=pl.String))[tag]
        is_id = number >= 0
        kept = ~is_id
        kept[is_id] = ancestry.counted(product[is_id], number[is_id], self.printed[is_id])
        return replace(self, counted=(product[kept], tag[kept]))


@dataclass(frozen=True, eq=False)
class Shelf:
    # Every looked-up product, served or not: `barcode, before, now, live, seed, problem`.
    matches: pl.DataFrame
    # Those of them that are served, in the same order.
    looked_up: Rack
    # The highest seeds, if they were asked for. Some may be looked-up products, so that a refresh can keep them all.
    stock: Rack | None = None
    size: int = 0
    # How many served products have each seed. It comes with the stock.
    seeds: pl.DataFrame | None = None

    def stocked(self) -> tuple[Rack, pl.DataFrame]:
        if self.stock is None or self.seeds is None:
            raise UsageError("This needs the shelf. Measure with workbench.measure(..., shelf=True).")
        return self.stock, self.seeds

    def counting(self, tags: pl.Series, implied_by: Taxonomy) -> "Shelf":
        stock = self.stock and self.stock.counting(tags, implied_by)
        return replace(self, looked_up=self.looked_up.counting(tags, implied_by), stock=stock)

    @cached_property
    def _others(self) -> Integers:
        looked_up = self.stocked()[0].products["barcode"].is_in(self.looked_up.products["barcode"].implode())
        return np.flatnonzero(~looked_up.to_numpy())[: self.size]

    @cached_property
    def products(self) -> pl.DataFrame:
        """The `seed, live, before, now` of each. The looked-up products come first."""
        others = self.stocked()[0].products.select("seed")[self._others]
        return pl.concat(
            [self.looked_up.products.select("seed", "live", "before", "now"), others], how="diagonal"
        ).fill_null(0)

    @cached_property
    def edges(self) -> Edges:
        stock, first = self.stocked()[0], self.looked_up.counted
        places = np.full(stock.products.height, -1)
        places[self._others] = self.looked_up.products.height + np.arange(len(self._others))
        product, tag = places[stock.counted[0]], stock.counted[1]
        kept = product >= 0
        return np.concatenate([first[0], product[kept]]), np.concatenate([first[1], tag[kept]])


def with_rows_for(tags: pl.Series, totals: pl.DataFrame) -> pl.DataFrame:
    """The totals, with an empty row at the end for each of these tags that they lack."""
    tags = tags.unique()
    new = tags.filter(~tags.is_in(totals["tag"].filter(totals["tag"].is_in(tags.implode())).implode())).sort()
    return pl.concat([totals, new.to_frame()], how="diagonal", rechunk=True).fill_null(0) if len(new) else totals


def distinct(left: Integers, right: Integers) -> Edges:
    pairs = np.sort(left << 32 | right)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    return pairs >> 32, pairs & (2**32 - 1)


def summed(places: Integers, values: Integers, length: int) -> Integers:
    """Like a weighted bincount, but in whole numbers, which stay exact."""
    totals = np.zeros(length, np.int64)
    np.add.at(totals, places, values)
    return totals
