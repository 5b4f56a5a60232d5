"""What a notebook's reader sees, and can go on with."""

import re
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import workbench
from tests import servers
from tests.report.pages import table
from tests.worlds import ROOT, TINY
from workbench import show


@pytest.mark.parametrize(
    ("rows", "cells"),
    [
        (pl.Series("tag", ["en:sugr"]), [["sugr", "en:sugr"]]),
        (pl.Series([1500]), [["1,500"]]),
        ([{"a": 1}, {"a": 2.5, "b": True}], [["1", ""], ["2.5", "yes"]]),
        (["x", "<b>"], [["x"], ["<b>"]]),
        ([("x", 1)], [["x", "1"]]),
        ({"a": [1, 2]}, [["1"], ["2"]]),
        ({"ok": 3}, [["ok", "3"]]),
        ({"a": pl.DataFrame({"n": [1]})}, [["a", "1"]]),
        (pl.DataFrame({"tag": [["en:a", "en:b"]], "n": [[[1], [2]]]}), [["en:a, en:b", "1, 2"]]),
        (pl.DataFrame({"tag": ["en:sugr", None]}), [["en:sugr"], [""]]),
        (pl.LazyFrame({"parts": [[{"a": 1, "b": None}]]}), [["a: 1"]]),
        ([workbench.Check("log", "pass", "fine")], [["log", "pass", "fine"]]),
    ],
)
def test_a_table_shows_whatever_holds_rows(tiny, page, rows, cells):
    page.set_content(show.table(tiny, rows).html())
    assert table(page) == cells


def test_a_table_shows_the_api_s_own_results(tiny):
    after = tiny.decide(workbench.Decision.alias("en:sugr", "en:salt"))
    barcodes = tiny.shelf.looked_up.products["barcode"].to_list()
    for rows in (
        workbench.decisions(after),
        workbench.product(barcodes, tiny),
        workbench.coverage_by_condition(tiny),
        workbench.explain(tiny, "en:milk").members,
        workbench.plan(tiny).steps,
    ):
        assert "<td" in show.table(tiny, rows).html()
    assert "No rows." in show.table(tiny, []).html()
    with pytest.raises(workbench.UsageError, match="but got int"):
        show.table(tiny, 3)


def test_what_a_reader_sees_is_there_to_filter(tiny, page):
    queue = tiny.queue("unnamed")
    for shown in (show.table(tiny, queue), show.plan(tiny), show.coverage(tiny), show.queues(tiny).section()):
        page.set_content(shown.html())
        assert set(page.locator("th").all_inner_texts()) == set(show.frame(tiny, shown).columns) - {"queue"}
    assert show.frame(tiny, queue).filter(pl.col("name") == "sugr")["tag"].to_list() == ["en:sugr"]
    explorer = show.queues(tiny, "unnamed")
    explorer.weight = 0
    assert show.frame(tiny, explorer)["name"].to_list() == ["sugr", "aquafaba"]


def test_columns_that_look_like_numbers_are_numbers():
    demo = workbench.measure(shelf=True).for_saving()
    explorer = show.queues(demo)
    explorer.weight = 10
    for shown in (explorer, show.weight_map(demo), show.plan(demo), show.coverage(demo), show.safety(demo)):
        for column in show.frame(demo, shown).select(pl.col(pl.String)):
            assert not column.str.contains(r"^[▲▼≈ ]*[0-9.,]+%?$").any(), column.name
    assert show.frame(demo, explorer).filter(pl.col("move") > 0).height > 0


def test_a_chart_lets_the_theme_s_background_through(tiny, page):
    page.set_content(show.plan(tiny).html())
    share_painted = """image => {
      const drawn = new OffscreenCanvas(image.width, image.height).getContext("2d");
      drawn.drawImage(image, 0, 0, image.width, image.height);
      const alphas = drawn.getImageData(0, 0, image.width, image.height).data.filter((_, place) => place % 4 === 3);
      return alphas.filter(alpha => alpha > 0).length / alphas.length;
    }"""
    assert 0 < page.locator("img").evaluate(share_painted) < 0.2


@pytest.mark.parametrize("name", ["plan", "answers", "review"])
def test_a_notebook_says_what_it_lacks(name):
    counter = f"redis://127.0.0.1:{servers.free_port()}"
    parameters = ["-p", "catalog", TINY["catalog"], "-p", "scans", counter]
    notebook = ROOT / f"notebooks/{name}.ipynb"
    subprocess.run([sys.executable, "-m", "papermill", notebook, "out.ipynb", *parameters], check=True)
    banners = re.findall("<blockquote>.*?</blockquote>", Path("out.ipynb").read_text())
    assert "Live counts are unavailable" in banners[0] and "No taxonomy was given" in banners[1]


def test_the_status_names_the_demo_and_each_missing_source():
    assert "bundled demo" in show.status(workbench.measure()).html()
    said = show.status(workbench.measure(catalog=TINY["catalog"], taxonomy=TINY["taxonomy"])).html()
    assert all(each in said for each in ("No scans", "No rules", "no decision log")) and "demo" not in said
