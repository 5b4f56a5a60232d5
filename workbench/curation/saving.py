"""The one path by which decisions are checked and saved, for the command line, the API and the desk alike."""

import difflib
import getpass
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from workbench import months
from workbench.curation import lines, log
from workbench.curation.acts import Addition, Deferral, Record, Undo, ids_used
from workbench.curation.decision import Decision
from workbench.curation.ledger import Ledger
from workbench.errors import UsageError, WorkbenchError
from workbench.knowledge.layered import differing
from workbench.knowledge.rules import find_ingredient
from workbench.knowledge.taxonomy import Taxonomy
from workbench.settings import Settings


@dataclass(frozen=True)
class Outcome:
    # With the new records, and with what others have saved meanwhile.
    ledger: Ledger
    records: Sequence[Record]


def decide(ledger: Ledger, settings: Settings, decisions: Sequence[Decision]) -> Outcome:
    records = drafts(decisions)
    return save(ledger, settings, lambda _: records)


def drafts(decisions: Sequence[Decision]) -> list[Record]:
    if not all(isinstance(each, Decision) and each.action != "undo" for each in decisions):
        raise UsageError("Expected a Decision, such as Decision.alias(tag, ingredient).")
    return [lines.typed(vars(each)) for each in decisions]


def undo(ledger: Ledger, settings: Settings, key: str | None = None) -> Outcome:
    """Take back a decision, by default this curator's latest."""
    name = curator(settings)

    def choose(now: Ledger) -> list[Record]:
        records = filter(None, [now.records.get(key)]) if key else now.newest_first()
        for each in records:
            if not isinstance(each.act, Undo) and now.stands(each) and (key or each.curator == name):
                return [Record("", "", "", Undo(each.id))]
        what = f"There is no standing decision {key}" if key else f"{name} has no decision to undo"
        raise WorkbenchError(f"{what} in {settings.log_path}. `workbench decide list` shows the ids.")

    return save(ledger, settings, choose)


def save(ledger: Ledger, settings: Settings, choose: Callable[[Ledger], Sequence[Record]]) -> Outcome:
    """Save all or none of what `choose` makes of the log as it is under the lock."""
    name = curator(settings)
    with log.locked(ledger.position.path):
        ledger = ledger.caught_up()
        outcome = tried(ledger, choose(ledger), name)
        return replace(outcome, ledger=outcome.ledger.after((), log.append(ledger.position, outcome.records)))


def tried(ledger: Ledger, records: Sequence[Record], name: str = "") -> Outcome:
    """What saving would come to, or the reason why it cannot be done. A record may build on an earlier one."""
    made = []
    for record in records:
        # Later than all that it has seen, even where another curator's clock runs ahead.
        after = [datetime.fromisoformat(ledger.last.at) + timedelta(milliseconds=1)] if ledger.last else []
        # A fresh id, so that making an undone decision again is a new decision.
        made.append(replace(record, id=lines.new_id(), at=lines.stamp(max([datetime.now(UTC), *after])), curator=name))
        ledger = _checked(ledger, made[-1])
    return Outcome(ledger, made)


def curator(settings: Settings) -> str:
    try:
        return settings.curator or getpass.getuser()
    except (KeyError, OSError):
        raise UsageError("Say who decides with --curator.") from None


def _checked(before: Ledger, record: Record) -> Ledger:
    act, after = record.act, before.after([record])
    taxonomy = after.knowledge.taxonomy
    if isinstance(act, Deferral) and act.until <= months.today().isoformat():
        raise WorkbenchError(f"{act.until} is not in the future, so nothing would be hidden. Choose a later date.")
    why = after.refused.get(record.id, "")
    if isinstance(act, Addition) and act.tags[0] in taxonomy.files.entries and "cycle" not in why:
        raise WorkbenchError(f"{act.tags[0]} is already in the taxonomy. Give it a verdict instead.")
    if why:
        unknown = [key for key in ids_used(act) if key not in taxonomy.entries]
        close = nearest_ids(unknown[0], taxonomy) if unknown else []
        hint = f" Did you mean {' or '.join(close)}?" if close else "" if taxonomy.entries else " Give --taxonomy."
        raise WorkbenchError(why + hint)
    if broken := sorted(key for key in differing(before.refused, after.refused) if key not in before.refused):
        dependents = "; ".join(f"{key} ({after.records[key].act})" for key in broken)
        raise WorkbenchError(f"Later decisions build on this one. Undo them first: {dependents}.")
    if isinstance(act, Addition):
        taxonomy.ancestors(act.tags[0])  # Refuses nesting past the limit before it is in the log.
    return after


def nearest_ids(key: str, taxonomy: Taxonomy) -> list[str]:
    named = find_ingredient(key, taxonomy)
    return [named] if named else difflib.get_close_matches(key[:100], taxonomy.entries, n=3, cutoff=0.75)
