"""The exact optimum of a plan, from HiGHS."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy import optimize, sparse


def optimum(products: Sequence[tuple[Collection[str], float]], budget: int) -> float:
    """From each product's gaps and demand. A product's variable cannot pass that of any of its gaps."""
    products = [(gaps, demand) for gaps, demand in products if 0 < len(gaps) <= budget and demand > 0]
    if not products:
        return 0
    columns = {
        gap: place for place, gap in enumerate(sorted({gap for gaps, _ in products for gap in gaps}), len(products))
    }
    pairs = [(product, columns[gap]) for product, (gaps, _) in enumerate(products) for gap in gaps]
    rows = np.repeat(np.arange(len(pairs)), 2)
    needs = sparse.csr_array((np.tile([1, -1], len(pairs)), (rows, np.ravel(pairs))))
    is_gap = np.repeat([0, 1], [len(products), len(columns)])
    result = optimize.milp(
        -np.array([demand for _, demand in products] + [0] * len(columns)),
        constraints=[optimize.LinearConstraint(needs, ub=0), optimize.LinearConstraint(is_gap, ub=budget)],
        integrality=is_gap,
        bounds=optimize.Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    assert result.status == 0, result.message
    return float(-result.fun)
