"""A small file with the totals of every report. Rows are only ever added, and none has a field for a barcode."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import polars as pl

from workbench import months
from workbench.analysis.assurance import ok_demand
from workbench.analysis.coverage import coverage_by_condition
from workbench.errors import WorkbenchError
from workbench.files import json_values, text
from workbench.log import statuses
from workbench.measurement import naming
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement

FORMAT = 2
# Figures that were measured with other values of these settings cannot be compared.
_SCOPE = ("country", "drop_implied", "demo", "read_labels")
_ANSWERS = ("ok", "limit", "avoid", "unknown")
_TOTALS = ("products", "seed", "lookups")
_PERIOD = re.compile(months.PATTERN.pattern + "( w[0-9]{2})?")


@dataclass(frozen=True)
class Totals:
    """Of some products. Seed and lookups are kept apart, so that a change of weight makes no false trend."""

    products: int
    seed: int
    lookups: int

    def demand(self, weight: float) -> float:
        return self.seed + weight * self.lookups


@dataclass(frozen=True)
class Row:
    """A state of knowledge at a date, measured on a window. Format 1 had only the first six fields."""

    # The window's later month. Format 1 added the ISO week while that month was running: "2026-09 w38".
    period: str
    # Of the whole window. 0 when the counter was down, and then there are no figures by condition.
    lookups: int
    # By condition, the share of the lookups that is answerable.
    answered: Mapping[str, float]
    # The rows of each queue, with no condition chosen. Format 1 also counted gaps that no queue shows.
    unnamed: int
    unscored: int
    decisions: int
    date: str | None = None
    # The gaps that no queue shows, and the deferrals, which are one reason for that.
    hidden: int = 0
    deferred: int = 0
    # By condition: the rows of `unscored`, and the lookups by answer.
    unscored_for: Mapping[str, int] = field(default_factory=dict)
    answers: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    # The rows of the queue `doubts`, and by condition the `ok` answers that are doubted, or that a person has checked.
    doubts: int = 0
    doubted: Mapping[str, Totals] = field(default_factory=dict)
    checked: Mapping[str, Totals] = field(default_factory=dict)

    @property
    def month(self) -> str:
        return self.period.partition(" ")[0]


def today(measurement: Measurement) -> Row:
    scans, overall = measurement.scans, measurement.for_condition(None)
    covered = coverage_by_condition(overall) if scans.lookups else {}
    unnamed, unscored = _length(overall, "unnamed"), _length(overall, "unscored")
    every_gap = sum(naming.rows(overall.tags, queue).height for queue in GAP_QUEUES)
    # At the weight 0, demand is seed.
    oks = ok_demand(overall, weight=0)
    return Row(
        period=scans.months[-1] if scans.months else months.current(),
        lookups=scans.lookups,
        answered={name: own.share or 0 for name, own in covered.items()},
        unnamed=unnamed,
        unscored=unscored,
        decisions=statuses.made(measurement.ledger),
        date=months.today().isoformat(),
        hidden=every_gap - unnamed - unscored,
        deferred=len(measurement.ledger.hidden()),
        unscored_for={name: _length(overall.for_condition(name), "unscored") for name in overall.conditions},
        answers={name: dict(own.answers or {}) for name, own in covered.items()},
        doubts=overall.open_doubts().height,
        doubted=_totals(oks.filter(standing="doubted")),
        checked=_totals(oks.filter(standing="checked")),
    )


def _totals(oks: pl.DataFrame) -> dict[str, Totals]:
    rows = oks.iter_rows(named=True)
    return {row["condition"]: Totals(row["products"], int(row["demand"]), row["lookups"]) for row in rows}


def _length(measurement: Measurement, queue: str) -> int:
    if measurement.default_queues == GAP_QUEUES:
        return measurement.standings(queue).rows.height
    # Without a taxonomy, every tag is a word that we cannot name.
    if queue == "unnamed":
        return measurement.standings("all").rows.height
    return 0


def with_row(path: Path, measurement: Measurement, row: Row) -> list[Row]:
    """The file's rows and this one, oldest first. A run that repeats the last one in every figure adds nothing."""
    rows = read(path, measurement)
    if not rows or rows[-1] != row:
        rows.append(row)
    # The sort is stable, so the reports of one day stay in the order in which they were made.
    return sorted(rows, key=_made)


def add(path: Path, measurement: Measurement, row: Row) -> Path:
    """Reads the file afresh, since another queue's weekly job may have added its row while ours ran."""
    rows = with_row(path, measurement, row)
    content = {"format": FORMAT, "scope": _scope(measurement), "periods": list(map(asdict, rows))}
    return text.write(path, json.dumps(content, indent=1) + "\n")


def _scope(measurement: Measurement) -> dict[str, Any]:
    return {name: getattr(measurement.settings, name) for name in _SCOPE}


def _made(row: Row) -> tuple[bool, date, int]:
    """Rows of format 1 were made before any that has a date. Among them, the labels and the decisions tell."""
    if row.date:
        return True, date.fromisoformat(row.date), 0
    return False, _earliest_day(row.period), row.decisions


def _earliest_day(period: str) -> date:
    """A month was closed after its end. A week was numbered on from the first of its month's year, 0 before it."""
    month, _, week = period.partition(" w")
    if not week:
        return date.fromisoformat(f"{months.shifted(month, 1)}-01")
    first = date.fromisoformat(f"{month}-01")
    monday = date.fromisocalendar(first.year, 1, 1) + timedelta(weeks=int(week) - 1)
    return max(monday, first)


def read(path: Path, measurement: Measurement) -> list[Row]:
    """Refuses a file that this measurement cannot continue."""
    if not path.exists() or not path.stat().st_size:
        return []
    stored, scope = json_values.load(path, "utf-8"), _scope(measurement)
    try:
        if stored["format"] > FORMAT:
            raise WorkbenchError(f"{path} was written by a newer workbench (format {stored['format']}). Upgrade.")
        # Format 1 has no figure that depends on reading labels.
        begun = {"read_labels": scope["read_labels"]} | stored["scope"]
        for name, value in scope.items():
            if begun[name] != value:
                raise WorkbenchError(
                    f"{path} was begun with another {name}, so no trend would hold. Keep a second file."
                )
        return [_row(each) for each in stored["periods"]]
    except (AttributeError, LookupError, TypeError, ValueError):
        raise WorkbenchError(f"{path} is not a report's history. Check --history.") from None


def _row(stored: Mapping[str, Any]) -> Row:
    if not _PERIOD.fullmatch(stored["period"]):
        raise ValueError(stored["period"])
    day = stored.get("date")
    return Row(
        period=stored["period"],
        lookups=int(stored["lookups"]),
        answered={name: float(share) for name, share in stored["answered"].items()},
        unnamed=int(stored["unnamed"]),
        unscored=int(stored["unscored"]),
        decisions=int(stored["decisions"]),
        date=day and date.fromisoformat(day).isoformat(),
        hidden=int(stored.get("hidden", 0)),
        deferred=int(stored.get("deferred", 0)),
        unscored_for={name: int(count) for name, count in stored.get("unscored_for", {}).items()},
        answers={name: _counts(own, _ANSWERS) for name, own in stored.get("answers", {}).items()},
        doubts=int(stored.get("doubts", 0)),
        doubted={name: Totals(**_counts(own, _TOTALS)) for name, own in stored.get("doubted", {}).items()},
        checked={name: Totals(**_counts(own, _TOTALS)) for name, own in stored.get("checked", {}).items()},
    )


def _counts(stored: Mapping[str, Any], keys: Sequence[str]) -> dict[str, int]:
    return {key: int(stored[key]) for key in keys}
