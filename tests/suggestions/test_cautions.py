"""Suggestions that keep an allergen in sight."""

import pytest

import workbench
from tests.worlds import World

NAMES = {
    "wheat": {"fr": "blé", "de": "Weizen"},
    "wheat-starch": {"de": "Weizenstärke"},
    "wheat-flour": {},
    "wheat-flakes": {"fr": "flocons de blé"},
    "buckwheat": {"fr": "blé noir", "de": "Buchweizen"},
    "buckwheat-flour": {},
    "starch": {"de": "Stärke"},
    "corn-starch": {},
    "barley": {"it": "orzo"},
    "syrup": {"it": "sciroppo"},
    "gluten": {"fr": "gluten", "de": "Gluten", "it": "glutine", "pl": "gluten", "sv": "gluten"},
    "milk": {"fr": "lait", "pl": "mleko", "sv": "mjölk", "pt": "leite"},
    "butter": {"fr": "beurre"},
    "lactose": {"fr": "lactose"},
    "lactose-free-milk": {"fr": "lait sans lactose"},
    "nut": {"fr": "noix"},
    "coating": {},
    "okra": {},
    "plant": {},
    "eggplant": {},
}
PARENTS = {"wheat-starch": ["en:wheat", "en:starch"], "wheat-flour": ["en:wheat"], "wheat-flakes": ["en:wheat"]}


def first(tag):
    taxonomy = {
        f"en:{key}": {"name": {"en": key.replace("-", " ")} | names, "parents": PARENTS.get(key, [])}
        for key, names in NAMES.items()
    }
    rules = [("allergy", f"en:{key}", "avoid", "family") for key in ("wheat", "barley", "gluten", "milk", "nut")]
    return workbench.suggest([tag], **World([], [], taxonomy, rules).files())[tag][0]


@pytest.mark.parametrize(
    "tag",
    [
        "en:not-suitable-for-vegetarians",
        "fr:convient-aux-vegetariens",
        "es:apto-para-celiacos",
        "fr:issus-de-l-agriculture-biologique",
        "en:does-not-contain-gluten",
        "de:enthält-kein-gluten",
        "fr:ne-contient-pas-de-gluten",
        "it:non-contiene-glutine",
        "nl:bevat-geen-gluten",
        "pl:nie-zawiera-glutenu",
        "sv:innehåller-inte-gluten",
    ],
)
def test_advice_and_denials_are_no_ingredients(tag):
    assert (first(tag).action, first(tag).warnings) == ("ignore", ())


@pytest.mark.parametrize(
    ("tag", "action", "mentioned"),
    [
        ("fr:presence-possible-de-lait", "ignore", "milk"),
        ("fr:transforme-dans-une-usine-manipulant-des-noix", "ignore", "nut"),
        ("pl:może-zawierać-mleko", "ignore", "milk"),
        ("sv:kan-innehålla-spår-av-mjölk", "ignore", "milk"),
        ("pt:pode-conter-vestigios-de-leite", "ignore", "milk"),
        ("fr:traces-de-gluten", "ignore", "gluten"),
    ],
)
def test_a_trace_warning_is_ignored_aloud(tag, action, mentioned):
    assert first(tag).action == action and mentioned in " ".join(first(tag).warnings)


@pytest.mark.parametrize(("tag", "allergen"), [("en:milk-coating", "milk"), ("it:sciroppo-d-orzo", "barley")])
def test_an_allergen_is_kept_or_named(tag, allergen):
    assert first(tag).id == f"en:{allergen}" or allergen in " ".join(first(tag).warnings)


@pytest.mark.parametrize(
    ("tag", "right"),
    [
        ("de:buchweizenstärke", {"en:buckwheat", "en:starch"}),
        ("fr:flocons-de-ble-noir", {"en:buckwheat"}),
        ("fr:beurre-sans-lactose", {"en:butter"}),
        ("en:buck-wheat-flour", {"en:buckwheat-flour"}),
        ("en:egg-plant", {"en:eggplant"}),
        ("en:rnilk", {"en:milk"}),
        ("en:com-starch", {"en:corn-starch"}),
    ],
)
def test_long_split_and_misread_names(tag, right):
    assert first(tag).id in right


def test_a_short_lookalike_is_not_sure():
    assert first("en:okara").confidence < 0.5


def test_a_named_entry_comes_before_its_ancestor_in_a_small_taxonomy():
    right = {"en:caramelised-onions": "en:onion", "en:organic-sugar": "en:sugar", "fr:sucre-blond": "en:sugar"}
    assert {tag: found[0].id for tag, found in workbench.suggest(right).items()} == right
