"""The log's records on top of the files, and the knowledge that they come to."""

import copy
from collections.abc import Iterable, Iterator, Sequence

from workbench import months, notices
from workbench.curation import log
from workbench.curation.acts import Addition, Alias, Deferral, Ignoring, Record, Undo, Verdict, ids_used
from workbench.knowledge import state
from workbench.knowledge.layered import Layered
from workbench.knowledge.rules import Rule
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Entry
from workbench.settings import Settings
from workbench.tags import own_name

# A tag with "", or an ingredient with a condition.
Subject = tuple[str, str]


class Ledger:
    """It never changes once it is made. `after` settles only the subjects of the new records, so it stays quick."""

    def __init__(self, files: Knowledge, position: log.Position) -> None:
        self.files = self.knowledge = files
        self.position = position
        self.records: Layered[str, Record] = Layered()
        self.last: Record | None = None
        # Why a record cannot apply, by its id: after a merge or a new taxonomy, some no longer do.
        self.refused: Layered[str, str] = Layered()
        self._undone: Layered[str, bool] = Layered()
        self._on: Layered[Subject, tuple[Record, ...]] = Layered()
        # For each ingredient that the files lack, the records that add it or need it, and the first to have added it.
        self._users: Layered[str, tuple[Record, ...]] = Layered()
        self._born: Layered[str, Record] = Layered()
        self._entries: Layered[str, Entry] = Layered(files.base.entries)
        self._meanings: Layered[str, str | None] = Layered(files.base.decided)
        self._verdicts: Layered[str, dict[str, tuple[Rule, ...]]] = Layered()
        self._conditions: Layered[str, int] = Layered()
        self._deferred: Layered[str, str] = Layered()

    def standing(self) -> list[Record]:
        """Oldest first."""
        return [each for each in self.records.values() if not isinstance(each.act, Undo) and self.stands(each)]

    def newest_first(self) -> Iterator[Record]:
        return self.records.newest_first()

    def stands(self, record: Record) -> bool:
        return record.id not in self._undone

    def decided_words(self) -> dict[str, str | None]:
        """What the log itself says of tags, whatever an earlier export among the files says."""
        tags = (
            tag for tag, condition in self._on if not condition and self._latest((tag, ""), Alias, Addition, Ignoring)
        )
        return {tag: self._meanings[tag] for tag in tags}

    def hidden(self) -> list[str]:
        """The tags whose deferral has not run out. A row is back on the day that was named."""
        today = months.today().isoformat()
        return [tag for tag, until in self._deferred.items() if until > today]

    def caught_up(self) -> "Ledger":
        """With what others have saved since."""
        records, position, anew = log.read(self.position)
        return (
            self
            if position is self.position
            else (Ledger(self.files, position) if anew else self).after(records, position)
        )

    def after(self, records: Iterable[Record], position: log.Position | None = None) -> "Ledger":
        # A line that a merge repeated counts once.
        new = sorted({each.id: each for each in records if each.id not in self.records}.values(), key=_order)
        if new and self.last and (new[0].order < self.last.order or any(map(self._reaches_back, new))):
            return Ledger(self.files, position or self.position).after([*self.records.values(), *new])
        ledger = copy.copy(self)
        vars(ledger).update({name: part.copy() for name, part in vars(self).items() if isinstance(part, Layered)})
        ledger.position = position or self.position
        if new:
            ledger._take(new)
        return ledger

    def _reaches_back(self, record: Record) -> bool:
        """Whether it takes away an ingredient that other records build on, which changes what they mean."""
        target = self.records.get(record.act.undoes) if isinstance(record.act, Undo) else None
        users = self._users.get(target.act.tags[0], ()) if target and isinstance(target.act, Addition) else ()
        return any(each is not target and self.stands(each) for each in users)

    def _take(self, new: Sequence[Record]) -> None:
        self.last = new[-1]
        on: dict[Subject, list[Record]] = {}
        users: dict[str, list[Record]] = {}
        for record in new:
            self.records[record.id] = record
        for key in (record.act.undoes for record in new if isinstance(record.act, Undo)):
            self._undone[key] = True
            if target := self.records.get(key):
                self._withdraw(target)
                on |= {subject: [] for subject in subjects(target)}
        for record in new:
            added = record.act.tags[:1] if isinstance(record.act, Addition) else ()
            for key in (key for key in (*added, *ids_used(record.act)) if key not in self.files.base.entries):
                users.setdefault(key, []).append(record)
            for subject in subjects(record):
                on.setdefault(subject, []).append(record)
            if self.stands(record):
                self._admit(record)
        for key, records in users.items():
            self._users[key] = (*self._users.get(key, ()), *records)
        for subject, records in on.items():
            self._on[subject] = (*self._on.get(subject, ()), *records)
        for subject in on:
            self._settle(subject)
        taxonomy = self.files.base.extended(self._entries, self._meanings)
        self.knowledge = Knowledge(taxonomy, self.files.rule_book.extended(taxonomy, self._verdicts, self._conditions))
        for tag in {tag for tag, _ in on}:
            self._settle_deferral(tag)

    def _admit(self, record: Record) -> None:
        act = record.act
        if why := self._objection(record):
            self.refused[record.id] = why
        elif isinstance(act, Addition) and (tag := act.tags[0]) not in self.files.base.entries:
            self._entries[tag] = Entry(tag, own_name(tag), tuple(dict.fromkeys(act.parents)), "the decision log")
            self._born.setdefault(tag, record)

    def _withdraw(self, record: Record) -> None:
        del self.refused[record.id]
        if isinstance(record.act, Addition) and self._born.get(tag := record.act.tags[0]) is record:
            del self._born[tag], self._entries[tag]

    def _objection(self, record: Record) -> str | None:
        act, base = record.act, self.files.base
        word = act.tags[0] if isinstance(act, (Alias, Addition)) else ""
        for key in ids_used(act):
            if key not in self._entries and key != word:
                return f"{key} is an unknown id: it is not in the taxonomy."
        if isinstance(act, Alias) and act.ingredient == word:
            return f"{word} cannot be another name for itself: that is a cycle."
        if isinstance(act, Addition):
            level, seen = set(act.parents), set[str]()
            while level:
                if word in level:
                    return f"{word} cannot go under {' and '.join(act.parents)}: that makes a cycle."
                seen |= level
                level = (
                    {up for key in level for up in self._entries[key].parents} - seen
                    if word in self._entries
                    else set()
                )
            # An entry that the files have gained since, as from an export, already says what this decision said.
            if word in base.entries and not set(act.parents) <= base.ancestors(word):
                return f"{word} is already in the taxonomy. Change its parents in the taxonomy's own files."
        return None

    def _latest(self, subject: Subject, *kinds: type) -> Record | None:
        records = (each for each in reversed(self._on.get(subject, ())) if isinstance(each.act, kinds))
        return next((each for each in records if self.stands(each) and each.id not in self.refused), None)

    def _settle(self, subject: Subject) -> None:
        (key, condition), latest = subject, self._latest(subject, Alias, Addition, Ignoring, Verdict)
        act = latest and latest.act
        if condition:
            held = dict(self._verdicts.get(key, {}))
            count = self._conditions.get(condition, 0) + bool(latest) - bool(held.pop(condition, None))
            if latest and isinstance(act, Verdict):
                held[condition] = (Rule(condition, key, act.verdict, act.scope, latest.source, decided=True),)
            self._verdicts.put(key, held or None)
            self._conditions.put(condition, count or None)
        elif latest:
            self._meanings[key] = (
                act.tags[0] if isinstance(act, Addition) else act.ingredient if isinstance(act, Alias) else None
            )
        elif key in self.files.base.decided:
            self._meanings[key] = self.files.base.decided[key]
        else:
            del self._meanings[key]

    def _settle_deferral(self, tag: str) -> None:
        """Any later decision on a row ends its deferral."""
        until = None
        if (deferral := self._latest((tag, ""), Deferral)) and isinstance(deferral.act, Deferral):
            others = (self._latest((tag, name), Alias, Addition, Ignoring, Verdict) for name in ("", *self._conditions))
            until = None if any(each and each.order > deferral.order for each in others) else deferral.act.until
        self._deferred.put(tag, until)


def subjects(record: Record) -> list[Subject]:
    act = record.act
    if isinstance(act, Verdict):
        return [(act.ingredient, act.condition)]
    return [] if isinstance(act, Undo) else [(tag, "") for tag in dict.fromkeys(act.tags)]


def _order(record: Record) -> tuple[str, str]:
    return record.order


def load(settings: Settings) -> Ledger:
    path = settings.log_path
    if settings.decisions and not path.exists():
        notices.warn(f"{path} does not exist yet. If it should hold earlier decisions, check the path.")
    ledger = Ledger(state.load(settings), log.Position(path)).caught_up()
    notices.warn_some(ledger.position.damaged, f"lines of {path} are damaged")
    if ledger.files.base.entries:
        unknown = [
            f"{rule.origin}: {rule.ingredient} is not in the taxonomy, so its rule scores nothing."
            for rule in ledger.knowledge.rule_book.revived[1]
        ]
        notices.warn_some(unknown, "rules are about ingredients that the taxonomy lacks")
        refused = [f"{path}: decision {key} is not applied. {why}" for key, why in ledger.refused.items()]
        notices.warn_some(refused, "decisions are not applied")
    return ledger
