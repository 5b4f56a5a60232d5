"""The planner against the exact optimum, on a catalog of one's own."""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import polars as pl

import workbench
from benchmarks.timing import set_up
from tests.oracle import family_steps, optimum, problem
from workbench.measurement.value import Measurement

_SCORED = 150


def compare(title: str, measurement: Measurement) -> None:
    print(f"{title}\nqueue     budget  unlocked  × queue order  of optimum  seconds")
    for queue in ("unnamed", None):
        for budget in (10, 25, 50, 75, 100):
            start = time.perf_counter()
            plan = workbench.plan(measurement, budget, queue, families=False)
            seconds, best = time.perf_counter() - start, optimum(problem(measurement, queue), budget)
            gain = plan.unlocked / plan.queue_order_unlocked
            print(
                f"{queue or 'both':<9}{budget:>7}{plan.unlocked:>10,.0f}{gain:>15.2f}"
                f"{plan.unlocked / best:>12.2%}{seconds:>9.2f}",
                flush=True,
            )


def with_families(measurement: Measurement) -> None:
    print("Family steps, with settled products\ncondition     budget  of optimum  seconds")
    for condition in measurement.conditions:
        own = measurement.for_condition(condition)
        for budget in (100, 50, 25):
            start = time.perf_counter()
            plan = workbench.plan(own, budget, families=True)
            seconds, best = time.perf_counter() - start, optimum(problem(own), budget, family_steps(own).values())
            print(f"{condition:<14}{budget:>6}{plan.unlocked / best:>12.2%}{seconds:>9.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="The planner against the exact optimum.")
    for name in ("catalog", "taxonomy", "scans", "rules"):
        parser.add_argument(f"--{name}", required=True)
    files: dict[str, Any] = vars(parser.parse_args())
    set_up()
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
            workbench.measure(shelf=True, labels=False, weight=0, **files | {"rules": rules}),
        )
    plain, settling = (workbench.measure(shelf=True, avoid_settles=each, **files) for each in (False, True))
    with_families(settling)
    compare("The given scans and rules", plain)


if __name__ == "__main__":
    main()
