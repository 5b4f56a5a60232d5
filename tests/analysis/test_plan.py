import os
import random

import pytest

import workbench
from tests import oracle
from tests.oracle import optimum
from tests.reference import Reference
from tests.worlds import LAST, THIS, TINY, World, bakery, messy, product, write
from workbench import Decision
from workbench.analysis.answer_shares import answer_shares
from workbench.analysis.plan_problem import PlanProblem
from workbench.measurement import kernel_pipe


def test_coverage_on_paper(tiny):
    found = workbench.coverage(tiny)
    assert {name: count for name, count in found.buckets.items() if count} == {
        "absent": 6,
        "withheld": 3,
        "no_ingredients": 2,
        "unnamed": 36,
        "answerable": 4,
    }
    assert (found.lookups, found.share) == (51, 4 / 51)
    # Milk settles the product with four lookups, though it has a gap for lactose.
    assert workbench.coverage_by_condition(tiny)["lactose"].buckets["unscored"] == 0
    by_gaps = workbench.measure(avoid_settles=False, **TINY)
    assert workbench.coverage_by_condition(by_gaps)["lactose"].buckets["unscored"] == 4
    assert workbench.coverage(workbench.measure(country="en:germany", **TINY)).buckets["other_country"] == 37


def test_the_plan_prefers_whole_products():
    world = World(
        [product(1000, ["en:a", "en:b", "en:c"], 90), product(1001, ["en:d"], 50), product(1002, ["en:e"], 50)]
    )
    two, everything = (workbench.plan(world.measure(), budget) for budget in (2, 99))
    assert (set(two.steps["tag"]), two.unlocked, two.queue_order_unlocked) == ({"en:d", "en:e"}, 100, 0)
    assert everything.steps["total"].to_list() == [50, 100, 100, 100, 190]
    assert everything.steps.row(2, named=True)["goes_with"] == ["en:b", "en:c"]
    nothing = workbench.plan(world.measure(), 0)
    assert (nothing.steps.height, nothing.unlocked, nothing.queue_order_unlocked) == (0, 0, 0)


def skewed(seed):
    dice = random.Random(seed)
    tags = [f"en:t{n}" for n in range(150)]
    weights = [1 / (n + 3) for n in range(150)]
    products = [
        product(1000 + n, dice.choices(tags, weights, k=dice.randint(1, 6)), int(5 * dice.paretovariate(1.1)))
        for n in range(160)
    ]
    return World(products, [(THIS, 1000 + n, dice.randint(1, 3)) for n in range(0, 160, 9)])


@pytest.mark.parametrize("seed", range(12))
def test_the_plan_is_near_the_optimum_and_never_behind_queue_order(seed):
    world = (skewed if seed % 2 else messy)(seed)
    measurement, reference = world.measure(), Reference(world)
    for budget, queue in ((3, "unnamed"), (8, None), (25, None)):
        found, shelf = workbench.plan(measurement, budget, queue), reference.shelf(100, queue)

        def unlocked(tags, shelf=shelf):
            return sum(demand for gaps, demand in shelf if gaps and gaps <= set(tags))

        merged = [row for name in ([queue] if queue else ["unnamed", "unscored"]) for row in reference.queue(name, 100)]
        merged.sort(key=lambda row: (-row[5], -row[2], row[1].encode()))
        assert found.steps["tag"].n_unique() == found.steps.height <= budget
        assert found.unlocked == unlocked(found.steps["tag"]) == found.steps["unlocks"].sum()
        assert found.unlocked >= found.queue_order_unlocked == unlocked([row[1] for row in merged[:budget]])
        assert found.unlocked >= 0.99 * optimum(shelf, budget)


def test_the_shelf_is_every_looked_up_product_then_the_highest_seeds():
    world = World(
        [product(1000 + n, [f"en:t{n}"], seed) for n, seed in enumerate([500, 300, 100, 0])], [(THIS, 1003, 1)]
    )
    found = workbench.plan(world.measure(shelf_size=1), 9)
    assert (found.steps["tag"].to_list(), found.shelf_share) == (["en:t0", "en:t3"], 0.6)


def test_a_deferred_gap_is_not_planned_and_still_blocks(tiny):
    found = workbench.plan(tiny.decide(Decision.defer("en:oat", "2999-01-01")), 9)
    assert (found.steps["tag"].to_list(), found.queue_order_unlocked) == (["en:sugr"], 3100)


def test_an_empty_counter(cli):
    settings = TINY | {"scans": write("none.csv", "month,barcode,count\n"), "format": "json"}
    assert cli("coverage", **settings).json["lookups"] == 0
    assert cli("plan", budget=1, **settings).json["unlocked"] == 3000
    assert cli("backtest", **settings).json["recommended"] is None
    assert cli("rank", queue="products", **settings).json["queues"] == {"products": []}


def test_did_it_help(cli):
    before = write("before.csv", "condition,ingredient,verdict\nc,en:dairy,ok\nc,en:salt,ok\n")
    after = write("after.csv", "condition,ingredient,verdict\nc,en:dairy,ok\nc,en:oat,ok\n")
    workbench.decide(Decision.ignore("en:aquafaba"), **TINY)
    found = cli("coverage", format="json", before_rules=before, **TINY | {"rules": after}).json
    assert (
        found["gained"],
        found["lost"],
        found["before"]["buckets"]["answerable"],
        found["buckets"]["answerable"],
    ) == (25, 4, 4, 25)
    assert [tuple(row.values()) for row in found["reasons"]] == [
        ("gained", "unnamed", "en:aquafaba", 25),
        ("gained", "unscored", "en:oat", 25),
        ("lost", "unscored", "en:salt", 4),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_the_earlier_state_drops_its_own_implied_tags(seed):
    world = messy(seed)
    earlier = write("earlier.json", '{"en:i0": {}, "en:i2": {"parents": ["en:i3"]}, "en:i3": {}}')
    change = workbench.compare_coverage(world.measure(drop_implied=True), before_taxonomy=earlier)
    assert change.before == workbench.coverage(world.measure(drop_implied=True, taxonomy=earlier))


def test_a_family_step_closes_its_unscored_members_less_the_suspects():
    world = bakery()
    world.taxonomy["en:lemon-flavouring"] = {"parents": ["en:flavouring"]}
    world.products.append(product(1010, ["en:lemon-flavouring", "en:vanilla-flavouring"]))
    measurement = world.measure(condition="gluten")
    [step] = workbench.plan(measurement, 1, families=True).steps.to_dicts()
    closes = ["en:flavouring", "en:lemon-flavouring", "en:vanilla-flavouring"]
    assert (step["closes"], step["suspects"], step["unlocks"]) == (closes, ["en:barley-malt-flavouring"], 105_610)
    decision = workbench.Decision.give_verdict(step["tag"], "ok", "gluten", except_suspects=True)
    found = workbench.preview(measurement, decision)
    assert (found.completes, found.eases) == (1024 + 32, ())
    # Wheat flour is a flour, so flour is no family step.
    assert "en:flour" not in workbench.plan(measurement, 20, families=True).steps["tag"]
    assert not workbench.plan(measurement, 20, families=False).steps["family"].any()


def two_conditions():
    """Salt is scored for gluten alone, so no queue shows it unless milk is chosen."""
    taxonomy = {key: {} for key in ("en:salt", "en:wheat", "en:butter", "en:fruit")}
    taxonomy |= {key: {"parents": ["en:fruit"]} for key in ("en:apple", "en:pear")}
    rules = [("gluten", "en:salt", "ok", "self"), ("gluten", "en:wheat", "avoid", "self")]
    rules += [("milk", "en:butter", "avoid", "self")]
    products = [
        product(1001, ["en:wheat", "en:butter", "en:what"], 9000),
        product(1002, ["en:salt"], 600),
        product(1003, ["en:apple", "en:pear"], 200),
    ]
    return World(products, [], taxonomy, rules)


def test_the_default_plan_passes_over_an_avoid_and_takes_family_steps(cli):
    settings = two_conditions().files() | {"condition": "gluten", "budget": 1, "format": "json"}
    assert [step["tag"] for step in cli("plan", **settings).json["steps"]] == ["en:fruit"]
    assert cli("plan", "--no-families", **settings).json["unlocked"] == 0
    assert cli("plan", "--no-avoid-settles", **settings | {"budget": 2}).json["unlocked"] == 9000


def test_with_no_condition_people_get_one_plan_for_all_conditions(cli):
    world = two_conditions()
    measurement = world.measure()
    found = workbench.plan(measurement, 2, every_condition=True)
    assert found.steps.select("tag", "conditions", "unlocks", "products").rows() == [
        ("en:salt", ["milk"], 300, 1),
        ("en:fruit", ["gluten", "milk"], 200, 1),
    ]
    assert (found.conditions, found.unlocked) == ({"gluten": 200, "milk": 800}, 500)
    assert "give a verdict for milk" in cli("plan", budget=2, **world.files()).out
    printed = cli("plan", budget=1, format="json", **world.files()).json
    assert (printed["steps"][0]["tag"], printed["every_condition"]["steps"][0]["tag"]) == ("en:what", "en:salt")
    assert "en:salt" in workbench.sheet(measurement, "plan.csv", budget=1).read_text()


@pytest.mark.parametrize("seed", range(6))
def test_a_plan_for_all_conditions_answers_at_least_what_it_says_once_it_is_carried_out(seed):
    dice = random.Random(seed)
    ids = [f"en:i{number}" for number in range(24)]
    taxonomy = {
        key: {"parents": dice.sample(ids[:place], min(place, dice.choice([0, 1, 1, 2])))}
        for place, key in enumerate(ids)
    }
    products = [product(1000 + n, dice.sample(ids, 3), dice.randrange(1, 99)) for n in range(60)]
    rules = [(name, dice.choice(ids), verdict, "self") for name in "abc" for verdict in ("avoid", "ok", "ok")]
    before = after = World(products, [], taxonomy, rules).measure()
    found = workbench.plan(before, 5, every_condition=True)
    for tag, family, conditions in found.steps.select("tag", "family", "conditions").rows():
        for name in conditions:
            after = after.decide(Decision.give_verdict(tag, "ok", name, scope="family" if family else "self"))
    was, now = answer_shares(before), answer_shares(after)
    # It may be more: a family's member counts as closed only once it has a verdict for every condition.
    assert all(now[name].answered - was[name].answered >= found.conditions[name] for name in "abc")
    assert found.unlocked > 0


@pytest.mark.parametrize("seed", range(8))
def test_family_steps_unlock_what_they_say_and_nearly_the_optimum(seed):
    dice = random.Random(seed)
    ids = [f"en:i{number}" for number in range(30)]
    taxonomy = {
        key: {"parents": dice.sample(ids[:place], min(place, dice.choice([0, 1, 1, 2])))}
        for place, key in enumerate(ids)
    }
    products = [product(1000 + n, dice.sample([*ids, "en:a", "en:b"], 3), dice.randrange(1, 99)) for n in range(60)]
    rules = [("c", dice.choice(ids), verdict, "self") for verdict in ("avoid", "limit", "ok")]
    measurement = World(products, [], taxonomy, rules).measure(condition="c")
    found = workbench.plan(measurement, 4, families=True)
    problem, steps = oracle.problem(measurement), oracle.family_steps(measurement)
    closed = set(found.steps["closes"].explode())
    assert all(set(own) == steps[tag] for tag, own in found.steps.filter("family").select("tag", "closes").rows())
    assert found.unlocked == sum(demand for gaps, demand in problem if gaps <= closed)
    assert found.unlocked >= 0.9 * oracle.optimum(problem, 4, steps.values())


def test_last_month_s_plan_is_judged_by_this_month_s_lookups():
    products = [product(1001, ["en:a"]), product(1002, ["en:b", "en:c"]), product(1003, ["en:d"])]
    scans = [(LAST, 1001, 5), (LAST, 1002, 9), (THIS, 1001, 2), (THIS, 1002, 3), (THIS, 1003, 50)]
    assert workbench.backtest_plan(World(products, scans).measure(), 1) == workbench.PlanBacktest(55, 2, 0, 55)


def test_a_kernel_is_handed_a_plan_that_is_made_meanwhile_and_none_outlives_a_decision(monkeypatch):
    measurement = workbench.measure(shelf=True, curator="one", **TINY)
    with kernel_pipe.offering(measurement.settings) as offer, monkeypatch.context() as patch:
        offer.fill(measurement)
        patch.setattr(os, "environ", offer.environment)
        kernel_pipe.receive()
        made = workbench.plan(measurement, 3)
        patch.delattr(PlanProblem, "solved")
        assert workbench.plan(kernel_pipe.receive(), 3).steps.equals(made.steps)

    assert "en:sugr" in made.steps["tag"]
    assert workbench.plan(measurement, 1).steps.height == 1
    assert "en:sugr" not in workbench.plan(measurement.decide(Decision.ignore("en:sugr")), 3).steps["tag"]
