"""The command that writes the report."""

from dataclasses import replace
from pathlib import Path

import click

import workbench
from workbench.analysis.defaults import BUDGET
from workbench.cli.options import PATH, command, count_option, queue_option, top_option
from workbench.cli.ranking import queues_result
from workbench.cli.terminal import Result
from workbench.measurement.naming import QUEUES
from workbench.settings import Settings

_ROWS_PRINTED = 10


@command("report")
@click.option("--out", type=PATH, default="report", show_default=True, metavar="FOLDER", help="Where to write.")
@queue_option(*QUEUES)
@top_option
@count_option("--budget", BUDGET, "Gaps in the plan.")
def report(settings: Settings, out: Path, queue: str | None, top: int, budget: int) -> Result:
    """Measure once, run the notebooks, and write them with report.html."""
    measurement = workbench.measure(settings=settings, shelf=True)
    queues = queues_result(measurement, queue, min(top, _ROWS_PRINTED))
    files = Result.of_files(workbench.report(measurement, out, queue, top, budget))
    return replace(queues, document={**queues.document, **files.document}, parts=[*queues.parts, *files.parts])
