"""The statistics of a spot check: picking in proportion to demand, and what the readings then prove.

If 60 picks are all right, then at most 4.9% of the demand is wrong, with 95% confidence: were it more, fewer than one
draw in twenty would miss it altogether.
"""

from bisect import bisect_left
from collections.abc import Sequence
from random import Random

CONFIDENCE = 0.95


def picked(barcodes: Sequence[str], demand: Sequence[float], size: int, dice: Random) -> list[str]:
    """Each pick is made afresh, so a product can come up twice. The bound needs that."""
    return sorted(dice.choices(barcodes, weights=demand, k=size))


def at_most(wrong: int, size: int) -> float:
    """The one-sided Clopper-Pearson bound on the share that is wrong."""
    from scipy.special import betaincinv  # SciPy is slow to import.

    if wrong >= size:
        return 1.0
    return float(betaincinv(wrong + 1, size - wrong, CONFIDENCE))


def readings_to_halve(wrong: int, unread: int, size: int) -> int:
    """How many more picks must be read, and be right, to halve the bound. The unread ones come first."""
    goal = at_most(wrong + unread, size) / 2

    def is_enough(more: int) -> bool:
        still_unread = max(unread - more, 0)
        beyond_the_draw = max(more - unread, 0)
        return at_most(wrong + still_unread, size + beyond_the_draw) <= goal

    enough = size
    while not is_enough(enough):
        enough *= 2
    return bisect_left(range(enough), True, key=is_enough)
