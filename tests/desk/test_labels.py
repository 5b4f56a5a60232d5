"""Doubts, single products, splits and verdicts for several conditions, worked by the keys."""

from playwright.sync_api import expect

import workbench
from tests.answers import pantry
from tests.desk.driving import choose, opened, rows, said, serving, shows, status
from tests.worlds import product


def shop():
    def labelled(barcode, text, seed, tags=("en:rice",), **more):
        return product(barcode, list(tags), seed, product_name=f"Snack {barcode}", ingredients_text=text, **more)

    return pantry.world(
        [
            labelled(1001, "🍚 Rice, _wheat_ starch", 90),
            labelled(1002, "Rice, wheat sta", 80),
            labelled(1003, "Rice, wheat grass", 70),
            labelled(1004, "Rice. May contain wheat.", 60),
            labelled(1005, "Dérivés du blé et du lait", 50, ["fr:derives-du-ble-et-du-lait"]),
            labelled(1006, "Starch, inulin", 40, ["en:starch", "en:inulin"]),
        ]
    ).files()


def answers(files, *barcodes):
    return [each.answers["coeliac"] for each in workbench.product(barcodes, **files)]


def test_doubts_are_corrected_marked_incomplete_and_answered(page, accessible):
    files = shop()
    # With this rule, adding the wheat would ease the product from unknown to limit, and need a confirmation.
    files["rules"].write_text(files["rules"].read_text().replace("fodmap,en:wheat,limit,self\n", ""))
    with serving("open", **files, condition="coeliac") as url:
        opened(page, url, "Products")
        expect(page.locator(".printed mark")).to_have_text("wheat")
        expect(page.locator(".printed")).to_have_text("🍚 Rice, wheat starch")
        page.keyboard.press("c")
        expect(page.locator(".draft")).to_contain_text("Also contains wheat")
        accessible(page)
        page.keyboard.type("\nn\no\n")
        status(page, "source")
        page.get_by_label("Portion for the app").fill("one bag")
        page.get_by_label("Source").fill("the maker")
        page.get_by_role("button", name="Save").click()
        page.get_by_role("button", name="Yes, it is safe").click()
        status(page, "Saved. “Snack 1003” is ok")
    assert answers(files, "1001", "1002", "1003") == ["avoid", "unknown", "ok"]
    assert [cause.portion for cause in workbench.product("1003", condition="coeliac", **files)[0].causes] == ["one bag"]


def test_a_word_is_split_or_gets_its_meaning_on_one_product(page):
    files = shop()
    with serving("open", **files) as url:
        choose(opened(page, url), "fr:derives-du-ble-et-du-lait")
        page.keyboard.type("fwheat\n\n")
        expect(page.locator(".draft")).to_contain_text("still be a suspect for lactose")
        page.keyboard.type("fmilk\n\n")
        page.get_by_role("button", name="The word is both").click()
        page.keyboard.type("fsalt\n\n")
        page.get_by_role("button", name="Take away salt").click()
        expect(page.locator(".draft .what")).to_contain_text("split into “wheat” and “milk”")
        page.keyboard.press("Enter")
        status(page, "Saved")
        shows(page, "en:starch")
        page.get_by_role("button", name="Its meaning here").click()
        expect(page.get_by_label("Find an ingredient")).to_be_focused()
        page.keyboard.type("wheat\n\n\n")
        status(page, "Saved. “Snack 1006”")
        page.keyboard.press("b")
        shows(page, "en:starch")
    assert said(files) == [
        "fr:derives-du-ble-et-du-lait: split into en:wheat and en:milk",
        "product 1006: also contains en:wheat; does not contain en:starch",
    ]


def test_a_suggested_split_is_taken_with_all_its_parts(page):
    files = pantry.world([product(1001, ["en:salt-and-inulin"], 1)]).files()
    with serving("open", **files, no_read_words=True) as url:
        opened(page, url).keyboard.type("1\n")
        status(page, "Saved")
    assert said(files) == ["en:salt-and-inulin: split into en:salt and en:inulin"]


def test_an_ingredient_takes_every_condition_at_once_and_says_why(page, accessible):
    files = shop()
    with serving("open", **files, curator="first") as url:
        choose(opened(page, url, "Ingredients"), "en:inulin")
        page.keyboard.type("oe")
        page.locator(".draft").get_by_role("button", name="limit for fodmap").click()
        for label, text in (("Reason for fodmap", "fructans"), ("Portion for fodmap", "1 g"), ("Source", "a list")):
            page.get_by_label(label).fill(text)
        accessible(page)
        page.keyboard.press("Enter")
        status(page, "3 decisions")
        page.keyboard.type("finulin\n\n")
        why = page.locator(".verdicts tr", has_text="fodmap")
        for text in ("limit", "Decided by first", "fructans", "1 g", "a list"):
            expect(why).to_contain_text(text)
        why.get_by_role("button", name="limit for fodmap").click()
        for label, text in (("Reason for fodmap", "fructans"), ("Portion for fodmap", "1 g"), ("Source", "a list")):
            expect(page.get_by_label(label)).to_have_value(text)
    assert [each.verdict for each in workbench.decisions(**files)] == ["ok", "limit", "ok"]


def test_the_trace_verdict_is_set_and_a_barcode_opens_from_find(page):
    files = shop()
    with serving("open", **files) as url:
        opened(page, url).get_by_role("button", name="Traces").click()
        page.get_by_role("button", name="avoid for coeliac").click()
        page.keyboard.press("Enter")
        status(page, "Saved. A trace is avoid for coeliac")
        page.keyboard.type("bf1004\n")
        expect(page.locator(".answer summary").first).to_contain_text("A trace is avoid.It may contain wheat.")
        expect(rows(page)).to_have_count(2)


def test_a_claim_doubt_offers_the_verdict_that_settles_all_such_products(page, accessible):
    claim = {"labels_tags": ["en:no-gluten"], "categories_tags": ["en:breakfasts", "en:porridges"]}
    products = [
        product(1001, ["en:oat"], 90, product_name="Pure oats", **claim),
        product(1002, ["en:oat", "en:salt"], 80, product_name="Salty oats", **claim),
        product(1003, ["en:oat"], 70, product_name="Plain oats", categories_tags=["en:breakfasts"]),
        product(1004, ["en:oat", "en:gluten"], 60, product_name="Mislabelled oats", **claim),
    ]
    files = pantry.world(products).files()
    with serving("open", **files, condition="coeliac") as url:
        opened(page, url, "Products")
        offer = page.get_by_role("button", name="Decide on all products that claim “no gluten”, for coeliac")
        rows(page).filter(has_text="Mislabelled oats").click()
        shows(page, "1004")
        expect(offer).to_have_count(0)

        rows(page).filter(has_text="Pure oats").click()
        offer.click()
        draft = page.locator(".draft")
        expect(draft).to_contain_text("“oat” is ok for coeliac, on products that are marked “no gluten”.")
        expect(draft).to_contain_text("2 products would look safer")
        expect(draft).to_contain_text("Salty oats")
        accessible(page)
        page.get_by_label("Claim or category").select_option("en:breakfasts")
        expect(draft).to_contain_text("Plain oats")
        page.get_by_label("Claim or category").select_option("en:no-gluten")
        expect(draft).not_to_contain_text("Plain oats")
        page.get_by_role("button", name="Save").click()
        page.get_by_role("button", name="Yes, it is safe").click()
        status(page, "Saved")
        expect(rows(page)).to_have_count(1)
    assert answers(files, "1001", "1002", "1003", "1004") == ["ok", "ok", "avoid", "avoid"]
