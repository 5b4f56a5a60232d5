"""Plans decisions from one month's lookups, saves them, and measures the share of the next month's that get an answer.

No dietitian is at hand, so every verdict is `ok`, and every word becomes another name for an `ok` ingredient.
"""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import workbench
from benchmarks.timing import set_up, table
from workbench import Decision, months
from workbench.analysis.answer_shares import why_unknown
from workbench.knowledge.caution import Verdict
from workbench.measurement.value import Measurement

# Takes the measurement of the earlier month and a budget, and saves its decisions to the log.
Curator = Callable[[Measurement, int], object]
_BEYOND_CURATORS = ("invalid", "over_cap", "absent", "withheld", "other_country", "no_ingredients")


def as_ok(measurement: Measurement, tag: str, queue: str, family: bool, conditions: Sequence[str]) -> list[Decision]:
    if queue == "unscored":
        scope = "family" if family else "self"
        return [Decision.give_verdict(tag, Verdict.OK, name, scope=scope) for name in conditions]
    book = measurement.knowledge.rule_book
    in_view = measurement.knowledge.conditions(measurement.condition)
    entries = measurement.knowledge.taxonomy.entries
    harmless = next(key for key in entries if all(book.verdict(key, name) == Verdict.OK for name in in_view))
    return [Decision.alias(tag, harmless)]


def by_the_plan(measurement: Measurement, budget: int, names_words: bool = True) -> None:
    steps = workbench.plan(measurement, budget, every_condition=True).steps
    for tag, queue, family, conditions in steps.select("tag", "queue", "family", "conditions").rows():
        if names_words or queue == "unscored":
            measurement = measurement.decide(as_ok(measurement, tag, queue, family, conditions))


def in_queue_order(measurement: Measurement, budget: int) -> None:
    """The strongest form of it: the queues are read again after each decision, and every verdict is for a family."""
    conditions = measurement.knowledge.conditions(measurement.condition)
    for _ in range(budget):
        leaders = [
            (queue, measurement.standings(queue).top(measurement.weight, 1)) for queue in ("unnamed", "unscored")
        ]
        queue, row = max(leaders, key=lambda pair: float(pair[1]["score"].sum()))
        measurement = measurement.decide(as_ok(measurement, row["tag"].item(), queue, True, conditions))


def next_month(files: dict[str, Any], month: str, condition: str | None, curator: Curator, budget: int) -> Measurement:
    """A window is a month and the one before. The lookups must be of `month` and the next, and of no others."""
    with tempfile.TemporaryDirectory() as folder:
        settings: dict[str, Any] = files | {"decisions": Path(folder, "decisions.jsonl"), "curator": "benchmark"}
        curator(workbench.measure(shelf=True, month=month, condition=condition, **settings), budget)
        return workbench.measure(labels=True, month=months.shifted(month, 2), **settings)


def answered(measurement: Measurement, condition: str) -> str:
    found = workbench.coverage(measurement.for_condition(condition))
    return f"{(found.answered or 0) / found.lookups:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("catalog", "taxonomy", "scans", "rules"):
        parser.add_argument(f"--{name}", required=True)
    parser.add_argument("--budget", type=int, default=100)
    files: dict[str, Any] = vars(parser.parse_args())
    budget = files.pop("budget")
    set_up()
    month, judged = workbench.measure(**files).scans.months
    untouched = next_month(files, month, None, lambda *_: None, budget)
    conditions = untouched.conditions
    curators: dict[str, Curator] = {
        "Queue order, with family verdicts": in_queue_order,
        "The plan": by_the_plan,
        "The plan, without its steps on words": lambda own, steps: by_the_plan(own, steps, names_words=False),
    }
    rows = [["No decision", *(answered(untouched, name) for name in conditions)]]
    for title, curator in curators.items():
        rows.append([title, *(answered(next_month(files, month, name, curator, budget), name) for name in conditions)])
    together = next_month(files, month, None, by_the_plan, budget)
    rows.append(["One plan for all conditions", *(answered(together, name) for name in conditions)])
    hopeless = [sum(why_unknown(untouched, name)[each] for each in _BEYOND_CURATORS) for name in conditions]
    rows.append(["Absent, or with no ingredients", *(f"{each / untouched.scans.lookups:.1%}" for each in hopeless)])
    print(f"{budget} steps chosen from {month}: the share of the lookups of {judged} that is answered")
    table(["Decisions", *conditions], rows)


if __name__ == "__main__":
    main()
