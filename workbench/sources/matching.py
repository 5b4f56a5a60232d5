"""Sends each lookup to at most one catalog row."""

import polars as pl

from workbench import barcodes
from workbench.sources.queries import Queries
from workbench.sources.scans import KEY, Scans

_UPC_E_DIGITS = 8
_LIVE = (pl.col("before") + pl.col("now")).alias("live")


def match(queries: Queries, scans: Scans) -> pl.DataFrame:
    """A row for each looked-up product: `barcode, before, now, live, seed`, and its `problem` if it is not served."""
    lookups = scans.by_month.with_columns(KEY)
    row, rows = locate(queries, lookups["barcode"])
    lookups = lookups.with_columns(row=row)
    months = pl.col("before", "now").sum()
    found = lookups.drop_nulls("row").group_by(barcode="row").agg(months).join(rows, on="barcode")
    unknown = lookups.filter(pl.col("row").is_null()).sort(_LIVE, "barcode", descending=[True, False])
    absent = unknown.group_by("key").agg(pl.first("barcode"), months).drop("key").with_columns(problem=pl.lit("absent"))
    return pl.concat([found, absent], how="diagonal").with_columns(_LIVE).sort("barcode")


def locate(queries: Queries, wanted: pl.Series) -> tuple[pl.Series, pl.DataFrame]:
    """The catalog's spelling of each barcode, if it has one; and those rows as `barcode, seed, problem`."""
    keys = wanted.to_frame("barcode").select(KEY).to_series()
    short = wanted.filter(keys.str.len_bytes() <= _UPC_E_DIGITS)
    expansions = {code: full for code in short if (full := barcodes.upc_e_expansion(code))}
    expanded = wanted.replace_strict(expansions, default=None, return_dtype=pl.String)
    rows = queries.spellings(list({*keys.to_list(), *(full.lstrip("0") for full in expansions.values())}))
    return _row(wanted, rows["barcode"]).fill_null(_row(expanded, rows["barcode"])), rows


def _row(wanted: pl.Series, spellings: pl.Series) -> pl.Series:
    """The row spelled exactly so, else the first in byte order that differs only in leading zeros."""
    rows = spellings.to_frame("barcode").group_by(KEY).agg(first=pl.min("barcode"))
    frame = wanted.to_frame("barcode").with_columns(KEY).join(rows, on="key", how="left", maintain_order="left")
    return wanted.zip_with(wanted.is_in(spellings.implode()).fill_null(False), frame["first"])
