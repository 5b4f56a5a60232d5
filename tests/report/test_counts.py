"""No product's exact lookups can be read from what a report saves."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import workbench
from tests.report.pages import open_report
from tests.worlds import LAST, THIS, World, product
from workbench import show
from workbench.measurement import coarse


def test_every_rounded_count_stands_for_several():
    counts = np.arange(3000)
    rounded = coarse.coarsely(counts)
    assert rounded[[0, 2, 3, 7, 8, 14, 17, 96, 149, 1234]].tolist() == [0, 0, 5, 5, 10, 10, 20, 100, 100, 1000]
    assert np.unique(rounded, return_counts=True)[1].min() >= 3
    assert (coarse.coarsely(rounded) == rounded).all()


def shop(rare, pair, twice):
    """Some products have a word, an answer or a problem all to themselves. The counts of those are given."""
    taxonomy = {"en:salt": {}, "en:wheat": {}, "en:oat": {}, "en:quince": {"synonyms": {"en": ["quince", "coing"]}}}
    rules = [("c", "en:salt", "ok", "self"), ("c", "en:wheat", "avoid", "self"), ("c", "en:oat", "limit", "self")]
    alone = [
        (["en:allulose"], rare),
        (["en:yuzu"], pair),
        (["en:yuzu", "en:salt"], 0),
        (["en:quince", "en:coing"], twice),
        (["en:quince"], 0),
        (["en:oat"], rare),
    ]
    rows = [*alone, *(([f"en:word-{n % 4}"], 30 + n) for n in range(16)), *((["en:salt"], 20) for _ in range(4))]
    products = [product(1000 + n, tags, 700 * (n % 7)) for n, (tags, _) in enumerate(rows)]
    scans = [(THIS, 1000 + n, count) for n, (_, count) in enumerate(rows) if count]
    return World(products, [*scans, (LAST, 1010, 3)], taxonomy, rules)


def test_a_row_of_one_or_two_products_is_rounded_and_marked_in_the_table_and_the_slider(page):
    measurement = shop(17, 31, 11).measure()
    open_report(page, measurement)
    for weight in ("100", "7"):
        page.locator("#weight").fill(weight)
        live = {
            tag: page.locator(f'#queues [data-tag="en:{tag}"] .live').inner_text()
            for tag in ("allulose", "yuzu", "quince", "word-1")
        }
        assert live == {"allulose": "≈20", "yuzu": "≈30", "quince": "≈20", "word-1": "148"}
    embedded = json.loads(page.locator("#queue-data").text_content())["queues"]["unnamed"]
    [row] = [each for each in embedded if each["tag"] == "en:allulose"]
    assert (row["live"], row["only_live"], row["rounded"]) == (20, 20, True)
    assert measurement.queue("unnamed", limit=None).filter(tag="en:allulose")["live"].item() == 17


def saved(world):
    """All that a report saves, without what differs from run to run."""
    workbench.report(world.measure(), "out", history="out/history.json")
    texts = {}
    for path in Path("out").iterdir():
        texts[path.name] = path.read_text()
        if path.suffix == ".ipynb":
            cells = json.loads(path.read_text())["cells"]
            texts[path.name] = json.dumps([cell.get("outputs") for cell in cells], indent=0)
        path.unlink()
    return texts


def test_counts_that_round_alike_give_the_same_report():
    """The totals stay the same, so any difference would be a figure that tells one product's count."""
    first, second = saved(shop(17, 31, 11)), saved(shop(18, 30, 10))
    assert sorted(first) == sorted(second) and "queues.ipynb" in first
    for name, content in first.items():
        assert set(re.split("[<>]", content)) ^ set(re.split("[<>]", second[name])) == set(), name


def test_a_saved_fragility_tells_no_count():
    rows = workbench.fragility(shop(17, 31, 11).measure().for_saving())
    assert rows.filter(tag="en:allulose").select("live", "score", "rounded", "rank_without").rows() == [
        (20, 2000, True, None)
    ]


@pytest.mark.parametrize("make", [lambda own: show.desk(own).measurement, lambda own: own.exact()])
def test_the_desk_stays_exact_in_a_notebook(make):
    measurement = show.measure(shop(17, 31, 11).files())
    for each, live in ((measurement, 20), (make(measurement), 17)):
        assert each.queue("unnamed", limit=None).filter(tag="en:allulose")["live"].item() == live
