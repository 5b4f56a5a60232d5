"""The products that carry demand, with their tags as row numbers of the totals."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from workbench import notices
from workbench.answers.bulk import lists
from workbench.answers.bulk.columns import Flags, Links
from workbench.answers.bulk.labels import Labels
from workbench.answers.counting import Counting
from workbench.answers.reading import Held
from workbench.errors import UsageError
from workbench.figures import counted
from workbench.files.stamps import Stamp
from workbench.knowledge.taxonomy import Taxonomy
from workbench.measurement.order import Integers
from workbench.sources.catalog import EVIDENCE, Catalog
from workbench.sources.compacting import compacted
from workbench.sources.queries import LABELS, Queries, Scope

# Each product's row, ascending, beside the row of each of its tags.
Edges = tuple[Integers, Integers]
# A rack has millions of edges, and a desk keeps them all day, so its rows are small numbers.
ROW: type[np.signedinteger[Any]] = np.int32
# A pair of rows is sorted as one number, with this many bits for the second.
_ROW_BITS = 32


class OwnTags(NamedTuple):
    # The rows of the totals that a rack has. A link's term is a place among them.
    rows: Integers
    counted: Links
    implied: Links


@dataclass(frozen=True, eq=False)
class Rack:
    """Some served products and their tags, once each."""

    products: pl.DataFrame
    # The printed tags and the stored ones.
    stored: Edges
    # For each of those: whether it is on the product's printed list, and whether it does not count.
    printed: Flags
    implied: Flags

    def recounted(self, tags: pl.Series, counting: Counting, files: Taxonomy) -> "Rack":
        """Under other taxonomy files, in which other tags may lie above each other."""
        links = Links(*self.stored, self.products.height, len(tags))
        return replace(self, implied=lists.implied(tags, links, self.printed, counting, files))

    @cached_property
    def counted(self) -> Edges:
        """The stored tags without the implied ones."""
        if not self.implied.any():
            return self.stored
        product, tag = self.stored
        return product[~self.implied], tag[~self.implied]

    @cached_property
    def demand(self) -> pl.DataFrame:
        """`barcode, seed, live`"""
        live = pl.col("live") if "live" in self.products else pl.lit(0, pl.Int64)
        return self.products.select("barcode", "seed", live=live)

    def only(self, products: Integers) -> "Rack":
        """Some of the products, by their ascending rows."""
        new_rows = np.full(self.products.height, -1, ROW)
        new_rows[products] = np.arange(len(products))
        product, tag = new_rows[self.stored[0]], self.stored[1]
        kept = product >= 0
        return Rack(self.products[products], (product[kept], tag[kept]), self.printed[kept], self.implied[kept])

    @cached_property
    def own_tags(self) -> OwnTags:
        """A rack has few of a large catalog's tags, so after a decision only those are looked at again."""
        product, tag = self.stored
        is_used = np.bincount(tag) > 0
        rows, place_of_row = np.flatnonzero(is_used), (np.cumsum(is_used) - 1).astype(ROW)
        links = Links(product, place_of_row[tag], self.products.height, len(rows))
        counted = Links(self.counted[0], links.term[~self.implied], links.products, links.terms)
        return OwnTags(rows, counted, links.where(self.implied))

    def __getstate__(self) -> dict[str, Any]:
        """For a kernel: without what is derived, and with the number of each product's tags in place of its rows."""
        product, tag = self.stored
        lengths = np.bincount(product, minlength=self.products.height).astype(ROW)
        return {"products": self.products, "stored": (lengths, tag), "printed": self.printed, "implied": self.implied}

    def __setstate__(self, state: dict[str, Any]) -> None:
        lengths, tag = state["stored"]
        vars(self).update(state, stored=(np.repeat(np.arange(len(lengths), dtype=ROW), lengths), tag))


class KeptLabels:
    """Some products' labels. Ranking needs none, so they are read when first asked for, and then kept."""

    def __init__(self, catalog: Catalog, barcodes: pl.Series) -> None:
        self._catalog = catalog
        self.barcodes = barcodes
        self._labels: Labels | None = None
        self._stamp: Stamp | None = None
        self.have_evidence = has_evidence(catalog)

    @property
    def are_read(self) -> bool:
        return self._labels is not None

    def read(self) -> Labels:
        if self._labels is None:
            with self._catalog.transaction() as view:
                self.keep(label_rows(self.barcodes, Queries(view, Scope())))
        assert self._labels is not None
        return self._labels

    def held(self) -> list[Held]:
        """What has been read, so that `read_labels` need not ask a file for it again."""
        if self._labels is None:
            return []
        return [Held(self._labels.rows, self._stamp)]

    def keep(self, read: Held) -> None:
        wanted = self.barcodes.to_frame("barcode")
        self._labels = Labels(wanted.join(read.rows, on="barcode", how="left", maintain_order="left"))
        self._stamp = read.stamp


def has_evidence(catalog: Catalog) -> bool:
    """Whether a label can tell more than its tags do."""
    return not {*EVIDENCE, "ingredients_text"}.isdisjoint(catalog.columns())


def label_rows(barcodes: pl.Series, queries: Queries) -> Held:
    rows = pl.DataFrame(schema=LABELS)
    if len(barcodes):
        notices.progress(f"Reading {counted(len(barcodes), 'label')}")
        rows = queries.labels(barcodes.to_list())
    # These two are most of a label's size, so they are held as numbers.
    rows = rows.cast(dict.fromkeys(("tags", "printed"), pl.List(pl.Categorical)))
    return Held(compacted(rows), queries.view.stamp)


@dataclass(frozen=True, eq=False)
class Stock:
    """The served products with the highest seeds. Some may be looked-up ones, so that a refresh can keep them all."""

    rack: Rack
    # How many of them the shelf holds, beside the looked-up products.
    size: int
    # How many served products have each seed.
    seeds: pl.DataFrame


@dataclass(frozen=True, eq=False)
class Shelf:
    # Every looked-up product, served or not: `barcode, before, now, live, seed, problem`.
    matches: pl.DataFrame
    # Those of them that are served, in the same order.
    looked_up: Rack
    looked_up_labels: KeptLabels
    # If the highest seeds were asked for: the stock, and the rows in it of the products that nobody looked up.
    stock: Stock | None
    other_rows: Integers
    other_labels: KeptLabels

    @classmethod
    def of(cls, catalog: Catalog, matches: pl.DataFrame, looked_up: Rack, stock: Stock | None) -> "Shelf":
        barcodes = looked_up.products["barcode"]
        other_rows, other_barcodes = np.zeros(0, np.int64), barcodes.clear()
        if stock:
            stocked = stock.rack.products["barcode"]
            other_rows = np.flatnonzero(~stocked.is_in(barcodes.implode()).to_numpy())[: stock.size]
            other_barcodes = stocked.gather(other_rows)
        labels, other_labels = KeptLabels(catalog, barcodes), KeptLabels(catalog, other_barcodes)
        return cls(matches, looked_up, labels, stock, other_rows, other_labels)

    @property
    def seeds(self) -> pl.DataFrame | None:
        return self.stock.seeds if self.stock else None

    def held_labels(self) -> list[Held]:
        return [*self.looked_up_labels.held(), *self.other_labels.held()]

    def stocked(self) -> tuple[Rack, pl.DataFrame]:
        if self.stock is None:
            raise UsageError("This needs the shelf. Measure with workbench.measure(..., shelf=True).")
        return self.stock.rack, self.stock.seeds

    def recounted(self, tags: pl.Series, counting: Counting, files: Taxonomy) -> "Shelf":
        stock = self.stock
        if stock:
            stock = replace(stock, rack=stock.rack.recounted(tags, counting, files))
        return replace(self, looked_up=self.looked_up.recounted(tags, counting, files), stock=stock)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "edges"}

    @cached_property
    def others(self) -> Rack:
        """The shelf's products that nobody looked up."""
        stock, _ = self.stocked()
        return stock.only(self.other_rows)

    @cached_property
    def products(self) -> pl.DataFrame:
        """The `seed, live, before, now` of each. The looked-up products come first."""
        looked_up = self.looked_up.products.select("seed", "live", "before", "now")
        return pl.concat([looked_up, self.others.products.select("seed")], how="diagonal").fill_null(0)

    @property
    def edges(self) -> Edges:
        """The tags that count, on `products`."""
        (product, tag), (other_product, other_tag) = self.looked_up.counted, self.others.counted
        other_product = other_product + self.looked_up.products.height
        return np.concatenate([product, other_product]), np.concatenate([tag, other_tag])


def with_rows_for(tags: pl.Series, totals: pl.DataFrame) -> pl.DataFrame:
    """The totals, with an empty row at the end for each of these tags that they lack."""
    tags = tags.unique()
    present = totals["tag"].filter(totals["tag"].is_in(tags.implode()))
    new = tags.filter(~tags.is_in(present.implode())).sort()
    if new.is_empty():
        return totals
    return pl.concat([totals, compacted(new.to_frame())], how="diagonal", rechunk=True).fill_null(0)


def distinct(left: Integers, right: Integers) -> Edges:
    """Each pair once, in order."""
    pairs = np.sort(left.astype(np.int64) << _ROW_BITS | right)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    return pairs >> _ROW_BITS, pairs & (2**_ROW_BITS - 1)


def summed(places: Integers, values: Integers, length: int) -> Integers:
    """Like a weighted bincount, but in whole numbers, which stay exact."""
    totals = np.zeros(length, np.int64)
    np.add.at(totals, places, values)
    return totals
