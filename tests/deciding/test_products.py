"""Decisions on one product, and the trace verdict."""

import csv
import json
from pathlib import Path

import pytest

import workbench
from tests.worlds import THIS, answer, bakery, load, product, results, write
from workbench import Decision, WorkbenchError

LOG = Path("decisions.jsonl")
TEAM = {"reviewers": ["first", "second"]}


@pytest.fixture
def world():
    world = bakery()
    world.products = [
        product("0001001", ["en:salt"], 9, ingredients_text="salt"),
        product(1002, ["en:salt", "en:wheat-flour"], 8, ingredients_text="salt"),
        product(1003, ["en:salt"], 7, ingredients_text="salt, wheat flour"),
        product(1004, ["en:salt"], 6, ingredients_text="salt", traces_tags=["en:rye"]),
    ]
    world.scans = [(THIS, 1003, 2)]
    return world


@pytest.fixture
def files(world):
    return world.files()


@pytest.mark.parametrize("live", [False, True])
def test_corrections_add_up_and_one_undo_takes_back_the_last(cli, world, files, live, postgres):
    if live:
        files["catalog"] = load(postgres, world.products)
    made = cli("decide", "product", "1001", "--add", "en:onion", format="json", **files).json
    assert (made["decision"]["barcode"], made["verdicts"], made["eases"]) == ("0001001", {"gluten": "limit"}, [])
    second = workbench.decide(Decision.correct_product("1001", incomplete=True), **files)
    assert (second.added, answer(1001, files)) == (("en:onion",), "unknown")
    assert cli("decide", "undo", format="json", **files).json["eases"][0]["subject"] == "0001001"
    assert answer(1001, files) == "limit"
    workbench.decide(Decision.correct_product("1001", remove="en:onion"), **files)
    assert answer(1001, files) == "ok"


@pytest.mark.parametrize(
    ("decision", "reason"),
    [
        (Decision.correct_product("9999", add="en:salt"), "no product 9999"),
        (Decision.correct_product("biscuit", add="en:salt"), "not a barcode"),
        (Decision.correct_product("1001"), "Say what is wrong"),
        (Decision.correct_product("1001", add="en:slat"), "Did you mean en:salt"),
        (Decision.correct_product("1001", remove="en:rye"), "has no tag en:rye. It has en:salt"),
        (Decision.give_answer("1001", "avoid", "glutn"), "The rules know gluten"),
        (Decision.give_trace_verdict("avoid", "glutn"), "The rules know gluten"),
    ],
)
def test_a_decision_that_would_do_nothing_is_refused(files, decision, reason):
    with pytest.raises(WorkbenchError, match=reason):
        workbench.decide(decision, **files)
    assert not LOG.exists()


@pytest.mark.parametrize(
    ("barcode", "decision", "before"),
    [
        (1002, Decision.correct_product("1002", remove="en:wheat-flour"), "avoid"),
        (1003, Decision.give_answer("1003", "ok", "gluten", source="the pack"), "unknown"),
        (1004, Decision.give_trace_verdict("ok", "gluten"), "limit"),
    ],
)
def test_what_makes_a_product_less_cautious_waits_for_review(files, barcode, decision, before):
    found = workbench.preview(workbench.measure(curator="first", **files | TEAM), decision)
    assert [(each.before, each.after) for each in found.eases] == [(before, "ok")]
    made = workbench.decide(decision, curator="first", **files | TEAM)
    assert (made.status, answer(barcode, files)) == ("proposed", before)
    workbench.approve(made.id, curator="second", **files | TEAM)
    assert answer(barcode, files) == "ok"
    assert workbench.undo(made.id, **files | TEAM).status == "undone"


def test_the_same_proposal_twice_is_one_proposal(cli, files):
    team = files | TEAM | {"curator": "first"}
    made = [workbench.decide(Decision.give_answer("1003", "ok", "gluten"), **team) for _ in range(2)]
    assert (made[1].id, made[1].status, len(LOG.read_text().splitlines())) == (made[0].id, "proposed", 1)
    found = workbench.preview(workbench.measure(**team), Decision.give_answer("1003", "ok", "gluten"))
    assert f"already waits for review, as {made[0].id}" in found.warnings[-1]
    assert workbench.measure(**team).ledger.proposed_answers(["gluten", "milk"]) == {("1003", "gluten")}


def test_what_is_more_cautious_applies_at_once_and_its_undo_waits(files):
    team = files | TEAM | {"curator": "first"}
    assert workbench.decide(Decision.give_answer("1001", "avoid", "gluten"), **team).status == "standing"
    assert (workbench.undo(**team).status, answer(1001, files)) == ("standing", "avoid")
    assert workbench.decide(Decision.give_trace_verdict("avoid", "gluten"), **team).status == "standing"
    assert answer(1004, files) == "avoid"


def test_a_proposal_on_a_label_that_has_since_changed_cannot_be_approved(world, files):
    made = workbench.decide(Decision.give_answer("1003", "ok", "gluten"), curator="first", **files | TEAM)
    world.products[2]["ingredients_text"] += ", rye"
    with pytest.raises(WorkbenchError, match="label has changed"):
        workbench.approve(made.id, curator="second", **world.files() | TEAM)


def test_two_answers_that_never_saw_each_other_are_a_conflict(files):
    for name, value in (("ours.jsonl", "ok"), ("theirs.jsonl", "avoid")):
        workbench.decide(Decision.give_answer("1003", value, "gluten"), decisions=name, **files)
    LOG.write_text(Path("theirs.jsonl").read_text() + Path("ours.jsonl").read_text())
    assert (answer(1003, files), results(files)["conflicts"]) == ("avoid", "fail")


def test_every_line_has_the_newest_format_and_no_line_holds_a_count(files):
    for decision in (
        Decision.give_verdict("en:onion", "limit", "gluten", reason="fructans", portion="a ring"),
        Decision.add("en:mystery", "en:salt", local=True),
        Decision.give_answer("1003", "avoid", "gluten"),
    ):
        workbench.decide(decision, **files)
    workbench.undo(**files)
    lines = [json.loads(line) for line in LOG.read_text().splitlines()]
    assert [line["format"] for line in lines] == [4, 4, 4, 4]
    assert set(lines[2]) - set(lines[1]) == {
        "barcode",
        "condition",
        "answer",
        "fingerprint",
        "was",
        "seen",
        "spellings",
    }


def filled(path, **cells):
    rows = [row | cells for row in csv.DictReader(path.read_text("utf-8-sig").splitlines(True))]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return rows


@pytest.mark.parametrize(
    ("cells", "expected"),
    [({"action": "answer", "answer": "OK"}, "ok"), ({"action": "product", "target": "Wheat flour"}, "avoid")],
)
def test_the_doubts_work_as_a_sheet(files, cells, expected):
    sheet = workbench.sheet(workbench.measure(shelf=True, **files), "doubts.csv", "doubts")
    [row] = filled(sheet, **cells)
    assert (row["barcode"], row["label"], "wheat" in row["warnings"]) == ("'1003", "salt, wheat flour", True)
    assert (workbench.apply(sheet, **files).saved, workbench.apply(sheet, **files).saved) == (1, 0)
    assert answer(1003, files) == expected
    assert workbench.measure(shelf=True, **files).queue("doubts").is_empty()


def test_a_sheet_cannot_answer_for_a_label_that_has_changed_since(world, files):
    sheet = workbench.sheet(workbench.measure(shelf=True, **files), "doubts.csv", "doubts")
    filled(sheet, action="answer", answer="ok")
    world.products[2]["ingredients_text"] += ", rye"
    with pytest.raises(WorkbenchError, match="has changed since it was shown"):
        workbench.apply(sheet, **world.files())


def test_a_barcode_that_a_spreadsheet_has_damaged_is_a_bad_row(files):
    with pytest.raises(WorkbenchError, match="lost its digits"):
        workbench.apply(write("s.csv", "barcode,action,answer,condition\n5.01845E+12,answer,ok,gluten\n"), **files)


def test_removing_a_tag_says_which_of_its_cautious_ancestors_stay(world):
    world.products[1]["ingredients_tags"] += ["en:flour", "en:wheat"]
    decision = Decision.correct_product("1002", remove="en:wheat-flour")
    assert "still has wheat." in workbench.preview(world.measure(), decision).warnings[0]
    assert workbench.preview(world.measure(drop_implied=True), decision).verdicts == {"gluten": "ok"}
