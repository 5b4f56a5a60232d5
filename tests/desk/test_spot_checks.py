"""Drawing and reading a spot check on the desk."""

from playwright.sync_api import expect

import workbench
from tests.desk.driving import PAUSE, opened, rows, serving, status
from tests.desk.tabs import desk_on, downloaded
from tests.worlds import bakery, product


def shop():
    world = bakery()
    world.products = [
        product(1001 + place, ["en:salt"], 100, product_name=f"Salt {place}", ingredients_text="salt")
        for place in range(3)
    ]
    world.scans = []
    return world.files()


def test_a_second_click_draws_nothing_and_the_list_is_a_sheet_too():
    files = shop()
    tab = desk_on(files)
    tab.view["list"] = "spot"
    assert "300 picks, and so 3 labels" in tab.draw(size=300)["message"]
    assert "still to be read" in tab.draw(size=300)["error"]
    assert (workbench.spot(**files).draws.height, tab.counts()["counts"]["spot"]) == (1, 3)
    assert downloaded(tab.sheet(kind=".csv")).count(",spot,") == 3


def test_one_key_confirms_a_label_but_not_one_that_nobody_has_seen(page, accessible):
    files = shop()
    with serving("open", **files) as url:
        opened(page, url, "Products")
        page.get_by_role("button", name="Spot check").click()
        page.get_by_role("button", name="Draw 300").click()
        expect(rows(page)).to_have_count(3)
        expect(page.get_by_text("Is this label ok for gluten?")).to_be_visible()
        accessible(page)
        page.keyboard.type("yy")
        status(page, "Read this label first")
        expect(rows(page)).to_have_count(2)

        page.wait_for_timeout(PAUSE)
        page.keyboard.press("y")
        expect(rows(page)).to_have_count(1)
        page.keyboard.type("n\n")
        expect(page.get_by_role("button", name="Draw 60")).to_be_visible()
        expect(page.locator(".list")).to_contain_text("of the demand on ok is wrong for gluten")
    [draw] = workbench.spot(**files).draws.rows(named=True)
    assert (draw["read"], 50 < draw["wrong"] < 150) == (300, True)
