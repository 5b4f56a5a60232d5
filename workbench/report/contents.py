"""What the report says, and in which order: the answers on its first screen, then the detail."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from workbench import figures, months
from workbench.analysis import weights
from workbench.analysis.advice import usual_other, weight_advice
from workbench.analysis.coverage import coverage, coverage_by_condition
from workbench.analysis.names import labels
from workbench.analysis.plan import Plan, backtest_plan, plan
from workbench.curation.checks import check
from workbench.findings import Check
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement
from workbench.report import history, plan_sections, queue_sections, weight_sections
from workbench.report.blocks import Block, Section, Text, static, templates
from workbench.wording import about_advice, about_coverage, about_plan, about_sources, titles

_LEADS = {
    "conflicts": "settle the conflicts",
    "proposals": "review the waiting proposals",
    "suspects": "judge the suspects that are ok",
}


def sections(
    measurement: Measurement,
    queue: str | None,
    top: int,
    budget: int,
    against: float | None,
    periods: list[history.Period],
) -> tuple[Section, list[Section], dict[str, Any]]:
    """The opening, the sections, and the slider's data."""
    names = () if queue == "products" else (queue,) if queue else measurement.default_queues
    conditions, overall, checks = coverage_by_condition(measurement), coverage(measurement), check(measurement)
    planned = plan(measurement, budget, queue) if names and names[0] in GAP_QUEUES else None
    answered = (
        about_coverage.answered(conditions) if conditions and overall.lookups else about_coverage.coverage(overall)
    )
    title, answers = titles.QUEUE_TITLES["products"], list[Block]()
    found: list[Section] = [history.section(periods)] if periods else []
    detail: list[Section] = []
    if names:
        advice = weight_advice(measurement, queue, top)
        other = next(each for each in (against, advice.proposed, usual_other(advice.weight)) if each is not None)
        compared = [weights.compare_weights(measurement, measurement.weight, other, name, top) for name in names]
        finding = weight_sections.finding(measurement, advice)
        title, answers = finding.title, list(finding.blocks[:2])
        if against is not None:
            answers.append(
                Text(
                    about_advice.other_weight(measurement, advice, compared),
                    lead=f"The proposed {figures.number(against)}.",
                )
            )
        found += [
            queue_sections.queues(measurement, names, measurement.weight, top),
            weight_sections.comparison(measurement, compared),
        ]
        detail = [
            weight_sections.backtest(measurement, advice.backtests),
            weight_sections.weight_map(measurement, advice.maps),
            weight_sections.meaning(measurement),
            weight_sections.fragility(measurement, names, top),
        ]
    answers += [
        Text(answered, lead="What the app can answer."),
        Text(_next(measurement, planned, checks), lead="What curators should do next."),
    ]
    found.append(plan_sections.coverage(conditions, overall))
    found += [plan_sections.plan(measurement, planned, backtest_plan(measurement, budget, queue))] if planned else []
    found += [
        *detail,
        queue_sections.products(measurement),
        *([queue_sections.neighbours(measurement, names)] if names else []),
    ]
    opening = Section("finding", title, [*answers, *queue_sections.banners(measurement)])
    sources = queue_sections.sources(measurement)
    return opening, [*found, plan_sections.checks(checks), sources], queue_sections.sliding(measurement, names, top)


def _next(measurement: Measurement, planned: Plan | None, checks: Sequence[Check]) -> str:
    troubled = {each.name: each.result for each in checks if each.result != "pass"}
    first = [lead for name, lead in _LEADS.items() if name in troubled]
    first += [
        f"mend what fails under Checks ({name})"
        for name, result in troubled.items()
        if result == "fail" and name not in _LEADS
    ]
    opening = f"First {', and '.join(first)}. " if first else ""
    if planned is None:
        return opening + (
            "Add the missing products to the catalog."
            if measurement.settings.taxonomy
            else "Give a taxonomy, so that there are gaps to plan."
        )
    if planned.steps.is_empty():
        return opening + about_plan.plan(planned)
    gain = (
        f", {planned.unlocked / planned.queue_order_unlocked:.1f} times the demand that queue order would"
        if planned.queue_order_unlocked
        else ""
    )
    start = ", ".join(labels(measurement, planned.steps["tag"].head(3)))
    steps, products = (
        figures.counted(planned.steps.height, "step"),
        figures.counted(int(planned.steps["products"].sum()), "product"),
    )
    return f"{opening}Work down the plan, starting with {start}. Its {steps} would complete {products}{gain}."


def page(measurement: Measurement, opening: Section, found: Sequence[Section], slider: Mapping[str, Any]) -> str:
    script = static("slider.js") if slider["queues"] else ""
    return (
        templates()
        .get_template("report.html")
        .render(
            today=months.today(),
            expiry=about_sources.expiry(measurement.scans),
            opening=opening,
            sections=found,
            slider=slider,
            css=static("report.css"),
            script=script,
            digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )
