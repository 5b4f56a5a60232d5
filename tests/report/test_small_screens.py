"""The report on a phone and on paper, measured in a browser."""

import dataclasses
from pathlib import Path

import pytest

from tests.report.pages import open_report
from tests.worlds import LAST, THIS, World, product
from workbench.report import history

NAMES = ["de:natriumhydrogencarbonat", "fr:extrait-en-poudre-de-malt-d-orge-et-de-mais", "ja:小麦粉-砂糖-植物油脂"]
CHART_TEXTS = """charts => charts.filter(svg => svg.checkVisibility()).flatMap(svg => {
  const frame = svg.getBoundingClientRect();
  return [...svg.querySelectorAll("text")].map(text => {
    const box = text.getBoundingClientRect();
    const size = parseFloat(getComputedStyle(text).fontSize) * frame.width / svg.viewBox.baseVal.width;
    const inside = box.left >= frame.left - 1 && box.right <= frame.right + 1 && box.bottom <= frame.bottom + 1;
    return { words: text.textContent, size, inside };
  });
})"""
BROKEN_WORDS = """cells => cells.filter(cell => cell.checkVisibility()).flatMap(cell =>
  [...cell.textContent.matchAll(/[a-z]+/g)].filter(word => {
    const range = new Range();
    range.setStart(cell.firstChild, word.index);
    range.setEnd(cell.firstChild, word.index + word[0].length);
    return range.getClientRects().length > 1;
  }).map(word => word[0]))"""


@pytest.fixture
def report(page):
    tags = [*NAMES, *(f"en:word-{n}" for n in range(1200))]
    products = [product(1000 + n, [tag], 5000 - n) for n, tag in enumerate(tags)]
    products.append(product(9000, ["de:maltodextrinpulvermischung", NAMES[0], "en:known"], 9000))
    looked_up = [1000, 1001, 1002, 9000, *range(2180, 2200)]
    scans = [(month, barcode, 12) for month in (LAST, THIS) for barcode in looked_up]
    measurement = World(products, scans, rules=[("a-very-long-condition-name", "en:known", "ok", "self")]).measure()
    for day in range(1, 15):
        row = dataclasses.replace(history.today(measurement), date=f"2026-09-{day:02}")
        history.add(Path("trend.json"), measurement, row)
    open_report(page, measurement, against=0, kept="trend.json")
    return page


@pytest.mark.parametrize(("width", "media", "least"), [(360, "screen", 10), (1366, "screen", 10), (703, "print", 9)])
def test_charts_and_names_are_whole_and_legible(report, width, media, least):
    report.set_viewport_size({"width": width, "height": 800})
    report.emulate_media(media=media)
    assert report.evaluate("document.documentElement.scrollWidth") <= width
    texts = report.locator("svg.chart").evaluate_all(CHART_TEXTS)
    assert [each for each in texts if each["size"] < least or not each["inside"] or "…" in each["words"]] == []
    assert {"natriumhydrogencarbonat", "1,200"} <= {each["words"] for each in texts}
    assert report.locator("td.name").evaluate_all(BROKEN_WORDS) == []

    queues = report.locator("#queues")
    assert ("Only gap" in queues.inner_text()) == queues.locator("th.only_gap").first.is_visible() == (width == 1366)
    assert report.locator("#plan th", has_text="to do").is_visible()


def test_paper_says_the_weight_and_not_how_to_move_it(report):
    report.locator("#weight").fill("7")
    assert "page's address" in report.locator("#queues").inner_text()
    report.emulate_media(media="print")
    printed = report.locator("#queues").inner_text()
    assert "These tables are at weight 7. The rest of the report is at 100." in printed and "address" not in printed
