"""Lookups as a report or a notebook may save them.

Only one product has the word "allulose", so that row's `live` is the product's own count, and anyone who has the
catalog can tell which product it is. Such a row says about 20 where the counter says 17.
"""

import numpy as np
import polars as pl

from workbench.measurement.order import Integers

# A figure that rests on so few products is all but one product's count.
FEW_PRODUCTS = 2
# What is kept for good, and not only until its months expire, needs this many behind it.
LASTING_PRODUCTS = 10
_STEP = 5


def coarsely(lookups: Integers) -> Integers:
    """To one significant digit, and below ten to 0, 5 or 10. Every result stands for at least three counts."""
    digits = np.floor(np.log10(np.maximum(lookups, 1))).astype(np.int64)
    step = np.maximum(10**digits, _STEP)
    return _to_multiples(lookups, step)


def subtotals(lookups: Integers, products: Integers) -> Integers:
    """Two exact totals that differ by one product would give its count, so even those of many products are rounded."""
    return np.where(products <= FEW_PRODUCTS, coarsely(lookups), _to_multiples(lookups, _STEP))


def rows(totals: pl.DataFrame, products: Integers) -> pl.DataFrame:
    """A queue's rows, which rest on so many products each. Those that are rounded are marked."""
    live, is_few = totals["live"].to_numpy(), products <= FEW_PRODUCTS
    return totals.with_columns(live=pl.Series(np.where(is_few, coarsely(live), live)), rounded=pl.Series(is_few))


def _to_multiples(lookups: Integers, step: Integers | int) -> Integers:
    return np.asarray((lookups + step // 2) // step * step, np.int64)
