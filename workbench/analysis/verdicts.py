"""Knowledge as tables: every verdict and suspect, and what has changed since an earlier state."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import polars as pl

from workbench.analysis import sources
from workbench.curation import standing
from workbench.curation.acts import ids_used
from workbench.curation.decision import Decision, public
from workbench.curation.ledger import Ledger
from workbench.curation.standing import Files
from workbench.files.spreadsheets import texts
from workbench.knowledge import easing
from workbench.knowledge.rules import condition_name
from workbench.knowledge.state import Knowledge
from workbench.measurement.value import Measurement


@dataclass(frozen=True, eq=False)
class Verdicts:
    # `ingredient, name, condition, verdict, rule, scope, origin, source`. `rule` is the ingredient that it is given on.
    verdicts: pl.DataFrame
    # `ingredient, name, condition, verdict, reason`, with the words that curators made names of others.
    suspects: pl.DataFrame


@dataclass(frozen=True, eq=False)
class Diff:
    # `ingredient, name, condition, before, after, eases, reason`, easings first.
    changes: pl.DataFrame
    # `before, after, rules, decisions`: each renamed or merged id, with how many of those followed it.
    followed: pl.DataFrame
    # `id, decision`: the decisions that the files have come to include.
    no_longer_needed: pl.DataFrame

    @property
    def eases(self) -> bool:
        return bool(self.changes["eases"].any())


def verdicts(measurement: Measurement | None = None, **settings: Any) -> Verdicts:
    """Every ingredient's verdict with inheritance worked out, and the suspects. It needs no catalog."""
    ledger, chosen = sources.known(measurement, settings)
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
    chosen = sources.chosen(measurement, settings)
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


def diff(
    measurement: Measurement | None = None,
    *,
    before_taxonomy: Files | None = None,
    before_rules: Files | None = None,
    before_decisions: str | Path | None = None,
    since: date | None = None,
    **settings: Any,
) -> Diff:
    """What is not named is the same on both sides. With nothing named, it is what the log changes in the files.

    `since` takes the lines of the log that are dated before that day for the earlier state.
    """
    now, chosen = sources.known(measurement, settings)
    then = standing.earlier(now, chosen, before_taxonomy, before_rules, before_decisions)
    if not before_decisions and (before_taxonomy or before_rules or since):
        then = then.after(each for each in now.history.records.values() if not since or each.at < str(since))
    if chosen.condition not in then.knowledge.rule_book.conditions:
        now.knowledge.conditions(chosen.condition)
    return between(then, now, chosen.condition and condition_name(chosen.condition))


def between(then: Ledger, now: Ledger, condition: str | None = None) -> Diff:
    def label(key: str) -> str:
        return (now if key in now.knowledge.taxonomy.entries else then).knowledge.taxonomy.label(key)

    found = [each for each in easing.changes(then.knowledge, now.knowledge) if condition in (None, each.condition)]
    rows = [(each.subject, label(each.subject), each.condition, each.before, each.after, each.reason) for each in found]
    changes = texts(rows, "ingredient", "name", "condition", "before", "after", "reason")
    records = [record for record, status in standing.listed(now) if status in ("standing", "conflict")]
    used = Counter(key for record in records for key in ids_used(record.act))
    placed = then.knowledge.rule_book.placed
    followed = [
        (old, new, sum(map(len, placed.get(old, {}).values())), used[old])
        for old, new in easing.renames(then.knowledge, now.knowledge).items()
    ]
    adopted = [each for each in records if standing.adopted(now, each) and not standing.adopted(then, each)]
    return Diff(
        changes.insert_column(5, pl.Series("eases", [each.eases for each in found], pl.Boolean)),
        pl.DataFrame(
            followed, {"before": pl.String, "after": pl.String, "rules": pl.Int64, "decisions": pl.Int64}, orient="row"
        ),
        texts([(each.id, str(each.act)) for each in reversed(adopted)], "id", "decision"),
    )
