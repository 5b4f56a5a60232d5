"""What a hurried curator does by accident must neither save the wrong thing nor lose a choice."""

import pytest
from playwright.sync_api import expect

import workbench
from tests.desk.driving import choose, opened, said, serving, shows, status, typist_s_world
from tests.desk.tabs import desk_on
from tests.worlds import World, product, write


def test_a_barcode_opens_its_product_and_takes_no_suggestion(page):
    _, files = typist_s_world()
    with serving("open", **files) as url:
        opened(page, url)
        # From a scanner; by hand, in groups; and one whose digits could all be suggestions.
        for typed, delay in (("1003", 0), ("10 04", 150), ("1111", 0), ("7012345", 0)):
            shows(page, "en:almonds")
            page.keyboard.type(f"{typed}\n", delay=delay)
            shows(page, typed.replace(" ", ""))
            expect(page.locator(".draft")).to_have_count(0)
            page.keyboard.press("b")
        page.keyboard.type("d1005\n")
        shows(page, "1005")
        expect(page.locator(".draft .what")).to_contain_text("is to wait")
        page.keyboard.type("b10\n")
        status(page, "too short for a barcode")
    assert said(files) == []


def test_a_verdict_s_key_goes_to_the_condition_that_is_shown(page):
    _, files = typist_s_world()
    with serving("open", **files, condition="first") as url:
        choose(opened(page, url, "Ingredients"), "en:almond")
        page.keyboard.press("o")
        page.get_by_label("Note").fill("keeps the draft")
        page.get_by_label("Condition", exact=True).select_option("second")
        page.locator(".actions h2").click()
        page.keyboard.type("a\n")
        status(page, "Saved")

        page.keyboard.type("xo")
        page.get_by_role("button", name="first", exact=True).click()
        page.keyboard.type("l\n")
        status(page, "is limit")
    assert said(files) == ["en:almond: avoid for second (family)", "en:basil: limit for first (family)"]


@pytest.mark.parametrize("ticks", [["tigernut flour"], ["tigernut flour", "riddle"]])
def test_a_ticked_word_brings_its_variants(page, ticks):
    tags = ["en:tigernut-flour", "en:riddle", "en:tigernut-flours", "en:tiger-nut-flour"]
    files = World([product(1000 + n, [tag], 9 - n) for n, tag in enumerate(tags)]).files()
    with serving("open", **files) as url:
        opened(page, url)
        for name in ticks:
            page.get_by_label(f"Tick {name}", exact=True).check()
        page.keyboard.press("d")
        page.locator(".draft").get_by_label("tiger nut flour").uncheck()
        page.keyboard.press("Enter")
        status(page, "Saved")
    assert workbench.decisions(**files)[0].tags == ("en:tigernut-flour", "en:tigernut-flours")


def test_traces_for_two_conditions_and_a_sheet_s_draft_are_kept(page):
    _, files = typist_s_world()
    with serving("open", **files) as url:
        opened(page, url).get_by_role("button", name="Traces").click()
        for condition in ("first", "second"):
            page.get_by_role("button", name=f"avoid for {condition}").click()
        page.keyboard.press("Enter")
        status(page, "2 decisions")

        page.get_by_label("A filled-in sheet").set_input_files(write("s.csv", "tag,action\nen:riddle,ignore\n"))
        expect(page.locator(".draft")).to_contain_text("1 row applied")
        page.reload()
        assert "riddle" not in page.evaluate("JSON.stringify(sessionStorage)")
        page.get_by_role("button", name="Apply", exact=True).click()
        status(page, "Saved")
    assert said(files) == ["traces: avoid for first", "traces: avoid for second", "en:riddle: not an ingredient"]


def test_a_long_shot_has_no_number_key(page):
    with serving("open") as url:
        choose(opened(page, url), "en:allulose")
        page.get_by_text("long shot").click()
        expect(page.locator(".suggestions details .choice").first).to_be_visible()
        expect(page.locator(".suggestions details kbd")).to_have_count(0)
        keyed = page.locator(".suggestions kbd").count()
        page.keyboard.type(f"{keyed + 1}\n")
        status(page, f"There is no suggestion {keyed + 1} here. Nothing was saved.")


@pytest.mark.parametrize(
    "mistake", [{"action": "alias", "id": "en:salt"}, {"action": "add", "id": "en:salt"}, {"action": "ignore"}]
)
def test_a_mistake_that_is_taken_back_after_a_restart_teaches_nothing(mistake):
    _, files = typist_s_world()
    tab = desk_on(files)
    at_first = tab.select(tag="en:almonds")["suggestions"]
    key = tab.do(tags=["en:almonds"], **mistake)["saved"]
    restarted = desk_on(files)
    restarted.select(tag="en:basils")
    restarted.do(action="undo", key=key)
    assert restarted.select(tag="en:almonds")["suggestions"] == at_first


def test_a_deferred_family_step_leaves_the_plan_and_a_finished_plan_is_made_again():
    kinds = {f"en:{name}": {"parents": ["en:herb"]} for name in ("basil", "sage")}
    products = [product(1000, list(kinds), 9), product(1001, ["en:riddle"], 1)]
    tab = desk_on(
        World(products, [], {"en:herb": {}, "en:salt": {}, **kinds}, [("c", "en:salt", "ok", "self")]).files()
    )
    tab.view |= {"list": "plan", "budget": 1}
    [step] = tab.look()["rows"]
    assert step["scope"] == "family"
    tab.do(action="defer", tags=[step["tag"]], until="2999-01-01")
    assert tab.tags() == ["en:riddle"]
