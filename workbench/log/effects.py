"""What the decisions that stand on one subject do to the knowledge. In a conflict, caution wins."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar, assert_never

from workbench.knowledge.caution import CAUTION, Answer, Verdict
from workbench.knowledge.layered import Layered
from workbench.knowledge.products import CatalogRow, Concern, Correction, GivenAnswer, product_key
from workbench.knowledge.rules import Given
from workbench.knowledge.state import USUAL_TRACE_VERDICT, Knowledge
from workbench.knowledge.taxonomy import DISPUTED, Split
from workbench.log import kinds
from workbench.log.additions import Additions
from workbench.log.corrections import added_up
from workbench.log.history import History, seen_by
from workbench.log.kinds import Record
from workbench.log.subjects import Subject, Topic

K = TypeVar("K")
# Today's id for one that a line gives.
CurrentId = Callable[[str, Record], str]


@dataclass(frozen=True)
class Sides:
    """The lines that stand on one subject. There is one, unless copies of the log have been merged."""

    subject: Subject
    standing: Sequence[Record]
    # Every line on the subject that can apply, oldest first, and every line on it.
    applicable: Sequence[Record]
    lines: Sequence[Record]
    history: History
    current_id: CurrentId

    @property
    def may_be_undecided(self) -> bool:
        """All that stand are contested, so "nobody has decided this" is a side too."""
        return bool(self.standing) and not any(self.history.counts(each) for each in self.standing)

    @property
    def in_conflict(self) -> bool:
        if self.may_be_undecided:
            return True
        if self.subject.topic is Topic.PRODUCT:
            return any(added_up(own, self.lines, self.history).disputed for own in self.corrections_by_label())
        return len(self.standing) > 1 and len({self._claim(each) for each in self.standing}) > 1

    def ids(self, keys: Sequence[str], record: Record) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.current_id(key, record) for key in keys))

    def acts(self, kind: type[K]) -> list[tuple[Record, K]]:
        return [(record, record.act) for record in self.standing if isinstance(record.act, kind)]

    def corrections_by_label(self) -> list[list[Record]]:
        by_fingerprint: dict[str, list[Record]] = {}
        for record, act in self.acts(kinds.ProductCorrection):
            by_fingerprint.setdefault(act.fingerprint, []).append(record)
        return list(by_fingerprint.values())

    def _claim(self, record: Record) -> Hashable:
        """What two decisions must share in order to agree."""
        act = record.act
        match act:
            case kinds.Alias():
                return "means", self.current_id(act.ingredient, record)
            case kinds.Addition():
                if self.subject.key == act.ingredient:
                    return "under", frozenset(self.ids(act.parents, record))
                return "means", act.ingredient
            case kinds.Ignoring():
                return act.action
            case kinds.Splitting():
                return "split", frozenset(self.ids(act.parts, record)), act.traces
            case kinds.IngredientVerdict():
                return act.verdict, act.scope, frozenset(act.excepted), act.portion
            case kinds.TraceVerdict():
                return act.verdict
            case kinds.SettingAside():
                return "aside"
            case kinds.ProductCorrection():
                raise AssertionError("corrections need not agree, since they add up")
            case kinds.ProductAnswer():
                return act.answer
            case kinds.Deferral() | kinds.Undo() | kinds.Approval() | kinds.Rejection() | kinds.Draw():
                raise AssertionError(f"'{act.action}' has no subject")
            case _:
                assert_never(act)


class Effects:
    """All that the log adds to the files' knowledge. Only the ledger that is being made changes it."""

    def __init__(self, files: Knowledge) -> None:
        self._files = files
        self._meanings: Layered[str, str | None] = Layered(files.base.decided)
        self._splits: Layered[str, Split] = Layered(files.base.splits)
        self._fillers: Layered[str, bool] = Layered(files.base.fillers)
        self._aliases: Layered[str, Sequence[str]] = Layered(files.base.aliases)
        # By ingredient, then by condition; and for each condition, how many ingredients have one.
        self._verdicts: Layered[str, dict[str, tuple[Given, ...]]] = Layered()
        self._conditions: Layered[str, int] = Layered()
        # The verdicts that depend on a tag, by that tag first. They are few.
        self._depending: Layered[str, dict[str, dict[str, tuple[Given, ...]]]] = Layered()
        self._trace_verdicts: Layered[str, str] = Layered()
        self._set_aside: Layered[tuple[str, str], str] = Layered()
        self._corrections: Layered[str, Sequence[Correction]] = Layered()
        self._answers: Layered[str, Sequence[GivenAnswer]] = Layered()

    def knowledge(
        self, additions: Additions, earlier: Knowledge, before_old_answer: Callable[[str], Knowledge] | None
    ) -> Knowledge:
        files = self._files
        taxonomy = replace(
            files.base,
            entries=additions.entries,
            children=additions.children,
            decided=self._meanings,
            splits=self._splits,
            fillers=self._fillers,
            aliases=self._aliases,
            extends=files.base,
        )
        verdicts = {"": self._verdicts, **self._depending}
        return replace(
            files,
            taxonomy=taxonomy,
            rule_book=earlier.rule_book.extended(taxonomy, verdicts, self._conditions, self._set_aside),
            corrections=self._corrections,
            given_answers=self._answers,
            before_old_answer=before_old_answer,
            trace_verdicts=self._trace_verdicts,
        )

    def index(self, new: Sequence[Record], current_id: CurrentId) -> None:
        """Notes each word beside the ingredients that it may come to mean."""
        pairs: list[tuple[str, str]] = []
        for record in new:
            act = record.act
            if isinstance(act, kinds.Addition):
                pairs += [(act.ingredient, tag) for tag in act.tags]
            elif isinstance(act, (kinds.Alias, kinds.Splitting)):
                pairs += [(current_id(key, record), tag) for key in kinds.ids_used(act) for tag in act.tags]
        self._aliases.extend(pairs)

    def settle(self, sides: Sides) -> None:
        topic = sides.subject.topic
        match topic:
            case Topic.WORD:
                self._settle_word(sides)
            case Topic.VERDICT:
                self._settle_verdict(sides)
            case Topic.TRACES:
                self._settle_traces(sides)
            case Topic.RULE:
                self._settle_rule(sides)
            case Topic.PRODUCT:
                self._settle_product(sides)
            case Topic.ANSWER:
                self._settle_answer(sides)
            case _:
                assert_never(topic)

    def _settle_word(self, sides: Sides) -> None:
        tag, files = sides.subject.key, self._files.base
        self._meanings.discard(tag)
        self._splits.discard(tag)
        self._fillers.discard(tag)
        if not sides.standing:
            # What a loaded export says of it holds again.
            if tag in files.decided:
                self._meanings[tag] = files.decided[tag]
            if tag in files.splits:
                self._splits[tag] = files.splits[tag]
            if tag in files.fillers:
                self._fillers[tag] = True
            return
        if sides.in_conflict:
            self._meanings[tag] = DISPUTED
            return
        record = sides.standing[0]
        act = record.act
        assert isinstance(act, kinds.Naming)
        match act:
            case kinds.Alias():
                self._meanings[tag] = sides.current_id(act.ingredient, record)
            case kinds.Addition():
                self._meanings[tag] = act.ingredient
            case kinds.Filling():
                self._meanings[tag] = None
                self._fillers[tag] = True
            case kinds.Ignoring():
                self._meanings[tag] = None
            case kinds.Splitting():
                self._splits[tag] = Split(sides.ids(act.parts, record), act.traces)
            case _:
                assert_never(act)

    def _settle_verdict(self, sides: Sides) -> None:
        ingredient, condition, when = sides.subject.key, sides.subject.condition, sides.subject.when
        verdicts = Layered(self._depending.get(when)) if when else self._verdicts
        by_condition = dict(verdicts.get(ingredient, {}))
        count = self._conditions.get(condition, 0)
        if condition in by_condition:
            del by_condition[condition]
            count -= 1
        if sides.standing:
            by_condition[condition] = _verdicts_in_force(sides)
            count += 1
        verdicts.keep_unless_empty(ingredient, by_condition)
        if when:
            self._depending.keep_unless_empty(when, dict(verdicts))
        self._conditions.keep_unless_empty(condition, count)

    def _settle_traces(self, sides: Sides) -> None:
        verdicts = [act.verdict for _, act in sides.acts(kinds.TraceVerdict)]
        if sides.may_be_undecided:
            verdicts.append(USUAL_TRACE_VERDICT)
        most_cautious = max(verdicts, key=lambda verdict: CAUTION[verdict], default="")
        self._trace_verdicts.keep_unless_empty(sides.subject.condition, most_cautious)

    def _settle_rule(self, sides: Sides) -> None:
        place = sides.subject.key, sides.subject.condition
        verdicts_seen = [act.verdict for record, act in sides.acts(kinds.SettingAside) if sides.history.counts(record)]
        self._set_aside.keep_unless_empty(place, max(verdicts_seen, key=lambda verdict: CAUTION[verdict], default=""))

    def _settle_product(self, sides: Sides) -> None:
        barcode = sides.subject.key
        own = []
        for records in sides.corrections_by_label():
            own.append(_correction(records, records[-1], sides))
            certain = [each for each in records if sides.history.counts(each)]
            if certain != records:
                # A contested line may not count, so the label without it is a side too.
                own.append(_correction(certain, records[-1], sides))
        key = product_key(barcode)
        of_other_rows = [each for each in self._corrections.get(key, ()) if each.row.barcode != barcode]
        ordered = sorted([*of_other_rows, *own], key=lambda each: each.row.barcode)
        self._corrections.keep_unless_empty(key, tuple(ordered))

    def _settle_answer(self, sides: Sides) -> None:
        barcode, condition = sides.subject.key, sides.subject.condition
        own = [_given_answer(record, act, sides) for record, act in sides.acts(kinds.ProductAnswer)]
        if sides.may_be_undecided:
            own.append(replace(own[0], answer=own[0].over))
        key = product_key(barcode)
        others = [
            each for each in self._answers.get(key, ()) if (each.row.barcode, each.condition) != (barcode, condition)
        ]
        ordered = sorted([*others, *own], key=lambda each: (each.condition, each.row.barcode))
        self._answers.keep_unless_empty(key, tuple(ordered))


def _correction(records: Sequence[Record], newest: Record, sides: Sides) -> Correction:
    """What some corrections of one label add up to."""
    act = newest.act
    assert isinstance(act, kinds.ProductCorrection)
    total = added_up(records, sides.lines, sides.history)
    row = CatalogRow(act.barcode, act.spellings, newest.step)
    added = [key for record in records for key in sides.ids(kinds.ids_used(record.act), record)]
    return Correction(
        newest.id, _origin(newest), row, act.fingerprint, tuple(dict.fromkeys(added)), total.removed, total.incomplete
    )


def _given_answer(record: Record, act: kinds.ProductAnswer, sides: Sides) -> GivenAnswer:
    seen = act.concerns
    if seen:
        seen = tuple(dict.fromkeys([*seen, *(_with_today_s_id(each, record, sides) for each in seen)]))
    return GivenAnswer(
        record.id,
        _origin(record),
        CatalogRow(act.barcode, act.spellings, record.step),
        act.fingerprint,
        act.condition,
        Answer(act.answer),
        Answer(act.was),
        seen,
        record.source,
        act.reason,
        act.portion,
    )


def _with_today_s_id(concern: Concern, record: Record, sides: Sides) -> Concern:
    """An ingredient that a new taxonomy has only renamed is no news."""
    return replace(concern, subject=sides.current_id(concern.subject, record))


def _verdicts_in_force(sides: Sides) -> tuple[Given, ...]:
    """Those that stand, newest first, with the earlier ones that still hold for the members that those leave out."""
    in_force = []
    replaced_for_all: set[str] = set()
    for record in reversed(sides.applicable):
        act = record.act
        if record.id in replaced_for_all or not sides.history.may_count(record):
            continue
        assert isinstance(act, kinds.IngredientVerdict)
        contested = not sides.history.counts(record)
        replaced: set[str] = set()
        if not contested:
            replaced = seen_by([record], sides.lines)
        if not act.excepted:
            replaced_for_all |= replaced
        in_force.append(
            Given(
                act.condition,
                sides.subject.key,
                Verdict(act.verdict),
                act.scope,
                record.source,
                decided=True,
                origin=_origin(record),
                reason=act.reason,
                portion=act.portion,
                when=act.when,
                over=_over(record),
                decision=record.id,
                excepted=frozenset(sides.ids(act.excepted, record)),
                replaces=frozenset(replaced),
                contested=contested,
            )
        )
    return tuple(in_force)


def _over(record: Record) -> tuple[str | None, str | None] | None:
    if record.is_format_1:
        return None
    itself, members = record.over or ("", "")
    return itself or None, members or None


def _origin(record: Record) -> str:
    return f"decision {record.id} of {record.curator}"
