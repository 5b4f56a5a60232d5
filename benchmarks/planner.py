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


def answered(plain: Measurement, settling: Measurement) -> None:
    """The share of the shelf's demand that has no gap that matters, once the steps are taken."""
    print("Answered demand\ncondition     decisions  queue order  plan  plan with both options")
    seed, live = plain.shelf.products.select("seed", "live").sum().row(0)
    worded = set(plain.shelf.edges[0].tolist())
    rows = plain.shelf.products.select("seed", "live").rows()
    readable, whole = sum(rows[each][0] + plain.weight * rows[each][1] for each in worded), seed + plain.weight * live
    for condition in plain.conditions:
        one, other = plain.for_condition(condition), settling.for_condition(condition)
        first, second = (readable - sum(demand for _, demand in problem(each)) for each in (one, other))
        for budget in (0, 25, 50, 100):
            plan, both = workbench.plan(one, budget, families=False), workbench.plan(other, budget)
            shares = (first + plan.queue_order_unlocked, first + plan.unlocked, second + both.unlocked)
            print(f"{condition:<14}{budget:>9}" + "".join(f"{each / whole:>12.1%}" for each in shares), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="The planner against the exact optimum, with implied tags dropped.")
    for name in ("catalog", "taxonomy", "scans", "rules"):
        parser.add_argument(f"--{name}", required=True)
    files: dict[str, Any] = vars(parser.parse_args()) | {"drop_implied": True}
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
    answered(plain, settling)
    compare("The given scans and rules", plain)


if __name__ == "__main__":
    main()
