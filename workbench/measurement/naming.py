"""What each stored tag is under one state of knowledge, and the queues that follow from that."""

from functools import cached_property

import numpy as np
import polars as pl

from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy
from workbench.measurement.order import Integers, Standings
from workbench.tags import ANY_LANGUAGE, PREFIX

GAP_QUEUES = ("unnamed", "unscored")
TAG_QUEUES = ("all", *GAP_QUEUES)
QUEUES = (*TAG_QUEUES, "products")
TOTALS = ("products", "seed", "live")


class Naming:
    def __init__(self, totals: pl.DataFrame, knowledge: Knowledge, condition: str | None) -> None:
        self._totals = totals
        self._knowledge = knowledge
        self._condition = condition
        self._standings: dict[str, Standings] = {}

    @cached_property
    def tags(self) -> pl.DataFrame:
        """The totals, in their order, with each tag's `ingredient`, and its `queue` and `row` there if it is a gap."""
        taxonomy = self._knowledge.taxonomy
        tag, ingredient = pl.col("tag"), pl.col("ingredient")
        scored = list(self._knowledge.rule_book.scored(self._condition))
        queue = (
            pl.when(ingredient.is_not_null())
            .then(pl.when(~ingredient.is_in(pl.Series(scored, dtype=pl.String).implode())).then(pl.lit("unscored")))
            .when(~tag.is_in(pl.Series(list(taxonomy.ignored), dtype=pl.String).implode()))
            .then(pl.lit("unnamed"))
        )
        named = self._totals.with_columns(ingredient=_identified(self._totals["tag"], taxonomy))
        return named.with_columns(queue=queue, row=pl.coalesce(ingredient, tag))

    def standings(self, queue: str) -> Standings:
        """A queue's rows, without the deferred ones."""
        if queue not in self._standings:
            rows = self._totals if queue == "all" else self._rows(queue)
            if queue != "all" and (hidden := self._knowledge.hidden()):
                rows = rows.filter(~pl.col("tag").is_in(list(hidden)))
            self._standings[queue] = Standings(rows.filter(pl.col("products") > 0))
        return self._standings[queue]

    def rows_of(self, queue: str, rows: pl.Series) -> Integers:
        """For each stored tag, where its queue row is among `rows`, or -1."""
        if queue == "all":
            keys = self._totals["tag"]
        else:
            keys = self.tags.select(pl.when(pl.col("queue") == queue).then("row")).to_series()
        places = rows.to_frame("key").with_row_index("place")
        found = keys.to_frame("key").join(places, on="key", how="left", maintain_order="left")
        return found["place"].cast(pl.Int64).fill_null(-1).to_numpy()

    @cached_property
    def gaps(self) -> pl.DataFrame:
        """Every gap, deferred or not: its `tag` and its `queue`."""
        return pl.concat(self._rows(queue).select("tag", queue=pl.lit(queue)) for queue in GAP_QUEUES)

    @cached_property
    def gap_of(self) -> Integers:
        """For each stored tag, its place in `gaps`, or -1."""
        unnamed = (self.tags["queue"] == "unnamed").fill_null(False).to_numpy()
        unscored = self.rows_of("unscored", self.gaps["tag"].slice(int(unnamed.sum())))
        return np.where(unnamed, unnamed.cumsum() - 1, np.where(unscored < 0, -1, unscored + unnamed.sum()))

    def spellings(self, row: str) -> list[str]:
        """The stored tags behind a queue row."""
        return self.tags.filter((pl.col("row") == row) & (pl.col("products") > 0))["tag"].sort().to_list()

    def _rows(self, queue: str) -> pl.DataFrame:
        rows = self.tags.filter(pl.col("queue") == queue).select(pl.col("row").alias("tag"), *TOTALS)
        return rows.group_by("tag", maintain_order=True).sum() if queue == "unscored" else rows


def _identified(tags: pl.Series, taxonomy: Taxonomy) -> pl.Series:
    """`Taxonomy.identify` for a column. Only the few tags that could be named are put to it."""
    everywhere = [tag.partition(":")[2] for tag in taxonomy.names if tag.startswith(f"{ANY_LANGUAGE}:")]
    possible = tags.is_in(pl.Series([*taxonomy.decided, *taxonomy.entries, *taxonomy.names], dtype=pl.String).implode())
    if everywhere:
        possible |= tags.str.replace(f"^{PREFIX}:", "").is_in(everywhere)
    places = possible.arg_true()
    found = pl.Series([taxonomy.identify(tag) for tag in tags.gather(places)], dtype=pl.String)
    spread = pl.Series(np.where(possible.to_numpy(), possible.to_numpy().cumsum() - 1, len(found)))
    return found.append(pl.Series([None], dtype=pl.String)).gather(spread)
