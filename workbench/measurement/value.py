"""The measurement: the sources read once, and the queues at any weight."""

from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from workbench import notices
from workbench.errors import UsageError
from workbench.knowledge import curation, log, state
from workbench.knowledge.decisions import Decision
from workbench.measurement import order, reading
from workbench.measurement.measured import Measured
from workbench.measurement.naming import GAP_QUEUES, QUEUES
from workbench.settings import checked_count, resolve
from workbench.sources import connect
from workbench.sources.scans import Scans

PROBLEMS = ("absent", "withheld", "no_ingredients")


@dataclass(frozen=True, eq=False)
class Measurement:
    """An immutable reading of the sources. Make one with `workbench.measure`."""

    _measured: Measured = field(repr=False)

    @property
    def scans(self) -> Scans:
        return self._measured.reading.scans

    @property
    def weight(self) -> float:
        """The configured weight, which a call uses unless it is given another."""
        return self._measured.settings.weight

    @property
    def condition(self) -> str | None:
        return self._measured.condition

    @property
    def conditions(self) -> tuple[str, ...]:
        return self._measured.knowledge.rule_book.conditions

    @property
    def default_queues(self) -> tuple[str, ...]:
        return GAP_QUEUES if self._measured.knowledge.base.entries else ("all",)

    @property
    def demo(self) -> bool:
        return self._measured.settings.demo

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._measured.scan_warnings + self._measured.warnings

    def queue(self, name: str, weight: float | None = None, limit: int | None = 50) -> pl.DataFrame:
        """`rank, tag, products, seed, live, score`, and `only_gap` if there is a shelf. No query is made.

        The queue `products` has `rank, barcode, live, problem`; with no shelf, its first use reads those products.
        A limit of None gives every row.
        """
        measured = self._measured
        weight = measured.weight(weight)
        limit = None if limit is None else checked_count("limit", limit)
        if name == "products":
            rows = measured.lookups.filter(pl.col("bucket").is_in(PROBLEMS)).select("barcode", "live", problem="bucket")
            rows = rows.sort("live", "barcode", descending=[True, False]).with_row_index("rank", 1)
            return rows.cast({"rank": pl.Int64}).slice(0, limit)
        rows = measured.standings(name, QUEUES).top(weight, limit)
        return with_only_gap(measured, rows, weight) if name != "all" and measured.reading.seeds is not None else rows

    def for_condition(self, condition: str | None) -> "Measurement":
        """The same reading, scored for one condition, or for any with None."""
        return Measurement(self._measured.under(condition))

    def refresh(self) -> "Measurement":
        """Read the counter and the decision log again. The seed totals are kept."""
        measured = self._measured
        with notices.collected() as warnings:
            scans = connect.scans(measured.settings)
        fresh = reading.refresh(measured.reading, scans)
        knowledge = measured.knowledge.after(log.read(measured.settings.log_path, quiet=True))
        return Measurement(replace(measured, reading=fresh, knowledge=knowledge, scan_warnings=tuple(warnings)))

    def decide(self, decision: Decision) -> "Measurement":
        """Save a decision to the log, and return the measurement that follows from it. No query is made."""
        measured = self._measured
        return Measurement(measured.knowing(curation.save(measured.knowledge, measured.settings, decision)))

    def undo(self, decision_id: str | None = None) -> "Measurement":
        """Take back a decision, by default this curator's latest."""
        measured = self._measured
        return Measurement(measured.knowing(curation.undo(measured.knowledge, measured.settings, decision_id)[0]))


def inside(measurement: Measurement) -> Measured:
    """The package's own way in. What it returns is not part of the public API."""
    if not isinstance(measurement, Measurement):
        raise UsageError("Expected a measurement, from workbench.measure().")
    return measurement._measured


def with_only_gap(measured: Measured, rows: pl.DataFrame, weight: float) -> pl.DataFrame:
    demand = order.scores(*measured.gaps.only_gap(rows["tag"]), weight)
    return rows.hstack([pl.Series("only_gap", demand)])


def measure(*, shelf: bool = False, **settings: Any) -> Measurement:
    """Read the sources once. The keywords are the settings: `catalog`, `scans`, `taxonomy`, `rules` and so on.

    `shelf=True` also reads the products that carry demand, which the plan and `only_gap` need.
    """
    chosen = resolve(**settings)
    catalog = connect.catalog(chosen)
    with notices.collected() as warnings:
        knowledge = state.load(chosen)
    with notices.collected() as scan_warnings:
        scans = connect.scans(chosen)
    with notices.collected() as catalog_warnings:
        found = reading.read(catalog, scans, chosen, knowledge.base, shelf)
    measured = Measured(chosen, found, knowledge, (*warnings, *catalog_warnings), tuple(scan_warnings))
    return Measurement(measured.under(chosen.condition))
