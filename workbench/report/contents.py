"""What the report says, and in which order: the answers on its first screen, then the detail."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from workbench import figures, months
from workbench.analysis.advice import Advice, usual_other, weight_advice
from workbench.analysis.assurance import ok_demand
from workbench.analysis.coverage import Coverage, coverage, coverage_by_condition
from workbench.analysis.names import labels
from workbench.analysis.plan import Plan, PlanBacktest, backtest_plan, plan
from workbench.analysis.weights import WeightComparison, compare_weights
from workbench.curation.checks import check
from workbench.findings import Check
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement
from workbench.report import history, plan_sections, queue_sections, safety_sections, trend, weight_sections
from workbench.report.blocks import Block, Section, Text, static, templates
from workbench.wording import about_advice, about_coverage, about_plan, about_sources, shares, titles

# The checks that call for a curator, and what to do about each.
_CHORES = {
    "conflicts": "settle the conflicts",
    "proposals": "review the waiting proposals",
    "doubts": "settle the open doubts",
    "suspects": "judge the suspects that are ok",
}


@dataclass(frozen=True)
class Contents:
    opening: Section
    sections: Sequence[Section]
    slider: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Findings:
    """Each result is worked out once, so that the first screen and the detail cannot differ."""

    measurement: Measurement
    queue: str | None
    top: int
    budget: int
    against: float | None
    history_file: Path | None
    families: bool = True

    @property
    def queues(self) -> Sequence[str]:
        return queue_sections.of_tags(self.measurement, self.queue)

    @cached_property
    def today(self) -> history.Row:
        return history.today(self.measurement)

    @cached_property
    def reports(self) -> list[history.Row]:
        if self.history_file is None:
            return []
        return history.with_row(self.history_file, self.measurement, self.today)

    @cached_property
    def advice(self) -> Advice:
        return weight_advice(self.measurement, self.queue, self.top)

    @cached_property
    def comparisons(self) -> list[WeightComparison]:
        weight = self.measurement.weight
        other = next(each for each in (self.against, self.advice.proposed, usual_other(weight)) if each is not None)
        return [compare_weights(self.measurement, weight, other, name, self.top) for name in self.queues]

    @cached_property
    def overall(self) -> Coverage:
        return coverage(self.measurement)

    @cached_property
    def conditions(self) -> dict[str, Coverage]:
        """The chosen condition comes first, since a long list is cut."""
        found = coverage_by_condition(self.measurement)
        return {name: found[name] for name in sorted(found, key=lambda name: name != self.measurement.condition)}

    @cached_property
    def oks(self) -> pl.DataFrame:
        found = ok_demand(self.measurement)
        return found.sort(pl.col("condition").ne_missing(self.measurement.condition), maintain_order=True)

    @cached_property
    def doubts(self) -> pl.DataFrame:
        """For every condition, like the answers beside them."""
        return self.measurement.for_condition(None).open_doubts()

    @cached_property
    def checks(self) -> list[Check]:
        return check(self.measurement)

    @cached_property
    def planned(self) -> tuple[Plan, PlanBacktest] | None:
        if set(self.queues).isdisjoint(GAP_QUEUES):
            return None
        options = {"families": self.families, "every_condition": True}
        return (
            plan(self.measurement, self.budget, self.queue, **options),
            backtest_plan(self.measurement, self.budget, self.queue, **options),
        )


def of(found: Findings) -> Contents:
    slider = queue_sections.sliding(found.measurement, found.queues, found.top)
    return Contents(_opening(found), _sections(found), slider)


def page(measurement: Measurement, contents: Contents, team_sections: Sequence[Section]) -> str:
    script = static("slider.js") if contents.slider["queues"] else ""
    template = templates().get_template("report.html")
    return template.render(
        today=months.today(),
        expiry=about_sources.expiry(measurement.scans),
        opening=contents.opening,
        sections=[*contents.sections, *team_sections],
        slider=contents.slider,
        css=static("report.css"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _opening(found: Findings) -> Section:
    measurement = found.measurement
    lines: list[Block] = [*queue_sections.banners(measurement)]
    if found.queues:
        title = about_advice.headline(measurement, found.advice)
        lines += weight_sections.reasons(measurement, found.advice)
        if found.against is not None:
            judged = about_advice.other_weight(measurement, found.advice, found.comparisons)
            lines.append(Text(judged, lead=f"The proposed {figures.number(found.against)}."))
    elif measurement.scans.status == "unavailable":
        title = about_sources.COUNTER_DOWN
    else:
        title = titles.QUEUE_TITLES[found.queue or "products"]
    lines.append(Text(about_coverage.lead(found.conditions, found.overall), lead="What the app can answer."))
    lines.append(Text(safety_sections.summary(measurement, found.oks, found.doubts), lead="What its oks rest on."))
    lines.append(Text(shares.sentences(_chores(found.checks), _next(found)), lead="What curators should do next."))
    return Section("finding", title, lines)


def _sections(found: Findings) -> list[Section]:
    measurement, queues = found.measurement, found.queues
    # Without lookups every weight gives the same order, so there is nothing to say of it.
    weighed = bool(queues and measurement.scans.lookups)
    sections = []
    if found.reports:
        sections.append(trend.section(measurement, found.reports))
    if queues:
        sections.append(queue_sections.queues(measurement, queues, measurement.weight, found.top))
    sections.append(plan_sections.coverage(found.conditions, found.overall))
    if measurement.conditions:
        sections.append(safety_sections.standings(measurement, found.oks, found.reports))
        sections.append(safety_sections.doubts(measurement, found.doubts))
    if found.planned:
        sections.append(plan_sections.plan(measurement, *found.planned))
    if weighed:
        sections += [
            weight_sections.gains(found.advice),
            weight_sections.backtest(measurement, found.advice.backtests),
            weight_sections.comparison(measurement, found.comparisons),
            weight_sections.weight_map(measurement, found.advice.maps),
            weight_sections.meaning(measurement),
            weight_sections.fragility(measurement, found.advice.fragility),
        ]
    sections.append(queue_sections.products(measurement))
    if queues:
        sections.append(queue_sections.neighbours(measurement, queues))
    return [*sections, plan_sections.checks(measurement, found.checks), queue_sections.sources(measurement)]


def _chores(checks: Sequence[Check]) -> str:
    troubled = {each.name: each.result for each in checks if each.result != "pass"}
    chores = [chore for name, chore in _CHORES.items() if name in troubled]
    for name, result in troubled.items():
        if result == "fail" and name not in _CHORES:
            chores.append(f"mend what fails under Checks ({name})")
    if not chores:
        return ""
    return f"First {shares.listed(chores)}."


def _next(found: Findings) -> str:
    if found.planned is None:
        if not found.measurement.knowledge.base.entries:
            return "Give a taxonomy, so that there are gaps to plan."
        if found.queue == "products":
            return "Add the missing products to the catalog."
        if found.queue == "doubts":
            return "Work down the doubts on the desk, where the most wanted product comes first."
        return "Run the report without --queue, for a plan."
    planned, tested = found.planned
    if planned.steps.is_empty():
        return about_plan.plan(planned)
    start = ", ".join(labels(found.measurement, planned.steps["tag"].head(3)))
    steps = figures.counted(planned.steps.height, "step")
    products = figures.counted(int(planned.steps["products"].sum()), "product")
    said = [f"Work down the plan, starting with {start}. Its {steps} would complete {products}."]
    if tested.lookups:
        said.append(about_plan.hindsight(tested, found.queue))
    return " ".join(said)
