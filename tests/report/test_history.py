import json
import re
from pathlib import Path

import pytest

import workbench
from tests import servers
from tests.report.pages import open_report, set_day, table
from tests.worlds import TINY, World, product, write
from workbench import Decision
from workbench.report import history

PATH = Path("trend.json")
SCOPE = {"country": None, "drop_implied": False, "avoid_settles": False, "demo": False}


def keep(measurement):
    history.add(PATH, measurement, history.today(measurement))


def every_report(page):
    return table(page.locator("#history details"))


def compared(page):
    return {name: values for name, *values in table(page.locator("#history table").first)}


def stored(*keys):
    return [tuple(row[key] for key in keys) for row in json.loads(PATH.read_text())["periods"]]


def format_1(*rows, **scope):
    periods = [
        {
            "period": label,
            "lookups": 51,
            "answered": {"coeliac": 0.25},
            "unnamed": gaps,
            "unscored": 2,
            "decisions": made,
        }
        for label, gaps, made in rows
    ]
    write(PATH, json.dumps({"format": 1, "scope": SCOPE | scope, "periods": periods}))
    return periods


def test_the_trend_runs_forwards_over_a_month_s_end_and_a_year_s_end(page, monkeypatch):
    products = [product(1000 + n, [f"en:word-{n % 9}"], 5) for n in range(90)]
    scans = [(month, 1000 + n, 2) for month in ("2026-10", "2026-11", "2026-12", "2027-01") for n in range(90)]
    world = World(products, scans, rules=[("coeliac", "en:known", "ok", "self")])
    # Weekly reports, each month's closing report, and an early month run again.
    runs = [
        ("2026-11-16", "2026-11"),
        ("2026-11-23", "2026-11"),
        ("2026-12-02", "2026-11"),
        ("2026-12-28", "2026-12"),
        ("2027-01-01", "2027-01"),
        ("2027-01-02", "2026-12"),
        ("2027-01-04", "2026-11"),
    ]
    for made, (day, month) in enumerate(runs):
        set_day(monkeypatch, day)
        measurement = world.measure(month=month)
        keep(measurement)
        measurement.decide(Decision.alias(f"en:word-{made}", "en:known"))
    open_report(page, measurement, kept=PATH)
    expected = [[day, month, "360", str(9 - made), "0", str(made)] for made, (day, month) in enumerate(runs)]
    assert every_report(page) == expected
    assert "first, 2026-11-16\tprevious, 2027-01-02\tnow, 2027-01-04" in page.locator("#history").inner_text()
    assert compared(page)["Words we cannot name"] == ["9", "4", "3"]
    assert compared(page)["Lookups answered, for coeliac"] == ["0%", "56%", "67%"]
    for chart in page.locator("#history svg.wide").all():
        ticks = [each for each in chart.locator("text").all() if re.fullmatch(r"[\d-]{10}", each.text_content())]
        days = [each.text_content() for each in sorted(ticks, key=lambda each: each.bounding_box()["x"])]
        assert days == sorted(days) and days[-1] == "2027-01-04"


def test_a_second_run_on_one_day_keeps_the_baseline_and_a_repeat_adds_nothing(cli):
    keep(workbench.measure(**TINY))
    keep(workbench.measure(**TINY))
    workbench.decide(Decision.alias("en:sugr", "en:salt"), **TINY)
    assert cli("report", history=PATH, **TINY).code == 0
    assert stored("period", "unnamed", "decisions") == [("2026-09", 2, 0), ("2026-09", 1, 1)]
    assert "Decisions made" in Path("report/report.html").read_text()


def test_an_undo_a_deferral_and_an_outage_are_told_as_what_they_are(page):
    measurement = workbench.measure(shelf=True, **TINY).decide(Decision.alias("en:sugr", "en:salt"))
    keep(measurement)
    open_report(page, measurement.undo(), kept=PATH)
    assert (compared(page)["Words we cannot name"], compared(page)["Decisions made"]) == (["1", "2"], ["1", "0"])

    measurement.decide(Decision.defer("en:aquafaba", "2999-01-01"))
    down = workbench.measure(shelf=True, **TINY | {"scans": f"redis://127.0.0.1:{servers.free_port()}"})
    open_report(page, down, kept=PATH)
    said = page.locator("#history").inner_text()
    assert "Deferring 1 more row" in said and "cannot be compared" in said
    keep(down)
    assert stored("lookups") == [(None,), (0,)]


def test_format_1_opens_whole_and_in_the_order_in_which_it_was_made(page, monkeypatch):
    labels = ["2026-11 w47", "2026-11 w48", "2026-11", "2026-12 w53", "2027-01 w00", "2026-12", "2027-01 w01"]
    periods = format_1(*sorted((label, 20 - made, made) for made, label in enumerate(labels)))
    set_day(monkeypatch, "2027-01-11")
    measurement = workbench.measure(shelf=True, **TINY)
    keep(measurement)
    kept = json.loads(PATH.read_text())["periods"]
    assert [row["period"] for row in kept] == [*labels, "2026-09"]
    assert all(any(row.items() <= now.items() for now in kept) for row in periods)
    open_report(page, measurement, kept=PATH)
    assert [row[0] for row in every_report(page)] == [*labels, "2027-01-11"]


def test_the_trend_counts_what_the_queues_hold_and_compares_like_with_like(page):
    taxonomy = {"en:fruit": {}, "en:apple": {"parents": ["en:fruit"]}, "en:salt": {}, "en:oat": {}}
    rules = [("a", "en:salt", "ok", "self"), ("b", "en:oat", "ok", "self")]
    world = World([product(1000, ["en:fruit", "en:apple", "en:salt", "en:oat", "en:what"], 5)], [], taxonomy, rules)
    for condition, unscored in ((None, 1), ("a", 2)):
        measurement = world.measure(drop_implied=True, condition=condition)
        assert measurement.queue("unscored", limit=None).height == unscored
        keep(world.measure(drop_implied=True, month="2026-08"))
        open_report(page, measurement, kept=PATH)
        assert every_report(page)[-1][3:5] == ["1", str(unscored)]

    # Format 1 counted the implied fruit too.
    format_1(("2026-08", 1, 0), drop_implied=True)
    open_report(page, world.measure(drop_implied=True), kept=PATH)
    assert "also counted deferred and implied gaps. Today there are 1" in page.locator("#history").inner_text()


def test_the_trend_says_when_only_the_lookups_moved_a_figure(page):
    products = [product(1000 + n, ["en:known" if n < 20 else "en:what"], 5) for n in range(40)]
    scans = [("2026-08", 1000 + n, 5) for n in range(30)] + [("2026-10", 1000 + n, 5) for n in range(10, 40)]
    world = World(products, scans, rules=[("coeliac", "en:known", "ok", "self")])
    keep(world.measure(month="2026-08"))
    later = world.measure(month="2026-10")
    open_report(page, later, kept=PATH)
    assert compared(page)["Lookups answered, for coeliac"] == ["67%", "33%"]
    assert "only because other products were looked up" in page.locator("#history").inner_text()
    open_report(page, later.decide(Decision.alias("en:what", "en:known")), kept=PATH)
    assert "only because" not in page.locator("#history").inner_text()


def test_a_history_holds_whole_percents_and_nothing_of_a_few_products():
    products = [product(1000 + n, ["en:known" if n < 9 else "en:bad" if n < 20 else "en:what"]) for n in range(40)]
    rules = [("coeliac", "en:known", "ok", "self"), ("coeliac", "en:bad", "avoid", "self")]
    world = World(products, [("2026-09", 1000 + n, 31) for n in range(40)], {"en:known": {}, "en:bad": {}}, rules)
    keep(world.measure())
    assert stored("lookups", "percents") == [
        (1200, {"coeliac": {"answered": 50, "ok": None, "doubted": 0, "checked": 0}})
    ]


def test_a_history_goes_on_when_the_way_of_counting_changes(page):
    format_1(("2026-08", 1, 0), drop_implied=True, avoid_settles=True)
    open_report(page, workbench.measure(shelf=True, drop_implied=False, **TINY), kept=PATH)
    assert "counted in another way" in page.locator("#history").inner_text()


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"format": 4}, "newer workbench"),
        ({"scope": {}}, "not a report's history"),
        ({"periods": [{"period": "autumn"}]}, "not a report's history"),
        ({}, "another country"),
    ],
)
def test_a_history_that_cannot_be_continued_is_left_alone(change, why):
    content = {"format": 2, "scope": SCOPE | {"country": None if change else "en:france"}, "periods": []} | change
    write(PATH, json.dumps(content))
    with pytest.raises(workbench.WorkbenchError, match=why):
        workbench.report(workbench.measure(shelf=True, **TINY), history=PATH)
    assert json.loads(PATH.read_text()) == content
