import json

import pytest

import workbench
from tests import servers
from tests.worlds import THIS, World, bakery, product, results, write
from workbench import Decision


def test_check_passes_sound_sources_and_checks_only_those_given(cli):
    files = bakery().files()
    write(files["scans"], files["scans"].read_text().replace("1010", "1001"))
    assert {name: result for name, result in results(files).items() if result != "pass"} == {"evidence": "warn"}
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


def detail(files, name, **more):
    [found] = (each for each in workbench.check(**files | more) if each.name == name)
    return found.result, found.detail


def test_check_warns_where_two_rule_files_disagree_until_a_curator_decides():
    files = {name: path for name, path in bakery().files().items() if name in ("taxonomy", "rules")}
    other = "condition,ingredient,verdict,portion\ngluten,onion,ok,\ngluten,salt,ok,\ngluten,rye,avoid,a crumb\n"
    files["rules"] = [files["rules"], write("other.csv", other)]
    result, said = detail(files, "disagreements")
    assert (result, "en:onion for gluten is limit" in said, "salt" in said, "rye" in said) == (
        "warn",
        True,
        False,
        False,
    )
    workbench.decide(Decision.give_verdict("en:onion", "limit", "gluten"), **files)
    assert "disagreements" not in results(files)


def test_check_warns_of_conditions_that_differ_only_in_an_accent():
    files = World([], rules=[("céliaque", "en:known", "avoid", "self"), ("celiaque", "en:known", "ok", "self")]).files()
    assert detail({name: files[name] for name in ("taxonomy", "rules")}, "conditions")[0] == "warn"


def test_check_says_what_a_catalog_cannot_show_and_counts_doubts_without_a_barcode():
    world = bakery()
    world.products = [product(10012345, ["en:salt"], 1, ingredients_text="salt, wheat flour", traces_tags=["en:none"])]
    files = world.files()
    result, said = detail(files, "evidence")
    assert (result, "allergens_tags" in said, "traces_tags" in said) == ("warn", True, False)
    result, said = detail(files, "doubts")
    assert (result, "1 text" in said, "10012345" in said) == ("warn", True, False)


def test_a_decision_with_two_lost_parents_names_both():
    files = bakery().files()
    workbench.decide(Decision.add("en:mystery", "en:onion", "en:buckwheat"), **files)
    write(files["taxonomy"], '{"en:salt": {}}')
    assert "en:onion and en:buckwheat are unknown ids" in detail(files, "decisions")[1]
