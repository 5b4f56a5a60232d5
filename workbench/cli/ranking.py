"""Commands about what to work on: rank, explain, coverage and plan."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
import polars as pl

import workbench
from workbench import figures, notices
from workbench.analysis.answer_shares import answer_shares
from workbench.analysis.coverage import Coverage
from workbench.analysis.defaults import BUDGET
from workbench.analysis.names import labels, named, with_suspects
from workbench.cli.options import PATH, before_options, command, count_option, families_option, queue_option
from workbench.cli.planning import measured_for_a_plan
from workbench.cli.suggesting import suggestions_table
from workbench.cli.terminal import Parts, Result
from workbench.files import spreadsheets
from workbench.knowledge.rules import verdicts_in_words
from workbench.measurement.naming import GAP_QUEUES, QUEUES
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.settings import Settings
from workbench.wording import about_coverage, about_plan, about_words, titles
from workbench.wording.tables import plan_table


@command("rank")
@queue_option(*QUEUES)
@count_option("--limit", 50, "Rows of each queue.")
@click.option("--only-gap", is_flag=True, help="Add the demand for which a row is the only gap.")
@click.option("--out", type=PATH, metavar="FILE", help="Also save the rows as .csv or .xlsx.")
def rank(settings: Settings, queue: str | None, limit: int, only_gap: bool, out: Path | None) -> Result:
    """Show the queues."""
    measurement = workbench.measure(settings=settings, shelf=only_gap or queue == "doubts", labels=queue == "doubts")
    if out:
        notices.progress(f"Saved {workbench.save_queues(measurement, out, queue, limit=limit)}")
    return queues_result(measurement, queue, limit)


def queues_result(measurement: Measurement, queue: str | None, limit: int) -> Result:
    names = [queue] if queue else measurement.default_queues
    queues = {name: with_suspects(measurement, name, measurement.queue(name, limit=limit)) for name in names}
    parts = [(f"{titles.QUEUE_TITLES[name]} ({name})", named(measurement, rows)) for name, rows in queues.items()]
    return Result({"queues": queues}, spreadsheets.stacked(queues), parts, measurement)


@command("explain")
@click.argument("tag")
def explain(settings: Settings, tag: str) -> Result:
    """Say why a tag ranks where it does: its products, their labels, its neighbours and its relatives."""
    measurement = workbench.measure(settings=settings)
    found = workbench.explain(measurement, tag)
    unsure = pl.when("guessed").then(pl.lit("?")).otherwise(pl.lit(""))
    marked = pl.format("{}«{}»{}{}", "before", "word", unsure, "after")
    products = found.products.with_columns(label=pl.when(pl.col("word") != "").then(marked).otherwise("after"))
    products = products.drop("before", "word", "after", "guessed")
    parts: Parts = [
        titles.STATES[found.state],
        *filter(None, [found.reading]),
        *map(about_words.blocking, found.blockers),
        ("Where it ranks", named(measurement, found.rows)),
        ("The products behind it", products),
        ("Its neighbours", named(measurement, found.neighbours)),
    ]
    document: dict[str, Any] = vars(found) | {"products": products, "blockers": list(map(asdict, found.blockers))}
    document["members"] = members = [
        row | {"verdicts": {name: verdict for name, verdict in (row["verdicts"] or {}).items() if verdict}}
        for row in found.members.iter_rows(named=True)
    ]
    if found.ingredient:
        parts += [f"Stored as {some(found.spellings, 10) or 'nothing'}.", ("Its relatives", found.relatives)]
        if members:
            verdicts = [verdicts_in_words(row["verdicts"]) for row in members]
            rows = found.members.with_columns(verdicts=pl.Series(verdicts), suspect="reason").drop("reason")
            parts.append((f"A family verdict would cover its {figures.counted(len(members), 'member')}", rows))
    elif found.state == "split":
        parts.append(f"It stands for {', '.join(labels(measurement, found.parts))}.")
    elif found.state not in ("all", "read"):
        from workbench.suggestions import Suggester  # It imports SciPy, which `rank` need not pay for.

        suggestions = [
            asdict(each) for each in Suggester(measurement.knowledge.taxonomy).suggest(tag, 5, measurement.knowledge)
        ]
        parts.append(("Where it may belong", suggestions_table(suggestions)))
        document["suggestions"] = suggestions
        if found.variants:
            parts.append(
                ("Spelling variants, which `decide` covers with --also", pl.DataFrame({"tag": found.variants}))
            )
    return Result(document, products.with_columns(queue=pl.lit(found.state)), parts, measurement)


@command("coverage")
@before_options
def coverage(
    settings: Settings, before_taxonomy: Sequence[str], before_rules: Sequence[str], before_decisions: str | None
) -> Result:
    """Say where every lookup went. With a --before flag, say what the curators' work has changed."""
    measurement = workbench.measure(settings=settings, labels=True)
    found, conditions = workbench.coverage(measurement), workbench.coverage_by_condition(measurement)
    rows = pl.DataFrame({"bucket": list(found.buckets), "lookups": list(found.buckets.values())})
    rows = rows.with_columns(share=pl.col("lookups") / max(found.lookups, 1))
    rows = rows.hstack(
        [pl.Series(f"scored for {name}", list(own.buckets.values())) for name, own in conditions.items()]
    )
    document = _covered(found) | {"conditions": {name: _covered(own) for name, own in conditions.items()}}
    parts: Parts = [about_coverage.lead(answer_shares(measurement)), ("Where the lookups went", rows)]
    if conditions:
        shown = {name: own for name, own in conditions.items() if measurement.condition in (None, name)}
        answers = [{"condition": name, **(own.answers or {})} for name, own in shown.items()]
        parts.append(("What the app would answer, in lookups", pl.DataFrame(answers)))
    if before_taxonomy or before_rules or before_decisions:
        change = workbench.compare_coverage(
            measurement,
            before_taxonomy=before_taxonomy or None,
            before_rules=before_rules or None,
            before_decisions=before_decisions,
        )
        document |= {"before": _covered(change.before)} | {
            name: getattr(change, name) for name in ("gained", "lost", "gained_for", "lost_for", "moves", "reasons")
        }
        rows = rows.with_columns(before=pl.Series(list(change.before.buckets.values())))
        why = named(measurement, change.reasons.group_by("change", maintain_order=True).head(10))
        parts += [
            about_coverage.change(change),
            ("Lookups that moved", change.moves),
            ("The gaps that closed or opened", why),
        ]
    return Result(document, rows, parts, measurement)


def _covered(found: Coverage) -> dict[str, Any]:
    return {"lookups": found.lookups, "share": found.share, "buckets": found.buckets, "answers": found.answers}


@command("plan")
@count_option("--budget", BUDGET, "How many steps the plan may have.")
@queue_option(*GAP_QUEUES)
@families_option
def plan(settings: Settings, budget: int, queue: str | None, families: bool) -> Result:
    """Choose the decisions that answer the most demand."""
    measurement = measured_for_a_plan(settings)

    def planned(every_condition: bool) -> "tuple[workbench.Plan, workbench.PlanBacktest]":
        options = {"families": families, "every_condition": every_condition}
        found = workbench.plan(measurement, budget, queue, **options)
        return found, workbench.backtest_plan(measurement, budget, queue, **options)

    found, tested = planned(every_condition=True)
    document = _plan_document(found, tested)
    if settings.format == "json" and found.conditions and not measurement.condition:
        # As in `coverage`, the top level goes by the queues' own gaps.
        document = _plan_document(*planned(every_condition=False)) | {"every_condition": document}
    parts: Parts = [
        about_plan.plan(found),
        ("The plan", plan_table(measurement, found)),
        about_plan.hindsight(tested),
        about_plan.plan_notes(found),
    ]
    return Result(document, found.steps, parts, measurement)


def _plan_document(found: "workbench.Plan", tested: "workbench.PlanBacktest") -> dict[str, Any]:
    return vars(found) | {"notes": about_plan.plan_notes(found), "backtest": asdict(tested)}
