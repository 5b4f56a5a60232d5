"""Times the workbench beside the baseline, checks that they agree, and prints the tables of docs/performance.md."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl
import redis

import workbench
from benchmarks import dataset, desk, ranking
from benchmarks.baseline import Baseline
from benchmarks.timing import duration, median, peak_gigabytes, set_up, table
from tests import servers
from workbench import months

PARTS = ("ranking", "settings", "files", "report", "analyses", "memory")
_ON_POSTGRES = {"ranking", "settings", "memory"}
_COMMANDS = ("rank", "plan", "rank --queue doubts")


def _flags(settings: Mapping[str, Any]) -> list[str]:
    return [f"--{name}={value}" for name, value in settings.items() if name != "cache"]


def peaks(settings: Mapping[str, Any]) -> list[str]:
    flags = [*_flags(settings), "--no-cache"]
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
        times["The weight slider, from a move to the repaint"] = desk.repaint(settings)
        times["Reading two months of 200,000 barcodes from Redis"] = counter(counts, runs)
        times["`workbench rank` on the demo, with start-up"] = median(runs, partial(process, "rank"))
        times["`workbench report` on the demo, with start-up"] = median(1, partial(process, "report", "--out", folder))
    table(["Work", "Time"], ([work, duration(seconds)] for work, seconds in times.items()))


def report(folder: Path, settings: dict[str, Any], runs: int) -> None:
    """The whole command, with its start-up and a warm cache."""
    source = ranking.Source(settings, Baseline(folder / "scans.csv"))
    with tempfile.TemporaryDirectory() as out:
        command = partial(process, "report", "--out", out, *_flags(settings))
        command()
        plain, times = source.against_plain(runs, report=command)
        megabytes = Path(out, "report.html").stat().st_size / 1e6
    rows = [
        ["The fastest plain query", duration(plain)],
        ["`workbench report`", ranking.beside(times["report"], plain)],
    ]
    table(["Work", "Parquet"], rows)
    print(f"\nIts page has {megabytes:.2f} MB.")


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
    with servers.redis_server() as counts, tempfile.TemporaryDirectory() as cache:
        # The benchmark empties the cache, so it must not be the user's own.
        os.environ["XDG_CACHE_HOME"] = cache
        settings = loaded(folder, counts)
        if _ON_POSTGRES.intersection(parts):
            with servers.postgres_server() as url:
                dataset.load_postgres(url, settings["catalog"])
                if "ranking" in parts:
                    ranking.headline(folder, settings, url, runs)
                if "settings" in parts:
                    ranking.other_settings(folder, settings, url, runs)
                if "memory" in parts:
                    rows = [["PostgreSQL", *peaks(settings | {"catalog": url})], ["Parquet", *peaks(settings)]]
                    table(["Peak memory", *(f"`{command}`" for command in _COMMANDS)], rows)
        if "files" in parts:
            ranking.files(folder, settings, runs)
        if "report" in parts:
            report(folder, settings, runs)
        if "analyses" in parts:
            analyses(settings, f"{counts}/1", runs)


if __name__ == "__main__":
    main()
