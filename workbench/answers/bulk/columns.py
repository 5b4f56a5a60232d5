"""One part of many products' labels, such as their tags or their traces, held so that verdicts are quick to apply."""

import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.knowledge.caution import Verdict
from workbench.knowledge.verdicts import RuleBook
from workbench.reader.bulk.texts import numbered

Flags = NDArray[np.bool_]
Places = NDArray[np.integer]
# A row for each product or term, and a column for each condition. Each cell is a sum of `Mark`s.
Marks = NDArray[np.uint8]
MEANINGS = pl.Schema({"term": pl.UInt32, "ingredient": pl.String})


class Mark(IntFlag):
    OK = 1
    LIMIT = 2
    AVOID = 4
    UNSCORED = 8
    UNNAMED = 16


INGREDIENT = Mark.OK | Mark.LIMIT | Mark.AVOID | Mark.UNSCORED
CAUTIOUS = Mark.LIMIT | Mark.AVOID
_MARK_OF = {Verdict.OK: Mark.OK.value, Verdict.LIMIT: Mark.LIMIT.value, Verdict.AVOID: Mark.AVOID.value}


def has(marks: Marks, wanted: Mark) -> Flags:
    """Whether there is any of the wanted marks."""
    return np.bitwise_and(marks, wanted.value).astype(bool)


def in_any_column(table: Marks | Flags) -> Flags:
    """For each row, whether it has anything for any condition."""
    return np.asarray(table.any(axis=1))


@dataclass(frozen=True, eq=False)
class Links:
    """Which product has which term. A term is a tag or a phrase, known by its number. Products ascend."""

    product: Places
    term: Places
    products: int
    terms: int

    def where(self, kept: Flags) -> "Links":
        return Links(self.product[kept], self.term[kept], self.products, self.terms)

    def pairs(self, kept: Flags) -> pl.DataFrame:
        """`product, term` for a few of the links."""
        places = np.flatnonzero(kept)
        return pl.DataFrame({"product": self.product[places], "term": self.term[places]}).cast(pl.UInt32)

    def of_products(self, places: Places) -> "Links":
        """Only those of some products, which are numbered afresh. The places ascend."""
        starts, ends = (
            np.searchsorted(self.product, places.astype(self.product.dtype), side) for side in ("left", "right")
        )
        sizes = ends - starts
        product = np.repeat(np.arange(len(places), dtype=np.int32), sizes)
        within_product = np.arange(len(product)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return Links(product, self.term[starts[product] + within_product], len(places), self.terms)

    def gathered(self, of_terms: Marks) -> Marks:
        """For each product, all the marks that its terms have."""
        conditions = of_terms.shape[1]
        # Eight conditions' marks fit in one 64-bit number, and are then combined in one pass.
        packed = np.pad(of_terms, ((0, 0), (0, -conditions % 8))).view(np.uint64)
        found = np.zeros((self.products, packed.shape[1]), np.uint64)
        for column in range(packed.shape[1]):
            if packed[:, column].any() and len(self.term):
                linked = np.ascontiguousarray(packed[:, column]).take(self.term)
                found[self.product[self._firsts], column] = np.bitwise_or.reduceat(linked, self._firsts)
        return found.view(np.uint8)[:, :conditions]

    @cached_property
    def _firsts(self) -> Places:
        """The place of each product's first link."""
        return np.flatnonzero(np.diff(self.product, prepend=-1))


@dataclass(frozen=True, eq=False)
class LabelColumn:
    links: Links
    # `term, ingredient`: what each term stands for, which may be nothing or several things.
    meanings: pl.DataFrame

    def marks(self, rules: RuleBook, conditions: Sequence[str | None], wanted: Mark) -> Marks:
        """For each product, which of the wanted marks its ingredients have."""
        if self.meanings.is_empty() or not len(self.links.term):
            return np.zeros((self.links.products, len(conditions)), np.uint8)
        return self.links.gathered(self.term_marks(rules, conditions, wanted))

    def term_marks(self, rules: RuleBook, conditions: Sequence[str | None], wanted: Mark) -> Marks:
        return self.spread(marks_of(self.ingredients, rules, conditions), wanted)

    @property
    def ingredients(self) -> list[str]:
        """The distinct ones."""
        return self._ingredients[0]

    def spread(self, of_ingredients: Marks, wanted: Mark) -> Marks:
        """From marks for each of `ingredients`, the wanted ones that each term has."""
        _, ingredient_of_row = self._ingredients
        of_ingredients = of_ingredients & np.uint8(wanted.value)
        rows = np.flatnonzero(in_any_column(of_ingredients)[ingredient_of_row])
        found = np.zeros((self.links.terms, of_ingredients.shape[1]), np.uint8)
        terms = self.meanings["term"].to_numpy()[rows]
        np.bitwise_or.at(found, terms, of_ingredients[ingredient_of_row[rows]])
        return found

    def products_with(self, terms: pl.DataFrame) -> pl.DataFrame:
        """From some rows that each have a `term`, a row for each `product` that has that term."""
        is_wanted = np.zeros(self.links.terms, bool)
        is_wanted[terms["term"].to_numpy()] = True
        return self.links.pairs(is_wanted.take(self.links.term)).join(terms, on="term")

    def ingredients_on(self, products: Flags) -> pl.DataFrame:
        """`product, ingredient` for some of the products."""
        pairs = self.links.pairs(products.take(self.links.product))
        return pairs.join(self.meanings, on="term").drop("term")

    @cached_property
    def _ingredients(self) -> tuple[list[str], Places]:
        ingredients, places = numbered(self.meanings["ingredient"])
        return ingredients.to_list(), places


def linked(lists: pl.Series) -> tuple[pl.Series, Links]:
    """The distinct terms in a list for each product, and the links to them. Null and empty items are left out."""
    items = lists.to_frame("item").with_row_index("product").explode("item").filter(pl.col("item") != "")
    terms, numbers = numbered(items["item"])
    return terms, Links(items["product"].to_numpy().astype(np.int32), numbers, len(lists), len(terms))


class _MarkRows(dict[str, bytes]):
    """Each ingredient's marks under one rule book, filled on demand: a byte for each of `columns`."""

    def __init__(self, rules: RuleBook) -> None:
        self._rules = weakref.proxy(rules)
        # After the conditions come None, for which any verdict at all is marked as ok, and one that has no rule.
        self.columns = [*rules.conditions, None]
        self._unscored = bytes([Mark.UNSCORED]) * (len(self.columns) + 1)

    def __missing__(self, ingredient: str) -> bytes:
        row = bytearray(self._unscored)
        for condition, rule in self._rules.verdicts(ingredient).items():
            row[self._places[condition]] = _MARK_OF[rule.verdict]
            row[self._places[None]] = _MARK_OF[Verdict.OK]
        self[ingredient] = bytes(row)
        return self[ingredient]

    @cached_property
    def _places(self) -> dict[str | None, int]:
        return {condition: place for place, condition in enumerate(self.columns)}

    def table(self, ingredients: Sequence[str], conditions: Sequence[str | None]) -> Marks:
        rows = np.frombuffer(b"".join(map(self.__getitem__, ingredients)), np.uint8).reshape(-1, len(self._unscored))
        return rows[:, [self._places.get(condition, len(self.columns)) for condition in conditions]]


_MARK_ROWS: weakref.WeakKeyDictionary[RuleBook, _MarkRows] = weakref.WeakKeyDictionary()


def marks_of(ingredients: Sequence[str], rules: RuleBook, conditions: Sequence[str | None]) -> Marks:
    if rules not in _MARK_ROWS:
        _MARK_ROWS[rules] = _MarkRows(rules)
    return _MARK_ROWS[rules].table(ingredients, conditions)
