"""What each draw has found. It holds no barcode but those of `unread`, which nothing saves unasked."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.analysis import error_bound
from workbench.answers.answer import answer_for
from workbench.answers.label import Label
from workbench.knowledge.caution import Answer
from workbench.log.draws import Drawn, Pick, draws
from workbench.measurement.value import Measurement


@dataclass(frozen=True)
class DrawResult:
    """The counts are of picks, so a product that was picked twice counts twice."""

    id: str
    condition: str
    # When it was drawn, in UTC.
    at: str
    size: int
    read: int
    # Of those that were read.
    wrong: int
    unread: Sequence[Pick] = ()

    @property
    def at_most(self) -> float:
        """The share of the demand on `ok` that can be wrong. An unread pick counts as wrong."""
        return error_bound.at_most(self.wrong + self.size - self.read, self.size)

    @property
    def to_halve(self) -> int:
        return error_bound.readings_to_halve(self.wrong, self.size - self.read, self.size)


def results(measurement: Measurement) -> list[DrawResult]:
    """Oldest first, for the measurement's condition or for all."""
    drawn = draws(measurement.ledger.history)
    return [_result(each, measurement) for each in drawn if measurement.condition in (None, each.condition)]


def _result(drawn: Drawn, measurement: Measurement) -> DrawResult:
    read = wrong = 0
    unread = []
    for pick in drawn.picks:
        if _was_answered_otherwise(pick) or _was_corrected_out_of_ok(pick, drawn.condition, measurement):
            read += pick.times
            wrong += pick.times
        elif pick.answers:
            read += pick.times
        else:
            unread.append(pick)
    size = sum(pick.times for pick in drawn.picks)
    return DrawResult(drawn.record.id, drawn.condition, drawn.record.at, size, read, wrong, unread)


def _was_answered_otherwise(pick: Pick) -> bool:
    """A second reader can find what the first missed. An answer on a later recipe says nothing of this draw."""
    if not pick.answers:
        return False
    label_read = pick.answers[0].fingerprint
    return any(each.answer != Answer.OK for each in pick.answers if each.fingerprint == label_read)


def _was_corrected_out_of_ok(pick: Pick, condition: str, measurement: Measurement) -> bool:
    if not pick.corrected:
        return False
    # A product that has left the shelf has no label to show that the correction was harmless.
    label = measurement.label(pick.barcode) or Label(pick.barcode)
    return answer_for(label, condition, measurement.knowledge, measurement.looked_up.method).answer != Answer.OK
