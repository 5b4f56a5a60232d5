"""What a change from outside has done: new files, a colleague's save, a merge, or a log that was swapped or deleted."""

from collections.abc import Sequence

from workbench.curation import cautions, easings
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator
from workbench.desk.names import ProductNames
from workbench.errors import WorkbenchError
from workbench.figures import counted
from workbench.knowledge import easing
from workbench.knowledge.layered import differing
from workbench.knowledge.products import product_key
from workbench.log.kinds import Approval, OnProduct, Record, Rejection
from workbench.log.ledger import Ledger
from workbench.measurement.value import Measurement

_REVIEWS_TOLD = 3


def added(old: Ledger, new: Ledger) -> list[Record]:
    if old.history is new.history:
        return []
    return [record for key, record in new.history.records.items() if key not in old.history.records]


def is_review(record: Record) -> bool:
    return isinstance(record.act, (Approval, Rejection))


def of_reviews(reviews: Sequence[Record], ledger: Ledger, curator: Curator, names: ProductNames) -> list[str]:
    """What has lately become of this curator's proposals. A batch is told once."""
    latest: dict[str, Record] = {}
    for review in reviews:
        proposal = ledger.history.about(review)
        if review.id in ledger.history.records and curator.wrote(proposal):
            latest.setdefault(proposal.batch or proposal.id, review)
    told = []
    for review in list(latest.values())[-_REVIEWS_TOLD:]:
        verb = "approved" if isinstance(review.act, Approval) else "rejected"
        why = f" They wrote: {review.note}" if review.note else ""
        told.append(f"{review.curator} {verb} your proposal: {names.said(ledger, review)}.{why}")
    return told


def of_change(before: Measurement, after: Measurement) -> list[str]:
    """What to warn of. That is nothing, if the log has only grown and all that looks safer for it was reviewed."""
    old, new = before.ledger, after.ledger
    if old.history is new.history and old.files is new.files:
        return []
    told = []
    if old.files is not new.files:
        told.append("The taxonomy or the rules have changed, and the desk now follows the new ones.")
    lost = sum(1 for key, record in old.history.records.items() if new.history.records.get(key) != record)
    if lost:
        told.append(f"The log was replaced or edited: {counted(lost, 'line')} gone or changed.")

    lines = added(old, new)
    reviewed = old.after(each for each in lines if each.proposed_to or is_review(each))
    changes = easing.easings(reviewed.knowledge, new.knowledge)
    products = Products(after.settings, after.catalog)
    try:
        changes += products.easings(_decided_anew(reviewed, new), reviewed.knowledge, new.knowledge)
    except WorkbenchError:
        told.append("Decisions on products have changed, and the catalog cannot be read to say how.")
    if changes and not told:
        authors = dict.fromkeys(each.curator for each in lines if not is_review(each))
        told.append(f"{' and '.join(authors)} decided something with no review.")
    return told + cautions.of_easings(easings.weighed(changes, after), new.knowledge.taxonomy, products)


def _decided_anew(old: Ledger, new: Ledger) -> set[str]:
    """The barcodes of the products on which other decisions now stand."""
    keys = differing(old.knowledge.corrections, new.knowledge.corrections)
    keys |= differing(old.knowledge.given_answers, new.knowledge.given_answers)
    if not keys:
        return set()
    acts = (record.act for ledger in (old, new) for record in ledger.history.records.values())
    return {act.barcode for act in acts if isinstance(act, OnProduct) and product_key(act.barcode) in keys}
