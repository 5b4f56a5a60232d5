"""Every verdict and suspect, and every decision, as tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from workbench.curation import arguments
from workbench.deciding.decision import Decision, public
from workbench.files.spreadsheets import texts
from workbench.knowledge.state import Knowledge
from workbench.log import standing
from workbench.measurement.value import Measurement


@dataclass(frozen=True, eq=False)
class Verdicts:
    # `ingredient, name, condition, verdict, rule, scope, origin, source`. `rule` is the ingredient that it is given on.
    verdicts: pl.DataFrame
    # `ingredient, name, condition, verdict, reason`, with the words that curators made names of others.
    suspects: pl.DataFrame


def verdicts(measurement: Measurement | None = None, **settings: Any) -> Verdicts:
    """Every ingredient's verdict with inheritance worked out, and the suspects. It needs no catalog."""
    ledger, chosen = arguments.known(measurement, settings)
    knowledge = ledger.knowledge
    conditions, label = knowledge.conditions(chosen.condition), knowledge.taxonomy.label
    rows = [
        (key, label(key), name, rule.verdict, rule.ingredient, rule.scope, rule.origin, rule.source)
        for key in sorted(knowledge.taxonomy.entries)
        for name, rule in knowledge.rule_book.verdicts(key).items()
        if name in conditions
    ]
    return Verdicts(
        texts(rows, "ingredient", "name", "condition", "verdict", "rule", "scope", "origin", "source"),
        texts(
            [(key, label(key), *rest) for key, *rest in suspects(knowledge, conditions)],
            *("ingredient", "name", "condition", "verdict", "reason"),
        ),
    )


def decisions(measurement: Measurement | None = None, *, ended: bool = False, **settings: Any) -> list[Decision]:
    """Oldest first, each with its status. `ended` adds the undone and the rejected."""
    chosen = arguments.chosen(measurement, settings)
    return [
        public(*each) for each in standing.listed(measurement.ledger if measurement else standing.load(chosen), ended)
    ][::-1]


def suspects(
    knowledge: Knowledge, conditions: Sequence[str], only_ok: bool = False
) -> Iterator[tuple[str, str, str | None, str]]:
    """Each ingredient or decided word with its condition, its verdict and its reason."""
    taxonomy, book = knowledge.taxonomy, knowledge.rule_book
    words = {tag: key for tag, key in taxonomy.decided.items() if key and tag not in taxonomy.entries}
    for subject, key in sorted(({key: key for key in taxonomy.entries} | words).items()):
        why = knowledge.suspicion if subject == key else knowledge.tag_suspicion
        for name in conditions:
            verdict = book.verdict(key, name)
            if (verdict == "ok" or not (verdict or only_ok)) and (reason := why(subject, name)):
                yield subject, name, verdict, reason
