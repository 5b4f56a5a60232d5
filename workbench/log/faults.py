"""What in a log needs a person: conflicts, torn lines, and decisions that cannot apply."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.knowledge.rules import Given, Rule
from workbench.log.kinds import Record
from workbench.log.ledger import Ledger
from workbench.log.subjects import Topic


@dataclass(frozen=True)
class Conflict:
    topic: Topic
    subject: str
    # "" for a word, or for a product's ingredients.
    condition: str
    records: Sequence[Record]
    # The files' rule, where that is the other side; and the exported verdict, where that is the first.
    rule: Rule | None = None
    exported: Rule | None = None
    # One copy of the log let a proposal through, and another did not.
    split_review: bool = False
    # Of a verdict that depends on a claim or a category.
    when: str = ""

    def __str__(self) -> str:
        sides = [f"{each.curator} says {each.act} ({each.id})" for each in self.records]
        if self.split_review:
            sides.append("one copy of the log approved this or its undo, and another turned that down")
        if self.exported:
            sides.append(f"a loaded export says {self.exported}")
        if self.rule:
            sides.append(f"the rules now say {self.rule}")
        return "; ".join(sides)


def conflicts(ledger: Ledger) -> list[Conflict]:
    found = []
    for subject, records in sorted(ledger.disputed.items()):
        split_review = not all(map(ledger.history.counts, records))
        found.append(
            Conflict(
                subject.topic, subject.key, subject.condition, records, split_review=split_review, when=subject.when
            )
        )
    for hidden in ledger.knowledge.rule_book.hidden:
        if not hidden.is_conflict:
            continue
        verdict = hidden.verdict
        if isinstance(verdict, Given):
            record = ledger.history.records[verdict.decision]
            found.append(
                Conflict(Topic.VERDICT, verdict.ingredient, verdict.condition, [record], hidden.rule, when=verdict.when)
            )
        else:
            found.append(
                Conflict(
                    Topic.VERDICT, verdict.ingredient, verdict.condition, [], hidden.rule, verdict, when=verdict.when
                )
            )
    return found


def torn(ledger: Ledger) -> list[str]:
    if not ledger.history.torn:
        return list(ledger.store.damaged)
    places = ledger.store.places({first.id for first in ledger.history.torn.values()})
    batches = [
        f"{places.get(first.id, ledger.store.path)}: the batch {name} has {len(ledger.history.batches[name]):,} of its "
        f"{first.size:,} lines, so none of it is applied. Delete its lines, and apply it again."
        for name, first in sorted(ledger.history.torn.items())
    ]
    return [*ledger.store.damaged, *batches]


def unapplied(ledger: Ledger) -> dict[str, str]:
    """By id, why a decision cannot apply. One that has been decided anew no longer matters."""
    return {key: why for key, why in ledger.refused.items() if not ledger.is_replaced(ledger.history.records[key])}


def lost_words(ledger: Ledger) -> list[str]:
    """The words that a loaded export names with an id that has gone, and that nobody has decided anew."""
    problems = (problem for problem in ledger.files.base.problems if problem.kind == "unknown entry")
    return [problem.detail for problem in problems if ledger.knowledge.taxonomy.is_unnamed(problem.detail)]
