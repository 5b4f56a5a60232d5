"""Saving a draw for a spot check. It changes no answer, so it never waits for review."""

from workbench.deciding.outcome import Outcome, new_record, next_step
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, SaveDraw
from workbench.log.ledger import Ledger


def outcome_of(request: SaveDraw, ledger: Ledger, curator: Curator, products: Products) -> Outcome:
    record = new_record(request.draw, curator.name, next_step(ledger))
    after = ledger.after([record])
    return Outcome(ledger, after, after, [record], products)
