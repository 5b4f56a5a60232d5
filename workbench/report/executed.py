"""Executed notebooks in the report's folder. Each carries a mark of its cells, by which an edit is told and kept."""

import hashlib
import json
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from workbench import notices
from workbench.errors import WorkbenchError
from workbench.files import text
from workbench.report import parameters


def check(path: Path) -> None:
    """A notebook that no report wrote is not ours to move."""
    if not path.is_file():
        return
    content = text.document(path, "utf-8")
    if '"injected-parameters"' not in content and '"workbench_cells"' not in content:
        raise WorkbenchError(f"{path} is a notebook that no report wrote. Choose another --out folder.")


def write(path: Path, notebook: dict[str, Any]) -> Path:
    if path.is_file() and _edited(path):
        names = (path.with_suffix(f".edited-{number}.ipynb") for number in count(1))
        kept = next(name for name in names if not name.exists())
        text.write(kept, text.content(path))
        notices.warn(f"{path} may have been edited, so it is kept as {kept.name}.")
    parameters.merge(notebook)
    parameters.fold(notebook)
    notebook["metadata"]["workbench_cells"] = _mark(notebook)
    return text.write(path, json.dumps(notebook, indent=1, ensure_ascii=False) + "\n")


def _edited(path: Path) -> bool:
    try:
        notebook = json.loads(text.document(path, "utf-8"))
        return bool(notebook["metadata"]["workbench_cells"] != _mark(notebook))
    except (ValueError, LookupError, TypeError):
        return True


def _mark(notebook: Mapping[str, Any]) -> str:
    """Opening, trusting or running a notebook again leaves it the same."""
    cells = [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()
