"""The log's lines on top of the files, and the knowledge that they come to."""

import copy
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property

from workbench import months
from workbench.knowledge import state
from workbench.knowledge.layered import Layered, copied, differing
from workbench.knowledge.state import Knowledge
from workbench.log.additions import Additions
from workbench.log.effects import Effects, Sides
from workbench.log.history import History, seen_by
from workbench.log.kinds import Addition, Alias, Deferral, IngredientVerdict, ProductAnswer, ProductCorrection, Record
from workbench.log.store import Store
from workbench.log.subjects import Subject, Topic, subjects_of, word


class Ledger:
    """It never changes once it is made."""

    def __init__(self, files: Knowledge, store: Store) -> None:
        self.files = files
        self.store = store
        self.history = History()
        self.knowledge = files
        # Why a line cannot apply, by its id: after a merge or a new taxonomy, some no longer do.
        self.refused: Layered[str, str] = Layered()
        # The subjects on which decisions differ, though none was made in sight of another.
        self.disputed: Layered[Subject, Sequence[Record]] = Layered()
        self.deferrals: Layered[str, Record] = Layered()
        # Oldest first, whatever their fate.
        self._lines_on: Layered[Subject, tuple[Record, ...]] = Layered()
        self._deferrals_of: Layered[str, tuple[Record, ...]] = Layered()
        self._additions = Additions(files.base)
        self._effects = Effects(files)
        self._past: _Past | None = None

    # Making one.

    @classmethod
    def replayed(cls, files: Knowledge, store: Store, records: Iterable[Record]) -> "Ledger":
        """The plain way: every line from the first, whatever their order in the log."""
        empty = cls(files, store)
        ordered = _in_order(records)
        if not ordered:
            return empty
        history, _ = empty.history.after(ordered)
        return empty._taking(history, [], ordered)

    def after(self, records: Iterable[Record]) -> "Ledger":
        """The same as replaying with more lines. It settles only their subjects, so a save stays quick."""
        known, last = self.history.records, self.history.last
        new = _in_order(each for each in records if each.id not in known)
        if not new:
            return self
        history, changed = self.history.after(new)
        out_of_order = last is not None and new[0].order < last.order
        if out_of_order or any(self._additions.bears_on_others(each, self.history) for each in changed):
            return Ledger.replayed(self.files, self.store, [*known.values(), *new])
        return self._taking(history, _in_order(changed), new)

    def caught_up(self, glance: bool = False) -> "Ledger":
        """With the taxonomy, the rules and the log as they now are on the disk. It is itself if none has changed."""
        files = state.reloaded(self.files)
        news = self.store.news(glance)
        ledger = self
        if news and news.rewritten:
            return Ledger.replayed(files, news.store, news.records)
        if files is not self.files:
            ledger = Ledger.replayed(files, self.store, self.history.records.values())
        if news:
            ledger = ledger.after(news.records).stored_in(news.store)
        return ledger

    def stored_in(self, store: Store) -> "Ledger":
        ledger = copy.copy(self)
        ledger.store = store
        return ledger

    # What it says of a line, or of a subject.

    def current_id(self, key: str, record: Record) -> str:
        return self._additions.current_id(key, record)

    def subjects(self, record: Record) -> list[Subject]:
        return subjects_of(record.act, lambda key: self.current_id(key, record))

    def standing(self, subject: Subject) -> list[Record]:
        """The decisions that apply, and that nothing has replaced."""
        return [each for each in self._unreplaced(subject) if each.id not in self.refused]

    def in_sight(self, subject: Subject) -> list[Record]:
        """What a new decision on a subject would replace, apart from what those have replaced."""
        return [*self.history.unreplaced(self._lines_on.get(subject, ())), *self._unreplaced(subject)]

    def proposals(self, subject: Subject) -> list[Record]:
        return [each for each in self._lines_on.get(subject, ()) if each.id in self.history.waiting]

    def on(self, subject: Subject) -> list[Record]:
        """All that a curator should know of before deciding on a subject."""
        records = [*self.standing(subject), *self.proposals(subject)]
        if subject.topic in (Topic.WORD, Topic.VERDICT) and not subject.when and subject.key in self.deferrals:
            records.append(self.deferrals[subject.key])
        return records

    def on_row(self, tag: str) -> list[Record]:
        """The same for a queue row: its word, and its ingredient under every condition."""
        subjects = [word(tag)]
        ingredient = self.knowledge.taxonomy.identify(tag)
        if ingredient:
            book = self.knowledge.rule_book
            subjects += [
                Subject(Topic.VERDICT, ingredient, name, when) for name in book.conditions for when in ("", *book.whens)
            ]
        return list({each.id: each for subject in subjects for each in self.on(subject)}.values())

    def on_product(self, barcode: str, conditions: Iterable[str]) -> list[Record]:
        """The same for a row of the catalog: its corrections, and its answers for some conditions."""
        # An import may have added or stripped leading zeros since.
        spellings = [barcode, *(each.row.barcode for each in self.knowledge.corrections_of(barcode))]
        subjects = [Subject(Topic.PRODUCT, spelling) for spelling in spellings]
        for name in conditions:
            spellings = [barcode, *(each.row.barcode for each in self.knowledge.answers_on(barcode, name))]
            subjects += [Subject(Topic.ANSWER, spelling, name) for spelling in spellings]
        return [each for subject in dict.fromkeys(subjects) for each in self.on(subject)]

    def proposed_answers(self, conditions: Sequence[str]) -> set[tuple[str, str]]:
        """The barcodes and conditions that a waiting proposal would decide. A correction is for every condition."""
        places: set[tuple[str, str]] = set()
        for record in self.history.waiting.values():
            act = record.act
            if isinstance(act, ProductAnswer):
                places.add((act.barcode, act.condition))
            elif isinstance(act, ProductCorrection):
                places.update((act.barcode, name) for name in conditions)
        return places

    def is_replaced(self, record: Record) -> bool:
        """Whether later decisions have taken its place on every one of its subjects."""
        for subject in self.subjects(record):
            lines = self._lines_on[subject]
            if len(lines) == 1:
                return False
            certain = [each for each in self._unreplaced(subject) if self.history.counts(each)]
            if record.id not in seen_by(certain, lines):
                return False
        return True

    # What it says of words and rows.

    def words(self) -> list[str]:
        """The tags on which the log itself has a standing decision, whatever a loaded export says."""
        return [each.key for each in self._lines_on if each.topic is Topic.WORD and self.standing(each)]

    def decided_words(self) -> dict[str, str | None]:
        """Of those, the ones that name one ingredient, and with None, the ignored ones."""
        taxonomy = self.knowledge.taxonomy
        return {tag: taxonomy.identify(tag) for tag in self.words() if taxonomy.identify(tag) or taxonomy.ignores(tag)}

    def is_local(self, tag: str) -> bool:
        """Whether a word's decision is for the app alone, and is not offered upstream."""
        return any(isinstance(each.act, (Alias, Addition)) and each.act.local for each in self.standing(word(tag)))

    def proposed_rows(self, condition: str | None) -> set[str]:
        """The queue rows that a waiting proposal would decide."""
        rows: set[str] = set()
        for record in self.history.waiting.values():
            act = record.act
            if isinstance(act, IngredientVerdict) and not act.when and condition in (None, act.condition):
                ingredient = self.current_id(act.ingredient, record)
                rows.add(ingredient)
                if act.scope == "family":
                    rows |= self.knowledge.taxonomy.family(ingredient, act.excepted)
            rows.update(subject.key for subject in self.subjects(record) if subject.topic is Topic.WORD)
        return rows

    def only_products_since(self, earlier: "Ledger") -> set[str] | None:
        """The barcodes that have been decided on since an earlier ledger. None if other answers may differ too."""
        if self.files is not earlier.files:
            return None
        barcodes = set()
        for key in differing(self.history.records, earlier.history.records):
            if key in earlier.history.records:
                return None
            # An approval can be about an undo, which is about a decision.
            act = self.history.about(self.history.about(self.history.records[key])).act
            if earlier.history.torn:
                # The new line may complete a batch, whose other lines then count.
                return None
            if isinstance(act, (ProductAnswer, ProductCorrection)):
                barcodes.add(act.barcode)
            elif not isinstance(act, Deferral):
                return None
        return barcodes

    def hidden(self) -> list[str]:
        """The tags whose deferral has not run out. A row is back on the day that was named."""
        today = months.today().isoformat()
        return [
            tag for tag, each in self.deferrals.items() if isinstance(each.act, Deferral) and each.act.until > today
        ]

    # Taking lines in.

    def _taking(self, history: History, changed: Sequence[Record], new: Sequence[Record]) -> "Ledger":
        """`changed` are the earlier lines whose fate the new ones change."""
        ledger = copied(self)
        ledger.history = history
        ledger._additions = copied(self._additions)
        ledger._effects = copied(self._effects)
        if any(map(is_old_answer, new)):
            ledger._past = _Past(self.files, self.store, history)
        ledger._index(new)
        ledger._settle([*changed, *new])
        return ledger

    def _index(self, new: Sequence[Record]) -> None:
        self._additions.index(new)
        self._effects.index(new, self.current_id)
        self._lines_on.extend((subject, each) for each in new for subject in self.subjects(each))
        self._deferrals_of.extend(
            (tag, each) for each in new if isinstance(each.act, Deferral) for tag in each.act.tags
        )

    def _settle(self, records: Sequence[Record]) -> None:
        # In order, since a line can use an ingredient that an earlier one adds.
        for record in records:
            objection = self._additions.objection(record) if self.history.may_count(record) else None
            self.refused.keep_unless_empty(record.id, objection or "")
            if isinstance(record.act, Addition):
                self._additions.settle(record, self._lines_on[word(record.act.ingredient)], self.history, self.refused)

        subjects = dict.fromkeys(subject for each in records for subject in self.subjects(each))
        for subject in subjects:
            lines = self._lines_on[subject]
            applicable = [each for each in lines if each.id not in self.refused]
            sides = Sides(subject, self.standing(subject), applicable, lines, self.history, self.current_id)
            self._effects.settle(sides)
            if sides.in_conflict:
                self.disputed[subject] = sides.standing
            else:
                self.disputed.discard(subject)
        self.knowledge = self._effects.knowledge(self._additions, self.knowledge, self._past)

        rows = {tag for each in records if isinstance(each.act, Deferral) for tag in each.act.tags}
        rows.update(subject.key for subject in subjects if subject.key in self._deferrals_of)
        for tag in rows:
            self._settle_deferral(tag)

    def _settle_deferral(self, tag: str) -> None:
        """Any later decision on a row ends its deferral."""
        self.deferrals.discard(tag)
        deferrals = [each for each in self._deferrals_of[tag] if self.history.counts(each)]
        if not deferrals:
            return
        subjects = [word(tag), *(Subject(Topic.VERDICT, tag, name) for name in self.knowledge.rule_book.conditions)]
        decisions = [each for subject in subjects for each in self.standing(subject)]
        if not any(each.order > deferrals[-1].order for each in decisions):
            self.deferrals[tag] = deferrals[-1]

    def _unreplaced(self, subject: Subject) -> list[Record]:
        """Even those that cannot apply. In format 1, though, a line that cannot apply replaces nothing."""
        lines = self._lines_on.get(subject, ())
        return self.history.unreplaced([each for each in lines if not (each.is_format_1 and each.id in self.refused)])


class _Past:
    """The knowledge just before each answer of format 3. The log is walked once, and only if one is asked for."""

    def __init__(self, files: Knowledge, store: Store, history: History) -> None:
        self._files, self._store, self._history = files, store, history

    def __call__(self, decision: str) -> Knowledge:
        return self._before[decision]

    def __reduce__(self) -> tuple[type, tuple[Knowledge, Store, History]]:
        return _Past, (self._files, self._store, self._history)

    @cached_property
    def _before(self) -> dict[str, Knowledge]:
        ledger = Ledger(self._files, self._store)
        lines = _in_order(self._history.records.values())
        taken = 0
        found = {}
        for answer in filter(is_old_answer, lines):
            # A line of the same step was saved in another copy of the log, so it was not in sight.
            in_sight = bisect_left(lines, answer.step, key=lambda line: line.step)
            ledger = ledger.after(lines[taken:in_sight])
            taken = in_sight
            found[answer.id] = ledger.knowledge
        return found


def is_old_answer(record: Record) -> bool:
    """Whether it is an answer of format 3, which does not record what its author saw."""
    return isinstance(record.act, ProductAnswer) and not record.act.seen


def _in_order(records: Iterable[Record]) -> list[Record]:
    """A line that a merge repeated counts once."""
    return sorted({each.id: each for each in records}.values(), key=lambda each: each.order)
