"""The two checks that the desk adds to a save: its subject is as it was shown, and any easing was confirmed."""

import hashlib
from dataclasses import dataclass

from workbench import notices
from workbench.answers import concerns
from workbench.deciding.outcome import Outcome
from workbench.desk.names import ProductNames
from workbench.errors import WorkbenchError
from workbench.knowledge.caution import Answer
from workbench.knowledge.rules import verdicts_in_words
from workbench.log.kinds import Deferral, IngredientVerdict, ProductAnswer, Record, ids_used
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
    names: ProductNames

    def __call__(self, outcome: Outcome) -> None:
        if self.shown is None:
            raise Stale("Not saved: the rules or the log have changed since this was shown. Look again, and then save.")
        changes = _changes(self.shown, outcome, self.names)
        if changes:
            told = notices.some(changes)
            raise Stale(f"Not saved, since this has changed meanwhile. {told} Look again, and then save.")
        if outcome.eases and self.confirmed != mark(outcome):
            raise Unconfirmed("Not saved yet: this makes products look safer. Read why, and confirm.")


def mark(outcome: Outcome) -> str:
    """A yes is to these very easings."""
    return hashlib.sha256(repr(outcome.eases).encode()).hexdigest()[:16]


def _changes(then: Ledger, outcome: Outcome, names: ProductNames) -> list[str]:
    now = outcome.before
    if then.history is now.history and then.files is now.files:
        return []
    found = []
    for record in outcome.records:
        found += _other_decisions(record, then, now, names) or _other_verdicts(record, then, now)
        found += _new_concerns(record, then, outcome)
    return list(dict.fromkeys(found))


def _other_decisions(record: Record, then: Ledger, now: Ledger, names: ProductNames) -> list[str]:
    had, has = _on_its_subjects(record, then), _on_its_subjects(record, now)
    new = [each for key, each in has.items() if key not in had]
    if new:
        return [f"{each.curator} {_verb(each, now)}: {names.said(now, each)}." for each in new]
    return [f"This was taken back: {names.said(then, each)}." for key, each in had.items() if key not in has]


def _verb(record: Record, ledger: Ledger) -> str:
    return "proposed" if record.id in ledger.history.waiting else "decided"


def _on_its_subjects(record: Record, ledger: Ledger) -> dict[str, Record]:
    if isinstance(record.act, Deferral):
        return {each.id: each for tag in record.act.tags for each in ledger.on_row(tag)}
    return {each.id: each for subject in ledger.subjects(record) for each in ledger.on(subject)}


def _new_concerns(record: Record, then: Ledger, outcome: Outcome) -> list[str]:
    """An answer sets aside what is cautious on its product, so its author must have been shown all of that."""
    act, products, now = record.act, outcome.products, outcome.before.knowledge
    if not isinstance(act, ProductAnswer) or act.answer == Answer.AVOID:
        return []
    label = products.label(act.barcode)
    if label is None:
        return []
    shown = products.concerns(label, act.condition, then.knowledge)
    new = concerns.not_among(products.concerns(label, act.condition, now), shown)
    if not new:
        return []
    return [f"On this product, {concerns.in_words(new, now.taxonomy)}."]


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
