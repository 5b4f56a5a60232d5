"""Checks a decision against what is known, and saves or undoes it."""

import getpass
from collections.abc import Callable, Sequence
from dataclasses import replace

from workbench import months
from workbench.errors import UsageError, WorkbenchError
from workbench.knowledge import log
from workbench.knowledge.decisions import Decision, new_id
from workbench.knowledge.state import Knowledge, nearest_ids
from workbench.settings import Settings


def tried(knowledge: Knowledge, decision: Decision) -> Knowledge:
    """The knowledge after one more decision, or the reason why it cannot be made."""
    if decision.action == "defer" and decision.until <= months.today().isoformat():
        raise WorkbenchError(f"{decision.until} is not in the future, so nothing would be hidden. Choose a later date.")
    if decision.action == "add" and decision.tags[0] in knowledge.base.entries and not _is_cycle(knowledge, decision):
        raise WorkbenchError(f"{decision.tags[0]} is already in the taxonomy. Give it a verdict instead.")
    after = knowledge.after([*knowledge.history, decision])
    if why := after.outcome.refused.get(decision.id):
        unknown = [key for key in (decision.ingredient, *decision.parents) if key and key not in after.taxonomy.entries]
        close = nearest_ids(unknown[0], after.taxonomy) if unknown else []
        hint = (
            f" Did you mean {' or '.join(close)}?" if close else "" if knowledge.base.entries else " Give --taxonomy."
        )
        raise WorkbenchError(why + hint)
    broken = after.outcome.refused.keys() - knowledge.outcome.refused.keys()
    if dependents := [f"{each.id} ({each})" for each in knowledge.history if each.id in broken]:
        raise WorkbenchError(f"Later decisions build on this one. Undo them first: {'; '.join(dependents)}.")
    for tag in decision.tags:
        after.taxonomy.ancestors(tag)  # Refuses nesting past the limit before it is in the log.
    return after


def save(knowledge: Knowledge, settings: Settings, decision: Decision) -> Knowledge:
    """Returns the knowledge of the whole log, other curators' new lines included, with this decision last."""
    if not isinstance(decision, Decision) or decision.action == "undo":
        raise UsageError("Expected a Decision, such as Decision.alias(tag, ingredient).")
    # A fresh id, so that making an undone decision again is a new decision.
    return _append(knowledge, settings, lambda _: replace(decision, id=new_id()))


def undo(knowledge: Knowledge, settings: Settings, key: str | None = None) -> tuple[Knowledge, Decision]:
    """Take back a decision, by default this curator's latest. Also returns the one taken back."""
    name = curator(settings)

    def choose(history: Sequence[Decision]) -> Decision:
        found = [each for each in log.standing(history) if (each.id == key if key else each.curator == name)]
        if not found:
            what = f"There is no standing decision {key}" if key else f"{name} has no decision to undo"
            raise WorkbenchError(f"{what} in {settings.log_path}. `workbench decide list` shows the ids.")
        return Decision(action="undo", undoes=found[-1].id)

    after = _append(knowledge, settings, choose)
    return after, next(each for each in after.history if each.id == after.history[-1].undoes)


def curator(settings: Settings) -> str:
    try:
        return settings.curator or getpass.getuser()
    except (KeyError, OSError):
        raise UsageError("Say who decides with --curator.") from None


def _append(knowledge: Knowledge, settings: Settings, choose: Callable[[Sequence[Decision]], Decision]) -> Knowledge:
    def checked(history: list[Decision]) -> Decision:
        decision = choose(history)
        tried(knowledge.after(history), decision)
        return decision

    return knowledge.after(log.append(settings.log_path, curator(settings), checked))


def _is_cycle(knowledge: Knowledge, decision: Decision) -> bool:
    """Such an addition is refused too, but as a cycle."""
    return any(decision.tags[0] in (parent, *knowledge.taxonomy.ancestors(parent)) for parent in decision.parents)
