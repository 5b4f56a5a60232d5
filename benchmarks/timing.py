"""Taking and printing times and sizes."""

import gc
import logging
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from workbench import Measurement

# A child's peak starts at its parent's size, so the workbench is started from a small go-between.
_GO_BETWEEN = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def set_up() -> None:
    """Sets the garbage collector as the command line does, and keeps warnings out of the tables."""
    gc.set_threshold(100_000)
    logging.getLogger("workbench").setLevel(logging.ERROR)


def medians(runs: int, **works: Callable[[], Any]) -> dict[str, float]:
    """In turns, so that a busy moment falls on all of them alike."""
    seconds: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(runs):
        for name, work in works.items():
            start = time.perf_counter()
            work()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times) for name, times in seconds.items()}


def median(runs: int, work: Callable[[], Any]) -> float:
    return medians(runs, work=work)["work"]


def peak_gigabytes(arguments: Sequence[str]) -> float:
    """The most memory that `workbench ARGUMENTS` holds at once."""
    command = [sys.executable, "-c", _GO_BETWEEN, sys.executable, "-m", "workbench", *arguments]
    peak = int(subprocess.run(command, capture_output=True, check=True).stdout)
    # macOS counts in bytes, and Linux in units of 1,024.
    if sys.platform == "darwin":
        return peak / 1e9
    return peak * 1024 / 1e9


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.3g} ms"
    return f"{seconds:.3g} s"


def say(work: str, seconds: float, remark: str = "") -> None:
    print(f"{work:<58}{duration(seconds):>9}   {remark}", flush=True)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In Markdown, as docs/performance.md has it."""
    print(f"\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def ranked(measurement: Measurement, weight: float = 100) -> Measurement:
    for queue in ("unnamed", "unscored"):
        measurement.queue(queue, weight, 100)
    return measurement
