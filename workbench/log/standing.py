"""What has become of each decision, and what in a log needs a person: conflicts, and decisions that cannot apply."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench import notices
from workbench.errors import UsageError
from workbench.knowledge import state
from workbench.knowledge.rules import Rule
from workbench.log import store
from workbench.log.kinds import Addition, Alias, Control, Deferral, Record, Undo, Verdict
from workbench.log.ledger import Ledger
from workbench.settings import Settings, with_values

Files = str | Path | Sequence[str | Path]
ENDED = ("undone", "rejected")


@dataclass(frozen=True)
class Conflict:
    subject: str
    # "" for a word.
    condition: str
    records: Sequence[Record]
    # The files' rule, where that is the other side.
    rule: Rule | None = None

    def __str__(self) -> str:
        sides = [f"{each.curator} says {each.act} ({each.id})" for each in self.records]
        return "; ".join([*sides, *([f"the rules now say {self.rule}"] if self.rule else [])])


def load(settings: Settings) -> Ledger:
    """The files and the log, with a warning of all in them that does not apply."""
    path = settings.log_path
    if settings.decisions and not path.exists():
        notices.warn(f"{path} does not exist yet. If it should hold earlier decisions, check the path.")
    ledger = Ledger(state.load(settings), store.Position(path)).caught_up()
    notices.warn_some(torn(ledger), f"lines of {path} are damaged")
    if ledger.files.base.entries:
        unknown = [
            f"{rule.origin}: {rule.ingredient} is not in the taxonomy, so its rule scores nothing."
            for rule in ledger.knowledge.rule_book.still_unplaced()
        ]
        notices.warn_some(unknown, "rules are about ingredients that the taxonomy lacks; `workbench lint` lists them")
        refused = [f"{path}: decision {key} is not applied. {why}" for key, why in unapplied(ledger).items()]
        notices.warn_some(refused, "decisions are not applied")
    held = "The more cautious side holds until someone decides again."
    notices.warn_some([f"{path}: a conflict. {each}. {held}" for each in conflicts(ledger)], "conflicts")
    return ledger


def earlier(
    now: Ledger, settings: Settings, taxonomy: Files | None, rules: Files | None, decisions: str | Path | None
) -> Ledger:
    """An earlier state: these files, today's where none is given, and no decisions but those of this log."""
    then = with_values(settings, taxonomy=taxonomy, rules=rules, decisions=decisions)
    if decisions and not then.log_path.exists():
        raise UsageError(f"{then.log_path} does not exist. Check the path.")
    ledger = Ledger(state.load(then) if taxonomy or rules else now.files, store.Position(then.log_path))
    return ledger.caught_up() if decisions else ledger


def listed(ledger: Ledger, ended: bool = False) -> Iterator[tuple[Record, str]]:
    """Each decision with its status, newest first."""
    return (each for each in statuses(ledger, decided(ledger)) if ended or each[1] not in ENDED)


def decided(ledger: Ledger) -> Iterator[Record]:
    """Newest first. An undo is among them only if it was put up for review, and has not been approved."""
    for record in ledger.history.records.newest_first():
        if not isinstance(record.act, Control) or (record.proposed_to and not ledger.history.counts(record)):
            yield record


def made(ledger: Ledger) -> int:
    """How many decisions have been applied, and not undone."""
    return sum(map(ledger.history.counts, decided(ledger)))


def said(ledger: Ledger, record: Record) -> str:
    undone = ledger.history.records.get(record.act.undoes) if isinstance(record.act, Undo) else None
    return f"Undo “{undone.act}”" if undone else str(record.act)


def statuses(ledger: Ledger, records: Iterable[Record]) -> Iterator[tuple[Record, str]]:
    contested = {record.id for each in conflicts(ledger) for record in each.records}
    return ((each, "conflict" if each.id in contested else _status(ledger, each)) for each in records)


def _status(ledger: Ledger, record: Record) -> str:
    act, fate = record.act, ledger.history.fate(record)
    if fate != "counts":
        return "unapplied" if fate == "torn" else fate
    if isinstance(act, Deferral):
        return "standing" if any(ledger.deferrals.get(tag) == record for tag in act.tags) else "superseded"
    if not isinstance(act, Undo) and ledger.replaced(record):
        return "superseded"
    return "unapplied" if record.id in ledger.refused and ledger.files.base.entries else "standing"


def conflicts(ledger: Ledger) -> list[Conflict]:
    found = [Conflict(*subject, records) for subject, records in sorted(ledger.disputed.items())]
    hidden = ledger.knowledge.rule_book.hidden()
    records = ledger.history.records
    return found + [
        Conflict(given.ingredient, given.condition, [records[given.decision]], rule)
        for given, rule in hidden
        if given.over
    ]


def torn(ledger: Ledger) -> list[str]:
    return [
        *ledger.position.damaged,
        *(
            f"{ledger.position.path}: the batch {name} has {len(ledger.history.batches[name]):,} of its "
            f"{first.size:,} lines, so none of it is applied. Delete its lines, and apply it again."
            for name, first in sorted(ledger.history.torn.items())
        ),
    ]


def unapplied(ledger: Ledger) -> dict[str, str]:
    """By id, why a decision cannot apply. One that has been decided anew no longer matters."""
    return {key: why for key, why in ledger.refused.items() if not ledger.replaced(ledger.history.records[key])}


def adopted(ledger: Ledger, record: Record) -> bool:
    """Whether the taxonomy's own files have come to say what a decision says."""
    act, base = record.act, ledger.files.base
    if isinstance(act, Alias):
        return all(base.undecided(tag) == ledger.follow(act.ingredient) for tag in act.tags)
    if isinstance(act, Addition) and (key := base.undecided(act.tags[0])):
        placed = set(map(ledger.follow, act.parents)) <= base.ancestors(key)
        return placed and all(base.undecided(tag) == key for tag in act.tags)
    if isinstance(act, Verdict) and not act.excepted:
        own = ledger.files.rule_book.placed.get(ledger.follow(act.ingredient), {}).get(act.condition, ())
        return {(rule.verdict, rule.scope) for rule in own if not rule.decided} == {(act.verdict, act.scope)}
    return False
