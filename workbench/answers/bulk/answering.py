"""What `answer.py` says of one product, for many at once. A test holds the two to the same result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.answers.answer import Method, answer_for
from workbench.answers.bulk.columns import (
    CAUTIOUS,
    INGREDIENT,
    Flags,
    Mark,
    Marks,
    Places,
    has,
    in_any_column,
)
from workbench.answers.bulk.doubts import Inspections
from workbench.answers.bulk.labels import LabelGroup, Labels
from workbench.answers.bulk.tags import Tags
from workbench.answers.doubts import KINDS, Kind
from workbench.answers.evidence import evidence_under
from workbench.answers.label import Label
from workbench.knowledge.caution import ANSWER_CAUTION, ANSWERS, Answer
from workbench.knowledge.products import product_key
from workbench.knowledge.state import Knowledge

# An answer is held as its caution, so the most cautious of several is their maximum.
Cautions = NDArray[np.int8]
OK, LIMIT, UNKNOWN, AVOID = (ANSWER_CAUTION[answer] for answer in Answer)
# A doubt is held as its place in KINDS.
NO_DOUBT = len(KINDS)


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
    # If they were asked for: by kind, the doubts and the traces that tell against the answers, as `doubts.py` has them.
    findings: Mapping[str, pl.DataFrame] = field(default_factory=dict)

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
    tags = Tags.of(rows, knowledge.taxonomy, method.counting)
    marks = tags.marks(knowledge.rule_book, conditions)
    return judge(tags, marks, Labels(rows), conditions, knowledge, method).rows(rows["barcode"])


def judge(
    tags: Tags,
    marks: Marks,
    labels: Labels | None,
    conditions: Sequence[str],
    knowledge: Knowledge,
    method: Method,
    *,
    keep_findings: bool = False,
    gaps_are_ok: bool = False,
) -> Answers:
    """`marks` are those of the tags. Without `labels`, the catalog knows no more than tags, and nothing is decided."""
    if gaps_are_ok:
        as_if_ok = (marks & CAUTIOUS.value) | Mark.OK.value
        marks = np.where(has(marks, Mark.UNNAMED | Mark.UNSCORED), as_if_ok, marks)
    by_tags = _by_tags(marks)
    answer, doubt = by_tags.copy(), np.full(by_tags.shape, NO_DOUBT, np.int8)
    inspections = Inspections(by_tags, tags.contained, conditions, knowledge)
    traces = [tags.warned_of]
    claims_to_be_free = np.zeros(by_tags.shape, bool)
    doubts: dict[Kind, pl.DataFrame] = {}
    if method.read_labels:
        doubts["implied"] = inspections.implied(tags.dropped, labels)
    if method.read_labels and labels:
        evidence = labels.under(evidence_under(knowledge), answered=in_any_column(by_tags <= LIMIT))
        doubts.update(inspections.doubts(evidence))
        traces += evidence.traces
        claims_to_be_free = has(evidence.denied.marks(knowledge.rule_book, conditions, CAUTIOUS), Mark.AVOID)
    for kind, findings in doubts.items():
        np.maximum.at(answer, _cells(findings), findings["at_least"].to_numpy())
        np.minimum.at(doubt, _cells(findings), np.int8(KINDS.index(kind)))

    avoided = pl.concat(replace(inspections, knowledge=each).avoided_traces(traces) for each in knowledge.for_traces)
    np.maximum.at(answer, _cells(avoided), avoided["at_least"].to_numpy())
    doubt[claims_to_be_free & (answer == AVOID) & (doubt == NO_DOUBT)] = KINDS.index("claim")

    kept: dict[str, pl.DataFrame] = {}
    if keep_findings:
        kept = {"trace": avoided, **{str(kind): findings for kind, findings in doubts.items()}}
    found = Answers(conditions, answer, by_tags, doubt, np.zeros(by_tags.shape, bool), kept)
    if labels:
        _redo_products_with_other_verdicts(found, tags, labels, knowledge, method, gaps_are_ok)
        _apply_decisions_on_products(found, labels, knowledge, method, gaps_are_ok)
    return found


def _by_tags(marks: Marks) -> Cautions:
    """From the least cautious to the most, so that the last that fits is kept."""
    answer = np.full(marks.shape, OK, np.int8)
    answer[has(marks, Mark.LIMIT)] = LIMIT
    answer[has(marks, Mark.UNNAMED | Mark.UNSCORED) | ~has(marks, INGREDIENT)] = UNKNOWN
    answer[has(marks, Mark.AVOID)] = AVOID
    return answer


def _cells(findings: pl.DataFrame) -> tuple[Places, Places]:
    return findings["product"].to_numpy(), findings["column"].to_numpy()


def decided_products(labels: Labels, knowledge: Knowledge) -> list[int]:
    """The places of those on which a person has decided, under any spelling of the barcode."""
    return _places(labels, [*knowledge.corrections, *knowledge.given_answers])


def _places(labels: Labels, product_keys: Sequence[str]) -> list[int]:
    if not product_keys:
        return []
    return labels.product_keys.is_in(pl.Series(product_keys).implode()).arg_true().to_list()


def groups_with_other_verdicts(labels: Labels, knowledge: Knowledge) -> list[LabelGroup]:
    """Of the products that have a claim or a category on which a verdict depends."""
    book = knowledge.rule_book
    if book.when or not book.whens:
        return []
    return labels.grouped_by(book.product_tags)


def _redo_products_with_other_verdicts(
    found: Answers, tags: Tags, labels: Labels, knowledge: Knowledge, method: Method, gaps_are_ok: bool
) -> None:
    for group in groups_with_other_verdicts(labels, knowledge):
        own_knowledge, own_tags = knowledge.on(group.tags), tags.of_products(group.places)
        marks = own_tags.marks(own_knowledge.rule_book, found.conditions)
        own = judge(own_tags, marks, group.labels, found.conditions, own_knowledge, method, gaps_are_ok=gaps_are_ok)
        found.answer[group.places] = own.answer
        found.by_tags[group.places] = own.by_tags
        found.doubt[group.places] = own.doubt


def after_deciding_on(
    barcodes: Iterable[str], earlier: Answers, labels: Labels, knowledge: Knowledge, method: Method
) -> Answers:
    """What `judge` would give, when nothing has changed since `earlier` but the decisions on these products."""
    answer, by_tags, doubt = (table.copy() for table in (earlier.answer, earlier.by_tags, earlier.doubt))
    found = Answers(earlier.conditions, answer, by_tags, doubt, earlier.given.copy())
    for product in _places(labels, [product_key(barcode) for barcode in barcodes]):
        label = labels.label(product)
        for column in range(len(found.conditions)):
            _redo(found, product, column, label, knowledge, method)
    return found


def _apply_decisions_on_products(
    found: Answers, labels: Labels, knowledge: Knowledge, method: Method, gaps_are_ok: bool
) -> None:
    """People decide on few answers, so those go through the plain function."""
    for product in decided_products(labels, knowledge):
        label = labels.label(product)
        is_corrected = bool(knowledge.corrections_of(label.barcode))
        for column, condition in enumerate(found.conditions):
            given = knowledge.answers_on(label.barcode, condition)
            if not given and not is_corrected:
                continue
            # Spot checks leave hundreds of answers that only confirm an ok.
            is_ok_anyway = found.answer[product, column] == OK and not is_corrected and not gaps_are_ok
            if is_ok_anyway and all(each.answer == Answer.OK and label.matches(each.fingerprint) for each in given):
                found.given[product, column] = True
            else:
                _redo(found, product, column, label, knowledge, method)


def _redo(found: Answers, product: int, column: int, label: Label, knowledge: Knowledge, method: Method) -> None:
    own = answer_for(label, found.conditions[column], knowledge, method)
    found.answer[product, column] = ANSWER_CAUTION[own.answer]
    found.by_tags[product, column] = ANSWER_CAUTION[own.by_tags]
    found.doubt[product, column] = KINDS.index(own.doubts[0].kind) if own.doubts else NO_DOUBT
    found.given[product, column] = own.given is not None
