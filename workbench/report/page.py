"""The report: the notebooks run on one measurement, and their sections gathered into one file that works offline."""

import base64
import hashlib
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench import months, notices, theme
from workbench.analysis import wording
from workbench.analysis.defaults import BUDGET, TOP
from workbench.errors import WorkbenchError
from workbench.files import text
from workbench.measurement import handover
from workbench.measurement.value import Measurement
from workbench.report import markup, queue_sections
from workbench.settings import checked_count, is_url

_ORDER = (
    "queues",
    "map",
    "backtest",
    "comparison",
    "meaning",
    "fragility",
    "coverage",
    "plan",
    "products",
    "neighbours",
    "sources",
)


def report(
    measurement: Measurement, out: str | Path = "report", queue: str | None = None, top: int = TOP, budget: int = BUDGET
) -> list[Path]:
    """Write the executed notebooks and report.html into a folder, and return their paths. It needs the shelf."""
    from workbench.report import runner

    out = Path(out)
    measurement.shelf.stocked()
    for name in [queue] if queue else ():
        measurement.queue(name, limit=0)  # Refuses an unknown queue before any kernel starts.
    parameters = _parameters(measurement) | {
        "queue": queue,
        "top": checked_count("top", top, 1),
        "budget": checked_count("budget", budget),
    }
    names = ["queues.ipynb", *([] if queue == "products" else ["weight.ipynb"]), "plan.ipynb"]
    for path in (out / name for name in names):
        if path.is_file() and '"injected-parameters"' not in text.document(path, "utf-8"):
            raise WorkbenchError(f"{path} is a notebook that no report wrote. Choose another --out folder.")
    sections: dict[str, str] = {}
    # Nothing of an earlier report is replaced until every notebook has run.
    with tempfile.TemporaryDirectory(prefix="workbench-") as scratch, handover.offering(measurement) as environment:
        for step, name in enumerate(names, 1):
            notices.progress(f"Running {name} ({step} of {len(names)})")
            outputs = runner.run(name, Path(scratch, name), parameters, environment)
            sections |= {
                found["name"]: found["html"] for output in outputs if (found := output.get(markup.SECTION_TYPE))
            }
        written = [text.write(out / name, text.document(Path(scratch, name), "utf-8")) for name in names]
    return [*written, text.write(out / "report.html", page(measurement, sections))]


def page(measurement: Measurement, sections: Mapping[str, str]) -> str:
    script = Path(__file__).with_name("slider.js").read_text(encoding="utf-8") if "queues" in sections else ""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    dated = f"Curation report of {months.today()}. {wording.expiry(measurement.scans)}"
    opening = sections.get("finding") or queue_sections.banners(measurement)
    body = "".join(f'<section id="{name}">{sections[name]}</section>\n' for name in _ORDER if sections.get(name))
    return f"""<!doctype html>
<html lang="en" style="color-scheme: light dark; background: light-dark(#ffffff, #16191d)">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<link rel="icon" href="data:,">
<title>Curation report, {months.today()}</title>
<style>{theme.CSS}</style>
</head>
<body class="wb">
<header>{markup.tag("p", dated, "note")}{opening}</header>
{body}<script>{script}</script>
</body>
</html>
"""


def _parameters(measurement: Measurement) -> dict[str, Any]:
    """What a reader needs to run a notebook again. papermill writes parameters down, so no URL is among them."""
    given = measurement.settings.given()
    given["LIVE_SCAN_WEIGHT"] = given.pop("weight")
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in given.items()
        if not is_url(str(value))
    }
