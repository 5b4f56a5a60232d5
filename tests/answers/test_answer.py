from dataclasses import replace

import pytest

from tests.answers import pantry
from tests.answers.pantry import label
from tests.worlds import product
from workbench.answers.answer import Method, answer_for
from workbench.answers.counting import Counting
from workbench.answers.reading import read_labels
from workbench.errors import UsageError
from workbench.knowledge.products import CatalogRow, Concern, Correction, GivenAnswer
from workbench.settings import resolve
from workbench.sources import connect

DROPPING = Method(Counting.PRINTED_OR_NOT_IMPLIED)


def outcome(found):
    return " ".join([found.answer, *(doubt.kind for doubt in found.doubts)])


def judged(product, condition="coeliac", method=DROPPING, **decided):
    return answer_for(product, condition, pantry.knowledge(**decided), method)


@pytest.mark.parametrize(
    ("product", "condition", "expected"),
    [
        (label("rice salt"), "coeliac", "ok"),
        (label(""), "coeliac", "unknown"),
        (label("rice mystery"), "coeliac", "unknown"),
        (label("wheat mystery"), "coeliac", "avoid"),
        (label("milk inulin"), "fodmap", "unknown"),
        (label("sugar", allergens="milk"), "lactose", "avoid declared"),
        (label("mystery", allergens="milk"), "lactose", "avoid declared"),
        (label("sugar", allergens="milk"), "fodmap", "limit declared"),
        (label("mystery", allergens="milk"), "fodmap", "unknown"),
        (label("butter", allergens="milk"), "lactose", "ok"),
        (label("butter", "Butter (milk). Contains: milk."), "lactose", "ok"),
        (label("coconut-milk", allergens="milk"), "lactose", "avoid declared"),
        (label("gluten-free-oats", allergens="gluten"), "coeliac", "avoid declared"),
        (label("milk-flavouring", allergens="milk"), "lactose", "ok"),
        (label("sugar", "Sugar, flavours (milk)"), "lactose", "avoid declared"),
        (label("rice", allergens="none", traces="none"), "coeliac", "ok"),
        (label("rice", "Rice, wheat flour"), "coeliac", "unknown text"),
        (label("rice", "Rice, wheat fibre"), "coeliac", "unknown text"),
        (label("rice", "Rice, milk flavouring"), "lactose", "ok"),
        (label("rice", "Rice, inulin"), "coeliac", "ok"),
        (label("rice", allergens="gluten", claims="no-gluten"), "coeliac", "avoid declared claim"),
        (label("rice", "Rice, milk"), "fodmap", "unknown text"),
        (label("milk", "Milk, oats"), "fodmap", "limit"),
        (label("milk", "Milk, onions"), "fodmap", "unknown text"),
        (label("mystery", "Mystery, wheat"), "coeliac", "unknown"),
        (label("oat gluten-free-oats"), "coeliac", "unknown implied"),
        (label("oat gluten-free-oats", "Gluten-free oats"), "coeliac", "ok"),
        (label("oat gluten-free-oats", "Oats, gluten-free oats"), "coeliac", "unknown text"),
        (label("oat gluten-free-oats", printed="gluten-free-oats"), "coeliac", "ok"),
        (label("oat gluten-free-oats", printed="oat gluten-free-oats"), "coeliac", "avoid"),
        (label("flour rice-flour", printed="flour rice-flour"), "coeliac", "unknown"),
        (label("oat", claims="no-gluten"), "coeliac", "avoid claim"),
        (label("oat", claims="gluten-free"), "coeliac", "avoid claim"),
        (label("oat", claims="no-milk no-added-gluten"), "coeliac", "avoid"),
        (label("rice", claims="no-gluten"), "coeliac", "ok"),
        (label("rice", traces="gluten"), "coeliac", "limit"),
        (label("rice", "Rice. May contain wheat."), "coeliac", "limit"),
        (label("mystery", traces="gluten"), "coeliac", "unknown"),
        (label("rice", traces="milk"), "fodmap", "ok"),
        (label("salt-and-sugar"), "coeliac", "ok"),
        (label("salt-and-inulin"), "coeliac", "unknown"),
        (label("rice-or-wheat"), "coeliac", "avoid"),
        (label("rice may-contain-wheat"), "coeliac", "limit"),
        (label("may-contain-wheat"), "coeliac", "unknown"),
    ],
)
def test_the_label_can_only_add_caution(product, condition, expected):
    assert outcome(judged(product, condition)) == expected


def test_a_doubt_points_at_the_words_that_raise_it():
    product = label("rice", "Riz, FARINE de _blé_ (12%)")
    [doubt] = judged(product).doubts
    assert [product.text[start:end] for start, end in doubt.spans] == ["FARINE de _blé"]
    assert doubt.detail == 'The text names wheat flour ("FARINE de blé"), which is avoid.'


@pytest.mark.parametrize("verdict", ["ok", "limit", "avoid"])
def test_a_trace_gets_the_trace_verdict(verdict):
    found = judged(label("rice", "Rice. May contain milk.", traces="gluten"), trace_verdicts={"coeliac": verdict})
    assert (outcome(found), found.traces) == (verdict, ("en:gluten", "en:milk"))


def test_the_tags_alone_can_be_judged():
    product = label("rice", "Wheat", allergens="gluten", traces="gluten")
    assert outcome(judged(product, method=Method(read_labels=False))) == "ok"


def corrections(product, *changes):
    row = CatalogRow(product.barcode)
    return {"corrections": {"1001": [Correction("c", "", row, product.fingerprint, **each) for each in changes]}}


def given(product, *answers, seen=("text avoid en:wheat",)):
    row, seen = CatalogRow(product.barcode), tuple(map(Concern.parse, seen))
    made = [GivenAnswer(f"g-{said}", "", row, product.fingerprint, "coeliac", said, was, seen) for said, was in answers]
    return {"given_answers": {"1001": made}}


@pytest.mark.parametrize("read", [True, False])
@pytest.mark.parametrize(
    ("tags", "changes", "now", "after_a_change"),
    [
        ("rice", [{"added": ("en:wheat",)}], "avoid", "avoid changed"),
        ("rice", [{"incomplete": True}], "unknown", "unknown changed"),
        ("wheat", [{"incomplete": True}], "avoid", "avoid changed"),
        ("rice wheat", [{"removed": ("en:wheat",)}], "ok", "avoid changed"),
        ("", [{"added": ("en:rice",)}], "ok", "unknown changed"),
        ("rice wheat", [{"removed": ("en:wheat",)}, {"added": ("en:salt",)}], "avoid", "avoid changed changed"),
    ],
)
def test_a_correction_holds_until_the_label_changes_and_then_only_its_caution(tags, changes, now, after_a_change, read):
    product, method = label(tags, barcode="001001"), Method(read_labels=read)
    decided = corrections(product, *changes)
    assert outcome(judged(product, method=method, **decided)) == now
    assert outcome(judged(replace(product, text="Rice"), method=method, **decided)) == after_a_change


def test_removing_a_tag_does_not_bring_its_dropped_ancestors_back():
    product = label("rice wheat-flour wheat flour", printed="rice wheat-flour")
    assert outcome(judged(product, **corrections(product, {"removed": ("en:wheat-flour",)}))) == "ok"


def test_a_person_s_answer_settles_the_doubts_until_the_label_changes():
    product = label("rice", "Rice, wheat")
    decided = given(product, ("ok", "unknown"))
    found = judged(product, **decided)
    assert (outcome(found), found.without_person, found.given.decision) == ("ok", "unknown", "g-ok")
    assert outcome(judged(product, "lactose", **decided)) == "ok"
    assert outcome(judged(replace(product, text="Wheat, rice"), **decided)) == "unknown changed text"
    assert outcome(judged(label("rice"), **given(product, ("avoid", "unknown")))) == "avoid changed"
    assert outcome(judged(product, **given(product, ("ok", "unknown"), ("limit", "unknown")))) == "limit"


def test_an_answer_sets_aside_only_what_the_person_saw():
    product, wheat = label("wheat oat"), "ingredient avoid en:wheat"
    found = judged(product, **given(product, ("ok", "avoid"), seen=[wheat]))
    assert (outcome(found), found.overtaken, found.given) == ("avoid changed", ("g-ok",), None)
    assert found.doubts[0].detail == "This is new since a person answered ok: oat is avoid."
    assert judged(product, **given(product, ("ok", "avoid"), seen=[wheat, "ingredient limit en:oat"])).answer == "avoid"
    assert judged(product, **given(product, ("ok", "avoid"), seen=[wheat, "ingredient avoid en:oat"])).answer == "ok"
    assert outcome(judged(product, **given(product, ("avoid", "ok")))) == "avoid"


def test_a_gap_that_opens_after_an_answer_overtakes_it():
    product = label("mystery")
    assert outcome(judged(product, **given(product, ("ok", "ok")))) == "unknown changed"
    assert outcome(judged(product, **given(product, ("ok", "unknown")))) == "ok"


def test_marking_a_label_incomplete_settles_its_doubts_and_keeps_their_caution():
    product = label("sugar", "Sugar, whe", allergens="milk")
    found = judged(product, "lactose", **corrections(product, {"incomplete": True}))
    assert (outcome(found), [doubt.kind for doubt in found.confirmed]) == ("avoid", ["declared"])


def test_labels_are_found_as_lookups_find_them():
    rows = [product("01001", ["en:rice", "", None], ingredients_text="Rice"), product("1002", [], status="withheld")]
    settings = resolve(**pantry.world(rows).files())
    found = read_labels(connect.catalog(settings), settings, ["1001", "1002", "1003"])
    assert found["1001"].label == label("rice", "Rice", barcode="01001")
    assert [each.problem for each in found.values()] == [None, "withheld", "absent"]
    with pytest.raises(UsageError, match="not a barcode"):
        read_labels(connect.catalog(settings), settings, ["rice"])
