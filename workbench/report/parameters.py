"""A notebook's parameters: the cell that declares them, and which of its variables count as settings.

`python -m workbench.report.parameters` writes that cell again in each bundled notebook, after a setting has changed.
"""

import ast
import difflib
import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from workbench import bundled, notices, settings
from workbench.errors import UsageError
from workbench.measurement.value import Measurement

_OWN = ("queue", "top", "budget", "against", "families", "days")
_SETTINGS = {each.parameter: name for name, each in settings.DECLARED.items() if each.parameter}
# The cell is folded, and shows only this line.
_TITLE = "# Settings: click to see or change them."
_DEFAULTS = "# None means the WORKBENCH_* variable, then workbench.toml, then the default. No source means the demo."
_PASSWORDS = (
    "# Parameters are saved with the notebook: give a URL with a password in WORKBENCH_CATALOG or WORKBENCH_SCANS."
)
CELL = "\n".join([_TITLE, _DEFAULTS, _PASSWORDS, *(f"{name} = None" for name in _SETTINGS)])
# How papermill's own cell begins.
_INJECTING = "# Parameters\n"


def of(measurement: Measurement) -> dict[str, Any]:
    """What runs a notebook again as it was, from any folder. papermill writes these down, so no password is in them."""
    found = measurement.settings.given() | {"decisions": str(measurement.settings.log_path)}
    if measurement.scans.months:
        found["month"] = measurement.scans.months[-1]
    found["LIVE_SCAN_WEIGHT"] = found.pop("weight")
    del found["format"]
    for name, value in found.items():
        if name in ("catalog", "scans") and settings.is_url(value):
            found[name] = _without_password(value)
        elif name in ("catalog", "scans", "decisions"):
            found[name] = str(Path(value).absolute())
        elif name in ("taxonomy", "rules"):
            found[name] = [str(Path(each).absolute()) for each in value]
        elif isinstance(value, tuple):
            found[name] = list(value)
    return found


def _without_password(url: str) -> str | None:
    bare = re.sub(r"(?<=://)([^:/@]*):.*@", r"\1@", url).replace("://@", "://")
    return None if settings.has_password(bare) else bare


def given(variables: Mapping[str, Any]) -> dict[str, Any]:
    """The settings among a notebook's variables. The reader's own variables, such as `weight`, are none."""
    cells = variables.get("In")
    if isinstance(cells, list):
        declared, injected = _last_assigned(cells)
    else:
        declared, injected = set(variables), set()
    for name in sorted(declared | injected):
        _refuse_misspelt(name, is_injected=name in injected)
    # Given to papermill, any setting counts under its own name.
    names = {name: name for name in injected & settings.DECLARED.keys()} | _SETTINGS
    found = {setting: variables[name] for name, setting in names.items() if variables.get(name) is not None}
    for name in ("catalog", "scans"):
        # A report left the password out of this URL, and the environment has the whole of it.
        if name in found and _without_password(os.environ.get(f"WORKBENCH_{name.upper()}", "")) == found[name]:
            del found[name]
        if settings.has_password(str(found.get(name))):
            notices.warn(f"papermill saves parameters, this password too. Give the URL in WORKBENCH_{name.upper()}.")
    return found


def _refuse_misspelt(name: str, is_injected: bool) -> None:
    """papermill only warns of a misspelt parameter, and the notebook would then show the wrong thing."""
    known = [*_SETTINGS, *_OWN]
    if is_injected:
        known += settings.DECLARED
    if name.startswith("_") or name in known:
        return
    by_lower_case = {each.lower(): each for each in known}
    close = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.8)
    if not close:
        return
    meant = by_lower_case[close[0]]
    # A reader may well have `conditions` of their own, beside our `condition`.
    if not is_injected and name.rstrip("s") == meant.rstrip("s"):
        return
    raise UsageError(f"{name} is not a parameter. Did you mean {meant}?")


def _last_assigned(cells: Sequence[str]) -> tuple[set[str], set[str]]:
    """The names that our cell and papermill's set when each last ran, so that a corrected slip is forgotten."""
    declared: set[str] = set()
    injected: set[str] = set()
    for cell in cells:
        if cell.startswith(_TITLE):
            # It sets every parameter afresh. papermill's cell counts again only if it is run again, and not deleted.
            declared, injected = _assigned(cell), set()
        elif cell.startswith(_INJECTING):
            injected = _assigned(cell)
    return declared, injected


def _assigned(cell: str) -> set[str]:
    try:
        nodes = ast.walk(ast.parse(cell))
    except SyntaxError:
        return set()
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def declaring(source: str) -> str:
    """A parameters cell with today's settings, and its own parameters kept."""
    return "\n".join([CELL, *(line for line in source.splitlines() if line.partition(" ")[0] in _OWN)])


def fold(notebook: Mapping[str, Any]) -> None:
    """So that a notebook opens on its question, and not on a list of settings."""
    for cell in notebook["cells"]:
        if {"parameters", "injected-parameters"} & set(cell["metadata"].get("tags", ())):
            cell["metadata"].setdefault("jupyter", {})["source_hidden"] = True


def _rewrite(path: Path) -> None:
    notebook = json.loads(path.read_text(encoding="utf-8"))
    for cell in notebook["cells"]:
        if "parameters" in cell["metadata"].get("tags", ()):
            cell["source"] = declaring("".join(cell["source"])).splitlines(keepends=True)
    fold(notebook)
    path.write_text(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    for bundled_notebook in bundled.NOTEBOOKS.glob("*.ipynb"):
        _rewrite(bundled_notebook)
