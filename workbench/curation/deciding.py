"""Deciding without a measurement. The keywords are the settings, as for `measure`."""

from dataclasses import replace
from typing import Any

from workbench.curation import ledger, saving
from workbench.curation.decision import Decision, public
from workbench.settings import resolve


def decide(decision: Decision, **settings: Any) -> Decision:
    """Check a decision and save it to the log. Returns it as saved."""
    chosen = resolve(**settings)
    return public(saving.decide(ledger.load(chosen), chosen, [decision]).records[0])


def undo(decision_id: str | None = None, **settings: Any) -> Decision:
    """Take back a decision, by default this curator's latest. Returns the one taken back."""
    chosen = resolve(**settings)
    outcome = saving.undo(ledger.load(chosen), chosen, decision_id)
    return public(outcome.ledger.records[public(outcome.records[0]).undoes])


def decisions(**settings: Any) -> list[Decision]:
    """The decisions that stand, oldest first."""
    return list(map(public, ledger.load(replace(resolve(**settings), taxonomy=(), rules=())).standing()))
