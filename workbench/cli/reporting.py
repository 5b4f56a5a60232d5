"""The command that writes the report."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import workbench
from workbench.analysis.defaults import BUDGET
from workbench.cli.options import PATH, command, count_option, families_option, queue_option, top_option
from workbench.cli.ranking import queues_result
from workbench.cli.terminal import Result
from workbench.measurement.naming import QUEUES
from workbench.settings import Settings

_ROWS_PRINTED = 10


@command("report")
@click.option("--out", type=PATH, default="report", show_default=True, metavar="FOLDER", help="Where to write.")
@queue_option(*QUEUES)
@top_option
@count_option("--budget", BUDGET, "Steps in the plan.")
@families_option
@click.option("--against", type=float, metavar="N", help="Set a proposed weight beside the present one.")
@click.option("--history", type=PATH, metavar="FILE", help="Add this run's totals to a file, and draw the trend.")
@click.option("--notebooks", type=PATH, metavar="FOLDER", help="Also run your own notebooks, and include them.")
def report(settings: Settings, out: Path, queue: str | None, top: int, budget: int, **more: Any) -> Result:
    """Measure once, run the notebooks, and write them with report.html."""
    measurement = workbench.measure(settings=settings, shelf=True, labels=True)
    queues = queues_result(measurement, queue, min(top, _ROWS_PRINTED))
    files = Result.of_files(workbench.report(measurement, out, queue, top, budget, **more))
    return replace(queues, document={**queues.document, **files.document}, parts=[*queues.parts, *files.parts])
