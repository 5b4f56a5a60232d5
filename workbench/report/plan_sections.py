"""Coverage, the plan and the checks, as sections."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from workbench import figures
from workbench.analysis.coverage import BUCKETS, Coverage
from workbench.analysis.plan import Plan, PlanBacktest
from workbench.findings import Check
from workbench.log.kinds import ProductAnswer, ProductCorrection
from workbench.measurement.value import Measurement
from workbench.report import charts
from workbench.report.blocks import Block, Columns, Section, Table, Text
from workbench.wording import about_coverage, about_plan, titles
from workbench.wording.tables import plan_table

_STEPS_LISTED = 200
_CONDITIONS_LISTED = 6
_TWO_SHARES = (
    "One avoid on a label is an answer, even while other gaps are left. "
    "Every bar has the same lookups: the counter knows nothing of who looks up."
)


def coverage(conditions: Mapping[str, Coverage], overall: Coverage) -> Section:
    blocks: list[Block] = [Text(about_coverage.lead(conditions, overall))]
    if overall.lookups and conditions:
        answers = {name: own.answers or {} for name, own in conditions.items()}
        by_answer: list[Block] = [
            charts.answers(answers, overall.lookups),
            Table(pl.DataFrame([{"condition": name, **own} for name, own in answers.items()])),
            Text(_TWO_SHARES, "note"),
        ]
        listed = {f"for {name}": conditions[name] for name in list(conditions)[:_CONDITIONS_LISTED]}
        blocks.append(Columns([by_answer, [_buckets(listed)]]))
    elif overall.lookups:
        blocks.append(Columns([[_buckets({"lookups": overall})]]))
    return Section("coverage", "Where the lookups went", blocks)


def _buckets(columns: Mapping[str, Coverage]) -> Table:
    used = [bucket for bucket in reversed(BUCKETS) if any(own.buckets[bucket] for own in columns.values())]
    # Beside a bar of answers, "answerable" would be taken for "gets an answer".
    names = titles.BUCKET_TITLES | {"answerable": "No gap left"}
    counts = {title: [own.buckets[bucket] for bucket in used] for title, own in columns.items()}
    return Table(pl.DataFrame({"where": [names[bucket] for bucket in used], **counts}))


def plan(measurement: Measurement, found: Plan, tested: PlanBacktest | None = None) -> Section:
    table = Table(plan_table(measurement, found).head(_STEPS_LISTED), minor=["products", "goes_with"])
    about: list[Block] = [
        Text(about_plan.plan(found)),
        charts.unlocking(found.steps["total"].to_list(), found.queue_order["total"].to_list()),
    ]
    if tested:
        about.append(Text(about_plan.hindsight(tested, found.queue)))
    about.append(Text(about_plan.plan_notes(found), "note"))
    return Section("plan", "This week's plan", [Columns([about, [table]])])


def checks(measurement: Measurement, found: Sequence[Check]) -> Section:
    troubled = [each for each in found if each.result != "pass"]
    rows = [replace(each, detail=_without_barcodes(measurement, each.detail)) for each in troubled]
    finding = f"{len(found) - len(troubled)} of {figures.counted(len(found), 'check')} pass."
    return Section("checks", "Checks", [Text(finding), Table(pl.DataFrame(rows), {"name": "check"})])


def _without_barcodes(measurement: Measurement, detail: str) -> str:
    """A check names decisions that wait or conflict. Beside the totals of a few products, a barcode tells a count."""
    acts = [record.act for record in measurement.ledger.history.records.values()]
    decided = {act.barcode.lstrip("0") for act in acts if isinstance(act, ProductCorrection | ProductAnswer)}
    for number in set(re.findall(r"\b[0-9]+\b", detail)):
        if number.lstrip("0") in decided:
            detail = re.sub(rf"\b{number}\b", "…", detail)
    return detail
