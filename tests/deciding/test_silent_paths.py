"""Ways in which an `avoid` once turned `ok` with no word, and their relatives."""

import json
import unicodedata
from pathlib import Path

import pytest

import workbench
from tests.worlds import add_rules, answer, bakery, results, verdict_of, write
from workbench import Decision, WorkbenchError

LOG = Path("decisions.jsonl")
TEAM = {"reviewers": ["first", "second", "third"]}
RICE = "en:rice-flour"


def verdict(key, value, **more):
    return Decision.give_verdict(key, value, "gluten", **more)


@pytest.fixture
def files():
    """With no catalog, where rice flour is ok by its family."""
    found = {name: path for name, path in bakery().files().items() if name in ("taxonomy", "rules")}
    add_rules(found, "gluten,en:flour,ok,family")
    return found


def merge(*branches):
    """Each works on its own copy of the log."""
    common = LOG.read_text() if LOG.exists() else ""
    added = []
    for branch in branches:
        LOG.write_text(common)
        branch()
        added.append(LOG.read_text().removeprefix(common))
    LOG.write_text(common + "".join(added))


def failing(files):
    return [name for name, result in results(files).items() if result == "fail"]


@pytest.mark.parametrize("ending", ["waits", "rejected", "approved"])
def test_adding_a_renamed_id_again_never_draws_its_avoid_away(files, ending):
    workbench.decide(verdict(RICE, "avoid"), **files)
    write(files["taxonomy"], files["taxonomy"].read_text().replace(RICE, "en:rice-meal"))
    made = workbench.decide(Decision.add(RICE, "en:rice-meal"), curator="first", review="all", **files | TEAM)
    if ending != "waits":
        review = workbench.reject if ending == "rejected" else workbench.approve
        review(made.id, curator="second", **files | TEAM)
    assert (verdict_of("en:rice-meal", files), failing(files)) == ("avoid", [])


@pytest.mark.parametrize("other_copy", ["rejects", "withdraws"])
@pytest.mark.parametrize(("key", "value"), [(RICE, "avoid"), ("en:wheat", "ok")])
def test_a_split_review_is_a_conflict_in_which_caution_holds(files, other_copy, key, value):
    team = files | TEAM | {"review": "all"}
    made = workbench.decide(verdict(key, value), curator="first", **team)

    def turn_down():
        # Its step then lies above the approval's, so only what it says that it saw can tell.
        workbench.decide(Decision.defer("en:x", "2999-01-01"), **team)
        if other_copy == "rejects":
            workbench.reject(made.id, curator="third", **team)
        else:
            workbench.undo(made.id, curator="first", **team)

    merge(lambda: workbench.approve(made.id, curator="second", **team), turn_down)
    assert (verdict_of(key, files), failing(files)) == ("avoid", ["conflicts"])
    assert workbench.decisions(**files)[0].status == "conflict"
    workbench.export("out", **files)
    assert verdict_of(key, files, rules=[files["rules"], "out"], decisions=write("none.jsonl", "")) == "avoid"

    workbench.decide(verdict(key, "ok"), **files)
    assert (verdict_of(key, files), failing(files), workbench.decisions(**files)[0].status) == ("ok", [], "superseded")


def test_a_split_review_of_an_undo_keeps_the_avoid(files):
    workbench.decide(verdict(RICE, "avoid"), curator="first", **files)
    workbench.undo(curator="first", **files | TEAM)
    undo = workbench.decisions(**files)[-1].id
    merge(
        lambda: workbench.approve(undo, curator="second", **files | TEAM),
        lambda: workbench.reject(undo, curator="third", **files | TEAM),
    )
    assert (verdict_of(RICE, files), failing(files)) == ("avoid", ["conflicts"])


def test_an_approved_proposal_can_be_undone_with_no_conflict(files):
    made = workbench.decide(verdict("en:wheat", "ok"), curator="first", **files | TEAM)
    workbench.approve(made.id, curator="second", **files | TEAM)
    assert workbench.undo(made.id, curator="first", **files | TEAM).status == "undone"
    assert failing(files) == []


def test_only_its_author_or_a_reviewer_withdraws_a_proposal(files):
    made = workbench.decide(verdict("en:wheat", "ok"), curator="author", **files | TEAM)
    with pytest.raises(WorkbenchError, match="Only its author or a reviewer"):
        workbench.undo(made.id, curator="passer-by", **files)
    assert workbench.undo(made.id, curator="second", **files).status == "undone"


def test_a_save_is_judged_on_the_files_as_they_are_now():
    files = bakery().files()
    measurement = workbench.measure(curator="first", **files | TEAM)
    add_rules(files, "gluten,en:flour,avoid,family")
    after = measurement.decide(verdict(RICE, "ok"))
    assert (workbench.decisions(after)[0].status, after.knowledge.verdicts(RICE)) == ("proposed", {"gluten": "avoid"})


@pytest.mark.parametrize("log_kept", [True, False])
@pytest.mark.parametrize("scope", ["family", "self"])
def test_a_loaded_export_is_in_conflict_with_a_rule_that_grows_cautious(files, log_kept, scope):
    workbench.decide(verdict(RICE, "ok", scope=scope), **files)
    workbench.decide(verdict("en:wheat", "limit"), **files)
    workbench.export("out", **files)
    if not log_kept:
        LOG.unlink()
    loaded = files | {"rules": [files["rules"], "out"]}
    assert (verdict_of(RICE, loaded), verdict_of("en:wheat", loaded), failing(loaded)) == ("ok", "limit", [])
    add_rules(files, f"gluten,{RICE},avoid,family")
    assert (verdict_of(RICE, loaded), verdict_of("en:wheat", loaded), failing(loaded)) == (
        "avoid",
        "limit",
        ["conflicts"],
    )
    workbench.decide(verdict(RICE, "ok", scope=scope), **loaded)
    assert (verdict_of(RICE, loaded), failing(loaded)) == ("ok", [])


def test_an_export_that_does_not_say_what_it_replaced_holds_and_draws_a_warning(files):
    old = write("old.csv", "condition,ingredient,verdict,scope,source,decided\ngluten,en:wheat,ok,family,,yes\n")
    loaded = files | {"rules": [files["rules"], old]}
    assert (verdict_of("en:wheat", loaded), results(loaded)["old verdicts"]) == ("ok", "warn")


@pytest.mark.parametrize(
    "sides",
    [
        (Decision.alias("en:salt", "en:rye"), Decision.alias("en:salt", "en:wheat")),
        (Decision.add("en:mystery", "en:salt"), Decision.alias("en:mystery", "en:wheat")),
    ],
)
def test_a_word_in_conflict_stays_a_gap_in_a_loaded_export(sides):
    world = bakery()
    world.products = [{"barcode": "1001", "ingredients_tags": [sides[0].tags[0]]}]
    files = world.files()
    add_rules(files, "gluten,en:salt,ok,family")
    merge(*(lambda side=side: workbench.decide(side, **files) for side in sides))
    workbench.export("out", **files)
    loaded = {name: [files[name], "out"] for name in ("taxonomy", "rules")}
    assert answer(1001, files, **loaded, decisions=write("none.jsonl", "")) == "unknown"


@pytest.mark.parametrize("spelled", [unicodedata.normalize("NFD", "céliaque"), "CÉLIAQUE ", "céli\u200baque"])
def test_a_condition_is_one_however_it_is_spelled(files, spelled):
    add_rules(files, f"céliaque,{RICE},ok,self", f"{spelled},en:salt,avoid,self")
    line = {"format": 2, "id": "a", "at": "2026-01-01", "curator": "c", "step": 1, "action": "verdict"}
    line |= {"ingredient": RICE, "condition": spelled, "verdict": "avoid", "scope": "self"}
    LOG.write_text(json.dumps(line) + "\n")
    made = Decision(action="verdict", ingredient="en:onion", condition=spelled, verdict="avoid", scope="self")
    workbench.decide(made, **files)
    found = workbench.verdicts(**files).verdicts.filter(verdict="avoid").select("ingredient", "condition").rows()
    assert [row for row in found if row[1] != "gluten"] == [(key, "céliaque") for key in ("en:onion", RICE, "en:salt")]


@pytest.mark.parametrize(("value", "left_out"), [("ok", True), ("limit", True), ("avoid", False)])
def test_suspects_are_left_out_alike_on_every_path(cli, value, left_out):
    files = {name: path for name, path in bakery().files().items() if name in ("taxonomy", "rules")}
    sheet = write("sheet.csv", f"tag,action,verdict,condition\nen:flavouring,verdict,{value},gluten\n")
    command = cli(
        "decide",
        "verdict",
        "en:flavouring",
        value,
        "--except-suspects",
        "--dry-run",
        condition="gluten",
        format="json",
        **files,
    )
    by_sheet = workbench.apply(sheet, dry_run=True, **files).decisions[0]
    by_call = workbench.decide(verdict("en:flavouring", value, except_suspects=True), **files)
    assert (verdict_of("en:barley-malt-flavouring", files) is None) is left_out
    # No ok reaches a suspect, so only a limit need name it.
    expected = ("en:barley-malt-flavouring",) if value == "limit" else ()
    assert (tuple(command.json["decision"]["excepted"]), by_sheet.excepted, by_call.excepted) == (
        expected,
        expected,
        expected,
    )
    assert ("covers suspects too" in command.err) is not left_out
