"""The products that carry demand, with their tags as row numbers of the totals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from workbench.knowledge.taxonomy import Taxonomy
from workbench.measurement.order import Integers

# Each product's row, ascending, beside the row of each of its tags.
Edges = tuple[Integers, Integers]


@dataclass(frozen=True, eq=False)
class Rack:
    """Some served products and their tags, once each."""

    products: pl.DataFrame
    stored: Edges
    # The same without implied tags, where those are dropped.
    counted: Edges

    def counting(self, tags: pl.Series, implied_by: Taxonomy | None) -> "Rack":
        if implied_by is None:
            return Rack(self.products, self.stored, self.stored)
        known = tags.is_in(list(implied_by.entries)).arg_true()
        rows = dict(zip(tags.gather(known), known, strict=True))
        lineage = [(row, rows[up]) for key, row in rows.items() for up in implied_by.ancestors(key) if up in rows]
        ancestry = pl.LazyFrame(lineage, schema={"tag": pl.Int64, "above": pl.Int64}, orient="row")
        pairs = pl.LazyFrame({"product": self.stored[0], "tag": self.stored[1]})
        implied = pairs.join(ancestry, on="tag").select(pair=pl.col("product") * 2**32 + pl.col("above")).collect()
        stored = pl.Series(self.stored[0] << 32 | self.stored[1])
        kept = ~stored.is_in(implied["pair"].implode()).to_numpy()
        return Rack(self.products, self.stored, (self.stored[0][kept], self.stored[1][kept]))


@dataclass(frozen=True, eq=False)
class Shelf:
    looked_up: Rack
    # By seed. It may hold looked-up products too, so that a refresh can keep it as it is.
    stock: Rack
    size: int

    @cached_property
    def _others(self) -> Integers:
        looked_up = self.stock.products["barcode"].is_in(self.looked_up.products["barcode"].implode())
        return np.flatnonzero(~looked_up.to_numpy())[: self.size]

    @cached_property
    def products(self) -> pl.DataFrame:
        """The `seed` and `live` of each. The looked-up products come first."""
        others = self.stock.products.select("seed", live=pl.lit(0, pl.Int64))[self._others]
        return pl.concat([self.looked_up.products.select("seed", "live"), others])

    @cached_property
    def edges(self) -> Edges:
        places = np.full(self.stock.products.height, -1)
        places[self._others] = self.looked_up.products.height + np.arange(len(self._others))
        product, tag = places[self.stock.counted[0]], self.stock.counted[1]
        kept = product >= 0
        first = self.looked_up.counted
        return np.concatenate([first[0], product[kept]]), np.concatenate([first[1], tag[kept]])


def rack(products: pl.DataFrame, totals: pl.DataFrame, implied_by: Taxonomy | None) -> tuple[Rack, pl.DataFrame]:
    """From products with `tags`. The totals come back with an empty row for each tag that they lacked."""
    stored = products.select(tag="tags").with_row_index("product").explode("tag").filter(pl.col("tag") != "")
    pairs = stored.join(totals.select("tag").with_row_index("row"), on="tag", how="left")
    if pairs["row"].has_nulls():
        # With --drop-implied, an umbrella can be stored on many products and count on none.
        new = pairs.filter(pl.col("row").is_null()).select(pl.col("tag").unique().sort())
        return rack(products, pl.concat([totals, new], how="diagonal", rechunk=True).fill_null(0), implied_by)
    edges = distinct(pairs["product"].to_numpy().astype(np.int64), pairs["row"].to_numpy().astype(np.int64))
    return Rack(products.drop("tags"), edges, edges).counting(totals["tag"], implied_by), totals


def distinct(left: Integers, right: Integers) -> Edges:
    pairs = np.sort(left << 32 | right)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    return pairs >> 32, pairs & (2**32 - 1)


def summed(places: Integers, values: Integers, length: int) -> Integers:
    """Like a weighted bincount, but in whole numbers, which stay exact."""
    totals = np.zeros(length, np.int64)
    np.add.at(totals, places, values)
    return totals
