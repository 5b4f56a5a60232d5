"""The measurement: the sources read once, and the queues at any weight."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from workbench import notices
from workbench.answers.answer import Method
from workbench.answers.bulk.tags import named, renamed
from workbench.answers.counting import Counting
from workbench.answers.label import Label
from workbench.deciding.decision import Decision, request_for
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, Request, TakeBack
from workbench.deciding.submit import submit
from workbench.errors import UsageError
from workbench.knowledge.rules import condition_name
from workbench.knowledge.state import Knowledge
from workbench.log import loading
from workbench.log.ledger import Ledger
from workbench.measurement import coarse, doubt_queue, naming, order, reading
from workbench.measurement.judging import SERVED, JudgedRack
from workbench.measurement.naming import GAP_QUEUES, QUEUES, TAG_QUEUES, TOTALS
from workbench.measurement.open_gaps import OpenGaps
from workbench.measurement.order import Integers, Standings
from workbench.measurement.shelf import Edges, KeptLabels, Rack, Shelf, distinct, summed
from workbench.settings import Settings, checked_count, checked_weight, resolve
from workbench.sources import connect
from workbench.sources.catalog import Catalog
from workbench.sources.queries import Scope
from workbench.sources.scans import Scans

PROBLEMS = ("absent", "withheld", "no_ingredients")


@dataclass(frozen=True, eq=False, repr=False)
class Measurement:
    """An immutable reading of the sources. Make one with `workbench.measure`.

    docs/api.md lists the members that a program can rely on. Analysis reads the others, and they may change.
    """

    settings: Settings
    scans: Scans
    # For a refresh, for what only decorates a row, and for labels that were not read at once.
    catalog: Catalog
    counting: Counting
    # `tag, products, seed, live, spellings`, and what `named` adds, for every tag that counts or is on the shelf.
    totals: pl.DataFrame
    shelf: Shelf
    ledger: Ledger
    source_warnings: tuple[str, ...]
    # Apart, since a refresh replaces them.
    scan_warnings: tuple[str, ...]
    # The racks as they have been judged. They are the same for every condition, and go with it to a kernel.
    judged: dict[KeptLabels, JudgedRack] = field(default_factory=dict)
    # Whether its figures are fit to be saved: see `for_saving`.
    rounds_lookups: bool = False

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

        While proposals wait, `proposed` marks their rows. The queue `products` has `rank, barcode, live, problem`,
        and `doubts` has `rank, barcode, product_name, condition, kind, detail, answer, seed, live, score`; it reads the
        labels, if nothing has yet. A limit of None gives every row.
        """
        weight = self.weight_or(weight)
        if limit is not None:
            limit = checked_count("limit", limit)
        if name == "products":
            rows = self.lookups.filter(pl.col("bucket").is_in(PROBLEMS)).select("barcode", "live", problem="bucket")
            rows = rows.sort("live", "barcode", descending=[True, False]).with_row_index("rank", 1)
            return rows.cast({"rank": pl.Int64}).slice(0, limit)
        if name == "doubts":
            self.need_taxonomy()
            return doubt_queue.in_words(self._ranked_doubts(weight).slice(0, limit), self.racks)
        rows = self.standings(name, QUEUES).top(weight, limit)
        if name == "all":
            return rows
        if self.shelf.stock:
            rows = self.with_only_gap(rows, weight)
        if self.ledger.history.waiting:
            rows = rows.with_columns(proposed=naming.among(list(self.proposed), pl.col("tag")))
        return rows

    def open_doubts(self, weight: float | None = None) -> pl.DataFrame:
        """Every row of the queue `doubts`, without the words, which take far longer."""
        return self._ranked_doubts(self.weight_or(weight)).select(doubt_queue.COLUMNS)

    def _ranked_doubts(self, weight: float) -> pl.DataFrame:
        conditions = [self.condition] if self.condition else self.conditions
        return doubt_queue.ranked(self.racks, conditions, weight)

    def label(self, barcode: str) -> Label | None:
        """That of a product on the shelf, by the catalog's spelling."""
        for judged in self.racks:
            product = judged.rack.products["barcode"].index_of(barcode)
            if product is not None:
                return judged.kept_labels.read().label(product)
        return None

    def for_condition(self, condition: str | None) -> "Measurement":
        """The same reading, scored for one condition, or for any with None."""
        self.knowledge.conditions(condition)
        return self.scored_for(condition)

    def scored_for(self, condition: str | None) -> "Measurement":
        """Like `for_condition`, but the condition may be a new one, with no verdict yet."""
        return replace(self, settings=replace(self.settings, condition=condition))

    def for_saving(self) -> "Measurement":
        """The same reading for a report or a notebook: no row, and no figure made from one, gives a product's count.

        Its queues have a column `rounded`, which marks the rows that rest on one or two products.
        """
        if self.rounds_lookups:
            return self
        return replace(self, rounds_lookups=True)

    def exact(self) -> "Measurement":
        """The same reading with no lookups rounded."""
        if self.rounds_lookups:
            return self._exact
        return self

    def subtotals(self, lookups: Integers, products: Integers) -> Integers:
        """Totals of lookups, each of so many products, as this measurement may show them."""
        if self.rounds_lookups:
            return coarse.subtotals(lookups, products)
        return lookups

    def refresh(self) -> "Measurement":
        """Read the counter and the decision log again. The seed totals are kept."""
        with notices.collected() as warnings:
            scans = connect.scans(self.settings)
        totals, shelf = reading.refresh(
            self.catalog, self.scope, scans, self.totals, self.shelf, self.counting, self.knowledge.base
        )
        totals = named(totals, self.knowledge.taxonomy)
        fresh = replace(self, scans=scans, totals=totals, shelf=shelf, scan_warnings=tuple(warnings), judged={})
        return fresh.under(self.ledger.caught_up())

    def decide(self, decision: Decision | Sequence[Decision]) -> "Measurement":
        """Save a decision, or several as one batch, and return the measurement that follows. No total is read again."""
        return self._after(request_for(decision))

    def undo(self, decision_id: str | None = None) -> "Measurement":
        """Take back a decision, by default this curator's latest."""
        return self._after(TakeBack(decision_id))

    def _after(self, request: Request) -> "Measurement":
        products = Products(self.settings, self.catalog)
        return self.under(submit(request, self.ledger, Curator.of(self.settings), products, save=True).ledger)

    def under(self, ledger: Ledger) -> "Measurement":
        """The same reading under other decisions or other files."""
        if ledger is self.ledger:
            return self
        barcodes = ledger.only_products_since(self.ledger)
        if barcodes is not None:
            racks = {
                labels: rack.after_deciding_on(barcodes, ledger.knowledge)
                for labels, rack in self.judged.copy().items()
            }
            return replace(self, ledger=ledger, judged=racks)
        taxonomy = ledger.knowledge.taxonomy
        if taxonomy.files is self.knowledge.base:
            totals = renamed(self.totals, taxonomy, self.knowledge.taxonomy)
            return replace(self, ledger=ledger, totals=totals, judged={})
        shelf = self.shelf
        if self.counting.drops_ancestors:
            shelf = shelf.recounted(self.totals["tag"], self.counting, taxonomy.files)
        return replace(self, ledger=ledger, totals=named(self.totals, taxonomy), shelf=shelf, judged={})

    @property
    def knowledge(self) -> Knowledge:
        return self.ledger.knowledge

    @property
    def method(self) -> Method:
        return Method(self.counting, self.settings.read_labels)

    @property
    def scope(self) -> Scope:
        return Scope(self.settings.country)

    def weight_or(self, given: float | None) -> float:
        return self.weight if given is None else checked_weight(given)

    def need_taxonomy(self) -> None:
        if not self.knowledge.base.entries:
            raise UsageError(
                "Without a taxonomy no tag can be named.", command="Add --taxonomy, or use the queue 'all'."
            )

    @cached_property
    def tags(self) -> pl.DataFrame:
        """The totals with each tag's `row`, and its `queue` if it is a gap; then the ingredients of split words."""
        return naming.queued(self.totals, self.knowledge, self.condition)

    def standings(self, queue: str, allowed: Sequence[str] = TAG_QUEUES) -> Standings:
        """A queue's rows, without the deferred ones."""
        if queue not in allowed:
            raise UsageError(f"The queue must be {' or '.join(allowed)}, but is {queue!r}.")
        if queue not in self._standings:
            rows = self.totals.select("tag", *TOTALS)
            if queue != "all":
                self.need_taxonomy()
                rows = naming.rows(self.tags, queue).filter(~naming.among(self.ledger.hidden(), pl.col("tag")))
            rows = rows.filter(pl.col("products") > 0)
            if self.rounds_lookups:
                rows = coarse.rows(rows, self._distinct_products(queue, rows))
            self._standings[queue] = Standings(rows)
        return self._standings[queue]

    def carrying(self, queue: str, rows: pl.Series) -> Edges:
        """Each looked-up product beside the place, among `rows`, of each queue row to which it gives its lookups."""
        product, line = self.shelf.looked_up.counted
        if queue != "all":
            product, line = self._to_lines((product, line))
        # The looked-up products have few of a large catalog's tags, so only those are searched for.
        lines = np.flatnonzero(np.bincount(line, minlength=self.tags.height))
        row_of_line = np.full(self.tags.height, -1)
        row_of_line[lines] = naming.places(naming.row_in(queue, self.tags[lines]), rows)
        row = row_of_line[line]
        return product[row >= 0], row[row >= 0]

    def with_live_of(self, month: str, queue: str) -> pl.DataFrame:
        """A queue's rows, with the lookups of one month alone: `before` or `now`."""
        rows = self.standings(queue).rows
        product, row = self.carrying(queue, rows["tag"])
        live = summed(row, self.shelf.looked_up.products[month].to_numpy()[product], rows.height)
        return rows.with_columns(live=pl.Series(live))

    def spellings(self, row: str) -> list[str]:
        """The tags behind a queue row."""
        return self.tags.filter((pl.col("row") == row) & (pl.col("products") > 0))["tag"].sort().to_list()

    @cached_property
    def gaps(self) -> pl.DataFrame:
        """Every gap, deferred or not: its `tag` and its `queue`."""
        return pl.concat(naming.rows(self.tags, queue).select("tag", queue=pl.lit(queue)) for queue in GAP_QUEUES)

    @cached_property
    def proposed(self) -> set[str]:
        """The rows that a waiting proposal would decide."""
        return self.ledger.proposed_rows(self.condition)

    @property
    def looked_up(self) -> JudgedRack:
        """The looked-up products that are served."""
        return self._judged(self.shelf.looked_up, self.shelf.looked_up_labels)

    @property
    def others(self) -> JudgedRack:
        """The rest of the shelf."""
        return self._judged(self.shelf.others, self.shelf.other_labels)

    @property
    def racks(self) -> list[JudgedRack]:
        """All of the shelf that was measured."""
        if self.shelf.stock:
            return [self.looked_up, self.others]
        return [self.looked_up]

    @cached_property
    def looked_up_gaps(self) -> Edges:
        """Each product's row beside each gap of its tags, once, however many spellings of one it stores."""
        return self._gaps_among(self.shelf.looked_up.counted)

    @cached_property
    def open_gaps(self) -> OpenGaps:
        """Those of the whole shelf that keep a product open."""
        by_tags = self._gaps_among(self.shelf.edges)
        return OpenGaps(self.racks, by_tags, self.gaps, self.knowledge, self.condition, self.settings.avoid_settles)

    def only_gap(self, rows: pl.Series) -> tuple[Integers, Integers]:
        """For each row, the seed and the live of the open products that closing it would answer."""
        alone = self._alone.filter(pl.col("tag").is_in(rows.implode()))
        held = self.open_gaps.held_by_a_doubt(alone["product"].to_numpy())
        alone = alone.filter(~np.isin(alone["product"].to_numpy(), held))
        totals = alone.group_by("tag").agg(pl.sum("seed", "live"), products=pl.len())
        totals = rows.to_frame("tag").join(totals, on="tag", how="left", maintain_order="left").fill_null(0)
        return totals["seed"].to_numpy(), self.subtotals(totals["live"].to_numpy(), totals["products"].to_numpy())

    def with_only_gap(self, rows: pl.DataFrame, weight: float) -> pl.DataFrame:
        return rows.hstack([pl.Series("only_gap", order.scores(*self.only_gap(rows["tag"]), weight))])

    @cached_property
    def buckets(self) -> pl.Series:
        """The coverage bucket of each served, looked-up product."""
        return pl.Series(SERVED).gather(self.looked_up.buckets(self.condition, self.settings.avoid_settles))

    @cached_property
    def lookups(self) -> pl.DataFrame:
        """Each looked-up product with its coverage `bucket`."""
        problems = self.shelf.matches["problem"]
        return self.shelf.matches.with_columns(bucket=problems.scatter(problems.is_null().arg_true(), self.buckets))

    @cached_property
    def plans(self) -> dict[Hashable, Any]:
        """Those that have been made from this very measurement."""
        return {}

    @cached_property
    def _exact(self) -> "Measurement":
        return replace(self, rounds_lookups=False)

    def _distinct_products(self, queue: str, rows: pl.DataFrame) -> Integers:
        """An ingredient's row counts a product once for each spelling. For the looked-up products, we can tell."""
        products: Integers = rows["products"].to_numpy()
        if queue != "unscored":
            return products
        product, row = self.carrying(queue, rows["tag"])
        _, distinct_row = distinct(product, row)
        return products - np.bincount(row, minlength=rows.height) + np.bincount(distinct_row, minlength=rows.height)

    @cached_property
    def _standings(self) -> dict[str, Standings]:
        return {}

    def _judged(self, rack: Rack, labels: KeptLabels) -> JudgedRack:
        if labels not in self.judged:
            self.judged[labels] = JudgedRack(rack, labels, self.totals, self.knowledge, self.method)
        return self.judged[labels]

    def _to_lines(self, edges: Edges) -> Edges:
        further = self.tags["stored"].slice(self.totals.height).cast(pl.Int64).to_numpy()
        return naming.to_lines(*edges, further, self.totals.height)

    def _gaps_among(self, edges: Edges) -> Edges:
        product, line = self._to_lines(edges)
        gap = self._gap_of_lines[line]
        return distinct(product[gap >= 0], gap[gap >= 0])

    @cached_property
    def _gap_of_lines(self) -> Integers:
        """For each line of `tags`, its place in `gaps`, or -1. The unnamed come first there, in the same order."""
        unnamed = (self.tags["queue"] == "unnamed").arg_true().to_numpy()
        gaps = naming.places(naming.row_in("unscored", self.tags), self.gaps["tag"].slice(len(unnamed)))
        gaps = np.where(gaps >= 0, gaps + len(unnamed), -1)
        gaps[unnamed] = np.arange(len(unnamed))
        return gaps

    @cached_property
    def _alone(self) -> pl.DataFrame:
        """`seed, live, product, tag` of the open products that have one gap."""
        product, gap = self.open_gaps.edges
        alone = np.bincount(product)[product] == 1
        demand: pl.DataFrame = self.shelf.products.select("seed", "live")[product[alone]]
        return demand.with_columns(product=pl.Series(product[alone]), tag=self.gaps["tag"].gather(gap[alone]))

    def __repr__(self) -> str:
        return "Measurement()"

    def __getstate__(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self)}


def measure(*, shelf: bool = False, labels: bool = False, **settings: Any) -> Measurement:
    """Read the sources once. The keywords are the settings: `catalog`, `scans`, `taxonomy`, `rules` and so on.

    `shelf=True` also reads the products with the highest seeds, which the plan and `only_gap` need.
    `labels=True` reads the products' labels at the same moment. Otherwise they are read when an answer is first needed.
    """
    chosen = resolve(**settings)
    catalog = connect.catalog(chosen)
    with notices.collected() as warnings:
        ledger = loading.load(chosen)
    with notices.collected() as scan_warnings:
        scans = connect.scans(chosen)
    return measured(chosen, catalog, scans, ledger, shelf, labels, warnings, scan_warnings)


def measured(
    settings: Settings,
    catalog: Catalog,
    scans: Scans,
    ledger: Ledger,
    shelf: bool = False,
    labels: bool = False,
    warnings: Sequence[str] = (),
    scan_warnings: Sequence[str] = (),
) -> Measurement:
    """For a caller that has already read the counter and the knowledge, and was given these warnings."""
    with notices.collected() as more:
        totals, found, counting = reading.read(catalog, scans, settings, ledger.knowledge.base, shelf, labels)
    totals = named(totals, ledger.knowledge.taxonomy, keep=True)
    measurement = Measurement(
        settings, scans, catalog, counting, totals, found, ledger, (*warnings, *more), tuple(scan_warnings)
    )
    return measurement.for_condition(settings.condition)
