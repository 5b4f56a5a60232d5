"""One line of what `audit` or `check` found."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Result = Literal["pass", "warn", "fail", "unknown"]
_LISTED = 10


@dataclass(frozen=True)
class Check:
    name: str
    result: Result
    detail: str


def finding(name: str, result: Result, heading: str, items: Sequence[str], remedy: str, otherwise: str = "") -> Check:
    """It has this result if there are items, and lists the first few. With none, it passes, and says `otherwise`."""
    if not items:
        return Check(name, "pass", otherwise)
    listed = "; ".join(item.rstrip(".") for item in items[:_LISTED])
    if len(items) > _LISTED:
        listed += f"; and {len(items) - _LISTED:,} more"
    return Check(name, result, f"{heading}: {listed}. {remedy}".strip())
