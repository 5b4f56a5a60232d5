"""The report and the notebooks give the spot checks' bound and the week's easings, and no barcode."""

import json
from pathlib import Path

import papermill

import workbench
from tests.worlds import THIS, bakery, product
from workbench import Decision, bundled, show

SALT, BISCUIT = "5000159407236", "7613035974685"


def files():
    world = bakery()
    world.products = [product(SALT, ["en:salt"], 50), product(BISCUIT, ["en:salt"], 9, ingredients_text="salt, wheat")]
    world.scans = [(THIS, SALT, 2)]
    return world.files()


def test_with_no_draw_and_no_easing_they_say_so():
    measurement = workbench.measure(shelf=True, **files())
    assert "No spot check has been drawn" in show.spot_checks(measurement).html()
    ordinary = measurement.decide(Decision.give_verdict("en:buckwheat", "ok", "gluten"))
    assert "has made anything look safer" in show.easings(ordinary).html()


def test_the_report_and_the_notebooks_give_the_bound_and_the_eased_products():
    own = files()
    day = workbench.spot(draw=60, **own).draws["at"][0][:10]
    workbench.decide([Decision.give_answer(barcode, "ok", "gluten") for barcode in (SALT, BISCUIT)], **own)
    bound = ["At most 4.9% of the demand on ok is wrong for gluten", f"drawn on {day}", "62 more readings"]
    eased = ["1 answer on the shelf"]

    workbench.report(workbench.measure(shelf=True, labels=True, **own), "out")
    shown = {Path("out/report.html").read_text(): bound + eased}
    for name, expected in (("answers", bound), ("review", eased)):
        parameters = {key: str(value) for key, value in own.items()}
        executed = papermill.execute_notebook(bundled.NOTEBOOKS / f"{name}.ipynb", None, parameters, progress_bar=False)
        shown[json.dumps([cell.get("outputs") for cell in executed["cells"]])] = expected
    for text, expected in shown.items():
        assert [words for words in expected if words not in text] == []
        assert (SALT in text, BISCUIT in text) == (False, False)
