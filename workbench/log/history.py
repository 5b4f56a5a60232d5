"""The log's lines, and what has become of each: which count, and which were made in sight of which."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from workbench.knowledge.layered import Layered, copied
from workbench.log.kinds import Approval, Control, IngredientVerdict, Record, Rejection, Undo, same_person, target


class Fate(Enum):
    COUNTS = auto()
    # It waits for review.
    PROPOSED = auto()
    # One copy of the log approved it, and another turned it down or withdrew it. Or the same befell its undo.
    CONTESTED = auto()
    REJECTED = auto()
    UNDONE = auto()
    # Its batch lacks a line, as after a crash.
    TORN = auto()


class History:
    """It knows nothing of the taxonomy, and never changes once it is made."""

    def __init__(self) -> None:
        self.records: Layered[str, Record] = Layered()
        self.last: Record | None = None
        # The proposals that nobody has dealt with.
        self.waiting: Layered[str, Record] = Layered()
        self.batches: Layered[str, tuple[Record, ...]] = Layered()
        # The first line of each batch of which lines are missing.
        self.torn: Layered[str, Record] = Layered()
        # By a line's id, its undos, approvals and rejections.
        self.controls: Layered[str, tuple[Record, ...]] = Layered()

    def after(self, new: Sequence[Record]) -> tuple["History", list[Record]]:
        """With more lines, oldest first; and the earlier lines whose fate they change."""
        history = copied(self)
        history.last = new[-1]
        for record in new:
            history.records[record.id] = record
        history.controls.extend((target(each.act), each) for each in new if isinstance(each.act, Control))
        history.batches.extend((each.batch, each) for each in new if each.batch)

        touched = list(new)
        for name in {each.batch for each in new if each.batch}:
            batch = history.batches[name]
            if len(batch) < batch[0].size:
                history.torn[name] = batch[0]
            else:
                history.torn.discard(name)
            touched += batch
        # An approval can be about an undo, which is about a decision.
        targets = history._targets(touched)
        touched += targets + history._targets(targets)

        changed = []
        for record in {each.id: each for each in touched}.values():
            fate = history.fate(record)
            if fate is Fate.PROPOSED:
                history.waiting[record.id] = record
            else:
                history.waiting.discard(record.id)
            if record.id in self.records and self.fate(record) is not fate:
                changed.append(record)
        return history, changed

    def fate(self, record: Record) -> Fate:
        if record.batch and record.batch in self.torn:
            return Fate.TORN
        if not record.proposed_to and record.id not in self.controls:
            return Fate.COUNTS

        approvals = self.reviews(record, Approval)
        undos = self._undos(record)
        withdrawals = [undo for undo in undos if self._undo_fate(undo) is Fate.COUNTS]
        if any(_knew_of(undo, approvals) for undo in withdrawals):
            return Fate.UNDONE
        if withdrawals:
            return Fate.CONTESTED

        if record.proposed_to:
            # Only a waiting proposal can be reviewed, so an approval and a rejection never saw each other.
            rejections = self.reviews(record, Rejection)
            if approvals and rejections:
                return Fate.CONTESTED
            if rejections:
                return Fate.REJECTED
            if not approvals:
                return Fate.PROPOSED
        if any(self._undo_fate(undo) is Fate.CONTESTED for undo in undos):
            return Fate.CONTESTED
        return Fate.COUNTS

    def counts(self, record: Record) -> bool:
        return self.fate(record) is Fate.COUNTS

    def may_count(self, record: Record) -> bool:
        return self.fate(record) in (Fate.COUNTS, Fate.CONTESTED)

    def reviews(self, record: Record, kind: type[Approval | Rejection]) -> list[Record]:
        """Of a proposal, by anyone but its author."""
        if not record.proposed_to:
            return []
        return [
            each
            for each in self._controls_of(record)
            if isinstance(each.act, kind) and not same_person(each.curator, record.curator)
        ]

    def unreplaced(self, records: Sequence[Record]) -> list[Record]:
        """Of the lines on one subject, oldest first, those that may count and that no other has replaced.

        A contested line replaces nothing, since it may not count.
        """
        candidates = [each for each in records if self.may_count(each)]
        if len(candidates) < 2:
            return candidates
        replaced = seen_by([each for each in candidates if self.counts(each)], records)
        return [each for each in candidates if each.id not in replaced]

    def named(self, key: str) -> Sequence[Record]:
        """The line with this id, or the lines of this batch."""
        if key in self.records:
            return [self.records[key]]
        return self.batches.get(key, ())  # type: ignore[no-any-return]

    def about(self, record: Record) -> Record:
        """The line that an undo or a review is about. A decision is about itself."""
        if isinstance(record.act, Control):
            return self.records.get(target(record.act), record)  # type: ignore[no-any-return]
        return record

    def _controls_of(self, record: Record) -> list[Record]:
        return [each for each in self.controls.get(record.id, ()) if each.batch not in self.torn]

    def _undos(self, record: Record) -> list[Record]:
        undos = [each for each in self._controls_of(record) if isinstance(each.act, Undo)]
        if not isinstance(record.act, Control):
            return undos
        # An undo can itself be withdrawn only if it was put up for review, and only outright.
        if record.proposed_to:
            return [undo for undo in undos if not undo.proposed_to]
        return []

    def _undo_fate(self, undo: Record) -> Fate:
        if undo.proposed_to:
            return self.fate(undo)
        return Fate.COUNTS

    def _targets(self, records: Iterable[Record]) -> list[Record]:
        return [self.about(each) for each in records if isinstance(each.act, Control)]


def _knew_of(undo: Record, approvals: Sequence[Record]) -> bool:
    """Whether an undo was made in sight of a proposal's approval, if it has one."""
    if not approvals:
        return True
    if undo.saw:
        return any(approval.id in undo.saw for approval in approvals)
    # An older undo does not say what it saw. It cannot have seen a line whose step is not below its own.
    return any(approval.step < undo.step for approval in approvals)


def seen_by(later: Iterable[Record], records: Sequence[Record]) -> set[str]:
    """The ids that some of the lines on one subject were made in sight of, directly or through others."""
    looking = {each.id for each in later}
    seen: set[str] = set()
    # A line of format 1 is taken to have seen every earlier one that was written for the same id. Verdicts on two ids
    # that a new taxonomy has merged never saw each other.
    ids_of_format_1: set[str] = set()
    for record in reversed(records):
        written_for = record.act.ingredient if isinstance(record.act, IngredientVerdict) else ""
        if record.is_format_1 and written_for in ids_of_format_1:
            seen.add(record.id)
        if record.id in looking or record.id in seen:
            seen.update(record.saw)
            if record.is_format_1:
                ids_of_format_1.add(written_for)
    return seen
