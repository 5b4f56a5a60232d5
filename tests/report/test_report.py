import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import workbench
from tests import servers
from tests.worlds import LAST, ROOT, THIS, TINY, World, flags, load, product, write
from workbench import months, show

# With no language prefix, a tag is kept as it is spelt.
HOSTILE = [
    '</script><script>document.title="run"</script>',
    '"><img src=x onerror="document.title=\'run\'">',
    "<!--",
]


def shown(page, queue):
    return page.locator(f'[data-queue="{queue}"] tbody tr').evaluate_all("rows => rows.map(row => row.dataset.tag)")


def test_the_demo_s_report_reranks_like_the_library_with_no_network(cli, page):
    run = cli("report", out="out")
    assert run.code == 0 and "allulose" in run.out and "report.html" in run.out and "(5 of 5)" in run.err
    page.goto(Path("out/report.html").resolve().as_uri())
    assert "2026-10-01" in page.locator("#sources").inner_text()
    demo = workbench.measure().for_saving()
    for step in (0, 11, 25, 31, 51):
        page.locator("#weight-slider").fill(str(step))
        weight = float(page.locator("#weight").input_value())
        for queue in ("unnamed", "unscored"):
            assert shown(page, queue) == demo.queue(queue, weight, 25)["tag"].to_list()
    for weight in [*workbench.weight_map(demo).changes["weight"], 1e-9, 1e30]:
        page.locator("#weight").fill(repr(weight))
        assert shown(page, "unnamed") == demo.queue("unnamed", weight, 25)["tag"].to_list()
    page.locator("#weight").fill("0")
    first = demo.queue("unnamed", 0, 1).row(0, named=True)
    usual = demo.queue("unnamed", 100, None).filter(tag=first["tag"])["rank"].item()
    row = page.locator('[data-queue="unnamed"] tbody tr').first
    assert (row.locator(".move").inner_text(), row.locator(".score").inner_text().lstrip("≈")) == (
        f"▲ {usual - 1}",
        f"{first['seed']:,}",
    )
    assert len(json.loads(page.locator("#queue-data").text_content())["queues"]["unnamed"]) < 100


def test_tags_stay_text_and_ties_are_exact(page):
    products = [product(1000 + n, [tag], seed) for n, (tag, seed) in enumerate(zip(HOSTILE, (3, 0, 3), strict=True))]
    measurement = World(products, [(LAST, 1001, 15), (THIS, 1001, 15)]).measure()
    page.goto(workbench.report(measurement, "out", queue="unnamed")[-1].resolve().as_uri())
    page.locator("#weight").fill("0.1")
    assert shown(page, "unnamed") == measurement.queue("unnamed", 0.1)["tag"].to_list() == sorted(HOSTILE)
    assert page.locator("img").count() == 0 and page.locator("script").count() == 2 and page.title() != "run"
    assert page.locator('[data-queue="unscored"]').count() == 0


def test_nothing_saved_holds_a_barcode_or_a_password(postgres, database, tmp_path):
    """A full run on live servers, then a search of its folder, its home and its temporary folder."""
    planted = ["7613035974685", "4099200179193", "8718265591425"]
    load(
        postgres,
        [
            product(planted[0], ["en:sugr", "en:oat"], 5, product_name="Known"),
            product(planted[1], ["en:oat"], status="withheld"),
        ],
    )
    database.execute("drop role if exists planted; create role planted superuser login password 'pg-hunter2'")
    with servers.redis_server("--requirepass", "redis-hunter2") as url, tempfile.TemporaryDirectory() as scratch:
        counter = url.replace("//", "//:redis-hunter2@")
        assert all(workbench.ScanCounter(counter).count(barcode) for barcode in planted * 3)
        settings = TINY | {"catalog": postgres.replace("admin@", "planted:pg-hunter2@"), "scans": counter}
        homes = {"HOME": str(tmp_path / "home"), "TMPDIR": scratch}
        for command in (
            "decide ignore en:sugr",
            "report --out report",
            "report --queue products --out products",
            "export --out export",
        ):
            subprocess.run(
                [sys.executable, "-m", "workbench", *command.split(), *flags(settings)],
                env=os.environ | homes,
                check=True,
            )
        variables = homes | {f"WORKBENCH_{name.upper()}": str(value) for name, value in settings.items()}
        subprocess.run(
            [sys.executable, "-m", "papermill", ROOT / "notebooks/desk.ipynb", "desk.ipynb"],
            env=os.environ | variables,
            check=True,
        )
        saved = {
            path: path.read_bytes()
            for folder in (tmp_path, Path(scratch))
            for path in folder.rglob("*")
            if path.is_file()
        }
    assert (
        f"9 lookups in {' and '.join(months.window(months.current()))}".encode()
        in saved[tmp_path / "report/report.html"]
    )
    assert {"queues.ipynb", "weight.ipynb", "plan.ipynb", "desk.ipynb"} <= {path.name for path in saved}
    assert [
        path for path, content in saved.items() for secret in [*planted, "hunter2"] if secret.encode() in content
    ] == []


def test_a_bare_catalog_and_a_dead_counter_still_give_a_report(cli):
    assert cli("report", catalog=TINY["catalog"], scans=f"redis://127.0.0.1:{servers.free_port()}").code == 0
    report = Path("report/report.html").read_text()
    assert "Every tag that counts" in report and "cannot connect to Redis" in report


def test_a_report_does_not_overwrite_a_user_s_notebook(tiny):
    own = write("mine/queues.ipynb", (ROOT / "notebooks/queues.ipynb").read_bytes())
    with pytest.raises(workbench.WorkbenchError, match="no report wrote"):
        workbench.report(tiny, "mine")
    assert own.read_bytes() == (ROOT / "notebooks/queues.ipynb").read_bytes()


@pytest.mark.parametrize("name", ["queues", "weight", "plan", "answers", "review", "desk"])
def test_a_notebook_runs_under_plain_papermill(name):
    parameters = [word for key, value in (TINY | {"LIVE_SCAN_WEIGHT": 10}).items() for word in ("-p", key, str(value))]
    subprocess.run(
        [sys.executable, "-m", "papermill", ROOT / f"notebooks/{name}.ipynb", "out.ipynb", *parameters], check=True
    )
    expected = {
        "queues": "≈3,000",
        "weight": ">301<",
        "plan": "Of 51",
        "answers": "What the ok answers rest on",
        "review": "checks pass",
        "desk": "widget-view",
    }
    assert expected[name] in Path("out.ipynb").read_text()


@pytest.mark.parametrize(
    "parameters", [{"LIVE_SCAN_WIEGHT": 1}, {"catalogue": "x"}, {"LIVE_SCAN_WEIGHT": float("nan")}, {"month": 202609}]
)
def test_a_notebook_refuses_a_misspelt_or_invalid_parameter(parameters):
    with pytest.raises(workbench.UsageError):
        show.measure(parameters)


def test_the_slider_reranks_without_a_query():
    catalog = write("products.csv", TINY["catalog"].read_bytes())
    explorer = show.queues(workbench.measure(shelf=True, **TINY | {"catalog": catalog}), "unnamed")
    catalog.unlink()
    (slider, typed), tables = explorer.children[0].children, explorer.children[1]
    assert tables.value.index("en:aquafaba") < tables.value.index("en:sugr")
    slider.value = 0
    assert (
        explorer.weight == 0
        and tables.value.index("en:sugr") < tables.value.index("en:aquafaba")
        and "▲ 1" in tables.value
    )
    typed.value = 87.5
    assert (explorer.weight, slider.value) == (87.5, 80) and "3,088" in tables.value


def test_a_wheel_runs_the_report_outside_the_checkout(tmp_path):
    uv = [sys.executable, "-m", "uv"]
    subprocess.run([*uv, "build", "--quiet", "--out-dir", "dist", ROOT], check=True)
    shutil.unpack_archive(next(Path("dist").glob("*.whl")), "site", "zip")
    installed = set(Path("site").rglob("*"))
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "PYTHONDONTWRITEBYTECODE": "1"}
    for command in ("decide ignore en:allulose", "report"):
        subprocess.run([sys.executable, "-m", "workbench", *command.split()], env=environment, check=True)
    assert "site/workbench/_bundled" in Path("report/queues.ipynb").read_text()
    assert "en:allulose" not in Path("report/report.html").read_text()
    assert set(Path("site").rglob("*")) == installed
