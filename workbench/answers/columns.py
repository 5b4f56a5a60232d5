"""One part of many products' labels, such as their tags or their traces, held so that verdicts are quick to apply."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.knowledge.verdicts import RuleBook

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
_MARK_OF = {"ok": Mark.OK, "limit": Mark.LIMIT, "avoid": Mark.AVOID}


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
class Column:
    links: Links
    # `term, ingredient`: what each term stands for, which may be nothing or several things.
    meanings: pl.DataFrame

    @classmethod
    def of_pairs(cls, product: pl.Series, ingredient: pl.Series, products: int) -> "Column":
        """Each ingredient is a term of its own."""
        pairs = pl.DataFrame({"product": product.cast(pl.Int32), "ingredient": ingredient}).sort("product")
        ingredients, term = numbered(pairs["ingredient"])
        links = Links(pairs["product"].to_numpy(), term, products, len(ingredients))
        return cls(links, ingredients.to_frame("ingredient").with_row_index("term"))

    def marks(self, rules: RuleBook, conditions: Sequence[str | None], wanted: Mark) -> Marks:
        """For each product, which of the wanted marks its ingredients have."""
        return self.links.gathered(self.term_marks(rules, conditions, wanted))

    def term_marks(self, rules: RuleBook, conditions: Sequence[str | None], wanted: Mark) -> Marks:
        ingredients, ingredient_of_row = self._ingredients
        of_ingredients = _marks(ingredients.to_list(), rules, conditions) & np.uint8(wanted.value)
        rows = np.flatnonzero(in_any_column(of_ingredients)[ingredient_of_row])
        found = np.zeros((self.links.terms, len(conditions)), np.uint8)
        terms = self.meanings["term"].to_numpy()[rows]
        np.bitwise_or.at(found, terms, of_ingredients[ingredient_of_row[rows]])
        return found

    def ingredients_on(self, products: Flags) -> pl.DataFrame:
        """`product, ingredient` for some of the products."""
        links = self.links.where(products[self.links.product])
        pairs = pl.DataFrame({"product": links.product, "term": links.term}).cast(pl.UInt32)
        return pairs.join(self.meanings, on="term").drop("term")

    @cached_property
    def _ingredients(self) -> tuple[pl.Series, Places]:
        return numbered(self.meanings["ingredient"])


def linked(lists: pl.Series) -> tuple[pl.Series, Links]:
    """The distinct terms in a list for each product, and the links to them. Null and empty items are left out."""
    items = lists.to_frame("item").with_row_index("product").explode("item").filter(pl.col("item") != "")
    terms, numbers = numbered(items["item"])
    return terms, Links(items["product"].to_numpy().astype(np.int32), numbers, len(lists), len(terms))


def numbered(texts: pl.Series) -> tuple[pl.Series, Places]:
    """The distinct texts, and the place of each text among them."""
    coded = texts.cast(pl.Categorical(pl.Categories.random()))
    return coded.dtype.categories.to_series(), coded.to_physical().to_numpy()  # type: ignore[attr-defined]


def _marks(ingredients: Sequence[str], rules: RuleBook, conditions: Sequence[str | None]) -> Marks:
    """For the condition None, an ingredient with any verdict at all is marked as ok."""
    columns = {condition: column for column, condition in enumerate(conditions)}
    marks = np.full((len(ingredients), len(conditions)), Mark.UNSCORED.value, np.uint8)
    for row, ingredient in enumerate(ingredients):
        verdicts = rules.verdicts(ingredient)
        if verdicts and None in columns:
            marks[row, columns[None]] = Mark.OK
        for condition, rule in verdicts.items():
            if condition in columns:
                marks[row, columns[condition]] = _MARK_OF[rule.verdict]
    return marks
