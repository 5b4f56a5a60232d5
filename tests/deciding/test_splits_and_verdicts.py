"""Words that are several ingredients; reasons and portions; several conditions; and whom a family verdict misses."""

from pathlib import Path

import pytest

import workbench
from tests.worlds import THIS, add_rules, answer, bakery, product, results, verdict_of, write
from workbench import Decision, UsageError

WORD = "en:salt-and-buckwheat"


@pytest.fixture
def files():
    world = bakery()
    world.products = [product(1001, [WORD], 5), product(1002, ["en:salt", "en:may-contain-rye"], 5)]
    world.scans = [(THIS, 1001, 2)]
    return world.files()


def test_a_split_is_ok_only_if_all_its_parts_are(files, cli):
    done = cli("decide", "split", WORD, "en:salt", "en:buckwheat", **files)
    assert "waits for a verdict on buckwheat" in done.out
    assert answer(1001, files) == "unknown"
    assert workbench.measure(**files).queue("unscored").select("tag", "live").rows() == [("en:buckwheat", 2)]
    workbench.decide(Decision.give_verdict("en:buckwheat", "ok", "gluten"), **files)
    assert answer(1001, files) == "ok"


def test_an_add_under_several_parents_says_when_one_has_no_verdict(files):
    add_rules(files, "gluten,en:salt,ok,family")
    [warning] = workbench.preview(workbench.measure(**files), Decision.add(WORD, "en:salt", "en:buckwheat")).warnings
    assert "though buckwheat has no verdict" in warning


def test_a_split_that_loses_an_avoid_or_a_suspect_s_allergen_is_an_easing(files):
    measurement = workbench.measure(**files).decide(Decision.give_verdict("en:buckwheat", "ok", "gluten"))
    read = Decision.split("en:salt-and-rye", "en:salt", "en:buckwheat")
    assert [(each.before, each.after) for each in workbench.preview(measurement, read).eases] == [("avoid", "ok")]
    suspect = Decision.split("en:salt-and-rye-crunch", "en:salt", "en:buckwheat")
    assert [(each.after, "rye" in each.reason) for each in workbench.preview(measurement, suspect).eases] == [
        ("ok", True)
    ]
    assert workbench.preview(measurement, Decision.split("en:salt-and-rye", "en:salt", "en:rye")).eases == ()
    named = measurement.decide(Decision.alias("en:may-contain-rye", "en:rye"))
    found = workbench.preview(named, Decision.split("en:may-contain-rye", "en:rye", traces=True))
    assert [(each.before, each.after) for each in found.eases] == [("avoid", "limit")]


def test_splits_come_back_from_an_export(files):
    splits = [Decision.split(WORD, "en:salt", "en:onion"), Decision.split("en:may-contain-rye", "en:rye", traces=True)]
    workbench.decide(splits, **files)
    workbench.export("out", **files)
    loaded = files | {"taxonomy": [files["taxonomy"], "out"], "decisions": write("none.jsonl", "")}
    assert [answer(barcode, each) for barcode in (1001, 1002) for each in (files, loaded)] == ["limit"] * 4


def test_a_split_needs_two_parts_unless_it_warns_of_traces():
    with pytest.raises(UsageError, match="two or more"):
        Decision.split(WORD, "en:salt", "en:salt")


def texts_of(key, **settings):
    return workbench.verdicts(**settings).verdicts.filter(ingredient=key).select("reason", "portion").row(0)


def test_reason_and_portion_are_inherited_and_exported(files, cli):
    more = write("more.csv", "Condition;Ingredient;Verdict;Reason;Portion\ngluten;flavouring;limit;malt;=a drop\n")
    files["rules"] = [files["rules"], more]
    assert texts_of("en:vanilla-flavouring", **files) == ("malt", "=a drop")
    cli("decide", "verdict", "en:rye-flour", "limit", reason="fructans", portion="10 g", condition="gluten", **files)
    workbench.export("out", **files)
    loaded = files | {"rules": [*files["rules"], "out"], "decisions": write("none.jsonl", "")}
    assert texts_of("en:dark-flour", **files) == texts_of("en:dark-flour", **loaded) == ("fructans", "10 g")


@pytest.mark.parametrize(("differing", "result"), [("portion", "fail"), ("reason", "pass")])
def test_verdicts_that_differ_only_in_their_portion_are_a_conflict(files, differing, result):
    for name in ("ours", "theirs"):
        made = Decision.give_verdict("en:onion", "limit", "gluten", **{differing: name})
        workbench.decide(made, decisions=name, **files)
    write("decisions.jsonl", Path("ours").read_text() + Path("theirs").read_text())
    assert results(files)["conflicts"] == result


def test_several_conditions_are_one_batch(files, cli):
    add_rules(files, "fodmap,en:onion,avoid,self")
    made = cli("decide", "verdict", "en:buckwheat", "ok", condition=["gluten", "FODMAP"], format="json", **files).json
    assert made["verdicts"] == {"fodmap": "ok", "gluten": "ok"}
    workbench.undo(made["decision"]["id"], **files)
    assert workbench.decisions(**files) == []
    assert "uses the last: fodmap" in cli("rank", condition=["gluten", "fodmap"], **files).err


def test_a_family_avoid_says_whom_it_misses_and_can_cover_them(files, cli):
    add_rules(files, "gluten,en:rye-flour,ok,family", "gluten,en:rice-flour,ok,self")
    words = ("decide", "verdict", "en:flour", "avoid", "--condition", "gluten")
    shown = cli(*words, "--dry-run", format="json", **files)
    assert {each["ingredient"]: (each["after"], each["missed"]) for each in shown.json["members"]} == {
        # Its name mentions flour, which is now avoid, so the ok of rye flour no longer reaches it.
        "en:dark-flour": (None, True),
        "en:rice-flour": ("ok", True),
        "en:rye-flour": ("ok", True),
        "en:wheat-flour": ("avoid", False),
    }
    assert ("misses 3 members" in shown.err, "--cover" in cli(*words, "--dry-run", **files).out) == (True, True)

    assert "misses 3 members" in cli(*words, "--dry-run", reviewer="other", review="all", **files).err

    covered = cli(*words, "--cover", "--except", "en:dark-flour", format="json", **files)
    assert [each["ingredient"] for each in covered.json["decisions"]] == ["en:flour", "en:rice-flour", "en:rye-flour"]
    assert [verdict_of(f"en:{name}-flour", files) for name in ("rice", "rye", "dark")] == ["avoid", "avoid", None]
    assert "misses" not in covered.err


def test_covering_with_a_limit_lowers_no_avoid(files):
    add_rules(files, "gluten,en:rye-flour,ok,self", "gluten,en:dark-flour,avoid,self", "gluten,en:rice-flour,ok,family")
    found = workbench.preview(
        workbench.measure(**files), Decision.give_verdict("en:flour", "limit", "gluten", cover=True)
    )
    assert found.eases == ()
    assert [each.after for each in found.members] == ["avoid", "limit", "limit", "avoid"]


def test_a_split_carries_a_rule_s_warning_to_each_part_but_never_its_ok(files):
    add_rules(files, "gluten,Buckwheat and rice flour,avoid,", "gluten,salted flavouring,ok,")
    splits = [
        Decision.split("en:buckwheat-and-rice-flour", "en:buckwheat", "en:rice-flour"),
        Decision.split("en:salted-flavouring", "en:salt", "en:flavouring"),
    ]
    workbench.decide(splits, **files)
    assert [verdict_of(f"en:{key}", files) for key in ("buckwheat", "rice-flour", "flavouring")] == [
        "avoid",
        "avoid",
        None,
    ]
    assert results(files)["rules"] == "warn"
