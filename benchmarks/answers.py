"""How long answers take, beside the plain ranking query: python -m benchmarks.answers FOLDER [--products N]"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import workbench
from benchmarks import dataset
from benchmarks.baseline import Baseline
from benchmarks.timing import medians, ranked, say, set_up
from workbench import Decision, Measurement


def after_a_decision(measurement: Measurement) -> None:
    """What a curator waits for after a save: the shares of the answers, and then the doubts."""
    words = measurement.queue("unnamed", limit=5)["tag"]
    ingredients = measurement.queue("unscored", limit=5)["tag"]
    decisions = {
        "an alias": [Decision.alias(word, key) for word, key in zip(words, ingredients, strict=False)],
        "a verdict": [Decision.give_verdict(key, "limit", measurement.conditions[0]) for key in ingredients],
    }
    for kind, own in decisions.items():
        for_coverage, for_doubts = [], []
        for decision in own:
            measurement = measurement.decide(decision)
            start = time.perf_counter()
            workbench.coverage_by_condition(measurement)
            middle = time.perf_counter()
            measurement.queue("doubts")
            for_coverage.append(middle - start)
            for_doubts.append(time.perf_counter() - middle)
        say(f"Every condition's answers after {kind}", statistics.median(for_coverage))
        say("  and then the doubts of the shelf", statistics.median(for_doubts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the made-up catalog is kept")
    parser.add_argument("--products", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    set_up()
    dataset.build(given.folder, given.products)
    baseline, catalog = Baseline(given.folder / "scans.csv"), given.folder / "catalog.parquet"
    baseline.on_duckdb(catalog)

    with tempfile.TemporaryDirectory() as scratch:
        settings: dict[str, Any] = dataset.settings(given.folder) | {"decisions": Path(scratch, "decisions.jsonl")}
        seconds = medians(
            given.runs,
            plain=lambda: baseline.on_duckdb(catalog),
            rank=lambda: ranked(workbench.measure(**settings)),
            doubts=lambda: workbench.measure(shelf=True, labels=True, **settings).queue("doubts"),
        )
        say("The plain query", seconds["plain"])
        say("The queues of gaps", seconds["rank"], f"{seconds['rank'] / seconds['plain']:.1f} times as long")
        say("The doubts of the shelf", seconds["doubts"], f"{seconds['doubts'] / seconds['plain']:.1f} times as long")
        measurement = workbench.measure(shelf=True, labels=True, **settings)
        doubts = measurement.open_doubts().height
        print(f"{doubts:,} doubts on {measurement.shelf.products.height:,} products")
        after_a_decision(measurement)


if __name__ == "__main__":
    main()
