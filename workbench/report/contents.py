"""What the report says, and in which order: the answers on its first screen, then the reasons, then the detail."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench import months
from workbench.measurement.value import Measurement
from workbench.report import (
    opening,
    plan_sections,
    queue_sections,
    safety_sections,
    trend,
    trust_sections,
    weight_sections,
)
from workbench.report.blocks import Section, static, templates
from workbench.report.findings import Findings
from workbench.wording import about_sources, titles

# The sections to which the first screen links.
_LINKS = {
    "why": "Why this advice",
    "coverage": "Missing answers",
    "safety": "Trust",
    "plan": "Plan",
    "history": "Trend",
    "queues": "Queues",
    "checks": "Checks",
}


@dataclass(frozen=True)
class ReportContents:
    opening: Section
    sections: Sequence[Section]
    slider: Mapping[str, Any]


def of(found: Findings) -> ReportContents:
    measurement = found.measurement
    scored = [replace(each, title=titles.for_condition(each.title, measurement.condition)) for each in _sections(found)]
    sections = [*scored, plan_sections.checks(measurement, found.checks), queue_sections.sources(measurement)]
    slider = queue_sections.sliding(measurement, found.queues, found.top)
    return ReportContents(opening.section(found), sections, slider)


def page(measurement: Measurement, contents: ReportContents, team_sections: Sequence[Section]) -> str:
    script = static("slider.js") if contents.slider["queues"] else ""
    template = templates().get_template("report.html")
    return template.render(
        title=titles.for_condition(f"Curation report of {months.today()}", measurement.condition),
        counted=about_sources.scans(measurement.scans) if measurement.scans.status == "ok" else "",
        opening=contents.opening,
        links={each.name: _LINKS[each.name] for each in contents.sections if each.name in _LINKS},
        sections=[*contents.sections, *team_sections],
        slider=contents.slider,
        css=static("report.css"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _sections(found: Findings) -> list[Section]:
    """Those that depend on the condition."""
    measurement, queues = found.measurement, found.queues
    # Without lookups every weight gives the same order, so there is nothing to say of it.
    weighed = bool(queues and measurement.scans.lookups)
    sections = []
    if queues:
        sections.append(weight_sections.why(measurement, found.advice))
    if weighed:
        sections.append(weight_sections.gains(measurement, found.advice))
    if measurement.scans.lookups:
        sections.append(plan_sections.coverage(measurement, with_bars=opening.is_cut(found)))
    if measurement.conditions:
        sections.append(safety_sections.standings(measurement, found.oks))
        sections.append(safety_sections.doubts(measurement, found.doubts))
        sections.append(trust_sections.spot_checks(measurement))
        sections.append(trust_sections.easings(measurement))
    if found.planned:
        sections.append(plan_sections.plan(measurement, *found.planned))
    if found.reports:
        sections.append(trend.section(measurement, found.reports))
    if queues:
        sections.append(queue_sections.queues(measurement, queues, measurement.weight, found.top))
        sections.append(queue_sections.neighbours(measurement, queues))
    if weighed:
        sections += [
            weight_sections.backtest(measurement, found.advice.backtests),
            weight_sections.comparison(measurement, found.comparisons),
            weight_sections.weight_map(measurement, found.advice.maps),
            weight_sections.fragility(measurement, found.advice.fragility),
        ]
    if found.queue == "products":
        sections.append(queue_sections.products(measurement))
    return sections
