"""Every verdict and suspect, as tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from workbench.curation import arguments
from workbench.files.spreadsheets import texts
from workbench.knowledge.caution import CAUTIOUS, Verdict
from workbench.knowledge.state import Knowledge
from workbench.knowledge.verdicts import RuleBook
from workbench.measurement.naming import among
from workbench.measurement.value import Measurement

_VERDICT_COLUMNS = (
    "ingredient",
    "name",
    "condition",
    "verdict",
    "rule",
    "scope",
    "origin",
    "source",
    "reason",
    "portion",
)
_SUSPECT_COLUMNS = ("ingredient", "name", "condition", "verdict", "reason")


@dataclass(frozen=True)
class Suspect:
    # An ingredient, or a word that curators have decided.
    subject: str
    condition: str
    verdict: str | None
    reason: str


@dataclass(frozen=True, eq=False)
class Verdicts:
    # `ingredient, name, condition, verdict, rule, scope, origin, source, reason, portion`.
    # `rule` is the ingredient that it is given on.
    verdicts: pl.DataFrame
    # `ingredient, name, condition, verdict, reason`, with the words that curators made names of others.
    suspects: pl.DataFrame
    # The verdicts that hold only on products with a claim or a category: `when`, and the columns of `verdicts`.
    depending: pl.DataFrame


def verdicts(measurement: Measurement | None = None, **settings: Any) -> Verdicts:
    """Every ingredient's verdict with inheritance worked out, and the suspects. It needs no catalog."""
    ledger, chosen = arguments.known(measurement, settings)
    knowledge = ledger.knowledge
    conditions, label = knowledge.conditions(chosen.condition), knowledge.taxonomy.label
    book = knowledge.rule_book
    rows = _rows(book, conditions)
    depending = [(when, *row) for when in book.whens for row in _rows(book.on([when]), conditions, when)]
    suspected = [
        (each.subject, label(each.subject), each.condition, each.verdict, each.reason)
        for each in suspects(knowledge, conditions)
    ]
    return Verdicts(
        texts(rows, *_VERDICT_COLUMNS), texts(suspected, *_SUSPECT_COLUMNS), texts(depending, "when", *_VERDICT_COLUMNS)
    )


def _rows(book: RuleBook, conditions: Sequence[str], when: str = "") -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for key in sorted(book.taxonomy.entries):
        for condition, rule in book.verdicts(key).items():
            if condition in conditions and rule.when == when:
                about = (rule.ingredient, rule.scope, rule.origin, rule.source, rule.reason, rule.portion)
                rows.append((key, book.taxonomy.label(key), condition, rule.verdict, *about))
    return rows


def ranked_suspects(knowledge: Knowledge, conditions: Sequence[str], measurement: Measurement | None) -> list[Suspect]:
    """By demand, where that is known. A decided word that is `ok` comes first, since only that can make someone ill."""
    found = list(suspects(knowledge, conditions))
    scores: dict[str, float] = {}
    if measurement:
        score = pl.sum("seed") + pl.sum("live") * float(measurement.weight)
        for column in ("tag", "row"):
            lines = measurement.tags.filter(among([each.subject for each in found], pl.col(column)))
            scores |= dict(lines.group_by(column).agg(score).iter_rows())
    return sorted(found, key=lambda each: (each.verdict != Verdict.OK, -scores.get(each.subject, 0)))


def suspects(knowledge: Knowledge, conditions: Sequence[str]) -> Iterator[Suspect]:
    taxonomy = knowledge.taxonomy
    words = {tag for tag, ingredient in taxonomy.decided.items() if ingredient} | taxonomy.splits.keys()
    for subject in sorted({*taxonomy.entries, *words}):
        is_entry = subject in taxonomy.entries
        of_word = {} if is_entry else knowledge.verdicts(subject)
        for condition in conditions:
            verdict = knowledge.rule_book.verdict(subject, condition) if is_entry else of_word.get(condition)
            if verdict in CAUTIOUS:
                continue
            reason = (
                knowledge.suspicion(subject, condition) if is_entry else knowledge.tag_suspicion(subject, condition)
            )
            if reason:
                yield Suspect(subject, condition, verdict, reason)
