"""A verdict that is given again loses nothing unasked, and a slip in a condition starts no new one."""

import pytest

import workbench
from tests.worlds import write
from workbench import Decision, WorkbenchError
from workbench.knowledge.conditions import likely_condition

TAXONOMY = "en: nut\n\n< en: nut\nen: almond\n\n< en: nut\nen: walnut\n\nen: onion\n\n< en: onion\nen: shallot\n"
RULES = "condition,ingredient,verdict,reason,portion,source\ncoeliac,onion,limit,fructans,one slice,a list\n"


@pytest.fixture
def files():
    return {"taxonomy": write("taxonomy.txt", TAXONOMY), "rules": write("rules.csv", RULES)}


def give(files, ingredient, verdict, **more):
    saved = workbench.decide(Decision.give_verdict(f"en:{ingredient}", verdict, "coeliac", **more), **files)
    return saved.reason, saved.portion, saved.source, saved.excepted


def scored(files):
    return set(workbench.verdicts(**files).verdicts["ingredient"])


def test_adding_a_portion_keeps_the_rest(files):
    give(files, "nut", "ok", reason="no gluten", source="a leaflet", excepted=["en:walnut"])
    assert give(files, "nut", "ok", portion="any") == ("no gluten", "any", "a leaflet", ("en:walnut",))
    assert "en:walnut" not in scored(files)


@pytest.mark.parametrize("ingredient", ["onion", "shallot"])
def test_confirming_a_rule_of_the_files_keeps_its_text_even_if_it_was_inherited(files, ingredient):
    assert give(files, ingredient, "limit") == ("fructans", "one slice", "a list", ())


def test_another_verdict_keeps_only_the_exceptions_and_says_so(files, cli):
    give(files, "nut", "limit", reason="GOS", portion="ten", source="a leaflet", excepted=["en:walnut"])
    run = cli("decide", "verdict", "en:nut", "ok", condition="coeliac", format="json", **files)
    saved = run.json["decision"]
    assert (saved["reason"], saved["portion"], saved["source"], saved["excepted"]) == ("", "", "", ["en:walnut"])
    assert "drops the reason “GOS” and the portion “ten”" in run.err
    assert "still leaves out walnut" in run.err


def test_each_part_can_be_cleared(files, cli):
    give(files, "nut", "ok", reason="plain", portion="any", source="a leaflet", excepted=["en:walnut"])
    assert give(files, "nut", "ok", clear="portion") == ("plain", "", "a leaflet", ("en:walnut",))
    words = ("decide", "verdict", "en:nut", "ok", "--reason", "", "--clear", "exceptions")
    saved = cli(*words, condition="coeliac", format="json", **files).json["decision"]
    assert (saved["reason"], saved["source"], "en:walnut" in scored(files)) == ("", "a leaflet", True)
    with pytest.raises(WorkbenchError, match="no 'colour' to clear"):
        give(files, "nut", "ok", clear="colour")


def test_an_ok_on_one_ingredient_is_widened_only_on_request(files):
    give(files, "nut", "ok", scope="self")
    give(files, "nut", "ok", portion="any")
    assert "en:almond" not in scored(files)
    give(files, "nut", "ok", scope="family")
    assert "en:almond" in scored(files)


def test_a_sheet_keeps_what_it_leaves_empty_and_saves_a_new_source(files):
    give(files, "nut", "ok", portion="any", source="2025", excepted=["en:walnut"])
    header = "tag,action,verdict,condition,source,portion\n"

    def applied(rows):
        found = workbench.apply(write("sheet.csv", header + rows), **files)
        return [(each.portion, each.source, each.excepted) for each in found.decisions]

    assert applied("nut,verdict,ok,coeliac,,\nonion,verdict,limit,coeliac,,\n") == []
    newer = "nut,verdict,ok,coeliac,2026,\nonion,verdict,limit,coeliac,2026,\n"
    assert applied(newer) == [("any", "2026", ("en:walnut",)), ("one slice", "2026", ())]
    assert applied(newer) == []
    assert applied("onion,verdict,limit,coeliac,Clear,clear\n") == [("", "", ())]


@pytest.mark.parametrize(
    ("name", "likely"),
    [
        ("celiac", "coeliac"),
        ("coeliac disease", "coeliac"),
        ("fodmap", "ibs-low-fodmap"),
        ("ibs low_fodmap", "ibs-low-fodmap"),
        ("lactos", "lactose"),
        ("egg", "egg allergy"),
        ("fructose", None),
        ("soy allergy", None),
        ("histamine", None),
        ("phase 2", None),
    ],
)
def test_a_slip_is_told_from_a_new_condition(name, likely):
    assert likely_condition(name, ["coeliac", "ibs-low-fodmap", "lactose", "egg allergy", "phase 1"]) == likely


def test_a_slip_in_the_condition_is_refused_unless_one_insists(files, cli):
    words = ("decide", "verdict", "en:nut", "avoid", "--condition", "celiac")
    refused = cli(*words, **files)
    assert (refused.code, workbench.decisions(**files)) == (1, [])
    assert "Did you mean coeliac?" in refused.err
    with pytest.raises(WorkbenchError, match="Did you mean coeliac"):
        workbench.apply(write("sheet.csv", "tag,action,verdict: celiac\nnut,verdict,ok\n"), **files)
    insisting = write("sheet.csv", "tag,action,verdict: celiac,new condition\nnut,verdict,ok,yes\n")
    assert workbench.apply(insisting, dry_run=True, **files).saved == 1
    assert cli(*words, "--new-condition", **files).code == 0
