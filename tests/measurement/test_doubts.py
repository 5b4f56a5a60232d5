"""The answers that a measurement gives, and its queue of doubts, beside what `product` says of each product."""

import csv
import pickle
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from tests.answers import pantry
from tests.worlds import LAST, THIS, load, product
from workbench import Decision
from workbench.analysis.assurance import ok_demand
from workbench.answers.bulk import answering
from workbench.answers.evidence import evidence_under
from workbench.measurement import kernel_pipe
from workbench.measurement.changes import changed_answers
from workbench.reader.bulk.texts import BulkReader
from workbench.sources.queries import Queries


def awkward_world(seed):
    dice, products = random.Random(seed), pantry.awkward_products(seed, 250)
    scans = [(dice.choice([LAST, THIS]), row["barcode"], dice.randrange(1, 4)) for row in dice.sample(products, 150)]
    return pantry.world(products, scans)


def shop():
    products = [
        product(1001, ["en:rice"], 5, product_name="Biscuit", ingredients_text="Rice, certified wheat flour"),
        product(1002, ["en:sugar"], 900, ingredients_text="Sugar", allergens_tags=["en:milk"]),
        product(1003, ["en:oat", "en:mystery"], 1, labels_tags=["en:no-gluten"]),
        product(1004, ["en:rice"], 7, ingredients_text="Rice. May contain wheat."),
        product(1005, ["en:rice"], 0, ingredients_text="Rice"),
        product(1006, ["en:rice"], 0),
        product(1007, ["en:mystery"], 3, allergens_tags=["en:gluten"]),
        product(1008, ["en:rice"], 1000, ingredients_text="Wheat", status="withheld"),
    ]
    return pantry.world(products, [(THIS, 1001, 2), (THIS, 1004, 1), (THIS, 1005, 4), (THIS, 1006, 8), (THIS, 1007, 1)])


def assert_agrees_with_product(measurement, world):
    live = Counter()
    for _, barcode, count in world.scans:
        live[barcode] += count
    seeds = {row["barcode"]: row["unique_scans_n"] for row in world.products}
    found = workbench.product(seeds, measurement)

    for condition, covered in workbench.coverage_by_condition(measurement).items():
        expected = Counter()
        for each in found:
            expected[each.answers[condition]] += live[each.barcode]
        assert Counter(covered.answers) == expected

    first = {(each.barcode, doubt.condition): doubt.kind for each in found for doubt in reversed(each.doubts)}
    rows = [(barcode, name, kind, seeds[barcode] + 100 * live[barcode]) for (barcode, name), kind in first.items()]
    queue = measurement.queue("doubts", limit=None)
    assert queue.select("barcode", "condition", "kind", "score").rows() == sorted(rows, key=lambda row: (-row[3], row))
    assert all(queue["detail"])


@pytest.mark.parametrize("drop_implied", [False, True])
def test_both_engines_give_the_answers_of_product_through_any_decisions(postgres, drop_implied):
    world = awkward_world(int(drop_implied))
    on_file = world.measure(drop_implied=drop_implied)
    served = world.measure(drop_implied=drop_implied, catalog=load(postgres, world.products), labels=True)
    doubted = on_file.queue("doubts", limit=3).select("barcode", "condition").rows()
    for decision in (
        Decision.split("en:salt-and-sugar", "en:salt", "en:sugar"),
        Decision.split("en:may-contain-wheat", "en:wheat", traces=True),
        Decision.alias("en:mystery", "en:onion"),
        Decision.ignore("en:cream"),
        Decision.give_verdict("en:flour", "ok", "lactose"),
        Decision.give_trace_verdict("avoid", "coeliac"),
        Decision.give_answer(doubted[0][0], "ok", doubted[0][1], source="the packet"),
        Decision.correct_product(doubted[2][0], incomplete=True),
    ):
        on_file = on_file.decide(decision)
        served = served.under(on_file.ledger)
        assert_agrees_with_product(on_file, world)
        assert served.queue("doubts", limit=None).equals(on_file.queue("doubts", limit=None))
    assert_agrees_with_product(served, world)


def test_the_queue_ranks_by_the_score_and_quotes_the_label(cli):
    files = shop().files()
    rows = cli("rank", queue="doubts", condition="coeliac", format="json", **files).json["queues"]["doubts"]
    assert [(row["rank"], row["barcode"], row["kind"], row["answer"], row["score"]) for row in rows] == [
        (1, "1001", "text", "unknown", 205),
        (2, "1007", "declared", "avoid", 103),
        (3, "1003", "claim", "avoid", 1),
    ]
    assert rows[0]["detail"] == 'The text names "wheat flour", which is avoid.'
    assert "Answers we doubt" in cli("rank", "--out", "doubts.csv", queue="doubts", weight=0, **files).out
    with Path("doubts.csv").open(encoding="utf-8-sig") as file:
        assert [row["score"] for row in csv.DictReader(file)] == ["900", "900", "5", "3", "1"]
    assert cli("rank", "--no-read-labels", queue="doubts", format="json", **files).json["queues"]["doubts"] == []


def test_product_shows_doubts_and_traces(cli):
    files = shop().files()
    biscuit, traced = cli("product", 1001, 1004, condition="coeliac", format="json", **files).json["products"]
    assert [(each["condition"], each["kind"], each["spans"]) for each in biscuit["doubts"]] == [
        ("coeliac", "text", [[16, 27]])
    ]
    assert (traced["answers"], traced["traces"], traced["doubts"]) == ({"coeliac": "limit"}, ["en:wheat"], [])
    shown = cli("product", 1001, 1004, condition="coeliac", **files).out
    assert "Doubt (text)" in shown
    assert "It may contain wheat." in shown


def test_buckets_go_by_gaps_and_a_declared_avoid_settles_a_product():
    plain, settling = (shop().measure(condition="coeliac", avoid_settles=each) for each in (False, True))
    assert workbench.coverage(plain).answers == {"ok": 12, "limit": 1, "avoid": 1, "unknown": 2}
    assert [workbench.coverage(each).buckets["answerable"] for each in (plain, settling)] == [15, 16]
    assert [each.queue("unnamed")["only_gap"][0] for each in (plain, settling)] == [104, 0]


def test_ranking_reads_no_label_and_a_decision_searches_no_text_again(monkeypatch):
    calls = Counter()

    def count(owner, name):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: calls.update([name]) or original(*given))

    count(Queries, "labels")
    count(BulkReader, "cut")
    measurement = shop().measure(shelf=False)
    for queue in ("all", "unnamed", "unscored", "products"):
        measurement.queue(queue)
    assert not calls
    assert measurement.open_doubts().height == 2
    later = measurement.decide(Decision.give_verdict("en:rice", "limit", "fodmap"))
    later = later.decide(Decision.alias("en:certified-wheat-flour", "en:onion"))
    assert later.open_doubts().select("barcode", "condition").rows() == [("1001", "fodmap"), ("1007", "coeliac")]
    assert calls == {"labels": 1, "cut": 1}


def test_what_was_read_is_kept_until_a_word_changes_its_meaning():
    measurement = shop().measure()
    judged = measurement.decide(Decision.give_verdict("en:rice", "limit", "fodmap"))
    renamed = judged.decide(Decision.alias("en:mystery", "en:onion"))
    first, second, third = (evidence_under(each.knowledge) for each in (measurement, judged, renamed))
    assert first is second is not third


def test_labels_travel_with_a_measurement():
    files = shop().files()
    measurement = workbench.measure(shelf=True, labels=True, **files)
    files["catalog"].unlink()
    assert pickle.loads(pickle.dumps(measurement)).queue("doubts").height == 5


def test_a_kernel_gets_the_answers_and_searches_no_text(monkeypatch):
    measurement = shop().measure()
    unlocked = workbench.plan(measurement, every_condition=True).unlocked
    offer = kernel_pipe.Offer({})
    offer.fill(measurement)
    received = pickle.loads(offer.packed)
    monkeypatch.delattr(BulkReader, "cut")
    assert received.for_condition("coeliac").open_doubts().height == 3
    assert workbench.plan(received, every_condition=True).unlocked == unlocked


def test_a_catalog_with_no_popularity_has_its_doubts_and_says_why_it_has_no_plan(postgres, cli):
    products = [product(1000 + number, ["en:rice"], ingredients_text="Rice, wheat") for number in range(3)]
    files = pantry.world([*products, product(2000, ["en:mystery"])], []).files()
    files |= {"scans": None, "condition": "coeliac"}

    def doubts_check(**more):
        return next(each.detail for each in workbench.check(**files | more) if each.name == "doubts")

    for catalog in (files["catalog"], load(postgres, products)):
        doubts = workbench.measure(shelf=True, **files | {"catalog": catalog}).queue("doubts")
        assert doubts["barcode"].to_list() == ["1000", "1001", "1002"]
    assert "on 3 products in doubt" in doubts_check() and "no room" not in doubts_check()
    assert "on 1 product in doubt" in doubts_check(shelf_size=1)
    assert "no room for 3 products" in doubts_check(shelf_size=1)
    assert "nothing to plan by" in cli("plan", **files).out


def test_a_catalog_of_tags_alone_still_doubts_a_dropped_ancestor():
    world = pantry.world([product(1001, ["en:oat", "en:gluten-free-oats"], 1)])
    rows = world.measure(drop_implied=True, condition="coeliac").queue("doubts")
    assert rows.select("kind", "answer").rows() == [("implied", "unknown")]


def test_the_oks_are_told_apart_by_what_they_rest_on():
    def standings(measurement):
        rows = ok_demand(measurement).filter(condition="coeliac")
        return {standing: rest for standing, *rest in rows.drop("condition").rows()}

    before = shop().measure()
    after = before.decide(Decision.give_answer("1001", "ok", "coeliac", source="the maker"))
    rest = {"unchecked": [2, 4, 1300], "unread": [1, 8, 800]}
    assert standings(before) == {"checked": [0, 0, 0], "doubted": [1, 2, 205], **rest}
    assert standings(after) == {"checked": [1, 2, 205], "doubted": [0, 0, 0], **rest}
    assert changed_answers(before, after, ["coeliac", "fodmap"], whole_shelf=True).rows() == [
        ("1001", 5, 2, "coeliac", "unknown", "ok", True)
    ]


def test_a_newcomer_meets_doubts_in_the_demo():
    assert set(workbench.measure(shelf=True).queue("doubts")["kind"]) == {"declared", "text", "claim"}


def test_after_decisions_on_products_the_answers_are_those_of_a_fresh_measurement():
    def state(measurement):
        tables = [rack.answers(measurement.conditions) for rack in measurement.racks]
        return [table.tolist() for each in tables for table in (each.answer, each.by_tags, each.doubt, each.given)]

    current = workbench.measure(shelf=True)
    first, second = current.queue("doubts")["barcode"].unique(maintain_order=True)[:2]
    steps = [
        lambda: current.decide(Decision.correct_product(first, incomplete=True)),
        lambda: current.decide(Decision.give_answer(second, "ok", "coeliac", source="the pack")),
        lambda: current.decide(Decision.give_verdict("en:salt", "limit", "coeliac")),
        *[lambda: current.undo()] * 3,
    ]
    for step in steps:
        before = state(current)
        current = step()
        assert before != state(current) == state(replace(current, judged={}))


def test_a_deferral_hides_its_row_and_judges_no_product_again(monkeypatch):
    measurement = shop().measure()
    doubts = measurement.open_doubts().rows()
    monkeypatch.delattr(answering, "judge")

    deferred = measurement.decide(Decision.defer("en:mystery", "2999-01-01"))
    assert deferred.open_doubts().rows() == doubts
    assert "en:mystery" not in deferred.queue("unnamed")["tag"]
    assert "en:mystery" in deferred.undo().queue("unnamed")["tag"]
