"""Words that are several ingredients, entries that only look right, and the names of rules."""

import json
from dataclasses import replace

import pytest

from tests.suggestions.test_suggestions import entry
from tests.worlds import World, taxonomy_of
from workbench.knowledge.mentions import Mentions
from workbench.knowledge.rules import Rule
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Entry, Split
from workbench.knowledge.verdicts import RuleBook
from workbench.suggestions import Suggester

ENTRIES = [
    entry("salt", fr="sel"),
    entry("inulin"),
    entry("milk", fr="lait", de="Milch"),
    entry("nut"),
    entry("soya", de="Soja", fr="soja"),
    replace(entry("soya-bean", "soya"), allergens=("en:soybeans",)),
    entry("rice", de="Reis"),
    entry("oat", de="Hafer"),
    entry("flour", de="Mehl"),
    entry("rice-flour", "flour", en="rice flour, riceflour", de="Reismehl"),
    entry("modified-starch"),
    entry("gluten-free-oat-flour", "flour", de="glutenfreies Hafermehl"),
    entry("gluten", de="Gluten"),
    entry("corn", fr="maïs"),
    entry("wheat", fr="blé"),
    entry("fibre"),
    entry("corn-starch", fr="amidon de maïs"),
    entry("wheat-starch", "wheat", fr="amidon de blé"),
    entry("mono-and-diglycerides"),
    entry("apple", fr="pomme"),
    entry("potato", fr="pomme de terre"),
    entry("milk-powder", "milk", fr="lait en poudre"),
    Entry("fr:pommes-en-poudre", {"fr": ("pommes en poudre",)}, ("en:apple",)),
    entry("bran"),
    entry("e322"),
    entry("mustard"),
    entry("lentils"),
    entry("mango"),
    entry("dried-mango", "mango"),
    entry("apricot"),
]
TAXONOMY = replace(taxonomy_of(ENTRIES), entries={each.id: each for each in ENTRIES})
SUGGESTER = Suggester(TAXONOMY)
RULES = [Rule("c", "en:salt", "ok"), *(Rule("c", f"en:{key}", "avoid") for key in ("milk", "wheat", "nut"))]
KNOWLEDGE = Knowledge(TAXONOMY, RuleBook.of(RULES, TAXONOMY), Mentions(TAXONOMY))


def ids(text):
    return tuple(f"en:{key}" for key in text.split())


@pytest.mark.parametrize(
    ("tag", "parts", "most_cautious"),
    [
        ("en:salt-and-inulin", "salt inulin", "inulin"),
        ("en:corn-and-or-wheat-starch", "corn-starch wheat-starch", "wheat-starch"),
        ("fr:amidon-de-mais-et-de-ble", "corn-starch wheat-starch", "wheat-starch"),
        ("en:modified-milk-ingredients-rice-flour", "milk rice-flour", "milk"),
        ("fr:contient-des-derives-du-ble-et-du-lait", "wheat milk", "wheat"),
        ("en:salt-and-wheat-fibre", "salt wheat fibre", "wheat"),
        ("en:salt-and-mono-and-diglycerides", "salt mono-and-diglycerides", "mono-and-diglycerides"),
        ("en:contains-2-or-less-of-salt-and-nuts", "salt nut", "nut"),
    ],
)
def test_several_known_names_are_a_split(tag, parts, most_cautious):
    first = SUGGESTER.suggest(tag, knowledge=KNOWLEDGE)[0]
    assert (first.action, first.parts, first.traces, first.warnings) == ("split", ids(parts), False, ())
    assert first.id == f"en:{most_cautious}"
    assert SUGGESTER.suggest(tag)[0].id == ids(parts)[0]


@pytest.mark.parametrize(
    "tag",
    [
        "en:wheat-fibre",
        "en:low-salt-rice-flour",
        "en:salt-and-inulin-and-katsuobushi",
        "en:rice-and-no-milk",
        "en:mono-and-diglyceride",
    ],
)
def test_a_compound_an_unknown_item_and_a_denial_are_no_split(tag):
    assert "split" not in {each.action for each in SUGGESTER.suggest(tag)}


@pytest.mark.parametrize(
    ("tag", "parts"), [("en:may-contain-nuts", "nut"), ("de:kann-spuren-von-milch-und-soja-enthalten", "milk soya")]
)
def test_a_trace_warning_is_offered_as_one_before_it_is_offered_as_nothing(tag, parts):
    split, ignore = SUGGESTER.suggest(tag, 2, KNOWLEDGE)
    assert ignore.action == "ignore" and ignore.warnings
    assert (split.action, split.parts, split.traces, split.warnings) == ("split", ids(parts), True, ())


@pytest.mark.parametrize("tag", ["en:serve-with-milk", "en:allergy-advice-milk", "en:milk-free"])
def test_other_wording_is_no_trace(tag):
    assert not any(each.traces for each in SUGGESTER.suggest(tag))


def test_a_decided_split_is_told_and_teaches():
    taxonomy = replace(TAXONOMY, splits={"en:seasoning-blend": Split(ids("salt milk"))}, extends=TAXONOMY)
    knowledge = replace(KNOWLEDGE, taxonomy=taxonomy)
    for tag in ("en:seasoning-blend", "en:seasoning-blends"):
        first = SUGGESTER.suggest(tag, knowledge=knowledge)[0]
        assert (first.id, first.parts) == ("en:milk", ids("salt milk"))


@pytest.mark.parametrize(
    ("tag", "key", "food"),
    [("en:potato-powder", "fr:pommes-en-poudre", "apple"), ("de:glutenfreies-mehl", "en:gluten-free-oat-flour", "oat")],
)
def test_an_entry_that_adds_a_food_is_doubted(tag, key, food):
    found = next(each for each in SUGGESTER.suggest(tag, 20) if each.id == key)
    assert found.action == "add" and found.confidence < 0.4
    assert f'does not name "{food}"' in found.reason


@pytest.mark.parametrize("tag", ["ga:bran", "fr:e322-soja"])
def test_what_could_lose_an_allergen_is_not_sure_even_without_rules(tag):
    assert SUGGESTER.suggest(tag)[0].confidence < 0.75


@pytest.mark.parametrize(
    ("typed", "good"),
    [
        ("Custard", []),
        ("Entrails", []),
        ("Milk (oat)", []),
        ("Apricat", [("alias", "en:apricot")]),
        ("Mango, dried", [("alias", "en:dried-mango"), ("add", "en:mango")]),
        ("Apple (green part)", [("add", "en:apple")]),
    ],
)
def test_only_good_matches_are_offered_for_a_rule(typed, good):
    assert [(each.action, each.id) for each in SUGGESTER.good_matches(typed, KNOWLEDGE)] == good


def test_a_rule_that_lists_several_foods_is_never_offered_under_the_first():
    assert {each.action for each in SUGGESTER.good_matches("Salt, inulin and rice", KNOWLEDGE)} == {"split"}


def test_the_command_shows_a_split_s_parts(cli):
    taxonomy = World([], taxonomy={"en:salt": {}, "en:inulin": {}}).files()["taxonomy"]
    command = ["suggest", "en:salt-and-inulin", "--taxonomy", str(taxonomy), "--limit", "1", "--format"]
    [first] = json.loads(cli(*command, "json").out)["suggestions"]["en:salt-and-inulin"]
    assert (first["action"], first["parts"]) == ("split", ["en:salt", "en:inulin"])
    for style in ("table", "csv"):
        assert "en:inulin" in cli(*command, style).out
