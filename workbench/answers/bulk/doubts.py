"""What `doubts.py` finds on one label, for many labels and conditions at once.

A finding is a row: the `product`, the `column` of the condition, an `ingredient` or null, and the answer that the
product then has `at_least`, held as its caution.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.answers.bulk.columns import Flags, LabelColumn, Mark, has, in_any_column, marks_of
from workbench.answers.bulk.labels import EvidenceColumns, Labels
from workbench.answers.doubts import Kind
from workbench.answers.evidence import evidence_under
from workbench.answers.meanings import NameMeanings
from workbench.knowledge.caution import ANSWER_CAUTION, CAUTIOUS, Answer
from workbench.knowledge.state import Knowledge

_LIMIT, _UNKNOWN = ANSWER_CAUTION[Answer.LIMIT], ANSWER_CAUTION[Answer.UNKNOWN]
FINDINGS = pl.Schema({"product": pl.UInt32, "column": pl.UInt32, "ingredient": pl.String, "at_least": pl.Int8})
# For a name on a label and a condition: an `allergen` that it stands for, and the cautious `ingredient` that tells
# against the product. That is the allergen itself, or a member of it.
_CAUTIOUS_MEANINGS = pl.Schema(
    {"name": pl.String, "column": pl.UInt32, "allergen": pl.String, "ingredient": pl.String, "verdict": pl.Int8}
)
# Gives the pairs of an allergen and an ingredient that a name stands for.
Interpretation = Callable[[NameMeanings, str], Iterable[tuple[str, str]]]


@dataclass(frozen=True, eq=False)
class Inspections:
    """Many labels beside what their tags say."""

    # A row for each product, and a column for each condition.
    by_tags: NDArray[np.int8]
    # The ingredients of the tags that count.
    contained: LabelColumn
    conditions: Sequence[str]
    knowledge: Knowledge

    def doubts(self, evidence: EvidenceColumns) -> Iterator[tuple[Kind, pl.DataFrame]]:
        yield "declared", self._declared(evidence.declared)
        yield "text", self._in_text(evidence.in_text)
        yield "unread", self._of_whole_labels(evidence.unread)
        yield "cut", self._of_whole_labels(evidence.cut)

    def implied(self, dropped: LabelColumn, labels: Labels | None) -> pl.DataFrame:
        """For the stored tags that do not count. Without `labels`, no product has a printed list or a text."""
        found = self._against_tags(self._cautious(dropped, _as_itself)).filter(pl.col("by_tags") <= _LIMIT)
        if labels and found.height:
            found = found.with_columns(is_class=False).with_row_index("row")
            has_label = (labels.has_text | labels.has_any("printed"))[found["product"].to_numpy()]
            found = found.filter(~pl.col("row").is_in(self._accounted_by_a_tag(found.filter(has_label))))
        return _findings(found, pl.lit(_UNKNOWN))

    def avoided_traces(self, traces: Iterable[LabelColumn]) -> pl.DataFrame:
        found = pl.concat(self._cautious(column, _as_trace) for column in traces)
        verdicts = [ANSWER_CAUTION[self.knowledge.trace_verdict(name)] for name in self.conditions]
        return _findings(found, pl.Series(verdicts, dtype=pl.Int8).gather(found["column"]))

    def _in_text(self, named: LabelColumn) -> pl.DataFrame:
        found = self._against_tags(self._cautious(named, _in_recipe))
        return _findings(found.filter(pl.col("by_tags") <= _LIMIT), pl.lit(_UNKNOWN))

    def _of_whole_labels(self, products: Flags) -> pl.DataFrame:
        product, column = np.nonzero((self.by_tags <= _LIMIT) & products[:, np.newaxis])
        found = pl.DataFrame({"product": product, "column": column}).with_columns(ingredient=None)
        return _findings(found, pl.lit(_UNKNOWN))

    def _declared(self, declared: Iterable[LabelColumn]) -> pl.DataFrame:
        found = self._against_tags(pl.concat(self._cautious(column, _as_declared) for column in declared))
        is_member = pl.col("ingredient") != pl.col("allergen")
        found = found.filter(~is_member | (pl.col("by_tags") <= _LIMIT))
        found = found.with_columns(is_class=is_member).with_row_index("row")

        by_a_tag = self._accounted_by_a_tag(found)
        by_an_owner = self._accounted(found.select("row", "allergen", "is_class", source="owners").explode("source"))
        is_accounted = pl.col("row").is_in(by_a_tag) & (pl.col("owners").is_null() | pl.col("row").is_in(by_an_owner))
        found = found.filter(~is_accounted)

        # A class that is doubted for its own verdict is not doubted for its members too.
        by_itself = found.filter(~pl.col("is_class"))
        by_members = found.filter("is_class").join(by_itself, on=["product", "column", "allergen"], how="anti")
        return pl.concat([_findings(by_itself, pl.col("verdict")), _findings(by_members, pl.lit(_UNKNOWN))])

    def _accounted_by_a_tag(self, found: pl.DataFrame) -> pl.Series:
        in_question = np.zeros(len(self.by_tags), bool)
        in_question[found["product"].to_numpy()] = True
        tags = self.contained.ingredients_on(in_question).rename({"ingredient": "source"})
        return self._accounted(found.select("row", "product", "allergen", "is_class").join(tags, on="product"))

    def _accounted(self, pairs: pl.DataFrame) -> pl.Series:
        """The rows in which a `source` is made of the allergen; or, for a class, of any member of it."""
        evidence = evidence_under(self.knowledge)
        distinct = pairs.select("source", "allergen", "is_class").drop_nulls().unique()
        accounting = []
        for source, allergen, is_class in distinct.rows():
            wanted = [allergen, *evidence.members(allergen)] if is_class else [allergen]
            accounting.append(any(evidence.accounts_for(source, each) for each in wanted))
        accounted = distinct.filter(pl.Series(accounting, dtype=pl.Boolean))
        return pairs.join(accounted, on=accounted.columns, how="semi")["row"].implode()

    def _against_tags(self, found: pl.DataFrame) -> pl.DataFrame:
        """Those that are more cautious than the answer that the tags give."""
        by_tags = self.by_tags[found["product"].to_numpy(), found["column"].to_numpy()]
        return found.with_columns(by_tags=pl.Series(by_tags)).filter(pl.col("verdict") > pl.col("by_tags"))

    def _cautious(self, column: LabelColumn, interpret: Interpretation) -> pl.DataFrame:
        """Each product's cautious meanings in one part of the labels, with the `owners` of their names."""
        evidence = evidence_under(self.knowledge)
        names = column.ingredients
        marks = marks_of(names, self.knowledge.rule_book, self.conditions)
        is_class = np.array([bool(evidence.members(name)) for name in names], bool)
        may_be_cautious = has(marks, Mark.LIMIT | Mark.AVOID | Mark.UNSCORED) | is_class[:, np.newaxis]
        rows = []
        if in_any_column(may_be_cautious).any():
            for place, condition in enumerate(self.conditions):
                meanings = NameMeanings(condition, self.knowledge)
                for name in (names[row] for row in np.flatnonzero(may_be_cautious[:, place]).tolist()):
                    for allergen, ingredient in interpret(meanings, name):
                        if (verdict := meanings.verdict(ingredient)) in CAUTIOUS:
                            rows.append((name, place, allergen, ingredient, ANSWER_CAUTION[Answer(verdict)]))
        cautious = pl.DataFrame(rows, _CAUTIOUS_MEANINGS, orient="row")
        terms = column.meanings.rename({"ingredient": "name"}).join(cautious, on="name")
        if "owners" not in terms.columns:
            terms = terms.with_columns(owners=pl.lit(None, pl.List(pl.String)))
        return column.products_with(terms).select("product", "column", "allergen", "ingredient", "verdict", "owners")


def _in_recipe(meanings: NameMeanings, name: str) -> Iterable[tuple[str, str]]:
    return ((each, each) for each in meanings.in_recipe(name))


def _as_itself(meanings: NameMeanings, name: str) -> Iterable[tuple[str, str]]:
    return [(name, name)]


def _as_trace(meanings: NameMeanings, name: str) -> Iterable[tuple[str, str]]:
    return ((each, each) for each in meanings.avoided_in_trace(name))


def _as_declared(meanings: NameMeanings, name: str) -> Iterator[tuple[str, str]]:
    for allergen in meanings.as_declared(name):
        yield allergen, allergen
        yield from ((allergen, member) for member in meanings.evidence.members(allergen))


def _findings(found: pl.DataFrame, at_least: pl.Expr | pl.Series) -> pl.DataFrame:
    return found.with_columns(at_least=at_least).select(*FINDINGS).cast(FINDINGS)
