"""What had to be left out of the files."""

from typing import Any

import polars as pl

from workbench.knowledge import taxonomy_files
from workbench.settings import resolve


def lint(**settings: Any) -> pl.DataFrame:
    """`kind, where, detail`: all that had to be left out of the taxonomy."""
    chosen = resolve(**settings).with_taxonomy()
    problems = taxonomy_files.load(chosen.taxonomy, chosen.encoding).problems
    rows = [(problem.kind, problem.where, problem.detail) for problem in problems]
    return pl.DataFrame(rows, schema=dict.fromkeys(("kind", "where", "detail"), pl.String), orient="row")
