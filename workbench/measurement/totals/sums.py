"""Adds up the totals of parts of a catalog."""

from collections.abc import Iterable

import polars as pl


def by_tag(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """From frames of `tag, products, seed`."""
    return pl.concat(parts).group_by("tag").sum()


def with_spellings(totals: pl.DataFrame, written: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """From frames with a `tag` beside a `spelling` of it."""
    odd = pl.concat(each.select("tag", "spelling") for each in written).filter(pl.col("tag") != pl.col("spelling"))
    spellings = odd.unique("spelling").group_by("tag").agg(spellings="spelling")
    # A tag that counts nowhere is of no interest, unless a query must know its spelling.
    wanted = (pl.col("products") > 0) | pl.col("spellings").is_not_null()
    return totals.join(spellings, on="tag", how="full", coalesce=True).fill_null(0).filter(wanted)
