"""A full export stops at whatever in the log could hide a limit or an avoid."""

import json
from pathlib import Path

import pytest

import workbench
from tests.answers import pantry
from tests.worlds import add_rules, product, results, write
from workbench import Decision


@pytest.fixture
def files():
    files = pantry.world([product(1001, ["en:rice"])]).files()
    workbench.decide(Decision.ignore("en:see-pack"), **files)
    return files


def lose(ingredient, files):
    write(files["taxonomy"], json.dumps({key: own for key, own in pantry.TAXONOMY.items() if key != ingredient}))


def assert_stops(cli, files, *words, refusal="Nothing was exported"):
    run = cli("export", "--full", out="out", **files)
    error = run.err.partition("error: ")[2]
    assert (run.code, Path("out").exists()) == (1, False)
    assert [each for each in (refusal, *words) if each not in error] == []


@pytest.mark.parametrize("kept", [10, 150, -3])
def test_a_torn_line(cli, files, kept):
    workbench.decide(Decision.give_verdict("en:inulin", "avoid", "fodmap"), **files)
    first, second = Path("decisions.jsonl").read_text().splitlines()
    write("decisions.jsonl", f"{first}\n{second[:kept]}")
    assert_stops(cli, files, "decisions.jsonl, line 2")
    workbench.export("plain", **files)
    assert "line 2: torn" in Path("plain/summary.md").read_text()


def test_a_batch_that_lacks_a_line(cli, files):
    sheet = "tag,action,verdict,condition\nen:inulin,verdict,ok,lactose\nen:inulin,verdict,avoid,fodmap\n"
    workbench.apply(write("sheet.csv", sheet), **files)
    write("decisions.jsonl", "".join(Path("decisions.jsonl").read_text().splitlines(keepends=True)[:2]))
    assert_stops(cli, files, "decisions.jsonl, line 2", "1 of its 2 lines")


@pytest.mark.parametrize(
    "decision",
    [
        Decision.give_verdict("en:inulin", "avoid", "fodmap"),
        Decision.give_verdict("en:inulin", "limit", "fodmap"),
        Decision.alias("en:chicory-fibre", "en:inulin"),
        Decision.add("en:agave-inulin", "en:inulin"),
        Decision.split("en:salt-and-inulin", "en:salt", "en:inulin"),
        Decision.correct_product("1001", add=["en:inulin"]),
    ],
    ids=str,
)
def test_a_decision_whose_ingredient_has_gone_until_it_is_undone(cli, files, decision):
    saved = workbench.decide(decision, **files)
    lose("en:inulin", files)
    assert_stops(cli, files, "decisions.jsonl, line 2", "en:inulin", saved.id)
    workbench.undo(saved.id, **files)
    assert workbench.export("out", full=True, **files)


def test_a_lost_ok_is_listed_and_let_through(files):
    workbench.decide(Decision.give_verdict("en:inulin", "ok", "lactose"), **files)
    lose("en:inulin", files)
    workbench.export("out", full=True, **files)
    assert "en:inulin is an unknown id" in Path("out/summary.md").read_text()


def test_a_conflict_names_both_lines(cli, files):
    for curator, verdict in (("first", "avoid"), ("second", "ok")):
        own = Path(f"{curator}.jsonl")
        workbench.decide(Decision.give_verdict("en:inulin", verdict, "fodmap"), decisions=own, curator=curator, **files)
        write("decisions.jsonl", Path("decisions.jsonl").read_text() + own.read_text())
    assert_stops(cli, files, "line 2", "line 3", "a conflict")


def test_an_answer_that_new_rules_have_overtaken_hides_nothing_and_stops_nothing(files):
    workbench.decide(Decision.give_answer("1001", "ok", "fodmap", source="the label"), **files)
    workbench.decide(Decision.give_verdict("en:rice", "avoid", "fodmap"), **files)
    workbench.export("out", full=True, **files)
    assert "1001,fodmap,avoid" in Path("out/app/answers.csv").read_text()


@pytest.mark.parametrize("mistyped", ["decisons.jsonl", "decisons/"])
def test_a_named_log_that_is_not_there_stops_all_that_vouches_but_not_a_save(cli, files, mistyped):
    files |= {"decisions": mistyped}
    assert_stops(cli, files, "decisons", refusal="does not exist")
    for command in (["export", "--out", "out"], ["diff"], ["diff", "--check", "--before-rules", files["rules"]]):
        run = cli(*command, **files)
        assert (run.code, "error: The decision log" in run.err) == (1, True)
    assert (cli("check", **files).code, results(files)["log path"]) == (1, "fail")
    assert cli("decide", "ignore", "en:mystery", **files).code == 0
    assert (cli("export", "--full", out="out", **files).code, "log path" in results(files)) == (0, False)


@pytest.mark.parametrize("verdict", ["avoid", "limit"])
@pytest.mark.parametrize(
    "remedy", [Decision.alias("en:ryce", "en:rice"), Decision.set_aside("ryce", "fodmap")], ids=str
)
def test_a_cautious_rule_that_is_not_placed_until_someone_deals_with_it(cli, files, verdict, remedy):
    add_rules(files, "fodmap,moon dust,ok,family", f"fodmap,ryce,{verdict},family")
    assert_stops(cli, files, "rules.csv, line", f"ryce is {verdict} for fodmap")
    assert results(files)["rules"] == "fail"
    workbench.decide(remedy, **files)
    assert workbench.export("out", full=True, **files)


def test_a_word_of_a_loaded_export_whose_ingredient_has_gone(cli, files):
    workbench.decide(Decision.split("en:salt-and-inulin", "en:salt", "en:inulin"), **files)
    workbench.export("last", **files)
    Path("decisions.jsonl").unlink()
    lose("en:inulin", files)
    assert_stops(cli, files | {"taxonomy": [files["taxonomy"], "last/taxonomy.json"]}, "en:salt-and-inulin")
