"""Coverage, the plan and the checks, as sections."""

from collections.abc import Mapping, Sequence

import polars as pl

from workbench import figures
from workbench.analysis.coverage import BUCKETS, Coverage
from workbench.analysis.names import named, with_names
from workbench.analysis.plan import Plan, PlanBacktest
from workbench.findings import Check
from workbench.measurement.value import Measurement
from workbench.report import charts
from workbench.report.blocks import Block, Columns, Section, Table, Text
from workbench.wording import about_coverage, about_plan, titles

_STEPS_LISTED = 200
_CONDITIONS_LISTED = 6


def coverage(conditions: Mapping[str, Coverage], overall: Coverage) -> Section:
    title = "Where the lookups went"
    if not overall.lookups:
        return Section("coverage", title, [Text(about_coverage.coverage(overall))])
    shown = dict(list(conditions.items())[:_CONDITIONS_LISTED]) or {"lookups": overall}
    buckets = [name for name in reversed(BUCKETS) if any(own.buckets[name] for own in shown.values())]
    columns = {
        f"for {name}" if conditions else name: [own.buckets[each] for each in buckets] for name, own in shown.items()
    }
    table = pl.DataFrame({"where": [titles.BUCKET_TITLES[each] for each in buckets], **columns})
    note = "A product that holds an avoid gets that answer even while it has gaps, and --avoid-settles counts it as "
    note += "answerable. Every bar has the same lookups: the counter knows nothing of who looks up."
    chart: list[Block] = [
        charts.answers({name: own.answers or {} for name, own in conditions.items()}),
        Text(note, "note"),
    ]
    finding = about_coverage.answered(conditions) if conditions else about_coverage.coverage(overall)
    return Section(
        "coverage", title, [Text(finding), Columns([chart, [Table(table)]] if conditions else [[Table(table)]])]
    )


def plan(measurement: Measurement, found: Plan, tested: PlanBacktest | None = None) -> Section:
    steps = found.steps.head(_STEPS_LISTED)
    more = (pl.col("closes").list.len(), pl.col("suspects").alias("leaves out")) if found.families else ("goes_with",)
    steps = with_names(measurement, named(measurement, steps.select("step", "tag", "unlocks", "products", *more)))
    chart = charts.unlocking(found.steps["total"].to_list(), found.queue_order["total"].to_list())
    about: list[Block] = [
        Text(about_plan.plan(found)),
        chart,
        Text(about_plan.hindsight(tested)) if tested else None,
        Text(about_plan.plan_notes(found), "note"),
    ]
    return Section(
        "plan", "This week's plan", [Columns([about, [Table(steps, minor=("products", "goes_with", "leaves out"))]])]
    )


def checks(found: Sequence[Check]) -> Section:
    troubled = [each for each in found if each.result != "pass"]
    finding = f"{len(found) - len(troubled)} of {figures.counted(len(found), 'check')} pass."
    return Section("checks", "Checks", [Text(finding), Table(pl.DataFrame(troubled), {"name": "check"})])
