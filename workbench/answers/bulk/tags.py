"""What `contents.py` does for one product's tags, for many products and conditions at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from workbench.answers.bulk.columns import INGREDIENT, MEANINGS, Flags, LabelColumn, Links, Mark, Marks, Places
from workbench.answers.bulk.lists import TagLists
from workbench.answers.counting import Counting
from workbench.knowledge.bulk import read_words
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.treatments import TREATMENT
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
    # Those that stand for nothing but treatments, if for anything.
    without_food: Flags

    @classmethod
    def of(cls, named: pl.DataFrame, taxonomy: Taxonomy) -> "TagMeanings":
        """From what `named` gives."""
        named = named.with_row_index("term")
        is_split = named["parts"].is_not_null()
        parts = with_each_part(named)
        contained = pl.concat([named.select(*MEANINGS).drop_nulls(), parts.filter(~pl.col("traces")).select(*MEANINGS)])
        foods = contained.filter(~among(list(taxonomy.family(TREATMENT)), pl.col("ingredient")))
        return cls(
            tags=named["tag"],
            contained=contained,
            warned_of=parts.filter("traces").select(*MEANINGS),
            unnamed=(named["ingredient"].is_null() & ~named["ignored"] & ~is_split).to_numpy(),
            without_food=~named["term"].is_in(foods["term"].implode()).to_numpy(),
        )


@dataclass(frozen=True, eq=False)
class Tags:
    meanings: TagMeanings
    # The tags that count, and the stored ones that do not.
    counted: Links
    implied: Links

    @classmethod
    def of(
        cls, rows: pl.DataFrame, taxonomy: Taxonomy, counting: Counting, known: pl.DataFrame | None = None
    ) -> "Tags":
        """From rows with lists of `tags` and of `printed` ones. `known` has tags that `named` need not read again."""
        lists = TagLists.of(rows, counting)
        meanings = TagMeanings.of(_named_unless_known(lists.tags, taxonomy, known), taxonomy)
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
        # "Dried" alone says nothing of what a product is made of, so it earns no ok.
        of_tags[self.meanings.without_food] &= ~np.uint8(Mark.OK.value)
        of_tags[self.meanings.unnamed] = Mark.UNNAMED
        return self.counted.gathered(of_tags)


def named(frame: pl.DataFrame, taxonomy: Taxonomy, keep: bool = False) -> pl.DataFrame:
    """With each distinct tag's `ingredient`; whether it is `ignored`; and its `parts` and `traces`, if it is split.

    With `keep`, how the unnamed ones were read is kept in the cache.
    """
    everywhere = [tag.partition(":")[2] for tag in taxonomy.names if tag.startswith(f"{ANY_LANGUAGE}:")]
    possible = among([*taxonomy.decided, *taxonomy.splits, *taxonomy.entries, *taxonomy.names], pl.col("tag"))
    if everywhere:
        possible |= among(everywhere, pl.col("tag").str.replace(f"^{PREFIX}:", ""))
    is_asked = frame.select(possible).to_series()
    read = read_words.read(frame["tag"].filter(~is_asked), taxonomy, keep).drop_nulls("parts")
    frame = frame.drop("parts", "traces", strict=False).join(read, on="tag", how="left", maintain_order="left")
    frame = frame.with_columns(pl.col("traces").fill_null(False), ingredient=pl.lit(None, pl.String), ignored=False)
    return _asked_one_by_one(frame, taxonomy, is_asked)


def _named_unless_known(tags: pl.Series, taxonomy: Taxonomy, known: pl.DataFrame | None) -> pl.DataFrame:
    wanted = tags.to_frame("tag")
    if known is None:
        return named(wanted, taxonomy)
    wanted = wanted.with_row_index("place")
    found = wanted.join(known.select("tag", "ingredient", "ignored", "parts", "traces"), on="tag")
    new = named(wanted.join(found, on="place", how="anti"), taxonomy)
    return pl.concat([found, new.select(found.columns)]).sort("place").drop("place")


def renamed(frame: pl.DataFrame, taxonomy: Taxonomy, earlier: Taxonomy) -> pl.DataFrame:
    """The same for a frame that was named under other decisions. Only the tags that those bear on are asked."""
    changed = taxonomy.differing(earlier)
    is_asked = frame.select(among(list(changed), pl.col("tag"))).to_series()
    if taxonomy.reads_words:
        is_asked |= read_words.touched(frame["tag"], changed)
    return _asked_one_by_one(frame, taxonomy, is_asked)


def _asked_one_by_one(frame: pl.DataFrame, taxonomy: Taxonomy, is_asked: pl.Series) -> pl.DataFrame:
    places = is_asked.arg_true()
    tags = frame["tag"].gather(places).to_list()
    splits = read_words.as_columns(tags, map(taxonomy.split_of, tags))
    return frame.with_columns(
        frame["ingredient"].scatter(places, pl.Series(list(map(taxonomy.identify, tags)), dtype=pl.String)),
        frame["ignored"].scatter(places, pl.Series(list(map(taxonomy.ignores, tags)), dtype=pl.Boolean)),
        frame["parts"].scatter(places, splits["parts"]),
        frame["traces"].scatter(places, splits["traces"]),
    )


def with_each_part(named: pl.DataFrame) -> pl.DataFrame:
    """The rows of the split tags, once for each part, which is then the `ingredient`."""
    splits = named.filter(pl.col("parts") != "")
    return splits.with_columns(ingredient=pl.col("parts").str.split(read_words.BETWEEN_PARTS)).explode("ingredient")


def among(words: list[str], column: pl.Expr) -> pl.Expr:
    return column.is_in(pl.Series(words, dtype=pl.String).implode())
