"""The exact optimum of a plan, from HiGHS."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np
from scipy import optimize, sparse

from workbench import Measurement

Products = Sequence[tuple[Collection[str], float]]


def problem(measurement: Measurement, queue: str | None = None) -> list[tuple[set[str], float]]:
    """Each product's gaps and demand."""
    rows, shelf = measurement.gaps.rows(), measurement.shelf.products.rows()
    gaps = defaultdict(set)
    for product, gap in zip(*measurement.open_gaps.edges, strict=True):
        if queue in (None, rows[gap][1]):
            gaps[product].add(rows[gap][0])
    return [(own, shelf[product][0] + measurement.weight * shelf[product][1]) for product, own in gaps.items()]


def family_steps(measurement: Measurement) -> dict[str, set[str]]:
    """What each allowed family step closes, straight from its definition."""
    knowledge, condition = measurement.knowledge, measurement.condition or ""
    taxonomy, steps = knowledge.taxonomy, {}
    verdicts = {key: knowledge.rule_book.verdict(key, condition) for key in taxonomy.entries}
    for key in taxonomy.entries:
        family = {key, *taxonomy.descendants(key)}
        if verdicts[key] is None and all(verdicts[each] in (None, "ok") for each in family):
            suspects = knowledge.suspects_among(family, condition)
            left_out = set(suspects).union(*map(taxonomy.descendants, suspects))
            steps[key] = {each for each in family - left_out if verdicts[each] is None}
    return steps


def optimum(products: Products, budget: int, families: Iterable[Collection[str]] = ()) -> float:
    """A product's variable cannot pass the sum of the steps that close any one of its gaps."""
    several = [set(each) for each in families if len(each) > 1]
    products = [(gaps, demand) for gaps, demand in products if gaps and demand > 0 and (several or len(gaps) <= budget)]
    if not products:
        return 0
    wanted = {gap for gaps, _ in products for gap in gaps}
    steps = [*({gap} for gap in sorted(wanted)), *(each & wanted for each in several if len(each & wanted) > 1)]
    closers = defaultdict(list)
    for column, step in enumerate(steps, len(products)):
        for gap in step:
            closers[gap].append(column)
    pairs = [(product, gap) for product, (gaps, _) in enumerate(products) for gap in gaps]
    cells = [(row, product, 1) for row, (product, _) in enumerate(pairs)]
    cells += [(row, column, -1) for row, (_, gap) in enumerate(pairs) for column in closers[gap]]
    rows, columns, signs = np.array(cells).T
    is_step = np.repeat([0, 1], [len(products), len(steps)])
    result = optimize.milp(
        -np.array([demand for _, demand in products] + [0] * len(steps)),
        constraints=[
            optimize.LinearConstraint(sparse.csr_array((signs, (rows, columns))), ub=0),
            optimize.LinearConstraint(is_step, ub=budget),
        ],
        integrality=is_step,
        bounds=optimize.Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    assert result.status == 0, result.message
    return float(-result.fun)
