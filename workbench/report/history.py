"""A small file with each period's totals, and the trend that it shows. It has no field for a barcode."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from workbench import figures, months
from workbench.analysis.coverage import coverage_by_condition
from workbench.errors import WorkbenchError
from workbench.files import json_values
from workbench.log import standing
from workbench.measurement.value import Measurement
from workbench.report import charts
from workbench.report.blocks import Columns, Section, Text

FORMAT = 1
_CHARTED = 6


@dataclass(frozen=True)
class Period:
    # The window's month; while that month is running, with the ISO week of the report.
    period: str
    lookups: int
    # By condition, the share of lookups that is answerable. Empty without lookups.
    answered: dict[str, float]
    unnamed: int
    unscored: int
    decisions: int


def with_today(path: Path, measurement: Measurement) -> tuple[str, list[Period]]:
    """The file's new content, and its periods, oldest first."""
    settings, overall = measurement.settings, measurement.for_condition(None)
    scope = {name: getattr(settings, name) for name in ("country", "drop_implied", "avoid_settles", "demo")}
    month, week = (measurement.scans.months or (months.current(),))[-1], months.today().isocalendar()
    shares = {name: own.share for name, own in coverage_by_condition(overall).items() if own.share is not None}
    gaps = (overall.gaps.filter(queue=queue).height for queue in ("unnamed", "unscored"))
    # Early January can be in the last week of the year before.
    number = 0 if week.year < months.today().year else week.week + 52 * (week.year > months.today().year)
    label = f"{month} w{number:02}" if month == months.current() else month
    now = Period(label, measurement.scans.lookups, shares, next(gaps), next(gaps), standing.made(measurement.ledger))
    periods = {each.period: each for each in _read(path, scope)}
    if label in periods and measurement.scans.status == "unavailable":
        now = replace(now, lookups=periods[label].lookups, answered=periods[label].answered)
    ordered = [each for _, each in sorted((periods | {label: now}).items())]
    return json.dumps(
        {"format": FORMAT, "scope": scope, "periods": list(map(asdict, ordered))}, indent=1
    ) + "\n", ordered


def _read(path: Path, scope: dict[str, Any]) -> list[Period]:
    if not path.exists() or not path.stat().st_size:
        return []
    stored = json_values.load(path, "utf-8")
    try:
        if stored["format"] > FORMAT:
            raise WorkbenchError(f"{path} was written by a newer workbench (format {stored['format']}). Upgrade.")
        if differing := [name for name in scope if stored["scope"][name] != scope[name]]:
            raise WorkbenchError(
                f"{path} was begun with another {differing[0]}, so no trend would hold. Keep a second file."
            )
        return [
            Period(
                str(row["period"]),
                int(row["lookups"]),
                {name: float(share) for name, share in row["answered"].items()},
                int(row["unnamed"]),
                int(row["unscored"]),
                int(row["decisions"]),
            )
            for row in stored["periods"]
        ]
    except (AttributeError, LookupError, TypeError, ValueError):
        raise WorkbenchError(f"{path} is not a report's history. Check --history.") from None


def section(periods: list[Period]) -> Section:
    first, last = periods[0], periods[-1]
    names = [each.period for each in periods]
    conditions = list(dict.fromkeys(name for each in reversed(periods) for name in each.answered))[:_CHARTED]
    moves = [
        f"from {figures.percent(first.answered[name])} to {figures.percent(last.answered[name])} for {name}"
        for name in conditions
        if name in first.answered and name in last.answered
    ]
    answered = f"the share answered went {', '.join(moves)}, and " if moves else ""
    finding = (
        f"Since {first.period}, {answered}open gaps went from "
        f"{first.unnamed + first.unscored:,} to {last.unnamed + last.unscored:,}, with "
        f"{figures.counted(last.decisions - first.decisions, 'more decision')}."
    )
    shares = {name: [each.answered.get(name) for each in periods] for name in conditions}
    gaps = {"words": [each.unnamed for each in periods], "ingredients": [each.unscored for each in periods]}
    drawn = [
        charts.trend("share answered", names, shares, lambda share: f"{share * 100:.3g}%") if shares else None,
        charts.trend("open gaps", names, gaps, figures.number),
        charts.trend("decisions made", names, {"in all": [each.decisions for each in periods]}, figures.number),
    ]
    opening = finding if len(periods) > 1 else f"{last.period} is the first period. Later reports will add theirs."
    return Section("history", "The trend", [Text(opening), Columns([[each] for each in drawn if each])])
