"""What the notebooks call. Each function returns something that a notebook displays.

A `queue` of None means the measurement's default queues.
"""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import polars as pl

import workbench
from workbench import settings
from workbench.analysis import advice
from workbench.analysis.defaults import BUDGET, TOP
from workbench.errors import UsageError
from workbench.measurement import kernel_pipe
from workbench.measurement.naming import GAP_QUEUES, QUEUES, TAG_QUEUES
from workbench.measurement.value import Measurement
from workbench.report import frames, plan_sections, queue_sections, safety_sections, trust_sections, weight_sections
from workbench.report.blocks import DataTable, Section, Text
from workbench.report.explorer import QueueExplorer
from workbench.report.parameters import given
from workbench.wording import about_sources

if TYPE_CHECKING:
    from workbench.desk.widget import DeskWidget

__all__ = [
    "backtest",
    "chosen",
    "comparison",
    "coverage",
    "desk",
    "doubts",
    "easings",
    "finding",
    "fragility",
    "frame",
    "meaning",
    "measure",
    "neighbours",
    "plan",
    "products",
    "queues",
    "result",
    "safety",
    "sources",
    "spot_checks",
    "status",
    "table",
    "weight_map",
]


def measure(parameters: Mapping[str, Any]) -> Measurement:
    """The measurement that a notebook's `globals()` ask for, with its shelf; under a command, that command's.

    A notebook saves what it shows, so this one is `for_saving`. Its `exact()` has every count.
    """
    if folder := os.environ.get(kernel_pipe.FOLDER_VARIABLE):
        os.chdir(folder)
    if handed := kernel_pipe.receive():
        return handed.for_saving()
    return workbench.measure(shelf=True, labels=True, **given(parameters)).for_saving()


def chosen(measurement: Measurement, queue: str | None = None) -> Sequence[str]:
    """The queues of tags that a notebook's `queue` stands for. A queue of barcodes is none of them."""
    return _among(measurement, queue, QUEUES)


def frame(measurement: Measurement, rows: Any) -> pl.DataFrame:
    """What a table shows, to filter: with a `name` beside each tag. It also takes what another call here gives."""
    return frames.frame(measurement, rows)


def table(measurement: Measurement, rows: Any, limit: int = 50) -> Section:
    """A frame, a column, a dict or a list, as `frame` gives it. For None, it says which source is missing."""
    if rows is None:
        return result(measurement, None)
    found, limit = frame(measurement, rows), settings.checked_count("limit", limit)
    note = ""
    if found.is_empty():
        note = "No rows."
    elif found.height > limit:
        note = f"The first {limit:,} of {found.height:,} rows."
    return Section("table", "", [DataTable(found.head(limit)), Text(note, "note")])


def result(measurement: Measurement, found: Any) -> Section:
    """The finding and the chart of a result, or of a list or dict of results of one kind."""
    several = _several(found)
    if not several:
        why = about_sources.missing_knowledge(measurement) or "There is nothing of this kind for the chosen queue."
        return Section("nothing", "", [Text(why, "note")])
    first = several[0]
    match first:
        case workbench.Advice():
            return weight_sections.finding(measurement, first)
        case workbench.WeightMap():
            return weight_sections.weight_map(measurement, several)
        case workbench.Backtest():
            return weight_sections.backtest(measurement, several)
        case workbench.WeightComparison():
            return weight_sections.comparison(measurement, several)
        case workbench.Coverage() if isinstance(found, Mapping):
            return plan_sections.buckets(found)
        case workbench.Coverage():
            return plan_sections.buckets({measurement.condition or "lookups": first})
        case workbench.Plan():
            return plan_sections.plan(measurement, first)
        case workbench.Check():
            return plan_sections.checks(measurement, several)
    raise UsageError(f"show.result cannot draw a {type(first).__name__}. For a frame, use show.table.")


def status(measurement: Measurement) -> Section:
    """In a line, what was read. It says so if that is the demo, if the counter is down, or if a source is missing."""
    return queue_sections.status(measurement)


def sources(measurement: Measurement) -> Section:
    """What was read, and every warning."""
    return queue_sections.sources(measurement)


def queues(measurement: Measurement, queue: str | None = None, top: int = TOP) -> QueueExplorer | None:
    """The queues under a weight slider. The widget's `weight` can be read and set."""
    names = chosen(measurement, queue)
    if not names:
        return None
    return QueueExplorer(measurement, names, settings.checked_count("top", top, 1))


def neighbours(measurement: Measurement, queue: str | None = None) -> Section:
    """What the first rows of a queue share labels with."""
    return queue_sections.neighbours(measurement, chosen(measurement, queue))


def products(measurement: Measurement) -> Section:
    """The totals of the `products` queue, without its barcodes."""
    return queue_sections.products(measurement)


def finding(measurement: Measurement, queue: str | None = None, top: int = TOP) -> Section:
    """Whether the weight is right, in a few sentences."""
    return result(measurement, workbench.weight_advice(measurement, queue, top))


def weight_map(measurement: Measurement, queue: str | None = None, top: int = TOP) -> Section:
    """Rank against weight, and every change of the top."""
    return result(measurement, [workbench.weight_map(measurement, name, top) for name in _among(measurement, queue)])


def backtest(measurement: Measurement, queue: str | None = None, top: int = TOP) -> Section:
    """The backtest's curve and its recommended range."""
    return result(measurement, [workbench.backtest(measurement, name, top) for name in _among(measurement, queue)])


def comparison(
    measurement: Measurement, queue: str | None = None, top: int = TOP, against: float | None = None
) -> Section:
    """A slope chart from the weight to another: by default to the usual weight, or from that to a tenth of it."""
    other = advice.usual_other(measurement.weight) if against is None else against
    names = _among(measurement, queue)
    return result(
        measurement, [workbench.compare_weights(measurement, measurement.weight, other, name, top) for name in names]
    )


def meaning(measurement: Measurement) -> Section:
    """How many lookups beat an imported product."""
    return weight_sections.meaning(measurement)


def fragility(measurement: Measurement, queue: str | None = None, top: int = TOP) -> Section:
    """The top rows that rest on one barcode."""
    tops = {name: workbench.fragility(measurement, name, top) for name in _among(measurement, queue)}
    return weight_sections.fragility(measurement, tops)


def coverage(measurement: Measurement) -> Section:
    """What the app answers for each condition, and why it does not answer the rest."""
    return plan_sections.coverage(measurement)


def safety(measurement: Measurement) -> Section:
    """The demand on `ok` answers, by what they rest on."""
    return safety_sections.standings(measurement, workbench.ok_demand(measurement))


def doubts(measurement: Measurement) -> Section:
    """The totals of the `doubts` queue, without its barcodes."""
    return safety_sections.doubts(measurement, measurement.open_doubts())


def spot_checks(measurement: Measurement) -> Section:
    """The bound on wrong `ok`s that each draw gives, without its barcodes."""
    return trust_sections.spot_checks(measurement)


def easings(measurement: Measurement, days: int = trust_sections.WEEK) -> Section:
    """The verdicts that the last days' decisions have eased, and how many products' answers."""
    return trust_sections.easings(measurement, settings.checked_count("days", days))


def plan(measurement: Measurement, queue: str | None = None, budget: int = BUDGET) -> Section:
    """The plan's steps, and its curve beside queue order's."""
    if set(chosen(measurement, queue)).isdisjoint(GAP_QUEUES):
        return result(measurement, None)
    return result(measurement, workbench.plan(measurement, budget, queue, every_condition=True))


def desk(measurement: Measurement) -> "DeskWidget":
    """The curator's desk. The widget's `measurement` is the current one, with every decision applied."""
    from workbench.desk.widget import DeskWidget

    still = queue_sections.queues(measurement.for_saving(), measurement.default_queues, measurement.weight, top=10)
    return DeskWidget(measurement.exact(), still.html())


def _among(measurement: Measurement, queue: str | None, allowed: Sequence[str] = TAG_QUEUES) -> Sequence[str]:
    if queue is not None and queue not in allowed:
        raise UsageError(f"queue must be {' or '.join(allowed)}, but is {queue!r}.")
    return queue_sections.of_tags(measurement, queue)


def _several(found: Any) -> list[Any]:
    if found is None:
        return []
    if isinstance(found, Mapping):
        return list(found.values())
    if isinstance(found, (list, tuple)):
        return list(found)
    return [found]
