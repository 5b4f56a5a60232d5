"""What stops a full export and the public pages: anything that could hide a `limit` or an `avoid` from the app."""

from typing import assert_never

from workbench.errors import WorkbenchError
from workbench.knowledge.caution import CAUTIOUS, Verdict
from workbench.log import faults, kinds
from workbench.log.ledger import Ledger
from workbench.notices import Message

_SHOWN = 20


def stop_at_any(ledger: Ledger, *, refusal: str) -> None:
    """A torn line or batch always stops it, since nobody can tell what the missing part said."""
    records = ledger.history.records
    conflicts = faults.conflicts(ledger)
    unapplied = {key: why for key, why in faults.unapplied(ledger).items() if _could_warn(records[key].act)}
    places = ledger.store.places({*unapplied, *(record.id for each in conflicts for record in each.records)})

    found = faults.torn(ledger)
    for key, why in unapplied.items():
        place = places.get(key, ledger.store.path)
        found.append(f"{place}: “{records[key].act}” is not applied. {why} Decide it anew, or undo {key}.")
    for conflict in conflicts:
        lines = [places[record.id] for record in conflict.records if record.id in places]
        found.append(f"{' and '.join(lines) or 'The rules'}: a conflict; {conflict}. Settle it by deciding again.")
    for tag in faults.lost_words(ledger):
        found.append(f"A loaded export names {tag} with an id that has gone. Decide the word anew.")
    for rule in ledger.knowledge.rule_book.still_unplaced():
        if rule.verdict in CAUTIOUS:
            found.append(
                f"{rule.origin}: {rule.ingredient} is {rule.verdict} for {rule.condition}, but is not in the taxonomy. "
                "Mend its name, say what the name means, or set the rule aside."
            )
    if len(found) > _SHOWN:
        found = [
            *found[:_SHOWN],
            Message(
                f"... and {len(found) - _SHOWN:,} more.",
                remedy="Mend these first.",
                command="`workbench check` counts them all.",
            ),
        ]
    if found:
        raise WorkbenchError(f"{refusal}, since this could hide a limit or an avoid:", *found)


def _could_warn(act: kinds.Act) -> bool:
    """Whether a product might be more cautious if this decision applied."""
    match act:
        case kinds.IngredientVerdict():
            return act.verdict != Verdict.OK
        case kinds.Deferral() | kinds.Draw():
            return False
        case kinds.Alias() | kinds.Addition() | kinds.Splitting() | kinds.ProductCorrection():
            # It leads to an ingredient that has gone, so nobody knows its verdicts.
            return True
        case kinds.Ignoring() | kinds.TraceVerdict() | kinds.SettingAside() | kinds.ProductAnswer():
            return True
        case kinds.Undo() | kinds.Approval() | kinds.Rejection():
            return True
        case _:
            assert_never(act)
