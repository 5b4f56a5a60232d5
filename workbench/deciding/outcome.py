"""What a request comes to. A preview and a save are told from the same value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

from workbench.deciding.products import Products, barcodes_concerned
from workbench.knowledge import easing
from workbench.knowledge.easing import Change
from workbench.log import line_format
from workbench.log.kinds import Act, Record
from workbench.log.ledger import Ledger


@dataclass(frozen=True)
class Outcome:
    before: Ledger
    # With the new lines; and as it would be if the proposals among them were approved.
    ledger: Ledger
    approved: Ledger
    records: Sequence[Record]
    products: Products
    # For each new line, the place of its draft. A draft can give several lines, or none if it changes nothing.
    draft_places: Sequence[int] = ()
    # What was done otherwise than asked, for caution's sake.
    remarks: Sequence[str] = ()

    @property
    def proposals(self) -> list[Record]:
        return [each for each in self.records if each.proposed_to]

    @property
    def unsaved(self) -> list[Record]:
        """All of its lines, unless they are proposals that wait in the log already."""
        return [each for each in self.records if each.id not in self.before.history.records]

    @property
    def status(self) -> str:
        return "proposed" if self.proposals else "applied"

    @property
    def id(self) -> str | None:
        """What names all of its lines at once."""
        if not self.records:
            return None
        return self.records[0].batch or self.records[0].id

    @cached_property
    def eases(self) -> list[Change]:
        return easings_of(self.records, self.before, self.approved, self.products)


def easings_of(records: Sequence[Record], before: Ledger, after: Ledger, products: Products) -> list[Change]:
    """Of the knowledge, and of the products that the lines are about."""
    of_knowledge = easing.easings(before.knowledge, after.knowledge)
    return of_knowledge + products.easings(barcodes_concerned(after, records), before.knowledge, after.knowledge)


def new_record(act: Act, curator: str, step: int) -> Record:
    """With a fresh id, so that making an undone decision again is a new decision."""
    return Record(act, line_format.new_id(), line_format.stamp(datetime.now(UTC)), curator, step=step)


def next_step(ledger: Ledger) -> int:
    last = ledger.history.last
    return last.step + 1 if last else 1


def batched(records: Sequence[Record]) -> list[Record]:
    if len(records) < 2:
        return list(records)
    name = line_format.new_id()
    return [replace(each, batch=name, size=len(records)) for each in records]
