"""Sentences on what was read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench import months
from workbench.sources.scans import Scans, outage

if TYPE_CHECKING:
    from workbench.measurement.value import Measurement
from workbench.figures import counted

DEMO = (
    "This is the bundled demo: made-up products, simulated lookups and illustrative rules that are not dietary advice."
)


def scans(found: Scans) -> str:
    if found.status == "ok":
        return f"{counted(found.lookups, 'lookup')} in {' and '.join(found.months)}."
    if found.status == "none":
        return "No scans were given, so this ranks by seed alone."
    return outage(found)


def expiry(found: Scans) -> str:
    if not found.expires:
        return ""
    dates = " and ".join(f"{months.expiry(month):%Y-%m-%d}" for month in found.months)
    if found.expires <= months.today():
        return f"These counts were due to expire on {dates}."
    return f"These counts expire on {dates}. Delete this report by the first of those days."


def scope(measurement: Measurement) -> str:
    settings = measurement.settings
    parts = [
        f"Scored for {measurement.condition}." if measurement.condition else "",
        f"Only products sold in {settings.country}." if settings.country else "",
        "Implied tags are dropped." if measurement.implied_by else "",
    ]
    return " ".join(filter(None, parts))
