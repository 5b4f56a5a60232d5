"""The two checks that the desk adds to a save: its subject is as it was shown, and any easing was confirmed."""

import hashlib
from dataclasses import dataclass

from workbench import notices
from workbench.deciding.outcome import Outcome
from workbench.deciding.repeats import told_of
from workbench.errors import WorkbenchError
from workbench.knowledge.rules import verdicts_in_words
from workbench.log.kinds import Deferral, IngredientVerdict, Record, ids_used
from workbench.log.ledger import Ledger


class Stale(WorkbenchError):
    """What an action was about has changed since it was shown."""


class Unconfirmed(WorkbenchError):
    """It eases, in a way that the curator has not confirmed."""


@dataclass(frozen=True)
class Guard:
    # The ledger that the page showed, if that is known; and the mark of the easings that were confirmed.
    shown: Ledger | None
    confirmed: str | None

    def __call__(self, outcome: Outcome) -> None:
        if self.shown is None:
            raise Stale("Not saved: the rules or the log have changed since this was shown. Look again, and then save.")
        changes = _changes(self.shown, outcome)
        if changes:
            told = notices.some(changes)
            raise Stale(f"Not saved, since this has changed meanwhile. {told} Look again, and then save.")
        if outcome.eases and self.confirmed != mark(outcome):
            raise Unconfirmed("Not saved yet: this makes products look safer. Read why, and confirm.")


def mark(outcome: Outcome) -> str:
    """A yes is to these very easings."""
    return hashlib.sha256(repr(outcome.eases).encode()).hexdigest()[:16]


def _changes(then: Ledger, outcome: Outcome) -> list[str]:
    now = outcome.before
    if then.history is now.history and then.files is now.files:
        return []
    found = []
    for record in outcome.records:
        found += _other_decisions(record, then, now) or _other_verdicts(record, then, now)
    return list(dict.fromkeys(found))


def _other_decisions(record: Record, then: Ledger, now: Ledger) -> list[str]:
    had, has = _on_its_subjects(record, then), _on_its_subjects(record, now)
    new = [each for key, each in has.items() if key not in had]
    if new:
        return [f"{told_of(each, now)}." for each in new]
    return [f"“{each.act}” was taken back." for key, each in had.items() if key not in has]


def _on_its_subjects(record: Record, ledger: Ledger) -> dict[str, Record]:
    if isinstance(record.act, Deferral):
        return {each.id: each for tag in record.act.tags for each in ledger.on_row(tag)}
    return {each.id: each for subject in ledger.subjects(record) for each in ledger.on(subject)}


def _other_verdicts(record: Record, then: Ledger, now: Ledger) -> list[str]:
    """Of the ingredients that it is about, or from which it inherits."""
    found = []
    for key in ids_used(record.act):
        was, is_now = then.knowledge.verdicts(key), now.knowledge.verdicts(key)
        differs = was != is_now
        if isinstance(record.act, IngredientVerdict):
            differs = was.get(record.act.condition) != is_now.get(record.act.condition)
        if differs and key in then.knowledge.taxonomy.entries:
            found.append(f"{now.knowledge.taxonomy.label(key)} is now {verdicts_in_words(is_now)}.")
    return found
