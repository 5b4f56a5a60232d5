"""Weights as people read them. A bound is only ever rounded into its interval, so it never crosses a change."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

_DIGITS = range(2, 18)
# Moves a bound off itself, so that a bound that is already round is not taken for a weight inside.
_NUDGE = 1e-12
_ALL_BUT_ZERO = 1e-300


def inward(low: float, high: float | None, holding: float | None = None) -> tuple[float, float | None]:
    """With the fewest digits that leave an interval, and leave `holding` on the side of each bound that it is on."""
    for digits in _DIGITS:
        start = _rounded(low, digits, ROUND_CEILING)
        if holding is not None and low < holding <= start:
            continue
        if high is None:
            return start, None
        end = _rounded(high, digits, ROUND_FLOOR)
        if holding is not None and end <= holding < high:
            continue
        if start < end:
            return start, end
    return low, high


def just_above(low: float, high: float | None) -> float:
    """A round weight near the lower end of an interval, and not on it."""
    for digits in _DIGITS:
        weight = _rounded(low * (1 + _NUDGE), digits, ROUND_CEILING)
        if low < _ALL_BUT_ZERO:
            # Any small number will do: 1, else 0.1, and so on.
            weight = 10.0 ** (_DIGITS.start - digits)
        if _is_inside(weight, low, high):
            return weight
    return low


def just_below(low: float, high: float | None) -> float:
    """A round weight near the upper end of an interval, and not on it."""
    if high is None:
        return just_above(low, high)
    for digits in _DIGITS:
        weight = _rounded(high * (1 - _NUDGE), digits, ROUND_FLOOR)
        if _is_inside(weight, low, high):
            return weight
    return high


def shown(weight: float) -> str:
    """Every digit that it has."""
    if weight == 0 or 1e-6 < weight < 1e15:
        return f"{Decimal(repr(float(weight))).normalize():,f}"
    return repr(weight)


def _is_inside(weight: float, low: float, high: float | None) -> bool:
    return low < weight < (math.inf if high is None else high)


def _rounded(value: float, digits: int, direction: str) -> float:
    return float(Context(prec=digits, rounding=direction).create_decimal(repr(float(value))))
