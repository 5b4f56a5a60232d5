"""Approving and rejecting proposals."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.deciding.outcome import Outcome, batched, new_record, next_step
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, Review
from workbench.deciding.undoing import NoSuchDecision, check_nothing_is_stranded
from workbench.errors import UsageError, WorkbenchError
from workbench.log import line_format, statuses
from workbench.log.kinds import Approval, OnProduct, ProductAnswer, Record, Rejection
from workbench.log.ledger import Ledger
from workbench.log.statuses import Status
from workbench.notices import Message


def outcome_of(request: Review, ledger: Ledger, curator: Curator, products: Products) -> Outcome:
    proposals = _waiting(request.keys, ledger)
    for proposal in proposals:
        objection = cannot_review(proposal, curator)
        if objection:
            raise WorkbenchError(objection)
    note = line_format.checked_text("note", request.note)
    if request.approve:
        return approving(proposals, ledger, products, curator.name, note)
    rejections = _lines([Rejection(each.id) for each in proposals], ledger, curator.name, note)
    after = ledger.after(rejections)
    return Outcome(ledger, after, after, rejections, products)


def approving(
    proposals: Sequence[Record], ledger: Ledger, products: Products, reviewer: str = "", note: str = ""
) -> Outcome:
    """With no reviewer named, it is what an approval would do, for whoever looks."""
    approvals = _lines([Approval(each.id) for each in proposals], ledger, reviewer, note)
    after = ledger.after(approvals)
    for proposal, status in statuses.of(after, proposals):
        objection = _why_it_no_longer_fits(proposal, status, after, products)
        if objection:
            raise WorkbenchError(
                f"{proposal.id} ({proposal.act}) no longer fits. {objection} Reject it, and decide again."
            )
    check_nothing_is_stranded(ledger, after)
    return Outcome(ledger, after, after, approvals, products)


def cannot_review(proposal: Record, curator: Curator) -> str | None:
    if curator.wrote(proposal):
        return Message(
            f"This is {curator.name}'s own proposal, so another reviewer must judge it.",
            remedy="Its author can withdraw it.",
            command=f"`workbench decide undo {proposal.id}` does that.",
        )
    if not curator.is_reviewer_of(proposal):
        return f"{curator.name} is not a reviewer. Ask {' or '.join(curator.reviewers_of(proposal))}."
    return None


def _waiting(keys: Sequence[str], ledger: Ledger) -> list[Record]:
    if not keys:
        raise UsageError("Name at least one proposal.")
    proposals: dict[str, Record] = {}
    for key in keys:
        waiting = {each.id: each for each in ledger.history.named(key) if each.id in ledger.history.waiting}
        if not waiting:
            raise NoSuchDecision(f"No proposal {key} is waiting in {ledger.store.path}.")
        proposals |= waiting
    return list(proposals.values())


def _lines(acts: Sequence[Approval | Rejection], ledger: Ledger, reviewer: str, note: str) -> list[Record]:
    numbered = enumerate(acts, next_step(ledger))
    return batched([replace(new_record(act, reviewer, step), note=note) for step, act in numbered])


def _why_it_no_longer_fits(proposal: Record, status: Status, after: Ledger, products: Products) -> str | None:
    act = proposal.act
    if status in (Status.CONFLICT, Status.UNAPPLIED):
        return str(after.refused.get(proposal.id, "Someone has decided otherwise since, or the rules have changed."))
    if isinstance(act, OnProduct) and products.has_changed_since(act):
        return "The label has changed since."
    if isinstance(act, ProductAnswer):
        answer = products.answer(act.barcode, act.condition, after.knowledge)
        if proposal.id in answer.overtaken:
            return answer.doubts[0].detail
    return None
