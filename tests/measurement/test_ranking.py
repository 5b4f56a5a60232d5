import pickle
import random

import pytest
from polars.testing import assert_frame_equal

import workbench
from tests.reference import Reference
from tests.worlds import THIS, TINY, World, lines, load, messy, product, tiny_live, tiny_products
from workbench.sources import replay
from workbench.sources.queries import Queries
from workbench.sources.tag_queries import TagQueries


def test_the_tiny_fixture_gives_the_answers_worked_out_on_paper(tiny):
    assert tiny.queue("unnamed").rows() == [
        (1, "en:aquafaba", 2, 10, 35, 3510, 0),
        (2, "en:sugr", 1, 3000, 1, 3100, 3100),
    ]
    assert tiny.queue("unscored").drop("only_gap").rows() == [
        (1, "en:oat", 2, 10, 35, 3510),
        (2, "en:e330", 1, 0, 10, 1000),
    ]
    assert tiny.queue("unnamed", weight=10)["tag"].to_list() == ["en:sugr", "en:aquafaba"]
    assert tiny.queue("products").rows() == [
        (1, "7000000000003", 6, "absent"),
        (2, "5000000000012", 3, "withheld"),
        (3, "5000000000029", 2, "no_ingredients"),
    ]


@pytest.mark.parametrize("seed", range(24))
def test_both_engines_equal_the_reference_on_messy_catalogs(postgres, seed, monkeypatch):
    monkeypatch.setattr(replay, "_SLICE", 7)
    world, dice = messy(seed), random.Random(seed)
    options = {
        "drop_implied": (None, True, None, False)[seed // 2 % 4],
        "country": "en:france" if seed % 3 == 0 else None,
        "condition": dice.choice([None, "a", "b"]),
        "scan_cap": dice.choice([5, 200_000]),
    }
    reference = Reference(world, **options)
    # The reference goes by gaps alone.
    options["avoid_settles"] = False
    replayed = world.measure(**options)
    live = world.measure(catalog=load(postgres, world.products), **options)
    bare = world.measure(shelf=False, catalog=postgres, **options)
    for measurement in (replayed, live, replayed.refresh(), bare, bare.refresh()):
        assert workbench.coverage(measurement).buckets == reference.buckets
        assert_frame_equal(measurement.queue("products"), replayed.queue("products"))
        for queue in ("all", "unnamed", "unscored"):
            for weight, limit in ((0, 3), (0.1, None), (100, 2), (100, 50)):
                rows = measurement.queue(queue, weight, limit).drop("only_gap", "suspect", strict=False).rows()
                assert rows == reference.queue(queue, weight)[:limit]
    for queue in ("unnamed", "unscored"):
        assert_frame_equal(replayed.queue(queue), live.queue(queue))
        for tag, demand in live.queue(queue).select("tag", "only_gap").rows():
            assert demand == reference.only_gap(queue, tag, 100)
    assert_frame_equal(workbench.plan(replayed, 3).steps, workbench.plan(live, 3).steps)
    top = replayed.queue("all")["tag"].to_list()
    assert_frame_equal(workbench.neighbours(replayed, top), workbench.neighbours(live, top))
    for tag in top[:2]:
        assert_frame_equal(workbench.explain(replayed, tag).products, workbench.explain(live, tag).products)
    served = reference.served()
    for row, found in zip(served, workbench.product([row["barcode"] for row in served], live), strict=True):
        assert {each.tag for each in found.tags} == reference.tags(row)


def test_live_servers_give_the_numbers_of_the_files(postgres, redis_url, store, tiny):
    live = workbench.measure(shelf=True, **tiny_live(postgres, redis_url, store))
    for queue in ("all", "unnamed", "unscored", "products"):
        assert_frame_equal(live.queue(queue), tiny.queue(queue))


@pytest.mark.parametrize("shelf", [False, True])
def test_a_refresh_is_a_new_measurement_with_new_counts(postgres, redis_url, store, database, shelf):
    first = workbench.measure(shelf=shelf, **tiny_live(postgres, redis_url, store))
    database.execute("insert into catalog.products values ('11112222', '{en:novel}')")
    counter = workbench.ScanCounter(redis_url)
    assert all(map(counter.count, ["4006381333931"] * 5 + ["11112222"]))
    second = pickle.loads(pickle.dumps(first)).refresh()
    assert second.queue("unnamed").select("tag", "products", "live").rows() == [
        ("en:sugr", 1, 6),
        ("en:aquafaba", 2, 35),
        ("en:novel", 1, 1),
    ]
    assert first.queue("unnamed")["live"].to_list() == [35, 1]


@pytest.mark.parametrize(
    ("lookup", "rows", "matched"),
    [
        ("036000291452", ["0036000291452"], "0036000291452"),
        ("0000096385074", ["96385074"], "96385074"),
        ("4006381333931", ["04006381333931"], "04006381333931"),
        ("04252614", ["0042100005264"], "0042100005264"),
        ("4252614", ["0042100005264"], "0042100005264"),
        ("04252614", ["0042100005264", "04252614"], "04252614"),
        ("04252615", ["0042100005264", "0042100005265"], None),
        ("01234531", ["012300000451"], "012300000451"),
        ("01234543", ["012340000053"], "012340000053"),
        ("01234565", ["012345000065"], "012345000065"),
        ("01234", ["1234", "001234", "0001234"], "0001234"),
        ("001234", ["1234", "001234", "0001234"], "001234"),
        ("9" * 24, ["0" + "9" * 24], "0" + "9" * 24),
    ],
)
def test_a_lookup_goes_to_one_row(postgres, lookup, rows, matched):
    world = World([product(code, [f"en:{code}"]) for code in rows], [(THIS, lookup, 7)])
    for catalog in (world.files()["catalog"], load(postgres, world.products)):
        found = world.measure(False, catalog=catalog).queue("all").filter(live=7)["tag"].to_list()
        assert found == ([f"en:{matched}"] if matched else [])


def test_an_absent_barcode_shows_its_most_looked_up_spelling():
    world = World([product(1000, ["en:a"])], [(THIS, "5555", 1), (THIS, "005555", 3), (THIS, "05555", 2)])
    assert world.measure().queue("products").rows() == [(1, "005555", 6, "absent")]


def test_order_is_exact_where_floats_are_not():
    measurement = lines([(3, 0), (0, 30), (1, 30)]).measure()
    assert measurement.queue("all", 0.1)["tag"].to_list() == ["en:t002", "en:t000", "en:t001"]
    assert measurement.queue("all", 1e300)["tag"].to_list() == ["en:t002", "en:t001", "en:t000"]


def test_a_limit_applies_after_the_split():
    assert workbench.measure(**TINY).queue("unscored", weight=0, limit=1)["tag"].to_list() == ["en:oat"]


def test_the_demo_depends_on_the_weight():
    demo = workbench.measure()
    assert demo.demo
    assert demo.warnings == ()
    for queue in ("unnamed", "unscored"):
        assert len({frozenset(demo.queue(queue, weight, 10)["tag"]) for weight in (0, 10, 1000)}) == 3


def test_the_demo_stores_ancestors_that_do_not_count():
    usual, stored = workbench.measure(), workbench.measure(drop_implied=False)
    assert usual.counting == "printed_or_not_implied"
    assert "en:dairy" in stored.queue("all", limit=10)["tag"]
    assert "en:dairy" not in usual.queue("all", limit=None)["tag"]


def test_neighbours_are_the_unusual_ones_and_not_salt():
    products = [product(1000 + number, ["en:salt", f"en:filler-{number % 9}"]) for number in range(90)]
    products += [
        product(2000 + number, ["en:salt", "en:odd", "en:tofu" if number else "en:filler-1"]) for number in range(5)
    ]
    products += [product(3000 + number, ["en:water"]) for number in range(20)]
    found = workbench.neighbours(World(products).measure(), ["en:odd"])
    assert found.select("tag", "shared", "labels").row(0) == ("en:tofu", 4, 5)


@pytest.mark.parametrize("seed", range(8))
def test_a_shelf_that_holds_the_catalog_gives_the_neighbours_that_a_query_does(seed, monkeypatch):
    files = messy(seed).files()
    bare, stocked = workbench.measure(**files), workbench.measure(shelf=True, labels=True, **files)
    rows = bare.queue("unnamed")["tag"].to_list()
    asked = workbench.neighbours(bare, rows)
    monkeypatch.delattr(TagQueries, "neighbours")
    assert asked.height
    assert_frame_equal(workbench.neighbours(stocked, rows), asked)


def test_a_row_with_no_product_on_the_shelf_still_has_neighbours():
    products = [product(1000 + number, ["en:salt"], seed=9) for number in range(5)]
    measurement = World([*products, product(2000, ["en:odd", "en:tofu"])]).measure(shelf_size=2)
    assert workbench.neighbours(measurement, ["en:odd"])["tag"].to_list() == ["en:tofu"]


def test_a_label_comes_from_the_shelf_only_while_the_file_is_unchanged(monkeypatch):
    world = World([product(1001 + number, ["en:known"], ingredients_text="Water") for number in range(2)])
    measurement = world.measure(labels=True)
    with monkeypatch.context() as patch:
        patch.delattr(Queries, "labels")
        assert workbench.product("1001", measurement)[0].ingredients_text == "Water"

    for each in world.products:
        each["ingredients_text"] = "Water, wheat"
    world.files()
    found = workbench.product(["1001", "1002"], measurement)
    assert [each.ingredients_text for each in found] == ["Water, wheat"] * 2


def test_explain_marks_the_word_and_shows_relatives(tiny):
    word = workbench.explain(tiny, "en:aquafaba")
    assert word.products.select("product_name", "before", "word").rows() == [
        ("Oat pudding", "Lait, oat, ", "aquafaba"),
        ("Oat mousse", "Oat, E330, ", "Aquafaba"),
    ]
    milk = workbench.explain(tiny, "fr:lait")
    assert (milk.ingredient, milk.state, milk.spellings) == ("en:milk", "scored", ["en:milk", "fr:lait"])
    assert milk.relatives.select("relation", "ingredient", "verdict").rows() == [
        ("itself", "en:milk", "avoid"),
        ("parent", "en:dairy", "avoid"),
        ("child", "en:butter", "limit"),
    ]
    with pytest.raises(workbench.WorkbenchError, match="No served product"):
        workbench.explain(tiny, "en:nothing")


@pytest.mark.parametrize(
    ("tag", "label", "word", "guessed"),
    [
        ("en:onion-powder", "Salt, Onions powder 2%", "Onions powder", False),
        ("en:onion-powder", "Sel, oignon frit, ail en poudre, oignon en poudre 2 %", "oignon en poudre", True),
        ("en:maltodextrins", "Sucre - maltodextrine - sel", "maltodextrine", True),
        ("en:onion-powder", "Sel, poudre à lever", "", False),
        ("en:onion", "Sel, oignons frits", "oignons", False),
        ("en:onion-seed", "Sel, oignon", "", False),
    ],
)
def test_a_label_in_another_language_gets_a_guess_that_says_so(tag, label, word, guessed):
    taxonomy = {"en:onion": {"name": {"en": "onion", "fr": "oignon"}}, "en:onion-seed": {}}
    measurement = World([product(1000, [tag], ingredients_text=label)], taxonomy=taxonomy).measure()
    row = workbench.explain(measurement, tag).products.row(0, named=True)
    assert (row["word"], row["guessed"], row["before"] + row["word"] + row["after"]) == (word, guessed, label)


@pytest.mark.parametrize("drop_implied", [False, True])
@pytest.mark.parametrize("engine", ["file", "postgres"])
def test_every_number_comes_from_one_reading(engine, drop_implied, postgres):
    def catalog(products):
        return load(postgres, products) if engine == "postgres" else World(products).files()["catalog"]

    def numbers(measurement):
        decision = workbench.Decision.alias("en:sugr", "en:salt")
        return [
            workbench.coverage(measurement),
            workbench.coverage_by_condition(measurement),
            workbench.compare_coverage(measurement, before_taxonomy=TINY["taxonomy"]).before,
            workbench.preview(measurement, decision),
            measurement.queue("products").rows(),
            workbench.fragility(measurement).rows(),
            workbench.backtest(measurement).curve.rows(),
        ]

    settings = TINY | {"catalog": catalog(tiny_products()), "drop_implied": drop_implied}
    expected, measurement = numbers(workbench.measure(**settings)), workbench.measure(**settings)
    catalog([each | {"ingredients_tags": ["en:salt"], "status": None} for each in tiny_products()])
    assert numbers(measurement) == expected != numbers(workbench.measure(**settings))
