"""What the notebooks call. Each function returns something that a notebook displays.

A `queue` of None means the measurement's default queues.
"""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import workbench
from workbench import settings
from workbench.analysis.defaults import BUDGET, TOP
from workbench.desk.widget import DeskWidget
from workbench.errors import UsageError
from workbench.measurement import handover
from workbench.measurement.naming import QUEUES, TAG_QUEUES
from workbench.measurement.value import Measurement
from workbench.report import plan_sections, queue_sections, weight_sections
from workbench.report.explorer import QueueExplorer
from workbench.report.markup import Section
from workbench.report.parameters import given

__all__ = [
    "backtest",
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
    "sources",
    "weight_map",
]


def measure(parameters: Mapping[str, Any]) -> Measurement:
    """The measurement that a notebook's `globals()` ask for, with its shelf; under a command, that command's."""
    if folder := os.environ.get(handover.FOLDER_VARIABLE):
        os.chdir(folder)
    if handed := handover.receive():
        return handed
    return workbench.measure(shelf=True, **given(parameters))


def sources(measurement: Measurement) -> Section:
    """What was read, and every warning."""
    return queue_sections.sources(measurement)


def queues(measurement: Measurement, queue: str | None = None, top: int = TOP) -> QueueExplorer | None:
    """The queues under a weight slider. The widget's `weight` can be read and set."""
    chosen = _chosen(measurement, queue, QUEUES)
    return QueueExplorer(measurement, chosen, _top(top)) if chosen else None


def neighbours(measurement: Measurement, queue: str | None = None) -> Section:
    """What the first rows of a queue share labels with."""
    return queue_sections.neighbours(measurement, _chosen(measurement, queue, QUEUES))


def products(measurement: Measurement) -> Section:
    """The totals of the `products` queue, without its barcodes."""
    return queue_sections.products(measurement)


def finding(measurement: Measurement, queue: str | None = None, top: int = TOP) -> Section:
    """Whether the weight is right, in a sentence."""
    return weight_sections.finding(measurement, _chosen(measurement, queue), _top(top))


def weight_map(measurement: Measurement, queue: str | None = None, top: int = TOP) -> Section:
    """Rank against weight, and every change of the top."""
    return weight_sections.weight_map(measurement, _chosen(measurement, queue), _top(top))


def backtest(measurement: Measurement, queue: str | None = None, top: int = TOP) -> Section:
    """The backtest's curve and its recommended range."""
    return weight_sections.backtest(measurement, _chosen(measurement, queue), _top(top))


def comparison(
    measurement: Measurement, queue: str | None = None, top: int = TOP, against: float | None = None
) -> Section:
    """A slope chart from the weight to another: by default to the usual weight, or from that to a tenth of it."""
    return weight_sections.comparison(measurement, _chosen(measurement, queue), _top(top), against)


def meaning(measurement: Measurement) -> Section:
    """How many lookups beat an imported product."""
    return weight_sections.meaning(measurement)


def fragility(measurement: Measurement, queue: str | None = None, top: int = TOP) -> Section:
    """The top rows that rest on one barcode."""
    return weight_sections.fragility(measurement, _chosen(measurement, queue), _top(top))


def coverage(measurement: Measurement) -> Section:
    """Every lookup in its bucket, overall and for each condition."""
    return plan_sections.coverage(measurement)


def plan(measurement: Measurement, queue: str | None = None, budget: int = BUDGET) -> Section:
    """The plan's steps, and its curve beside queue order's."""
    _chosen(measurement, queue, QUEUES)
    return plan_sections.plan(measurement, queue, budget)


def desk(measurement: Measurement) -> DeskWidget:
    """The curator's desk. The widget's `measurement` is the current one, with every decision applied."""
    return DeskWidget(measurement, "")


def _chosen(measurement: Measurement, queue: str | None, allowed: Sequence[str] = TAG_QUEUES) -> Sequence[str]:
    if queue is not None and queue not in allowed:
        raise UsageError(f"queue must be {' or '.join(allowed)}, but is {queue!r}.")
    return () if queue == "products" else (queue,) if queue else measurement.default_queues


def _top(top: int) -> int:
    return settings.checked_count("top", top, 1)
