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

_COLUMNS: dict[str, Any] = {
    "id": pl.String,
    "action": pl.String,
    "confidence": pl.Float64,
    "reason": pl.String,
    "warnings": pl.List(pl.String),
    "parts": pl.List(pl.String),
    "traces": pl.Boolean,
}


@command("suggest")
@click.argument("tags", nargs=-1, metavar="[TAG]...")
@click.option("--from", "source", type=PATH, metavar="FILE", help="A file with a tag on each line.")
@count_option("--limit", 5, "Suggestions for each tag.", least=1)
def suggest(settings: Settings, tags: tuple[str, ...], source: Path | None, limit: int) -> Result:
    """Suggest where unknown words belong in the taxonomy."""
    if not tags and not source:
        raise UsageError("Give one or more tags, or a file of them with --from.")
    wanted = [text.typed(tag, "A tag") for tag in tags]
    if source:
        wanted += [line.strip() for line in text.lines(source, settings.encoding) if line.strip()]
    found = workbench.suggest(wanted, limit, settings=settings)
    by_tag = {tag: [asdict(each) for each in own] for tag, own in found.items()}
    rows = [{"tag": tag, **each} for tag, own in by_tag.items() for each in own]
    tables = [(tag, suggestions_table(own)) for tag, own in by_tag.items()]
    return Result({"suggestions": by_tag}, pl.DataFrame(rows, schema={"tag": pl.String, **_COLUMNS}), tables)


def suggestions_table(suggestions: list[dict[str, Any]]) -> pl.DataFrame:
    """For the screen. A split shows all its parts where the others have their id."""
    parts = pl.col("parts").list.join(" ")
    return (
        pl.DataFrame(suggestions, schema=_COLUMNS)
        .with_columns(
            id=pl.when(parts != "").then(parts).otherwise("id"),
            action=pl.when("traces").then(pl.lit("split --traces")).otherwise("action"),
        )
        .drop("parts", "traces")
    )
