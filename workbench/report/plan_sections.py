"""Coverage, the plan and the checks, as sections."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from workbench import figures
from workbench.analysis.answer_shares import AnswerShares, answer_shares, why_unknown
from workbench.analysis.coverage import Coverage, coverage as coverage_of
from workbench.analysis.plan import Plan, PlanBacktest
from workbench.findings import Check
from workbench.log.kinds import ProductAnswer, ProductCorrection
from workbench.measurement.value import Measurement
from workbench.report import charts
from workbench.report.blocks import Block, Columns, DataTable, Section, Text
from workbench.wording import about_coverage, about_plan, titles
from workbench.wording.tables import plan_table

_STEPS_LISTED = 200
_CONDITIONS_LISTED = 6
_UNKNOWN_NOTE = (
    "Each lookup counts under the first reason that fits, from the top. Words, ingredients and labels in doubt are "
    "work for curators, and the rest is work for the catalog. Every condition has the same lookups, since the counter "
    "knows nothing of who looks up."
)


def coverage(measurement: Measurement, with_bars: bool = True) -> Section:
    """What the app answers, and why it does not answer the rest."""
    title, lookups = "Why answers are missing", measurement.scans.lookups
    if not lookups:
        return Section("coverage", title, [Text(about_coverage.NO_LOOKUPS)])
    answers = answer_shares(measurement)
    if not answers:
        return buckets({"lookups": coverage_of(measurement)})
    reasons = {name: why_unknown(measurement, name) for name in list(answers)[:_CONDITIONS_LISTED]}
    table = _as_shares(reasons, lookups, "the answer is unknown because of")
    blocks: list[Block] = [Text(about_coverage.lead(answers)), Columns([[table], [Text(_UNKNOWN_NOTE, "note")]])]
    if with_bars:
        blocks.insert(1, charts.answers(answers))
    return Section("coverage", title, blocks)


def buckets(found: Mapping[str, Coverage]) -> Section:
    """Results of `coverage`, each under its name."""
    title, lookups = "Where the lookups went", max(own.lookups for own in found.values())
    if not lookups:
        return Section("coverage", title, [Text(about_coverage.NO_LOOKUPS)])
    answers = {name: AnswerShares("lookups", own.answers, {}) for name, own in found.items() if own.answers}
    table = _as_shares({name: own.buckets for name, own in found.items()}, lookups, "where")
    said = Text(f"The table gives shares of {figures.counted(lookups, 'lookup')}.")
    return Section("coverage", title, [charts.answers(answers), said, Columns([[table], []])])


def _as_shares(columns: Mapping[str, Mapping[str, int]], lookups: int, heading: str) -> DataTable:
    """Whole percents of all lookups, for each bucket that has any."""
    used = [bucket for bucket in next(iter(columns.values())) if any(own[bucket] for own in columns.values())]
    frame = pl.DataFrame({"where": [titles.BUCKET_TITLES[bucket] for bucket in used]}, {"where": pl.String})
    shares = [pl.Series(name, [own[bucket] / lookups for bucket in used], pl.Float64) for name, own in columns.items()]
    return DataTable(frame.hstack(shares), {"where": heading}, whole_percents=True)


def plan(measurement: Measurement, found: Plan, tested: PlanBacktest | None = None) -> Section:
    table = DataTable(plan_table(measurement, found).head(_STEPS_LISTED), minor=["products", "goes_with"])
    about: list[Block] = [
        Text(about_plan.plan(found)),
        charts.unlocking(found.steps["total"].to_list(), found.queue_order["total"].to_list()),
    ]
    if tested:
        about.append(Text(about_plan.hindsight(tested)))
    about.append(Text(about_plan.plan_notes(found), "note"))
    if measurement.rounds_lookups:
        about.append(Text("The sign ≈ marks a figure whose lookups are rounded.", "note"))
    return Section("plan", "This week's plan", [Columns([about, [table]])])


def checks(measurement: Measurement, found: Sequence[Check]) -> Section:
    troubled = [each for each in found if each.result != "pass"]
    rows = [replace(each, detail=_without_barcodes(measurement, each.detail)) for each in troubled]
    finding = f"{len(found) - len(troubled)} of {figures.counted(len(found), 'check')} pass."
    return Section("checks", "Checks", [Text(finding), DataTable(pl.DataFrame(rows), {"name": "check"})])


def _without_barcodes(measurement: Measurement, detail: str) -> str:
    """A check names decisions that wait or conflict. Beside the totals of a few products, a barcode tells a count."""
    acts = [record.act for record in measurement.ledger.history.records.values()]
    decided = {act.barcode.lstrip("0") for act in acts if isinstance(act, ProductCorrection | ProductAnswer)}
    for number in set(re.findall(r"\b[0-9]+\b", detail)):
        if number.lstrip("0") in decided:
            detail = re.sub(rf"\b{number}\b", "…", detail)
    return detail
