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
    """The settings among a notebook's variables. What the reader sets in other cells, such as `weight`, is none."""
    cells = variables.get("In")
    if isinstance(cells, list):
        assigned = _last_assigned(cells)
        for name in sorted(assigned):
            _refuse_misspelt(name, [*_SETTINGS, *_OWN, *settings.DECLARED])
    else:
        # Outside a notebook there is no cell of settings, and `conditions` may be the caller's own variable.
        assigned = set()
        for name in sorted(variables):
            if name.rstrip("s") not in {each.rstrip("s") for each in _SETTINGS}:
                _refuse_misspelt(name, [*_SETTINGS, *_OWN])
    found = {setting: variables[name] for name, setting in _SETTINGS.items() if variables.get(name) is not None}
    # In the cell of settings, or given to papermill, any setting counts under its own name too.
    for name in assigned & settings.DECLARED.keys():
        if variables.get(name) is not None and found.setdefault(name, variables[name]) != variables[name]:
            parameter = settings.DECLARED[name].parameter
            raise UsageError(
                f"{name} and {parameter} are one setting, but they differ.", remedy=f"Set only {parameter}."
            )
    for name in ("catalog", "scans"):
        # A report left the password out of this URL, and the environment has the whole of it.
        if name in found and _without_password(os.environ.get(f"WORKBENCH_{name.upper()}", "")) == found[name]:
            del found[name]
        if settings.has_password(str(found.get(name))):
            notices.warn(f"papermill saves parameters, this password too. Give the URL in WORKBENCH_{name.upper()}.")
    return found


def _refuse_misspelt(name: str, known: Sequence[str]) -> None:
    """papermill only warns of a misspelt parameter, and the notebook would then show the wrong thing."""
    if name.startswith("_") or name in known:
        return
    by_lower_case = {each.lower(): each for each in known}
    if close := difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.8):
        raise UsageError(f"{name} is not a parameter.", remedy=f"Did you mean {by_lower_case[close[0]]}?")


def _last_assigned(cells: Sequence[str]) -> set[str]:
    """The names that our cell and papermill's set when each last ran, so that a corrected slip is forgotten."""
    declared: set[str] = set()
    injected: set[str] = set()
    for cell in cells:
        if cell.startswith(_TITLE):
            # It sets every parameter afresh. papermill's cell counts again only if it is run again, and not deleted.
            declared, injected = _assigned(cell), set()
        elif cell.startswith(_INJECTING):
            injected = _assigned(cell)
    return declared | injected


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
    if cell := _tagged(notebook, "parameters"):
        cell["metadata"].setdefault("jupyter", {})["source_hidden"] = True


def merge(notebook: dict[str, Any]) -> None:
    """Moves papermill's values into our cell. In a cell of their own, they would override whatever is edited there."""
    ours, injected = _tagged(notebook, "parameters"), _tagged(notebook, "injected-parameters")
    if not ours or not injected or not ours["source"].startswith(_TITLE):
        return
    values = _statements(injected["source"])
    source = ours["source"]
    for name, statement in _statements(source).items():
        if name in values:
            source = source.replace(f"\n{statement}", f"\n{values.pop(name)}", 1)
    notebook["cells"] = [cell for cell in notebook["cells"] if cell is not injected]
    code = "\n".join(cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    ours["source"] = "\n".join([source, *(each for name, each in values.items() if _matters(name, each, code))])


def _matters(name: str, statement: str, code: str) -> bool:
    """Whether a value that the cell of settings does not list has any effect on the notebook."""
    if name in _OWN:
        return re.search(rf"\b{name}\b", code) is not None
    return bool(ast.literal_eval(statement.partition("=")[2].strip()) != getattr(settings.Settings(), name))


def _statements(source: str) -> dict[str, str]:
    """Each plain assignment's text, by the name that it sets."""
    found = {}
    # A team may have put a line of IPython's own in the cell.
    source = re.sub(r"(?m)^[%!]", "#", source)
    for node in ast.parse(source).body:
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            found[node.targets[0].id] = ast.get_source_segment(source, node) or ""
    return found


def _tagged(notebook: Mapping[str, Any], tag: str) -> dict[str, Any] | None:
    return next((cell for cell in notebook["cells"] if tag in cell["metadata"].get("tags", ())), None)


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
