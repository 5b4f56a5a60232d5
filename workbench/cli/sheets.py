"""The command that writes a sheet."""

from pathlib import Path

import click

import workbench
from workbench.cli.options import PATH, command, families_option, queue_option
from workbench.cli.planning import measured_for_a_plan
from workbench.cli.terminal import Result
from workbench.settings import Settings
from workbench.sheets.writing import SHEET_QUEUES


@command("sheet")
@click.option("--out", type=PATH, required=True, metavar="FILE", help="Where to write: .csv or .xlsx.")
@queue_option(*SHEET_QUEUES)
@click.option(
    "--limit", type=click.IntRange(0), metavar="N", help="Rows of each queue.  [default: 50; all of a short list]"
)
@click.option("--budget", type=click.IntRange(0), metavar="N", help="Write a plan of this many steps instead.")
@families_option
def sheet(
    settings: Settings, out: Path, queue: str | None, limit: int | None, budget: int | None, families: bool
) -> Result:
    """Write a queue, or a spot check's labels, to a spreadsheet, for `decide apply` to read back."""
    if queue == "rules" or (queue == "suspects" and not settings.catalog):
        path = workbench.sheet(None, out, queue, limit, budget, families=families, settings=settings)
    elif budget is not None:
        path = workbench.sheet(measured_for_a_plan(settings), out, queue, limit, budget, families=families)
    else:
        measurement = workbench.measure(settings=settings, shelf=queue == "doubts")
        path = workbench.sheet(measurement, out, queue, limit, budget, families=families)
    return Result.of_files([path])
