"""A notebook's parameters: the cell that declares them, and which of its variables count as settings.

`python -m workbench.report.parameters` writes that cell again in each bundled notebook, after a setting has changed.
"""

import ast
import contextlib
import difflib
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench import bundled, notices, settings
from workbench.errors import UsageError
from workbench.measurement.value import Measurement

_OWN = ("queue", "top", "budget", "against", "families", "days")
_SETTINGS = {each.parameter: name for name, each in settings.DECLARED.items() if each.parameter}
CELL = (
    "# None means the WORKBENCH_* variable, then workbench.toml, then the default. No source means the demo.\n"
    "# Parameters are saved with the notebook: give a URL with a password in WORKBENCH_CATALOG or WORKBENCH_SCANS.\n"
) + "\n".join(f"{name} = None" for name in _SETTINGS)


def of(measurement: Measurement) -> dict[str, Any]:
    """What runs a notebook again as it was, from any folder. papermill writes these down, so no password is in them."""
    found = measurement.settings.given() | {"decisions": str(measurement.settings.log_path)}
    found |= {"month": measurement.scans.months[-1]} if measurement.scans.months else {}
    for name in found.keys() & {"catalog", "scans", "decisions"}:
        found[name] = (
            _without_password(found[name]) if settings.is_url(found[name]) else str(Path(found[name]).absolute())
        )
    for name in found.keys() & {"taxonomy", "rules"}:
        found[name] = [str(Path(each).absolute()) for each in found[name]]
    found["LIVE_SCAN_WEIGHT"] = found.pop("weight")
    return {
        name: list(value) if isinstance(value, tuple) else value for name, value in found.items() if name != "format"
    }


def _without_password(url: str) -> str | None:
    bare = re.sub(r"(?<=://)([^:/@]*):.*@", lambda match: f"{match[1]}@" if match[1] else "", url)
    return None if settings.has_password(bare) else bare


def given(variables: Mapping[str, Any]) -> dict[str, Any]:
    """The settings among a notebook's variables. The reader's own variables, such as `weight`, are none."""
    cells = variables.get("In")
    if isinstance(cells, list):
        injected, declared = _assigned(cells, "# Parameters\n"), _assigned(cells, CELL[:40])
    else:
        injected, declared = set(), set(variables)
    for name in sorted(injected | declared):
        known = [*_SETTINGS, *_OWN, *(settings.DECLARED if name in injected else ())]
        # papermill only warns of a misspelt parameter, and the notebook would then show the wrong thing.
        close = difflib.get_close_matches(name.lower(), {each.lower() for each in known}, n=1, cutoff=0.8)
        own = (
            name[0] == "_"
            or name in known
            or (name not in injected and close and name.rstrip("s") == close[0].rstrip("s"))
        )
        if close and not own:
            meant = next(each for each in known if each.lower() == close[0])
            raise UsageError(f"{name} is not a parameter. Did you mean {meant}?")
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


def _assigned(cells: list[str], start: str) -> set[str]:
    """The names that are set by the cells that have been run and begin with this text."""
    names: set[str] = set()
    for cell in (cell for cell in cells if cell.startswith(start)):
        with contextlib.suppress(SyntaxError):
            nodes = ast.walk(ast.parse(cell))
            names |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return names


def declaring(source: str) -> str:
    """A parameters cell with today's settings, and its own parameters kept."""
    return "\n".join([CELL, *(line for line in source.splitlines() if line.partition(" ")[0] in _OWN)])


if __name__ == "__main__":
    for path in bundled.NOTEBOOKS.glob("*.ipynb"):
        notebook = json.loads(path.read_text(encoding="utf-8"))
        for each in (each for each in notebook["cells"] if "parameters" in each["metadata"].get("tags", ())):
            each["source"] = declaring("".join(each["source"])).splitlines(keepends=True)
        path.write_text(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
