"""UTC calendar months, written YYYY-MM."""

import re
from datetime import UTC, date, datetime

PATTERN = re.compile(r"(?:19|2[0-9])[0-9]{2}-(?:0[1-9]|1[0-2])")


def today() -> date:
    return datetime.now(UTC).date()


def current() -> str:
    return f"{today():%Y-%m}"


def shifted(month: str, by: int) -> str:
    year, index = divmod(int(month[:4]) * 12 + int(month[5:]) - 1 + by, 12)
    return f"{year:04}-{index + 1:02}"


def window(month: str) -> tuple[str, str]:
    return shifted(month, -1), month


def expiry(month: str) -> datetime:
    """When a month's counts must be gone: the moment at which the next month ends."""
    # Not strptime, whose first call imports a module: the counter's thread must hold no import lock at a fork.
    return datetime.fromisoformat(f"{shifted(month, 2)}-01").replace(tzinfo=UTC)
