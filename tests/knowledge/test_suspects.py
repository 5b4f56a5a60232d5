from dataclasses import replace

import pytest

import workbench
from tests.worlds import World, bakery, write
from workbench import Decision


def suspects(names, avoid):
    taxonomy = {f"en:{key}": {"name": {"en": key.replace("-", " ")} | own} for key, own in names.items()}
    files = World([], taxonomy=taxonomy, rules=[("c", f"en:{key}", "avoid", "family") for key in avoid]).files()
    found = workbench.verdicts(**files).suspects
    return {key[3:]: reason for key, reason in found.select("ingredient", "reason").iter_rows()}


def test_a_name_in_any_language_makes_a_suspect_and_says_why():
    names = {
        "rye": {"de": "Roggen", "fi": "ruis", "ja": "ライ麦"},
        "oat": {},
        "wheat": {"de": "Weizen", "fr": "blé"},
        "rye-flour": {},
        "pumpernickel": {"de": "Roggenschwarzbrot"},
        "crispbread": {"fi": "ruisnäkkileipä"},
        "black-bread": {"ja": "ライ麦パン"},
        "semolina": {"fr": "semoule de blés durs"},
        "wheatgerm": {},
        "oatmeal": {},
        "wholewheat": {},
        "gluten-free-wheat-starch": {},
    }
    found = suspects(names, ["rye", "wheat", "oat"])
    assert set(found) == set(names) - {"rye", "wheat", "oat"}
    assert found["pumpernickel"] == '"roggenschwarzbrot" mentions rye ("roggen"), which is avoid'


def test_the_reason_is_the_one_that_a_curator_can_see():
    names = {"barley": {"sv": "korn"}, "rye": {}, "flour": {"sv": "mjöl"}, "whole-rye-flour": {"sv": "fullkornsmjöl"}}
    assert suspects(names, ["barley"])["whole-rye-flour"].startswith('"fullkornsmjol" mentions barley')
    assert suspects(names, ["barley", "rye"])["whole-rye-flour"] == '"whole rye flour" mentions rye, which is avoid'


def test_a_denial_and_a_name_that_only_holds_the_letters_make_none():
    names = {
        "gluten": {"de": "Gluten", "fr": "gluten", "fi": "gluteeni", "pl": "gluten"},
        "wheat": {"de": "Weizen", "fr": "blé"},
        "milk": {"fr": "lait"},
        "nut": {"de": "Nuss"},
        "gluten-free-oats": {"de": "glutenfreier Hafer", "fr": "avoine sans gluten", "fi": "gluteeniton kaura"},
        "special-flour": {"pl": "mąka bezglutenowa", "fr": "farine sans blé ni lait"},
        "buckwheat": {"de": "Buchweizen", "fr": "blé noir"},
        "buckwheat-flour": {"de": "Buchweizenmehl", "fr": "farine de blé noir"},
        "lettuce": {"fr": "laitue"},
        "nutmeg": {"de": "Muskatnuss"},
        "maple": {"fr": "érable"},
        "saithe": {"sv": "gråsej"},
        "lemongrass": {"sv": "citron gräs"},
    }
    assert suspects(names, ["gluten", "wheat", "milk", "nut", "saithe"]) == {}


@pytest.mark.parametrize(
    ("word", "is_suspect"),
    [
        ("de:roggenschrot", True),
        ("de:vollkornroggenschrot", True),
        ("en:farine-de-ble", True),
        ("it:sciroppo-d-orzo", True),
        ("en:may-contain-wheat", True),
        ("de:buchweizenstärke", False),
        ("fr:flocons-de-ble-noir", False),
        ("en:wheat-free-mix", False),
        ("en:see-pack", False),
    ],
)
def test_ignoring_a_word_eases_only_if_it_is_a_suspect(word, is_suspect):
    assert bool(workbench.preview(bakery().measure(), Decision.ignore(word)).eases) is is_suspect


@pytest.mark.parametrize(
    ("word", "is_suspect"),
    [
        ("pl:polewa-mleczna", True),
        ("pl:z-polewy-mlecznej", True),
        ("pl:z-mlekiem", True),
        ("pl:krem-maślany", True),
        ("fr:base-beurrée", True),
        ("sv:mjölkig-massa", True),
        ("sv:smörsås", True),
        ("fr:laitue-croquante", False),
        ("sv:mjölkfri-massa", False),
        ("pl:bez-mlecznej-polewy", False),
        ("pl:maślaki-krojone", False),
    ],
)
def test_a_word_made_from_a_name_mentions_it(word, is_suspect):
    names = {
        "milk": {"pl": "mleko", "fr": "lait", "sv": "mjölk"},
        "butter": {"pl": "masło", "fr": "beurre", "sv": "smör"},
        "milk chocolate": {"pl": "czekolada mleczna"},
        "lettuce heart": {"fr": "cœur de laitue"},
        "dried mushroom": {"pl": "maślaki suszone"},
        "sauce": {"sv": "sås"},
    }
    taxonomy = {f"en:{key.replace(' ', '-')}": {"name": {"en": key} | own} for key, own in names.items()}
    rules = [("c", key, "avoid", "family") for key in ("en:milk", "en:butter")]
    measurement = replace(bakery(), taxonomy=taxonomy, rules=rules).measure()
    assert bool(workbench.preview(measurement, Decision.ignore(word)).eases) is is_suspect


def test_a_verdict_of_its_own_ends_the_suspicion_and_a_new_avoid_starts_one():
    measurement = bakery().measure()
    assert workbench.verdicts(measurement).suspects["ingredient"].to_list() == [
        "en:barley-malt-flavouring",
        "en:rye-flour",
    ]
    for decision in (
        Decision.give_verdict("en:rye-flour", "ok", "gluten"),
        Decision.add("en:triticale", "en:wheat"),
        Decision.add("en:triticale-flakes", "en:flour"),
    ):
        measurement = measurement.decide(decision)
    assert workbench.verdicts(measurement).suspects["ingredient"].to_list() == [
        "en:barley-malt-flavouring",
        "en:triticale-flakes",
    ]


def test_an_alias_never_moves_a_rule_and_can_bring_one_to_life():
    taxonomy = {"en:wheat": {"synonyms": {"en": ["wheat", "plain flour"]}}, "en:oat": {}, "en:rice": {}}
    rules = [
        ("c", name, verdict, "family")
        for name, verdict in [("en:wheat", "ok"), ("plain flour", "avoid"), ("oryza", "limit")]
    ]
    files = World([], taxonomy=taxonomy, rules=rules).files()
    workbench.decide(Decision.alias("en:plain-flour", "en:oat"), **files)
    workbench.decide(Decision.alias("en:oryza", "en:rice"), **files)
    workbench.export("out", **files)
    exported = {name: [files[name], "out"] for name in ("taxonomy", "rules")} | {"decisions": write("none.jsonl", "")}
    for sources in (files, exported):
        found = workbench.verdicts(**sources).verdicts
        assert found.select("ingredient", "verdict").rows() == [("en:rice", "limit"), ("en:wheat", "avoid")]


def test_rules_as_people_type_them_are_placed_if_certain_and_listed_if_not():
    names = [
        "apricot",
        "cherry",
        "tomato",
        "bay-leaf",
        "cereals",
        "mango",
        "dried-mango",
        "courgette",
        "leek",
        "pea",
        "pear",
        "e421",
    ]
    taxonomy = {f"en:{name}": {"name": {"en": name.replace("-", " ")}} for name in names}
    taxonomy["en:pea"]["name"]["fr"] = "pois cassé"
    certain = ["Apricots", "CHERRIES", "Tomatoes", "Bay leaves", "Cereal", "fr:Pois cassés", "Pears", "E 421"]
    typed = [
        ("Leek (green part)", "ok"),
        ('"Mango, dried"', "avoid"),
        ("Courgette / zucchini", "limit"),
        ("Apricat", "ok"),
    ]
    rules = [("c", name, verdict, "self") for name, verdict in [*((name, "avoid") for name in certain), *typed]]
    files = World([], taxonomy=taxonomy, rules=rules).files()
    placed = ["apricot", "bay-leaf", "cereals", "cherry", "e421", "pea", "pear", "tomato"]
    assert workbench.verdicts(**files).verdicts["ingredient"].to_list() == [f"en:{name}" for name in placed]
    left = workbench.lint(**files)["detail"].to_list()
    nearest = [each.split("Nearest: ")[1].split(".")[0].split(",")[0] for each in left]
    assert nearest == ["en:dried-mango", "en:courgette", "en:leek", "en:apricot"]
    assert "workbench decide alias en:mango-dried en:dried-mango" in left[0]
    workbench.decide(Decision.alias("en:mango-dried", "en:dried-mango"), **files)
    assert workbench.lint(**files).height == 3
