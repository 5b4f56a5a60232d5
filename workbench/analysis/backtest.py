"""Ranks with last month's lookups alone, and judges each weight by this month's."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from workbench.analysis import levels
from workbench.analysis.defaults import ENOUGH_LOOKUPS, TOP
from workbench.analysis.subtotal import subtotal
from workbench.measurement.order import Integers, Lines, Standings
from workbench.measurement.value import Measurement
from workbench.settings import checked_count

Floats = NDArray[np.float64]
_RESAMPLES = 1_000
# Stricter than the usual 5%, because the best of many weights is partly best by luck.
_SIGNIFICANCE = 0.01
_DRAWS_AT_ONCE = 4_000_000
# The curve's first row is the weight 0 itself, and its second the interval just above 0.
_JUST_ABOVE_ZERO = 1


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
    # What `caught` is a share of: this month's lookups, each counted once for every row of the queue on its product.
    hits: int = 0


def backtest(measurement: Measurement, queue: str = "unnamed", top: int = TOP, *, seed: int = 0) -> Backtest:
    """`caught` is the share of this month's live, over the queue's rows, that falls on last month's top."""
    [found] = backtests(measurement, queue, [checked_count("top", top, 1)], seed)
    return found


def backtests(measurement: Measurement, queue: str, tops: Sequence[int], seed: int = 0) -> list[Backtest]:
    """For several sizes of the top. Drawing the resamples is most of the work, so it is done once for all."""
    rows = measurement.standings(queue).rows
    rack = measurement.shelf.looked_up
    product, row = measurement.carrying(queue, rows["tag"])
    before, now = rack.products["before"].to_numpy(), rack.products["now"].to_numpy()
    carriers = np.unique(product)
    lookups = int(before[carriers].sum()), int(now[carriers].sum())
    hits = int(now[product].sum())
    # What each barcode that was looked up this month gives each row.
    given = sparse.csr_array((now[product], (product, row)), shape=(rack.products.height, rows.height))
    given = given[carriers[now[carriers] > 0]]

    last_month = Standings(measurement.with_live_of("before", queue).with_row_index("row"))
    sweeps = [_Sweep(last_month.contenders(top), top, given) for top in tops]
    enough = min(lookups) >= ENOUGH_LOOKUPS
    if enough:
        for resamples in _resamples(given.shape[0], seed):
            for sweep in sweeps:
                sweep.judge(resamples)
    shown_lookups = subtotal(measurement, before[carriers]), subtotal(measurement, now[carriers])
    shown_hits = subtotal(measurement, now[product], len(carriers))
    found = []
    for top, sweep in zip(tops, sweeps, strict=True):
        curve = _curve(sweep.changes, sweep.caught / max(hits, 1))
        recommended = None
        if enough:
            recommended = _recommend(curve, sweep.caught, sweep.resampled())
        found.append(Backtest(queue, top, measurement.scans.months, shown_lookups, curve, recommended, shown_hits))
    return found


class _Sweep:
    """One top, followed through all weights. A step is the weight 0, or an interval between two changes."""

    def __init__(self, lines: Lines, top: int, given: sparse.csr_array) -> None:
        self.changes, steps = _steps(lines, top)
        given = given[:, lines.rows["row"].to_numpy()]
        self.caught: Integers = np.cumsum(steps @ given.sum(axis=0))
        # What each barcode adds to the catch at each step.
        self._effects = (steps @ given.T).astype(np.float64)
        self._judged: list[Floats] = []

    def judge(self, resamples: Floats) -> None:
        self._judged.append(self._effects @ resamples)

    def resampled(self) -> Floats:
        """What each step catches on each resample. All steps share a resample, so they are paired."""
        return np.cumsum(np.hstack(self._judged), axis=0)


def _steps(lines: Lines, top: int) -> tuple[list[Fraction], sparse.csr_array]:
    """The changes, and a row for each step: +1 for who enters and -1 for who leaves."""
    at_zero = lines.order(0)[:top].tolist()
    changes = [crossing for crossing in levels.crossings(lines, top) if crossing.enters]
    moves: list[tuple[list[int], list[int]]] = [(at_zero, []), (levels.just_above_zero(lines, top).tolist(), at_zero)]
    moves += [(change.enters, change.leaves) for change in changes]
    cells = []
    for place, (enters, leaves) in enumerate(moves):
        cells += [(place, row, 1) for row in enters]
        cells += [(place, row, -1) for row in leaves]
    step, row, sign = np.array(cells, np.int64).reshape(-1, 3).T
    return [change.weight for change in changes], sparse.csr_array((sign, (step, row)), (len(moves), len(lines.seed)))


def _curve(changes: list[Fraction], caught: Floats) -> pl.DataFrame:
    lows = [0.0, *map(float, changes)]
    highs = [*map(float, changes), None]
    intervals = [(_inside(low, high), low, high) for low, high in zip(lows, highs, strict=True)]
    # Live-only is where ever larger weights lead, so it catches what the last interval does.
    at_zero, live_only = (0.0, 0.0, 0.0), (None, lows[-1], None)
    schema = dict.fromkeys(("weight", "low", "high"), pl.Float64)
    frame = pl.DataFrame([at_zero, *intervals, live_only], schema=schema, orient="row")
    return frame.select("weight", pl.Series("caught", np.append(caught, caught[-1])), "low", "high")


def _inside(low: float, high: float | None) -> float:
    """A short number well inside an interval."""
    if high is None:
        middle, high = 2 * low or 1.0, math.inf
    else:
        middle = (low + high) / 2
    for digits in range(1, 17):
        weight = float(f"{middle:.{digits}g}")
        if low < weight < high:
            return weight
    return middle


def _resamples(barcodes: int, seed: int) -> Iterator[Floats]:
    """In batches, a column for each resample: how often it drew each barcode."""
    random = np.random.default_rng(seed)
    batch = max(_DRAWS_AT_ONCE // barcodes, 1)
    for start in range(0, _RESAMPLES, batch):
        draws = random.integers(barcodes, size=(min(batch, _RESAMPLES - start), barcodes))
        counts = np.array([np.bincount(draw, minlength=barcodes) for draw in draws])
        yield np.ascontiguousarray(counts.T, np.float64)


def _recommend(curve: pl.DataFrame, caught: Integers, resampled: Floats) -> Range:
    """The longest unbroken run of steps, around a best one, in which none is clearly worse than it."""
    runs = []
    for best in np.flatnonzero(caught == caught.max()).tolist():
        as_good = (resampled >= resampled[best]).mean(axis=1)
        worse = np.flatnonzero(as_good < _SIGNIFICANCE)
        first = int(worse[worse < best].max(initial=-1)) + 1
        last = int(worse[worse > best].min(initial=len(caught))) - 1
        runs.append(range(first, last + 1))
    run = max(runs, key=len)
    high = curve["high"][run[-1]]
    if run.start == _JUST_ABOVE_ZERO:
        # Only 0 itself is worse, through its tie-break, so the range starts at the least weight above it.
        return Range(math.ulp(0), high)
    return Range(curve["low"][run.start], high)
