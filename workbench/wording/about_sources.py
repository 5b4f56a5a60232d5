"""Sentences on what was read, and on what was not."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench import months
from workbench.answers.counting import Counting
from workbench.figures import counted
from workbench.sources.scans import Scans, outage

if TYPE_CHECKING:
    from workbench.measurement.value import Measurement

DEMO = (
    "This is the bundled demo: made-up products, simulated lookups and illustrative rules that are not dietary advice."
)
COUNTING = {
    Counting.STORED: "Every stored tag counts, printed or not.",
    Counting.PRINTED_OR_STORED: "Printed lists count. Where a product has none, every stored tag counts.",
    Counting.PRINTED_OR_NOT_IMPLIED: "Printed lists count. Where a product has none, implied tags are dropped.",
}
COUNTER_DOWN = "The counter is down, so there are no lookups and the weight cannot be judged."


def scans(found: Scans) -> str:
    if found.status == "ok":
        return f"{counted(found.lookups, 'lookup')} in {' and '.join(found.months)}."
    if found.status == "none":
        return "No scans were given, so this ranks by seed alone."
    return outage(found)


def missing_knowledge(measurement: Measurement) -> str:
    """An empty table looks like good news, unless something says that its source was never given."""
    knowledge = measurement.knowledge
    if not knowledge.base.entries:
        return "No taxonomy was given, so nothing can be named or scored, and there is no plan. Set “taxonomy”."
    if not measurement.conditions:
        return "No rules were given, so nothing is scored, and there are no answers or suspects. Set “rules”."
    return ""


def expiry(found: Scans) -> str:
    if not found.expires:
        return ""
    dates = " and ".join(f"{months.expiry(month):%Y-%m-%d}" for month in found.months)
    if found.expires <= months.today():
        return f"These counts were due to expire on {dates}."
    return f"These counts expire on {dates}. Delete this report by the first of those days."


def scope(measurement: Measurement) -> str:
    parts = []
    if measurement.condition:
        parts.append(f"Scored for {measurement.condition}.")
    if measurement.settings.country:
        parts.append(f"Only products sold in {measurement.settings.country}.")
    parts.append(COUNTING[measurement.counting])
    return " ".join(parts)
