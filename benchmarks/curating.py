"""Previews, saves, sheets and the desk, on a catalog of one's own."""

import argparse
import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl

import workbench
from benchmarks import desk
from benchmarks.timing import median, say, set_up
from workbench import Decision
from workbench.log import line_format


def made_up(size: int) -> Iterator[Decision]:
    """New entries, aliases of them and ignored words. The real words stay in the queue."""
    for number in range(size):
        tag, last = f"en:made-up-{number}", f"en:made-up-{number - 1}"
        yield (Decision.add(tag, "en:salt"), Decision.alias(tag, last), Decision.ignore(tag))[number % 3]


def sheet(path: Path, size: int) -> Path:
    rows = [(each.tags[0], each.action, each.ingredient or "".join(each.parents)) for each in made_up(size)]
    pl.DataFrame(rows, schema=["tag", "action", "target"], orient="row").write_csv(path)
    return path


def log(path: Path, size: int) -> None:
    stamp = {"at": "2026-01-01T00:00:00.000Z", "curator": "benchmark"}
    records = (line_format.typed(vars(each) | stamp | {"step": step}) for step, each in enumerate(made_up(size), 1))
    path.write_text("".join(f"{line_format.to_line(each)}\n" for each in records), "utf-8")


def log_folder(folder: Path, size: int) -> None:
    """A file for each save, spread over the months of a year."""
    log(folder.with_suffix(".jsonl"), size)
    for number, line in enumerate(folder.with_suffix(".jsonl").read_text("utf-8").splitlines(keepends=True)):
        month = folder / f"2026-{1 + 12 * number // size:02}"
        month.mkdir(parents=True, exist_ok=True)
        (month / f"{number}.jsonl").write_text(line, "utf-8")


def previews(measurement: workbench.Measurement) -> None:
    condition = measurement.conditions[0]
    words, unscored = (measurement.queue(name, limit=20)["tag"] for name in ("unnamed", "unscored"))
    for work, decisions in {
        "an alias": [Decision.alias(tag, "en:salt") for tag in words],
        "a family verdict": [Decision.give_verdict(tag, "ok", condition=condition) for tag in unscored],
    }.items():
        times = [median(1, partial(workbench.preview, measurement, each)) for each in decisions]
        say(f"A preview of {work}", statistics.median(times), f"the slowest of {len(times)} took {max(times):.2f} s")


def saves(settings: dict[str, Any]) -> float:
    measurement, numbers = workbench.measure(shelf=True, **settings), count()

    def save() -> None:
        nonlocal measurement
        measurement = measurement.decide(Decision.alias(f"en:saved-{next(numbers)}", "en:salt"))

    return median(21, save)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("catalog", "taxonomy", "scans", "rules"):
        parser.add_argument(f"--{name}", required=True)
    files: dict[str, Any] = vars(parser.parse_args())
    set_up()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        logs: dict[int, dict[str, Any]] = {
            size: files | {"decisions": folder / f"{size}.jsonl"} for size in (0, 1_000, 10_000, 100_000)
        }
        previews(workbench.measure(shelf=True, **logs[0]))
        rows = sheet(folder / "sheet.csv", 5_000)
        say("Applying a sheet of 5,000 rows, with loading", median(1, partial(workbench.apply, rows, **logs[0])))
        for size in (1_000, 10_000, 100_000):
            log(logs[size]["decisions"], size)
            say(f"A save, with {size:,} lines in the log", saves(logs[size]))
        for size in (2_000, 20_000):
            log_folder(folder / f"folder-{size}", size)
            in_a_folder = files | {"decisions": folder / f"folder-{size}"}
            say(f"A save, with {size:,} files in the log's folder", saves(in_a_folder))
        times = desk.next_row(logs[10_000], 60)
        slow = statistics.quantiles(times, n=20)[-1]
        say("From Enter to the next row, with 10,000 lines", statistics.median(times), f"95% within {slow:.3f} s")


if __name__ == "__main__":
    main()
