"""Shares in words. Each is worked out here from its two counts, so that it always stands beside its own base."""

from collections.abc import Sequence

from workbench import months
from workbench.figures import percent

# What a queue's rows are called.
ROWS = {"all": "tags", "unnamed": "words we cannot name", "unscored": "ingredients we cannot score"}
HITS = "A lookup is one hit for each row of the queue that its product carries."


def of(part: float, whole: float) -> str:
    """Rounding never shows some as none, or most as all."""
    shown = percent(part / whole if whole else 0)
    if part > 0 and shown == percent(0):
        return "under 0.1%"
    if part < whole and shown == percent(1):
        return "over 99.9%"
    return shown


def whole_percent(part: float, whole: float) -> str:
    """For a headline or a bar. As in `of`, some is never none, and most is never all."""
    shown = round(100 * part / whole) if whole else 0
    if part > 0 and shown == 0:
        return "under 1%"
    if part < whole and shown == 100:
        return "over 99%"
    return f"{shown}%"


def month(name: str) -> str:
    """A month that is still running says so, since its counts are not yet a month's."""
    return f"{name} so far" if name == months.current() else name


def listed(parts: Sequence[str]) -> str:
    if len(parts) <= 2:
        return " and ".join(parts)
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)
