"""What the page says, read in a browser, against what the API gives."""

import re

import pytest

import workbench
from tests import servers
from tests.report.pages import gaining_only_far_down, open_report, set_day, table
from tests.worlds import TINY
from workbench.wording import shares


def line(page, lead):
    return page.locator("header p", has_text=lead).inner_text()


@pytest.mark.parametrize("settings", [{}, {"condition": "coeliac", "avoid_settles": True}])
def test_every_share_stands_beside_the_base_that_the_api_gives(page, settings):
    demo = workbench.measure(shelf=True, **settings)
    open_report(page, demo)

    conditions = workbench.coverage_by_condition(demo)
    answered = line(page, "What the app can answer.")
    assert f"Of {demo.scans.lookups:,} lookups" in answered
    bars = page.locator("#coverage svg.wide rect.unknown:has(title)").all()
    for (name, own), unknown in zip(conditions.items(), bars, strict=True):
        share = 1 - own.answers["unknown"] / own.lookups
        assert f"{share:.1%} for {name} ({own.share:.1%} with no gap left)" in answered
        assert float(unknown.get_attribute("x")) / 600 == pytest.approx(share, abs=0.001)
        assert [name, *(f"{count:,}" for count in own.answers.values())] in table(page.locator("#coverage"))

    tested = workbench.backtest_plan(demo, every_condition=True)
    hindsight = (
        f"{tested.lookups:,} lookups of products with a gap of either kind, a plan made from last month's would have "
        f"unlocked {tested.unlocked:,}, and queue order {tested.queue_order_unlocked:,}."
    )
    assert hindsight in line(page, "do next") and hindsight in page.locator("#plan").inner_text()

    advice = workbench.weight_advice(demo)
    this_month = workbench.measure(month="2026-10", **settings)
    for place, queue in enumerate(demo.default_queues):
        _, lookups = workbench.backtest(demo, queue).lookups
        gains = advice.gains.filter(queue=queue)
        gain = gains.filter(top=25)["gain"].item()
        assert f"{gain:,} more of the {shares.lookups_with(lookups, queue)}" in line(page, "would gain")
        rows = [[f"{each:,}" for each in row] for row in gains.select("top", "present", "other", "gain").rows()]
        assert table(page.locator("#gains table").nth(place)) == rows

        hits = this_month.queue(queue, limit=None)["live"].sum()
        caught, _ = workbench.compare_weights(demo, 100, 10, queue).caught
        said = f"{hits:,} hits, last month's top would have caught {caught:.1%} at 100"
        assert said in page.locator("#comparison").inner_text()
        assert f"{hits:,} hits, from {lookups:,} lookups" in page.locator("#backtest").inner_text()
        fragile = workbench.fragility(demo, queue)["fragile"].sum()
        assert f"{fragile} of the top 25 {shares.ROWS[queue]}" in line(page, "How sure.")


def test_a_few_are_never_shown_as_none():
    assert [shares.of(part, 10_000) for part in (0, 1, 9_999, 10_000)] == ["0.0%", "under 0.1%", "over 99.9%", "100.0%"]


def test_how_sure_is_a_word_and_then_the_reasons(page, monkeypatch):
    open_report(page, gaining_only_far_down().measure(), top=50)
    assert page.locator("h1").inner_text().startswith("Keep the weight at 100 for now")
    assert page.locator("header strong").inner_text() == "Not sure."
    said = line(page, "How sure.")
    assert "“any weight” for the top 25 and “raise to 310” for the top 50" in said and "future customers" in said
    assert re.search("100 more of the 400 lookups.* we do not advise it", line(page, "would gain"))

    demo = workbench.measure(shelf=True)
    open_report(page, demo)
    assert page.locator("header strong").inner_text() == "Fairly sure."
    set_day(monkeypatch, "2026-09-20")
    open_report(page, demo)
    assert page.locator("header strong").inner_text() == "Only partly sure."
    assert "2026-09 so far" in line(page, "would gain")


@pytest.mark.parametrize("queue", [None, "products"])
def test_a_counter_that_is_down_is_the_headline(page, queue):
    down = workbench.measure(shelf=True, **TINY | {"scans": f"redis://127.0.0.1:{servers.free_port()}"})
    open_report(page, down, queue=queue, against=10)
    assert page.locator("h1").inner_text().startswith("The counter is down")
    assert down.scans.reason in page.locator("header").inner_text()
    assert not re.search(r"too little|\b0 lookups", page.locator("body").inner_text())
