"""Where every lookup went, and what a change of knowledge did to that."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from workbench.analysis.answer_shares import of_lookups
from workbench.knowledge.caution import Answer
from workbench.log.loading import Files, earlier
from workbench.measurement.judging import SERVED
from workbench.measurement.shelf import summed
from workbench.measurement.value import Measurement

BUCKETS = (
    "invalid",
    "over_cap",
    "absent",
    "withheld",
    "other_country",
    "no_ingredients",
    "unnamed",
    "unscored",
    "answerable",
)


@dataclass(frozen=True)
class Coverage:
    lookups: int
    # Every bucket, in order. They add up to `lookups`.
    buckets: Mapping[str, int]
    # With a condition, the same lookups by the app's answer: `ok`, `limit`, `avoid` or `unknown`.
    answers: Mapping[str, int] | None = None

    @property
    def answered(self) -> int | None:
        """With a condition, the lookups whose answer is anything but `unknown`."""
        return self.lookups - self.answers[Answer.UNKNOWN] if self.answers else None

    @property
    def share(self) -> float | None:
        """Of the lookups, those in the bucket `answerable`. None when there are no lookups."""
        return self.buckets["answerable"] / self.lookups if self.lookups else None


@dataclass(frozen=True, eq=False)
class CoverageChange:
    before: Coverage
    after: Coverage
    gained: int
    lost: int
    # `before, after, lookups`: the lookups that changed bucket.
    moves: pl.DataFrame
    # `change, queue, tag, lookups`: the gaps that closed on gained answers, and those that opened on lost ones.
    reasons: pl.DataFrame


def coverage(measurement: Measurement) -> Coverage:
    """Each lookup of the window in exactly one bucket, for the measurement's condition."""
    return _coverage(measurement, measurement.condition)


def coverage_by_condition(measurement: Measurement) -> dict[str, Coverage]:
    return {condition: _coverage(measurement, condition) for condition in measurement.conditions}


def _coverage(measurement: Measurement, condition: str | None) -> Coverage:
    scans, shelf = measurement.scans, measurement.shelf
    live = shelf.looked_up.products["live"].to_numpy()
    served = summed(measurement.looked_up.buckets(condition, measurement.settings.avoid_settles), live, len(SERVED))
    lookups = dict(shelf.matches.group_by("problem").agg(pl.sum("live")).iter_rows())
    lookups |= {"invalid": scans.invalid, "over_cap": scans.over_cap}
    lookups |= dict(zip(SERVED, served.tolist(), strict=True))
    buckets = {name: lookups.get(name, 0) for name in BUCKETS}
    if condition is None:
        return Coverage(scans.lookups, buckets)

    return Coverage(scans.lookups, buckets, of_lookups(measurement, condition).counts)


def compare_coverage(
    measurement: Measurement,
    *,
    before_taxonomy: Files | None = None,
    before_rules: Files | None = None,
    before_decisions: str | Path | None = None,
) -> CoverageChange:
    """The same lookups under earlier knowledge: these files, today's where none is given, and no other decisions."""
    ledger = earlier(measurement.ledger, measurement.settings, before_taxonomy, before_rules, before_decisions)
    return change_between(measurement.under(ledger), measurement)


def change_between(before: Measurement, after: Measurement) -> CoverageChange:
    products = after.shelf.looked_up.products.select("live", before=before.buckets, after=after.buckets)
    moved = products.with_row_index("product").filter(pl.col("before") != pl.col("after"))
    gained, lost = (moved.filter(pl.col(side) == "answerable") for side in ("after", "before"))
    moves = moved.group_by("before", "after").agg(lookups=pl.sum("live"))
    reasons = pl.concat([_gaps_on(gained, before, "gained"), _gaps_on(lost, after, "lost")])
    return CoverageChange(
        coverage(before),
        coverage(after),
        int(gained["live"].sum()),
        int(lost["live"].sum()),
        moves.sort("lookups", "before", "after", descending=[True, False, False]),
        reasons,
    )


def _gaps_on(products: pl.DataFrame, measurement: Measurement, change: str) -> pl.DataFrame:
    product, gap = measurement.looked_up_gaps
    pairs = measurement.gaps[gap].with_columns(product=pl.Series(product, dtype=pl.UInt32))
    totals = pairs.join(products, on="product").group_by("queue", "tag").agg(lookups=pl.sum("live"))
    return totals.sort("lookups", "tag", descending=[True, False]).select(pl.lit(change).alias("change"), pl.all())
