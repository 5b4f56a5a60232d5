"""The one path by which decisions are checked and saved, for the command line, the API, sheets and the desk alike."""

from collections.abc import Callable
from dataclasses import replace
from typing import assert_never

from workbench.deciding import drawing, new_decisions, reviewing, undoing
from workbench.deciding.outcome import Outcome
from workbench.deciding.products import Products, barcodes_concerned
from workbench.deciding.requests import Curator, Decide, Request, Review, SaveDraw, TakeBack
from workbench.log.kinds import OnProduct
from workbench.log.ledger import Ledger


def submit(
    request: Request,
    ledger: Ledger,
    curator: Curator,
    products: Products,
    *,
    save: bool,
    guard: Callable[[Outcome], None] | None = None,
) -> Outcome:
    """What a request comes to. It raises WorkbenchError, with the reason, if any of it must be refused.

    Without `save`, it is judged on the ledger as given. With `save`, it is judged under the log's lock, on the
    taxonomy, the rules and the log as they are on the disk, and all of it is saved or none. A `guard` sees that very
    outcome first, and may raise.
    """
    if isinstance(request, Decide):
        # In one query, and before the lock, since a catalog can be slow to open.
        products.read(draft.act.barcode for draft in request.drafts if isinstance(draft.act, OnProduct))
    if not save:
        return _outcome(request, ledger, curator, products)
    with ledger.store.locked():
        ledger = ledger.caught_up(glance=True)
        outcome = _outcome(request, ledger, curator, products)
        if guard:
            guard(outcome)
        if not outcome.unsaved:
            return outcome
        # Without its label, what a decision does to a product could not be told once it was saved.
        products.read(barcodes_concerned(outcome.approved, outcome.records))
        store = ledger.store.append(outcome.unsaved)
    return replace(outcome, ledger=outcome.ledger.stored_in(store))


def _outcome(request: Request, ledger: Ledger, curator: Curator, products: Products) -> Outcome:
    match request:
        case Decide():
            return new_decisions.outcome_of(request, ledger, curator, products)
        case TakeBack():
            return undoing.outcome_of(request, ledger, curator, products)
        case Review():
            return reviewing.outcome_of(request, ledger, curator, products)
        case SaveDraw():
            return drawing.outcome_of(request, ledger, curator, products)
        case _:
            assert_never(request)
