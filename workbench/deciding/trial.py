"""What new lines would do to a ledger: whether they can be saved, and whether they must wait for review."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property

from workbench import months
from workbench.deciding.decision import Decision
from workbench.errors import UsageError, WorkbenchError
from workbench.knowledge import easing
from workbench.knowledge.layered import differing
from workbench.knowledge.placing import find_ingredient
from workbench.knowledge.rules import CAUTIOUS
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy
from workbench.log import lines, standing
from workbench.log.kinds import Addition, Alias, Approval, Deferral, Record, Undo, Verdict, ids_used
from workbench.log.ledger import Ledger
from workbench.settings import Settings


class Refusals(WorkbenchError):
    """Why each of some decisions cannot be saved, by its place in their list."""

    def __init__(self, reasons: dict[int, str]) -> None:
        super().__init__(" ".join(reasons.values()))
        self.reasons = reasons


@dataclass(frozen=True)
class Outcome:
    before: Ledger
    # With the new records; and as it would be if the proposals among them were approved.
    ledger: Ledger
    approved: Ledger
    records: Sequence[Record]
    # The places of the decisions that were left out, as they change nothing.
    skipped: Sequence[int] = field(default=())

    @property
    def status(self) -> str:
        return "proposed" if any(each.proposed_to for each in self.records) else "applied"

    @cached_property
    def eases(self) -> list[easing.Change]:
        return easing.easings(self.before.knowledge, self.approved.knowledge)


def decisions(ledger: Ledger, settings: Settings, given: Sequence[Decision], batch: bool = False) -> Outcome:
    """One may build on an earlier one. In a batch, those that change nothing are left out."""
    if not all(isinstance(each, Decision) and each.action not in ("undo", "approve", "reject") for each in given):
        raise UsageError("Expected a Decision, such as Decision.alias(tag, ingredient).")
    made, skipped, refusals = [], [], dict[int, str]()
    real = would = ledger
    for place, decision in enumerate(given):
        try:
            if batch and _changes_nothing(would, decision):
                skipped.append(place)
                continue
            record = _sighted(would, _draft(would.knowledge, decision), settings)
            would, before = _checked(would, record), would
        except WorkbenchError as error:
            refusals[place] = str(error)
            continue
        if settings.reviewers and not isinstance(record.act, Deferral):
            # Without the proposals before it, it may not apply, or may ease.
            alone = would if real is before else real.after([record])
            pairs = {(before, would), (real, alone)}
            waits = settings.review == "all" or record.id in alone.refused
            if waits or any(easing.easings(old.knowledge, new.knowledge) for old, new in pairs):
                record = replace(record, proposed_to=settings.reviewers)
            else:
                real = alone
        made.append(record)
    if refusals:
        raise Refusals(refusals)
    if settings.reviewers and len(made) > 1 and easing.easings(ledger.knowledge, real.knowledge):
        # No single one eases, but together they do.
        made = [each if _cautions(each) else replace(each, proposed_to=settings.reviewers) for each in made]
    made = _batched(made)
    after = would if len(made) == 1 and not made[0].proposed_to else ledger.after(made)
    return Outcome(ledger, after, would, made, skipped)


def controls(ledger: Ledger, settings: Settings, drafts: Sequence[Record]) -> Outcome:
    """Undos, approvals or rejections, which are judged together."""
    made = _batched([_sighted(ledger, each, settings, later) for later, each in enumerate(drafts)])
    would = ledger.after(made)
    broken = [key for key in differing(ledger.refused, would.refused) if key not in ledger.refused]
    approved = [would.history.records[each.act.proposal] for each in made if isinstance(each.act, Approval)]
    for record, status in standing.statuses(would, approved):
        if status in ("conflict", "unapplied"):
            why = would.refused.get(record.id, "Someone has decided otherwise since, or the rules have changed.")
            raise WorkbenchError(f"{record.id} ({record.act}) no longer fits. {why} Reject it, and decide again.")
    if broken := sorted(key for key in broken if not would.replaced(would.history.records[key])):
        dependents = "; ".join(f"{key} ({would.history.records[key].act})" for key in broken)
        raise WorkbenchError(f"Later decisions build on this one. Undo them first: {dependents}.")
    outcome = Outcome(ledger, would, would, made)
    if not settings.reviewers or not isinstance(made[0].act, Undo) or not (settings.review == "all" or outcome.eases):
        return outcome
    made = [replace(each, proposed_to=settings.reviewers) if _undoes_knowledge(ledger, each) else each for each in made]
    return Outcome(ledger, ledger.after(made), would, made)


def nearest_ids(key: str, taxonomy: Taxonomy) -> list[str]:
    named = find_ingredient(key, taxonomy)
    return [named] if named else difflib.get_close_matches(key[:100], taxonomy.entries, n=3, cutoff=0.75)


def _unknown(key: str, taxonomy: Taxonomy) -> WorkbenchError:
    close = nearest_ids(key, taxonomy)
    hint = f" Did you mean {' or '.join(close)}?" if close else "" if taxonomy.entries else " Give --taxonomy."
    return WorkbenchError(f"{key} is an unknown id: it is not in the taxonomy.{hint}")


def _draft(knowledge: Knowledge, decision: Decision) -> Record:
    act, taxonomy = lines.typed(vars(decision)).act, knowledge.taxonomy
    word = act.tags[:1] if isinstance(act, (Alias, Addition)) else ()
    for key in (*ids_used(act), *decision.excepted):
        if key not in taxonomy.entries and key not in word:
            raise _unknown(key, taxonomy)
    if isinstance(act, Verdict) and (act.excepted or (decision.except_suspects and act.scope == "family")):
        members = taxonomy.descendants(act.ingredient)
        for key in sorted(set(act.excepted) - members):
            raise WorkbenchError(f"{key} is not under {act.ingredient}, so the verdict cannot leave it out.")
        suspects = knowledge.suspects_among(members, act.condition) if decision.except_suspects else ()
        act = replace(act, excepted=tuple(sorted({*act.excepted, *suspects})))
    return Record(act, source=decision.source, note=decision.note)


def _sighted(ledger: Ledger, draft: Record, settings: Settings, later: int = 0) -> Record:
    """With a fresh id, so that making an undone decision again is a new decision, and with what it sees."""
    act, last = draft.act, ledger.history.last
    over = ledger.knowledge.rule_book.over(act.ingredient, act.condition) if isinstance(act, Verdict) else ()
    return replace(
        draft,
        id=lines.new_id(),
        at=lines.stamp(datetime.now(UTC)),
        curator=settings.who,
        step=(last.step if last else 0) + 1 + later,
        saw=tuple(dict.fromkeys(each.id for subject in ledger.subjects(draft) for each in ledger.in_sight(subject))),
        over=tuple(each or "" for each in over) if any(over) else (),
    )


def _checked(before: Ledger, record: Record) -> Ledger:
    act, after = record.act, before.after([record])
    taxonomy = after.knowledge.taxonomy
    if isinstance(act, Deferral) and act.until <= months.today().isoformat():
        raise WorkbenchError(f"{act.until} is not in the future, so nothing would be hidden. Choose a later date.")
    why = after.refused.get(record.id, "")
    if isinstance(act, Addition) and act.tags[0] in taxonomy.files.entries and "cycle" not in why:
        raise WorkbenchError(f"{act.tags[0]} is already in the taxonomy. Give it a verdict instead.")
    if why:
        raise WorkbenchError(why)
    if isinstance(act, Addition):
        taxonomy.ancestors(act.tags[0])  # Refuses nesting past the limit before it is in the log.
    return after


def _changes_nothing(ledger: Ledger, decision: Decision) -> bool:
    """Whether the log, or the files, or a proposal that waits, already says it."""
    record = lines.typed(vars(decision))
    act, subjects, knowledge = record.act, ledger.subjects(record), ledger.knowledge
    if isinstance(act, Deferral):
        return all(tag in ledger.deferrals and ledger.deferrals[tag].act == act for tag in act.tags)
    if isinstance(act, Verdict) and act.ingredient in knowledge.taxonomy.entries:
        record = _draft(knowledge, decision)
        act = record.act

    def same(other: Record) -> bool:
        if decision.except_suspects and isinstance(act, Verdict) and isinstance(other.act, Verdict):
            # Some of the suspects that it left out may have been given a verdict of their own since.
            return replace(other.act, excepted=act.excepted) == act and set(act.excepted) <= set(other.act.excepted)
        return other.act == act

    if any(map(same, ledger.proposed(subjects[0]))):
        return True
    holding = [ledger.holding(subject) for subject in subjects]
    if not any(holding):
        return standing.adopted(ledger, record)
    contested = isinstance(act, Verdict) and any(knowledge.rule_book.hidden([act.ingredient]))
    return all(own and all(map(same, own)) for own in holding) and not contested


def _cautions(record: Record) -> bool:
    return isinstance(record.act, Deferral) or (isinstance(record.act, Verdict) and record.act.verdict == CAUTIOUS[-1])


def _undoes_knowledge(ledger: Ledger, record: Record) -> bool:
    assert isinstance(record.act, Undo)
    undone = ledger.history.records[record.act.undoes]
    return ledger.history.counts(undone) and not isinstance(undone.act, Deferral)


def _batched(records: list[Record]) -> list[Record]:
    name = lines.new_id()
    return [replace(each, batch=name, size=len(records)) for each in records] if len(records) > 1 else records
