"""What `contents.py` does for one product's tags, for many products and conditions at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from workbench.answers.bulk.columns import INGREDIENT, MEANINGS, Flags, LabelColumn, Links, Mark, Marks, Places
from workbench.answers.bulk.lists import TagLists
from workbench.answers.counting import Counting
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.verdicts import RuleBook
from workbench.language.tags import ANY_LANGUAGE, PREFIX


@dataclass(frozen=True, eq=False)
class TagMeanings:
    """For some distinct tags, each known by its place."""

    tags: pl.Series
    # Both are `term, ingredient`.
    contained: pl.DataFrame
    warned_of: pl.DataFrame
    unnamed: Flags

    @classmethod
    def of(cls, named: pl.DataFrame, taxonomy: Taxonomy) -> "TagMeanings":
        """From each `tag` with its `ingredient`, and whether it is `ignored`."""
        named = named.select("tag", "ingredient", "ignored").with_row_index("term")
        is_split = named.select(among(list(taxonomy.splits), pl.col("tag"))).to_series()
        splits = named.filter(is_split).select("term", "tag").rows()
        parts = [(term, part) for term, tag in splits for part in taxonomy.ingredients_of(tag)]
        traces = [(term, trace) for term, tag in splits for trace in taxonomy.traces_of(tag)]
        whole = named.select(*MEANINGS).drop_nulls()
        return cls(
            tags=named["tag"],
            contained=pl.concat([whole, pl.DataFrame(parts, MEANINGS, orient="row")]),
            warned_of=pl.DataFrame(traces, MEANINGS, orient="row"),
            unnamed=(named["ingredient"].is_null() & ~named["ignored"] & ~is_split).to_numpy(),
        )


@dataclass(frozen=True, eq=False)
class Tags:
    meanings: TagMeanings
    # The tags that count, and the stored ones that do not.
    counted: Links
    implied: Links

    @classmethod
    def of(cls, rows: pl.DataFrame, taxonomy: Taxonomy, counting: Counting) -> "Tags":
        """From rows with lists of `tags` and of `printed` ones."""
        lists = TagLists.of(rows, counting)
        meanings = TagMeanings.of(named(lists.tags.to_frame("tag"), taxonomy), taxonomy)
        implied = lists.implied(counting, taxonomy.files)
        return cls(meanings, lists.links.where(~implied), lists.links.where(implied))

    def of_products(self, places: Places) -> "Tags":
        counted, implied = self.counted.of_products(places), self.implied.of_products(places)
        in_use = np.zeros(counted.terms, bool)
        in_use[counted.term], in_use[implied.term] = True, True
        contained = self.meanings.contained.filter(in_use[self.meanings.contained["term"].to_numpy()])
        return replace(self, meanings=replace(self.meanings, contained=contained), counted=counted, implied=implied)

    @cached_property
    def contained(self) -> LabelColumn:
        return LabelColumn(self.counted, self.meanings.contained)

    @property
    def warned_of(self) -> LabelColumn:
        return LabelColumn(self.counted, self.meanings.warned_of)

    @property
    def dropped(self) -> LabelColumn:
        return LabelColumn(self.implied, self.meanings.contained)

    def marks(self, rules: RuleBook, conditions: Sequence[str | None]) -> Marks:
        of_tags = self.contained.term_marks(rules, conditions, INGREDIENT)
        of_tags[self.meanings.unnamed] = Mark.UNNAMED
        return self.counted.gathered(of_tags)


def named(frame: pl.DataFrame, taxonomy: Taxonomy) -> pl.DataFrame:
    """With each tag's `ingredient`, and whether it is `ignored`. Only the few tags that could be named are asked."""
    everywhere = [tag.partition(":")[2] for tag in taxonomy.names if tag.startswith(f"{ANY_LANGUAGE}:")]
    possible = among([*taxonomy.decided, *taxonomy.entries, *taxonomy.names], pl.col("tag"))
    if everywhere:
        possible |= among(everywhere, pl.col("tag").str.replace(f"^{PREFIX}:", ""))
    return renamed(frame.with_columns(ingredient=pl.lit(None, pl.String), ignored=False), taxonomy, possible)


def renamed(frame: pl.DataFrame, taxonomy: Taxonomy, which: pl.Expr) -> pl.DataFrame:
    """The same for some rows of a frame that was named under another taxonomy."""
    places = frame.select(which).to_series().arg_true()
    tags = frame["tag"].gather(places).to_list()
    return frame.with_columns(
        frame["ingredient"].scatter(places, pl.Series(list(map(taxonomy.identify, tags)), dtype=pl.String)),
        frame["ignored"].scatter(places, pl.Series(list(map(taxonomy.ignores, tags)), dtype=pl.Boolean)),
    )


def among(words: list[str], column: pl.Expr) -> pl.Expr:
    return column.is_in(pl.Series(words, dtype=pl.String).implode())
