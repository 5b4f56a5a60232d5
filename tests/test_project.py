import ast
import json
import re

import pytest

from tests.worlds import ROOT

PACKAGE = ROOT / "workbench"
LAYERS = [
    {"barcodes", "bundled", "errors", "limits", "months", "notices", "tags"},
    {"files"},
    {"settings"},
    {"sources", "knowledge"},
    {"measurement"},
    {"analysis", "tasks"},
    {"views"},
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


@pytest.mark.parametrize(
    ("library", "modules"),
    [
        ("redis", ["sources/audit.py", "sources/redis_link.py"]),
        ("psycopg", ["sources/postgres.py"]),
        ("duckdb", ["sources/replay.py"]),
        ("papermill", ["views/runner.py"]),
    ],
)
def test_each_driver_stays_in_its_place(library, modules):
    assert [module for module in MODULES if library in {name.split(".")[0] for name in imports(module)}] == modules


def test_notebooks_hold_short_calls_and_no_outputs():
    notebooks = list((ROOT / "notebooks").glob("*.ipynb"))
    assert len(notebooks) == 4
    for cell in (cell for path in notebooks for cell in json.loads(path.read_text())["cells"]):
        assert not cell.get("outputs")
        if cell["cell_type"] == "code" and "parameters" not in cell["metadata"].get("tags", ()):
            assert len("".join(cell["source"]).splitlines()) <= 4


def test_the_lock_file_names_only_the_public_index():
    assert set(re.findall(r"https?://([^/\"]+)", (ROOT / "uv.lock").read_text())) == {
        "pypi.org",
        "files.pythonhosted.org",
    }
