from hypothesis import given, settings, strategies as st

from workbench.analysis.rounding import inward, just_above, just_below


def test_bounds_are_as_round_as_they_can_be():
    assert inward(35.54, 102.2) == (36, 100)
    assert inward(35.54, 102.2, holding=100) == (35.6, 102)


@settings(derandomize=True)
@given(st.lists(st.floats(1e-6, 1e9), min_size=3, max_size=3, unique=True).map(sorted))
def test_a_rounded_bound_never_crosses_a_change(weights):
    low, weight, high = weights
    start, end = inward(low, high, weight)
    assert low <= start < weight < end <= high
    assert low <= just_above(low, high) <= high and low <= just_below(low, high) <= high
