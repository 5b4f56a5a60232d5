"""A curator knows a product by its name, where the log and the queues know its barcode."""

from collections.abc import Iterable
from functools import cached_property

import polars as pl

from workbench import barcodes
from workbench.answers.reading import read_labels
from workbench.desk import searching
from workbench.errors import WorkbenchError
from workbench.log.kinds import Control, OnProduct, Record, Undo
from workbench.log.ledger import Ledger
from workbench.measurement.value import Measurement
from workbench.wording.about_acts import in_names


class ProductNames:
    """It asks the catalog for each name once. A refresh makes a new one."""

    def __init__(self, measurement: Measurement) -> None:
        self._catalog, self._settings = measurement.catalog, measurement.settings
        self._shelf = [rack.kept_labels for rack in measurement.racks]
        self._names: dict[str, str] = {}

    def read(self, wanted: Iterable[str]) -> None:
        """Many in one query. While the catalog is down, their barcodes stand in for them."""
        unread = [each for each in wanted if each not in self._names and barcodes.is_valid(each)]
        if not unread:
            return
        try:
            found = read_labels(self._catalog, self._settings, unread)
        except WorkbenchError:
            self._names |= {barcode: barcode for barcode in unread}
        else:
            self._names |= {barcode: each.product_name or barcode for barcode, each in found.items()}

    def read_for(self, records: Iterable[Record]) -> None:
        self.read(each.act.barcode for each in records if isinstance(each.act, OnProduct))

    def of(self, barcode: str) -> str:
        self.read([barcode])
        return self._names.get(barcode, barcode)

    def search(self, text: str) -> pl.DataFrame:
        """`barcode, product_name` of the shelf's products whose name has these words. The looked-up ones lead."""
        found = self._searchable.filter(searching.holds_words(pl.col("folded"), text))
        return found.select("barcode", "product_name")

    def said(self, ledger: Ledger, record: Record) -> str:
        """A line of the log, in words."""
        if not isinstance(record.act, Control):
            return in_names(record.act, ledger.knowledge.taxonomy, self.of)
        decision = ledger.history.about(record)
        if decision is record:
            return "A decision that is no longer in the log"
        if isinstance(record.act, Undo):
            return f"Take back: {self.said(ledger, decision)}"
        return self.said(ledger, decision)

    @cached_property
    def _searchable(self) -> pl.DataFrame:
        rows = pl.concat(labels.read().rows.select("barcode", "product_name") for labels in self._shelf)
        return rows.drop_nulls().with_columns(folded=searching.folded(pl.col("product_name")))
