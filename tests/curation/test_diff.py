import json
from pathlib import Path

import pytest

import workbench
from tests.worlds import THIS, World, bakery, product, results, write
from workbench import Decision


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
    # It has left the family wheat, and is now a suspect, as the new rye bran is.
    assert [(each["ingredient"], each["before"], each["after"], each["eases"]) for each in found["changes"]] == [
        ("en:wheat-flour", "avoid", None, True),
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


def malt_world():
    taxonomy = {"en:malt": {}, "en:sugar": {}, "en:salt": {}}
    rules = [
        ("gluten", "en:malt", "avoid", "self"),
        ("gluten", "en:sugar", "ok", "self"),
        ("gluten", "en:salt", "ok", "self"),
    ]
    products = [
        product(1001, ["en:malt", "en:sugar"], 5, ingredients_text="?"),
        product(1002, ["en:malt", "en:sugar"], 1, ingredients_text="?"),
        product(1003, ["en:salt"], 900),
    ]
    return World(products, [(THIS, 1002, 3)], taxonomy, rules)


def changed(found):
    return [tuple(each.values()) for each in json.loads(found.out)["products"]]


def test_a_new_taxonomy_that_hides_malt_behind_sugar_is_an_easing_of_products(cli):
    world = malt_world()
    old = write("old.json", json.dumps(world.taxonomy))
    world.taxonomy["en:sugar"] = {"parents": ["en:malt"]}
    files = world.files() | {"drop_implied": True}
    found = cli("diff", "--check", before_taxonomy=old, format="json", **files)
    assert (found.code, json.loads(found.out)["changes"]) == (1, [])
    assert changed(found) == [("1002", "gluten", "avoid", "ok", True), ("1001", "gluten", "avoid", "ok", True)]
    on_the_shelf = workbench.diff(workbench.measure(shelf=True, **files), before_taxonomy=old)
    assert on_the_shelf.products.rows() == changed(found)


def test_a_new_import_shows_changed_recipes_and_products_that_come_and_go(cli):
    world = malt_world()
    old = write("old.jsonl", world.files()["catalog"].read_text())
    world.products = [
        product("0001001", ["en:sugar"], 5),
        product(1003, ["en:salt", "en:malt"], 900),
        product(1004, ["en:salt"]),
    ]
    found = cli("diff", "--check", before_catalog=old, format="json", **world.files())
    assert found.code == 1
    assert changed(found) == [
        ("1002", "gluten", "avoid", "unknown", True),
        ("0001001", "gluten", "avoid", "ok", True),
        ("1003", "gluten", "ok", "avoid", False),
        ("1004", "gluten", "unknown", "ok", False),
    ]
    assert cli("diff", "--check", before_catalog=world.files()["catalog"], **world.files()).code == 0


def test_only_easings_that_a_reviewer_approved_are_let_through(cli):
    files = malt_world().files()
    team = files | {"reviewers": ["first", "second"]}

    def code(**more):
        return cli("diff", "--check", "--allow-approved", **files | more).code

    made = workbench.decide(Decision.give_verdict("en:malt", "limit", "gluten"), curator="first", **team)
    on_product = workbench.decide(Decision.give_answer("1001", "ok", "gluten"), curator="first", **team)
    workbench.approve([made.id, on_product.id], curator="second", **team)
    assert (cli("diff", "--check", **files).code, code(), code(reviewer="third")) == (1, 0, 1)
    workbench.decide(Decision.give_answer("1002", "ok", "gluten"), curator="first", **files)
    assert code() == 1
    workbench.undo(curator="first", **files)
    workbench.decide(Decision.give_verdict("en:malt", "ok", "gluten"), curator="first", **files)
    assert code() == 1


def test_an_ignored_suspect_is_not_printed_as_no_change(cli):
    files = {name: path for name, path in bakery().files().items() if name in ("taxonomy", "rules")}
    workbench.decide(Decision.ignore("de:roggenschrot"), **files)
    [line] = (line for line in cli("diff", **files).out.splitlines() if line.startswith("de:roggenschrot"))
    assert (line.count("no verdict"), "ignored" in line) == (1, True)


def one_product(tags, **label):
    world = bakery()
    world.products, world.scans = [product(1001, tags, 5, **label)], [(THIS, 1001, 3)]
    return world


INCOMPLETE = Decision.correct_product("1001", incomplete=True)


@pytest.mark.parametrize(
    ("tags", "text", "earlier", "later", "eases"),
    [
        (["en:salt"], "salt, wheat", None, Decision.give_answer("1001", "ok", "gluten"), True),
        (["en:mystery"], "", None, Decision.give_answer("1001", "ok", "gluten"), True),
        (["en:salt", "en:mystery"], "", None, Decision.correct_product("1001", remove="en:mystery"), True),
        (["en:salt"], "", INCOMPLETE, "undo", True),
        (["en:salt"], "", Decision.give_answer("1001", "unknown", "gluten"), "undo", True),
        (["en:salt"], "salt, rye flour", None, Decision.give_verdict("en:rye-flour", "ok", "gluten"), True),
        (["en:mystery"], "", None, Decision.alias("en:mystery", "en:salt"), False),
        (["en:rye-flour"], "rye flour", None, Decision.give_verdict("en:rye-flour", "ok", "gluten"), False),
        (
            ["en:mystery"],
            "",
            Decision.correct_product("1001", add="en:salt"),
            Decision.alias("en:mystery", "en:salt"),
            False,
        ),
    ],
)
def test_leaving_unknown_eases_unless_it_is_ordinary_work(cli, tags, text, earlier, later, eases):
    files = one_product(tags, ingredients_text=text).files()
    if earlier:
        workbench.decide(earlier, **files)
    old = write("old.jsonl", Path("decisions.jsonl").read_text() if earlier else "")
    if later == "undo":
        assert bool(cli("decide", "undo", format="json", **files).json["eases"]) == eases
    else:
        assert bool(workbench.preview(workbench.measure(**files), later).eased_products) == eases
        workbench.decide(later, **files)

    found = cli("diff", "--check", before_decisions=old, format="json", **files)
    assert (found.code, changed(found)) == (int(eases), [("1001", "gluten", "unknown", "ok", eases)])
    assert workbench.diff(workbench.measure(shelf=True, **files), before_decisions=old).products.rows() == changed(
        found
    )
    assert cli("diff", before_decisions=old, **files).out.startswith("1 easing," if eases else "0 easings,")


@pytest.mark.parametrize(
    ("tags", "text", "eases"),
    [(["en:salt"], "salt, wheat", True), (["en:mystery"], "salt, wheat", True), (["en:mystery"], "salt", False)],
)
def test_an_import_that_loses_a_warning_eases(cli, tags, text, eases):
    old = write("old.jsonl", one_product(tags, ingredients_text=text).files()["catalog"].read_text())
    files = one_product(["en:salt"]).files()
    found = cli("diff", "--check", "--allow-approved", before_catalog=old, format="json", **files)
    assert (found.code, changed(found)) == (int(eases), [("1001", "gluten", "unknown", "ok", eases, False)])


def test_without_a_catalog_diff_says_that_it_cannot_judge_products(cli):
    files = one_product(["en:wheat-flour"]).files()
    workbench.decide(Decision.give_answer("1001", "ok", "gluten"), **files)
    assert "decisions on 1 product have changed" in cli("diff", taxonomy=files["taxonomy"], rules=files["rules"]).err
