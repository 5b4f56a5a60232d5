"""Commands for whoever runs the servers: snapshot and audit."""

from dataclasses import asdict
from pathlib import Path

import click
import polars as pl

import workbench
from workbench.cli import terminal
from workbench.cli.options import PATH, command
from workbench.cli.terminal import Result
from workbench.settings import Settings


@command("snapshot")
@click.option("--out", type=PATH, required=True, metavar="FILE", help="Where to write; it ends in .parquet.")
def snapshot(settings: Settings, out: Path) -> Result:
    """Save the catalog as Parquet, to replay it offline."""
    return Result.of_files([workbench.snapshot(out, settings=settings)])


@command("audit")
def audit(settings: Settings) -> None:
    """Check a live counter against the privacy notice. Exits with 1 if a check fails."""
    rows = pl.DataFrame([asdict(check) for check in workbench.audit(settings=settings)])
    terminal.show(Result({"checks": rows}, rows, [("The counter against the privacy notice", rows)]), settings.format)
    if "fail" in rows["result"]:
        raise click.exceptions.Exit(1)
