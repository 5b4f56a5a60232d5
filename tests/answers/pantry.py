"""A small taxonomy in several languages, with rules for three conditions."""

from dataclasses import replace

from tests.worlds import World
from workbench.answers.label import Label
from workbench.knowledge import state
from workbench.knowledge.taxonomy import Split
from workbench.settings import resolve


def entry(*parents, allergen=None, **names):
    properties = {"allergens": {"en": f"en:{allergen}"}} if allergen else {}
    return {"name": names, "parents": [f"en:{parent}" for parent in parents], **properties}


TAXONOMY = {
    "en:gluten": entry(en="gluten", fr="gluten", de="Gluten", it="glutine", pl="gluten", allergen="gluten"),
    "en:wheat": entry(
        en="wheat", fr="blé", de="Weizen", es="trigo", it="frumento", nl="tarwe", pt="trigo", pl="pszenica", sv="vete"
    ),
    "en:buckwheat": entry(en="buckwheat", fr="blé noir", de="Buchweizen"),
    "en:flour": entry(en="flour", fr="farine", de="Mehl"),
    "en:wheat-flour": entry("wheat", "flour", en="wheat flour", fr="farine de blé"),
    "en:rice": entry(en="rice", fr="riz", de="Reis", es="arroz", it="riso", nl="rijst", pl="ryż", sv="ris"),
    "en:rice-flour": entry("rice", "flour", en="rice flour"),
    "en:oat": entry(en="oat", fr="avoine"),
    "en:gluten-free-oats": entry("oat", en="gluten free oats"),
    "en:dairy": entry(en="dairy", allergen="milk"),
    "en:milk": entry(
        "dairy", en="milk", fr="lait", de="Milch", es="leche", it="latte", nl="melk", pt="leite", pl="mleko", sv="mjölk"
    ),
    "en:milk-powder": entry("milk", en="milk powder", fr="poudre de lait"),
    "en:butter": entry("dairy", en="butter", fr="beurre"),
    "en:cream": entry("dairy", en="cream", fr="crème", nl="room"),
    "en:cocoa-butter": entry(en="cocoa butter", fr="beurre de cacao"),
    "en:coconut-milk": entry(en="coconut milk", fr="lait de coco"),
    "en:salt": entry(en="salt", fr="sel", de="Salz", nl="zout"),
    "en:sugar": entry(en="sugar", fr="sucre", de="Zucker", pt="açúcar", nl="suiker"),
    "en:onion": entry(en="onion", fr="oignon"),
    "en:inulin": entry(en="inulin"),
}
HARMLESS = ["rice", "rice-flour", "salt", "sugar", "cocoa-butter", "coconut-milk", "buckwheat", "gluten-free-oats"]
RULES = [
    *((name, f"en:{key}", "ok", "self") for name in ("coeliac", "lactose", "fodmap") for key in HARMLESS),
    *(("coeliac", f"en:{key}", "avoid", "family") for key in ("gluten", "wheat", "oat")),
    ("lactose", "en:dairy", "avoid", "family"),
    ("lactose", "en:butter", "ok", "self"),
    ("fodmap", "en:onion", "avoid", "family"),
    ("fodmap", "en:milk", "limit", "family"),
    ("fodmap", "en:oat", "limit", "family"),
]
SPLITS = {
    "en:salt-and-inulin": Split(("en:salt", "en:inulin")),
    "en:salt-and-sugar": Split(("en:salt", "en:sugar")),
    "en:rice-or-wheat": Split(("en:rice", "en:wheat")),
    "en:may-contain-wheat": Split(("en:wheat",), traces=True),
}


def world(products=(), scans=()):
    return World(list(products), list(scans), TAXONOMY, RULES)


def knowledge(**decided):
    found = state.load(resolve(**world().files()))
    return replace(found, taxonomy=replace(found.taxonomy, splits=SPLITS, extends=found.taxonomy), **decided)


def label(tags="rice", text="", barcode="1001", **lists):
    """Each list is a string of English tags without their prefix."""
    lists["tags"] = tags
    listed = {name: tuple(f"en:{word}" for word in words.split()) for name, words in lists.items()}
    return Label(barcode, text=text, **listed)
