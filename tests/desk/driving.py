"""What the tests in a browser share."""

from playwright.sync_api import expect

import workbench
from tests import servers
from tests.worlds import World, flags, product, write

expect.set_options(timeout=30_000)
# Longer than the pause that ends a run of typing, in milliseconds.
PAUSE = 1100


def serving(command, **settings):
    return servers.workbench_server(command, *flags(settings))


def rows(page):
    return page.locator(".queue tbody tr")


def row(page, tag):
    return page.locator(f'.queue tr[data-tag="{tag}"]')


def shows(page, tag):
    expect(page.locator(".actions h2 .id")).to_contain_text(tag)


def choose(page, tag):
    row(page, tag).first.locator(".name").click()
    shows(page, tag)


def status(page, text):
    expect(page.locator(".status")).to_contain_text(text)


def said(files):
    return [str(each) for each in workbench.decisions(**files)]


def opened(page, url, tab="Words"):
    page.goto(url)
    expect(page.get_by_role("tab").first).to_be_visible()
    expect(page.locator(".status")).to_be_empty()
    if tab:
        page.get_by_role("tab", name=tab).click()
    return page


def typist_s_world():
    """Its words are plurals, which would be read with no decision."""
    write("workbench.toml", "read_words = false\n")
    names = "almond basil carrot fennel garlic hazelnut lentil mustard nutmeg oregano parsley quinoa".split()  # noqa: SIM905
    products = [product(1000 + place, [f"en:{name}s", f"en:{name}"], 99 - place) for place, name in enumerate(names)]
    rules = [(condition, "en:salt", "ok", "self") for condition in ("first", "second")]
    taxonomy = {f"en:{name}": {"name": {"en": name}} for name in [*names, "salt"]}
    return names, World(products, [], taxonomy, rules).files()
