"""The report's page without its notebooks, which take most of a report's time, and a world for it to be unsure of."""

from datetime import date
from pathlib import Path

import workbench
from tests.worlds import LAST, THIS, World, product, write
from workbench import months
from workbench.report import contents
from workbench.report.findings import Findings


def open_report(page, measurement, *, queue=None, top=25, against=None, kept=None):
    found = contents.of(Findings(measurement.for_saving(), queue, top, 25, against, kept and Path(kept)))
    page.goto("about:blank")
    page.goto(write("report.html", contents.page(measurement, found, [])).as_uri())


def set_day(monkeypatch, day):
    monkeypatch.setattr(months, "today", lambda: date.fromisoformat(day))


def table(locator):
    return locator.locator("tbody tr").evaluate_all("rows => rows.map(row => [...row.cells].map(td => td.textContent))")


def gaining_only_far_down():
    """30 rows lead at any weight. Then come 20 that nobody looks up, until the weight lets 20 others pass them."""
    rows = [(100_000, 10)] * 30 + [(1_500, 0)] * 20 + [(0, 5)] * 20
    products = [product(1000 + place, [f"en:t{place:03}"], seed) for place, (seed, _) in enumerate(rows)]
    scans = [(month, 1000 + place, live) for place, (_, live) in enumerate(rows) if live for month in (LAST, THIS)]
    return World(products, scans)


def demo_that_advises_a_raise(**settings):
    """With its read words still in the queue, the demo's lookups call for a higher weight."""
    return workbench.measure(shelf=True, read_words=False, **settings)
