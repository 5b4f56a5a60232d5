from dataclasses import replace

import pytest

from tests.worlds import taxonomy_of
from workbench.knowledge.allergens import Allergens
from workbench.knowledge.taxonomy import Entry


def entry(key, parent=None, allergen=None, **names):
    names = {language: (name,) for language, name in {"en": key.replace("-", " "), **names}.items()}
    return Entry(f"en:{key}", names, (f"en:{parent}",) if parent else (), allergens=(allergen,) if allergen else ())


ENTRIES = [
    entry("dairy", allergen="en:milk"),
    entry("milk", "dairy", fr="lait"),
    entry("butter", "dairy"),
    entry("nut"),
    entry("tree-nut", "nut", "en:nuts"),
    entry("walnut-oil", allergen="en:nuts"),
    entry("soya", fr="soja"),
    entry("beans"),
    entry("oat", fr="avoine"),
    entry("egg", fr="œuf"),
    entry("shrimp", allergen="en:crustaceans"),
    entry("tiger-shrimp", "shrimp"),
    entry("crab-flavour", allergen="en:crustaceans"),
]
TAXONOMY = replace(taxonomy_of(ENTRIES), entries={each.id: each for each in ENTRIES})


@pytest.mark.parametrize(
    ("allergen", "ingredients"),
    [
        ("en:milk", ["milk"]),
        ("en:eggs", ["egg"]),
        ("fr:avoine", ["oat"]),
        ("en:soybeans", ["soya"]),
        ("en:nuts", ["nut", "tree-nut"]),
        ("en:crustaceans", ["shrimp"]),
        ("fr:traces-de-lait-et-de-soja", ["milk", "soya"]),
        ("en:Oat Extract", ["oat"]),
        ("fr:sans-lait", []),
        ("en:none", []),
        ("", []),
    ],
)
def test_an_allergen_stands_for_what_it_names_or_mentions(allergen, ingredients):
    found = Allergens(TAXONOMY).stands_for(allergen)
    assert found == tuple(f"en:{key}" for key in ingredients)


def test_an_ingredient_has_its_ancestors_allergens():
    allergens = Allergens(TAXONOMY)
    assert allergens.made_of("en:butter") == {"en:butter", "en:dairy", "en:milk"}
    assert allergens.made_of("en:oat") == {"en:oat"}


def test_a_decision_does_not_move_an_allergen():
    decided = replace(TAXONOMY, decided={"fr:lait": "en:oat", "fr:avoine": None}, extends=TAXONOMY)
    allergens = Allergens(decided)
    assert (allergens.stands_for("fr:lait"), allergens.stands_for("fr:avoine")) == (("en:milk",), ("en:oat",))
