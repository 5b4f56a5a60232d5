"""Catalog files of each form, against DuckDB's own reader doing the plain aggregate."""

import gzip
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import polars as pl

import workbench
from benchmarks.baseline import Baseline
from benchmarks.timing import medians, ranked, say

FORMS = ("parquet", "jsonl", "csv", "jsonl.gz", "csv.gz")
# Open Food Facts' dumps have some 200 fields and over 2 kB a product, of which the workbench reads eight.
_FIELDS, _WIDE_SHARE = 200, 5


def written(folder: Path, form: str, wide: bool) -> Path:
    path = folder / f"{'wide' if wide else 'catalog'}.{form}"
    if path.exists():
        return path
    if form.endswith(".gz"):
        with written(folder, form.removesuffix(".gz"), wide).open("rb") as plain, gzip.open(path, "wb", 1) as packed:
            shutil.copyfileobj(plain, packed)
        return path
    rows, tags = pl.read_parquet(folder / "catalog.parquet"), pl.col("ingredients_tags")
    if wide:
        others = {
            f"field_{number}": pl.col("barcode").str.slice(number % 13) if number % 3 else pl.lit(None, pl.String)
            for number in range(_FIELDS)
        }
        label = tags.list.join(", ").str.replace_all("en:|fr:", "")
        rows = rows.head(rows.height // _WIDE_SHARE).with_columns(
            product_name=pl.lit('A "real" name'), ingredients_text=label, **others
        )
    if form == "csv":
        options: dict[str, Any] = {"separator": "\t", "quote_style": "never"} if wide else {}
        rows.with_columns(tags.list.join(",")).write_csv(path, **options)
    else:
        rows.write_ndjson(path) if form == "jsonl" else rows.write_parquet(path)
    return path


@contextmanager
def empty_cache() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict("os.environ", XDG_CACHE_HOME=folder):
        yield


def compare(path: Path, settings: dict[str, Any], baseline: Baseline, runs: int) -> None:
    own: dict[str, Any] = settings | {"catalog": path}

    def first() -> None:
        with empty_cache():
            rank()

    def rank() -> None:
        ranked(workbench.measure(**own))

    with empty_cache():
        rank()
        times = medians(runs, plain=partial(baseline.on_duckdb, path), first=first, second=rank)
    ratios = f"first {times['first'] / times['plain']:.2f}×, second {times['second'] / times['plain']:.2f}×"
    say(f"{path.name}, {path.stat().st_size / 1e6:,.0f} MB: DuckDB's own reader", times["plain"], ratios)


def conditions(folder: Path, settings: dict[str, Any], runs: int) -> None:
    rules, many = pl.read_csv(settings["rules"]), folder / "rules-100.csv"
    verdicts = pl.Series(["ok", "limit", "avoid"])
    each = (
        rules.sample(fraction=0.9, seed=number).with_columns(
            condition=pl.lit(f"c{number}"), verdict=pl.lit(verdicts[number % 3])
        )
        for number in range(100)
    )
    pl.concat(each).write_csv(many)

    def work(rules: Path) -> None:
        own: dict[str, Any] = settings | {"rules": rules}
        workbench.coverage_by_condition(ranked(workbench.measure(**own)))

    times = medians(runs, one=partial(work, settings["rules"]), many=partial(work, many))
    say("Ranking and coverage with 100 conditions", times["many"], f"{times['many'] / times['one']:.2f}× one condition")


def run(folder: Path, settings: dict[str, Any], runs: int) -> None:
    baseline = Baseline(folder / "scans.csv")
    for wide in (False, True):
        for form in FORMS[wide:]:
            compare(written(folder, form, wide), settings | {"cache": True}, baseline, runs)
    conditions(folder, settings, runs)
