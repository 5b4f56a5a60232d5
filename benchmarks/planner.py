"""The planner against the exact optimum, on a catalog of one's own."""

import argparse
import logging
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import polars as pl

import workbench
from tests.oracle import optimum
from workbench.measurement.value import Measurement

_SCORED = 150


def products(measurement: Measurement, queue: str | None) -> list[tuple[set[str], float]]:
    rows, shelf = measurement.gaps.rows(), measurement.shelf.products.rows()
    gaps = defaultdict(set)
    for product, gap in zip(*measurement.shelf_gaps, strict=True):
        if queue in (None, rows[gap][1]):
            gaps[product].add(rows[gap][0])
    return [(own, shelf[product][0] + measurement.weight * shelf[product][1]) for product, own in gaps.items()]


def compare(title: str, measurement: Measurement) -> None:
    print(f"{title}\nqueue     budget  unlocked  × queue order  of optimum  seconds")
    for queue in ("unnamed", None):
        for budget in (10, 25, 50, 75, 100):
            start = time.perf_counter()
            plan = workbench.plan(measurement, budget, queue)
            seconds, best = time.perf_counter() - start, optimum(products(measurement, queue), budget)
            gain = plan.unlocked / plan.queue_order_unlocked
            print(
                f"{queue or 'both':<9}{budget:>7}{plan.unlocked:>10,.0f}{gain:>15.2f}"
                f"{plan.unlocked / best:>12.2%}{seconds:>9.2f}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description="The planner against the exact optimum, with implied tags dropped.")
    for name in ("catalog", "taxonomy", "scans", "rules"):
        parser.add_argument(f"--{name}", required=True)
    files: dict[str, Any] = vars(parser.parse_args()) | {"drop_implied": True}
    logging.getLogger("workbench").setLevel(logging.ERROR)
    without_rules = {name: value for name, value in files.items() if name != "rules"}
    named = workbench.measure(**without_rules).queue("unscored", limit=None)
    commonest = named.sort("products", "tag", descending=[True, False]).head(_SCORED)
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder, "rules.csv")
        commonest.select(
            condition=pl.lit("any"), ingredient="tag", verdict=pl.lit("ok"), scope=pl.lit("self")
        ).write_csv(rules)
        compare(
            f"Seed as demand, the {_SCORED} commonest ingredients scored",
            workbench.measure(shelf=True, weight=0, **files | {"rules": rules}),
        )
    compare("The given scans and rules", workbench.measure(shelf=True, **files))


if __name__ == "__main__":
    main()
