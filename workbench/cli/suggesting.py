"""The command that suggests where words belong."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
import polars as pl

import workbench
from workbench.cli.options import PATH, command, count_option
from workbench.cli.terminal import Result
from workbench.errors import UsageError
from workbench.files import text
from workbench.settings import Settings


@command("suggest")
@click.argument("tags", nargs=-1, metavar="[TAG]...")
@click.option("--from", "source", type=PATH, metavar="FILE", help="A file with a tag on each line.")
@count_option("--limit", 5, "Suggestions for each tag.", least=1)
def suggest(settings: Settings, tags: tuple[str, ...], source: Path | None, limit: int) -> Result:
    """Suggest where unknown words belong in the taxonomy."""
    if not tags and not source:
        raise UsageError("Give one or more tags, or a file of them with --from.")
    wanted = [*tags, *(filter(None, map(str.strip, text.lines(source, settings.encoding))) if source else ())]
    for tag in filter(text.has_bad_byte, wanted):
        raise text.undecodable(str(source or "The command line"), tag)
    found = {
        tag: [asdict(each) for each in own] for tag, own in workbench.suggest(wanted, limit, settings=settings).items()
    }
    schema: dict[str, Any] = {
        "tag": pl.String,
        "id": pl.String,
        "action": pl.String,
        "confidence": pl.Float64,
        "reason": pl.String,
        "warnings": pl.List(pl.String),
    }
    rows = pl.DataFrame([{"tag": tag, **each} for tag, own in found.items() for each in own], schema=schema)
    return Result(
        {"suggestions": found},
        rows,
        [(tag, pl.DataFrame(own, schema=list(schema.items())[1:])) for tag, own in found.items()],
    )
