"""Commands about what to work on: rank, explain, coverage and plan."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
import polars as pl

import workbench
from workbench import notices
from workbench.analysis import tables, wording
from workbench.analysis.coverage import Coverage
from workbench.analysis.defaults import BUDGET
from workbench.analysis.tables import named
from workbench.cli.options import PATH, command, count_option, queue_option
from workbench.cli.terminal import Result
from workbench.measurement.naming import GAP_QUEUES, QUEUES
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.settings import Settings

Parts = list[str | tuple[str, pl.DataFrame]]


@command("rank")
@queue_option(*QUEUES)
@count_option("--limit", 50, "Rows of each queue.")
@click.option("--only-gap", is_flag=True, help="Add the demand for which a row is the only gap.")
@click.option("--out", type=PATH, metavar="FILE", help="Also save the rows as .csv or .xlsx.")
def rank(settings: Settings, queue: str | None, limit: int, only_gap: bool, out: Path | None) -> Result:
    """Show the queues."""
    measurement = workbench.measure(settings=settings, shelf=only_gap)
    if out:
        notices.progress(f"Saved {workbench.save_queues(measurement, out, queue, limit=limit)}")
    return queues_result(measurement, queue, limit)


def queues_result(measurement: Measurement, queue: str | None, limit: int) -> Result:
    queues = {name: measurement.queue(name, limit=limit) for name in ([queue] if queue else measurement.default_queues)}
    parts = [(f"{wording.QUEUE_TITLES[name]} ({name})", named(measurement, rows)) for name, rows in queues.items()]
    return Result({"queues": queues}, tables.stacked(queues), parts, measurement)


@command("explain")
@click.argument("tag")
def explain(settings: Settings, tag: str) -> Result:
    """Say why a tag ranks where it does: its products, their labels, its neighbours and its relatives."""
    measurement = workbench.measure(settings=settings)
    found = workbench.explain(measurement, tag)
    doubt = pl.when("guessed").then(pl.lit("?")).otherwise(pl.lit(""))
    marked = pl.format("{}«{}»{}{}", "before", "word", doubt, "after")
    products = found.products.with_columns(label=pl.when(pl.col("word") != "").then(marked).otherwise("after"))
    products = products.drop("before", "word", "after", "guessed")
    parts: Parts = [
        wording.STATES[found.state],
        ("Where it ranks", named(measurement, found.rows)),
        ("The products behind it", products),
        ("Its neighbours", named(measurement, found.neighbours)),
    ]
    document: dict[str, Any] = vars(found) | {"products": products}
    if found.ingredient:
        parts += [f"Stored as {some(found.spellings, 10) or 'nothing'}.", ("Its relatives", found.relatives)]
    elif found.state != "all":
        from workbench.suggestions import Suggester  # It imports SciPy, which `rank` need not pay for.

        suggestions = [asdict(each) for each in Suggester(measurement.knowledge.taxonomy).suggest(tag)]
        parts.append(("Where it may belong", pl.DataFrame(suggestions)))
        document["suggestions"] = suggestions
        if found.variants:
            parts.append(
                ("Spelling variants, which `decide` covers with --also", pl.DataFrame({"tag": found.variants}))
            )
    return Result(document, products.with_columns(queue=pl.lit(found.state)), parts, measurement)


@command("coverage")
@click.option("--before-taxonomy", multiple=True, metavar="FILE|FOLDER", help="Compare with this taxonomy.")
@click.option("--before-rules", multiple=True, metavar="FILE|FOLDER", help="Compare with these rules.")
@click.option("--before-decisions", metavar="FILE", help="Compare with this log.")
def coverage(
    settings: Settings, before_taxonomy: Sequence[str], before_rules: Sequence[str], before_decisions: str | None
) -> Result:
    """Say where every lookup went. With a --before flag, say what the curators' work has changed."""
    measurement = workbench.measure(settings=settings)
    found, conditions = workbench.coverage(measurement), workbench.coverage_by_condition(measurement)
    rows = pl.DataFrame({"bucket": list(found.buckets), "lookups": list(found.buckets.values())})
    rows = rows.with_columns(share=pl.col("lookups") / max(found.lookups, 1))
    rows = rows.hstack(
        [pl.Series(f"scored for {name}", list(own.buckets.values())) for name, own in conditions.items()]
    )
    document = _covered(found) | {"conditions": {name: _covered(own) for name, own in conditions.items()}}
    parts: Parts = [wording.coverage(found), ("Where the lookups went", rows)]
    if before_taxonomy or before_rules or before_decisions:
        change = workbench.compare_coverage(
            measurement,
            before_taxonomy=before_taxonomy or None,
            before_rules=before_rules or None,
            before_decisions=before_decisions,
        )
        document |= {"before": _covered(change.before)} | {
            name: getattr(change, name) for name in ("gained", "lost", "moves", "reasons")
        }
        rows = rows.with_columns(before=pl.Series(list(change.before.buckets.values())))
        why = named(measurement, change.reasons.group_by("change", maintain_order=True).head(10))
        parts += [wording.change(change), ("Lookups that moved", change.moves), ("The gaps that closed or opened", why)]
    return Result(document, rows, parts, measurement)


def _covered(found: Coverage) -> dict[str, Any]:
    return {"lookups": found.lookups, "share": found.share, "buckets": found.buckets}


@command("plan")
@count_option("--budget", BUDGET, "How many gaps can be closed.")
@queue_option(*GAP_QUEUES)
def plan(settings: Settings, budget: int, queue: str | None) -> Result:
    """Choose the gaps that complete the most demand."""
    measurement = workbench.measure(settings=settings, shelf=True)
    found = workbench.plan(measurement, budget, queue)
    parts: Parts = [wording.plan(found), ("The plan", named(measurement, found.steps)), wording.plan_notes(found)]
    return Result(vars(found) | {"notes": wording.plan_notes(found)}, found.steps, parts, measurement)
