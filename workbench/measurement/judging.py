"""What the app would make of one rack of products, under one state of knowledge."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from workbench.answers.answer import Method
from workbench.answers.bulk import answering
from workbench.answers.bulk.columns import INGREDIENT, Flags, Mark, Marks, has
from workbench.answers.bulk.labels import Labels
from workbench.answers.bulk.tags import TagMeanings, Tags
from workbench.knowledge.state import Knowledge
from workbench.measurement.order import Integers
from workbench.measurement.shelf import KeptLabels, Rack

# The coverage buckets of a served product.
SERVED = ("no_ingredients", "unnamed", "unscored", "answerable")


@dataclass(frozen=True, eq=False)
class JudgedRack:
    """One pass over the products does for every condition, so all are judged and kept."""

    rack: Rack
    kept_labels: KeptLabels
    # The measurement's, with what each tag means.
    totals: pl.DataFrame
    knowledge: Knowledge
    method: Method
    # For every condition, where they were cheaper to come by than by judging all the products.
    known_answers: answering.Answers | None = None
    known_marks: Marks | None = None

    def after_deciding_on(self, barcodes: Collection[str], knowledge: Knowledge) -> "JudgedRack":
        """Under knowledge that differs only in the decisions on these products, which alone are judged again."""
        # Nobody may ever ask for this rack's answers, so they are not worked out just to be carried over.
        earlier = vars(self).get("_answers", self.known_answers)
        marks = vars(self).get("_marks", self.known_marks)
        if earlier is not None:
            earlier = answering.after_deciding_on(barcodes, earlier, self.kept_labels.read(), knowledge, self.method)
        return replace(self, knowledge=knowledge, known_answers=earlier, known_marks=marks)

    def answers(self, conditions: Sequence[str]) -> answering.Answers:
        if set(conditions) <= set(self.knowledge.rule_book.conditions):
            return self._answers.only(conditions)
        return self._judge(conditions, self._tags.marks(self.knowledge.rule_book, conditions))

    def settled(self, condition: str) -> Flags:
        """The products to which the app can already say no."""
        settled: Flags = self.answers([condition]).answer[:, 0] == answering.AVOID
        return settled

    def in_doubt_without_gaps(self, condition: str, products: Integers) -> Flags:
        """For some products, in ascending order: whether a doubt would keep it `unknown` if all its gaps were `ok`.

        That takes reading each whole label, so a product is looked at only when it is asked about, and only once.
        """
        conditions = self.knowledge.rule_book.conditions
        if condition not in conditions:
            return self._doubted_anyway([condition], products)[:, 0]
        looked_at, doubted = self._doubts_without_gaps
        new = products[~looked_at[products]]
        doubted[new] = self._doubted_anyway(conditions, new)
        looked_at[new] = True
        found: Flags = doubted[products, conditions.index(condition)]
        return found

    def buckets(self, condition: str | None, avoid_settles: bool) -> Integers:
        """Each product's place in SERVED. From the last bucket to the first, so that the first that fits is kept."""
        marks = self._marks_for(condition)
        buckets = np.full(len(marks), SERVED.index("answerable"))
        buckets[has(marks, Mark.UNSCORED)] = SERVED.index("unscored")
        buckets[has(marks, Mark.UNNAMED)] = SERVED.index("unnamed")
        # A label of nothing but ignored words says nothing about the product.
        buckets[~has(marks, INGREDIENT | Mark.UNNAMED)] = SERVED.index("no_ingredients")
        if avoid_settles and condition:
            buckets[self.settled(condition)] = SERVED.index("answerable")
        return buckets

    def read_labels(self) -> Labels | None:
        """They are read only if they can change an answer, and only once."""
        tells_more = self.method.read_labels and self.kept_labels.have_evidence
        knowledge = self.knowledge
        if tells_more or knowledge.rule_book.whens or knowledge.corrections or knowledge.given_answers:
            return self.kept_labels.read()
        return None

    @cached_property
    def _tags(self) -> Tags:
        own = self.rack.own_tags
        named = self.totals.select("tag", "ingredient", "ignored", "parts", "traces")[own.rows]
        return Tags(TagMeanings.of(named, self.knowledge.taxonomy), own.counted, own.implied)

    @cached_property
    def _marks(self) -> Marks:
        """A column for each condition, and a last one for any."""
        if self.known_marks is not None:
            return self.known_marks
        rules = self.knowledge.rule_book
        return self._tags.marks(rules, [*rules.conditions, None])

    def _marks_for(self, condition: str | None) -> Marks:
        known = [*self.knowledge.rule_book.conditions, None]
        if condition in known:
            return self._marks[:, known.index(condition)]
        return self._tags.marks(self.knowledge.rule_book, [condition])[:, 0]

    @cached_property
    def _answers(self) -> answering.Answers:
        if self.known_answers is not None:
            return self.known_answers
        conditions = self.knowledge.rule_book.conditions
        return self._judge(conditions, self._marks[:, : len(conditions)])

    @cached_property
    def _doubts_without_gaps(self) -> tuple[Flags, Flags]:
        """Which products have been looked at, and what was found for each condition."""
        products = self.rack.products.height
        return np.zeros(products, bool), np.zeros((products, len(self.knowledge.rule_book.conditions)), bool)

    def _doubted_anyway(self, conditions: Sequence[str], products: Integers) -> Flags:
        if not len(products):
            return np.zeros((0, len(conditions)), bool)
        tags, labels = self._tags.of_products(products), self.read_labels()
        marks = tags.marks(self.knowledge.rule_book, conditions)
        own_labels = Labels(labels.rows[products]) if labels else None
        found = answering.judge(tags, marks, own_labels, conditions, self.knowledge, self.method, gaps_are_ok=True)
        doubted: Flags = (found.answer == answering.UNKNOWN) & (found.by_tags != answering.UNKNOWN)
        return doubted

    def _judge(self, conditions: Sequence[str], marks: Marks) -> answering.Answers:
        labels = self.read_labels() if conditions else None
        return answering.judge(self._tags, marks, labels, conditions, self.knowledge, self.method)

    def __getstate__(self) -> dict[str, Any]:
        """A kernel gets what has been judged. The links to the tags are large, and quick to make again."""
        return {name: value for name, value in vars(self).items() if name != "_tags"}
