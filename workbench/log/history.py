"""The log's lines, and what has become of each: which count, and which were made in sight of which."""

from collections.abc import Iterable, Iterator, Sequence

from workbench.knowledge.layered import Layered, copied
from workbench.log.kinds import Approval, Control, Record, Rejection, Undo, Verdict, same_person, target


class History:
    """It knows nothing of the taxonomy, and never changes once it is made."""

    def __init__(self) -> None:
        self.records: Layered[str, Record] = Layered()
        self.last: Record | None = None
        # The proposals that nobody has dealt with.
        self.waiting: Layered[str, Record] = Layered()
        # The batches of which lines are missing, as after a crash. None of their lines counts.
        self.torn: Layered[str, Record] = Layered()
        self.batches: Layered[str, tuple[Record, ...]] = Layered()
        # The undos, approvals and rejections of a line.
        self.controls: Layered[str, tuple[Record, ...]] = Layered()

    def after(self, new: Sequence[Record]) -> tuple["History", list[Record]]:
        """With later lines; and the earlier ones that come to count, or no longer do."""
        history = copied(self)
        history.last = new[-1]
        for record in new:
            history.records[record.id] = record
        history.controls.extend((target(each.act), each) for each in new if isinstance(each.act, Control))
        history.batches.extend((each.batch, each) for each in new if each.batch)
        batches = [history.batches[name] for name in {each.batch for each in new} - {""}]
        for own in batches:
            history.torn.put(own[0].batch, own[0] if len(own) < own[0].size else None)
        touched = {each.id: each for each in history._reached([*new, *(each for own in batches for each in own)])}
        for record in touched.values():
            history.waiting.put(record.id, record if history.fate(record) == "proposed" else None)
        earlier = (each for each in touched.values() if each.id in self.records)
        return history, [each for each in earlier if self.counts(each) != history.counts(each)]

    def fate(self, record: Record) -> str:
        """`torn`, `undone`, `rejected`, `proposed`, or `counts`."""
        if record.batch and record.batch in self.torn:
            return "torn"
        controls = [each for each in self.controls.get(record.id, ()) if each.batch not in self.torn]
        # An undo can itself be withdrawn only while it waits, and only outright.
        undos = (each for each in controls if isinstance(each.act, Undo))
        if isinstance(record.act, Control):
            undos = (each for each in undos if record.proposed_to and not each.proposed_to)
        if any(not each.proposed_to or self.counts(each) for each in undos):
            return "undone"
        if not record.proposed_to:
            return "counts"
        reviews = {type(each.act) for each in controls if not same_person(each.curator, record.curator)}
        return "rejected" if Rejection in reviews else "counts" if Approval in reviews else "proposed"

    def counts(self, record: Record) -> bool:
        return self.fate(record) == "counts"

    def heads(self, records: Sequence[Record]) -> list[Record]:
        """Of the lines on one subject, oldest first, those that count and that no other has replaced."""
        counting = [each for each in records if self.counts(each)]
        if len(counting) < 2:
            return counting
        seen = seen_by(counting, records)
        return [each for each in counting if each.id not in seen]

    def _reached(self, records: Iterable[Record]) -> Iterator[Record]:
        """These, the lines that they are about, and the lines that those are about."""
        for record in records:
            yield record
            for _ in range(2):
                if isinstance(record.act, Control) and (about := self.records.get(target(record.act))):
                    yield (record := about)


def seen_by(later: Iterable[Record], records: Sequence[Record]) -> set[str]:
    """The ids that some of the lines on one subject were made in sight of, directly or through others."""
    looking, seen = {each.id for each in later}, set[str]()
    # A line of format 1 is taken to have seen every earlier one, unless they met through a merge of two ingredients.
    old: set[str] = set()
    for record in reversed(records):
        written = record.act.ingredient if isinstance(record.act, Verdict) else ""
        if not record.step and written in old:
            seen.add(record.id)
        if record.id in looking or record.id in seen:
            seen.update(record.saw)
            old |= set() if record.step else {written}
    return seen
