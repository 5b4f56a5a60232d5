"""What has changed since an earlier state: in the knowledge, and in products' answers."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import polars as pl

from workbench import notices
from workbench.curation import approved_easings, arguments, product_changes
from workbench.errors import UsageError
from workbench.figures import counted
from workbench.files.spreadsheets import texts
from workbench.knowledge import easing
from workbench.knowledge.layered import differing
from workbench.knowledge.rules import condition_name
from workbench.knowledge.state import Knowledge
from workbench.log import loading, statuses
from workbench.log.kinds import Record, ids_used
from workbench.log.ledger import Ledger
from workbench.log.loading import Files
from workbench.log.statuses import Status
from workbench.measurement.value import Measurement
from workbench.settings import Settings

_CHANGES: dict[str, Any] = {
    **dict.fromkeys(("ingredient", "name", "condition", "before", "after"), pl.String),
    **{"eases": pl.Boolean, "reason": pl.String, "ignored": pl.Boolean, "about": pl.String, "when": pl.String},
}
_FOLLOWED: dict[str, Any] = {"before": pl.String, "after": pl.String, "rules": pl.Int64, "decisions": pl.Int64}


@dataclass(frozen=True, eq=False)
class Diff:
    # `ingredient, name, condition, before, after, eases, reason, ignored, about, when`, easings first.
    changes: pl.DataFrame
    # `before, after, rules, decisions`: each renamed or merged id, with how many of those followed it.
    followed: pl.DataFrame
    # `id, decision`: the decisions that the files have come to include.
    no_longer_needed: pl.DataFrame
    # `barcode, condition, before, after, eases`: easings first, then by demand. Empty without a catalog.
    products: pl.DataFrame

    @property
    def eases(self) -> bool:
        return bool(self.changes["eases"].any() or self.products["eases"].any())

    @property
    def eases_unapproved(self) -> bool:
        """Without `approvals=True`, no easing is known to be approved."""
        if "approved" not in self.changes:
            return self.eases
        return any((rows["eases"] & ~rows["approved"]).any() for rows in (self.changes, self.products))


def diff(
    measurement: Measurement | None = None,
    *,
    before_taxonomy: Files | None = None,
    before_rules: Files | None = None,
    before_decisions: str | Path | None = None,
    before_catalog: str | Path | None = None,
    since: date | None = None,
    approvals: bool = False,
    **settings: Any,
) -> Diff:
    """What is not named is the same on both sides. With nothing named, it is what the log changes in the files.

    `since` takes the lines of the log that are dated before that day for the earlier state. `approvals` adds the
    column `approved`. `products` are those of the whole catalog, or of a measurement's shelf if one is given.
    """
    now, chosen = arguments.known(measurement, settings)
    if before_catalog and not chosen.catalog:
        raise UsageError("The earlier catalog is compared with today's, and none was given.", command="Add --catalog.")
    other_files = before_taxonomy or before_rules or before_catalog
    if measurement is None and (before_decisions or not other_files):
        # The log is the very thing that is compared.
        loading.need_the_named_log(chosen)
    then = loading.earlier(now, chosen, before_taxonomy, before_rules, before_decisions)
    if not before_decisions and (other_files or since):
        lines = now.history.records.values()
        then = then.after(each for each in lines if since is None or each.at < str(since))
    conditions = _conditions(chosen, then, now)

    changes = _changes(then, now, conditions)
    if measurement and not before_catalog:
        products = product_changes.on_the_shelf(measurement, then, conditions)
    elif chosen.catalog:
        products = product_changes.in_the_catalog(chosen, before_catalog, then.knowledge, now.knowledge, conditions)
    else:
        products = product_changes.NONE
        _warn_of_unjudged_products(then.knowledge, now.knowledge)
    if approvals:
        changes, products = approved_easings.marked(changes, products, then, now, chosen, before_catalog)
    return Diff(changes, _followed(then, now), _no_longer_needed(then, now), products)


def _warn_of_unjudged_products(then: Knowledge, now: Knowledge) -> None:
    products = differing(then.corrections, now.corrections) | differing(then.given_answers, now.given_answers)
    if products:
        notices.warn(
            f"The decisions on {counted(len(products), 'product')} have changed, and only a label tells if they ease.",
            command="Add --catalog.",
        )


def _conditions(settings: Settings, then: Ledger, now: Ledger) -> list[str]:
    """One that has gone is compared too."""
    earlier = then.knowledge.rule_book.conditions
    if not settings.condition:
        return sorted({*earlier, *now.knowledge.rule_book.conditions})
    if condition_name(settings.condition) in earlier:
        return [condition_name(settings.condition)]
    return list(now.knowledge.conditions(settings.condition))


def _changes(then: Ledger, now: Ledger, conditions: list[str]) -> pl.DataFrame:
    rows = []
    for each in easing.changes(then.knowledge, now.knowledge):
        if each.condition in conditions:
            knowing = now if each.subject in now.knowledge.taxonomy.entries else then
            name = knowing.knowledge.taxonomy.label(each.subject)
            rows.append(
                (
                    each.subject,
                    name,
                    each.condition,
                    each.before,
                    each.after,
                    each.eases,
                    each.reason,
                    each.ignored,
                    each.about,
                    each.when or None,
                )
            )
    return pl.DataFrame(rows, _CHANGES, orient="row")


def _followed(then: Ledger, now: Ledger) -> pl.DataFrame:
    renames = easing.renames(then.knowledge, now.knowledge)
    used = Counter(key for record in _in_force(now) for key in ids_used(record.act))
    rows = []
    for old, new in renames.items():
        by_when = (placed.get(old, {}) for placed in then.knowledge.rule_book.files.placed.values())
        rows.append((old, new, sum(len(rules) for own in by_when for rules in own.values()), used[old]))
    return pl.DataFrame(rows, _FOLLOWED, orient="row")


def _no_longer_needed(then: Ledger, now: Ledger) -> pl.DataFrame:
    adopted = [each for each in _in_force(now) if statuses.adopted(now, each) and not statuses.adopted(then, each)]
    return texts([(each.id, str(each.act)) for each in reversed(adopted)], "id", "decision")


def _in_force(ledger: Ledger) -> list[Record]:
    return [record for record, status in statuses.listed(ledger) if status in (Status.STANDING, Status.CONFLICT)]
