import json

import pytest

import workbench
from tests import servers
from tests.worlds import THIS, bakery, load, write
from workbench import Decision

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


def test_diff_shows_what_a_new_taxonomy_eases_and_what_followed_a_rename(cli):
    world = bakery()
    files = {name: path for name, path in world.files().items() if name in ("taxonomy", "rules")}
    old = write("old.json", files["taxonomy"].read_text())
    for decision in (
        Decision.give_verdict("en:flour", "ok", "gluten", except_suspects=True),
        Decision.alias("en:farina", "en:flour"),
    ):
        workbench.decide(decision, **files)
    assert cli("diff", "--check", before_taxonomy=old, **files).code == 0

    renamed = json.dumps(world.taxonomy).replace('"en:flour"', '"en:meal"').replace('"en:rye"', '"en:secale"')
    new = json.loads(renamed) | {"en:rye-bran": {"parents": ["en:meal"]}}
    new["en:wheat-flour"]["parents"].remove("en:wheat")
    new["en:meal"]["synonyms"] = {"en": ["farina"]}
    write(files["taxonomy"], json.dumps(new))
    found = cli("diff", before_taxonomy=old, format="json", **files).json
    assert [(each["ingredient"], each["before"], each["after"], each["eases"]) for each in found["changes"]] == [
        ("en:wheat-flour", "avoid", "ok", True),
        ("en:rye-bran", None, "ok", True),
    ]
    assert [list(each.values()) for each in found["followed"]] == [
        ["en:flour", "en:meal", 0, 2],
        ["en:rye", "en:secale", 1, 0],
    ]
    assert [each["decision"] for each in found["no_longer_needed"]] == ["en:farina: another name for en:flour"]
    assert cli("diff", "--check", before_taxonomy=old, **files).code == 1
    assert results(files)["adopted"] == "pass"


def test_verdicts_on_two_ids_that_were_merged_are_a_conflict():
    files = bakery().files()
    for key, value in (("en:rice-flour", "avoid"), ("en:buckwheat", "ok")):
        workbench.decide(Decision.give_verdict(key, value, "gluten"), **files)
    write(files["taxonomy"], json.dumps({"en:buckwheat": {"synonyms": {"en": ["rice flour"]}}}))
    assert workbench.verdicts(**files).verdicts.select("ingredient", "verdict").rows() == [("en:buckwheat", "avoid")]
    assert results(files)["conflicts"] == "fail"


def results(files, **more):
    return {each.name: each.result for each in workbench.check(**files | more)}


def test_check_passes_sound_sources_and_checks_only_those_given(cli):
    files = bakery().files()
    write(files["scans"], files["scans"].read_text().replace("1010", "1001"))
    assert set(results(files).values()) == {"pass"}
    assert cli("check", **files).code == 0
    assert set(results({"scans": files["scans"]})) & {"counter", "catalog", "rules"} == {"counter"}


def decided(files, *decisions, **more):
    for decision in decisions:
        workbench.decide(decision, **files | more)
    return {}


def torn(_):
    write("decisions.jsonl", '{"format": 2, "id": "a')
    return {}


def stranded(files):
    decided(files, Decision.alias("en:x", "en:buckwheat"))
    return {"taxonomy": write("new.json", files["taxonomy"].read_text().replace("buckwheat", "kasha"))}


def with_rule(verdict):
    return lambda files: {
        "rules": [files["rules"], write("more.csv", f"condition,ingredient,verdict\ngluten,spelt,{verdict}\n")]
    }


@pytest.mark.parametrize(
    ("name", "result", "spoil"),
    [
        ("counter", "fail", lambda _: {"scans": f"redis://127.0.0.1:{servers.free_port()}"}),
        ("counter", "fail", lambda _: {"month": "2020-01"}),
        ("catalog", "fail", lambda _: {"catalog": write("none.csv", "barcode,ingredients_tags\n"), "scans": None}),
        ("catalog", "fail", lambda _: {"catalog": "missing.csv"}),
        ("catalog", "fail", lambda _: {"min_products": 10}),
        ("rules", "fail", with_rule("limit")),
        ("log", "fail", torn),
        ("decisions", "fail", stranded),
        ("rules", "warn", with_rule("ok")),
        ("months", "warn", lambda _: {"scans": write("one.csv", f"month,barcode,count\n{THIS},1001,1\n")}),
        ("absent lookups", "warn", lambda _: {}),
        ("proposals", "warn", lambda files: decided(files, Decision.ignore("en:rye"), reviewers=["first"])),
        ("suspects", "warn", lambda files: decided(files, Decision.give_verdict("en:flour", "ok", "gluten"))),
    ],
)
def test_check_finds_each_trouble_and_fails_only_on_the_grave(cli, name, result, spoil):
    files = bakery().files()
    done = cli("check", format="json", **files | spoil(files))
    found = {each["name"]: each["result"] for each in json.loads(done.out)["checks"]}
    assert (found[name], done.code) == (result, result == "fail")
