"""One total of lookups, as a measurement may show it."""

import numpy as np

from workbench.measurement.order import Integers
from workbench.measurement.value import Measurement


def subtotal(measurement: Measurement, lookups: Integers, products: int | None = None) -> int:
    """The sum of these lookups, each of one product unless `products` says how many they are of."""
    if products is None:
        products = len(lookups)
    return int(measurement.subtotals(np.array([lookups.sum()]), np.array([products]))[0])
