"""What could not be read, classes, brackets, and names with no verdict. Each goes the plain way and the quick one."""

import polars as pl
import pytest

from tests.answers.pantry import entry
from tests.worlds import World
from workbench.answers.answer import Method, answer_for
from workbench.answers.bulk.answering import answers_of
from workbench.answers.reading import label_of
from workbench.knowledge import state
from workbench.settings import resolve
from workbench.sources.queries import LABELS

NAMES = "wheat rye oat flavouring salt milk-flavouring rye-flour soy-milk soya wheat-glucose-syrup crustacean"
TAXONOMY = {f"en:{key}": entry(en=key.replace("-", " ")) for key in NAMES.split()} | {
    "en:water": entry(en="water", da="vand"),
    "en:sugar": entry(en="sugar", da="sukker"),
    "en:flour": entry(en="flour", da="mel"),
    "en:wheat": entry(en="wheat", da="hvede", ru="пшеница", ja="小麦"),
    "en:milk": entry(en="milk", fr="lait", allergen="milk"),
    "en:whey": entry("milk", en="whey"),
    "en:butter": entry("milk", en="butter"),
    "en:nut": entry(en="nut"),
    "en:almond": entry("nut", en="almond"),
    "en:walnut": entry("nut", en="walnut"),
    "en:peanut": entry(en="peanut"),
}
FULL = ("water, sugar, " * 20)[:255]


def judged(avoid, tags="water", text="", ok="", **lists):
    """Every tag is `ok`. The lists are strings of tags, which are English unless they have a prefix."""
    rules = [("c", f"en:{key}", "avoid", "family") for key in avoid.split()]
    rules += [("c", f"en:{key}", "ok", "self") for key in {*tags.split(), *ok.split()} - set(avoid.split())]
    knowledge = state.load(resolve(**World([], taxonomy=TAXONOMY, rules=rules).files()))
    lists = {name: [tag if ":" in tag else f"en:{tag}" for tag in own.split()] for name, own in lists.items()}
    row = {"barcode": "1001", "tags": [f"en:{tag}" for tag in tags.split()], "ingredients_text": text, **lists}
    rows = pl.DataFrame([row], schema=LABELS)
    found = answer_for(label_of(rows.row(0, named=True)), "c", knowledge, Method())
    kind = found.doubts[0].kind if found.doubts else None
    assert answers_of(rows, ["c"], knowledge, Method()).select("answer", "doubt").row(0) == (found.answer, kind)
    return found


def outcome(avoid, **label):
    found = judged(avoid, **label)
    return " ".join([found.answer, *dict.fromkeys(doubt.kind for doubt in found.doubts)])


@pytest.mark.parametrize(
    ("avoid", "label", "expected"),
    [
        ("wheat", {"tags": "water flavouring", "allergens": "gluten"}, "unknown declared"),
        ("wheat", {"text": "Water. Contains gluten."}, "unknown declared"),
        ("wheat", {"tags": "oat", "allergens": "gluten"}, "ok"),
        ("wheat", {"traces": "gluten"}, "limit"),
        ("almond", {"traces": "nuts"}, "limit"),
        ("almond", {"traces": "nuts", "ok": "nut"}, "limit"),
        ("almond", {"tags": "walnut", "allergens": "nuts"}, "ok"),
        ("almond", {"tags": "peanut", "allergens": "nuts"}, "unknown declared"),
        ("almond", {"traces": "walnut"}, "ok"),
        ("crustacean", {"text": "Water. May contain shellfish."}, "limit"),
        ("crustacean", {"allergens": "shellfish"}, "unknown declared"),
        ("crustacean", {"text": "Water, fruits de mer"}, "unknown text"),
    ],
)
def test_a_class_stands_for_its_members(avoid, label, expected):
    assert outcome(avoid, **label) == expected


@pytest.mark.parametrize(
    ("avoid", "tags", "text", "expected"),
    [
        ("milk", "soy-milk", "Soy milk. Contains: milk.", "avoid declared"),
        ("milk", "milk-flavouring", "Milk flavouring. Contains: milk.", "ok"),
        ("wheat", "wheat-glucose-syrup", "Wheat glucose syrup (wheat)", "ok"),
        ("wheat", "wheat-glucose-syrup flavouring", "Wheat glucose syrup, flavouring (wheat)", "avoid declared"),
        ("milk", "butter flavouring", "Butter, flavouring (contains milk)", "avoid declared"),
        ("milk", "butter flavouring", "Butter 2,5% (milk), flavouring. Contains milk", "ok"),
        ("milk", "butter", "Butter (5%) (milk)", "ok"),
        ("milk", "butter", "Butter, water, salt, blorp (milk)", "avoid declared"),
    ],
)
def test_an_allergen_is_accounted_for_only_by_what_is_made_of_it(avoid, tags, text, expected):
    assert outcome(avoid, tags=tags, text=text) == expected


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ({"text": "Water, rye flour."}, "unknown text"),
        ({"text": "Water, sugar (rye flour)."}, "avoid declared"),
        ({"text": "Water. May contain rye flour."}, "limit"),
        ({"traces": "rye-flour"}, "limit"),
        ({"allergens": "rye-flour"}, "avoid declared"),
        ({"text": "Water, rye flour. May contain rye flour.", "ok": "rye-flour"}, "ok"),
    ],
)
def test_a_name_with_no_verdict_stands_for_what_it_mentions(label, expected):
    assert outcome("rye", **label) == expected


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ({"allergens": "fr:poudre-de-lactoserum"}, "avoid declared"),
        ({"allergens": "en:sahne"}, "avoid declared"),
        ({"allergens": "fr:traces-possibles-de-lait"}, "limit"),
        ({"allergens": "fr:sans-lait none fr:aucun celery"}, "ok"),
        ({"allergens": "fr:gs1-t4078-am"}, "unknown unread"),
        ({"text": "Water, sugar. Contains: mlik."}, "unknown unread"),
        ({"text": "Şeker, süt tozu, buğday"}, "unknown unread"),
        ({"text": "น้ำตาลนมผงแป้งสาลี"}, "unknown unread"),
        ({"text": "Vand, sukker."}, "ok"),
        ({"text": "sukker, hvedemel, vand"}, "unknown text"),
        ({"text": "пшеницы"}, "unknown text"),
        ({"text": "Water, sugar, unt"}, "unknown text"),
        ({"text": "Mì căn, sữa bột, dầu"}, "unknown unread"),
        ({"text": "小麦粉"}, "unknown text"),
        ({"text": "Water, sugar, blorp 12% E999"}, "ok"),
        ({"text": "Water, sugar ("}, "unknown cut"),
        ({"text": "Water [sugar (salt), water"}, "unknown cut"),
        ({"text": "Water 1), sugar (salt)"}, "ok"),
        ({"text": "Water (sugar (salt)."}, "ok"),
        ({"text": "Water, sugar, bl\ufffd"}, "unknown unread"),
        ({"text": "Water, sugar, cr?me"}, "unknown unread"),
        ({"text": "Water, sugar, salt. Contains phenylalanine."}, "ok"),
        ({"text": FULL}, "unknown cut"),
        ({"text": FULL[:254]}, "unknown cut"),
        ({"text": FULL[:254] + "."}, "ok"),
        ({"text": FULL + "ater"}, "ok"),
        ({"tags": "milk", "text": "Víz, cukor (", "allergens": "fr:gs1-t4078-am"}, "avoid"),
    ],
)
def test_what_could_not_be_read_is_no_ok(label, expected):
    assert outcome("milk wheat", **label) == expected


def test_a_doubt_says_how_a_name_leads_to_what_is_cautious():
    details = [doubt.detail for doubt in judged("rye", text="Rye flour, salt (", allergens="gluten").doubts]
    assert details == [
        "The label declares gluten, which may be rye, and that is avoid.",
        'The text names "Rye flour", which has no verdict, and rye is avoid.',
        'The text has a bracket that is still open where it ends, at "…Rye flour, salt (".',
    ]
