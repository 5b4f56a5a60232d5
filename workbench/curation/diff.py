"""What has changed since an earlier state of knowledge."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import polars as pl

from workbench.curation import arguments
from workbench.files.spreadsheets import texts
from workbench.knowledge import easing
from workbench.knowledge.rules import condition_name
from workbench.log import standing
from workbench.log.kinds import ids_used
from workbench.log.ledger import Ledger
from workbench.log.standing import Files
from workbench.measurement.value import Measurement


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
    now, chosen = arguments.known(measurement, settings)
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
