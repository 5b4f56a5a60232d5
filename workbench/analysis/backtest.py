"""Ranks with last month's lookups alone, and judges each weight by this month's."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from workbench.analysis import levels
from workbench.analysis.defaults import ENOUGH_LOOKUPS, TOP
from workbench.measurement.order import Integers, Lines, Standings
from workbench.measurement.value import Measurement
from workbench.settings import checked_count

_RESAMPLES = 1_000
# Stricter than the usual 5%, because the best of many weights is partly best by luck.
_SIGNIFICANCE = 0.01
_DRAWS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Range:
    """Weights from `low` to `high`, which is None when there is no upper end."""

    low: float
    high: float | None

    def __contains__(self, weight: float) -> bool:
        return self.low <= weight and (self.high is None or weight <= self.high)


@dataclass(frozen=True, eq=False)
class Backtest:
    queue: str
    top: int
    months: tuple[str, ...]
    # On the queue's products, last month and this month.
    lookups: tuple[int, int]
    # `weight, caught, low, high`: a weight inside each interval from `low` to `high`. A null weight is live-only.
    curve: pl.DataFrame
    # None when there is too little data.
    recommended: Range | None


def backtest(measurement: Measurement, queue: str = "unnamed", top: int = TOP, *, seed: int = 0) -> Backtest:
    """`caught` is the share of this month's live, over the queue's rows, that falls on last month's top."""
    top = checked_count("top", top, 1)
    rows = measurement.standings(queue).rows
    products = measurement.shelf.looked_up.products
    product, tag = measurement.shelf.looked_up.counted
    row = measurement.rows_of(queue, rows["tag"])[tag]
    product, row = product[row >= 0], row[row >= 0]
    before, now = products["before"].to_numpy(), products["now"].to_numpy()
    carriers = np.unique(product)
    lookups = int(before[carriers].sum()), int(now[carriers].sum())

    trained = measurement.with_live_of("before", queue).with_row_index("row")
    lines = Standings(trained).contenders(top)
    edges, steps = _steps(lines, top)
    # What each barcode gives each contender this month.
    given = sparse.csr_array((now[product], (product, row)), shape=(products.height, rows.height))
    given = given[carriers[now[carriers] > 0]][:, lines.rows["row"].to_numpy()]
    caught = np.cumsum(steps @ given.sum(axis=0))
    curve = _curve(edges, caught / max(int(now[product].sum()), 1))
    enough = min(lookups) >= ENOUGH_LOOKUPS
    recommended = _recommend(curve, caught, _resampled(given, steps, seed)) if enough else None
    return Backtest(queue, top, measurement.scans.months, lookups, curve, recommended)


def _steps(lines: Lines, top: int) -> tuple[list[Fraction], sparse.csr_array]:
    """The changes, and a row for weight 0 and each interval: +1 for who enters and -1 for who leaves."""
    at_zero = lines.order(0)[:top].tolist()
    changes = [crossing for crossing in levels.crossings(lines, top) if crossing.enters]
    moves: list[tuple[list[int], list[int]]] = [(at_zero, []), (levels.just_above_zero(lines, top).tolist(), at_zero)]
    moves += [(change.enters, change.leaves) for change in changes]
    cells = [
        (step, row, sign)
        for step, (enters, leaves) in enumerate(moves)
        for sign, rows in ((1, enters), (-1, leaves))
        for row in rows
    ]
    step, row, sign = np.array(cells, np.int64).reshape(-1, 3).T
    return [change.weight for change in changes], sparse.csr_array((sign, (step, row)), (len(moves), len(lines.seed)))


def _curve(edges: list[Fraction], caught: NDArray[np.float64]) -> pl.DataFrame:
    bounds = list(zip([0.0, *map(float, edges)], [*map(float, edges), None], strict=True))
    rows = [(0.0, 0.0, 0.0), *((_inside(low, high), low, high) for low, high in bounds), (None, bounds[-1][0], None)]
    frame = pl.DataFrame(rows, schema=dict.fromkeys(("weight", "low", "high"), pl.Float64), orient="row")
    # Live-only is where ever larger weights lead: by live, then by seed.
    return frame.select("weight", pl.Series("caught", np.append(caught, caught[-1])), "low", "high")


def _inside(low: float, high: float | None) -> float:
    """A short number well inside an interval."""
    middle = (2 * low or 1.0) if high is None else (low + high) / 2
    short = (float(f"{middle:.{digits}g}") for digits in range(1, 17))
    return next((weight for weight in short if low < weight and (high is None or weight < high)), middle)


def _resampled(given: sparse.csr_array, steps: sparse.csr_array, seed: int) -> NDArray[np.float64]:
    """What each step catches, on each resample of the barcodes. All steps share a resample, so they are paired."""
    random, count = np.random.default_rng(seed), given.shape[0]
    effects = (steps @ given.T).astype(np.float64)
    batches = []
    for start in range(0, _RESAMPLES, size := max(_DRAWS_AT_ONCE // count, 1)):
        draws = random.integers(count, size=(min(size, _RESAMPLES - start), count))
        batches.append(effects @ np.array([np.bincount(draw, minlength=count) for draw in draws], np.float64).T)
    return np.cumsum(np.hstack(batches), axis=0)


def _recommend(curve: pl.DataFrame, caught: Integers, resampled: NDArray[np.float64]) -> Range:
    runs = []
    for best in np.flatnonzero(caught == caught.max()).tolist():
        worse = np.flatnonzero((resampled >= resampled[best]).mean(axis=1) < _SIGNIFICANCE)
        runs.append(
            (int(worse[worse < best].max(initial=-1)) + 1, int(worse[worse > best].min(initial=len(caught))) - 1)
        )
    first, last = max(runs, key=lambda run: run[1] - run[0])
    # Where only 0 itself is worse, through its tie-break, the range starts at the least weight above it.
    return Range(math.ulp(0) if first == 1 else curve["low"][first], curve["high"][last])
