"""Former names, until their callers have moved."""

from workbench.deciding.decision import request_for as deciding
from workbench.deciding.outcome import Outcome
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, Request, TakeBack as undoing
from workbench.deciding.submit import submit
from workbench.log.ledger import Ledger
from workbench.settings import Settings

__all__ = ["deciding", "save", "undoing"]


def save(ledger: Ledger, settings: Settings, request: Request) -> Outcome:
    return submit(request, ledger, Curator.of(settings), Products(settings), save=True)
