"""The lookups of a two-month window: summed, checked and capped, wherever they came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Literal

import polars as pl

from workbench import barcodes, limits, months

# `before` is last month's total and `now` this month's.
_SCHEMA = {"barcode": pl.String, "before": pl.Int64, "now": pl.Int64}
KEY = pl.col("barcode").str.strip_chars_start("0").alias("key")


@dataclass(frozen=True, eq=False)
class Scans:
    """What a read of the counter gave. Printing one shows no barcode."""

    status: Literal["ok", "unavailable", "none"]
    reason: str | None = None
    months: tuple[str, ...] = ()
    # Lookups of members that are no barcode, and of barcodes that the cap dropped.
    invalid: int = 0
    over_cap: int = 0
    # Entries whose score is not a positive whole number. They hold no lookups.
    rejected: int = 0
    # `barcode, before, now`. It is no part of the public API.
    by_month: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_SCHEMA), repr=False)

    @cached_property
    def counts(self) -> Mapping[str, int]:
        """Lookups over both months, for each spelling that the cap kept."""
        return dict(self.by_month.select("barcode", pl.col("before") + pl.col("now")).iter_rows())

    @property
    def lookups(self) -> int:
        """All of the window's lookups, kept or not."""
        return _total(self.by_month, "before", "now") + self.invalid + self.over_cap

    @property
    def expires(self) -> date | None:
        """The day on which the older month leaves the counter."""
        if self.status != "ok" or not self.months:
            return None
        return months.expiry(min(self.months)).date()


def _total(rows: pl.DataFrame, *columns: str) -> int:
    return sum(int(rows[column].sum()) for column in columns)


def outage(scans: Scans) -> str:
    """One wording for the warning and the banner, so that the desk can tell that it shows this already."""
    return f"Live counts are unavailable, so this ranks by seed alone: {scans.reason}."


def tally(entries: pl.DataFrame, window: tuple[str, str], cap: int) -> Scans:
    """From rows of `month, barcode, count`, in which barcode and count can be anything."""
    count = pl.col("count")
    entries = entries.filter(pl.col("month").is_in(window))
    whole = entries.filter(count.is_between(1, limits.COUNT) & (count == count.floor())).cast({"count": pl.Int64})
    valid = whole.filter(pl.col("barcode").str.contains(f"^{barcodes.VALID}$"))
    _, this_month = window
    is_now = pl.col("month") == this_month
    before, now = pl.when(is_now).then(0).otherwise(count), pl.when(is_now).then(count).otherwise(0)
    table = valid.select("barcode", before=before, now=now).group_by("barcode").sum()
    if table.height > cap:
        # Capping comes after summing months and spellings; before it, it would drop barcodes that belong.
        totals = table.group_by(KEY).agg(total=(pl.col("before") + pl.col("now")).sum())
        kept = totals.sort("total", "key", descending=[True, False]).head(cap)
        table = table.with_columns(KEY).join(kept, on="key", how="semi").drop("key")
    return Scans(
        "ok",
        months=window,
        invalid=_total(whole, "count") - _total(valid, "count"),
        over_cap=_total(valid, "count") - _total(table, "before", "now"),
        rejected=entries.height - whole.height,
        by_month=table,
    )
