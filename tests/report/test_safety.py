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
    """The biscuit and the sauce are doubted for two conditions each. The salt has no label."""
    products = [
        product(BISCUIT, ["en:sugar"], 200, ingredients_text="Wheat flour, cream, sugar", product_name="Secret snap"),
        product(SAUCE, ["en:salt"], 100, allergens_tags=["en:gluten"]),
        product(RICE, ["en:rice"], 0, ingredients_text="Rice"),
        product(SALT, ["en:salt"], 200),
    ]
    return pantry.world(products, [(LAST, BISCUIT, 1), (THIS, BISCUIT, 3), (THIS, RICE, 1)])


def test_the_oks_are_sorted_by_what_they_rest_on_and_a_doubted_product_counts_once(world, page):
    open_report(page, world.measure())
    assert page.locator(".figures a", has_text="in doubt").locator("strong").inner_text() == "2"
    assert "On 2 products" in page.locator("#doubts").inner_text()
    assert "counts 2 products under more than one condition" in page.locator("#doubts").inner_text()
    assert ["coeliac", "declared", "avoid", "1"] in table(page.locator("#doubts"))
    # The biscuit's four lookups count as five, and the rice's one as none.
    assert [row for row in table(page.locator("#safety")) if row[0] == "coeliac"] == [
        ["coeliac", "was stopped by the label", "2", "80%"],
        ["coeliac", "agrees with the label", "1", "0%"],
        ["coeliac", "has no label to compare with", "1", "20%"],
    ]


def test_labels_that_are_not_read_are_not_taken_for_no_doubts(world, page):
    open_report(page, world.measure(read_labels=False))
    said = page.locator("body").inner_text()
    assert "Labels are not being read" in page.locator("header").inner_text() and "No label tells" not in said


def test_the_trend_follows_a_check_and_not_the_weight(page, monkeypatch):
    products = [product(1000 + n, ["en:salt"], 9 * n, allergens_tags=["en:gluten"] * (n < 20)) for n in range(40)]
    world = pantry.world(products, [(THIS, 1000 + n, 5) for n in range(40)])
    set_day(monkeypatch, "2026-12-28")
    before = world.measure(weight=10)
    history.add(Path("trend.json"), before, history.today(before))
    set_day(monkeypatch, "2027-01-04")
    answers = [workbench.Decision.give_answer(str(1000 + n), "ok", "coeliac", source="the maker") for n in range(10)]
    open_report(page, world.measure().decide(answers), kept="trend.json")
    rows = table(page.locator("#history"))
    assert ["Oks that a person has checked, for coeliac", "0%", "25%"] in rows
    assert ["Oks that the label stopped, for coeliac", "50%", "25%"] in rows
    assert ["Answers in doubt, for all conditions", "40", "30"] in rows


@pytest.mark.parametrize("queue", [None, "doubts"])
def test_nothing_saved_names_a_doubted_product(world, cli, queue):
    measurement = world.measure(curator="a", reviewers=["b"])
    measurement = measurement.decide(workbench.Decision.give_answer(BISCUIT, "ok", "coeliac", source="the maker"))
    assert BISCUIT in next(each.detail for each in workbench.check(measurement) if each.name == "proposals")
    assert cli("report", out="out", history="out/trend.json", queue=queue, **world.files()).code == 0
    saved = {path.name: path.read_text() for path in Path("out").iterdir()}
    assert all("On 2 products" in saved[name] for name in ("report.html", "answers.ipynb"))
    secrets = (BISCUIT, SAUCE, RICE, SALT, "Secret snap")
    assert [(name, secret) for name, text in saved.items() for secret in secrets if secret in text] == []
