"""The command that writes a sheet."""

from pathlib import Path

import click

import workbench
from workbench.cli.options import PATH, command, families_option, queue_option
from workbench.cli.terminal import Result
from workbench.measurement.naming import GAP_QUEUES
from workbench.settings import Settings


@command("sheet")
@click.option("--out", type=PATH, required=True, metavar="FILE", help="Where to write: .csv or .xlsx.")
@queue_option(*GAP_QUEUES)
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Rows of each queue.  [default: 50]")
@click.option("--budget", type=click.IntRange(0), metavar="N", help="Write a plan of this many steps instead.")
@families_option
def sheet(
    settings: Settings, out: Path, queue: str | None, limit: int | None, budget: int | None, families: bool
) -> Result:
    """Write gaps to a spreadsheet, for `decide apply` to read back."""
    measurement = workbench.measure(settings=settings, shelf=budget is not None)
    return Result.of_files([workbench.sheet(measurement, out, queue, limit, budget, families=families)])
