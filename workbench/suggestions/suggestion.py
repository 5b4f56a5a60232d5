"""One place that a word may have, for a curator to judge."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Suggestion:
    # None only when the action is "ignore". For a split, the most cautious part.
    id: str | None
    # A synonym of the entry, a child of it, a label phrase that is no ingredient, or several ingredients.
    action: Literal["alias", "add", "ignore", "split"]
    # Roughly the chance that this entry is the right place.
    confidence: float
    reason: str
    # With rules: what cautious thing it would lose, or what it would bring in that the word denies.
    warnings: tuple[str, ...] = ()
    # For a split: its ingredients, and whether the word only warns that the product may contain them.
    parts: tuple[str, ...] = ()
    traces: bool = False


def best_confidence(suggestions: Iterable[Suggestion]) -> float:
    return max((each.confidence for each in suggestions), default=0.0)


def scaled(suggestions: Iterable[Suggestion], share: float) -> list[Suggestion]:
    return [replace(each, confidence=each.confidence * share) for each in suggestions]


def at_most(suggestions: list[Suggestion], ceiling: float) -> list[Suggestion]:
    """All are lowered alike, so that their order holds."""
    best = best_confidence(suggestions)
    if best <= ceiling:
        return suggestions
    return scaled(suggestions, ceiling / best)


def ahead_of(first: list[Suggestion], others: list[Suggestion]) -> list[Suggestion]:
    """Both lists, with the others lowered to just below the best of the first."""
    if not first:
        return others
    return [*first, *at_most(others, 0.9 * best_confidence(first))]


def with_remark(suggestions: Iterable[Suggestion], remark: str) -> list[Suggestion]:
    return [replace(each, reason=each.reason + remark) for each in suggestions]
