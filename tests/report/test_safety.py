from pathlib import Path

import pytest

import workbench
from tests.answers import pantry
from tests.report.pages import open_report, set_day, table
from tests.worlds import LAST, THIS, product
from workbench.report import history

BISCUIT, SAUCE, RICE, SALT = "7613035974685", "4099200179193", "8718265591425", "5000159407236"


@pytest.fixture
def world():
    """The biscuit is doubted for two conditions and the sauce for one. The salt has no label."""
    products = [
        product(BISCUIT, ["en:sugar"], 200, ingredients_text="Wheat flour, cream, sugar", product_name="Secret snap"),
        product(SAUCE, ["en:salt"], 100, allergens_tags=["en:gluten"]),
        product(RICE, ["en:rice"], 0, ingredients_text="Rice"),
        product(SALT, ["en:salt"], 200),
    ]
    return pantry.world(products, [(LAST, BISCUIT, 1), (THIS, BISCUIT, 3), (THIS, RICE, 1)])


def test_the_summary_gives_the_demand_on_doubted_oks_and_counts_a_product_once(world, page):
    measurement = world.measure(condition="lactose")
    open_report(page, measurement)
    said = page.locator("header p", has_text="rest on.").inner_text()
    assert "demand of 1,000 on products that the tags or a person call ok for lactose, 60.0% is doubted" in said
    assert "Of 1,000 for coeliac, 70.0% is doubted, none checked and 20.0% has no label to read." in said
    assert "3 open doubts, on 2 products with 4 lookups and a demand of 700." in said
    assert measurement.for_condition(None).queue("doubts").height == 3
    from_api = [[name, standing, *(f"{each:,.0f}" for each in rest)] for name, standing, *rest in oks(measurement)]
    assert sorted(table(page.locator("#safety"))) == sorted(from_api)
    assert table(page.locator("#doubts"))[-1] == ["coeliac", "declared", "1", "0", "100"]


def oks(measurement):
    return [row for row in workbench.ok_demand(measurement).rows() if row[2]]


def test_labels_that_are_not_read_are_not_taken_for_no_doubts(world, page):
    open_report(page, world.measure(read_labels=False))
    said = page.locator("body").inner_text()
    assert "Labels are not being read" in page.locator("header").inner_text() and "No doubt is open" not in said


def test_the_trend_follows_a_check_and_not_the_weight(world, page, monkeypatch):
    set_day(monkeypatch, "2026-12-28")
    before = world.measure(weight=10)
    history.add(Path("trend.json"), before, history.today(before))
    set_day(monkeypatch, "2027-01-04")
    after = world.measure().decide(workbench.Decision.give_answer(SAUCE, "ok", "coeliac", source="the maker"))
    open_report(page, after, kept="trend.json")
    said = page.locator("#safety").inner_text()
    assert "Since 2026-12-28. The demand on doubted oks went from 700 to 600 for coeliac," in said
    assert "stayed at 600 for lactose. The demand on checked oks went from 0 to 100 for coeliac," in said
    assert "Open doubts went from 3 to 2." in said


@pytest.mark.parametrize("queue", [None, "doubts"])
def test_nothing_saved_names_a_doubted_product(world, cli, queue):
    measurement = world.measure(curator="a", reviewers=["b"])
    measurement = measurement.decide(workbench.Decision.give_answer(BISCUIT, "ok", "coeliac", source="the maker"))
    assert BISCUIT in next(each.detail for each in workbench.check(measurement) if each.name == "proposals")
    assert cli("report", out="out", history="out/trend.json", queue=queue, **world.files()).code == 0
    saved = {path.name: path.read_text() for path in Path("out").iterdir()}
    assert all("3 open doubts" in saved[name] for name in ("report.html", "answers.ipynb"))
    secrets = (BISCUIT, SAUCE, RICE, SALT, "Secret snap")
    assert [(name, secret) for name, text in saved.items() for secret in secrets if secret in text] == []
