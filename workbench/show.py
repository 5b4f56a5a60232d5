"""What the notebooks call. Each function returns something that a notebook displays.

A `queue` of None means the measurement's default queues.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, is_dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

import workbench
from workbench import settings
from workbench.analysis import advice
from workbench.analysis.defaults import BUDGET, TOP
from workbench.analysis.names import named
from workbench.errors import UsageError
from workbench.measurement import kernel_pipe
from workbench.measurement.naming import GAP_QUEUES, QUEUES, TAG_QUEUES
from workbench.measurement.value import Measurement
from workbench.report import plan_sections, queue_sections, weight_sections
from workbench.report.blocks import Section, Table, Text
from workbench.report.explorer import QueueExplorer
from workbench.report.parameters import given

if TYPE_CHECKING:
    from workbench.desk.widget import DeskWidget

__all__ = [
    "backtest",
    "chosen",
    "comparison",
    "coverage",
    "desk",
    "finding",
    "fragility",
    "meaning",
    "measure",
    "neighbours",
    "plan",
    "products",
    "queues",
    "result",
    "sources",
    "table",
    "weight_map",
]


def measure(parameters: Mapping[str, Any]) -> Measurement:
    """The measurement that a notebook's `globals()` ask for, with its shelf; under a command, that command's."""
    if folder := os.environ.get(kernel_pipe.FOLDER_VARIABLE):
        os.chdir(folder)
    if handed := kernel_pipe.receive():
        return handed
    return workbench.measure(shelf=True, **given(parameters))


def chosen(measurement: Measurement, queue: str | None = None) -> Sequence[str]:
    """The queues of tags that a notebook's `queue` stands for. `products` is none of them, since it holds barcodes."""
    return _among(measurement, queue, QUEUES)


def table(measurement: Measurement, rows: pl.DataFrame | Sequence[Any], limit: int = 50) -> Section:
    """A frame, or a list of decisions or checks, with names beside its tags."""
    frame = (
        rows
        if isinstance(rows, pl.DataFrame)
        else pl.DataFrame([asdict(each) for each in rows if is_dataclass(each) and not isinstance(each, type)])
    )
    shown = frame.head(limit) if "name" in frame else named(measurement, frame.head(limit))
    note = f"The first {limit:,} of {frame.height:,} rows." if frame.height > limit else "" if frame.height else "None."
    return Section("table", "", [Table(shown), Text(note, "note")])


def result(measurement: Measurement, found: Any) -> Section:
    """The finding and the chart of a result, or of a list or dict of results of one kind."""
    several = (
        list(found.values()) if isinstance(found, Mapping) else found if isinstance(found, (list, tuple)) else [found]
    )
    match several[0] if several else None:
        case workbench.Advice():
            return weight_sections.finding(measurement, several[0])
        case workbench.WeightMap():
            return weight_sections.weight_map(measurement, several)
        case workbench.Backtest():
            return weight_sections.backtest(measurement, several)
        case workbench.WeightComparison():
            return weight_sections.comparison(measurement, several)
        case workbench.Coverage():
            return plan_sections.coverage(found if isinstance(found, Mapping) else {}, several[0])
        case workbench.Plan():
            return plan_sections.plan(measurement, several[0])
        case workbench.Check():
            return plan_sections.checks(several)
        case None:
            return Section("nothing", "", [Text("There is nothing to show for these sources and this queue.", "note")])
    raise UsageError(f"show.result cannot draw a {type(several[0]).__name__}. For a frame, use show.table.")


def sources(measurement: Measurement) -> Section:
    """What was read, and every warning."""
    return queue_sections.sources(measurement)


def queues(measurement: Measurement, queue: str | None = None, top: int = TOP) -> QueueExplorer | None:
    """The queues under a weight slider. The widget's `weight` can be read and set."""
    names = chosen(measurement, queue)
    return QueueExplorer(measurement, names, settings.checked_count("top", top, 1)) if names else None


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
    return weight_sections.fragility(measurement, _among(measurement, queue), top)


def coverage(measurement: Measurement) -> Section:
    """Every lookup in its bucket, and by answer, for each condition."""
    return plan_sections.coverage(workbench.coverage_by_condition(measurement), workbench.coverage(measurement))


def plan(measurement: Measurement, queue: str | None = None, budget: int = BUDGET) -> Section:
    """The plan's steps, and its curve beside queue order's."""
    of_gaps = any(name in GAP_QUEUES for name in chosen(measurement, queue))
    return result(measurement, workbench.plan(measurement, budget, queue) if of_gaps else None)


def desk(measurement: Measurement) -> "DeskWidget":
    """The curator's desk. The widget's `measurement` is the current one, with every decision applied."""
    from workbench.desk.widget import DeskWidget

    return DeskWidget(
        measurement, queue_sections.queues(measurement, measurement.default_queues, measurement.weight, 10).html()
    )


def _among(measurement: Measurement, queue: str | None, allowed: Sequence[str] = TAG_QUEUES) -> Sequence[str]:
    if queue is not None and queue not in allowed:
        raise UsageError(f"queue must be {' or '.join(allowed)}, but is {queue!r}.")
    return () if queue == "products" else (queue,) if queue else measurement.default_queues
