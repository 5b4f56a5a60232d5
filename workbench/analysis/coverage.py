"""Where every lookup went, and what a change of knowledge did to that."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from workbench.analysis.answer_change import AnswerChange
from workbench.analysis.answer_shares import of_lookups
from workbench.answers.bulk.columns import Flags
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
    # The lookups that are no longer `unknown`, and those that now are. With no condition chosen, a lookup counts
    # once if that holds for any condition.
    gained: int
    lost: int
    # `before, after, lookups`: the lookups that changed bucket.
    moves: pl.DataFrame
    # `change, queue, tag, lookups`: the gaps that closed on gained answers, and those that opened on lost ones.
    reasons: pl.DataFrame
    # By condition.
    gained_for: Mapping[str, int]
    lost_for: Mapping[str, int]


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
    moves = products.filter(pl.col("before") != pl.col("after")).group_by("before", "after").agg(lookups=pl.sum("live"))
    change = AnswerChange.between(before, after)
    reasons = [
        _gaps_only_in(before, after, change, change.gained, "gained"),
        _gaps_only_in(after, before, change, change.lost, "lost"),
    ]
    return CoverageChange(
        before=coverage(before),
        after=coverage(after),
        gained=change.for_any(change.gained),
        lost=change.for_any(change.lost),
        moves=moves.sort("lookups", "before", "after", descending=[True, False, False]),
        reasons=pl.concat(reasons),
        gained_for=change.for_each(change.gained),
        lost_for=change.for_each(change.lost),
    )


def _gaps_only_in(one: Measurement, other: Measurement, change: AnswerChange, moved: Flags, name: str) -> pl.DataFrame:
    """The gaps of the products that moved, where they are gaps under `one` and not under the `other`."""
    pairs = [pl.DataFrame(schema={"tag": pl.String, "queue": pl.String, "product": pl.Int64})]
    for column, condition in enumerate(change.conditions):
        view = one.scored_for(condition)
        product, gap = view.looked_up_gaps
        kept = moved[product, column]
        own = view.gaps[gap[kept]].with_columns(product=pl.Series(product[kept], dtype=pl.Int64))
        pairs.append(own.join(other.scored_for(condition).gaps, on=["tag", "queue"], how="anti"))
    found = pl.concat(pairs).unique()
    found = found.with_columns(lookups=pl.Series(change.live[found["product"].to_numpy()]))
    totals = found.group_by("queue", "tag").agg(pl.sum("lookups"))
    return totals.sort("lookups", "tag", descending=[True, False]).select(pl.lit(name).alias("change"), pl.all())
