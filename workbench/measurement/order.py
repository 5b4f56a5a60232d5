"""Order: score descending, products descending, tag ascending. It is exact at every weight."""

import heapq
from fractions import Fraction
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Weight = float | Fraction
_CHUNK = 2_048


def exact(weight: Weight) -> Fraction:
    """A weight means the decimal that was typed: at 0.1, thirty lookups tie with a seed of 3."""
    return Fraction(repr(float(weight))) if isinstance(weight, float) else Fraction(weight)


def scaled_scores(seed: Integers, live: Integers, weight: Weight) -> Integers:
    """Scores times the weight's denominator: whole numbers, as Python's own where 64 bits would not do."""
    ratio = exact(weight)
    most = (int(seed.max(initial=0)) + 1) * ratio.denominator + (int(live.max(initial=0)) + 1) * ratio.numerator
    kind = np.int64 if most < 2**63 else object
    scaled: Integers = seed.astype(kind, copy=False) * ratio.denominator
    scaled += live.astype(kind, copy=False) * ratio.numerator
    return scaled


def scores(seed: Integers, live: Integers, weight: Weight) -> NDArray[np.float64]:
    """For showing. Scores that are equal come out equal."""
    scaled, denominator = scaled_scores(seed, live, weight), exact(weight).denominator
    if scaled.dtype != object:
        return scaled / denominator
    with np.errstate(over="ignore"):
        return seed + float(weight) * live


class Lines:
    """Rows as lines in the weight. They are kept in the order that breaks ties, so a row's index is its tie-break."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self.rows = rows.sort("products", "tag", descending=[True, False])
        self.seed: Integers = self.rows["seed"].to_numpy()
        self.live: Integers = self.rows["live"].to_numpy()

    def order(self, weight: Weight) -> Integers:
        return np.argsort(-scaled_scores(self.seed, self.live, weight), kind="stable")

    def ranks(self, weight: Weight) -> Integers:
        ranks = np.empty(len(self.seed), np.int64)
        ranks[self.order(weight)] = np.arange(1, len(ranks) + 1)
        return ranks

    def ranked(self, weight: Weight, limit: int | None) -> pl.DataFrame:
        chosen = self.order(weight)[:limit]
        rank = pl.Series("rank", np.arange(1, len(chosen) + 1))
        score = pl.Series("score", scores(self.seed[chosen], self.live[chosen], weight))
        return pl.DataFrame([rank, *self.rows[chosen].get_columns(), score])


class Standings:
    """One queue's rows of `tag, products, seed, live`, ready to be ranked at any weight."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self.rows = rows
        self._contenders: dict[int, Lines] = {}
        self._ranked: tuple[Weight, pl.DataFrame] | None = None

    def ranks_of(self, tags: pl.Series, weight: Weight) -> pl.Series:
        """The ranks at the last weight asked for are kept, since every repaint compares with the same one."""
        if self._ranked is None or self._ranked[0] != weight:
            self._ranked = weight, self.everyone.rows.select("tag", rank=self.everyone.ranks(weight))
        ranks = self._ranked[1].filter(pl.col("tag").is_in(tags.implode()))
        return tags.to_frame("tag").join(ranks, on="tag", maintain_order="left")["rank"]

    @cached_property
    def everyone(self) -> Lines:
        return Lines(self.rows)

    def top(self, weight: Weight, limit: int | None) -> pl.DataFrame:
        if limit is None:
            return self.everyone.ranked(weight, None)
        return self.contenders(limit).ranked(weight, limit)

    def contenders(self, top: int) -> Lines:
        """Every row but those that `top` others beat at every weight. A few hundred are left of 300,000."""
        if top >= self.rows.height:
            return self.everyone
        if top not in self._contenders:
            self._contenders[top] = Lines(_unbeaten(self.rows, top))
        return self._contenders[top]


def _unbeaten(rows: pl.DataFrame, top: int) -> pl.DataFrame:
    if not top:
        return rows.clear()
    # A row that leads at weight 0 and has as much live leads at every weight.
    floor = np.partition(rows["seed"].to_numpy(), -top)[-top]
    rows = rows.filter((pl.col("live") > 0) | (pl.col("seed") >= floor))
    rows = rows.sort("seed", "products", "tag", descending=[True, True, False])
    live = rows["live"].to_numpy()
    highest, kept = sorted(live[:top].tolist()), list(range(top))
    for start in range(top, len(live), _CHUNK):
        for index in (start + np.flatnonzero(live[start : start + _CHUNK] > highest[0])).tolist():
            if live[index] > highest[0]:
                heapq.heapreplace(highest, int(live[index]))
                kept.append(index)
    return rows[kept]
