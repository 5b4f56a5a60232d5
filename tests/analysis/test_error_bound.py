"""Seeded draws from shelves whose wrong answers are known."""

from functools import cache
from random import Random

import pytest

from workbench.analysis import error_bound

RUNS = 2000
at_most = cache(error_bound.at_most)


def test_the_bound_is_clopper_and_pearson_s():
    assert error_bound.at_most(0, 60) == pytest.approx(1 - 0.05 ** (1 / 60))
    one_wrong = error_bound.at_most(1, 60)
    assert (1 - one_wrong) ** 60 + 60 * one_wrong * (1 - one_wrong) ** 59 == pytest.approx(0.05)
    assert error_bound.at_most(60, 60) == 1


@pytest.mark.parametrize("size", [20, 60, 150])
@pytest.mark.parametrize(
    "wrong",
    [range(1), range(3, 5), range(10, 40), range(100, 300), range(0, 300, 7)],
    ids=["the best-seller", "two popular", "the middle", "the long tail", "scattered"],
)
def test_the_bound_holds_in_95_percent_of_runs(wrong, size):
    """Demand is as lopsided as real demand, so picking products with equal chances would fail this."""
    dice = Random(size)
    demand = [1 / rank for rank in range(1, 301)]
    true_share = sum(demand[place] for place in wrong) / sum(demand)
    found = [sum(pick in wrong for pick in error_bound.picked(range(300), demand, size, dice)) for _ in range(RUNS)]
    assert sum(at_most(count, size) >= true_share for count in found) >= 0.95 * RUNS
    # A bound of 100% would hold too.
    assert sum(found) / (size * RUNS) == pytest.approx(true_share, rel=0.05)


@pytest.mark.parametrize(("wrong", "unread", "size"), [(0, 0, 60), (3, 0, 60), (0, 60, 60), (2, 1, 60), (1, 0, 1)])
def test_so_many_more_readings_halve_the_bound_and_no_fewer(wrong, unread, size):
    def bound_after(more):
        return at_most(wrong + max(unread - more, 0), size + max(more - unread, 0))

    more = error_bound.readings_to_halve(wrong, unread, size)
    assert bound_after(more) <= bound_after(0) / 2 < bound_after(more - 1)
