"""For each condition, how the lookups divide among the app's four answers. Every screen takes its shares from here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.knowledge.caution import ANSWER_CAUTION, VERDICTS, Answer
from workbench.measurement.judging import JudgedRack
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
    counts = {str(name): int(live[answers == ANSWER_CAUTION[name]].sum()) for name in VERDICTS}
    counts[str(Answer.UNKNOWN)] = measurement.scans.lookups - sum(counts.values())
    products = {str(name): int((answers == ANSWER_CAUTION[name]).sum()) for name in BAR_ORDER}
    return AnswerShares("lookups", counts, products)


def _of_seed(racks: Sequence[JudgedRack], condition: str) -> AnswerShares:
    answers = np.concatenate([rack.answers([condition]).answer[:, 0] for rack in racks])
    seed = np.concatenate([rack.rack.demand["seed"].to_numpy() for rack in racks])
    counts = {str(name): int(seed[answers == ANSWER_CAUTION[name]].sum()) for name in BAR_ORDER}
    products = {str(name): int((answers == ANSWER_CAUTION[name]).sum()) for name in BAR_ORDER}
    return AnswerShares("seed", counts, products)
