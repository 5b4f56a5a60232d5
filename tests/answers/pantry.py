"""A small taxonomy in several languages, with rules for three conditions."""

import random
from dataclasses import replace

from tests.worlds import World, product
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
    "en:wheat-fibre": entry(en="wheat fibre"),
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
    "en:milk-flavouring": entry(en="milk flavouring"),
    "en:salt": entry(en="salt", fr="sel", de="Salz", nl="zout"),
    "en:sugar": entry(en="sugar", fr="sucre", de="Zucker", pt="açúcar", nl="suiker"),
    "en:onion": entry(en="onion", fr="oignon"),
    "en:nut": entry(en="nut", sv="nöt"),
    "en:tree-nut": entry("nut", en="tree nut", allergen="nuts"),
    "en:inulin": entry(en="inulin"),
}
HARMLESS = ["rice", "rice-flour", "salt", "sugar", "cocoa-butter", "coconut-milk", "buckwheat", "gluten-free-oats"]
RULES = [
    *((name, f"en:{key}", "ok", "self") for name in ("coeliac", "lactose", "fodmap") for key in HARMLESS),
    *(("coeliac", f"en:{key}", "avoid", "family") for key in ("gluten", "wheat", "oat")),
    ("lactose", "en:dairy", "avoid", "family"),
    ("lactose", "en:milk-flavouring", "ok", "self"),
    ("lactose", "en:butter", "ok", "self"),
    ("fodmap", "en:wheat", "limit", "self"),
    ("fodmap", "en:onion", "avoid", "family"),
    ("fodmap", "en:tree-nut", "avoid", "family"),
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


WORDING = [
    *("may contain", "Contains", "traces de", "Kann", "enthalten", "contains 2% or less of", "Ingredients"),
    *(
        "no",
        "sans",
        "free",
        "free from",
        "not gluten-free",
        "Contains no",
        "without",
        "glutenfrei",
        "bezglutenowe",
        "and",
        "or",
        "&",
        "-",
    ),
    *(
        "made in a factory that handles",
        "Weizenschrot",
        "cream of tartar",
        "12",
        "mystery",
        "ſ",
        "\x1f",
        "\n",
        "\r\n\r\n",
        "İ",
        "●",
        "bl.a.",
        "crÃ¨me",
        "Wei- zen",
        "Serve with",
        "cannot guarantee",
        "shellfish",
        "nuts",
    ),
]


def awkward_products(seed, count):
    dice = random.Random(seed)
    names = [name for each in TAXONOMY.values() for name in each["name"].values()]
    harmless = [f"en:{key}" for key in HARMLESS]
    others = [*TAXONOMY, *SPLITS, "fr:ble", "en:mystery", "", None]
    allergens = ["en:milk", "en:gluten", "en:none", "fr:avoine", "fr:de-lait", "en:Onion", "", None]
    allergens += ["en:nuts", "fr:gs1-t4078", "traces de lait", "en:wheat-fibre"]

    def some(items, chance):
        return dice.choices(items, k=dice.randrange(3)) if dice.random() < chance else None

    def text():
        words = [dice.choice(dice.choice([names, WORDING])) for _ in range(dice.randrange(9))]
        return "".join(
            word + dice.choice([" ", " ", " ", ", ", ". ", " (", ") ", ")", ": ", "_", "\n", "; "]) for word in words
        )

    products = []
    for place in range(count):
        printed = [*dice.choices(harmless, k=dice.randrange(4)), *(some(others, 0.5) or [])]
        parents = [parent for tag in printed for parent in TAXONOMY.get(tag, {}).get("parents", [])]
        products.append(
            product(
                f"{'0' * dice.randrange(2)}{1001 + place}",
                [*printed, *parents[: dice.randrange(3)]],
                dice.randrange(5),
                ingredients_original_tags=dice.choice([printed, None]),
                allergens_tags=some(allergens, 0.3),
                traces_tags=some(allergens, 0.2),
                labels_tags=some(["en:no-gluten", "en:milk-free", "en:organic", None], 0.4),
                ingredients_text=dice.choice([None, " ", text(), text(), text()]),
            )
        )
    return products
