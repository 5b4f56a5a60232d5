"""What the page says, read in a browser, against what the API gives."""

import re

import pytest

import workbench
from tests import servers
from tests.report.pages import demo_that_advises_a_raise, gaining_only_far_down, open_report, set_day, table
from tests.worlds import TINY
from workbench.analysis.answer_shares import AnswerShares
from workbench.wording import shares

WORDS_ON_THE_FIRST_SCREEN = """() => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  let words = 0;
  while (texts.nextNode()) {
    const parent = texts.currentNode.parentElement;
    if (parent.checkVisibility() && !parent.closest("svg, table") && parent.getBoundingClientRect().top < innerHeight)
      words += texts.currentNode.data.split(/\\s+/).filter(Boolean).length;
  }
  return words;
}"""


def figure(page, name):
    return page.locator(".figures a", has_text=name).locator("strong").inner_text()


@pytest.mark.parametrize("options", [{}, {"against": 10}, {"queue": "doubts"}])
def test_the_first_screen_has_few_words_and_one_chart(page, options):
    page.set_viewport_size({"width": 1280, "height": 800})
    open_report(page, workbench.measure(shelf=True), **options)
    assert 50 < page.evaluate(WORDS_ON_THE_FIRST_SCREEN) <= 160
    box = page.locator("header").bounding_box()
    assert box["y"] + box["height"] <= 800
    assert page.locator("header svg:visible").count() == 1


@pytest.mark.parametrize("settings", [{}, {"condition": "coeliac"}])
def test_every_figure_is_the_one_that_the_api_gives(page, settings):
    demo = demo_that_advises_a_raise(**settings)
    open_report(page, demo)

    names = [demo.condition] if demo.condition else demo.conditions
    bars = page.locator("header svg.wide rect.unknown:has(title)").all()
    for name, unknown in zip(names, bars, strict=True):
        own = workbench.coverage_by_condition(demo)[name]
        share = own.answered / own.lookups
        assert f"{share:.0%} for {name}" in page.locator("#coverage").inner_text()
        assert float(unknown.get_attribute("x")) / 840 == pytest.approx(share, abs=0.006)
    missing = [[float(cell.strip("under %")) for cell in row[1:]] for row in table(page.locator("#coverage"))]
    for name, reasons in zip(names, zip(*missing, strict=True), strict=True):
        own = workbench.coverage_by_condition(demo)[name]
        assert sum(reasons) == pytest.approx(100 * own.answers["unknown"] / own.lookups, abs=3)

    tested = workbench.backtest_plan(demo, every_condition=True)
    unlocked = f"{tested.unlocked / tested.all_lookups:.0%}"
    assert figure(page, "A plan of") == unlocked and f"unlocked {unlocked} of" in page.locator("#plan").inner_text()
    assert figure(page, "in doubt") == str(demo.queue("doubts", limit=None)["barcode"].n_unique())

    advice = workbench.weight_advice(demo.for_saving())
    exact = workbench.weight_advice(demo)
    assert advice.proposed == exact.proposed and (advice.gains["gain"] - exact.gains["gain"]).abs().max() < 5
    assert figure(page, "At weight") == f"+{advice.gains.filter(top=25)['gain'].sum()}"
    gains = [[f"{each:,}" for each in advice.gains.filter(top=top)["gain"]] for top in (10, 25, 50)]
    assert [row[-2:] for row in table(page.locator("#gains"))] == gains
    this_month = workbench.measure(month="2026-10", read_words=False, **settings)
    for queue in demo.default_queues:
        hits = 5 * round(this_month.queue(queue, limit=None)["live"].sum() / 5)
        caught, _ = workbench.compare_weights(demo.for_saving(), 100, 10, queue).caught
        said = f"{hits:,} hits, last month's top would have caught {caught:.1%} at 100"
        assert said in page.locator("#comparison").inner_text()
        assert f"{hits:,} hits" in page.locator("#backtest").inner_text()
        fragile = workbench.fragility(demo, queue)["fragile"].sum()
        assert f"{fragile} of the top 25 {shares.ROWS[queue]}" in page.locator("#why").inner_text()


def test_with_a_proposed_weight_every_gain_is_that_weight_s(page):
    demo = demo_that_advises_a_raise()
    open_report(page, demo, against=10)
    advised, proposed = workbench.weight_advice(demo), workbench.weight_advice(demo.for_saving(), against=10)
    gain = proposed.gains.filter(top=25)["gain"].sum()
    assert gain < 0 and proposed.proposed == advised.proposed
    assert figure(page, "At weight 10") == f"−{-gain}"
    assert "not the proposed 10" in page.locator("header").inner_text()
    said = page.locator("#gains").inner_text()
    assert "What the weight 10 would gain" in said and f"{-gain} fewer" in said and f"{advised.proposed:g}" not in said


def test_with_a_condition_the_headings_say_so(page):
    open_report(page, workbench.measure(shelf=True, condition="coeliac"))
    assert [each for each in page.locator("h2").all_inner_texts() if "for coeliac" not in each] == [
        "Checks",
        "The sources",
    ]
    assert "for coeliac" in page.title() and "lactose" not in page.locator("header").inner_text()


def test_a_bar_s_whole_percents_add_up():
    found = AnswerShares("lookups", {"ok": 104, "limit": 104, "avoid": 103, "unknown": 689}, {})
    assert (found.answered_percent, list(found.percents.values())) == (31, [11, 10, 10, 69])


def test_a_few_are_never_shown_as_none():
    assert [shares.of(part, 10_000) for part in (0, 1, 9_999, 10_000)] == ["0.0%", "under 0.1%", "over 99.9%", "100.0%"]


def test_how_sure_is_a_word_and_then_the_reasons(page, monkeypatch):
    open_report(page, gaining_only_far_down().measure(), top=50)
    assert page.locator("h1").inner_text().startswith("Keep the weight at 100 for now")
    assert figure(page, "How sure") == "Unsure"
    said = page.locator("#why").inner_text()
    assert "“any weight” for the top 25 and “raise to 310” for the top 50" in said and "future customers" in said
    assert re.search("100 more lookups.* we do not advise", page.locator("#gains").inner_text())

    demo = demo_that_advises_a_raise()
    open_report(page, demo)
    assert figure(page, "How sure") == "Fairly"
    set_day(monkeypatch, "2026-09-20")
    open_report(page, demo)
    assert figure(page, "How sure") == "Partly" and "the month is not over" in page.locator("header").inner_text()
    assert "The month 2026-09 is not over" in page.locator("#why").inner_text()


@pytest.mark.parametrize("queue", [None, "products"])
def test_a_counter_that_is_down_is_the_headline(page, queue):
    down = workbench.measure(shelf=True, **TINY | {"scans": f"redis://127.0.0.1:{servers.free_port()}"})
    open_report(page, down, queue=queue, against=10)
    assert page.locator("h1").inner_text().startswith("The counter is down")
    assert down.scans.reason in page.locator("header").inner_text()
    assert not re.search(r"too little|\b0 lookups", page.locator("body").inner_text())
