"""One proposal to a curator."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Suggestion:
    # None only when the action is "ignore".
    id: str | None
    # A synonym of the entry, a child of it, or a label phrase that is no ingredient.
    action: Literal["alias", "add", "ignore"]
    # Roughly the chance that this entry is the right place.
    confidence: float
    reason: str
    # With rules: what cautious thing it would lose, or what it would bring in that the word denies.
    warnings: tuple[str, ...] = ()
