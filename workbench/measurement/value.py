"""The measurement: the sources read once, and the queues at any weight."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from workbench import notices
from workbench.deciding import saving
from workbench.deciding.decision import Decision
from workbench.errors import UsageError
from workbench.knowledge.rules import condition_name
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy
from workbench.log import standing
from workbench.log.ledger import Ledger
from workbench.measurement import judging, naming, order, reading
from workbench.measurement.naming import GAP_QUEUES, QUEUES, TAG_QUEUES, TOTALS
from workbench.measurement.order import Integers, Standings
from workbench.measurement.shelf import Edges, Shelf, distinct, summed
from workbench.settings import Settings, checked_count, checked_weight, resolve
from workbench.sources import connect
from workbench.sources.catalog import Catalog
from workbench.sources.queries import Queries, Scope
from workbench.sources.scans import Scans

PROBLEMS = ("absent", "withheld", "no_ingredients")


@dataclass(frozen=True, eq=False, repr=False)
class Measurement:
    """An immutable reading of the sources. Make one with `workbench.measure`.

    docs/api.md lists the members that a program can rely on. Analysis reads the others, and they may change.
    """

    settings: Settings
    scans: Scans
    # For what only decorates a row, and for a refresh. No number of this measurement is read from it again.
    catalog: Catalog
    # `tag, products, seed, live, ingredient, ignored`, for every stored tag.
    totals: pl.DataFrame
    shelf: Shelf
    ledger: Ledger
    source_warnings: tuple[str, ...]
    # Apart, since a refresh replaces them.
    scan_warnings: tuple[str, ...]

    @property
    def weight(self) -> float:
        """The configured weight, which a call uses unless it is given another."""
        return self.settings.weight

    @property
    def condition(self) -> str | None:
        return condition_name(self.settings.condition) if self.settings.condition else None

    @property
    def conditions(self) -> tuple[str, ...]:
        return self.knowledge.rule_book.conditions

    @property
    def default_queues(self) -> tuple[str, ...]:
        return GAP_QUEUES if self.knowledge.base.entries else ("all",)

    @property
    def demo(self) -> bool:
        return self.settings.demo

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.scan_warnings + self.source_warnings

    def queue(self, name: str, weight: float | None = None, limit: int | None = 50) -> pl.DataFrame:
        """`rank, tag, products, seed, live, score`, and `only_gap` if there is a shelf. No query is made.

        While proposals wait, `proposed` marks their rows. The queue `products` has `rank, barcode, live, problem`.
        A limit of None gives every row.
        """
        weight, limit = self.weight_or(weight), None if limit is None else checked_count("limit", limit)
        if name == "products":
            rows = self.lookups.filter(pl.col("bucket").is_in(PROBLEMS)).select("barcode", "live", problem="bucket")
            rows = rows.sort("live", "barcode", descending=[True, False]).with_row_index("rank", 1)
            return rows.cast({"rank": pl.Int64}).slice(0, limit)
        rows = self.standings(name, QUEUES).top(weight, limit)
        rows = self.with_only_gap(rows, weight) if name != "all" and self.shelf.stock else rows
        if name == "all" or not self.ledger.history.waiting:
            return rows
        return rows.with_columns(proposed=naming.among(list(self.proposed), pl.col("tag")))

    def for_condition(self, condition: str | None) -> "Measurement":
        """The same reading, scored for one condition, or for any with None."""
        self.knowledge.conditions(condition)
        return replace(self, settings=replace(self.settings, condition=condition))

    def refresh(self) -> "Measurement":
        """Read the counter and the decision log again. The seed totals are kept."""
        with notices.collected() as warnings:
            scans = connect.scans(self.settings)
        with self.catalog.transaction() as view:
            totals, shelf = reading.refresh(Queries(view, self.scope), scans, self.totals, self.shelf, self.implied_by)
        totals = naming.named(totals, self.knowledge.taxonomy)
        fresh = replace(self, scans=scans, totals=totals, shelf=shelf, scan_warnings=tuple(warnings))
        return fresh.under(self.ledger.caught_up())

    def decide(self, decision: Decision) -> "Measurement":
        """Save a decision to the log, and return the measurement that follows from it. No query is made."""
        return self.under(saving.save(self.ledger, self.settings, saving.deciding(decision)).ledger)

    def undo(self, decision_id: str | None = None) -> "Measurement":
        """Take back a decision, by default this curator's latest."""
        return self.under(saving.save(self.ledger, self.settings, saving.undoing(decision_id)).ledger)

    def under(self, ledger: Ledger) -> "Measurement":
        """The same reading under other decisions or other files."""
        if ledger is self.ledger:
            return self
        taxonomy = ledger.knowledge.taxonomy
        if taxonomy.files is self.knowledge.base:
            renamed = naming.among(list(taxonomy.differing(self.knowledge.taxonomy)), pl.col("tag"))
            return replace(self, ledger=ledger, totals=naming.renamed(self.totals, taxonomy, renamed))
        shelf = self.shelf.counting(self.totals["tag"], taxonomy.files) if self.implied_by else self.shelf
        return replace(self, ledger=ledger, totals=naming.named(self.totals, taxonomy), shelf=shelf)

    @property
    def knowledge(self) -> Knowledge:
        return self.ledger.knowledge

    @property
    def implied_by(self) -> Taxonomy | None:
        """Whose ancestors count for nothing, with --drop-implied."""
        return self.knowledge.base if self.settings.drop_implied and self.knowledge.base.entries else None

    @cached_property
    def scope(self) -> Scope:
        return reading.scope_of(self.settings, self.implied_by)

    def weight_or(self, given: float | None) -> float:
        return self.weight if given is None else checked_weight(given)

    def need_taxonomy(self) -> None:
        if not self.knowledge.base.entries:
            raise UsageError("Without a taxonomy no tag can be named. Add --taxonomy, or use the queue 'all'.")

    @cached_property
    def tags(self) -> pl.DataFrame:
        """The totals, in their order, with each tag's `row`, and its `queue` if it is a gap."""
        return naming.queued(self.totals, self.knowledge.rule_book, self.condition)

    def standings(self, queue: str, allowed: Sequence[str] = TAG_QUEUES) -> Standings:
        """A queue's rows, without the deferred ones."""
        if queue not in allowed:
            raise UsageError(f"The queue must be {' or '.join(allowed)}, but is {queue!r}.")
        if queue not in self._standings:
            rows = self.totals.select("tag", *TOTALS)
            if queue != "all":
                self.need_taxonomy()
                rows = naming.rows(self.tags, queue).filter(~naming.among(self.ledger.hidden(), pl.col("tag")))
            self._standings[queue] = Standings(rows.filter(pl.col("products") > 0))
        return self._standings[queue]

    def rows_of(self, queue: str, rows: pl.Series) -> Integers:
        """For each stored tag, where its queue row is among `rows`, or -1."""
        key = pl.col("tag") if queue == "all" else pl.when(pl.col("queue") == queue).then("row")
        return naming.places(self.tags.select(key).to_series(), rows)

    def with_live_of(self, month: str, queue: str) -> pl.DataFrame:
        """A queue's rows, with the lookups of one month alone: `before` or `now`."""
        rows, rack = self.standings(queue).rows, self.shelf.looked_up
        product, row = rack.counted[0], self.rows_of(queue, rows["tag"])[rack.counted[1]]
        live = summed(row[row >= 0], rack.products[month].to_numpy()[product[row >= 0]], rows.height)
        return rows.with_columns(live=pl.Series(live))

    def spellings(self, row: str) -> list[str]:
        """The stored tags behind a queue row."""
        return self.tags.filter((pl.col("row") == row) & (pl.col("products") > 0))["tag"].sort().to_list()

    @cached_property
    def gaps(self) -> pl.DataFrame:
        """Every gap, deferred or not: its `tag` and its `queue`."""
        return pl.concat(naming.rows(self.tags, queue).select("tag", queue=pl.lit(queue)) for queue in GAP_QUEUES)

    @cached_property
    def proposed(self) -> set[str]:
        """The rows that a waiting proposal would decide."""
        return self.ledger.proposed_rows(self.condition)

    def judged(self, conditions: Sequence[str | None]) -> list[judging.Judgement]:
        """The looked-up products that are served. One pass does every condition, so they are all kept."""
        if not self._judgements.keys() >= set(conditions):
            rack, names = self.shelf.looked_up, list({None, *self.conditions, *conditions})
            found = judging.judge(self.totals, self.knowledge.rule_book, rack.counted, rack.products.height, names)
            self._judgements.update(zip(names, found, strict=True))
        return [self._judgements[name] for name in conditions]

    def gaps_among(self, edges: Edges) -> Edges:
        """Each product's row beside each of its gaps that matter, once, however many spellings of one it stores."""
        product, gap = edges[0], self._gap_of[edges[1]]
        kept = gap >= 0
        if self.settings.avoid_settles and self.condition:
            count = int(product.max(initial=-1)) + 1
            kept &= ~judging.judge(self.totals, self.knowledge.rule_book, edges, count, [self.condition])[0].avoid[
                product
            ]
        return distinct(product[kept], gap[kept])

    @cached_property
    def shelf_gaps(self) -> Edges:
        return self.gaps_among(self.shelf.edges)

    def only_gap(self, rows: pl.Series) -> tuple[Integers, Integers]:
        """For each row, the seed and the live of the products whose only gap it is."""
        seed, live = np.array([self._alone.get(row, (0, 0)) for row in rows.to_list()], np.int64).reshape(-1, 2).T
        return seed, live

    def with_only_gap(self, rows: pl.DataFrame, weight: float) -> pl.DataFrame:
        return rows.hstack([pl.Series("only_gap", order.scores(*self.only_gap(rows["tag"]), weight))])

    @cached_property
    def buckets(self) -> pl.Series:
        """The coverage bucket of each served, looked-up product."""
        return pl.Series(judging.SERVED).gather(self.judged([self.condition])[0].buckets(self.settings.avoid_settles))

    @cached_property
    def lookups(self) -> pl.DataFrame:
        """Each looked-up product with its coverage `bucket`."""
        matches = self.shelf.matches
        return matches.with_columns(
            bucket=matches["problem"].scatter(matches["problem"].is_null().arg_true(), self.buckets)
        )

    @cached_property
    def _standings(self) -> dict[str, Standings]:
        return {}

    @cached_property
    def _judgements(self) -> dict[str | None, judging.Judgement]:
        return {}

    @cached_property
    def _gap_of(self) -> Integers:
        """For each stored tag, its place in `gaps`, or -1."""
        unnamed = (self.tags["queue"] == "unnamed").fill_null(False).to_numpy()
        unscored = self.rows_of("unscored", self.gaps["tag"].slice(int(unnamed.sum())))
        return np.where(unnamed, unnamed.cumsum() - 1, np.where(unscored < 0, -1, unscored + unnamed.sum()))

    @cached_property
    def _alone(self) -> dict[str, tuple[int, int]]:
        product, gap = self.shelf_gaps
        alone = np.bincount(product)[product] == 1
        products = self.shelf.products.select("seed", "live")[product[alone]].with_columns(
            tag=self.gaps["tag"].gather(gap[alone])
        )
        return {tag: (seed, live) for tag, seed, live in products.group_by("tag").sum().iter_rows()}

    def __repr__(self) -> str:
        return "Measurement()"

    def __getstate__(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self)}


def measure(*, shelf: bool = False, **settings: Any) -> Measurement:
    """Read the sources once. The keywords are the settings: `catalog`, `scans`, `taxonomy`, `rules` and so on.

    `shelf=True` also reads the products with the highest seeds, which the plan and `only_gap` need.
    """
    chosen = resolve(**settings)
    catalog = connect.catalog(chosen)
    with notices.collected() as warnings:
        ledger = standing.load(chosen)
    with notices.collected() as scan_warnings:
        scans = connect.scans(chosen)
    with notices.collected() as more:
        totals, found = reading.read(catalog, scans, chosen, ledger.knowledge.base, shelf)
    totals = naming.named(totals, ledger.knowledge.taxonomy)
    measurement = Measurement(chosen, scans, catalog, totals, found, ledger, (*warnings, *more), tuple(scan_warnings))
    return measurement.for_condition(chosen.condition)
