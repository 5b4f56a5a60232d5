"""The page does what it shows: after a reload, a side trip, a search or a run of careless keys."""

import pytest
from playwright.sync_api import expect

import workbench
from tests.desk.driving import PAUSE, choose, opened, row, rows, said, serving, shows, status, typist_s_world
from tests.worlds import THIS, World, bakery, product, write
from workbench import Decision


def test_the_view_the_name_a_draft_and_undo_survive_a_reload(page):
    files = bakery().files()
    files["scans"] = write("scans.csv", f"month,barcode,count\n{THIS},1003,7654321\n{THIS},99999,7654321\n")
    workbench.decide(Decision.ignore("en:mystery"), curator="first", **files)
    with serving("open", **files, curator="first") as url:
        opened(page, url, "Ingredients").get_by_label("Your name").fill("second")
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Undo")).to_be_disabled()
        page.get_by_label("Condition", exact=True).select_option("gluten")
        page.get_by_label("Search the list").fill("flavouring")
        choose(page, "en:vanilla-flavouring")
        page.keyboard.type("o\n")
        status(page, "Saved")
        choose(page, "en:flavouring")
        page.keyboard.press("l")
        page.get_by_label("Note").fill("half done")

        page.reload()
        shows(page, "en:flavouring")
        for label, value in (("Your name", "second"), ("Search the list", "flavouring"), ("Note", "half done")):
            expect(page.get_by_label(label)).to_have_value(value)
        expect(page.get_by_label("Condition", exact=True)).to_have_value("gluten")
        page.keyboard.press("u")
        status(page, "Undone. “vanilla flavouring”")

        page.get_by_role("tab", name="Products").click()
        page.get_by_role("button", name="Products we cannot read").click()
        expect(row(page, "99999")).to_contain_text("7,654,321")
        shows(page, "99999")
        stored = page.evaluate("JSON.stringify([sessionStorage, localStorage, document.cookie])")
        assert "99999" in stored
        assert "7654321" not in stored.replace(",", "")
    assert said(files) == ["en:mystery: not an ingredient"]


@pytest.mark.parametrize("delay", [200, 300, PAUSE])
def test_a_safety_question_holds_while_the_typist_goes_on(page, delay):
    files = bakery().files()
    with serving("open", **files) as url:
        opened(page, url).keyboard.type("i\nd\ni\n", delay=delay)
        status(page, "Your keys did nothing")
        expect(page.locator(".draft.asking")).to_contain_text("“roggenschrot” is not an ingredient")
        assert said(files) == []
        page.keyboard.press("Escape")
        page.keyboard.type("d\n")
        status(page, "deferred")


def test_keys_that_follow_a_refused_save_do_not_land_on_its_row(page):
    _, files = typist_s_world()
    with serving("open", **files) as url:
        opened(page, url).keyboard.type("o\n1\n", delay=100)
        status(page, "did nothing")
        assert said(files) == []
        page.wait_for_timeout(PAUSE)
        page.keyboard.type("1\n")
        status(page, "Saved. “almonds”")


def test_the_desk_opens_on_the_first_step_and_stays_on_it_until_every_condition_has_its_verdict(page):
    rules = [(condition, "en:salt", "ok", "self") for condition in ("first", "second")]
    taxonomy = {f"en:{name}": {"name": {"en": name}} for name in ("salt", "basil", "quinoa")}
    files = World([product(1000, ["en:basil"], 1), product(1001, ["en:quinoa"], 99)], [], taxonomy, rules).files()
    with serving("open", **files) as url:
        shows(opened(page, url, None), "en:quinoa")
        expect(page.get_by_role("tab")).to_have_count(6)
        expect(page.locator(".answered")).to_have_text(["0% answered", "0% answered"])
        page.keyboard.type("o\n")
        expect(rows(page).first).to_contain_text("Give it a verdict for second.")
        page.keyboard.type("l\n")
        shows(page, "en:basil")
        expect(page.locator(".bars .stack").last).to_have_attribute("title", "0% ok, 99% limit, 0% avoid, 1% unknown")
    assert said(files) == ["en:quinoa: ok for first (self)", "en:quinoa: limit for second (self)"]


def test_a_source_is_cited_only_for_the_verdict_that_it_was_given_for(page):
    files = bakery().files()
    with serving("open", **files) as url:
        choose(opened(page, url, "Ingredients"), "en:vanilla-flavouring")
        page.keyboard.press("a")
        page.get_by_label("Source").fill("a textbook")
        page.keyboard.type("\na\n")
        expect(rows(page)).to_have_count(3)
    assert [each.source for each in workbench.decisions(**files)] == ["a textbook", ""]


def test_a_variant_a_draft_and_its_note_outlast_a_look_at_a_product(page):
    spellings = ["en:tigernut-flour", "en:tigernut-flours", "en:tiger-nut-flour"]
    products = [product(1000 + n, [tag], 9 - n, product_name=f"Bar {n}") for n, tag in enumerate(spellings)]
    files = World(products).files()
    with serving("open", **files) as url:
        opened(page, url).get_by_label("tiger nut flour", exact=True).uncheck()
        page.keyboard.press("i")
        page.get_by_label("Note").fill("seen on the pack")
        page.get_by_role("button", name="Bar 0").click()
        shows(page, "1000")
        page.get_by_role("button", name="Back to tigernut flour").click()
        choose(page, spellings[1])
        expect(page.locator(".draft")).to_have_count(0)
        choose(page, spellings[0])
        expect(page.get_by_label("tiger nut flour", exact=True)).not_to_be_checked()
        page.keyboard.press("Enter")
        status(page, "Saved")
    assert [(each.tags, each.note) for each in workbench.decisions(**files)] == [
        (tuple(spellings[:2]), "seen on the pack")
    ]


def test_ticks_hide_no_label_and_those_that_a_search_hides_get_no_decision(page):
    files = bakery().files()
    with serving("open", **files) as url:
        opened(page, url, "Ingredients")
        for name in ("vanilla flavouring", "rice flour"):
            page.get_by_label(f"Tick {name}", exact=True).check()
        choose(page, "en:rye-flour")
        expect(page.locator(".evidence .label")).to_contain_text("rye")
        page.keyboard.type("a/zzz\n")
        expect(page.locator(".draft")).to_have_count(0)
        page.keyboard.type("/rice\n")
        expect(page.locator(".batch")).to_contain_text("No decision goes to 1 ticked row")
        expect(page.locator(".draft .what")).to_have_text("“rice flour” is avoid for gluten.")
        page.keyboard.press("Enter")
        status(page, "Saved")
    assert said(files) == ["en:rice-flour: avoid for gluten (family)"]


def test_arrows_in_find_move_among_what_was_found(page):
    taxonomy = {f"en:{name}": {"name": {"en": name.replace("-", " ")}} for name in ("salt", "sea-salt", "smoked-salt")}
    files = World([product(1000, ["en:mystery"], 2), product(1001, ["en:riddle"], 1)], taxonomy=taxonomy).files()
    with serving("open", **files) as url:
        opened(page, url).keyboard.type("fsalt")
        expect(page.locator(".found .choice")).to_have_count(4)  # With the treatment "salted".
        third = page.locator(".found .choice").nth(2).get_attribute("data-id")
        for key in ("Down", "Down", "Down", "Down", "Up", "Right"):
            page.keyboard.press(f"Arrow{key}")
        page.keyboard.type("\n\n")
        status(page, "Saved")
    assert said(files) == [f"en:mystery: a new ingredient under {third}"]


def test_a_mended_sheet_is_not_shown_under_the_old_error(page):
    files = bakery().files()
    with serving("open", **files) as url:
        picker = opened(page, url).get_by_label("A filled-in sheet")
        picker.set_input_files(write("s.csv", "tag,action\nen:mystery,ignroe\n"))
        expect(page.locator(".draft")).to_contain_text("ignroe")
        page.keyboard.press("Enter")
        status(page, "ignroe")
        picker.set_input_files(write("s.csv", "tag,action\nen:mystery,ignore\n"))
        expect(page.locator(".draft")).to_contain_text("1 row applied")
        expect(page.locator(".desk")).not_to_contain_text("ignroe")


def test_what_matters_is_in_sight_on_every_screen(page):
    with serving("open") as url:
        page.set_viewport_size({"width": 1280, "height": 800})
        opened(page, url)
        choose(page, "en:allulose")
        page.keyboard.press("d")
        for part in (".evidence .label", ".suggestions", ".draft .save"):
            expect(page.locator(part).first).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")
        page.set_viewport_size({"width": 960, "height": 700})
        expect(page.get_by_role("tab", name="History")).to_be_in_viewport(ratio=1)
        page.set_viewport_size({"width": 390, "height": 700})
        choose(page, "en:allulose")
        expect(page.locator(".actions h2")).to_be_in_viewport(ratio=1)


def test_counts_that_are_slow_to_make_catch_up_once_the_keys_pause(page):
    names, files = typist_s_world()
    page.add_init_script("""
        const atOnce = fetch;
        globalThis.fetch = async (address, options) => {
            if (options?.body?.includes('"counts"')) await new Promise((done) => setTimeout(done, 700));
            return atOnce(address, options);
        };""")
    with serving("open", **files) as url:
        opened(page, url)
        for deferred in (3, 6):
            page.keyboard.type("d\nd\nd\n")
            expect(page.get_by_role("tab", name="Words")).to_have_text(f"Words {len(names) - deferred}")
