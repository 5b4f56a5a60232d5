"""The site in Chromium. The fixture `page` fails a test whose page asks a third party for anything."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import workbench
from tests.pages.sites import knowledge
from tests.worlds import add_rules
from workbench import Decision

PHONE, DESKTOP = {"width": 320, "height": 640}, {"width": 1280, "height": 900}


def on_disk(address):
    return Path("site", address).resolve().as_uri()


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")], ids=["phone", "desktop"])
def test_no_kind_of_page_has_an_accessibility_violation_or_overflows(page, viewport, scheme):
    files = knowledge()
    add_rules(files, f"{'long' * 15},en:wheat,avoid,family,https://example.org/{'path' * 40},{'why' * 30},")
    workbench.pages("site", **files)
    page.set_viewport_size(viewport)
    page.emulate_media(color_scheme=scheme)
    answers = ["coeliac/flour", "coeliac/oat", f"{'long' * 15}/wheat", "index"]
    for address in ["index", "conditions/index", "conditions/coeliac", *(f"answers/{each}" for each in answers)]:
        page.goto(on_disk(f"{address}.html"))
        page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
        if address == "index":
            page.get_by_role("searchbox").fill("flour")
            expect(page.locator(".search li")).to_have_count(3)
        violations = Axe().run(page).response["violations"]
        assert [(address, each["id"], each["nodes"][0]["html"]) for each in violations] == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address


def test_the_search_works_offline_in_any_language_and_says_when_it_has_no_answer(page):
    workbench.pages("site", **knowledge())
    page.set_viewport_size(PHONE)
    page.context.set_offline(True)
    page.goto(on_disk("answers/coeliac/rice.html"))
    box, status, rows = page.get_by_role("searchbox"), page.get_by_role("status"), page.locator(".search li")
    box.fill("inulin")
    expect(status).to_contain_text("This does not mean that it is OK")
    box.fill("glut oats")
    expect(status).to_contain_text("No ingredient has exactly that name")
    box.fill("oats")
    expect(rows).to_have_text(
        ["Oat coeliac: Limit low-FODMAP: No answer yet", "Gluten free oats coeliac: OK low-FODMAP: No answer yet"]
    )
    box.fill(" FARINE de ble")
    expect(rows).to_have_text(["Wheat flour also “farine de blé” coeliac: Avoid low-FODMAP: Limit"])
    rows.get_by_role("link", name="coeliac").click()
    expect(page).to_have_title("Is wheat flour OK for coeliac disease?")
    expect(page.locator(".answer strong")).to_be_in_viewport()
    assert page.locator(".answer strong").evaluate("each => getComputedStyle(each).color") == "rgb(179, 38, 30)"


def test_on_a_server_nothing_typed_is_sent_and_users_text_stays_text(page):
    files, markup = knowledge(), "</script></title><img src=x onerror=alert(1)>\"'"
    workbench.decide(Decision.add(f"en:{markup}", "en:onion"), **files)
    workbench.decide(Decision.give_verdict("en:onion", "limit", "coeliac", reason=markup, source=markup), **files)
    workbench.pages("site", name=markup, **files)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=Path.cwd())) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        root, asked = f"http://127.0.0.1:{server.server_port}/site/", []
        page.on("request", lambda request: asked.append(request.url.removeprefix(root)))
        page.goto(f"{root}index.html")
        page.get_by_role("searchbox").fill("onerror")
        page.keyboard.press("Enter")
        expect(page.locator(".search li")).to_contain_text("onerror")
        assert sorted(asked) == ["index.html", "search-list.js", "search.js", "style.css"]
        assert page.locator("img").count() == 0
        page.locator(".search li a").click()
        expect(page.locator(".answer dd").first).to_have_text(markup)
        assert (page.locator("img").count(), "onerror" in page.title()) == (0, True)
        server.shutdown()
