"""A verdict with `when`, from the decision to the product's answer."""

import csv
import json
import random
from pathlib import Path

import polars as pl
import pytest

import workbench
from tests.answers import pantry
from tests.answers.test_bulk import CONDITIONS, frame
from tests.knowledge.test_when import FREE, files
from tests.worlds import product, write
from workbench import Decision, WorkbenchError
from workbench.answers.answer import Method, answer_for
from workbench.answers.bulk.answering import answers_of
from workbench.answers.counting import Counting
from workbench.answers.reading import label_of
from workbench.knowledge import state
from workbench.knowledge.caution import VERDICTS
from workbench.settings import resolve

CLAIM = {"labels_tags": [FREE]}
PRODUCTS = [
    product(1001, ["en:milk"], 9, product_name="Plain milk"),
    product(1002, ["en:milk", "en:salt"], 8, product_name="Easy milk", **CLAIM),
    product(1003, ["en:rice"], 7, ingredients_text="Rice, milk powder.", **CLAIM),
    product(1004, ["en:rice"], 6, allergens_tags=["en:milk"], categories_tags=[FREE]),
    product(1005, ["en:milk", "en:cream"], 5, **CLAIM),
    product(1006, ["en:rice"], 4, traces_tags=["en:milk"], **CLAIM),
]
BARCODES = [each["barcode"] for each in PRODUCTS]
BEFORE = ["avoid", "avoid", "unknown", "avoid", "avoid", "limit"]
# A trace comes from some other product's milk.
AFTER = ["avoid", "ok", "ok", "ok", "avoid", "limit"]
LOWER = ("decide", "verdict", "en:milk", "ok", "--condition", "lactose", "--when", FREE)


@pytest.fixture
def settings():
    scans = [("2026-09", barcode, 10**place) for place, barcode in enumerate(BARCODES[:3])]
    return pantry.world(PRODUCTS, scans).files() | {"decisions": "log.jsonl"}


def answers(settings):
    return [each.answers["lactose"] for each in workbench.product(BARCODES, **settings)]


def test_it_holds_for_tags_text_and_declared_allergens_until_it_is_undone(cli, settings):
    assert answers(settings) == BEFORE
    assert cli(*LOWER, **settings).code == 0
    assert answers(settings) == AFTER
    line = json.loads(Path("log.jsonl").read_text())
    assert (line["format"], line["when"]) == (4, FREE)
    [milk, _] = workbench.product("1002", **settings)[0].tags
    assert (milk.verdicts["lactose"], FREE in milk.rules["lactose"]) == ("ok", True)
    coverage = cli("coverage", "--condition", "lactose", "--format", "json", **settings).json
    assert coverage["answers"] == {"ok": 110, "limit": 0, "avoid": 1, "unknown": 0}
    assert answers(settings | {"read_labels": False})[:2] == ["avoid", "ok"]
    cli("decide", "undo", **settings)
    assert answers(settings) == BEFORE


@pytest.mark.parametrize("with_scans", [True, False])
def test_it_is_an_easing_whose_preview_names_the_products(cli, settings, with_scans):
    if not with_scans:
        del settings["scans"]
    found = cli(*LOWER, "--dry-run", "--format", "json", **settings).json
    eases = {(each["subject"], each["before"], each["after"], each["when"]) for each in found["eases"]}
    assert eases == {("en:milk", "avoid", "ok", FREE), ("en:milk-powder", "avoid", "ok", FREE)}
    assert sorted(each["barcode"] for each in found["eased_products"]) == ["1002", "1003", "1004"]
    shown = cli(*LOWER, "--dry-run", **settings)
    assert ("Easy milk" in shown.out, f"safer for lactose when {FREE}" in shown.err) == (True, True)


def test_it_waits_for_review_and_diff_knows_of_the_approval(cli, settings):
    write("workbench.toml", 'reviewers = ["Bo"]')
    made = cli(*LOWER, "--format", "json", curator="Al", **settings).json
    assert (made["status"], answers(settings)) == ("proposed", BEFORE)
    assert cli("decide", "approve", made["decision"]["id"], curator="Bo", **settings).code == 0
    assert answers(settings) == AFTER
    found = workbench.diff(**settings)
    assert found.changes.filter("eases")["when"].to_list() == [FREE, FREE]
    assert found.products.filter("eases")["barcode"].sort().to_list() == ["1002", "1003", "1004"]
    assert [cli("diff", "--check", *more, **settings).code for more in ([], ["--allow-approved"])] == [1, 0]


def test_one_that_raises_a_verdict_is_no_easing_and_overtakes_a_person_s_ok(settings):
    workbench.decide(Decision.give_answer("1006", "ok", "lactose", source="read"), **settings)
    raising = Decision.give_verdict("en:rice", "avoid", "lactose", when=FREE)
    assert workbench.preview(workbench.measure(**settings), raising).eases == ()
    workbench.decide(raising, **settings)
    assert answers(settings)[5] == "avoid"


def test_it_and_the_plain_verdict_leave_each_other_alone(cli, settings):
    workbench.decide(Decision.give_verdict("en:milk", "limit", "lactose", portion="a splash"), **settings)
    workbench.decide(Decision.give_verdict("en:milk", "limit", "lactose", when=FREE), **settings)
    again = cli("decide", "verdict", "en:milk", "avoid", "--condition", "lactose", **settings)
    assert f"On products that have {FREE}, milk stays limit" in again.err
    found = workbench.verdicts(condition="lactose", **settings)
    assert found.verdicts.filter(ingredient="en:milk")["verdict"].to_list() == ["avoid"]
    own = found.depending.filter(ingredient="en:milk")
    assert own.select("when", "verdict", "portion").rows() == [(FREE, "limit", "")]


def test_two_copies_that_differ_are_a_conflict_and_the_cautious_one_holds(settings):
    for name, verdict in (("a.jsonl", "ok"), ("b.jsonl", "limit")):
        workbench.decide(
            Decision.give_verdict("en:milk", verdict, "lactose", when=FREE), **settings | {"decisions": name}
        )
    write("log.jsonl", Path("a.jsonl").read_text() + Path("b.jsonl").read_text())
    assert answers(settings)[:2] == ["avoid", "limit"]
    assert {each.status for each in workbench.decisions(**settings)} == {"conflict"}


def test_a_tag_that_no_product_has_draws_a_warning(cli, settings):
    assert "No product has en:no-lactos among" in cli(*LOWER[:-1], "en:no-lactos", **settings).err
    [check] = [each for each in workbench.check(**settings) if each.name == "when"]
    assert (check.result, "en:no-lactos" in check.detail) == ("warn", True)


def test_the_plan_asks_only_for_what_such_a_product_still_lacks():
    products = [
        product(1001, ["en:milk", "en:inulin", "en:xyzzy"], 9, ingredients_text="Milk, inulin, salt.", **CLAIM),
        product(1002, ["en:milk", "en:plugh"], 9, ingredients_text="Milk, salt (rice", **CLAIM),
        product(1003, ["en:milk", "en:plover"], 9),
    ]
    own = files(("en:milk", "ok", "self", FREE), ("en:inulin", "ok", "self", FREE))
    measurement = workbench.measure(shelf=True, condition="lactose", **pantry.world(products).files() | own)
    plan = workbench.plan(measurement)
    assert (plan.steps["tag"].to_list(), plan.unlocked) == (["en:xyzzy"], 9)


def test_a_sheet_has_a_column_for_it(settings):
    rows = [
        "tag,action,verdict,condition,when",
        "en:milk,verdict,avoid,lactose,",
        "milk,verdict,ok,lactose,EN:No lactose",
    ]
    assert workbench.apply(write("s.csv", "\n".join(rows)), **settings).saved == 2
    assert answers(settings) == AFTER
    assert workbench.apply("s.csv", **settings).saved == 0
    for row, fault in ((f"en:x,ignore,,,{FREE}", "cannot use the when"), ("milk,verdict,ok,lactose,raw", "one claim")):
        with pytest.raises(WorkbenchError, match=rf"Line 2.*{fault}"):
            workbench.apply(write("s.csv", f"{rows[0]}\n{row}"), **settings)


def test_a_rule_that_is_placed_by_a_decision_keeps_its_when(cli, settings):
    settings |= files(("Cow juice", "ok", "family", FREE))
    pantry.world(PRODUCTS).files()
    shown = cli("decide", "alias", "en:cow-juice", "en:milk", **settings)
    assert f"is ok for lactose when {FREE} then covers milk, and 1 kind" in " ".join(shown.out.split())
    assert f"safer for lactose when {FREE}" in shown.err
    assert answers(settings) == AFTER


def test_the_app_s_table_of_verdicts_never_has_the_lowered_one(cli, settings):
    cli(*LOWER, **settings)
    workbench.export("out", full=True, **settings)
    with Path("out/app/verdicts.csv").open() as file:
        milk = [row for row in csv.DictReader(file) if (row["tag"], row["condition"]) == ("en:milk", "lactose")]
    assert [row["verdict"] for row in milk] == ["avoid"]
    assert pl.read_csv("out/app/answers.csv").filter(condition="lactose")["answer"].to_list() == AFTER
    assert json.loads(Path("out/taxonomy.json").read_text())["_workbench"]["version"] == 3
    assert f"en:milk, for lactose when {FREE}: from avoid to ok" in Path("out/summary.md").read_text()


@pytest.mark.parametrize("seed", range(4))
def test_the_fast_path_agrees_with_the_plain_one(seed):
    dice, whens = random.Random(seed), ["en:no-gluten", "en:no-milk", "en:cheeses"]
    products = pantry.awkward_products(seed, 300)
    for each in products:
        each["categories_tags"] = dice.choice([None, ["en:cheeses"], ["en:breads", None]])
    keys = list(pantry.TAXONOMY)
    rules = [
        (dice.choice(CONDITIONS), dice.choice(keys), dice.choice(VERDICTS), "family", dice.choice(whens))
        for _ in range(30)
    ]
    knowledge = state.load(resolve(**files(plain=[*pantry.RULES, *rules])))
    rows, method = frame(products), Method(list(Counting)[seed % 3], read_labels=seed != 3)
    expected = []
    for row in rows.iter_rows(named=True):
        for condition in CONDITIONS:
            own = answer_for(label_of(row), condition, knowledge, method)
            expected.append((row["barcode"], condition, own.answer, own.doubts[0].kind if own.doubts else None))
    assert answers_of(rows, CONDITIONS, knowledge, method).rows() == expected
    assert answers_of(rows, CONDITIONS, state.load(resolve(**files())), method).rows() != expected


@pytest.mark.parametrize("seed", range(2))
def test_the_exported_causes_are_those_of_product(seed):
    dice = random.Random(seed)
    products = pantry.awkward_products(seed, 150)
    keys, whens = list(pantry.TAXONOMY), ["en:no-gluten", "en:organic"]
    rules = [
        (dice.choice(CONDITIONS), dice.choice(keys), dice.choice(VERDICTS), "family", dice.choice(whens))
        for _ in range(30)
    ]
    own = files(plain=[*pantry.RULES, *rules])
    settings = pantry.world(products).files() | own
    workbench.export("out", full=True, **settings)
    exported = pl.read_csv("out/app/causes.csv", infer_schema=False).select(
        "barcode", "condition", "kind", "ingredient"
    )
    found = workbench.product([each["barcode"] for each in products], **settings)
    causes = [(each.barcode, cause.condition, cause.kind, cause.ingredient) for each in found for cause in each.causes]
    assert exported.rows() == causes
