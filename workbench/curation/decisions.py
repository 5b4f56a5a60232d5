"""Deciding without a measurement. The keywords are the settings, as for `measure`."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, overload

from workbench.curation import arguments, decision_search
from workbench.deciding.decision import Decision, concerned, one_or_several, public, request_for
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, Request, Review, TakeBack
from workbench.deciding.submit import submit
from workbench.log import loading, statuses
from workbench.measurement.value import Measurement
from workbench.settings import resolve


@overload
def decide(decision: Decision, **settings: Any) -> Decision: ...
@overload
def decide(decision: Sequence[Decision], **settings: Any) -> list[Decision]: ...
def decide(decision: Decision | Sequence[Decision], **settings: Any) -> Decision | list[Decision]:
    """Check a decision and save it to the log. Returns it as saved, with the status `standing` or `proposed`.

    A list is saved as one batch, all or none, and a list is returned.
    """
    saved = _saved(request_for(decision), settings)
    if isinstance(decision, Decision):
        return saved[0]
    return saved


def undo(decision_id: str | None = None, **settings: Any) -> Decision:
    """Take back a decision or a batch, by default this curator's latest. Returns the last one that it takes back."""
    return _saved(TakeBack(decision_id), settings)[0]


def approve(proposals: str | Iterable[str], *, note: str = "", **settings: Any) -> list[Decision]:
    """Apply colleagues' proposals, given by their ids or their batch's. Returns them."""
    return _saved(Review(one_or_several(proposals), approve=True, note=note), settings)


def reject(proposals: str | Iterable[str], *, note: str = "", **settings: Any) -> list[Decision]:
    """Turn colleagues' proposals down. Returns them."""
    return _saved(Review(one_or_several(proposals), approve=False, note=note), settings)


def decisions(
    measurement: Measurement | None = None,
    *,
    ended: bool = False,
    ingredient: str | None = None,
    product: str | None = None,
    condition: str | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    **settings: Any,
) -> list[Decision]:
    """Oldest first, each with its status. `ended` adds the undone and the rejected.

    The other keywords narrow the list to what bears on an ingredient, a barcode or a condition, and to some days.
    """
    chosen = arguments.chosen(measurement, settings)
    ledger = measurement.ledger if measurement else loading.load(chosen)
    records = decision_search.in_days(statuses.decided(ledger), since, until)
    if condition:
        records = decision_search.for_condition(records, condition, ledger, shared_too=bool(ingredient or product))
    if ingredient:
        records = decision_search.on_ingredient(records, ingredient.strip(), ledger)
    if product:
        products = arguments.products(measurement, chosen) if chosen.catalog else None
        records = decision_search.on_product(records, str(product).strip(), ledger, products)
    oldest_first = statuses.of(ledger, reversed(records))
    return [public(record, status) for record, status in oldest_first if ended or status not in statuses.ENDED]


def _saved(request: Request, settings: dict[str, Any]) -> list[Decision]:
    chosen = resolve(**settings)
    return concerned(submit(request, loading.load(chosen), Curator.of(chosen), Products(chosen), save=True))
