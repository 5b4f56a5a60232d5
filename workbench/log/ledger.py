"""The log's records on top of the files, and the knowledge that they come to."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import replace

from workbench import months
from workbench.knowledge.layered import Layered, copied
from workbench.knowledge.rules import Given
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import DISPUTED, Entry
from workbench.language.tags import own_name
from workbench.log import store
from workbench.log.history import History, seen_by
from workbench.log.kinds import Addition, Alias, Deferral, Naming, Record, Verdict, ids_used

# A tag with "", or an ingredient with a condition.
Subject = tuple[str, str]


class Ledger:
    """It never changes once it is made. `after` settles only the subjects of the new records, so it stays quick."""

    def __init__(self, files: Knowledge, position: store.Position) -> None:
        self.files = self.knowledge = files
        self.position = position
        self.history = History()
        # Why a record cannot apply, by its id: after a merge or a new taxonomy, some no longer do.
        self.refused: Layered[str, str] = Layered()
        # The subjects on which decisions differ, though none was made in sight of another.
        self.disputed: Layered[Subject, Sequence[Record]] = Layered()
        self.deferrals: Layered[str, Record] = Layered()
        self._on: Layered[Subject, tuple[Record, ...]] = Layered()
        self._deferring: Layered[str, tuple[Record, ...]] = Layered()
        # For each id that the files lack, the records that add it, and those that need it.
        self._adding: Layered[str, tuple[Record, ...]] = Layered()
        self._needing: Layered[str, tuple[Record, ...]] = Layered()
        self._entries: Layered[str, Entry] = Layered(files.base.entries)
        self._children: Layered[str, Sequence[str]] = Layered(files.base.children)
        self._meanings: Layered[str, str | None] = Layered(files.base.decided)
        self._aliases: Layered[str, Sequence[str]] = Layered(files.base.aliases)
        self._verdicts: Layered[str, dict[str, tuple[Given, ...]]] = Layered()
        self._conditions: Layered[str, int] = Layered()

    def follow(self, key: str) -> str:
        """Today's id for one that a decision gives. A new taxonomy may have renamed it, and kept the old as a name."""
        base = self.files.base
        return key if key in base.entries or key in self._adding else base.undecided(key) or key

    def subjects(self, record: Record) -> list[Subject]:
        act = record.act
        if isinstance(act, Verdict):
            return [(self.follow(act.ingredient), act.condition)]
        return [(tag, "") for tag in dict.fromkeys(act.tags)] if isinstance(act, Naming) else []

    def heads(self, subject: Subject) -> list[Record]:
        """The decisions that nothing has replaced, even if they cannot apply."""
        # In format 1, a line that cannot apply replaces nothing.
        records = self._on.get(subject, ())
        return self.history.heads([each for each in records if each.step or each.id not in self.refused])

    def in_sight(self, subject: Subject) -> list[Record]:
        """What a new decision on a subject would replace, apart from what those have replaced."""
        return [*self.history.heads(self._on.get(subject, ())), *self.heads(subject)]

    def proposed(self, subject: Subject) -> list[Record]:
        return [each for each in self._on.get(subject, ()) if each.id in self.history.waiting]

    def on(self, subject: Subject) -> list[Record]:
        """All that a curator should know of before deciding on a subject."""
        deferral = [self.deferrals[subject[0]]] if not subject[1] and subject[0] in self.deferrals else []
        return [*self.holding(subject), *self.proposed(subject), *deferral]

    def holding(self, subject: Subject) -> list[Record]:
        return [each for each in self.heads(subject) if each.id not in self.refused]

    def replaced(self, record: Record) -> bool:
        """Whether later decisions have taken its place on every one of its subjects."""
        own = ((self._on[subject], self.heads(subject)) for subject in self.subjects(record))
        return all(record.id in seen_by(heads, records) for records, heads in own)

    def decided_words(self) -> dict[str, str | None]:
        """What the log itself says of tags, whatever an earlier export among the files says."""
        tags = (tag for tag, condition in self._on if not condition and self.holding((tag, "")))
        return {tag: self._meanings[tag] for tag in tags if self._meanings[tag] != DISPUTED}

    def is_local(self, tag: str) -> bool:
        """Whether a word's decision is for the app alone, and is not offered upstream."""
        return any(isinstance(each.act, Alias) and each.act.local for each in self.holding((tag, "")))

    def proposed_rows(self, condition: str | None) -> set[str]:
        """The queue rows that a waiting proposal would decide."""
        rows: set[str] = set()
        for record in self.history.waiting.values():
            act, subjects = record.act, self.subjects(record)
            if not isinstance(act, Verdict):
                rows.update(tag for tag, _ in subjects)
            elif condition in (None, act.condition):
                rows.add(subjects[0][0])
                if act.scope == "family":
                    rows |= self.knowledge.taxonomy.family(subjects[0][0], act.excepted)
        return rows

    def hidden(self) -> list[str]:
        """The tags whose deferral has not run out. A row is back on the day that was named."""
        today = months.today().isoformat()
        return [
            tag for tag, each in self.deferrals.items() if isinstance(each.act, Deferral) and each.act.until > today
        ]

    def caught_up(self) -> "Ledger":
        """With what others have saved since."""
        records, position, anew = store.read(self.position)
        if position is self.position:
            return self
        return (Ledger(self.files, position) if anew else self).after(records).at(position)

    def at(self, position: store.Position) -> "Ledger":
        ledger = copy.copy(self)
        ledger.position = position
        return ledger

    def after(self, records: Iterable[Record]) -> "Ledger":
        known, last = self.history.records, self.history.last
        # A line that a merge repeated counts once.
        new = sorted({each.id: each for each in records if each.id not in known}.values(), key=lambda each: each.order)
        if not new:
            return self
        history, turned = self.history.after(new)
        if last and (new[0].order < last.order or any(map(self._reaches_back, turned)) or any(map(self._splits, new))):
            return Ledger(self.files, self.position).after([*known.values(), *new])
        ledger = copied(self)
        ledger.history = history
        ledger._take([*sorted(turned, key=lambda each: each.order), *new], new)
        ledger.knowledge.rule_book.learn_from(self.knowledge.rule_book)
        return ledger

    def _reaches_back(self, record: Record) -> bool:
        """Whether a change in its fate bears on later records, through an ingredient that the log adds."""
        if any(each.order > record.order for key in ids_used(record.act) for each in self._adding.get(key, ())):
            return True
        tag = record.act.tags[0] if isinstance(record.act, Addition) else ""
        others = (*self._adding.get(tag, ()), *self._needing.get(tag, ()))
        return any(each is not record and self.history.counts(each) for each in others)

    def _splits(self, record: Record) -> bool:
        """Whether it adds an id that earlier records already use, which they may have followed to another entry."""
        tag = record.act.tags[0] if isinstance(record.act, Addition) else ""
        return tag in self._needing and tag not in self._adding

    def _take(self, changed: Sequence[Record], new: Sequence[Record]) -> None:
        base = self.files.base
        added = [(each.act.tags[0], each) for each in new if isinstance(each.act, Addition)]
        self._adding.extend(pair for pair in added if pair[0] not in base.entries)
        self._needing.extend((key, each) for each in new for key in ids_used(each.act) if key not in base.entries)
        self._on.extend((subject, each) for each in new for subject in self.subjects(each))
        self._deferring.extend((tag, each) for each in new if isinstance(each.act, Deferral) for tag in each.act.tags)
        self._aliases.extend(
            (self.follow(each.act.ingredient) if isinstance(each.act, Alias) else each.act.tags[0], tag)
            for each in new
            if isinstance(each.act, (Alias, Addition))
            for tag in each.act.tags
        )
        for record in changed:
            self.refused.put(record.id, self._objection(record) if self.history.counts(record) else None)
            if isinstance(record.act, Addition) and record.act.tags[0] in self._adding:
                self._grow(record.act.tags[0], record)
        subjects = dict.fromkeys(subject for each in changed for subject in self.subjects(each))
        for subject in subjects:
            self._settle(subject)
        parts = {"entries": self._entries, "children": self._children, "aliases": self._aliases}
        taxonomy = replace(base, decided=self._meanings, extends=base, **parts)  # type: ignore[arg-type]
        book = self.files.rule_book.extended(taxonomy, self._verdicts, self._conditions)
        self.knowledge = replace(self.files, taxonomy=taxonomy, rule_book=book)
        deferred = (tag for each in changed if isinstance(each.act, Deferral) for tag in each.act.tags)
        for tag in {*deferred, *(tag for tag, _ in subjects if tag in self._deferring)}:
            self._settle_deferral(tag)

    def _objection(self, record: Record) -> str | None:
        act, base = record.act, self.files.base
        word = act.tags[0] if isinstance(act, (Alias, Addition)) else ""
        keys = list(map(self.follow, ids_used(act)))
        for key in keys:
            if key not in self._entries and key != word:
                return f"{key} is an unknown id: it is not in the taxonomy."
        if isinstance(act, Alias) and act.ingredient == word:
            return f"{word} cannot be another name for itself: that is a cycle."
        if isinstance(act, Addition):
            level, seen = set(keys), set[str]()
            while level:
                if word in level:
                    return f"{word} cannot go under {' and '.join(act.parents)}: that makes a cycle."
                seen |= level
                level = {up for key in level for up in self._entries[key].parents if word in self._entries} - seen
            # An entry that the files have gained since, as from an export, already says what this decision said.
            if word in base.entries and not set(keys) <= base.ancestors(word):
                return f"{word} is already in the taxonomy. Change its parents in the taxonomy's own files."
        return None

    def _grow(self, tag: str, until: Record) -> None:
        """Makes, moves or removes a new ingredient. In a conflict it has both sides' parents, so no avoid is lost."""
        fit = [each for each in self._adding[tag] if each.order <= until.order and each.id not in self.refused]
        counting = [each for each in fit if self.history.counts(each)]
        seen = seen_by(counting, self._on[tag, ""])
        parents = [self.follow(key) for each in counting if each.id not in seen for key in ids_used(each.act)]
        for parent in self._entries[tag].parents if tag in self._entries else ():
            self._children[parent] = [child for child in self._children[parent] if child != tag]
        entry = Entry(tag, own_name(tag), tuple(dict.fromkeys(parents)), "the decision log")
        self._entries.put(tag, entry if parents else None)
        self._children.extend((parent, tag) for parent in entry.parents)

    def _settle(self, subject: Subject) -> None:
        (key, condition), holding = subject, self.holding(subject)
        self.disputed.put(subject, holding if len({self._says(each, key) for each in holding}) > 1 else None)
        if condition:
            held = dict(self._verdicts.get(key, {}))
            count = self._conditions.get(condition, 0) + bool(holding) - bool(held.pop(condition, None))
            self._verdicts.put(key, (held | {condition: self._given(subject)} if holding else held) or None)
            self._conditions.put(condition, count or None)
        elif holding:
            self._meanings[key] = DISPUTED if subject in self.disputed else self._says(holding[0], key)[0]
        elif key in self.files.base.decided:
            self._meanings[key] = self.files.base.decided[key]
        else:
            del self._meanings[key]

    def _says(self, record: Record, tag: str) -> tuple[str | None, frozenset[str]]:
        """What two decisions on a subject must share in order to agree. For a word, its meaning comes first."""
        match record.act:
            case Verdict(_, _, verdict, scope, excepted):
                return f"{verdict} {scope}", frozenset(excepted)
            case Addition(tags, parents):
                return tags[0], frozenset(map(self.follow, parents) if tag == tags[0] else ())
            case Alias(_, ingredient):
                return self.follow(ingredient), frozenset()
        return None, frozenset()

    def _given(self, subject: Subject) -> tuple[Given, ...]:
        """The verdicts that hold, with the earlier ones that still hold for members that those leave out."""
        records, found = self._on[subject], []
        gone: set[str] = set()
        for record in reversed(records):
            act = record.act
            if record.id in gone or record.id in self.refused or not self.history.counts(record):
                continue
            assert isinstance(act, Verdict)
            seen = seen_by([record], records)
            gone |= set() if act.excepted else seen
            found.append(
                Given(
                    act.condition,
                    subject[0],
                    act.verdict,
                    act.scope,
                    record.source,
                    decided=True,
                    origin=f"decision {record.id} of {record.curator}",
                    decision=record.id,
                    excepted=frozenset(map(self.follow, act.excepted)),
                    replaces=frozenset(seen if act.excepted else ()),
                    over=tuple(each or None for each in record.over or ("", "")) if record.step else None,
                )
            )
        return tuple(found)

    def _settle_deferral(self, tag: str) -> None:
        """Any later decision on a row ends its deferral."""
        latest = next(filter(self.history.counts, reversed(self._deferring[tag])), None)
        others = (each for name in ("", *self._conditions) for each in self.holding((tag, name)))
        self.deferrals.put(tag, None if not latest or any(each.order > latest.order for each in others) else latest)
