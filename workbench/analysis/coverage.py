"""Where every lookup went, and what a change of knowledge did to that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from workbench.curation import log
from workbench.curation.ledger import Ledger
from workbench.errors import UsageError
from workbench.knowledge import state
from workbench.measurement.value import Measurement
from workbench.settings import with_values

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
Files = str | Path | Sequence[str | Path]


@dataclass(frozen=True)
class Coverage:
    lookups: int
    # Every bucket, in order. They add up to `lookups`.
    buckets: Mapping[str, int]

    @property
    def share(self) -> float | None:
        """Of the lookups, those that the app can answer. None when there are no lookups."""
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
    scans = measurement.scans
    found = dict(measurement.lookups.group_by("bucket").agg(pl.sum("live")).iter_rows())
    found |= {"invalid": scans.invalid, "over_cap": scans.over_cap}
    return Coverage(scans.lookups, {bucket: found.get(bucket, 0) for bucket in BUCKETS})


def coverage_by_condition(measurement: Measurement) -> dict[str, Coverage]:
    return {condition: coverage(measurement.for_condition(condition)) for condition in measurement.conditions}


def compare_coverage(
    measurement: Measurement,
    *,
    before_taxonomy: Files | None = None,
    before_rules: Files | None = None,
    before_decisions: str | Path | None = None,
) -> CoverageChange:
    """The same lookups under earlier knowledge: these files, today's where none is given, and no other decisions."""
    after = measurement
    earlier = with_values(after.settings, taxonomy=before_taxonomy, rules=before_rules, decisions=before_decisions)
    if before_decisions and not earlier.log_path.exists():
        raise UsageError(f"{earlier.log_path} does not exist. Check the path.")
    ledger = Ledger(state.load(earlier), log.Position(earlier.log_path))
    return change_between(after.under(ledger.caught_up() if before_decisions else ledger), after)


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
    product, gap = measurement.gaps_among(measurement.shelf.looked_up.counted)
    pairs = measurement.gaps[gap].with_columns(product=pl.Series(product, dtype=pl.UInt32))
    totals = pairs.join(products, on="product").group_by("queue", "tag").agg(lookups=pl.sum("live"))
    return totals.sort("lookups", "tag", descending=[True, False]).select(pl.lit(change).alias("change"), pl.all())
