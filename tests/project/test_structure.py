import ast
import json
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from tests.worlds import ROOT, write
from workbench.report import parameters

PACKAGE = ROOT / "workbench"
LAYERS = [
    {"barcodes", "bundled", "errors", "figures", "findings", "limits", "months", "notices"},
    {"files"},
    {"settings"},
    {"sources"},
    {"language"},
    {"reader"},
    {"knowledge"},
    {"log"},
    {"suggestions", "answers"},
    {"deciding"},
    {"measurement"},
    {"analysis", "theme"},
    {"curation"},
    {"sheets"},
    {"export"},
    {"pages"},
    {"wording"},
    {"report"},
    {"desk"},
    # The public API, which the notebooks and the commands call.
    {"__init__"},
    {"show"},
    {"cli"},
    {"__main__"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}
MODULES = sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))


def imports(module):
    for node in ast.walk(ast.parse((PACKAGE / module).read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    upward = []
    for module in MODULES:
        own = module.partition("/")[0].removesuffix(".py")
        for package, part, *_ in (f"{name}.".split(".") for name in imports(module)):
            other = part if part in LEVEL else "__init__"
            if package == "workbench" and other != own and LEVEL[other] >= max(LEVEL[own], 1):
                upward.append((module, other))
    assert upward == []


def test_no_modules_import_each_other_in_a_circle():
    files = {f"workbench.{module.removesuffix('.py').replace('/', '.')}": module for module in MODULES}
    graph = {
        name: {
            each for imported in imports(module) for each in (imported, imported.rpartition(".")[0]) if each in files
        }
        for name, module in files.items()
    }
    assert "workbench.log.kinds" in graph["workbench.log.ledger"]
    TopologicalSorter(graph).prepare()


@pytest.mark.parametrize(
    ("library", "modules"),
    [
        ("redis", ["sources/audit.py", "sources/redis_link.py"]),
        ("psycopg", ["sources/postgres.py"]),
        ("duckdb", ["sources/engine.py"]),
        ("papermill", ["report/runner.py"]),
    ],
)
def test_each_driver_stays_in_its_place(library, modules):
    assert [module for module in MODULES if library in {name.split(".")[0] for name in imports(module)}] == modules


def test_notebooks_hold_short_calls_and_no_outputs():
    notebooks = list((ROOT / "notebooks").glob("*.ipynb"))
    assert notebooks
    for cell in (cell for path in notebooks for cell in json.loads(path.read_text())["cells"]):
        assert not cell.get("outputs")
        if cell["cell_type"] == "code" and "parameters" not in cell["metadata"].get("tags", ()):
            assert len("".join(cell["source"]).splitlines()) <= 4


def test_the_lock_file_names_only_the_public_index():
    assert set(re.findall(r"https?://([^/\"]+)", (ROOT / "uv.lock").read_text())) == {
        "pypi.org",
        "files.pythonhosted.org",
    }


@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.name)
def test_a_notebook_declares_the_settings(path):
    [cell] = (cell for cell in json.loads(path.read_text())["cells"] if cell["metadata"].get("tags") == ["parameters"])
    source = "".join(cell["source"])
    assert source == parameters.declaring(source), "Run `python -m workbench.report.parameters`."


def test_tests_lie_in_folders_that_mirror_the_package():
    folders = {path.parent.name for path in (ROOT / "tests").rglob("test_*.py")} - {"project", "release"}
    assert folders <= {path.parent.name for path in PACKAGE.glob("*/__init__.py")}


def test_a_user_s_type_checker_knows_the_api(monkeypatch):
    program = """import workbench
measurement: workbench.Measurement = workbench.measure()
plan: workbench.Plan = workbench.plan(measurement)
paths = workbench.report(measurement)
workbench.mesure()
plan.unlockd
"""
    monkeypatch.setenv("MYPYPATH", str(ROOT))
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "--cache-dir", ROOT / ".mypy_cache/user"]
    found = subprocess.run([*command, write("program.py", program)], capture_output=True, text=True).stdout
    assert re.findall(r"program.py:(\d+): error", found) == ["5", "6"]


def test_the_function_report_is_not_hidden_by_its_folder():
    program = "import workbench.report.charts, workbench; assert workbench.report.__name__ == 'report'"
    subprocess.run([sys.executable, "-c", program], check=True)
