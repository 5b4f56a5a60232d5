import pytest

import workbench
from tests.answers import pantry
from tests.worlds import bakery, load, product
from workbench import Decision
from workbench.desk.product_details import marked

ANSWERS = ["avoid", "unknown", "unknown", "unknown", "unknown", "limit", "ok", "unknown", "unknown", "unknown"]


@pytest.mark.parametrize("live", [False, True])
def test_a_product_gets_the_first_answer_that_fits_and_the_rule_behind_it(cli, live, postgres):
    world = bakery()
    files = world.files() | ({"catalog": load(postgres, world.products)} if live else {})
    found = cli("product", "0001001", *range(1002, 1011), format="json", **files).json["products"]
    assert [each["answers"] for each in found] == [{"gluten": answer} for answer in ANSWERS]
    assert [each["problem"] for each in found[-3:]] == [None, "no_ingredients", "absent"]
    flour, mystery = found[0]["tags"]
    assert (flour["verdicts"], mystery["ingredient"], mystery["verdicts"]) == ({"gluten": "avoid"}, None, {})
    assert flour["rules"]["gluten"].startswith("en:wheat is avoid (family), by ")
    assert "mentions rye" in found[1]["tags"][0]["suspect"]["gluten"]
    assert "1001: avoid for gluten" in cli("product", "1001", **files).out
    assert cli("product", "biscuit", **files).code == 2


def test_an_answer_is_made_from_the_tags_that_count():
    measurement = (
        bakery().measure(drop_implied=True).decide(Decision.give_verdict("en:vanilla-flavouring", "ok", "gluten"))
    )
    [found] = workbench.product("1005", measurement)
    assert (found.answers, found.implied) == ({"gluten": "ok"}, ["en:flavouring"])


def test_coverage_splits_the_lookups_by_answer(cli):
    found = cli("coverage", condition="gluten", format="json", **bakery().files()).json
    expected = {name: sum(2 * 2**place for place, each in enumerate(ANSWERS) if each == name) for name in set(ANSWERS)}
    assert (found["answers"], found["lookups"]) == (expected, sum(expected.values()))


def test_each_of_many_conditions_is_covered_as_it_is_alone():
    world = bakery()
    keys = list(world.taxonomy)
    world.rules += [
        (f"c{n}", keys[(n + k) % len(keys)], ("ok", "limit", "avoid")[n * k % 3], "family")
        for n in range(50)
        for k in range(n % 9)
    ]
    measurement = world.measure(avoid_settles=True)
    assert workbench.coverage_by_condition(measurement) == {
        name: workbench.coverage(measurement.for_condition(name)) for name in measurement.conditions
    }


def test_explain_lists_the_members_of_a_family(cli):
    members = cli("explain", "en:flour", format="json", **bakery().files()).json["members"]
    assert [(each["ingredient"], each["score"], each["verdicts"], each["suspect"]) for each in members] == [
        ("en:rice-flour", 810, {}, False),
        ("en:rye-flour", 410, {}, True),
        ("en:wheat-flour", 210, {"gluten": "avoid"}, False),
        ("en:dark-flour", 0, {}, False),
    ]


def test_a_product_that_holds_an_avoid_can_be_settled():
    plain, settling = (bakery().measure(condition="gluten", avoid_settles=each) for each in (False, True))
    assert workbench.coverage(settling).buckets["answerable"] == workbench.coverage(plain).buckets["answerable"] + 2
    assert plain.queue("unnamed").drop("only_gap").equals(settling.queue("unnamed").drop("only_gap"))
    assert [each.queue("unnamed")["only_gap"][-1] for each in (plain, settling)] == [210, 0]
    assert ["en:mystery" in workbench.plan(each, 20).steps["tag"] for each in (plain, settling)] == [True, False]
    assert workbench.plan(plain, 20).queue_order_unlocked - workbench.plan(settling, 20).queue_order_unlocked == 210
    assert [workbench.preview(each, Decision.ignore("en:mystery")).completes for each in (plain, settling)] == [2, 0]


def test_a_product_shows_how_its_text_was_read(cli):
    text = "Farine de _blé_ 5%, blorp. May contain milk"
    files = pantry.world([product(1001, ["en:rice"], ingredients_text=text)]).files()
    [found] = cli("product", "1001", format="json", **files).json["products"]
    assert [(text[each["start"] : each["end"]], each["role"], each["standing"]) for each in found["reading"]] == [
        ("Farine de _blé", "name", "ingredient"),
        ("5", "number", None),
        ("blorp", "unread", None),
        ("May contain", "warning", None),
        ("milk", "name", "trace"),
    ]
    assert "milk, as a trace" in cli("product", "1001", "--reading", **files).out
    assert "as a trace" not in cli("product", "1001", **files).out

    [read] = workbench.product("1001", **files)
    runs = marked(text, [], read.reading)
    assert [run["meaning"] for run in runs if run["role"]] == [
        "wheat flour",
        "a number",
        "not read",
        "a warning",
        "milk, as a trace",
    ]
