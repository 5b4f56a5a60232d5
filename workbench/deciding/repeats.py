"""A draft beside what has been decided already: it may change nothing, or pass over a colleague's work."""

from dataclasses import replace

from workbench.answers import concerns
from workbench.deciding.requests import Curator, Draft
from workbench.errors import WorkbenchError
from workbench.knowledge.caution import ANSWER_CAUTION, Answer
from workbench.knowledge.synonyms import offer_for
from workbench.log import draws, statuses
from workbench.log.kinds import Act, Deferral, IngredientVerdict, ProductAnswer, ProductCorrection, Record
from workbench.log.ledger import Ledger
from workbench.log.subjects import subjects_of


def already_waits(draft: Draft, act: Act, ledger: Ledger) -> bool:
    """Whether a proposal that waits for review says the same."""
    proposals = (each for subject in subjects_of(act, lambda key: key) for each in ledger.proposals(subject))
    return any(_says_the_same(each.act, act, draft) and not _has_a_new_source(draft, each) for each in proposals)


def waiting_twin(record: Record, ledger: Ledger) -> Record | None:
    """The proposal that says the same as a new one, and replaces the same lines. A reviewer needs only one of them."""
    for subject in ledger.subjects(record):
        for proposal in ledger.proposals(subject):
            if (proposal.act, proposal.saw, proposal.over) != (record.act, record.saw, record.over):
                continue
            if record.source in ("", proposal.source):
                return proposal
    return None


def already_holds(draft: Draft, record: Record, ledger: Ledger) -> bool:
    """Whether the log, or the files, already say it."""
    act = record.act
    if isinstance(act, Deferral):
        return all(tag in ledger.deferrals and ledger.deferrals[tag].act == act for tag in act.tags)
    if _is_in_conflict(record, ledger) or _reads_a_pick(draft, act, ledger):
        return False
    standing = [ledger.standing(subject) for subject in ledger.subjects(record)]
    if not any(standing):
        return statuses.adopted(ledger, record) and not _differs_from_the_files_in_text(record, ledger)
    earlier = [each for own in standing for each in own]
    if all(_has_a_new_source(draft, each) for each in earlier):
        return False
    return all(standing) and all(_says_the_same(each.act, act, draft) for each in earlier)


def others_decisions(record: Record, ledger: Ledger, curator: Curator) -> list[Record]:
    """What colleagues have decided, proposed or deferred on a line's subjects."""
    if isinstance(record.act, Deferral):
        found = [each for tag in record.act.tags for each in ledger.on_row(tag)]
    elif isinstance(record.act, ProductAnswer):
        # An answer sets a correction aside too.
        found = ledger.on_product(record.act.barcode, [record.act.condition])
    else:
        found = [each for subject in ledger.subjects(record) for each in ledger.on(subject)]
    return [each for each in dict.fromkeys(found) if not curator.wrote(each)]


def check_in_sight(seen: frozenset[str], record: Record, ledger: Ledger, curator: Curator) -> None:
    unseen = [each for each in others_decisions(record, ledger, curator) if each.id not in seen]
    if unseen:
        told = "; ".join(told_of(each, ledger) for each in unseen)
        raise WorkbenchError(f"Someone else has been here since: {told}. Look at the row again.")


def told_of(record: Record, ledger: Ledger) -> str:
    verb = "proposed" if record.id in ledger.history.waiting else "decided"
    return f"{record.curator} {verb} “{record.act}” ({record.id})"


def _has_a_new_source(draft: Draft, earlier: Record) -> bool:
    if isinstance(draft.act, IngredientVerdict):
        # What it keeps has been filled in, so an empty source is one that has been cleared.
        return draft.source != earlier.source
    return draft.source not in ("", earlier.source)


def _differs_from_the_files_in_text(record: Record, ledger: Ledger) -> bool:
    act = record.act
    if not isinstance(act, IngredientVerdict):
        return False
    filed = ledger.files.rule_book.own_rules(act.ingredient, act.condition, act.when).filed
    texts = [(rule.reason, rule.portion, rule.source) for rule in filed]
    return (act.reason, act.portion, record.source) not in texts


def _reads_a_pick(draft: Draft, act: Act, ledger: Ledger) -> bool:
    """A spot check wants the same answer again, but not from a sheet that was written before its draw."""
    if not isinstance(act, ProductAnswer) or not ledger.on_product(act.barcode, [act.condition]):
        return False
    waiting = draws.awaiting(act, ledger.history)
    is_from_a_written_sheet = isinstance(draft.act, ProductAnswer) and bool(draft.act.fingerprint)
    if is_from_a_written_sheet:
        return any(draw.id in (draft.seen or ()) for draw in waiting)
    return bool(waiting)


def _is_in_conflict(record: Record, ledger: Ledger) -> bool:
    """Saying one side again is how a conflict is settled."""
    if any(subject in ledger.disputed for subject in ledger.subjects(record)):
        return True
    act = record.act
    if not isinstance(act, IngredientVerdict):
        return False
    book = ledger.knowledge.rule_book
    if not act.when and offer_for(book, act.ingredient, act.condition):
        # A list's synonym tells against the rule of another file.
        return True
    return bool(book.own_rules(act.ingredient, act.condition, act.when).hidden())


def _says_the_same(earlier: Act, act: Act, draft: Draft) -> bool:
    if isinstance(act, IngredientVerdict) and isinstance(earlier, IngredientVerdict) and draft.except_suspects:
        # Some of the suspects that it left out may have been given a verdict of their own since.
        return replace(earlier, excepted=act.excepted) == act and set(act.excepted) <= set(earlier.excepted)
    if isinstance(act, ProductAnswer) and isinstance(earlier, ProductAnswer):
        return _answers_the_same(earlier, act)
    if isinstance(act, ProductCorrection) and isinstance(earlier, ProductCorrection):
        return replace(earlier, spellings=act.spellings) == act
    return earlier == act


def _answers_the_same(earlier: ProductAnswer, act: ProductAnswer) -> bool:
    """The same answer says something new if it sets more aside."""
    if replace(earlier, was=act.was, seen=act.seen, spellings=act.spellings) != act:
        return False
    if act.answer == Answer.AVOID:
        return True
    if earlier.concerns is None or concerns.not_among(act.concerns or (), earlier.concerns):
        return False
    return ANSWER_CAUTION[act.was] <= max(ANSWER_CAUTION[earlier.was], ANSWER_CAUTION[act.answer])
