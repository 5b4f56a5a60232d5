"""What a change from outside has done: new files, a colleague's save, a merge, or a log that was swapped or deleted."""

from workbench.curation import cautions, easings
from workbench.deciding.products import Products
from workbench.errors import WorkbenchError
from workbench.figures import counted
from workbench.knowledge import easing
from workbench.knowledge.layered import differing
from workbench.knowledge.products import product_key
from workbench.log.kinds import OnProduct
from workbench.log.ledger import Ledger
from workbench.measurement.value import Measurement


def of_change(before: Measurement, after: Measurement, products: Products) -> list[str]:
    """Nothing, if the log has only grown and nothing looks safer for it."""
    old, new = before.ledger, after.ledger
    if old.history is new.history and old.files is new.files:
        return []
    told = []
    if old.files is not new.files:
        told.append("The taxonomy or the rules have changed, and the desk now follows the new ones.")
    lost = sum(1 for key, record in old.history.records.items() if new.history.records.get(key) != record)
    if lost:
        told.append(f"The log was replaced or edited: {counted(lost, 'line')} gone or changed.")

    changes = easing.easings(old.knowledge, new.knowledge)
    try:
        changes += products.easings(_decided_anew(old, new), old.knowledge, new.knowledge)
    except WorkbenchError:
        told.append("Decisions on products have changed, and the catalog cannot be read to say how.")
    if changes and not told:
        told.append("The log has changed outside this desk.")
    return told + cautions.of_easings(easings.weighed(changes, after), new.knowledge.taxonomy)


def _decided_anew(old: Ledger, new: Ledger) -> set[str]:
    """The barcodes of the products on which other decisions now stand."""
    keys = differing(old.knowledge.corrections, new.knowledge.corrections)
    keys |= differing(old.knowledge.given_answers, new.knowledge.given_answers)
    if not keys:
        return set()
    acts = (record.act for ledger in (old, new) for record in ledger.history.records.values())
    return {act.barcode for act in acts if isinstance(act, OnProduct) and product_key(act.barcode) in keys}
