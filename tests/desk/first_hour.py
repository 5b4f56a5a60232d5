"""Follows docs/curating.md in a browser, and checks what that page says will happen.

`make pictures` runs this module, which then takes the page's pictures and the README's two.
"""

import contextlib
import tempfile

from playwright.sync_api import expect, sync_playwright

import workbench
from tests import servers
from tests.desk.driving import PAUSE, opened, rows, serving, shows, status
from tests.worlds import ROOT

SCREEN = {"width": 1280, "height": 760}


def follow(page, picture):
    """`picture` is called with a name wherever the manual has one."""
    for step in (look_around, judge_a_family, name_words, judge_a_suspect, meet_the_question, read_labels, finish):
        step(page, picture)


def drafts(page, text):
    expect(page.locator('.draft [aria-busy="false"]')).to_be_visible()
    expect(page.locator(".draft")).to_contain_text(text)


def saves(page, text):
    page.keyboard.press("Enter")
    status(page, text)


def go_to(page, tab, search, tag):
    page.get_by_role("tab", name=tab).click()
    page.keyboard.type(f"/{search}\n")
    shows(page, tag)


def answered(page, percent):
    expect(page.locator(".answered").first).to_have_text(f"{percent}% answered")


def look_around(page, picture):
    page.get_by_role("button", name="coeliac", exact=True).click()
    shows(page, "en:fruit")
    answered(page, 30)
    picture("first-hour/1-next")


def judge_a_family(page, picture):
    page.keyboard.press("o")
    drafts(page, "“fruit” is ok for coeliac. That goes for 30 kinds of it too.")
    picture("first-hour/2-draft")
    saves(page, "Saved")
    answered(page, 38)
    page.keyboard.press("u")
    answered(page, 30)
    shows(page, "en:fruit")
    page.keyboard.press("o")
    saves(page, "Saved")
    shows(page, "en:additive")
    page.keyboard.press("d")
    saves(page, "is deferred until")


def name_words(page, picture):
    page.get_by_role("tab", name="Words").click()
    rows(page).filter(has_text="en:suger").locator(".name").click()
    page.keyboard.press("1")
    drafts(page, "“suger” is another name for “sugar”.")
    picture("desk")
    saves(page, "Saved")

    go_to(page, "Words", "tempeh", "en:tempeh")
    page.keyboard.type("fsoya")
    page.locator(".found .choice").first.get_by_role("button", name="Kind of").click()
    drafts(page, "“tempeh” is a new kind of “soya")
    picture("first-hour/3-find")
    saves(page, "Saved")

    go_to(page, "Words", "filtered water", "en:filtered-water")
    expect(page.locator(".reading")).to_contain_text("water")


def judge_a_suspect(page, picture):
    page.get_by_role("button", name="ibs-low-fodmap", exact=True).click()
    go_to(page, "Ingredients", "coconut sugar", "en:coconut-sugar")
    expect(rows(page).first).to_contain_text("suspect")
    page.keyboard.press("l")
    page.get_by_label("Reason for ibs-low-fodmap").fill("fructans")
    page.get_by_label("Portion for ibs-low-fodmap").fill("1 teaspoon")
    page.get_by_label("Source").fill("an exercise")
    drafts(page, "is limit for ibs-low-fodmap")
    picture("first-hour/4-suspect")
    saves(page, "(fructans; 1 teaspoon)")


def meet_the_question(page, picture):
    go_to(page, "Ingredients", "garlic", "en:garlic")
    page.keyboard.press("o")
    saves(page, "Not saved yet")
    expect(page.get_by_role("button", name="Yes, it is safe")).to_be_visible()
    picture("first-hour/5-question")
    page.keyboard.press("Escape")
    expect(page.locator(".draft")).to_have_count(0)


def read_labels(page, picture):
    page.get_by_role("button", name="coeliac", exact=True).click()
    page.get_by_role("tab", name="Products").click()
    rows(page).filter(has_text="Egg-Free Mayo").click()
    expect(page.locator(".printed")).to_contain_text("wheat flour")
    page.keyboard.press("c")
    drafts(page, "Also contains wheat flour")
    drafts(page, "avoid for coeliac")
    picture("first-hour/6-product")
    saves(page, "also contains wheat flour")

    page.get_by_role("button", name="Spot check").click()
    page.get_by_role("button", name="Draw 30", exact=True).click()
    status(page, "Drawn for coeliac")
    expect(page.get_by_role("button", name="Yes, it is ok")).to_be_visible()
    page.wait_for_timeout(PAUSE)
    page.keyboard.press("y")
    status(page, "is ok for coeliac")


def finish(page, _):
    page.get_by_role("tab", name="History").click()
    page.keyboard.type("/tempeh\n")
    expect(rows(page)).to_have_count(1)
    page.get_by_role("button", name="Take back", exact=True).click()
    page.get_by_role("button", name="Yes, it is safe").click()
    status(page, "Undone")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export for the app").click()
    assert download.value.suggested_filename == "exported-for-the-app.zip"


def main():
    # In a folder of its own, the desk finds no settings and no log, and so opens on the untouched demo.
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        serving("open", curator="dietitian") as url,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=servers.chromium()).new_page(viewport=SCREEN)

        def picture(name):
            page.mouse.move(0, 0)
            # The labels and the bars come a moment after the rest.
            expect(page.locator(".evidence .product, .printed").first).to_be_visible()
            page.wait_for_timeout(2 * PAUSE)
            page.screenshot(path=ROOT / "docs" / f"{name}.png")

        page.goto(workbench.report(workbench.measure(shelf=True), "report")[-1].resolve().as_uri())
        page.screenshot(path=ROOT / "docs" / "report.png")
        follow(opened(page, url, None), picture)


if __name__ == "__main__":
    main()
