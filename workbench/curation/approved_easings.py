"""Which easings of a diff a reviewer approved.

The way from the earlier state to today's is walked in legs: first all that changed in the files, then the new
lines of the log in their order. An easing is approved if it came about in legs of approvals, and in no other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import polars as pl

from workbench.answers.answer import Method
from workbench.answers.easing import ThenAndNow, Viewpoint
from workbench.curation import product_changes
from workbench.deciding.requests import Curator
from workbench.knowledge import easing
from workbench.knowledge.state import Knowledge
from workbench.log.kinds import Approval, Record
from workbench.log.ledger import Ledger
from workbench.settings import Settings
from workbench.sources import connect
from workbench.sources.queries import Queries, Scope

# A subject with a condition and a `when`, or a barcode with a condition.
Place = tuple[str | None, ...]


@dataclass(frozen=True)
class Leg:
    before: Knowledge
    after: Knowledge
    approved: bool


def marked(
    changes: pl.DataFrame,
    products: pl.DataFrame,
    then: Ledger,
    now: Ledger,
    settings: Settings,
    before_catalog: str | Path | None,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Both frames, with the column `approved`."""
    legs = list(_legs(then, now, settings.reviewers))
    of_knowledge: list[set[Place]] = [
        {(each.subject, each.condition, each.when or None) for each in easing.easings(leg.before, leg.after)}
        for leg in legs
    ]
    of_products = _products_eased_in(legs, products.filter("eases"), settings, before_catalog)
    return (
        _with_approved(changes, ["ingredient", "condition", "when"], _only_in_approved(legs, of_knowledge)),
        _with_approved(products, ["barcode", "condition"], _only_in_approved(legs, of_products)),
    )


def _legs(then: Ledger, now: Ledger, reviewers: tuple[str, ...]) -> Iterator[Leg]:
    lines = sorted(now.history.records.values(), key=lambda each: each.order)
    # A line that has been edited since counts as new.
    kept = [each for each in lines if then.history.records.get(each.id) == each]
    new = [each for each in lines if then.history.records.get(each.id) != each]
    ledger = Ledger.replayed(now.files, now.store, kept)
    yield Leg(then.knowledge, ledger.knowledge, approved=False)
    for approved, group in groupby(new, key=lambda each: _is_a_reviewer_s_approval(each, now, reviewers)):
        earlier, ledger = ledger, ledger.after(group)
        yield Leg(earlier.knowledge, ledger.knowledge, approved)


def _is_a_reviewer_s_approval(record: Record, ledger: Ledger, reviewers: tuple[str, ...]) -> bool:
    if not isinstance(record.act, Approval):
        return False
    return Curator(record.curator, reviewers).is_reviewer_of(ledger.history.about(record))


def _products_eased_in(
    legs: Sequence[Leg], eased: pl.DataFrame, settings: Settings, before_catalog: str | Path | None
) -> list[set[Place]]:
    """Ordinary work that answers a product after an approved easing is no easing of its own."""
    if eased.is_empty():
        return [set() for _ in legs]
    catalog = connect.catalog(settings)
    with catalog.transaction() as view:
        labels = Queries(view, Scope(settings.country)).labels(eased["barcode"].unique().to_list())
    conditions = eased["condition"].unique().to_list()
    method = Method.of(settings, catalog, legs[-1].after.base)
    found = []
    for leg in legs:
        if before_catalog and leg is legs[0]:
            # The new catalog is one of the changed files.
            changed = product_changes.in_the_catalog(settings, before_catalog, leg.before, leg.after, conditions)
        else:
            compared = ThenAndNow(Viewpoint(leg.before, method), Viewpoint(leg.after, method))
            changed = product_changes.among(labels, conditions, compared)
        found.append(set(changed.filter("eases").select("barcode", "condition").rows()))
    return found


def _only_in_approved(legs: Sequence[Leg], eased_in_each: Sequence[set[Place]]) -> set[Place]:
    approved: set[Place] = set()
    unapproved: set[Place] = set()
    for leg, eased in zip(legs, eased_in_each, strict=True):
        if leg.approved:
            approved |= eased
        else:
            unapproved |= eased
    return approved - unapproved


def _with_approved(rows: pl.DataFrame, columns: Sequence[str], approved: set[Place]) -> pl.DataFrame:
    marks = [place in approved for place in rows.select(columns).rows()]
    return rows.with_columns(approved=pl.Series(marks, dtype=pl.Boolean))
