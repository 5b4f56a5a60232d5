"""A person's answer sets aside what they saw, and gives way to anything cautious that comes later."""

import csv
import json
from pathlib import Path

import pytest

import workbench
from tests.deciding.test_products import filled
from tests.worlds import THIS, add_rules, answer, bakery, product, results
from workbench import Decision, WorkbenchError

LOG = Path("decisions.jsonl")
OK = Decision.give_answer("1001", "ok", "gluten", source="the pack")


@pytest.fixture
def files():
    """It is `avoid` for its wheat flour, so nothing that comes later changes what its tags give."""
    world = bakery()
    tags = ["en:wheat-flour", "en:salt", "en:mystery"]
    world.products = [product(1001, tags, 9, ingredients_text="wheat flour, salt, buckwheat", traces_tags=["en:rye"])]
    world.scans = [(THIS, 1001, 2)]
    return world.files()


def as_the_last_release_wrote_it():
    lines = [json.loads(line) | {"format": 3} for line in LOG.read_text().splitlines()]
    kept = [{name: value for name, value in line.items() if name not in ("seen", "spellings")} for line in lines]
    LOG.write_text("".join(json.dumps(line) + "\n" for line in kept))


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize(
    ("later", "named"),
    [
        (Decision.correct_product("1001", add="en:wheat-flour"), "wheat flour was added"),
        (Decision.correct_product("1001", incomplete=True), "marked incomplete"),
        (Decision.give_verdict("en:salt", "limit", "gluten"), "salt is limit"),
        (Decision.give_verdict("en:buckwheat", "avoid", "gluten"), "buckwheat is avoid"),
        (Decision.alias("en:mystery", "en:onion"), "onion is limit"),
        (Decision.give_trace_verdict("avoid", "gluten"), "may contain rye, and a trace is avoid"),
    ],
)
def test_what_comes_later_overtakes_an_answer_everywhere_until_it_is_given_again(files, later, named, old):
    workbench.decide(OK, **files)
    if old:
        as_the_last_release_wrote_it()
    assert (answer(1001, files), results(files).get("old answers")) == ("ok", "warn" if old else None)
    workbench.decide(later, **files)

    [doubt] = workbench.measure(shelf=True, **files).queue("doubts").rows(named=True)
    assert (answer(1001, files), doubt["answer"], doubt["kind"]) == ("avoid", "avoid", "changed")
    assert named in doubt["detail"]
    assert (results(files)["conflicts"], results(files)["doubts"]) == ("pass", "warn")
    workbench.export("out", full=True, **files)
    assert [row["answer"] for row in csv.DictReader(Path("out/app/answers.csv").read_text().splitlines())] == ["avoid"]

    workbench.decide(OK, **files)
    assert (answer(1001, files), results(files).get("old answers")) == ("ok", None)


@pytest.mark.parametrize("old", [False, True])
def test_what_came_before_an_answer_or_is_harmless_does_not_overtake_it(files, old):
    workbench.decide(Decision.correct_product("1001", add="en:rye", incomplete=True), **files)
    workbench.decide(OK, **files)
    if old:
        as_the_last_release_wrote_it()
    workbench.decide(Decision.alias("en:mystery", "en:salt"), **files)
    workbench.decide(Decision.give_verdict("en:wheat-flour", "limit", "gluten"), **files)
    assert answer(1001, files) == "ok"


def test_a_new_rule_overtakes_an_answer(files):
    workbench.decide(OK, **files)
    add_rules(files, "gluten,en:salt,avoid,self")
    assert (answer(1001, files), workbench.decisions(**files)[0].status) == ("avoid", "standing")


def test_a_proposal_that_has_been_overtaken_cannot_be_approved(files):
    team = files | {"reviewers": ["first", "second"]}
    made = workbench.decide(OK, curator="first", **team)
    add_rules(files, "gluten,en:salt,avoid,self")
    with pytest.raises(WorkbenchError, match="salt is avoid"):
        workbench.approve(made.id, curator="second", **team)


@pytest.mark.parametrize("applied_before", [False, True])
def test_a_sheet_cannot_set_aside_what_has_come_since_it_was_written(applied_before):
    world = bakery()
    world.products = [product(1001, ["en:salt"], 9, ingredients_text="salt, wheat flour")]
    files = world.files()
    sheet = workbench.sheet(workbench.measure(shelf=True, **files), "doubts.csv", "doubts")
    filled(sheet, action="answer", answer="ok")
    if applied_before:
        workbench.apply(sheet, **files)
    add_rules(files, "gluten,en:salt,limit,self")
    with pytest.raises(WorkbenchError, match="new since the row was written: salt is limit"):
        workbench.apply(sheet, **files)
