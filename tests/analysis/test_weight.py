from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import workbench
from tests import servers
from tests.report.pages import gaining_only_far_down
from tests.worlds import LAST, THIS, TINY, World, lines, product
from workbench.analysis.backtest import backtests


def brute_top(rows, top, weight):
    order = sorted(range(len(rows)), key=lambda row: -(rows[row][0] + weight * rows[row][1]))
    return {f"en:t{row:03}" for row in order[:top]}


def holds(spans, weight):
    return any(
        (span.low < weight or (span.low == weight and span.includes_low))
        and (span.high is None or weight < span.high or (weight == span.high and span.includes_high))
        for span in spans
    )


# Small numbers make ties, twins and three lines through one point common.
@settings(max_examples=80)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 4)), min_size=1, max_size=14))
def test_the_map_equals_brute_force(rows):
    measurement = lines(rows).measure(shelf=False)
    meets = {Fraction(a[0] - b[0], b[1] - a[1]) for a, b in combinations(rows, 2) if a[1] != b[1]}
    points = sorted({Fraction(0), *(weight for weight in meets if weight > 0)})
    between = [(low + high) / 2 for low, high in pairwise([*points, points[-1] + 2])]
    for top in (1, 2, 3, 6):
        found = workbench.weight_map(measurement, "all", top, weight=2)
        sets = [brute_top(rows, top, weight) for weight in between]
        changes = [
            (float(at), sorted(new - old), sorted(old - new))
            for at, (old, new) in zip(points[1:], pairwise(sets), strict=True)
            if old != new
        ]
        assert found.changes.rows() == changes
        assert found.stable_from == max((at for at, _, _ in changes if at <= 2), default=0)
        assert found.stable_to == min((at for at, _, _ in changes if at >= 2), default=None)
        everywhere = {weight: brute_top(rows, top, weight) for weight in points + between}
        assert set(found.reach["tag"]) == set().union(*everywhere.values())
        for tag in (f"en:t{row:03}" for row in range(len(rows))):
            spans = found.spans(tag)
            assert all(holds(spans, float(weight)) == (tag in chosen) for weight, chosen in everywhere.items())


def test_crossings_that_floats_cannot_tell_apart():
    big = 10**11
    found = workbench.weight_map(lines([(big, 0), (1, big - 2), (0, big - 1)]).measure(), "all", 1)
    assert found.changes.select("enters", "leaves").rows() == [(["en:t002"], ["en:t000"])]


def test_two_weights_side_by_side(tiny):
    found = workbench.compare_weights(tiny, 10, 100, top=1)
    assert (found.enters, found.leaves) == (["en:aquafaba"], ["en:sugr"])
    assert found.ranks.rows() == [("en:aquafaba", 2, 1), ("en:sugr", 1, 2)]
    assert found.live_shares == pytest.approx((360 / 3370, 3600 / 6610))


def test_a_seed_of_3000_holds_out_until_the_31st_lookup(tiny):
    assert workbench.weight_meaning(tiny).rows() == [
        ("median", 10, 1),
        ("99th percentile", 3000, 31),
        ("top", 3000, 31),
    ]
    assert workbench.weight_meaning(tiny, 0)["lookups"].to_list() == [None] * 3


def test_a_row_that_rests_on_one_barcode_is_fragile():
    products = [
        product(1000, ["en:keen"]),
        product(1001, ["en:steady"], 500),
        *(product(2000 + n, ["en:broad"]) for n in range(9)),
    ]
    world = World(products, [(THIS, 1000, 50), *((THIS, 2000 + n, 2) for n in range(9))])
    assert workbench.fragility(world.measure(), top=2).select("tag", "fragile").rows() == [
        ("en:keen", True),
        ("en:broad", False),
    ]


def test_the_backtest_on_paper(tiny):
    found = workbench.backtest(tiny, top=1)
    assert found.curve.select("caught", "low", "high").rows() == [
        (0, 0, 0),
        (0, 0, 2990 / 9),
        (1, 2990 / 9, None),
        (1, 2990 / 9, None),
    ]
    assert found.curve["weight"][0] == 0 and found.curve["weight"][-1] is None
    assert (found.lookups, found.recommended) == ((11, 25), None)


def simulated(seed, import_is_true, last, this):
    dice = np.random.default_rng(seed)
    demand = dice.lognormal(0, 1.6, 400)
    imported = 100 * (demand if import_is_true else dice.permutation(demand))
    products = [
        product(1000 + n, [f"en:t{tag}" for tag in dice.integers(300, size=2)], int(imported[n])) for n in range(400)
    ]
    scans = [
        (month, 1000 + n, count)
        for month, lookups in ((LAST, last), (THIS, this))
        for n, count in enumerate(dice.multinomial(lookups, demand / demand.sum()))
        if count
    ]
    return World(products, scans)


def test_where_the_import_is_unrelated_the_range_excludes_zero():
    for seed in range(30):
        assert workbench.backtest(simulated(seed, False, 1000, 1000).measure()).recommended.low > 0


def test_where_the_import_is_the_truth_zero_beats_live_only():
    found = [workbench.backtest(simulated(seed, True, 100, 20_000).measure()) for seed in range(30)]
    assert all(each.curve["caught"][0] > each.curve["caught"][-1] for each in found)
    assert sum(0 in each.recommended for each in found) >= 28


def test_each_point_of_the_curve_is_last_month_s_ranking_judged_on_this_month():
    world = simulated(0, False, 300, 300)
    found = workbench.backtest(world.measure(), top=5)
    assert found.recommended == workbench.backtest(world.measure(), top=5).recommended
    last = world.measure(month=LAST)
    this = dict(world.measure(month="2026-10").queue("unnamed", limit=None).select("tag", "live").rows())
    for weight, caught in found.curve.select("weight", "caught").rows():
        top = last.queue("unnamed", 1e12 if weight is None else weight, 5)["tag"]
        assert caught == pytest.approx(sum(this[tag] for tag in top) / sum(this.values()))


@pytest.mark.parametrize(("last", "this", "enough"), [(49, 500, False), (500, 49, False), (50, 50, True)])
def test_too_little_data(last, this, enough):
    assert (workbench.backtest(simulated(1, False, last, this).measure()).recommended is not None) == enough


def test_the_check_for_ci(cli):
    files = simulated(2, False, 1000, 1000).files()
    tested = cli("backtest", format="json", **files).json
    assert "one month" in tested["note"]
    assert cli("weight", check=True, weight=0, **files).code == 1
    assert cli("weight", check=True, weight=tested["recommended"]["low"], **files).code == 0
    unsure = cli("weight", check=True, **TINY)
    assert unsure.code == 0 and "too little data" in unsure.out


def test_several_sizes_at_once_are_each_the_backtest_of_that_size():
    measurement = simulated(3, False, 1000, 1000).measure()
    for together in backtests(measurement, "unnamed", [5, 25]):
        alone = workbench.backtest(measurement, top=together.top)
        assert (together.recommended, together.curve.rows()) == (alone.recommended, alone.curve.rows())


def test_a_gain_counts_each_lookup_once():
    world = simulated(4, False, 1000, 1000)
    tags = {row["barcode"]: set(row["ingredients_tags"]) for row in world.products}
    this_month = [(tags[str(barcode)], count) for month, barcode, count in world.scans if month == THIS]
    last = world.measure(month=LAST)

    def reached(weight, top):
        chosen = set(last.queue("unnamed", weight, top)["tag"])
        return sum(count for own, count in this_month if own & chosen)

    advice = workbench.weight_advice(world.measure(weight=1), "unnamed")
    assert advice.gains.select("top", "lookups", "present", "other").rows() == [
        (top, 1000, reached(1, top), reached(advice.rival, top)) for top in (10, 25, 50)
    ]
    assert (advice.action, advice.proposed) == ("raise", advice.rival) and advice.gains["gain"].min() > 0


def test_a_change_is_not_advised_unless_it_gains_at_every_size(cli):
    world = gaining_only_far_down()
    advice = workbench.weight_advice(world.measure(), "unnamed", top=50)
    assert [(each.top, each.action) for each in advice.sizes] == [(10, "keep"), (25, "keep"), (50, "raise")]
    assert advice.gains["gain"].to_list() == [0, 0, 100]
    assert (advice.action, advice.proposed, advice.certainty) == ("keep", None, "low")
    assert 100 not in advice.recommended
    assert cli("weight", check=True, top=50, **world.files()).code == 1


def test_the_backtest_says_what_it_cannot_see(cli):
    assert "future customers" in cli("backtest").out
    down = cli("weight", check=True, **TINY | {"scans": f"redis://127.0.0.1:{servers.free_port()}"})
    assert down.code == 0 and "The counter is down" in down.out and "too little" not in down.out


def risen(rows):
    """Each row is one product with a seed, and its lookups last month and this month."""
    products = [product(1000 + place, [f"en:t{place:03}"], seed) for place, (seed, _, _) in enumerate(rows)]
    scans = [(LAST, 1000 + place, before) for place, (_, before, _) in enumerate(rows) if before]
    scans += [(THIS, 1000 + place, now) for place, (_, _, now) in enumerate(rows) if now]
    return workbench.weight_advice(World(products, scans).measure(), "unnamed")


def test_a_change_that_would_move_no_row_is_not_advised():
    # Last month's lookups were too few to lift the rows that people buy. With this month's, those rows lead anyway.
    advice = risen([(1_000, 0, 0)] * 60 + [(0, 5, 50)] * 60)
    assert [each.action for each in advice.sizes] == ["raise"] * 3
    assert advice.action == "keep" and "moves no row" in advice.weaknesses


def test_a_change_that_only_one_size_calls_for_is_not_advised():
    # The top 10 and the top 50 would gain by one row each, which may be luck. The top 25 would gain by sixteen.
    advice = risen([(90_000, 9, 9)] * 9 + [(1_000, 0, 0)] * 25 + [(0, 5, 4)] * 17)
    assert [each.action for each in advice.sizes] == ["keep", "raise", "keep"] and advice.gains["gain"].min() > 0
    assert advice.action == "keep" and "one size only" in advice.weaknesses
