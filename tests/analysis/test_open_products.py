"""The plan, `only_gap` and every gain go by one meaning: a product is open while its answer is `unknown`."""

import random

import pytest

import workbench
from tests.worlds import THIS, World, product
from workbench import Decision
from workbench.analysis import plan_problem

NAMES = ("salt", "sugar", "wheat", "rye", "quince", "plum")
TAXONOMY = {f"en:{name}": {"name": {"en": name}} for name in NAMES}
RULES = [("gluten", "en:salt", "ok", "self"), ("milk", "en:sugar", "ok", "self")]
RULES += [("gluten", f"en:{name}", "avoid", "self") for name in ("wheat", "rye")]


def shop(*products):
    scans = [(THIS, each["barcode"], 2**place) for place, each in enumerate(products)]
    return World(list(products), scans, TAXONOMY, RULES)


def only_gaps(measurement):
    rows = [row for name in ("unnamed", "unscored") for row in measurement.queue(name).select("tag", "only_gap").rows()]
    return {tag: demand for tag, demand in rows if demand}


def planned(measurement):
    return workbench.plan(measurement).steps["tag"].to_list()


@pytest.mark.parametrize(
    "label",
    [
        {"allergens_tags": ["en:wheat"]},
        {"ingredients_text": "Salt, quince, wheat."},
        {"ingredients_text": "Salt, quince (sugar, salt"},
    ],
    ids=["declared", "text", "cut"],
)
def test_a_gap_does_not_matter_where_the_label_decides(label):
    world = shop(product(1001, ["en:salt", "en:quince"], **label), product(1002, ["en:salt", "en:plum"]))
    measurement = world.measure(condition="gluten")
    assert (only_gaps(measurement), planned(measurement)) == ({"en:plum": 200}, ["en:plum"])
    assert sorted(planned(world.measure(condition="gluten", read_labels=False))) == ["en:plum", "en:quince"]


def test_a_gap_matters_where_the_label_only_repeats_it():
    world = shop(product(1001, ["en:salt", "en:rye-groats"], ingredients_text="Salt, rye groats."))
    assert only_gaps(world.measure(condition="gluten")) == {"en:rye-groats": 100}


@pytest.mark.parametrize(
    ("decision", "left"),
    [
        (Decision.correct_product("1001", remove=["en:zzz"], add=["en:salt"]), {}),
        (Decision.correct_product("1001", remove=["en:zzz"], add=["en:plum"]), {"en:plum": 300}),
        (Decision.correct_product("1001", incomplete=True), {}),
        (Decision.give_answer("1001", "ok", "gluten", source="the maker"), {}),
        (Decision.give_answer("1001", "unknown", "gluten", source="the maker"), {}),
    ],
)
def test_a_decision_on_a_word_s_only_product_takes_the_word_out_of_the_plan(decision, left):
    before = shop(product(1001, ["en:salt", "en:zzz"]), product(1002, ["en:plum"])).measure(condition="gluten")
    assert planned(before) == ["en:plum", "en:zzz"]
    after = before.decide(decision)
    assert (only_gaps(after), planned(after)) == ({"en:plum": 200} | left, ["en:plum"])
    assert "en:zzz" in after.queue("unnamed")["tag"]


def test_a_gain_is_an_answer_for_a_condition():
    """Sugar has a verdict for milk only, and salt for gluten only."""
    before = shop(product(1001, ["en:sugar", "en:zzz"]), product(1002, ["en:salt", "en:zzz"])).measure()
    found = workbench.preview(before, Decision.alias("en:zzz", "en:salt"))
    assert (found.completes, found.advances, found.completes_for) == (2, 1, {"gluten": 2, "milk": 0})
    change = workbench.compare_coverage(before.decide(Decision.alias("en:zzz", "en:rye")))
    assert (change.gained, change.gained_for) == (3, {"gluten": 3, "milk": 0})
    assert change.reasons.rows() == [("gained", "unnamed", "en:zzz", 3)]


def test_a_condition_with_no_verdict_yet_has_a_plan(cli):
    world = shop(product(1001, ["en:salt", "en:wheat"]), product(1002, ["en:plum"]))
    run = cli("plan", condition="histamine", format="json", **world.files())
    assert (len(run.json["steps"]), run.json["unlocked"]) == (3, 300) and "no verdict yet" in run.err
    assert cli("sheet", out="plan.csv", budget=1, condition="histamine", **world.files()).code == 0
    slip = cli("plan", condition="glutten", **world.files())
    assert slip.code == 2 and "gluten" in slip.err


@pytest.mark.parametrize("seed", range(6))
def test_a_plan_that_is_carried_out_answers_what_it_said(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(plan_problem, "_READ_FIRST", 2)
    dice = random.Random(seed)
    tags = ["en:salt", "en:salt", "en:sugar", "en:quince", "en:plum", "en:wheat", "en:zzz", "en:yyy"]
    texts = [None, None, "Salt, sugar.", "Salt, wheat.", "Salt (sugar", "Salt. May contain rye."]
    products = [
        product(1000 + n, dice.sample(tags, 2), ingredients_text=dice.choice(texts), allergens_tags=declared)
        for n, declared in enumerate(dice.choices([[], [], ["en:rye"]], k=24))
    ]
    before = shop(*products).measure(condition="gluten", weight=1)
    before = before.decide(Decision.correct_product("1001", add=["en:plum"])).decide(
        Decision.correct_product("1002", incomplete=True)
    )
    found, after = workbench.plan(before, 3), before
    for tag, queue in found.steps.select("tag", "queue").rows():
        step = Decision.alias(tag, "en:salt") if queue == "unnamed" else Decision.give_verdict(tag, "ok", "gluten")
        after = after.decide(step)
    assert workbench.coverage(after).answered - workbench.coverage(before).answered == found.unlocked > 0
