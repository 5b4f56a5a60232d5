"""Commands for whoever runs the servers: snapshot and audit."""

from pathlib import Path

import click

import workbench
from workbench.cli.options import PATH, command
from workbench.cli.terminal import Result
from workbench.settings import Settings


@command("snapshot")
@click.option("--out", type=PATH, required=True, metavar="FILE", help="Where to write; it ends in .parquet.")
def snapshot(settings: Settings, out: Path) -> Result:
    """Save the catalog as Parquet, to replay it offline."""
    return Result.of_files([workbench.snapshot(out, settings=settings)])


@command("audit")
def audit(settings: Settings) -> Result:
    """Check a live counter against the privacy notice. Exits with 1 if a check fails."""
    return Result.of_checks("The counter against the privacy notice", workbench.audit(settings=settings))
