"""The jobs that need no measurement. Their keywords are the settings, as for `measure`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from workbench import months, notices
from workbench.errors import UsageError, WorkbenchError
from workbench.files import text
from workbench.knowledge import curation, log, state, taxonomy_files
from workbench.knowledge import export as exporting
from workbench.knowledge.decisions import Decision
from workbench.settings import Settings, checked_count, is_url, resolve
from workbench.sources import connect

if TYPE_CHECKING:
    from workbench.knowledge.suggestions import Suggestion
    from workbench.sources.audit import Check


def suggest(tags: Iterable[str], limit: int = 5, **settings: Any) -> "dict[str, list[Suggestion]]":
    """For each unknown word, where in the taxonomy it may belong, best first. Nothing is applied."""
    from workbench.knowledge.suggestions import Suggester

    limit = checked_count("limit", limit)
    suggester = Suggester(state.load(_with_taxonomy(settings)).taxonomy)
    return {tag: suggester.suggest(tag, limit) for tag in ([tags] if isinstance(tags, str) else tags)}


def lint(**settings: Any) -> pl.DataFrame:
    """`kind, where, detail`: all that had to be left out of the taxonomy."""
    chosen = _with_taxonomy(settings)
    problems = taxonomy_files.load(chosen.taxonomy, chosen.encoding).problems
    rows = [(problem.kind, problem.where, problem.detail) for problem in problems]
    return pl.DataFrame(rows, schema=dict.fromkeys(("kind", "where", "detail"), pl.String), orient="row")


def decide(decision: Decision, **settings: Any) -> Decision:
    """Check a decision and save it to the log. Returns it as saved."""
    chosen = resolve(**settings)
    return curation.save(state.load(chosen), chosen, decision).history[-1]


def undo(decision_id: str | None = None, **settings: Any) -> Decision:
    """Take back a decision, by default this curator's latest. Returns the one taken back."""
    chosen = resolve(**settings)
    return curation.undo(state.load(chosen), chosen, decision_id)[1]


def decisions(**settings: Any) -> list[Decision]:
    """The decisions that stand, oldest first."""
    return log.standing(log.read(resolve(**settings).log_path))


def export(out: str | Path, **settings: Any) -> list[Path]:
    """Write the decisions as taxonomy.json, rules.csv and summary.md, which load on top of the originals."""
    chosen = _with_taxonomy(settings)
    return exporting.write(state.load(chosen), chosen, Path(out))


def snapshot(out: str | Path, **settings: Any) -> Path:
    """Save the whole catalog as one Parquet file that replays to the same results. It holds no lookups."""
    chosen, path = resolve(**settings), Path(out)
    if path.suffix.lower() != ".parquet":
        raise UsageError(f"A snapshot is a Parquet file, so {path} must end in .parquet.")
    if chosen.catalog and not is_url(chosen.catalog) and Path(chosen.catalog).resolve() == path.resolve():
        raise WorkbenchError(f"{path} is the catalog itself, and would lose its other columns. Choose another --out.")
    catalog = connect.catalog(chosen)
    with text.replacing(path) as draft:
        catalog.snapshot(draft)
    if chosen.country:
        # Without the other countries' rows, coverage would call their lookups absent.
        notices.warn(f"A snapshot holds every country, not only {chosen.country}. Give --country when you replay it.")
    return path


def audit(**settings: Any) -> "list[Check]":
    """Check a live counter against the privacy notice. It only reads."""
    from workbench.sources.audit import run

    chosen = resolve(**settings)
    if not chosen.scans or not is_url(chosen.scans):
        raise UsageError("The audit checks a live counter. Give --scans redis://host:port, or set WORKBENCH_SCANS.")
    checks = run(chosen.scans, chosen.month or months.current(), chosen.scans_timeout)
    if chosen.require_scans and checks[0].name == "connection":
        raise WorkbenchError(checks[0].detail)
    return checks


def _with_taxonomy(settings: dict[str, Any]) -> Settings:
    chosen = resolve(**settings)
    if not chosen.taxonomy:
        raise UsageError("This needs a taxonomy. Add --taxonomy.")
    return chosen
