"""Weights as people read them. A bound is only ever rounded into its interval, so it never crosses a change."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

_DIGITS = range(2, 18)


def inward(low: float, high: float | None, holding: float | None = None) -> tuple[float, float | None]:
    """With the fewest digits that leave an interval, and leave `holding` on the side of each bound that it is on."""
    for digits in _DIGITS:
        start, end = _rounded(low, digits, ROUND_CEILING), None if high is None else _rounded(high, digits, ROUND_FLOOR)
        kept = holding is None or not (low < holding <= start or (end is not None and end <= holding < (high or 0)))
        if kept and (end is None or start < end):
            return start, end
    return low, high


def just_inside(low: float, high: float | None, from_below: bool) -> float:
    """A round weight near one end of an interval, and not on it."""
    if low == high:
        return low
    bound = low if from_below or high is None else high
    for digits in _DIGITS:
        weight = _rounded(
            bound * (1 + 1e-12 if from_below else 1 - 1e-12), digits, ROUND_CEILING if from_below else ROUND_FLOOR
        )
        # Above a bound of all but zero, any small number will do.
        weight = max(weight, 10.0 ** (2 - digits)) if low < 1e-300 and from_below else weight
        if low < weight and (high is None or weight < high):
            return weight
    return bound


def shown(weight: float) -> str:
    """Every digit that it has."""
    return f"{Decimal(repr(float(weight))).normalize():,f}" if not weight or 1e-6 < weight < 1e15 else repr(weight)


def _rounded(value: float, digits: int, direction: str) -> float:
    return float(Context(prec=digits, rounding=direction).create_decimal(repr(float(value))))
