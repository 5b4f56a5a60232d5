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
    "nut": {"fr": "noix", "sv": "nöt"},
    "coating": {},
    "gluten-free-oats": {},
    "oats": {},
    "okra": {},
    "plant": {},
    "eggplant": {},
    "semolina": {"fr": "semoule", "de": "Grieß"},
    "wheat-semolina": {"fr": "semoule de blé", "de": "Weizengrieß"},
    "cocoa": {},
    "cocoa-butter": {},
    "butter-powder": {},
    "mussel": {"fr": "moule"},
}
PARENTS = {"wheat-starch": ["en:wheat", "en:starch"], "wheat-flour": ["en:wheat"], "wheat-flakes": ["en:wheat"]}
PARENTS |= {"semolina": ["en:wheat"], "wheat-semolina": ["en:semolina"], "cocoa-butter": ["en:cocoa"]}


def suggested(tag):
    taxonomy = {
        f"en:{key}": {"name": {"en": key.replace("-", " ")} | names, "parents": PARENTS.get(key, [])}
        for key, names in NAMES.items()
    }
    rules = [("allergy", f"en:{key}", "avoid", "family") for key in ("wheat", "barley", "gluten", "milk", "nut")]
    return workbench.suggest([tag], **World([], [], taxonomy, rules).files())[tag]


def first(tag):
    return suggested(tag)[0]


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
        "es:naturalmente-sin-gluten",
        "de:von-natur-aus-glutenfrei",
        "fr:ce-produit-ne-contient-ni-lait-ni-noix",
        "pt:zero-lactose",
        "pl:wolny-od-glutenu",
        "fr:recette-sans-gluten",
        "en:no-gluten-containing-ingredients",
        "en:wash-before-use",
        "sv:skakas-före-användning",
        "en:vegan-friendly",
        "en:ideal-for-people-with-intolerances",
        "fr:informations-sur-les-allergenes",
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
        ("en:may-also-contain-nuts", "ignore", "nut"),
        ("en:trace-amounts-of-milk", "ignore", "milk"),
        ("fr:susceptible-de-contenir-du-lait", "ignore", "milk"),
        ("fr:conditionne-sur-une-ligne-traitant-du-ble", "ignore", "wheat"),
        ("de:enthält-möglicherweise-weizen", "ignore", "wheat"),
        ("it:possibili-tracce-di-orzo", "ignore", "barley"),
        ("pt:alergicos-pode-conter-leite", "ignore", "milk"),
        ("sv:produkten-kan-innehålla-mjölk", "ignore", "milk"),
        ("en:our-bakery-also-handles-nuts", "ignore", "nut"),
        ("en:serve-with-milk", "ignore", "milk"),
        ("en:not-gluten-free", "ignore", "gluten"),
        ("en:not-gluten-free-oats", "alias", "gluten"),
        ("en:may-include-traces-of-wheat", "ignore", "wheat"),
        ("en:cannot-be-guaranteed-nut-free", "ignore", "nut"),
        ("fr:non-garanti-sans-gluten", "ignore", "gluten"),
    ],
)
def test_a_trace_warning_is_kept_as_one_or_ignored_aloud(tag, action, mentioned):
    best, *others = suggested(tag)
    if best.traces:
        assert f"en:{mentioned}" in best.parts
        best = others[0]
    assert best.action == action and mentioned in " ".join(best.warnings)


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
        ("en:cocoa-butter-powder", {"en:cocoa-butter"}),
        ("en:niilk", {"en:milk"}),
        ("fr:semoule-de-ble-noir", {"en:buckwheat", "en:semolina"}),
        ("de:buchweizengrieß", {"en:buckwheat", "en:semolina"}),
        ("en:com-starch", {"en:corn-starch"}),
        ("en:butter-may-also-contain-nuts", {"en:butter"}),
        ("en:milk-for-people-with-allergies", {"en:milk"}),
        ("en:contains-milk", {"en:milk"}),
    ],
)
def test_long_split_and_misread_names(tag, right):
    assert first(tag).id in right


def test_an_unknown_word_before_a_warning_is_not_ignored():
    assert workbench.suggest(["en:sugarr-may-also-contain-nuts"])["en:sugarr-may-also-contain-nuts"][0].id == "en:sugar"


def test_a_short_lookalike_is_not_sure():
    assert first("en:okara").confidence < 0.5


def test_a_named_entry_comes_before_its_ancestor_in_a_small_taxonomy():
    right = {"en:caramelised-onions": "en:onion", "en:organic-sugar": "en:sugar", "fr:sucre-blond": "en:sugar"}
    assert {tag: found[0].id for tag, found in workbench.suggest(right).items()} == right
