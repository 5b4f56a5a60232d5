"""The catalog's side of decisions on single products: their labels, and what the decisions do to their answers."""

from collections.abc import Iterable

from workbench.answers.answer import Judgement, Method, answer_for
from workbench.answers.label import Label
from workbench.answers.reading import read_labels
from workbench.errors import UsageError
from workbench.knowledge.caution import ANSWER_CAUTION
from workbench.knowledge.easing import Change
from workbench.knowledge.products import product_key
from workbench.knowledge.state import Knowledge
from workbench.log.faults import Conflict
from workbench.log.kinds import OnProduct, ProductAnswer, Record
from workbench.log.ledger import Ledger
from workbench.log.subjects import Topic
from workbench.settings import Settings
from workbench.sources import connect
from workbench.sources.catalog import Catalog


class Products:
    """It opens the catalog only if a product is asked about, and reads each label once. Make one for each request."""

    def __init__(self, settings: Settings, catalog: Catalog | None = None) -> None:
        self._settings = settings
        self._catalog = catalog
        self._method = Method.of(settings)
        self._labels: dict[str, Label | None] = {}

    def remember(self, label: Label) -> None:
        """One that has been read already, so that the catalog is not asked for it."""
        self._labels[label.barcode] = label

    def read(self, barcodes: Iterable[str]) -> None:
        unread = [barcode for barcode in barcodes if barcode not in self._labels]
        if not unread:
            return
        if self._catalog is None:
            if not self._settings.catalog:
                raise UsageError("A decision on a product is judged by its label. Add --catalog.")
            self._catalog = connect.catalog(self._settings)
        for barcode, found in read_labels(self._catalog, self._settings, unread).items():
            self._labels[barcode] = found.label
            if found.label:
                self._labels[found.label.barcode] = found.label

    def label(self, barcode: str) -> Label | None:
        """None if the catalog has no such product."""
        self.read([barcode])
        return self._labels[barcode]

    def answer(self, barcode: str, condition: str, knowledge: Knowledge) -> Judgement:
        # A product that has left the catalog may come back, so what is decided on it is still judged.
        label = self.label(barcode) or Label(barcode)
        return answer_for(label, condition, knowledge, self._method)

    def easings(self, barcodes: Iterable[str], before: Knowledge, after: Knowledge) -> list[Change]:
        """Where a person decides on a product, any step towards `ok` is an easing, from `unknown` too."""
        barcodes = sorted(barcodes)
        self.read(barcodes)
        found = []
        for barcode in barcodes:
            for condition in after.rule_book.conditions:
                was = self.answer(barcode, condition, before).answer
                now = self.answer(barcode, condition, after).answer
                if ANSWER_CAUTION[now] < ANSWER_CAUTION[was]:
                    found.append(Change(barcode, condition, was, now, eases=True, about="product"))
        return found

    def has_changed_since(self, act: OnProduct) -> bool:
        label = self.label(act.barcode)
        return label is not None and label.fingerprint != act.fingerprint

    def conflicts(self, ledger: Ledger) -> list[Conflict]:
        """The answers on products that have, without them, become more cautious than they were."""
        given = given_answers(ledger)
        self.read(act.barcode for act in given.values())
        found = []
        for key, act in given.items():
            barcode, condition = act.barcode, act.condition
            if self.label(barcode) is None:
                continue
            now = self.answer(barcode, condition, ledger.knowledge)
            if key in now.contested:
                sides = [ledger.history.records[key]]
                found.append(Conflict(Topic.ANSWER, product_key(barcode), condition, sides, answer=now.without_person))
        return found


def given_answers(ledger: Ledger) -> dict[str, ProductAnswer]:
    """Those that stand, by their decisions' ids."""
    ids = sorted({each.decision for own in ledger.knowledge.given_answers.values() for each in own})
    acts = {key: ledger.history.records[key].act for key in ids}
    return {key: act for key, act in acts.items() if isinstance(act, ProductAnswer)}


def barcodes_concerned(ledger: Ledger, records: Iterable[Record]) -> set[str]:
    """Of the products that some lines decide on, undo or approve. The ledger must have those lines."""
    barcodes: set[str] = set()
    for record in records:
        # An approval can be about an undo, which is about a decision.
        decision = ledger.history.about(ledger.history.about(record))
        if not isinstance(decision.act, OnProduct):
            continue
        # What it replaces may have been decided on a twin row, which differs in leading zeros.
        replaced = [ledger.history.records[key] for key in decision.saw if key in ledger.history.records]
        barcodes.update(each.act.barcode for each in (decision, *replaced) if isinstance(each.act, OnProduct))
    return barcodes
