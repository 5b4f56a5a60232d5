"""Chooses at most N gaps so that the products whose gaps are all among them carry the most demand.

The problem is NP-hard. This narrows it to a core of promising gaps, builds a plan greedily from whole gap sets, and
then ruins and rebuilds parts of it. Its effort is counted in steps, not seconds, so every machine gives one answer.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from workbench.measurement.order import Integers

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
_BALANCING_ROUNDS = 30
_ROUNDS = 600
# About a second of work, in set memberships looked at.
_EFFORT = 250_000_000
_STEP_COST = 12_000
# A huge budget is spent several sets at a time.
_MOST_STEPS = 200
# The search looks at this many gaps for each in the budget, and this many more.
_CORE_FACTOR, _CORE_EXTRA = 4, 100
# How often a round forces a locked set in. Otherwise it drops this many gaps at random.
_FORCING, _DROPPED = 0.7, 8
# A round makes up to this much more room than it needs, and refills it with gains that are off by up to this factor.
_MORE_ROOM, _NOISE = 6, 0.7
# A plan that keeps this share of the best is taken too, to get off a local peak.
_GOOD_ENOUGH = 0.997


class Sets:
    """Distinct sets of gaps, each with the demand that closing all of it unlocks."""

    def __init__(self, members: sparse.csr_array, demand: Floats) -> None:
        self.members, self.demand = members, demand
        self.by_gap = members.T.tocsr()
        self.sizes = np.diff(members.indptr)
        self.effort = 0

    @classmethod
    def of(cls, product: Integers, gap: Integers, demand: Floats, gaps: int) -> "Sets":
        members = sparse.csr_array((np.ones(len(gap)), (product, gap)), shape=(len(demand), gaps))
        rows = np.flatnonzero((np.diff(members.indptr) > 0) & (demand > 0))
        members = members[rows]
        # Sums of random 64-bit marks tell sets apart.
        marks = np.random.default_rng(0).integers(2**64, size=gaps, dtype=np.uint64)
        keys = np.zeros(0, np.uint64)
        if len(rows):
            keys = np.add.reduceat(marks[members.indices], members.indptr[:-1])
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        return cls(members[first], np.bincount(group, demand[rows], len(first)).astype(np.float64))

    def within(self, gaps: Integers, most: int) -> "Sets":
        """The sets of at most `most` gaps that lie among these, which are numbered afresh."""
        members = self.members[:, gaps]
        rows = np.flatnonzero((np.diff(members.indptr) == self.sizes) & (self.sizes <= most))
        return Sets(members[rows], self.demand[rows])

    def missing(self, chosen: Flags) -> Floats:
        self.effort += self.members.nnz + _STEP_COST
        return np.asarray(self.members @ (~chosen).astype(np.float64))

    def value(self, chosen: Flags) -> float:
        return float(self.demand[self.missing(chosen) == 0].sum())

    def losses(self, chosen: Flags) -> Floats:
        """The demand that would be locked again without each gap."""
        self.effort += self.members.nnz
        return np.asarray(self.by_gap @ np.where(self.missing(chosen) == 0, self.demand, 0))

    def gaps_of(self, row: int) -> Integers:
        return np.asarray(self.members.indices[self.members.indptr[row] : self.members.indptr[row + 1]])

    def bundles(self, chosen: Flags, budget: int, noise: Floats | float = 1.0) -> Iterator[Integers]:
        """Adds to `chosen` the rest of the set with the most demand per gap, again and again, and yields each rest."""
        while (room := budget - int(chosen.sum())) > 0:
            missing = self.missing(chosen)
            alone = np.where(chosen, 0, self.by_gap @ np.where(missing == 1, self.demand, 0))
            gain = self.members @ alone + np.where(missing > 1, self.demand, 0)
            self.effort += 2 * self.members.nnz
            ratio = np.where((missing > 0) & (missing <= room), noise * gain / np.maximum(missing, 1), 0)
            if not ratio.any():
                return
            at_once = min(room, len(chosen) - int(chosen.sum())) // _MOST_STEPS
            best = np.argsort(-ratio, kind="stable")[: at_once * 5] if at_once > 1 else [ratio.argmax()]
            for row in map(int, best):
                rest = self.gaps_of(row)[~chosen[self.gaps_of(row)]]
                if ratio[row] > 0 and 0 < len(rest) <= room:
                    chosen[rest] = True
                    room -= len(rest)
                    yield rest

    def filled(self, chosen: Flags, budget: int, noise: Floats | float = 1.0) -> Flags:
        chosen = chosen & (self.losses(chosen) > 0)
        for _ in self.bundles(chosen, budget, noise):
            continue
        return chosen

    def trimmed(self, chosen: Flags, size: int, keep: Integers) -> Flags:
        """Drops the gap that is missed least, until `size` are left."""
        while (over := int(chosen.sum()) - size) > 0:
            losses = np.where(chosen, self.losses(chosen), np.inf)
            losses[keep] = np.inf
            chosen[np.argsort(losses, kind="stable")[: 1 + over // 20]] = False
        return chosen


def choose(sets: Sets, allowed: Flags, budget: int, baseline: Integers) -> list[Integers]:
    """Bundles of gaps, in working order. They never unlock less than the gaps of `baseline` do."""
    gaps = np.flatnonzero(allowed & (np.diff(sets.by_gap.indptr) > 0))
    sets = sets.within(gaps, budget)
    if not len(sets.demand):
        return []
    if len(gaps) > budget:
        loads = _loads(sets)
        promising = np.argsort(-loads, kind="stable")[: _CORE_FACTOR * budget + _CORE_EXTRA]
        core = np.union1d(promising, np.flatnonzero(np.isin(gaps, baseline)))
        sets, gaps = sets.within(core, budget), gaps[core]
        chosen = np.flatnonzero(_search(sets, budget, [np.isin(gaps, baseline), _highest(loads[core], budget)]))
        sets, gaps = sets.within(chosen, budget), gaps[chosen]
    return [gaps[bundle] for bundle in sets.bundles(np.zeros(len(gaps), bool), len(gaps))]


def _loads(sets: Sets) -> Floats:
    """Each set hands its demand to its least loaded gaps. A gap's load tends to the demand per gap that it is worth."""
    gap, starts = sets.members.indices, sets.members.indptr[:-1]
    owner = np.repeat(np.arange(len(sets.demand)), sets.sizes)
    shares = 1 / sets.sizes[owner]
    for _ in range(_BALANCING_ROUNDS):
        loads = np.bincount(gap, shares * sets.demand[owner], sets.members.shape[1])
        shares /= np.maximum(loads[gap], 1e-200)
        shares /= np.add.reduceat(shares, starts)[owner]
    return loads.astype(np.float64)


def _highest(values: Floats, count: int) -> Flags:
    return np.argsort(np.argsort(-values, kind="stable")) < count


def _search(sets: Sets, budget: int, starts: list[Flags]) -> Flags:
    random, nothing = np.random.default_rng(0), np.empty(0, np.int64)
    starts = [*starts, np.zeros_like(starts[0]), sets.trimmed(np.ones_like(starts[0]), budget, nothing)]
    best = current = max((sets.filled(start, budget) for start in starts), key=sets.value)
    most = value = sets.value(best)
    for _ in range(_ROUNDS):
        missing = sets.missing(current)
        promise = np.where(missing > 0, sets.demand / np.maximum(missing, 1), 0)
        if sets.effort > _EFFORT or not promise.any():
            break
        promise = (promise / promise.max()) ** 2
        # Force a locked set in, make room for it and a little more, and fill up again.
        trial = current.copy()
        if random.random() < _FORCING:
            forced = sets.gaps_of(random.choice(len(promise), p=promise / promise.sum()))
            trial[forced] = True
        else:
            forced = nothing
            trial[random.integers(len(trial), size=_DROPPED)] = False
        trial = sets.trimmed(trial, max(budget - int(random.integers(_MORE_ROOM)), len(forced)), forced)
        trial = sets.filled(trial, budget, random.uniform(_NOISE, 1, len(promise)))
        found = sets.value(trial)
        if found >= min(value, most * _GOOD_ENOUGH):
            current, value = trial, found
        if found > most:
            best, most = trial, found
    return best
