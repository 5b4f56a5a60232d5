"""Commands that run things: report, open, lab, snapshot and audit."""

from dataclasses import asdict, replace
from pathlib import Path

import click
import polars as pl

import workbench
from workbench.analysis.defaults import BUDGET
from workbench.cli.options import PATH, command, count_option, measure, queue_option, top_option
from workbench.cli.ranking import queues_result
from workbench.measurement.naming import QUEUES
from workbench.settings import Settings
from workbench.views import terminal
from workbench.views.terminal import Result

_port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="On 127.0.0.1; 0 picks a free one."
)
_browser_option = click.option("--browser/--no-browser", default=True, help="Whether to open a browser.")
_ROWS_PRINTED = 10


@command("report")
@click.option("--out", type=PATH, default="report", show_default=True, metavar="FOLDER", help="Where to write.")
@queue_option(*QUEUES)
@top_option
@count_option("--budget", BUDGET, "Gaps in the plan.")
def report(settings: Settings, out: Path, queue: str | None, top: int, budget: int) -> Result:
    """Measure once, run the notebooks, and write them with report.html."""
    measurement = measure(settings, shelf=True)
    queues = queues_result(measurement, queue, min(top, _ROWS_PRINTED))
    files = Result.of_files(workbench.report(measurement, out, queue, top, budget))
    return replace(queues, document={**queues.document, **files.document}, parts=[*queues.parts, *files.parts])


@command("open")
@_port_option
@_browser_option
def open_desk(settings: Settings, port: int, browser: bool) -> None:
    """Open the curator's desk."""
    from workbench.views import servers

    servers.desk(measure(settings, shelf=True), port, browser)


@command("lab")
@click.option(
    "--folder", type=PATH, default="workbench-notebooks", show_default=True, help="Your copy of the notebooks."
)
@_port_option
@_browser_option
def lab(settings: Settings, folder: Path, port: int, browser: bool) -> None:
    """Open JupyterLab on a copy of the notebooks that you may edit."""
    from workbench.views import servers

    servers.lab(settings, folder, port, browser)


@command("snapshot")
@click.option("--out", type=PATH, required=True, metavar="FILE", help="Where to write; it ends in .parquet.")
def snapshot(settings: Settings, out: Path) -> Result:
    """Save the catalog as Parquet, to replay it offline."""
    return Result.of_files([workbench.snapshot(out, **settings.given())])


@command("audit")
def audit(settings: Settings) -> None:
    """Check a live counter against the privacy notice. Exits with 1 if a check fails."""
    rows = pl.DataFrame([asdict(check) for check in workbench.audit(**settings.given())])
    terminal.show(Result({"checks": rows}, rows, [("The counter against the privacy notice", rows)]), settings.format)
    if "fail" in rows["result"]:
        raise click.exceptions.Exit(1)
