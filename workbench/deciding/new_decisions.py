"""What new decisions would do to a ledger: whether they can be saved, and which must wait for review."""

from dataclasses import replace

from workbench.deciding import families, giving_again, on_products, repeats
from workbench.deciding.completing import completed
from workbench.deciding.outcome import Outcome, batched, easings_of, new_record, next_step
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, Decide, Draft
from workbench.errors import UsageError, WorkbenchError
from workbench.knowledge.caution import Verdict
from workbench.log.kinds import Addition, Deferral, IngredientVerdict, ProductAnswer, Record, ids_used
from workbench.log.ledger import Ledger
from workbench.notices import Message, together

_MOST_REMARKS = 20


class Refusals(WorkbenchError):
    """Why each of some drafts cannot be saved, by its place in their list."""

    def __init__(self, reasons: dict[int, Message]) -> None:
        super().__init__(together(reasons.values()))
        self.reasons = reasons


def outcome_of(request: Decide, ledger: Ledger, curator: Curator, products: Products) -> Outcome:
    batch = _Batch(ledger, curator, products)
    draft_places: list[int] = []
    refusals: dict[int, Message] = {}
    for place, draft in enumerate(request.drafts):
        try:
            batch.add(draft, request.skip_unchanged)
        except WorkbenchError as error:
            if isinstance(error, UsageError) and len(request.drafts) == 1 and not request.skip_unchanged:
                raise
            refusals[place] = error.message
        draft_places += [place for _ in batch.records[len(draft_places) :]]
    if refusals:
        raise Refusals(refusals)
    return replace(batch.outcome(), draft_places=draft_places)


class _Batch:
    """The lines so far, and two views of the log with them."""

    def __init__(self, ledger: Ledger, curator: Curator, products: Products) -> None:
        self.records: list[Record] = []
        self._remarks: list[str] = []
        self._curator = curator
        self._products = products
        self._start = ledger
        # With every line applied; and with only those that need no review.
        self._if_approved = ledger
        self._until_approved = ledger

    def add(self, draft: Draft, skip_unchanged: bool) -> None:
        ledger = self._if_approved
        # It may need a new ingredient that waits for review with it.
        lacks_an_id = any(key not in ledger.knowledge.taxonomy.entries for key in ids_used(draft.act))
        if skip_unchanged and lacks_an_id and repeats.already_waits(draft, draft.act, ledger):
            return
        draft = giving_again.with_what_is_kept(draft, ledger)
        record = self._record(draft)
        if skip_unchanged and repeats.already_waits(draft, record.act, ledger):
            return
        if not (skip_unchanged and repeats.already_holds(draft, record, ledger)):
            if draft.seen is not None:
                repeats.check_in_sight(draft.seen, record, self._start, self._curator)
            if isinstance(record.act, ProductAnswer):
                self._check_that_all_was_shown(record.act, draft)
            if isinstance(record.act, IngredientVerdict):
                self._remarks += giving_again.remarks(record.act, record.source, ledger)
            self._take(record)
        if isinstance(record.act, IngredientVerdict):
            if draft.except_suspects:
                self._remark_on_covered_suspects(record.act)
            if draft.cover:
                self._cover(record.act, draft, skip_unchanged)

    def outcome(self) -> Outcome:
        records = self.records
        if self._curator.reviewers and len(records) > 1:
            applied = [each for each in records if not each.proposed_to]
            if easings_of(applied, self._start, self._until_approved, self._products):
                # No single line eases, but together they do.
                records = [each if self._cannot_ease(each) else self._as_proposal(each) for each in records]
        repeated = {each.id: repeats.waiting_twin(each, self._start) for each in records if each.proposed_to}
        waiting = [twin for twin in repeated.values() if twin]
        records = [each for each in records if not repeated.get(each.id)]
        self._remarks += [f"“{each.act}” already waits for review, as {each.id}." for each in waiting]
        if waiting and not records:
            return Outcome(self._start, self._start, self._if_approved, waiting, self._products, remarks=self._remarks)
        records = batched(records)
        if len(self.records) == 1 and not records[0].proposed_to:
            ledger = self._if_approved
        else:
            ledger = self._start.after(records)
        return Outcome(self._start, ledger, self._if_approved, records, self._products, remarks=self._told())

    def _told(self) -> list[str]:
        """A sheet of hundreds of rows may have a remark on each."""
        remarks = list(dict.fromkeys(self._remarks))
        if len(remarks) <= _MOST_REMARKS:
            return remarks
        return [*remarks[:_MOST_REMARKS], f"There are {len(remarks) - _MOST_REMARKS:,} more remarks like these."]

    def _record(self, draft: Draft) -> Record:
        """With what it is made in sight of, and so replaces."""
        ledger = self._if_approved
        act = completed(draft, ledger.knowledge, self._products)
        record = new_record(act, self._curator.name, next_step(ledger))
        in_sight = [each.id for subject in ledger.subjects(record) for each in ledger.in_sight(subject)]
        over: tuple[str, ...] = ()
        if isinstance(act, IngredientVerdict):
            filed = ledger.knowledge.rule_book.own_rules(act.ingredient, act.condition, act.when).over()
            if any(filed):
                over = tuple(verdict or "" for verdict in filed)
        return replace(record, source=draft.source, note=draft.note, saw=tuple(dict.fromkeys(in_sight)), over=over)

    def _check_that_all_was_shown(self, act: ProductAnswer, draft: Draft) -> None:
        """A sheet is filled in over days, and its author cannot set aside what has come meanwhile."""
        knowledge = self._start.knowledge
        news = ""
        if draft.concerns_shown is not None:
            news = on_products.not_shown(act, draft.concerns_shown, knowledge, self._products)
        elif draft.seen is not None and isinstance(draft.act, ProductAnswer) and draft.act.fingerprint:
            # Sheets of format 3's time have no marks. One that is applied again must not revive its own answer.
            overtaken = self._products.answer(act.barcode, act.condition, knowledge).overtaken
            if not draft.seen.issuperset(overtaken):
                news = "an earlier answer has been overtaken"
        if news:
            raise WorkbenchError(f"This is new since the row was written: {news}.", remedy="Look at the product again.")

    def _take(self, record: Record) -> None:
        before = self._if_approved
        after = before.after([record])
        _check_that_it_applies(record, after)
        if self._curator.reviewers and not isinstance(record.act, Deferral):
            record = self._reviewed_if_need_be(record, before, after)
        self._if_approved = after
        self.records.append(record)

    def _reviewed_if_need_be(self, record: Record, before: Ledger, after: Ledger) -> Record:
        if self._curator.review_all or easings_of([record], before, after, self._products):
            return self._as_proposal(record)
        if self._until_approved is before:
            self._until_approved = after
            return record
        # Earlier lines wait for review. Without them it may not apply, or may ease.
        without_them = self._until_approved.after([record])
        if record.id in without_them.refused:
            return self._as_proposal(record)
        if easings_of([record], self._until_approved, without_them, self._products):
            return self._as_proposal(record)
        self._until_approved = without_them
        return record

    def _as_proposal(self, record: Record) -> Record:
        return replace(record, proposed_to=self._curator.reviewers)

    def _cannot_ease(self, record: Record) -> bool:
        act = record.act
        if isinstance(act, IngredientVerdict):
            return act.verdict == Verdict.AVOID and act.ingredient in self._start.knowledge.taxonomy.entries
        return isinstance(act, Deferral)

    def _cover(self, act: IngredientVerdict, draft: Draft, skip_unchanged: bool) -> None:
        for member in families.missed(act, self._if_approved.knowledge):
            # Covering a broader member may have covered this one.
            knowledge = self._if_approved.knowledge
            if families.is_missed(act, member, knowledge):
                own = Draft(families.covering(act, member, knowledge), draft.source, draft.note, keeps=frozenset())
                self.add(own, skip_unchanged)

    def _remark_on_covered_suspects(self, act: IngredientVerdict) -> None:
        if act.scope != "family" or act.verdict == Verdict.OK:
            return
        before = self._start.knowledge.on([act.when])
        members = before.taxonomy.family(act.ingredient, act.excepted) - {act.ingredient}
        if before.suspects_among(members, act.condition):
            self._remarks.append(
                f"The {act.verdict} on {before.taxonomy.label(act.ingredient)} covers suspects too, "
                "where leaving them out would be less cautious."
            )


def _check_that_it_applies(record: Record, after: Ledger) -> None:
    act, taxonomy = record.act, after.knowledge.taxonomy
    objection = after.refused.get(record.id, "")
    if isinstance(act, Addition) and act.ingredient in taxonomy.files.entries and "cycle" not in objection:
        raise WorkbenchError(f"{act.ingredient} is already in the taxonomy. Give it a verdict instead.")
    if objection:
        raise WorkbenchError(objection)
    if isinstance(act, Addition):
        taxonomy.ancestors(act.ingredient)  # Refuses nesting past the limit before it is in the log.
