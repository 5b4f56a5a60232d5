"""The one path by which decisions are checked and saved, for the command line, the API and the desk alike."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from workbench.curation import lines, log, trial
from workbench.curation.acts import Approval, Control, Record, Rejection, Undo, same_person
from workbench.curation.decision import Decision
from workbench.curation.ledger import Ledger
from workbench.curation.trial import Outcome
from workbench.errors import UsageError, WorkbenchError
from workbench.settings import Settings

# What someone wants done. Given a ledger, it says what would come of that, and saves nothing.
Wish = Callable[[Ledger, Settings], Outcome]
_LISTED = "`workbench decide list` shows the ids."


def save(ledger: Ledger, settings: Settings, wish: Wish) -> Outcome:
    """Save all or none of what a wish makes of the log as it is under the lock."""
    with log.locked(ledger.position.path):
        ledger = ledger.caught_up()
        outcome = wish(ledger, settings)
        if not outcome.records:
            return outcome
        return replace(outcome, ledger=outcome.ledger.at(log.append(ledger.position, outcome.records)))


def deciding(*decisions: Decision, batch: bool = False) -> Wish:
    return lambda ledger, settings: trial.decisions(ledger, settings, decisions, batch)


def undoing(key: str | None = None) -> Wish:
    """A decision or a batch, by its id; by default this curator's latest."""

    def wish(ledger: Ledger, settings: Settings) -> Outcome:
        history = ledger.history
        records = [each for each in _named(ledger, key or latest(ledger, settings.who) or "") if _open(ledger, each)]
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
            named = _named(ledger, key)
            if not (waiting := {each.id: each for each in named if each.id in ledger.history.waiting}):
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


def latest(ledger: Ledger, curator: str) -> str | None:
    """The id of what a curator's undo would take back."""
    for record in ledger.history.records.newest_first():
        if record.curator == curator and not isinstance(record.act, Control) and _open(ledger, record):
            return record.batch or record.id
    return None


def _named(ledger: Ledger, key: str) -> Sequence[Record]:
    history = ledger.history
    return [history.records[key]] if key in history.records else history.batches.get(key, ())


def _open(ledger: Ledger, record: Record) -> bool:
    """Whether it can be undone."""
    fate = ledger.history.fate(record)
    return fate == "proposed" or (fate == "counts" and not isinstance(record.act, Control))
