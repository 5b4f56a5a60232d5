"""What lies inside a measurement, with everything that is worked out from it on first use."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import polars as pl

from workbench.errors import UsageError
from workbench.knowledge.rules import condition_name
from workbench.knowledge.state import Knowledge
from workbench.measurement import order, reading
from workbench.measurement.gaps import ProductGaps
from workbench.measurement.naming import TAG_QUEUES, Naming
from workbench.measurement.reading import Reading
from workbench.measurement.shelf import Shelf
from workbench.settings import Settings, checked_weight

_NO_SHELF = "This needs the shelf. Measure with workbench.measure(..., shelf=True)."


@dataclass(frozen=True, eq=False)
class Measured:
    """A reading under one state of knowledge and one condition. The package's own modules work on this."""

    settings: Settings
    reading: Reading
    knowledge: Knowledge
    warnings: tuple[str, ...] = ()
    # Apart, since a refresh replaces them.
    scan_warnings: tuple[str, ...] = ()

    @cached_property
    def condition(self) -> str | None:
        return condition_name(self.settings.condition) if self.settings.condition else None

    @cached_property
    def naming(self) -> Naming:
        return Naming(self.reading.totals, self.knowledge, self.condition)

    @cached_property
    def gaps(self) -> ProductGaps:
        return ProductGaps(self.shelf, self.naming)

    @property
    def shelf(self) -> Shelf:
        if self.reading.shelf is None:
            raise UsageError(_NO_SHELF)
        return self.reading.shelf

    @property
    def seeds(self) -> pl.DataFrame:
        self.need_shelf()
        assert self.reading.seeds is not None
        return self.reading.seeds

    @cached_property
    def with_tags(self) -> "Measured":
        """With the looked-up products' tags. If there is no shelf, they are read now, once."""
        return self if self.reading.shelf else replace(self, reading=reading.with_looked_up_tags(self.reading))

    @cached_property
    def lookups(self) -> pl.DataFrame:
        """Each looked-up product with its coverage `bucket`."""
        if self.reading.shelf is None:
            return self.with_tags.lookups
        buckets = self.shelf.looked_up.products.select("barcode", bucket=self.gaps.buckets)
        products = self.reading.looked_up.join(buckets, on="barcode", how="left", maintain_order="left")
        return products.with_columns(bucket=pl.coalesce("problem", "bucket"))

    def weight(self, given: float | None) -> float:
        return self.settings.weight if given is None else checked_weight(given)

    def standings(self, queue: str, allowed: Sequence[str] = TAG_QUEUES) -> order.Standings:
        if queue not in allowed:
            raise UsageError(f"The queue must be {' or '.join(allowed)}, but is {queue!r}.")
        if queue != "all":
            self.need_taxonomy()
        return self.naming.standings(queue)

    def need_taxonomy(self) -> None:
        if not self.knowledge.base.entries:
            raise UsageError("Without a taxonomy no tag can be named. Add --taxonomy, or use the queue 'all'.")

    def need_shelf(self) -> None:
        if self.reading.seeds is None:
            raise UsageError(_NO_SHELF)

    def under(self, condition: str | None) -> "Measured":
        known = self.knowledge.rule_book.conditions
        if condition and known and condition_name(condition) not in known:
            raise UsageError(f"No rule is about the condition {condition!r}. The rules know {', '.join(known)}.")
        return replace(self, settings=replace(self.settings, condition=condition))

    def knowing(self, knowledge: Knowledge) -> "Measured":
        return replace(self, knowledge=knowledge)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}
