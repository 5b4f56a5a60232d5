"""Times the workbench beside the baseline, checks that they agree, and prints the tables of docs/performance.md."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl
import redis
from polars.testing import assert_frame_equal

import workbench
from benchmarks import dataset, desk, reading
from benchmarks.baseline import FORMS, Baseline
from benchmarks.timing import duration, median, medians, peak_gigabytes, ranked, set_up, table
from tests import servers
from workbench import months
from workbench.knowledge import state
from workbench.settings import resolve

PARTS = ("ranking", "files", "analyses", "memory")
_COMMANDS = ("rank", "rank --drop-implied", "plan", "rank --queue doubts")
_WEIGHTS = 200


@dataclass(frozen=True)
class Timed:
    """What one engine did."""

    cells: dict[str, str]
    # Every tag's totals, without and with --drop-implied.
    totals: pl.DataFrame
    totals_not_implied: pl.DataFrame


def engine(settings: dict[str, Any], baseline: Baseline, plain: Callable[[], Any], runs: int) -> Timed:
    plain()
    cells = {f"Plain form: {name}": duration(baseline.trials[settings["catalog"]][name]) for name in FORMS}
    latest = {}

    def first(drop_implied: bool) -> None:
        latest[drop_implied] = ranked(workbench.measure(**settings, drop_implied=drop_implied))

    times = medians(runs, plain=plain, first=partial(first, False))
    cells["The baseline"] = duration(times["plain"])
    bare, stocked = latest[False], ranked(workbench.measure(shelf=True, **settings))
    weights = count(0.5, 7.25)
    for work, seconds in {
        "First ranking": times["first"],
        "Of that, loading the taxonomy and rules": median(runs, partial(state.load, resolve(**settings))),
        "First ranking with `--drop-implied`": median(1, partial(first, True)),
        "A refresh of the live counts": median(runs, lambda: ranked(bare.refresh())),
        "The same with the shelf, as on the desk": median(runs, lambda: ranked(stocked.refresh())),
    }.items():
        cells[work] = f"{duration(seconds)}, {seconds / times['plain']:.2f}×"
    cells["A new weight"] = duration(median(_WEIGHTS, lambda: ranked(bare, next(weights))))
    cells["The same with `only_gap`"] = duration(median(_WEIGHTS, lambda: ranked(stocked, next(weights))))
    return Timed(cells, bare.queue("all", limit=None), latest[True].queue("all", limit=None))


def ranking(folder: Path, settings: dict[str, Any], url: str, runs: int) -> None:
    baseline, parquet = Baseline(folder / "scans.csv"), settings["catalog"]
    live = engine(settings | {"catalog": url}, baseline, partial(baseline.on_postgres, url), runs)
    replayed = engine(settings, baseline, partial(baseline.on_duckdb, parquet), runs)
    assert_frame_equal(live.totals, replayed.totals)
    assert_frame_equal(live.totals_not_implied, replayed.totals_not_implied)
    if baseline.on_postgres(url) != baseline.on_duckdb(parquet):
        raise SystemExit("The baseline differs between the engines.")
    if live.totals.select("tag", "score").head(100).rows() != baseline.once_each(parquet):
        raise SystemExit("The workbench and the baseline disagree.")
    table(["Work", "PostgreSQL", "Parquet"], ([work, cell, replayed.cells[work]] for work, cell in live.cells.items()))
    print(f"\nThe answers agree, for {live.totals.height:,} tags.")


def peaks(settings: Mapping[str, Any]) -> list[str]:
    flags = [f"--{name}={value}" for name, value in settings.items() if name != "cache"] + ["--no-cache"]
    found = []
    for command in _COMMANDS:
        found.append(f"{peak_gigabytes([*command.split(), *flags]):.2f} GB")
    return found


def analyses(settings: dict[str, Any], counts: str, runs: int) -> None:
    measurement = workbench.measure(shelf=True, **settings)
    # A new measurement each time, so that nothing is left from the run before.
    fresh = partial(measurement.for_condition, None)
    times = {
        "The weight map, top 100 of all tags": median(runs, lambda: workbench.weight_map(fresh(), "all", 100)),
        "The backtest": median(runs, lambda: workbench.backtest(fresh())),
        "A plan with a budget of 100, on the default shelf": median(runs, lambda: workbench.plan(fresh(), 100)),
    }
    with tempfile.TemporaryDirectory() as folder:
        seconds = median(1, lambda: workbench.report(measurement, folder))
        times[f"The report, once measured ({Path(folder, 'report.html').stat().st_size / 1e6:.2f} MB)"] = seconds
        times["The weight slider, from a move to the repaint"] = desk.repaint(settings)
        times["Reading two months of 200,000 barcodes from Redis"] = counter(counts, runs)
        times["`workbench rank` on the demo, with start-up"] = median(runs, partial(process, "rank"))
        times["`workbench report` on the demo, with start-up"] = median(1, partial(process, "report", "--out", folder))
    table(["Work", "Time"], ([work, duration(seconds)] for work, seconds in times.items()))


def process(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "workbench", *arguments], capture_output=True, check=True)


def counter(url: str, runs: int) -> float:
    with redis.Redis.from_url(url) as link:
        for shift, month in enumerate(months.window(months.current())):
            start = 10**12 + 50_000 * shift
            link.zadd(f"scans:m:{month}", {str(start + number): 1 + number % 7 for number in range(200_000)})
    reader = workbench.ScanCounter(url)
    if reader.read().status != "ok":
        raise SystemExit("A healthy counter tripped the fallback.")
    return median(runs, reader.read)


def loaded(folder: Path, counts: str) -> dict[str, Any]:
    """The settings for a built catalog, with its lookups in this Redis."""
    scans = pl.read_csv(folder / "scans.csv", schema_overrides={"barcode": pl.String})
    with redis.Redis.from_url(counts) as link:
        for month in dataset.MONTHS:
            link.zadd(f"scans:m:{month}", dict(scans.filter(month=month).select("barcode", "count").iter_rows()))
    return dataset.settings(folder) | {"scans": counts, "cache": False}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="one part; repeat it for several")
    parser.add_argument("--products", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--folder", type=Path, default=Path(".tools/bench"), help="keeps the catalogs between runs")
    options = parser.parse_args()
    parts, runs = options.only or PARTS, options.runs
    set_up()
    folder = dataset.build(options.folder.resolve() / str(options.products), options.products)
    print(f"{options.products:,} products on {os.cpu_count()} cores, medians of {runs}.")
    with servers.redis_server() as counts:
        settings = loaded(folder, counts)
        if "ranking" in parts or "memory" in parts:
            with servers.postgres_server() as url:
                dataset.load_postgres(url, settings["catalog"])
                if "ranking" in parts:
                    ranking(folder, settings, url, runs)
                if "memory" in parts:
                    rows = [["PostgreSQL", *peaks(settings | {"catalog": url})], ["Parquet", *peaks(settings)]]
                    table(["Peak memory", *(f"`{command}`" for command in _COMMANDS)], rows)
        if "files" in parts:
            reading.run(folder, settings, runs)
        if "analyses" in parts:
            analyses(settings, f"{counts}/1", runs)


if __name__ == "__main__":
    main()
