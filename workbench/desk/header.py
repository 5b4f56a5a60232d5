"""The top and the foot of the page: what the app can answer, the tabs, and the state of the sources."""

from dataclasses import replace
from typing import Any

from workbench.analysis.coverage import coverage, coverage_by_condition
from workbench.desk import lists
from workbench.desk.session import TABS, Desk, State, View
from workbench.log import faults
from workbench.measurement.value import Measurement
from workbench.wording import about_coverage, about_sources, titles

_TITLES = {
    **titles.QUEUE_TITLES,
    "suspects": "Suspects",
    "rules": "Rules not placed",
    "deferred": "Deferred",
    "plan": "Plan",
    "review": "Review",
    "history": "History",
}
# Suspects are not counted, since finding them reads every name.
_COUNTED = ("unnamed", "unscored", "products", "doubts", "rules", "deferred", "review")
_TORN_SHOWN = 3


def frame(desk: Desk, measurement: Measurement) -> dict[str, Any]:
    """What costs nothing to work out, and so comes with every list."""
    scans = about_sources.scans(measurement.scans)
    return {
        "demo": about_sources.DEMO if measurement.demo else "",
        "sources": _sources(measurement),
        "banners": _banners(desk, measurement),
        "warnings": [warning for warning in measurement.warnings if warning != scans],
        "tabs": [(tab, _TITLES[tab]) for tab in TABS],
        "conditions": measurement.conditions,
    }


def summary(desk: Desk, state: State, view: View) -> dict[str, Any]:
    """This answers every product again, so the page asks for it only once the next row is shown."""
    buckets = reversed(list(coverage(state.measurement).buckets.items()))
    return {
        "headline": _headline(state.measurement),
        "buckets": [(name, titles.BUCKET_TITLES[name], count) for name, count in buckets if count],
        "counts": {tab: lists.own_listing(desk, state, replace(view, tab=tab, search="")).total for tab in _COUNTED},
    }


def _headline(measurement: Measurement) -> str:
    found = coverage(measurement)
    by_condition = {}
    if found.lookups and not measurement.condition:
        by_condition = coverage_by_condition(measurement)
    if by_condition:
        headline = about_coverage.answered(by_condition)
    else:
        headline = about_coverage.coverage(found, measurement.condition)
    if measurement.settings.avoid_settles and found.lookups:
        return f"{headline} Products that already hold an avoid count as having no gap."
    return headline


def _sources(measurement: Measurement) -> str:
    sentences = [about_sources.scope(measurement), f"Decisions go to {measurement.settings.log_path}."]
    if measurement.scans.status == "ok":
        sentences.insert(0, about_sources.scans(measurement.scans))
    return " ".join(filter(None, sentences))


def _banners(desk: Desk, measurement: Measurement) -> list[str]:
    banners = faults.torn(measurement.ledger)[:_TORN_SHOWN]
    if measurement.scans.status != "ok":
        banners.insert(0, about_sources.scans(measurement.scans))
    if desk.fault:
        banners.append(f"Nothing can be saved until this is mended. Tell whoever runs the desk: {desk.fault}")
    if desk.news:
        banners.append(" ".join([*desk.news, "“Refresh counts” clears this."]))
    return banners
