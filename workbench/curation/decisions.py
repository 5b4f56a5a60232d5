"""Deciding without a measurement. The keywords are the settings, as for `measure`."""

from collections.abc import Iterable
from typing import Any

from workbench.deciding import saving
from workbench.deciding.decision import Decision, public
from workbench.deciding.trial import Outcome
from workbench.log import standing
from workbench.log.kinds import Control, target
from workbench.settings import resolve


def decide(decision: Decision, **settings: Any) -> Decision:
    """Check a decision and save it to the log. Returns it as saved, with the status `standing` or `proposed`."""
    return concerned(_saved(saving.deciding(decision), settings))[0]


def undo(decision_id: str | None = None, **settings: Any) -> Decision:
    """Take back a decision or a batch, by default this curator's latest. Returns the last one that it takes back."""
    return concerned(_saved(saving.undoing(decision_id), settings))[0]


def approve(proposals: str | Iterable[str], *, note: str = "", **settings: Any) -> list[Decision]:
    """Apply colleagues' proposals, given by their ids or their batch's. Returns them."""
    return concerned(_saved(saving.reviewing(_listed(proposals), True, note), settings))


def reject(proposals: str | Iterable[str], *, note: str = "", **settings: Any) -> list[Decision]:
    """Turn colleagues' proposals down. Returns them."""
    return concerned(_saved(saving.reviewing(_listed(proposals), False, note), settings))


def concerned(outcome: Outcome) -> list[Decision]:
    """The decisions that were made, undone or reviewed, as they now stand."""
    ledger = outcome.ledger
    records = [
        ledger.history.records[target(each.act)] if isinstance(each.act, Control) else each for each in outcome.records
    ]
    return [public(*each) for each in standing.statuses(ledger, records)]


def _saved(wish: saving.Wish, settings: dict[str, Any]) -> Outcome:
    chosen = resolve(**settings)
    return saving.save(standing.load(chosen), chosen, wish)


def _listed(keys: str | Iterable[str]) -> list[str]:
    return [keys] if isinstance(keys, str) else list(keys)
