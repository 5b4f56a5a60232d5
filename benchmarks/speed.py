"""Times the workbench beside the baseline, checks that they agree, and prints medians, ratios and peak memory."""

import argparse
import gc
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl
import redis
from polars.testing import assert_frame_equal

import workbench
from benchmarks import dataset, desk, reading
from benchmarks.baseline import Baseline
from benchmarks.timing import median, medians, ranked, say
from tests import servers
from workbench import months

MILLION = 1_000_000
# A child's peak starts at its parent's size, so the workbench is started from a small go-between.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def peak(command: str, settings: Mapping[str, Any]) -> str:
    flags = [f"--{name}={value}" for name, value in settings.items() if name != "cache"] + ["--no-cache"]
    arguments = [sys.executable, "-c", _PEAK, sys.executable, "-m", "workbench", *command.split(), *flags]
    size = int(subprocess.run(arguments, capture_output=True, check=True).stdout)
    return f"{command}: {size * (1 if sys.platform == 'darwin' else 1024) / 1e9:.2f} GB"


def engine(name: str, settings: dict[str, Any], baseline: Callable[[], Any], runs: int) -> list[pl.DataFrame]:
    """Returns its answers, without and with --drop-implied."""
    first = partial(workbench.measure, **settings)
    times = medians(
        runs, baseline=baseline, first=lambda: ranked(first()), dropped=lambda: ranked(first(drop_implied=True))
    )
    plain, measurement, weights = times["baseline"], ranked(first(shelf=True)), count(0.5, 7.25)
    say(f"{name}: the baseline", plain)
    say(f"{name}: first ranking", times["first"], f"{times['first'] / plain:.2f}× the baseline")
    say(f"{name}: first ranking with --drop-implied", times["dropped"], f"{times['dropped'] / plain:.2f}× the baseline")
    bare = ranked(first())
    for work, seconds in {
        "a new weight, top 100 of both queues": median(200, lambda: ranked(bare, next(weights))),
        "the same with only_gap, which needs the shelf": median(200, lambda: ranked(measurement, next(weights))),
        "a refresh, to the top 100 of both queues": median(runs, lambda: ranked(bare.refresh())),
        "the same with the shelf, as on the desk": median(runs, lambda: ranked(measurement.refresh())),
    }.items():
        say(f"{name}: {work}", seconds, f"{plain / seconds:,.1f}× faster")
    print(
        f"{name}: peak memory of", ", ".join(peak(each, settings) for each in ("rank", "rank --drop-implied", "plan"))
    )
    return [each.queue("all", limit=None) for each in (bare, first(drop_implied=True))]


def analyses(settings: dict[str, Any], runs: int) -> None:
    measurement = workbench.measure(shelf=True, **settings)
    # A new measurement each time, so that nothing is left from the run before.
    fresh = partial(measurement.for_condition, None)
    say("The weight map, top 100 of all tags", median(runs, lambda: workbench.weight_map(fresh(), "all", 100)))
    say("The backtest", median(runs, lambda: workbench.backtest(fresh())))
    say("A plan with a budget of 100", median(runs, lambda: workbench.plan(fresh(), 100)))
    with tempfile.TemporaryDirectory() as folder:
        seconds = median(1, lambda: workbench.report(measurement, folder))
        say(
            "The report, once measured",
            seconds,
            f"report.html is {Path(folder, 'report.html').stat().st_size / 1e6:.2f} MB",
        )
    say("A move of the desk's slider, to the repaint in Chromium", desk.repaint(settings))


def counter(url: str, runs: int) -> None:
    with redis.Redis.from_url(url) as link:
        for shift, month in enumerate(months.window(months.current())):
            link.zadd(
                f"scans:m:{month}", {str(10**12 + 50_000 * shift + number): 1 + number % 7 for number in range(200_000)}
            )
    reader = workbench.ScanCounter(url)
    if reader.read().status != "ok":
        raise SystemExit("A healthy counter tripped the fallback.")
    say("Reading two months of 200,000 barcodes", median(runs, reader.read))


def loaded(folder: Path, counts: str) -> dict[str, Any]:
    scans = pl.read_csv(folder / "scans.csv", schema_overrides={"barcode": pl.String})
    with redis.Redis.from_url(counts) as link:
        link.flushdb()
        for month in dataset.MONTHS:
            link.zadd(f"scans:m:{month}", dict(scans.filter(month=month).select("barcode", "count").iter_rows()))
    files = {"catalog": "catalog.parquet", "taxonomy": "taxonomy.json", "rules": "rules.csv"}
    return {name: folder / file for name, file in files.items()} | {
        "scans": counts,
        "month": dataset.MONTHS[-1],
        "cache": False,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--products", type=int, default=MILLION)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--no-large", action="store_true", help="skip the catalog that is ten times as large")
    parser.add_argument("--only-files", action="store_true", help="only compare the forms of catalog file")
    parser.add_argument("--folder", type=Path, default=Path(".tools/bench"), help="keeps the catalogs between runs")
    options = parser.parse_args()
    # As the command line does.
    gc.set_threshold(100_000)
    logging.getLogger("workbench").setLevel(logging.ERROR)
    folder, runs = dataset.build(options.folder.resolve() / str(options.products), options.products), options.runs
    baseline = Baseline(folder / "scans.csv")
    with servers.redis_server() as counts:
        settings = loaded(folder, counts)
        if options.only_files:
            reading.run(folder, settings, runs)
            return
        replayed = engine("DuckDB", settings, partial(baseline.on_duckdb, settings["catalog"]), runs)
        with servers.postgres_server() as url:
            dataset.load_postgres(url, settings["catalog"])
            live = engine("PostgreSQL", settings | {"catalog": url}, partial(baseline.on_postgres, url), runs)
            plain_agree = baseline.on_postgres(url) == baseline.on_duckdb(settings["catalog"])
        for ours, theirs in zip(replayed, live, strict=True):
            assert_frame_equal(ours, theirs)
        if not plain_agree or live[0].select("tag", "score").head(100).rows() != baseline.on_duckdb(
            settings["catalog"], once_each=True
        ):
            raise SystemExit("The workbench and the baseline disagree.")
        print(
            f"The answers agree: {options.products:,} products and {live[0].height:,} tags on {os.cpu_count()} cores."
        )
        analyses(settings, runs)
        counter(f"{counts}/1", runs)
        rank = [sys.executable, "-m", "workbench", "rank"]
        say(
            "workbench rank on the demo, whole process",
            median(runs * 2, lambda: subprocess.run(rank, capture_output=True, check=True)),
        )
        with tempfile.TemporaryDirectory() as out:
            report = [sys.executable, "-m", "workbench", "report", "--out", out]
            say(
                "workbench report on the demo, whole process",
                median(runs, lambda: subprocess.run(report, capture_output=True, check=True)),
            )
        if not options.no_large:
            large = loaded(
                dataset.build(folder.with_name(str(10 * options.products)), 10 * options.products), f"{counts}/2"
            )
            times = medians(
                3, small=lambda: ranked(workbench.measure(**settings)), large=lambda: ranked(workbench.measure(**large))
            )
            say(
                "DuckDB: first ranking of ten times the products",
                times["large"],
                f"{times['large'] / times['small']:.1f}× the time",
            )
            print("Its peak memory:", ", ".join(peak(each, large) for each in ("rank", "rank --drop-implied", "plan")))


if __name__ == "__main__":
    main()
