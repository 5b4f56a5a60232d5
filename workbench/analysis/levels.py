"""Follows the K-th best line through all weights, in exact arithmetic, to find where the top K changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from workbench.measurement.order import Integers, Lines


@dataclass(frozen=True)
class Crossing:
    """A weight at which other lines meet the K-th. Rows are indexes into the lines."""

    weight: Fraction
    enters: list[int]
    leaves: list[int]
    # Of the lines that meet, those that are in the top K at this very weight, where the tie-break decides.
    holds: list[int]


def just_above_zero(lines: Lines, top: int) -> Integers:
    return np.lexsort((-lines.live, -lines.seed))[:top]


def crossings(lines: Lines, top: int) -> Iterator[Crossing]:
    seed, live = lines.seed, lines.live
    if not 0 < top < len(seed):
        return
    first = just_above_zero(lines, top)
    inside = np.zeros(len(seed), bool)
    inside[first] = True
    last = int(first[-1])
    while True:
        gain = live - live[last]
        # Only a flatter line above it or a steeper line below it can still meet the K-th.
        coming = np.flatnonzero(np.where(inside, gain < 0, gain > 0))
        if not len(coming):
            return
        lead = seed[last] - seed
        # Floats only shortlist; fractions decide.
        rough = lead[coming] / gain[coming]
        shortlist = coming[rough <= rough.min() * (1 + 1e-9)].tolist()
        near = {row: Fraction(int(lead[row]), int(gain[row])) for row in shortlist}
        weight = min(near.values())
        twins = np.flatnonzero((gain == 0) & (lead == 0)).tolist()
        meeting = sorted([row for row, at in near.items() if at == weight] + twins)
        before = [row for row in meeting if inside[row]]
        after = sorted(meeting, key=lambda row: -live[row])[: len(before)]
        enters = [row for row in after if not inside[row]]
        inside[before] = False
        inside[after] = True
        leaves = [row for row in before if not inside[row]]
        last = after[-1]
        yield Crossing(weight, enters, leaves, holds=meeting[: len(before)])
