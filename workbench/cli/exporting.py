"""Commands about the files that the app loads: export and lint."""

from pathlib import Path

import click

import workbench
from workbench.cli.options import PATH, command
from workbench.cli.terminal import Result
from workbench.settings import Settings


@command("export")
@click.option("--out", type=PATH, required=True, metavar="FOLDER", help="Where to write.")
def export(settings: Settings, out: Path) -> Result:
    """Write the decisions as a taxonomy and a rules table that load on top of the originals."""
    return Result.of_files(workbench.export(out, settings=settings))


@command("lint")
def lint(settings: Settings) -> Result:
    """List the taxonomy's unknown parents, cycles and shared names."""
    problems = workbench.lint(settings=settings)
    return Result({"problems": problems}, problems, [("Left out of the taxonomy", problems)])
