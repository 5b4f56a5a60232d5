"""A small file with the totals of every report. It is kept for good, so it holds lookups only as whole percents.

Rows are only ever added. Those of earlier formats stay in the file as they were written.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import date, timedelta
from importlib import metadata
from pathlib import Path
from typing import Any

import polars as pl

from workbench import months
from workbench.analysis.answer_shares import answer_shares
from workbench.analysis.assurance import ok_demand
from workbench.answers.counting import Counting
from workbench.errors import WorkbenchError
from workbench.files import json_values, text
from workbench.knowledge.caution import VERDICTS, Answer
from workbench.log import statuses
from workbench.measurement import naming
from workbench.measurement.coarse import LASTING_PRODUCTS
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement

FORMAT = 3
# With another value of one of these, the figures are about other products.
_SCOPE = ("country", "demo")
_PERIOD = re.compile(months.PATTERN.pattern + "( w[0-9]{2})?")
_COUNTED: Mapping[Counting | None, str] = {
    Counting.STORED: "stored tags",
    Counting.PRINTED_OR_STORED: "printed lists or stored tags",
    Counting.PRINTED_OR_NOT_IMPLIED: "printed lists or stored tags less the implied",
}
_Stored = Mapping[str, Any]


@dataclass(frozen=True)
class Percents:
    """For one condition. A figure is None if it rests on fewer than ten products, or if an old format lacks it."""

    # Of the window's lookups.
    answered: int | None = None
    ok: int | None = None
    # Of the lookups that are ok by their tags or by a person's answer.
    doubted: int | None = None
    checked: int | None = None


@dataclass(frozen=True)
class HistoryRow:
    """A state of knowledge at a date, measured on a window."""

    # The window's later month. Format 1 added the ISO week while that month was running: "2026-09 w38".
    period: str
    # Of the whole window, to two digits. It is 0 when the counter was down, and None for fewer than ten barcodes.
    lookups: int | None
    # The rows of each queue, with no condition chosen. Format 1 also counted gaps that no queue shows.
    unnamed: int
    unscored: int
    decisions: int
    # Format 1 has none of the rest.
    date: str | None = None
    # The gaps that no queue shows, and the deferrals, which are one reason for that.
    hidden: int = 0
    deferred: int = 0
    # The rows of the queue `doubts`.
    doubts: int | None = None
    # By condition.
    unscored_for: Mapping[str, int] = field(default_factory=dict)
    percents: Mapping[str, Percents] = field(default_factory=dict)
    # Which tags were counted, and whether labels were read.
    method: str = ""
    # A digest of what the figures depend on, apart from lookups.
    state: str = ""

    @property
    def month(self) -> str:
        return self.period.partition(" ")[0]


def today(measurement: Measurement) -> HistoryRow:
    scans, overall = measurement.scans, measurement.for_saving().for_condition(None)
    unnamed, unscored = _length(overall, "unnamed"), _length(overall, "unscored")
    every_gap = sum(naming.rows(overall.tags, queue).height for queue in GAP_QUEUES)
    return HistoryRow(
        period=scans.months[-1] if scans.months else months.current(),
        lookups=None if _are_few(measurement.shelf.matches.height) else _two_digits(scans.lookups),
        unnamed=unnamed,
        unscored=unscored,
        decisions=statuses.made(measurement.ledger),
        date=months.today().isoformat(),
        hidden=every_gap - unnamed - unscored,
        deferred=len(measurement.ledger.hidden()),
        doubts=overall.open_doubts().height,
        unscored_for={name: _length(overall.for_condition(name), "unscored") for name in overall.conditions},
        percents=_percents(overall) if scans.lookups else {},
        method=_method(measurement.counting, measurement.settings.read_labels),
        state=_state(measurement),
    )


def _percents(measurement: Measurement) -> dict[str, Percents]:
    oks = ok_demand(measurement, looked_up_only=True)
    found = {}
    for name, shares in answer_shares(measurement).items():
        own = oks.filter(condition=name)
        standings = {
            row["standing"]: _percent(row["lookups"], int(own["lookups"].sum()), row["products"])
            for row in own.iter_rows(named=True)
        }
        answered_products = sum(shares.products[each] for each in VERDICTS)
        found[name] = Percents(
            answered=None if _are_few(answered_products) else shares.answered_percent,
            ok=None if _are_few(shares.products[Answer.OK]) else shares.percents[Answer.OK],
            doubted=standings["doubted"],
            checked=standings["checked"],
        )
    return found


def _are_few(products: int) -> bool:
    return 0 < products < LASTING_PRODUCTS


def _percent(part: int, whole: int, products: int) -> int | None:
    if not whole or _are_few(products):
        return None
    return round(100 * part / whole)


def _two_digits(count: int) -> int:
    return round(count, min(2 - len(str(count)), 0))


def _method(counting: Counting | None, reads_labels: bool) -> str:
    """In words. No counting stands for --drop-implied as it was before printed lists counted."""
    tags = _COUNTED.get(counting, "stored tags less the implied")
    return tags if reads_labels else f"{tags}, labels not read"


def _state(measurement: Measurement) -> str:
    """It changes with the catalog's tags, the taxonomy, the rules, the log or the workbench, and not with lookups."""
    knowledge = measurement.knowledge
    stored = measurement.totals.filter(pl.col("products") > 0)
    parts = [
        metadata.version("workbench"),
        stored.select(pl.len(), pl.sum("products", "seed"), pl.col("ingredient").null_count()).row(0),
        sorted((entry.id, entry.parents) for entry in knowledge.base.entries.values()),
        sorted((rule.condition, rule.ingredient, rule.verdict, rule.scope) for rule in knowledge.rule_book.filed),
        sorted(measurement.ledger.history.records),
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def _length(measurement: Measurement, queue: str) -> int:
    if measurement.default_queues == GAP_QUEUES:
        return measurement.exact().standings(queue).rows.height
    # Without a taxonomy, every tag is a word that we cannot name.
    if queue == "unnamed":
        return measurement.exact().standings("all").rows.height
    return 0


def with_row(path: Path, measurement: Measurement, row: HistoryRow) -> list[HistoryRow]:
    """The file's rows and this one, oldest first. A run that repeats the last one in every figure adds nothing."""
    content = _with_row(read(path, measurement), row)
    return [_row(each, content["scope"]) for each in content["periods"]]


def add(path: Path, measurement: Measurement, row: HistoryRow) -> Path:
    """Reads the file afresh, since another queue's weekly job may have added its row while ours ran."""
    return text.write(path, json.dumps(_with_row(read(path, measurement), row), indent=1) + "\n")


def _with_row(content: _Stored, row: HistoryRow) -> dict[str, Any]:
    periods = list(content["periods"])
    if not periods or periods[-1] != asdict(row):
        periods.append(asdict(row))
    # The sort is stable, so the reports of one day stay in the order in which they were made.
    periods.sort(key=lambda each: _made(_row(each, content["scope"])))
    return {"format": FORMAT, "scope": content["scope"], "periods": periods}


def _made(row: HistoryRow) -> tuple[bool, date, int]:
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


def read(path: Path, measurement: Measurement) -> _Stored:
    """The file's content. It refuses a file that this measurement cannot continue."""
    scope = {name: getattr(measurement.settings, name) for name in _SCOPE}
    if not path.exists() or not path.stat().st_size:
        return {"scope": scope, "periods": []}
    content: _Stored = json_values.load(path, "utf-8")
    try:
        if content["format"] > FORMAT:
            cause = f"{path} was written by a newer workbench (format {content['format']})."
            raise WorkbenchError(cause, remedy="Upgrade.")
        for name, value in scope.items():
            if content["scope"][name] != value:
                cause = f"{path} was begun with another {name}, so no trend would hold."
                raise WorkbenchError(cause, remedy="Keep a second file.")
        for each in content["periods"]:
            _row(each, content["scope"])
    except (AttributeError, LookupError, TypeError, ValueError):
        raise WorkbenchError(f"{path} is not a report's history.", command="Check --history.") from None
    return content


def _row(stored: _Stored, scope: _Stored) -> HistoryRow:
    if not _PERIOD.fullmatch(stored["period"]):
        raise ValueError(stored["period"])
    if "percents" in stored:
        method = str(stored["method"])
        percents = {
            name: Percents(**{key: _whole_or_none(value) for key, value in own.items()})
            for name, own in stored["percents"].items()
        }
    else:
        # The earlier formats had one method for the whole file.
        counting = None if scope["drop_implied"] else Counting.STORED
        method = _method(counting, scope.get("read_labels", True))
        percents = {name: _of_exact_totals(stored, name) for name in stored.get("answers", {})}
    day, lookups = stored.get("date"), _whole_or_none(stored["lookups"])
    return HistoryRow(
        period=stored["period"],
        lookups=lookups and _two_digits(lookups),
        unnamed=int(stored["unnamed"]),
        unscored=int(stored["unscored"]),
        decisions=int(stored["decisions"]),
        date=day and date.fromisoformat(day).isoformat(),
        hidden=int(stored.get("hidden", 0)),
        deferred=int(stored.get("deferred", 0)),
        # Format 2 gave the rows that it took over from format 1 no date, and a count of 0.
        doubts=_whole_or_none(stored.get("doubts")) if day else None,
        unscored_for={name: int(count) for name, count in stored.get("unscored_for", {}).items()},
        percents=percents,
        method=method,
        state=str(stored.get("state", "")),
    )


def _of_exact_totals(stored: _Stored, condition: str) -> Percents:
    """Format 2 kept lookups by answer, and the products and lookups of the doubted and the checked oks."""
    answers, lookups = stored["answers"][condition], stored["lookups"]
    doubted, checked = stored["doubted"][condition], stored["checked"][condition]
    oks = answers["ok"] + doubted["lookups"]
    return Percents(
        answered=round(100 * (lookups - answers["unknown"]) / lookups),
        ok=round(100 * answers["ok"] / lookups),
        doubted=_percent(doubted["lookups"], oks, doubted["products"]),
        checked=_percent(checked["lookups"], oks, checked["products"]),
    )


def _whole_or_none(value: Any) -> int | None:
    return None if value is None else int(value)
