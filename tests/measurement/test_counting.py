"""Which of a product's tags count: the printed list, or the stored tags with or without their ancestors."""

import csv
import json
import random
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import workbench
from tests.worlds import FIXTURE, THIS, World, load, product, write
from workbench.answers.bulk import ancestry
from workbench.language.bulk.tags import in_tag_forms
from workbench.language.tags import in_tag_form

TAXONOMY = {
    "en:dairy": {},
    "en:milk": {"parents": ["en:dairy"]},
    "en:butter": {"parents": ["en:milk"]},
    "en:oil": {},
    # The catalog was imported when this lay under en:oil.
    "en:palm-oil": {},
    "en:wheat-flour": {"name": {"fr": "farine de blé"}},
}
BUTTER = ["en:butter", "en:milk", "en:dairy"]
RULES = [("milk", key, "ok", "self") for key in ("en:butter", "en:palm-oil")]
RULES += [("milk", key, "avoid", "family") for key in ("en:dairy", "en:wheat-flour")]


def printing(barcode, stored, printed, seed=None, **more):
    return product(barcode, stored, seed, ingredients_original_tags=printed, **more)


@pytest.fixture(params=["file", "postgres", "snapshot"])
def sources(request):
    def of(world):
        files = world.files()
        if request.param == "postgres":
            files["catalog"] = load(request.getfixturevalue("postgres"), world.products)
        if request.param == "snapshot":
            files["catalog"] = workbench.snapshot("snapshot.parquet", **files)
        return files

    return of


def counts(measurement):
    return dict(measurement.queue("all").select("tag", "products").rows())


@pytest.mark.parametrize(
    ("drop_implied", "counting", "expected"),
    [
        (None, "printed_or_not_implied", {"en:butter": 3, "en:milk": 1, "en:palm-oil": 1}),
        (True, "printed_or_not_implied", {"en:butter": 3, "en:milk": 1, "en:palm-oil": 1}),
        (False, "stored", {"en:butter": 3, "en:milk": 3, "en:dairy": 3, "en:palm-oil": 1, "en:oil": 1}),
    ],
)
def test_a_catalog_that_stores_ancestors(sources, drop_implied, counting, expected):
    products = [
        printing(1001, [*BUTTER, "en:palm-oil", "en:oil"], ["en:butter", "en:palm-oil"]),
        printing(1002, BUTTER, ["en:butter", "en:milk", "en:butter"]),
        product(1003, BUTTER),
    ]
    measurement = workbench.measure(**sources(World(products, [(THIS, 1001, 1)], TAXONOMY)), drop_implied=drop_implied)
    assert (measurement.counting, counts(measurement), measurement.warnings) == (counting, expected, ())


def test_a_catalog_of_printed_tags_keeps_a_parent_that_stands_beside_its_child(sources):
    products = [product(1000 + number, ["en:butter", "en:oil"]) for number in range(4)]
    files = sources(World([*products, product(2000, ["en:butter", "en:milk"])], taxonomy=TAXONOMY))
    usual = workbench.measure(**files)
    assert (usual.counting, counts(usual)["en:milk"]) == ("printed_or_stored", 1)
    assert "en:milk" not in counts(workbench.measure(**files, drop_implied=True))


def test_the_order_of_the_rows_does_not_decide_whether_ancestors_are_stored(sources):
    with_ancestors = [product(10_000 + number, BUTTER) for number in range(500)]
    without = [product(20_000 + number, ["en:butter", "en:oil"]) for number in range(500)]
    for products in (with_ancestors + without, without + with_ancestors):
        assert workbench.measure(**sources(World(products, taxonomy=TAXONOMY))).counting == "printed_or_not_implied"


def test_spellings_are_totalled_in_tag_form_and_a_product_counts_once(sources):
    products = [
        printing(1001, [], ["fr:Farine de blé", "fr:farine de blé", "fr:farine-de-ble"], 5, ingredients_text="Farine"),
        printing(1002, [], ["fr:FARINE DE BLÉ", "fr:Épices", "fr:???"], 7),
        product(1003, ["fr:farine-de-ble"], 1),
    ]
    measurement = workbench.measure(**sources(World(products, [(THIS, 1001, 2)], TAXONOMY)))
    assert measurement.queue("all").select("tag", "products", "seed", "live").rows() == [
        ("fr:farine-de-ble", 3, 13, 2),
        ("fr:???", 1, 7, 0),
        ("fr:epices", 1, 7, 0),
    ]
    assert measurement.queue("unscored").select("tag", "products").rows() == [("en:wheat-flour", 3)]
    assert workbench.explain(measurement, "en:wheat-flour").products["barcode"].to_list() == ["1001", "1002", "1003"]
    spice = workbench.explain(measurement, "fr:Épices")
    assert (spice.tag, spice.products["barcode"].to_list()) == ("fr:epices", ["1002"])
    assert spice.neighbours.select("tag", "shared").rows() == [("fr:???", 1)]


def test_a_label_with_two_spellings_of_a_word_counts_once_whatever_its_barcode(sources):
    twice = [printing(1000 + number, [], [f"fr:Mot {number}", f"fr:mot {number}"], 3) for number in range(400)]
    once = [printing(2000 + number, [], [f"fr:MOT {number}"], 4) for number in range(400)]
    measurement = workbench.measure(**sources(World([*twice, *once])))
    assert measurement.queue("all", limit=None).select("products", "seed").rows() == [(2, 7)] * 400


def test_an_id_in_another_spelling_implies_its_ancestors(sources):
    world = World([product(1001, ["en:Butter", "en:MILK", "en:dairy"]), product(1002, ["en:Milk"])], taxonomy=TAXONOMY)
    measurement = workbench.measure(**sources(world), drop_implied=True)
    assert counts(measurement) == {"en:butter": 1, "en:milk": 1}
    assert workbench.explain(measurement, "en:milk").products["barcode"].to_list() == ["1002"]


def test_a_taxonomy_whose_ids_are_not_in_tag_form_still_names_them():
    taxonomy = {"en:Dairy": {}, "en:whey_powder": {"parents": ["en:Dairy"]}}
    world = World([product(1001, list(taxonomy))], [], taxonomy, [("milk", "en:Dairy", "avoid", "family")])
    [found] = workbench.product("1001", **world.files(), drop_implied=True)
    assert ([each.ingredient for each in found.tags], found.answers) == (["en:whey_powder"], {"milk": "avoid"})


@pytest.mark.parametrize("saved_by", ["today", "an earlier release"])
def test_a_decision_on_a_label_s_spelling_names_its_tag_form(saved_by):
    files = World([printing(1001, [], ["fr:BEURRE salé"])], [], TAXONOMY, RULES).files()
    if saved_by == "today":
        workbench.measure(**files).decide(workbench.Decision.alias("fr:Beurre salé", "en:butter"))
    else:
        [line, *_] = map(json.loads, (FIXTURE / "decisions-format-1.jsonl").read_text().splitlines())
        write("decisions.jsonl", json.dumps(line | {"tags": ["fr:Beurre salé"], "ingredient": "en:butter"}) + "\n")
    assert workbench.product("1001", **files)[0].answers == {"milk": "ok"}
    assert workbench.measure(**files).queue("unnamed").is_empty()


def test_product_the_shelf_and_the_export_go_by_the_same_tags(sources):
    products = [
        printing(1001, [*BUTTER, "en:palm-oil", "en:oil"], ["en:butter", "en:palm-oil"]),
        printing(1002, BUTTER, ["en:butter", "en:milk"]),
        # Nothing on the printed list accounts for the stored flour.
        printing(1003, ["en:palm-oil", "en:wheat-flour"], ["en:palm-oil"]),
        # With no printed list and no text, the milk may have been printed.
        product(1004, BUTTER),
        product(1005, BUTTER, ingredients_text="Butter"),
        printing(1006, ["en:palm-oil"], ["en:palm-oil", "fr:Farine de blé"]),
    ]
    expected = {"1001": "ok", "1002": "avoid", "1003": "unknown", "1004": "unknown", "1005": "ok", "1006": "avoid"}
    files = sources(World(products, [(THIS, barcode, 1) for barcode in expected], TAXONOMY, RULES))
    assert {each.barcode: each.answers["milk"] for each in workbench.product(expected, **files)} == expected

    measurement = workbench.measure(**files, condition="milk")
    assert workbench.coverage(measurement).answers == {"ok": 2, "limit": 0, "avoid": 2, "unknown": 2}
    assert measurement.queue("doubts").select("barcode", "kind").rows() == [("1003", "implied"), ("1004", "implied")]
    assert measurement.queue("unscored").is_empty()

    workbench.export("out", full=True, **files)
    with Path("out/app/answers.csv").open() as file:
        assert {row["barcode"]: row["answer"] for row in csv.DictReader(file)} == expected


def test_a_removed_tag_takes_its_stored_ancestors_along():
    label = printing(1001, [*BUTTER, "en:palm-oil"], ["en:Milk", "en:palm-oil"])
    label["ingredients_tags"].remove("en:butter")
    files = World([label], [], TAXONOMY, RULES).files()
    workbench.measure(**files).decide(workbench.Decision.correct_product("1001", remove=["en:Milk"]))
    [found] = workbench.product("1001", **files)
    assert (found.answers, found.removed) == ({"milk": "ok"}, ["en:milk"])


@pytest.mark.parametrize(
    ("flag", "counting", "sentence"),
    [
        ([], "printed_or_stored", "Where a product has none, every stored tag counts."),
        (["--drop-implied"], "printed_or_not_implied", "Where a product has none, implied tags are dropped."),
        (["--no-drop-implied"], "stored", "Every stored tag counts, printed or not."),
    ],
)
def test_every_output_says_which_tags_count(cli, flag, counting, sentence):
    files = World([product(1001, ["en:butter"])], taxonomy=TAXONOMY).files()
    given = ["--catalog", files["catalog"], "--taxonomy", files["taxonomy"], *flag]
    assert sentence in cli("rank", *given).out
    assert sentence in cli("product", "1001", *given).out
    assert sentence in cli("rank", *given, "--format", "csv").err
    assert cli("rank", *given, "--format", "json").json["counting"] == counting


@pytest.mark.parametrize("seed", range(5))
def test_tag_forms_in_bulk_are_the_plain_ones(seed):
    dice = random.Random(seed)
    pieces = [*"aZ9 -_.'%:;&\n\x1c\x85\xa0­®°ª×ßẞœÆÉéöÖčİıǅΣςЖ́​‐–…€½、中🙂", "&quot;", "&QUOT;", "&lt;", "--"]
    prefixes = ["en:", "fr:", "de:", "el:", "xx:", "pt_br:", "EN:", "", "english:"]
    tags = [dice.choice(prefixes) + "".join(dice.choices(pieces, k=dice.randrange(6))) for _ in range(3000)]
    western = [chr(code) for code in (*range(9, 14), *range(32, 256), *map(ord, "œŒ’\u2003"))]
    tags += [dice.choice(prefixes) + "".join(dice.choices(western, k=dice.randrange(5))) for _ in range(6000)]
    assert in_tag_forms(pl.Series(tags)).to_list() == [in_tag_form(tag) for tag in tags]


@pytest.mark.parametrize("seed", range(5))
def test_ancestors_in_bulk_agree_with_sets(seed, monkeypatch):
    dice = random.Random(seed)
    monkeypatch.setattr(ancestry, "_CELLS", 30)
    ids = [str(number) for number in range(8)]
    ancestors = {key: frozenset(dice.sample(ids[:place], min(place, 2))) for place, key in enumerate(ids)}
    stored = {product: dice.sample(ids, dice.randrange(6)) for product in sorted(dice.sample(range(60), 30))}
    pairs = [(product, tag) for product, tags in stored.items() for tag in tags]
    found = ancestry.Ancestry.of(ancestors).above_another(
        np.array([product for product, _ in pairs]), np.array([int(tag) for _, tag in pairs])
    )
    assert found.tolist() == [any(tag in ancestors[other] for other in stored[product]) for product, tag in pairs]
