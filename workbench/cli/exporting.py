"""The command that hands the decisions on."""

from pathlib import Path

import click

import workbench
from workbench.cli.options import PATH, command
from workbench.cli.terminal import Result
from workbench.settings import Settings


@command("export")
@click.option("--out", type=PATH, required=True, metavar="FOLDER", help="Where to write.")
@click.option(
    "--full", is_flag=True, help="Also write the app's answers and other files, and a patch for a .txt taxonomy."
)
@click.option("--before-decisions", metavar="LOG", help="Summarise only what is new since this copy of the log.")
def export(settings: Settings, out: Path, full: bool, before_decisions: str | None) -> Result:
    """Write the decisions as a taxonomy and a rules table that load on top of the originals."""
    return Result.of_files(workbench.export(out, full=full, before_decisions=before_decisions, settings=settings))
