"""Which looked-up products gained an answer between two states of knowledge, and which lost theirs."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.answers.bulk.answering import AVOID, UNKNOWN
from workbench.answers.bulk.columns import Flags
from workbench.measurement.judging import SERVED
from workbench.measurement.order import Integers
from workbench.measurement.value import Measurement


@dataclass(frozen=True, eq=False)
class AnswerChange:
    conditions: Sequence[str]
    live: Integers
    # Each has a row for each product, and a column for each condition.
    is_open: Flags
    gained: Flags
    lost: Flags

    @classmethod
    def between(cls, before: Measurement, after: Measurement) -> "AnswerChange":
        conditions = [after.condition] if after.condition else sorted({*before.conditions, *after.conditions})
        was_open, is_open = _open(before, conditions), _open(after, conditions)
        live = after.shelf.looked_up.products["live"].to_numpy()
        return cls(conditions, live, is_open, gained=was_open & ~is_open, lost=~was_open & is_open)

    def for_any(self, flags: Flags) -> int:
        return int(self.live[flags.any(axis=1)].sum())

    def for_each(self, flags: Flags) -> dict[str, int]:
        return {name: int(self.live[flags[:, column]].sum()) for column, name in enumerate(self.conditions)}


def _open(measurement: Measurement, conditions: Sequence[str]) -> Flags:
    rack = measurement.looked_up
    answers = rack.answers(conditions).answer
    is_open: Flags = answers == UNKNOWN
    if not measurement.settings.avoid_settles:
        for column, condition in enumerate(conditions):
            has_gaps = rack.buckets(condition, avoid_settles=False) != SERVED.index("answerable")
            is_open[:, column] |= has_gaps & (answers[:, column] == AVOID)
    return is_open


def advanced(before: Measurement, after: Measurement, change: AnswerChange) -> int:
    """The lookups whose last unknown word has been named, but that have gained no answer by it."""
    was, now = (each.looked_up.buckets(after.condition, avoid_settles=False) for each in (before, after))
    is_named = (was == SERVED.index("unnamed")) & (now > SERVED.index("unnamed"))
    waits = ~change.gained.any(axis=1)
    if change.conditions:
        waits &= change.is_open.any(axis=1)
    return int(change.live[is_named & waits].sum())
