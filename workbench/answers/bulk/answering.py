"""What `answer.py` says of one product, for many at once. A test holds the two to the same result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.answers.answer import Method, answer_for
from workbench.answers.bulk.columns import (
    CAUTIOUS,
    INGREDIENT,
    Column,
    Flags,
    Mark,
    Marks,
    has,
    in_any_column,
    marks_of,
)
from workbench.answers.bulk.labels import EvidenceColumns, Labels
from workbench.answers.bulk.tags import Tags
from workbench.answers.doubts import KINDS, Kind
from workbench.answers.evidence import evidence_under
from workbench.knowledge.caution import ANSWER_CAUTION, ANSWERS, Answer
from workbench.knowledge.state import Knowledge
from workbench.sources.scans import KEY

# An answer is held as its caution, so the most cautious of several is their maximum.
Cautions = NDArray[np.int8]
OK, LIMIT, UNKNOWN, AVOID = (ANSWER_CAUTION[answer] for answer in Answer)
# A doubt is held as its place in KINDS.
NO_DOUBT = len(KINDS)
# A kind of doubt, where it is raised, and the least that the answer then is.
Raised = tuple[Kind, Flags, int]


@dataclass(frozen=True, eq=False)
class Answers:
    """Each array has a row for each product, and a column for each condition."""

    conditions: Sequence[str]
    answer: Cautions
    by_tags: Cautions
    # The first of the doubts that no one has settled.
    doubt: NDArray[np.int8]
    # Whether a person's answer holds.
    given: Flags

    def only(self, conditions: Sequence[str]) -> "Answers":
        columns = [self.conditions.index(condition) for condition in conditions]
        answer, by_tags, doubt = (table[:, columns] for table in (self.answer, self.by_tags, self.doubt))
        return Answers(conditions, answer, by_tags, doubt, self.given[:, columns])

    def rows(self, barcodes: pl.Series) -> pl.DataFrame:
        """`barcode, condition, answer, doubt`, by product and then by condition."""
        product, condition = np.indices(self.answer.shape).reshape(2, -1)
        return pl.DataFrame(
            {
                "barcode": barcodes.gather(product),
                "condition": pl.Series(self.conditions, dtype=pl.String).gather(condition),
                "answer": in_words(self.answer.ravel()),
                "doubt": pl.Series([*KINDS, None]).gather(self.doubt.ravel()),
            }
        )


def in_words(cautions: Cautions) -> pl.Series:
    return pl.Series(ANSWERS, dtype=pl.String).gather(cautions)


def answers_of(rows: pl.DataFrame, conditions: Sequence[str], knowledge: Knowledge, method: Method) -> pl.DataFrame:
    """`barcode, condition, answer, doubt` for rows as `Queries.labels` gives them."""
    tags = Tags.of(rows, knowledge.taxonomy, method.drop_implied)
    marks = tags.marks(knowledge.rule_book, conditions)
    return judge(tags, marks, Labels(rows), conditions, knowledge, method).rows(rows["barcode"])


def judge(
    tags: Tags, marks: Marks, labels: Labels | None, conditions: Sequence[str], knowledge: Knowledge, method: Method
) -> Answers:
    """`marks` are those of the tags. Without `labels`, the catalog knows no more than tags, and nothing is decided."""
    by_tags = _by_tags(marks)
    answer, doubt = by_tags.copy(), np.full(by_tags.shape, NO_DOUBT, np.int8)
    traces = [tags.warned_of]
    doubts: list[Raised] = []
    claims_to_be_free = np.zeros(by_tags.shape, bool)
    if method.read_labels:
        doubts.append(_implied_doubts(tags, by_tags, labels, conditions, knowledge))
    if method.read_labels and labels:
        evidence = labels.under(evidence_under(knowledge), answered=in_any_column(by_tags <= LIMIT))
        doubts += _label_doubts(tags, by_tags, evidence, conditions, knowledge)
        traces += evidence.traces
        claims_to_be_free = has(_marks([evidence.denied], knowledge, conditions), Mark.AVOID)
    for kind, raised, at_least in doubts:
        answer[raised] = np.maximum(answer[raised], at_least)
        doubt[raised] = np.minimum(doubt[raised], KINDS.index(kind))

    may_contain = has(_marks(traces, knowledge, conditions), Mark.AVOID)
    trace_verdicts = np.array([ANSWER_CAUTION[knowledge.trace_verdict(name)] for name in conditions], np.int8)
    np.maximum(answer, trace_verdicts, out=answer, where=may_contain)
    doubt[claims_to_be_free & (answer == AVOID) & (doubt == NO_DOUBT)] = KINDS.index("claim")

    found = Answers(conditions, answer, by_tags, doubt, given=np.zeros(by_tags.shape, bool))
    if labels:
        _redo_decided_products(found, labels, knowledge, method)
    return found


def _by_tags(marks: Marks) -> Cautions:
    """From the least cautious to the most, so that the last that fits is kept."""
    answer = np.full(marks.shape, OK, np.int8)
    answer[has(marks, Mark.LIMIT)] = LIMIT
    answer[has(marks, Mark.UNNAMED | Mark.UNSCORED) | ~has(marks, INGREDIENT)] = UNKNOWN
    answer[has(marks, Mark.AVOID)] = AVOID
    return answer


def _implied_doubts(
    tags: Tags, by_tags: Cautions, labels: Labels | None, conditions: Sequence[str], knowledge: Knowledge
) -> Raised:
    raised = (by_tags <= LIMIT) & _more_cautious(_marks([tags.dropped], knowledge, conditions), by_tags)
    if labels and raised.any():
        raised[labels.has_text | labels.has_any("printed")] = False
    return "implied", raised, UNKNOWN


def _label_doubts(
    tags: Tags, by_tags: Cautions, evidence: EvidenceColumns, conditions: Sequence[str], knowledge: Knowledge
) -> Iterator[Raised]:
    answered = by_tags <= LIMIT
    yield "text", answered & _more_cautious(_in_text(evidence.in_text, conditions, knowledge), by_tags), UNKNOWN

    in_question = in_any_column(_more_cautious(_marks(evidence.declared, knowledge, conditions), by_tags))
    unaccounted = _unaccounted(evidence.declared, tags.contained, in_question, conditions, knowledge)
    declared = _marks([unaccounted], knowledge, conditions)
    yield "declared", has(declared, Mark.LIMIT) & (by_tags < LIMIT), LIMIT
    yield "declared", has(declared, Mark.AVOID) & (by_tags < AVOID), AVOID


def _in_text(named: Column, conditions: Sequence[str], knowledge: Knowledge) -> Marks:
    """The cautious marks of what the text names. A name with no verdict has those of the names in it."""
    rules, evidence = knowledge.rule_book, evidence_under(knowledge)
    own = marks_of(named.ingredients, rules, conditions)
    unscored = has(own, Mark.UNSCORED)
    rows, parts = [], []
    for row in np.flatnonzero(in_any_column(unscored)).tolist():
        for part in evidence.mentioned_by(named.ingredients[row]):
            rows.append(row)
            parts.append(part)
    of_parts = np.zeros_like(own)
    np.bitwise_or.at(of_parts, np.array(rows, np.int64), marks_of(parts, rules, conditions))
    return named.links.gathered(named.spread(np.where(unscored, of_parts, own), CAUTIOUS))


def _more_cautious(marks: Marks, by_tags: Cautions) -> Flags:
    return (has(marks, Mark.LIMIT) & (by_tags < LIMIT)) | (has(marks, Mark.AVOID) & (by_tags < AVOID))


def _marks(columns: Iterable[Column], knowledge: Knowledge, conditions: Sequence[str]) -> Marks:
    return reduce(np.bitwise_or, (column.marks(knowledge.rule_book, conditions, CAUTIOUS) for column in columns))


def _unaccounted(
    declared: Sequence[Column], contained: Column, products: Flags, conditions: Sequence[str], knowledge: Knowledge
) -> Column:
    """On some of the products, the cautious allergens that no tag accounts for."""
    rules = knowledge.rule_book
    pairs = pl.concat(column.only(rules, conditions, CAUTIOUS).ingredients_on(products) for column in declared)
    allergens = pairs.rename({"ingredient": "allergen"}).unique()
    beside = allergens.join(contained.ingredients_on(products), on="product")
    pairs = beside.select("ingredient", "allergen").unique()
    evidence = evidence_under(knowledge)
    accounting = pairs.filter(pl.Series([evidence.accounts_for(*pair) for pair in pairs.rows()], dtype=pl.Boolean))
    accounted = beside.join(accounting, on=["ingredient", "allergen"], how="semi")
    left = allergens.join(accounted, on=["product", "allergen"], how="anti")
    return Column.of_pairs(left["product"], left["allergen"], len(products))


def _redo_decided_products(found: Answers, labels: Labels, knowledge: Knowledge, method: Method) -> None:
    """People decide on few products, so those go through the plain function."""
    decided = [*knowledge.corrections, *knowledge.given_answers]
    if not decided:
        return
    keys = labels.rows.select(KEY).to_series().replace("", "0")
    for product in keys.is_in(pl.Series(decided).implode()).arg_true().to_list():
        label = labels.label(product)
        for column, condition in enumerate(found.conditions):
            own = answer_for(label, condition, knowledge, method)
            found.answer[product, column] = ANSWER_CAUTION[own.answer]
            found.by_tags[product, column] = ANSWER_CAUTION[own.by_tags]
            found.doubt[product, column] = KINDS.index(own.doubts[0].kind) if own.doubts else NO_DOUBT
            found.given[product, column] = own.given is not None
