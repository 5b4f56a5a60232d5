"""The one path by which decisions are checked and saved, for the command line, the API and the desk alike."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from workbench.deciding import trial
from workbench.deciding.decision import Decision
from workbench.deciding.trial import Outcome
from workbench.errors import UsageError, WorkbenchError
from workbench.log import lines, store
from workbench.log.kinds import Approval, Control, Record, Rejection, Undo, same_person
from workbench.log.ledger import Ledger
from workbench.settings import Settings

# What someone wants done. Given a ledger, it says what would come of that, and saves nothing.
Wish = Callable[[Ledger, Settings], Outcome]
_LISTED = "`workbench decide list` shows the ids."


def save(ledger: Ledger, settings: Settings, wish: Wish) -> Outcome:
    """Save all or none of what a wish makes of the log as it is under the lock."""
    with store.locked(ledger.position.path):
        ledger = ledger.caught_up()
        outcome = wish(ledger, settings)
        if not outcome.records:
            return outcome
        return replace(outcome, ledger=outcome.ledger.at(store.append(ledger.position, outcome.records)))


def deciding(*decisions: Decision, batch: bool = False) -> Wish:
    return lambda ledger, settings: trial.decisions(ledger, settings, decisions, batch)


def undoing(key: str | None = None) -> Wish:
    """A decision or a batch, by its id; by default this curator's latest."""

    def wish(ledger: Ledger, settings: Settings) -> Outcome:
        history = ledger.history
        records = undoable(ledger, key or next(latest(ledger, settings.who), ""))
        if not records:
            what = f"There is no standing decision {key}" if key else f"{settings.who} has no decision to undo"
            raise WorkbenchError(f"{what} in {settings.log_path}. {_LISTED}")
        for record in records if settings.reviewers else ():
            for undo in (each for each in history.controls.get(record.id, ()) if each.id in history.waiting):
                raise WorkbenchError(f"Undoing {record.id} already waits for review, as {undo.batch or undo.id}.")
        return trial.controls(ledger, settings, [Record(Undo(each.id)) for each in reversed(records)])

    return wish


def reviewing(keys: Sequence[str], approve: bool, note: str = "") -> Wish:
    """Proposals or batches of them, by their ids."""
    if not keys:
        raise UsageError(f"Name at least one proposal. {_LISTED}")

    def wish(ledger: Ledger, settings: Settings) -> Outcome:
        records: dict[str, Record] = {}
        for key in keys:
            if not (waiting := {each.id: each for each in named(ledger, key) if each.id in ledger.history.waiting}):
                raise WorkbenchError(f"No proposal {key} is waiting in {settings.log_path}. {_LISTED}")
            records |= waiting
        for record in records.values():
            if why := cannot_review(record, settings):
                raise WorkbenchError(why)
        acts = (Approval(key) if approve else Rejection(key) for key in records)
        drafts = [lines.typed(lines.flat(Record(act, note=note))) for act in acts]
        return trial.controls(ledger, settings, drafts)

    return wish


def cannot_review(proposal: Record, settings: Settings) -> str | None:
    reviewers = settings.reviewers or proposal.proposed_to
    if same_person(proposal.curator, settings.who):
        return f"{proposal.id} is {settings.who}'s own proposal, so another reviewer must judge it. Undo withdraws it."
    if not any(same_person(name, settings.who) for name in reviewers):
        return f"{settings.who} is not a reviewer. Ask {' or '.join(reviewers)}."
    return None


def latest(ledger: Ledger, curator: str) -> Iterator[str]:
    """The ids of what a curator's undos would take back, one after the other."""
    records = (each for each in ledger.history.records.newest_first() if each.curator == curator)
    keys = (each.batch or each.id for each in records if not isinstance(each.act, Control) and _open(ledger, each))
    return (key for key, _ in groupby(keys))


def undoable(ledger: Ledger, key: str) -> list[Record]:
    return [each for each in named(ledger, key) if _open(ledger, each)]


def named(ledger: Ledger, key: str) -> Sequence[Record]:
    history = ledger.history
    return [history.records[key]] if key in history.records else history.batches.get(key, ())


def _open(ledger: Ledger, record: Record) -> bool:
    """Whether it can be undone."""
    fate = ledger.history.fate(record)
    return fate == "proposed" or (fate == "counts" and not isinstance(record.act, Control))
