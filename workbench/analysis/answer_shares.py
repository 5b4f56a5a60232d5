"""For each condition, how the lookups divide among the app's four answers. Every screen takes its shares from here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.subtotal import subtotal
from workbench.knowledge.caution import ANSWER_CAUTION, VERDICTS, Answer
from workbench.measurement.judging import SERVED, JudgedRack
from workbench.measurement.value import Measurement

# From left to right in a bar, so that the answered part is one stretch.
BAR_ORDER = (Answer.OK, Answer.LIMIT, Answer.AVOID, Answer.UNKNOWN)


@dataclass(frozen=True)
class AnswerShares:
    # What is counted. Without lookups, the seed of the shelf's products stands in for them.
    unit: Literal["lookups", "seed"]
    # Both are in BAR_ORDER. A lookup that reaches no served product is `unknown`, and on no product.
    counts: Mapping[str, int]
    products: Mapping[str, int]

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def answered(self) -> int:
        """All that is not `unknown`. One `avoid` on a label is an answer, whatever gaps are left."""
        return self.total - self.counts[Answer.UNKNOWN]

    @property
    def answered_percent(self) -> int:
        return round(100 * self.answered / self.total) if self.total else 0

    @property
    def percents(self) -> dict[str, int]:
        """Whole ones that add up: the first three to `answered_percent`, and all four to 100."""
        exact = {str(name): 100 * self.share(name) for name in VERDICTS}
        whole = {name: int(percent) for name, percent in exact.items()}
        nearest_to_the_next = sorted(exact, key=lambda name: whole[name] - exact[name])
        for name in nearest_to_the_next[: self.answered_percent - sum(whole.values())]:
            whole[name] += 1
        return whole | {str(Answer.UNKNOWN): 100 - self.answered_percent}

    def share(self, answer: str) -> float:
        return self.counts[answer] / self.total if self.total else 0.0


def answer_shares(measurement: Measurement) -> dict[str, AnswerShares]:
    """For the measurement's condition, or for each condition if it has none."""
    conditions = [measurement.condition] if measurement.condition else measurement.conditions
    if measurement.scans.lookups:
        return {name: of_lookups(measurement, name) for name in conditions}
    return {name: _of_seed(measurement.racks, name) for name in conditions}


def of_lookups(measurement: Measurement, condition: str) -> AnswerShares:
    rack = measurement.looked_up
    answers = rack.answers([condition]).answer[:, 0]
    live = rack.rack.demand["live"].to_numpy()
    products = _products(answers)
    # A lookup that reaches no served product is unknown too, so that is whatever the other answers leave.
    counts, left = {}, measurement.scans.lookups
    for name in VERDICTS:
        lookups = subtotal(measurement, live[answers == ANSWER_CAUTION[name]])
        counts[str(name)] = min(lookups, left)
        left -= counts[name]
    return AnswerShares("lookups", counts | {str(Answer.UNKNOWN): left}, products)


def why_unknown(measurement: Measurement, condition: str) -> dict[str, int]:
    """The lookups that get `unknown`, by the first coverage bucket that fits, or as `doubted` where no gap is left."""
    scans, rack = measurement.scans, measurement.looked_up
    found = {"invalid": scans.invalid, "over_cap": scans.over_cap}
    for problem in ("absent", "withheld", "other_country"):
        found[problem] = subtotal(measurement, measurement.shelf.matches.filter(problem=problem)["live"].to_numpy())
    is_unknown = rack.answers([condition]).answer[:, 0] == ANSWER_CAUTION[Answer.UNKNOWN]
    buckets, live = rack.buckets(condition, avoid_settles=False), rack.rack.demand["live"].to_numpy()
    for place, bucket in enumerate(SERVED):
        name = "doubted" if bucket == "answerable" else bucket
        found[name] = subtotal(measurement, live[is_unknown & (buckets == place)])
    return found


def _products(answers: NDArray[np.int8]) -> dict[str, int]:
    return {str(name): int((answers == ANSWER_CAUTION[name]).sum()) for name in BAR_ORDER}


def _of_seed(racks: Sequence[JudgedRack], condition: str) -> AnswerShares:
    answers = np.concatenate([rack.answers([condition]).answer[:, 0] for rack in racks])
    seed = np.concatenate([rack.rack.demand["seed"].to_numpy() for rack in racks])
    counts = {str(name): int(seed[answers == ANSWER_CAUTION[name]].sum()) for name in BAR_ORDER}
    return AnswerShares("seed", counts, _products(answers))
