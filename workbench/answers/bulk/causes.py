"""What `causes.py` says of one product, for many at once. A test holds the two to the same result.

A candidate is a row: the `product`, the `column` of the condition, the `kind` of cause as its place among the kinds,
an `ingredient` or else a `name`, and the answer that it would give `alone`, held as its caution.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from workbench.answers import causes
from workbench.answers.answer import Method, answer_for
from workbench.answers.bulk.answering import (
    AVOID,
    LIMIT,
    OK,
    UNKNOWN,
    Answers,
    decided_products,
    groups_with_other_verdicts,
    judge,
)
from workbench.answers.bulk.columns import (
    INGREDIENT,
    MEANINGS,
    Flags,
    LabelColumn,
    Links,
    Mark,
    Marks,
    Places,
    has,
    in_any_column,
    marks_of,
)
from workbench.answers.bulk.labels import Labels
from workbench.answers.bulk.tags import Tags
from workbench.answers.causes import KIND_ORDER, MOST_CAUSES, CauseKind
from workbench.knowledge.portions import CONDENSING_IDS, condensed_among
from workbench.knowledge.state import Knowledge
from workbench.language.tags import words
from workbench.reader.bulk.texts import numbered

CAUSE_COLUMNS = ("barcode", "condition", "rank", "kind", "name", "ingredient", "reason", "portion")
_CELL = {"product": pl.UInt32, "column": pl.UInt32}
_CANDIDATES = pl.Schema({**_CELL, "kind": pl.UInt8, "ingredient": pl.String, "name": pl.String, "alone": pl.Int8})
_TEXTS = dict.fromkeys(("kind", "name", "ingredient", "reason", "portion"), pl.String)
_CAUSES = pl.Schema({**_CELL, "rank": pl.UInt32, **_TEXTS})
_ADVICE = pl.Schema({"ingredient": pl.String, "column": pl.UInt32, "reason": pl.String, "portion": pl.String})


class Explainer:
    """What depends on the knowledge alone is worked out once, for all the batches."""

    def __init__(self, conditions: Sequence[str], knowledge: Knowledge, method: Method) -> None:
        self._conditions, self._knowledge, self._method = conditions, knowledge, method
        taxonomy = knowledge.taxonomy
        names = {"ingredient": list(taxonomy.entries), "label": [taxonomy.label(key) for key in taxonomy.entries]}
        self._names = pl.DataFrame(names, schema=dict.fromkeys(names, pl.String))
        columns = {condition: column for column, condition in enumerate(conditions)}
        advice = [
            (key, columns[condition], rule.reason or None, rule.portion or None)
            for key in taxonomy.entries
            for condition, rule in knowledge.rule_book.verdicts(key).items()
            if condition in columns and (rule.reason or rule.portion)
        ]
        self._advice = pl.DataFrame(advice, _ADVICE, orient="row")
        # For the products on which some verdicts are other ones.
        self._others: dict[Knowledge, Explainer] = {}

    def explained(self, rows: pl.DataFrame, known: pl.DataFrame | None = None) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The answers and their causes, for rows as `Queries.labels` gives them. `known` is as for `Tags.of`."""
        tags = Tags.of(rows, self._knowledge.taxonomy, self._method.counting, known)
        answers, found = self._explained(tags, Labels(rows))
        found = found.with_columns(
            barcode=rows["barcode"].gather(found["product"]),
            condition=pl.Series(self._conditions, dtype=pl.String).gather(found["column"]),
        )
        return answers.rows(rows["barcode"]), found.select(CAUSE_COLUMNS)

    def _explained(self, tags: Tags, labels: Labels) -> tuple[Answers, pl.DataFrame]:
        knowledge, conditions = self._knowledge, self._conditions
        marks = tags.marks(knowledge.rule_book, conditions)
        answers = judge(tags, marks, labels, conditions, knowledge, self._method, keep_findings=True)

        condensed = self._condensed(tags)
        candidates = pl.concat([*self._in_the_tags(tags, marks, answers, condensed), *_on_the_labels(answers)])
        found = _without_portions(self._worded(_weightiest(candidates, answers)), LabelColumn(tags.counted, condensed))
        places, redone = self._of_products_with_other_verdicts(tags, labels)
        if places:
            found = pl.concat([found.filter(~pl.col("product").is_in(places)), *redone]).sort(*_CELL, "rank")
        decided = decided_products(labels, knowledge)
        if decided:
            others = found.filter(~pl.col("product").is_in(decided))
            found = pl.concat([others, self._by_the_plain_function(decided, labels)]).sort(*_CELL, "rank")
        return answers, found

    def _of_products_with_other_verdicts(self, tags: Tags, labels: Labels) -> tuple[list[int], list[pl.DataFrame]]:
        """Their places, and their causes."""
        places, found = [], []
        for group in groups_with_other_verdicts(labels, self._knowledge):
            knowledge = self._knowledge.on(group.tags)
            if knowledge not in self._others:
                self._others[knowledge] = Explainer(self._conditions, knowledge, self._method)
            _, own = self._others[knowledge]._explained(tags.of_products(group.places), group.labels)
            found.append(own.with_columns(product=pl.Series(group.places, dtype=pl.UInt32).gather(own["product"])))
            places += group.places.tolist()
        return places, found

    def _condensed(self, tags: Tags) -> pl.DataFrame:
        """`term, ingredient` where the term is a dried or concentrated form of an ingredient that has a portion."""
        meanings = tags.meanings.contained
        portioned = self._advice.drop_nulls("portion")["ingredient"].implode()
        is_treated = pl.col("ingredient").is_in(CONDENSING_IDS).any().over("term")
        words = meanings.filter(is_treated, pl.col("ingredient").is_in(portioned).any().over("term"))
        pairs = [
            (term, part)
            for term, parts in words.group_by("term").agg("ingredient").iter_rows()
            for part in condensed_among(parts, self._knowledge.taxonomy)
        ]
        return pl.DataFrame(pairs, MEANINGS, orient="row")

    def _in_the_tags(
        self, tags: Tags, marks: Marks, answers: Answers, condensed: pl.DataFrame
    ) -> Iterator[pl.DataFrame]:
        is_unknown, is_ok = answers.answer == UNKNOWN, answers.answer == OK
        meanings = tags.meanings.contained
        own = marks_of(meanings["ingredient"].to_list(), self._knowledge.rule_book, self._conditions)
        portioned = meanings.with_row_index("row").join(self._advice.drop_nulls("portion"), on="ingredient")
        portioned = portioned.join(condensed, on=list(MEANINGS), how="anti")
        has_portion = np.zeros(own.shape, bool)
        has_portion[portioned["row"].to_numpy(), portioned["column"].to_numpy()] = True
        for kind, alone, applies, wanted in (
            (CauseKind.INGREDIENT, AVOID, has(own, Mark.AVOID), ~is_ok),
            (CauseKind.INGREDIENT, LIMIT, has(own, Mark.LIMIT), ~is_ok),
            (CauseKind.UNSCORED, UNKNOWN, has(own, Mark.UNSCORED), is_unknown),
            (CauseKind.PORTION, OK, has_portion, is_ok),
        ):
            found = _first_few(tags.counted, meanings["term"], meanings["ingredient"], applies, wanted)
            yield _candidates(found, kind, alone)

        terms = pl.Series(np.flatnonzero(tags.meanings.unnamed), dtype=pl.UInt32)
        names = pl.Series("name", map(words, tags.meanings.tags.gather(terms).to_list()), dtype=pl.String)
        everywhere = np.ones((len(terms), len(self._conditions)), bool)
        yield _candidates(_first_few(tags.counted, terms, names, everywhere, is_unknown), CauseKind.UNNAMED, UNKNOWN)

        product, column = np.nonzero(~has(marks, INGREDIENT | Mark.UNNAMED))
        empty = pl.DataFrame({"product": product, "column": column}).with_columns(name=pl.lit(causes.NO_LABEL.name))
        yield _candidates(empty, causes.NO_LABEL.kind, UNKNOWN)

    def _worded(self, chosen: pl.DataFrame) -> pl.DataFrame:
        found = chosen.join(self._names, on="ingredient", how="left", maintain_order="left")
        found = found.join(self._advice, on=["ingredient", "column"], how="left", maintain_order="left")
        kinds = pl.Series(list(CauseKind), dtype=pl.String).gather(found["kind"])
        return found.with_columns(kind=kinds, name=pl.coalesce("name", "label")).select(*_CAUSES)

    def _by_the_plain_function(self, products: Sequence[int], labels: Labels) -> pl.DataFrame:
        rows = []
        for product in products:
            label = labels.label(product)
            for column, condition in enumerate(self._conditions):
                knowledge = self._knowledge.on(label.claims_and_categories)
                judgement = answer_for(label, condition, self._knowledge, self._method)
                for rank, cause in enumerate(causes.causes_of(judgement, condition, knowledge), 1):
                    rows.append((product, column, rank, *(getattr(cause, name) for name in _TEXTS)))
        return pl.DataFrame(rows, _CAUSES, orient="row")


def _without_portions(found: pl.DataFrame, condensed: LabelColumn) -> pl.DataFrame:
    """An ingredient that a product has in a dried or concentrated form is a cause with no portion."""
    if condensed.meanings.is_empty():
        return found
    pairs = condensed.ingredients_on(np.ones(condensed.links.products, bool)).unique().with_columns(is_condensed=True)
    found = found.join(pairs, on=["product", "ingredient"], how="left", maintain_order="left")
    fits = pl.col("is_condensed").is_null() | (pl.col("kind") == CauseKind.PORTION.value)
    return found.with_columns(pl.when(fits).then("portion")).drop("is_condensed")


def _on_the_labels(answers: Answers) -> Iterator[pl.DataFrame]:
    for name, findings in answers.findings.items():
        kind = CauseKind(name)
        found = findings.filter(pl.col("at_least") > OK).sort("ingredient")
        if kind in causes.OF_THE_WHOLE_LABEL:
            found = found.with_columns(name=pl.lit(causes.OF_THE_WHOLE_LABEL[kind].name))
        yield _candidates(found, kind, pl.col("at_least"))


def _first_few(links: Links, terms: pl.Series, subjects: pl.Series, applies: Flags, wanted: Flags) -> pl.DataFrame:
    """For each wanted product and column, the first subjects on the label that apply. No later one could be a cause.

    `terms`, `subjects` and `applies` have a row for each ingredient, or each name, that a term stands for.
    """
    meanings = pl.DataFrame({"term": terms, "subject": numbered(subjects)[1]}).with_row_index("row")
    meanings = meanings.filter(in_any_column(applies))
    is_among = np.zeros(links.terms, bool)
    is_among[meanings["term"].to_numpy()] = True
    links = links.where(is_among[links.term] & in_any_column(wanted)[links.product])
    pairs = pl.DataFrame({"product": links.product, "term": links.term}).cast(pl.UInt32)
    pairs = pairs.join(meanings, on="term", maintain_order="left_right")
    pairs = pairs.unique(["product", "subject"], keep="first", maintain_order=True)

    product, row = pairs["product"].to_numpy(), pairs["row"].to_numpy()
    counts = applies[row] & wanted[product]
    before = np.cumsum(counts, axis=0, dtype=np.int32) - counts
    before_on_this_label = before - before[_starts(product)]
    pair, column = np.nonzero(counts & (before_on_this_label < MOST_CAUSES))
    return pl.DataFrame({"product": product[pair], "column": column, subjects.name: subjects.gather(row[pair])})


def _starts(groups: Places) -> Places:
    """For ascending numbers, the place of the first that equals each."""
    return np.searchsorted(groups, groups)


def _candidates(found: pl.DataFrame, kind: CauseKind, alone: int | pl.Expr) -> pl.DataFrame:
    lacking = [pl.lit(None).alias(name) for name in ("ingredient", "name") if name not in found.columns]
    return found.with_columns(*lacking, kind=KIND_ORDER[kind], alone=alone).select(*_CANDIDATES).cast(_CANDIDATES)


def _weightiest(candidates: pl.DataFrame, answers: Answers) -> pl.DataFrame:
    """The causes of each answer, in order and with their `rank`."""
    answer = answers.answer[candidates["product"].to_numpy(), candidates["column"].to_numpy()]
    found = candidates.filter((pl.col("alone") != UNKNOWN) | pl.Series(answer == UNKNOWN))
    found = found.sort(
        "product", "column", "alone", "kind", descending=[False, False, True, False], maintain_order=True
    )
    found = found.unique(["product", "column", "ingredient", "name"], keep="first", maintain_order=True)

    # The rows of one answer now follow each other, so a rank is the distance from the first of them.
    cell = found["product"].to_numpy().astype(np.int64) * len(answers.conditions) + found["column"].to_numpy()
    rank = pl.Series(np.arange(found.height) - _starts(cell) + 1, dtype=pl.UInt32)
    return found.with_columns(rank=rank).filter(pl.col("rank") <= MOST_CAUSES)
