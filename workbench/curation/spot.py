"""Spot checks: drawing products that are `ok`, and listing the labels that are still to be read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random, SystemRandom
from typing import Any

import polars as pl

from workbench import limits
from workbench.analysis import error_bound, spot_checks
from workbench.analysis.spot_checks import DrawResult
from workbench.answers.bulk.answering import OK
from workbench.answers.label import Label
from workbench.answers.reading import read_labels
from workbench.curation import arguments
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, SaveDraw
from workbench.deciding.submit import submit
from workbench.errors import UsageError, WorkbenchError
from workbench.log.kinds import Draw
from workbench.measurement import order
from workbench.measurement.value import Measurement, measure
from workbench.settings import checked_count

USUAL_SIZE = 60
_DRAWS = pl.Schema(
    {
        **dict.fromkeys(("id", "condition", "at"), pl.String()),
        **dict.fromkeys(("size", "read", "wrong"), pl.Int64()),
        **{"at_most": pl.Float64(), "to_halve": pl.Int64()},
    }
)
_PRODUCTS = pl.Schema({"barcode": pl.String, "times": pl.Int64, "condition": pl.String, "product_name": pl.String})


@dataclass(frozen=True, eq=False)
class SpotChecks:
    # `id, condition, at, size, read, wrong, at_most, to_halve`, newest last.
    draws: pl.DataFrame
    # `barcode, times, condition, product_name`: those that are still to read, the most often picked first.
    products: pl.DataFrame


@dataclass(frozen=True)
class LabelToRead:
    label: Label
    product_name: str | None
    condition: str
    times: int
    # The ids of the draws that wait for it.
    draws: Sequence[str]


def spot(measurement: Measurement | None = None, *, draw: int | None = None, **settings: Any) -> SpotChecks:
    """Each draw's bound on wrong `ok`s, and the products still to read. `draw` first saves a new draw of that size."""
    chosen = arguments.chosen(measurement, settings).with_taxonomy()
    if draw is not None:
        checked_size(draw)
    if measurement is None:
        measurement = measure(settings=chosen, shelf=True, labels=True)
    # Labels are read over days, and a draw must be of today's answers.
    measurement = measurement.under(measurement.ledger.caught_up()).for_condition(chosen.condition)
    if draw is not None:
        products = Products(chosen, measurement.catalog)
        request = new_draw(measurement, draw)
        measurement = measurement.under(
            submit(request, measurement.ledger, Curator.of(chosen), products, save=True).ledger
        )

    results = spot_checks.results(measurement)
    rows = [
        (each.label.barcode, each.times, each.condition, each.product_name) for each in to_read(results, measurement)
    ]
    return SpotChecks(as_frame(results), pl.DataFrame(rows, _PRODUCTS, orient="row"))


def as_frame(results: Sequence[DrawResult]) -> pl.DataFrame:
    return pl.DataFrame([[getattr(each, name) for name in _DRAWS] for each in results], _DRAWS, orient="row")


def checked_size(size: int) -> int:
    if checked_count("draw", size, 1) > limits.PICKS:
        raise UsageError(f"A draw has at most {limits.PICKS:,} picks, since a person must read each.")
    return size


def new_draw(measurement: Measurement, size: int, dice: Random | None = None) -> SaveDraw:
    """Show its picks to nobody before it is saved, or one could draw again until the picks look easy."""
    condition = _condition(measurement)
    barcodes: list[str] = []
    demand: list[float] = []
    for rack in (measurement.looked_up, measurement.others):
        is_ok = rack.answers([condition]).answer[:, 0] == OK
        products = rack.rack.demand.filter(is_ok)
        barcodes += products["barcode"].to_list()
        demand += order.scores(products["seed"].to_numpy(), products["live"].to_numpy(), measurement.weight).tolist()
    if not barcodes:
        raise WorkbenchError(f"No product on the shelf is ok for {condition}, so there is nothing to check.")
    if not any(demand):
        raise WorkbenchError(
            f"No product that is ok for {condition} has any lookups or popularity, and a draw goes by demand.",
            command="Add --scans.",
        )
    picks = error_bound.picked(barcodes, demand, checked_size(size), dice or SystemRandom())
    return SaveDraw(Draw(condition, tuple(picks)))


def to_read(results: Sequence[DrawResult], measurement: Measurement) -> list[LabelToRead]:
    """One reading serves every draw that picked the product. One that is no longer served cannot be read."""
    times: Counter[tuple[str, str]] = Counter()
    draws: dict[tuple[str, str], list[str]] = {}
    for result in results:
        for pick in result.unread:
            times[pick.barcode, result.condition] += pick.times
            draws.setdefault((pick.barcode, result.condition), []).append(result.id)
    if not times:
        return []
    barcodes = [barcode for barcode, _ in times]
    rows = read_labels(measurement.catalog, measurement.settings, barcodes, measurement.shelf.held_labels())
    found = []
    for (barcode, condition), count in times.most_common():
        row = rows[barcode]
        if row.label and not row.problem:
            found.append(LabelToRead(row.label, row.product_name, condition, count, draws[barcode, condition]))
    return found


def _condition(measurement: Measurement) -> str:
    if measurement.condition:
        return measurement.condition
    if len(measurement.conditions) == 1:
        return measurement.conditions[0]
    raise UsageError("A draw is for one condition.", remedy="Choose one.", command="Add --condition.")
