import contextlib
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import expect

import workbench
from tests import servers
from tests.worlds import TINY, World, flags, product, tiny_live
from workbench.desk.session import PAGE, Desk

expect.set_options(timeout=60_000)


def serving(command, **settings):
    return servers.workbench_server(command, *flags(settings))


def row(page, tag):
    return page.locator(f'.queue tr[data-tag="{tag}"]')


def choose(page, tag):
    row(page, tag).click()
    expect(page.locator(".actions .id").first).to_have_text(tag)


def save(page):
    expect(page.locator(".proposal .save")).to_be_enabled()
    page.keyboard.press("Enter")
    expect(page.locator(".status")).to_contain_text("Saved")


def decide_undo_and_decide_again(page):
    for again in (False, True):
        choose(page, "en:sugr")
        expect(page.locator(".evidence mark")).to_have_text("sugr")
        page.keyboard.press("1")
        expect(page.locator(".proposal")).to_contain_text("another name for “sugar”")
        save(page)
        expect(row(page, "en:sugr")).to_have_count(0)
        if not again:
            page.keyboard.press("u")
            expect(page.locator(".status")).to_contain_text("Undone")


def assert_the_work_is_still_there(page):
    expect(row(page, "en:aquafaba")).to_be_visible()
    expect(row(page, "en:sugr")).to_have_count(0)


def test_a_curator_s_work_in_voila_survives_a_restart(page):
    with serving("open", **TINY) as url:
        page.goto(url)
        decide_undo_and_decide_again(page)
        page.keyboard.press("v")
        expect(page.locator(".actions .id")).to_have_text("en:sugar")
        page.keyboard.press("o")
        expect(page.locator(".proposal .banner")).to_contain_text("safer")
        page.get_by_label("Source").fill("a leaflet, u o 1")
        save(page)
        expect(page.locator(".headline")).to_contain_text("9.8% of 51")
        page.get_by_role("button", name="Export decisions").click()
        expect(page.locator(".status")).to_contain_text("Wrote")
        page.reload()
        assert_the_work_is_still_there(page)
    assert "a leaflet, u o 1" in Path("exported-decisions/rules.csv").read_text()
    with serving("open", **TINY) as url:
        page.goto(url)
        assert_the_work_is_still_there(page)


def test_leaving_the_desk_ends_its_kernel(page):
    with serving("open", **TINY) as url:
        page.goto(url)
        expect(row(page, "en:sugr")).to_be_visible()
        with page.expect_response("**/api/shutdown/*") as answer:
            page.evaluate("window.dispatchEvent(new Event('beforeunload'))")
        assert answer.value.status == 204


def test_a_curator_s_work_in_jupyterlab_survives_a_restart(page, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for work in (decide_undo_and_decide_again, assert_the_work_is_still_there):
        with serving("lab", **TINY) as url:
            page.goto(url.replace("queues.ipynb?", "desk.ipynb?reset&"))
            expect(page.get_by_text("| Idle")).to_be_visible()
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
            work(page)
            expect(page.locator(".jp-Notebook .jp-CodeCell")).to_have_count(3)
            page.keyboard.press("Control+s")
            page.goto("about:blank")
    assert [each.tags for each in workbench.decisions(**TINY)] == [("en:sugr",)]


def test_exploring_live_servers(page, postgres, redis_url, store):
    with serving("open", **tiny_live(postgres, redis_url, store)) as url:
        page.goto(url)
        first = page.locator(".queue tbody tr").first
        expect(first).to_have_attribute("data-tag", "en:aquafaba")
        page.get_by_label("Weight slider").fill("0")
        expect(first).to_have_attribute("data-tag", "en:sugr")
        page.get_by_label("Search the queue").fill("Aqua")
        expect(page.locator(".queue tbody tr")).to_have_count(1)
        page.get_by_role("tab", name="Ingredients").click()
        page.get_by_label("Condition", exact=True).select_option("lactose")
        expect(first).to_have_attribute("data-tag", "en:salt")
        page.get_by_label("Order").select_option("Plan order")
        expect(page.locator(".list")).to_contain_text("unlocks a demand")
        page.get_by_role("tab", name="Products").click()
        expect(first).to_contain_text("7000000000003")
        with page.expect_download() as download:
            page.get_by_role("button", name="CSV").click()
        assert "'7000000000003,6,absent" in Path(download.value.path()).read_text()
        workbench.ScanCounter(redis_url).count("96385074")
        page.get_by_role("button", name="Refresh counts").click()
        expect(page.locator(".headline")).to_contain_text("52 lookups")
        store.set(store.keys()[0], "text")
        page.get_by_role("button", name="Refresh counts").click()
        expect(page.get_by_role("alert")).to_contain_text("unavailable")


def test_variants_can_be_left_out_labels_stay_text_and_a_token_is_needed(page):
    markup = "<img src=x onerror=alert(1)>"
    spellings = ["en:tigernut-flour", "en:tigernut-flours", "en:tiger-nut-flour"]
    products = [
        product(
            1000 + n, [tag, f"en:{markup}"][: 2 if n == 2 else 1], 9 - n, product_name=markup, ingredients_text=markup
        )
        for n, tag in enumerate(spellings)
    ]
    settings = World(products, taxonomy={"en:tuber": {"name": {"en": "tuber"}}}).files()
    with serving("open", **settings) as url:
        for wrong in (url.partition("?")[0], url + "x"):
            with contextlib.suppress(urllib.error.HTTPError), urllib.request.urlopen(wrong) as answer:
                assert "/login" in answer.url
        page.goto(url)
        choose(page, spellings[0])
        expect(page.locator(".evidence")).to_contain_text(markup)
        page.get_by_label(spellings[2]).uncheck()
        page.get_by_label("Find an ingredient").fill("tub")
        page.locator(".found").get_by_role("button", name="Kind of").click()
        save(page)
        assert page.locator(".desk img").count() == 0
    assert [(each.tags, each.parents) for each in workbench.decisions(**settings)] == [
        (tuple(spellings[:2]), ("en:tuber",))
    ]


@pytest.mark.parametrize("search", ["", "flour"])
def test_pages_hold_each_row_once_with_its_true_rank(search):
    demo = workbench.measure(shelf=True)
    desk, rows = Desk(demo), []
    desk.change({"weight": 7.5, "search": search})
    for number in range(desk.state()["pages"]):
        desk.change({"page": number})
        rows += [(each["rank"], each["tag"]) for each in desk.state()["rows"]]
        assert len(desk.state()["rows"]) <= PAGE
    assert rows == [each for each in demo.queue("unnamed", 7.5, None).select("rank", "tag").rows() if search in each[1]]
