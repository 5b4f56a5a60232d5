"""The report as a product meeting reads it, and its notebooks as an analyst keeps them."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import workbench
from tests.report.pages import demo_that_advises_a_raise
from tests.worlds import TINY, write


def test_the_first_screen_says_what_to_do_on_a_laptop_a_phone_and_paper(page, accessible):
    demo = demo_that_advises_a_raise()
    address = workbench.report(demo, "out", against=10)[-1].resolve().as_uri()
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(address)
    opening = page.locator("header")
    assert opening.bounding_box()["height"] < 800
    for words in ("the proposed 10.", "What the app answers", "Next for curators.", *demo.conditions):
        assert words in opening.inner_text()
    assert workbench.weight_advice(demo).action == "raise" and page.locator("h1").inner_text().startswith("Raise")
    assert not any(name.startswith("en:") for name in page.locator('[data-queue="unscored"] td.name').all_inner_texts())
    accessible(page)

    page.locator("#weight").fill("7")
    sent = page.evaluate("location.href")
    page.goto("about:blank")
    page.goto(sent)
    assert page.locator("#weight").input_value() == "7"
    assert (
        page.locator("[data-queue] tbody tr").first.get_attribute("data-tag")
        == demo.for_saving().queue("unnamed", 7)["tag"][0]
    )

    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 8
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert max(page.locator("tr").evaluate_all("rows => rows.map(row => row.offsetHeight)")) < 300
    accessible(page)


def test_notebooks_read_untrusted_keep_an_edit_and_run_again_by_hand():
    measurement = workbench.measure(shelf=True, weight=10, **TINY)
    *notebooks, _ = workbench.report(measurement, "out")
    for path in notebooks:
        for cell in nbformat.read(path, 4).cells:
            shown = [output.get("data", {}) for output in cell.get("outputs", ())]
            pages = [each["text/html"] for each in shown if "text/html" in each]
            assert not any(re.search("<(style|script|svg)", each) for each in pages), path
            assert not any("widget-view" in kind for each in shown for kind in each), path
            assert "injected-parameters" not in cell.metadata.get("tags", ())
            if "parameters" in cell.metadata.get("tags", ()):
                assert cell.metadata.jupyter.source_hidden and "LIVE_SCAN_WEIGHT = 10\n" in cell.source

    edited = nbformat.read("out/plan.ipynb", 4)
    edited.cells.append(new_markdown_cell("Ask about oats."))
    nbformat.write(edited, "out/plan.ipynb")
    for _ in range(2):
        workbench.report(measurement, "out")
    assert [path.name for path in Path("out").glob("*.edited-*")] == ["plan.edited-1.ipynb"]
    assert "Ask about oats." in Path("out/plan.edited-1.ipynb").read_text()

    # An edit of the settings holds, since no other cell overrides it.
    queues = Path("out/queues.ipynb")
    queues.write_text(queues.read_text().replace("LIVE_SCAN_WEIGHT = 10", "LIVE_SCAN_WEIGHT = 0"))
    subprocess.run([sys.executable, "-m", "papermill", "queues.ipynb", "again.ipynb"], cwd="out", check=True)
    again = nbformat.read("out/again.ipynb", 4)
    [slider] = (cell.outputs[0].data for cell in again.cells if cell.source.startswith("show.queues("))
    assert set(slider) == {"text/html", "text/plain"} and "▲ 1" in slider["text/html"]


def test_a_team_s_notebook_gets_the_measurement_and_no_password(postgres, redis_url, monkeypatch, page):
    monkeypatch.setenv("WORKBENCH_CATALOG", postgres.replace("admin@", "admin:hunter2@"))
    monkeypatch.setenv("PGPASSWORD", "hunter2")
    measurement = workbench.measure(shelf=True, **TINY)
    program = """import os
from workbench import show
print("First:", show.measure(globals()).queue("unnamed")["tag"][0])
print("Secrets:", sum("hunter" + "2" in value for value in os.environ.values()))"""
    prose = new_markdown_cell("Our **own** question <script>document.title = 'run'</script>")
    write("team/ours.ipynb", nbformat.writes(new_notebook(cells=[prose, new_code_cell(program)])))
    page.goto(workbench.report(measurement, "out", notebooks="team")[-1].resolve().as_uri())
    ours = page.locator("#notebook-1")
    assert "First: en:aquafaba\nSecrets: 0" in ours.inner_text() and ours.locator("strong").inner_text() == "own"
    assert ours.locator("script").count() == 0

    before = Path("out/report.html").read_bytes()
    write("team/ours.ipynb", nbformat.writes(new_notebook(cells=[new_code_cell("1 / 0")])))
    with pytest.raises(workbench.WorkbenchError, match=r"ours\.ipynb stopped with ZeroDivisionError"):
        workbench.report(measurement, "out", notebooks="team")
    assert Path("out/report.html").read_bytes() == before
