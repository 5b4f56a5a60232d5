"""Why a product has its answer: by the plain function, by its bulk twin, and in the command."""

import random
from dataclasses import astuple

import polars as pl
import pytest

import workbench
from tests.answers import pantry
from tests.answers.test_bulk import CONDITIONS, decided_on, frame
from tests.worlds import World, product, write
from workbench import Decision
from workbench.answers.answer import Method, answer_for
from workbench.answers.bulk.causes import Explainer
from workbench.answers.causes import CauseKind, causes_of
from workbench.answers.counting import Counting
from workbench.answers.reading import label_of
from workbench.knowledge.caution import ANSWERS

ADVICE = """condition,ingredient,verdict,scope,reason,portion
coeliac,en:wheat,avoid,family,gluten,
fodmap,en:milk,limit,family,lactose,one glass
fodmap,en:coconut-milk,ok,self,,half a cup
fodmap,en:buckwheat,ok,self,a reason alone,
"""


def told(tags, condition="coeliac", **label):
    """The answer, then each cause as its kind and its name."""
    files = pantry.world([product(1001, [f"en:{tag}" for tag in tags.split()], **label)]).files()
    [found] = workbench.product("1001", condition=condition, **files)
    return [found.answers[condition], *(f"{cause.kind} {cause.name}" for cause in found.causes)]


def test_what_a_product_contains_comes_before_a_trace_and_a_gap_is_no_cause_of_an_avoid():
    cassoulet = {"traces_tags": ["en:oat", "en:wheat-flour"], "labels_tags": ["en:no-gluten"]}
    assert told("mystery inulin wheat-flour", **cassoulet) == ["avoid", "ingredient wheat flour", "trace oat"]


def test_a_word_that_we_do_not_know_is_not_an_ingredient_without_a_verdict():
    assert told("milk inulin moon-dust rice", "fodmap") == [
        *("unknown", "unnamed moon dust", "unscored inulin", "ingredient milk")
    ]


def test_there_are_five_at_most_in_the_order_of_the_label():
    assert told("zz yy xx yy aa bb cc") == ["unknown", *(f"unnamed {word}" for word in ("zz", "yy", "xx", "aa", "bb"))]


@pytest.mark.parametrize(
    ("tags", "label", "expected"),
    [
        ("rice", {}, ["ok"]),
        ("", {}, ["unknown", "incomplete no ingredient list"]),
        ("rice", {"status": "withheld"}, ["unknown", "incomplete no ingredient list"]),
        ("rice", {"allergens_tags": ["fr:avoine"]}, ["avoid", "declared oat"]),
        ("rice", {"traces_tags": ["en:oat"]}, ["limit", "trace oat"]),
        ("rice", {"ingredients_text": "Rice, oat."}, ["unknown", "text oat"]),
        ("rice", {"ingredients_text": "Rice (salt,"}, ["unknown", "cut an ingredient list that breaks off"]),
        ("rice", {"allergens_tags": ["en:xyzzy"]}, ["unknown", "unread a label that we could not read"]),
    ],
)
def test_each_part_of_a_label_can_be_the_cause(tags, label, expected):
    assert told(tags, **label) == expected


def test_reasons_and_portions_in_the_command(cli):
    products = [product(1001, ["en:milk"]), product(1002, ["en:buckwheat", "en:coconut-milk"])]
    files = pantry.world(products).files() | {"rules": write("advice.csv", ADVICE), "condition": "fodmap"}
    limited, portioned = cli("product", 1001, 1002, format="json", **files).json["products"]
    assert limited["causes"] == [
        {"condition": "fodmap", "kind": "ingredient", "name": "milk", "ingredient": "en:milk"}
        | {"reason": "lactose", "portion": "one glass"}
    ]
    assert [(each["kind"], each["name"], each["portion"]) for each in portioned["causes"]] == [
        ("portion", "coconut milk", "half a cup")
    ]
    assert "It contains milk (lactose; portion: one glass)." in cli("product", 1001, **files).out


def test_what_people_decide_is_the_cause_until_the_label_changes(cli):
    def causes(barcode):
        [found] = workbench.product(barcode, condition="fodmap", **files)
        return [found.answers["fodmap"], *((each.kind, each.reason, each.portion) for each in found.causes)]

    products = [product(barcode, ["en:rice"]) for barcode in (1001, 1002, 1003, 1004)]
    files = pantry.world(products).files()
    said = {"reason": "inulin", "portion": "one bar", "condition": "fodmap", "source": "the label"}
    assert cli("decide", "answer", 1001, "limit", **said, **files).code == 0
    sheet = "tag,action,answer,condition,reason,portion,source\n1002,answer,ok,fodmap,,two bars,the label\n"
    workbench.apply(write("sheet.csv", sheet), **files)
    workbench.decide(Decision.correct_product("1003", incomplete=True), **files)
    workbench.decide(Decision.correct_product("1004", add=["en:onion"]), **files)
    assert [causes(each["barcode"]) for each in products] == [
        ["limit", ("person", "inulin", "one bar")],
        ["ok", ("portion", None, "two bars")],
        ["unknown", ("incomplete", None, None)],
        ["avoid", ("ingredient", None, None)],
    ]
    assert cli("decide", "answer", 1001, "limit", condition="fodmap", source="a new pack", **files).code == 0
    assert causes("1001") == ["limit", ("person", "inulin", "one bar")]
    assert cli("decide", "answer", 1001, "limit", "--portion", "", condition="fodmap", **files).code == 0
    workbench.decide(Decision.give_answer("1002", "avoid", "fodmap"), **files)
    assert [causes("1001"), causes("1002")] == [
        ["limit", ("person", "inulin", None)],
        ["avoid", ("person", None, None)],
    ]
    files = pantry.world([product(1001, ["en:rice", "en:salt"])]).files()
    assert causes("1001") == ["limit", ("changed", None, None)]


@pytest.mark.parametrize("seed", range(6))
def test_the_bulk_twin_agrees_and_every_answer_but_ok_has_a_cause(seed, monkeypatch):
    dice, rows = random.Random(seed), frame(pantry.awkward_products(seed, 400))
    labels = [label_of(row) for row in rows.iter_rows(named=True)]
    files = pantry.world().files()
    monkeypatch.setattr(pantry.World, "files", lambda _: files | {"rules": [write("a.csv", ADVICE), files["rules"]]})
    knowledge = pantry.knowledge(trace_verdicts={"coeliac": ANSWERS[[0, 1, 3][seed % 3]]}, **decided_on(labels, dice))
    method = Method(list(Counting)[seed % len(Counting)], read_labels=seed != 5)

    expected = []
    for label in labels:
        for condition in CONDITIONS:
            judgement = answer_for(label, condition, knowledge, method)
            found = causes_of(judgement, condition, knowledge)
            if judgement.answer == "ok":
                assert all(cause.kind == "portion" and cause.portion for cause in found)
            else:
                assert (1 <= len(found) <= 5, "portion" in [cause.kind for cause in found]) == (True, False)
                assert judgement.given or judgement.doubts or "changed" not in [cause.kind for cause in found]
            expected += [(label.barcode, condition, rank, *astuple(cause)) for rank, cause in enumerate(found, 1)]
    explainer = Explainer(CONDITIONS, knowledge, method)
    assert pl.concat(explainer.explained(batch)[1] for batch in rows.iter_slices(150)).rows() == expected
    if method.read_labels:
        assert {row[3] for row in expected} >= set(CauseKind) - {"implied"}


def test_a_claim_is_read_though_the_taxonomy_has_its_denial_as_a_name():
    taxonomy = pantry.TAXONOMY | {"en:n": {"name": {"en": "n"}, "synonyms": {"en": ["n", "no"]}}}
    claiming = product(1001, ["en:oat"], labels_tags=["en:no-gluten"])
    [found] = workbench.product("1001", condition="coeliac", **World([claiming], [], taxonomy, pantry.RULES).files())
    assert [doubt.kind for doubt in found.doubts] == ["claim"]
