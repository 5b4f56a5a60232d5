import json
from pathlib import Path

import pytest

import workbench
from tests.deciding.test_products import filled
from tests.worlds import THIS, bakery, product
from workbench import Decision, UsageError, WorkbenchError

LOG = Path("decisions.jsonl")


@pytest.fixture
def world():
    """Two products are ok and have demand: 1001 from its seed, and 1002 from lookups, which weigh three times that."""
    world = bakery()
    world.products = [
        product(1001, ["en:salt"], 100, ingredients_text="salt", allergens_tags=["en:none"]),
        product(1002, ["en:salt"], 0, ingredients_text="sea salt"),
        product(1003, ["en:salt"], 0),
        product(1004, ["en:wheat"], 9000),
        product(1005, ["en:salt"], 9000, ingredients_text="salt, wheat"),
        product(1006, ["en:salt"], 9000, status="withheld"),
    ]
    world.scans = [(THIS, 1002, 3)]
    return world


@pytest.fixture
def files(world):
    return world.files()


def read(barcode, said, files):
    return workbench.decide(Decision.give_answer(barcode, said, "gluten"), **files)


def newest(files):
    row = workbench.spot(**files).draws.row(-1, named=True)
    return row["read"], row["wrong"]


def test_a_draw_is_of_oks_by_demand_and_its_line_holds_no_count(cli, files):
    found = cli("spot", "--draw", "1000", condition="gluten", format="json", **files).json
    times = {each["barcode"]: each["times"] for each in found["products"]}
    assert (set(times), sum(times.values())) == ({"1001", "1002"}, 1000)
    assert 650 < times["1002"] < 850
    [draw] = found["draws"]
    assert [draw[name] for name in ("condition", "size", "read", "wrong", "at_most")] == ["gluten", 1000, 0, 0, 1]
    assert set(json.loads(LOG.read_text())) == {"format", "id", "at", "curator", "action", "condition", "picks", "step"}


def test_a_draw_is_no_decision_and_cannot_be_taken_back(files):
    team = files | {"reviewers": ["first", "second"], "review": "all"}
    key = workbench.spot(draw=5, **team).draws["id"][0]
    assert workbench.decisions(ended=True, **files) == []
    with pytest.raises(WorkbenchError, match="cannot be taken back"):
        workbench.undo(key, **files)
    with pytest.raises(WorkbenchError, match="no decision to undo"):
        workbench.undo(**files)
    read("1001", "ok", team)
    read("1002", "ok", team)
    assert newest(files) == (0, 0)


def test_each_pick_counts_and_an_unread_one_is_wrong(cli, files):
    read("1001", "ok", files)
    times = dict(workbench.spot(draw=200, **files).products.select("barcode", "times").rows())
    read("1002", "ok", files)
    partly = workbench.spot(**files)
    assert (newest(files), partly.products["barcode"].to_list()) == ((times["1002"], 0), ["1001"])

    slip = read("1001", "unknown", files)
    assert newest(files) == (200, times["1001"])
    assert workbench.spot(**files).draws["at_most"][0] == partly.draws["at_most"][0]
    read("1001", "ok", files)
    assert newest(files) == (200, times["1001"])
    workbench.undo(slip.id, **files)
    assert "At most 1.5% of the demand on ok is wrong for gluten." in cli("spot", **files).out


def test_a_correction_makes_a_pick_wrong_only_if_it_ends_the_ok(files):
    times = dict(workbench.spot(draw=200, **files).products.select("barcode", "times").rows())
    workbench.decide(Decision.correct_product("1001", add="en:salt"), **files)
    workbench.decide(Decision.correct_product("1002", add="en:rye"), **files)
    assert newest(files) == (times["1002"], times["1002"])


def test_a_later_recipe_does_not_change_an_old_draw(world, files):
    workbench.spot(draw=200, **files)
    read("1001", "ok", files)
    read("1002", "ok", files)
    world.products[0]["ingredients_text"] = "salt, rye"
    read("1001", "avoid", world.files())
    assert newest(files) == (200, 0)


def test_each_draw_is_read_in_its_own_sheet_and_an_old_sheet_reads_nothing(files):
    measurement = workbench.measure(shelf=True, **files)
    for name in ("first.csv", "second.csv"):
        workbench.spot(measurement, draw=200)
        if name == "second.csv":
            assert workbench.apply("first.csv", **files).saved == 0
        rows = filled(workbench.sheet(measurement, name, "spot"), action="answer", answer="ok")
        assert {row["label"] for row in rows} == {"salt", "sea salt"}
        assert (workbench.apply(name, **files).saved, workbench.apply(name, **files).saved) == (2, 0)
        assert newest(files) == (200, 0)


def test_a_draw_that_cannot_be_made_saves_nothing(world, files):
    for size in (0, 1001):
        with pytest.raises(UsageError):
            workbench.spot(draw=size, **files)
    world.rules.append(("milk", "en:salt", "avoid", "self"))
    with pytest.raises(UsageError, match="one condition"):
        workbench.spot(draw=5, **world.files())
    with pytest.raises(WorkbenchError, match="No product on the shelf is ok for milk"):
        workbench.spot(draw=5, condition="milk", **world.files())
    assert not LOG.exists()
