"""The catalog's side of decisions on single products: their labels, and what the decisions do to their answers."""

from collections.abc import Collection, Iterable
from contextlib import suppress

import polars as pl

from workbench.answers.answer import Judgement, Method, answer_for, concerns_of
from workbench.answers.easing import ThenAndNow, Viewpoint
from workbench.answers.label import Label
from workbench.answers.reading import read_labels
from workbench.errors import UsageError, WorkbenchError
from workbench.knowledge.easing import Change
from workbench.knowledge.products import Concern, product_key
from workbench.knowledge.state import Knowledge
from workbench.log.kinds import OnProduct, Record
from workbench.log.ledger import Ledger
from workbench.settings import Settings
from workbench.sources import connect
from workbench.sources.catalog import Catalog
from workbench.sources.queries import Queries, Scope


class Products:
    """It opens the catalog only if a product is asked about, and reads each label once. Make one for each request."""

    def __init__(self, settings: Settings, catalog: Catalog | None = None) -> None:
        self._settings = settings
        self._catalog = catalog
        self._method: Method | None = None
        self._labels: dict[str, Label | None] = {}
        self._names: dict[str, str] = {}
        self._spellings: dict[str, tuple[str, ...]] = {}

    def read(self, barcodes: Iterable[str]) -> None:
        unread = [barcode for barcode in barcodes if barcode not in self._labels]
        if not unread:
            return
        for barcode, found in read_labels(self._opened(), self._settings, unread).items():
            self._labels[barcode] = found.label
            if found.label:
                self._labels[found.label.barcode] = found.label
                self._names[found.label.barcode] = found.product_name or ""
                self._spellings[product_key(found.label.barcode)] = found.spellings

    def label(self, barcode: str) -> Label | None:
        """None if the catalog has no such product."""
        self.read([barcode])
        return self._labels[barcode]

    def in_words(self, barcode: str) -> str:
        """By its name, if it has one and the catalog can be read."""
        with suppress(WorkbenchError):
            self.read([barcode])
        name = self._names.get(barcode)
        return f"“{name}”" if name else f"product {barcode}"

    def marked(self, tags: Collection[str], bound: int) -> pl.DataFrame | None:
        """The best-selling products' labels with one of these claims or categories. None without a catalog."""
        if self._catalog is None and not self._settings.catalog:
            return None
        with self._opened().transaction() as view:
            queries = Queries(view, Scope(self._settings.country))
            barcodes = queries.marked(tags, bound)
            in_order = pl.DataFrame({"barcode": barcodes}, {"barcode": pl.String})
            return in_order.join(queries.labels(barcodes), on="barcode", maintain_order="left")

    def spellings(self, barcode: str) -> tuple[str, ...]:
        """The catalog's rows that differ from this barcode at most in leading zeros."""
        self.read([barcode])
        return self._spellings.get(product_key(barcode), ())

    def concerns(self, label: Label, condition: str, knowledge: Knowledge) -> list[Concern]:
        return concerns_of(label, condition, knowledge, self.judging_by(knowledge))

    def answer(self, barcode: str, condition: str, knowledge: Knowledge) -> Judgement:
        return answer_for(self._label_or_blank(barcode), condition, knowledge, self.judging_by(knowledge))

    def easings(self, barcodes: Iterable[str], before: Knowledge, after: Knowledge) -> list[Change]:
        """Of some products on which people have decided."""
        barcodes = sorted(barcodes)
        self.read(barcodes)
        # A decision can reach a row that has come into the catalog since, under another spelling.
        rows = sorted({row for barcode in barcodes for row in self.spellings(barcode) or [barcode]})
        self.read(rows)
        if not rows:
            return []
        method = self.judging_by(after)
        compared = ThenAndNow(Viewpoint(before, method), Viewpoint(after, method))
        found = []
        for barcode in rows:
            label = self._label_or_blank(barcode)
            for condition in after.rule_book.conditions:
                if compared.eases(label, label, condition):
                    was = self.answer(barcode, condition, before).answer
                    now = self.answer(barcode, condition, after).answer
                    found.append(Change(barcode, condition, was, now, eases=True, about="product"))
        return found

    def has_changed_since(self, act: OnProduct) -> bool:
        label = self.label(act.barcode)
        return label is not None and not label.matches(act.fingerprint)

    def _label_or_blank(self, barcode: str) -> Label:
        """A product that has left the catalog may come back, so what is decided on it is still judged."""
        return self.label(barcode) or Label(barcode)

    def judging_by(self, knowledge: Knowledge) -> Method:
        if self._method is None:
            self._method = Method.of(self._settings, self._opened(), knowledge.base)
        return self._method

    def _opened(self) -> Catalog:
        if self._catalog is None:
            if not self._settings.catalog:
                raise UsageError("A decision on a product is judged by its label.", command="Add --catalog.")
            self._catalog = connect.catalog(self._settings)
        return self._catalog


def barcodes_concerned(ledger: Ledger, records: Iterable[Record]) -> set[str]:
    """Of the products that some lines decide on, undo or approve. The ledger must have those lines."""
    barcodes: set[str] = set()
    for record in records:
        # An approval can be about an undo, which is about a decision.
        decision = ledger.history.about(ledger.history.about(record))
        if isinstance(decision.act, OnProduct):
            barcodes.add(decision.act.barcode)
    return barcodes
