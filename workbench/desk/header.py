"""The top and the foot of the page: what the app answers, the tabs, and the state of the sources."""

from dataclasses import replace
from typing import Any

from workbench.analysis.answer_shares import AnswerShares, answer_shares
from workbench.deciding.requests import Curator
from workbench.desk import lists, news, tabs
from workbench.desk.session import Desk, State, View
from workbench.desk.telling import told
from workbench.figures import counted
from workbench.log import faults
from workbench.measurement.value import Measurement
from workbench.wording import about_sources, shares

_TORN_SHOWN = 3
_COUNTER_DOWN = (
    "Live counts are unavailable, so the lists go by the catalog's popularity alone. Tell whoever runs the desk."
)


def frame(desk: Desk, measurement: Measurement, curator: Curator) -> dict[str, Any]:
    """What costs nothing to work out, and so comes with every list."""
    settings = measurement.settings
    scans = about_sources.scans(measurement.scans)
    return {
        "demo": about_sources.DEMO if measurement.demo else "",
        "sources": _sources(measurement),
        "banners": _banners(desk, measurement),
        "news": news.of_reviews(desk.reviews, measurement.ledger, curator, desk.names),
        "warnings": [told(warning, settings) for warning in measurement.warnings if warning != scans],
        "tabs": [{"title": title, "lists": list(own.items())} for title, own in tabs.TABS.items()],
        "conditions": measurement.conditions,
    }


def bars(measurement: Measurement) -> dict[str, Any]:
    """This answers every looked-up product again, so the page asks for it only once the next row is shown."""
    # The condition in view may be new, and have no verdict yet.
    by_condition = answer_shares(measurement.scored_for(None)) | answer_shares(measurement)
    return {
        "headline": _headline(measurement),
        "bars": [_bar(condition, found) for condition, found in by_condition.items()],
    }


def counts(desk: Desk, state: State, view: View) -> dict[str, int]:
    """How many rows wait in each list. For the doubts, that takes answering every product of the shelf."""
    names = [name for name in tabs.LISTS if name not in tabs.UNCOUNTED]
    return {name: lists.own_listing(desk, state, replace(view, list=name, search="")).total for name in names}


def _headline(measurement: Measurement) -> str:
    if not measurement.conditions and not measurement.condition:
        return "Nothing has a verdict yet, so the app can answer nothing"
    if not measurement.scans.lookups:
        return "What the app answers, by the catalog's popularity"
    return f"What the app answers to {counted(measurement.scans.lookups, 'lookup')}"


def _bar(condition: str, found: AnswerShares) -> dict[str, Any]:
    parts = [
        {"answer": answer, "share": found.share(answer), "percent": shares.whole_percent(count, found.total)}
        for answer, count in found.counts.items()
    ]
    return {"condition": condition, "answered": shares.whole_percent(found.answered, found.total), "parts": parts}


def _sources(measurement: Measurement) -> str:
    sentences = [about_sources.scope(measurement)]
    if measurement.scans.status == "ok":
        sentences.insert(0, about_sources.scans(measurement.scans))
    return " ".join(filter(None, sentences))


def _banners(desk: Desk, measurement: Measurement) -> list[str]:
    settings = measurement.settings
    banners = [told(each, settings) for each in faults.torn(measurement.ledger)[:_TORN_SHOWN]]
    if measurement.scans.status == "unavailable":
        banners.insert(0, _COUNTER_DOWN)
    elif measurement.scans.status != "ok":
        banners.insert(0, about_sources.scans(measurement.scans))
    if desk.fault:
        banners.append(f"Nothing can be saved until this is mended. Tell whoever runs the desk: {desk.fault}")
    if desk.cautions:
        banners.append(" ".join([*desk.cautions, "“Refresh counts” clears this."]))
    return banners
