"""What `contents.py` does for one product's tags, for many products and conditions at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from workbench.answers.columns import INGREDIENT, MEANINGS, Column, Flags, Links, Mark, Marks, linked
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.verdicts import RuleBook
from workbench.sources.implied import Ancestry


@dataclass(frozen=True, eq=False)
class TagMeanings:
    """For some distinct tags, each known by its place."""

    # Both are `term, ingredient`.
    contained: pl.DataFrame
    warned_of: pl.DataFrame
    unnamed: Flags

    @classmethod
    def of(cls, named: pl.DataFrame, taxonomy: Taxonomy) -> "TagMeanings":
        """From each `tag` with its `ingredient`, and whether it is `ignored`."""
        named = named.select("tag", "ingredient", "ignored").with_row_index("term")
        is_split = named["tag"].is_in(pl.Series(list(taxonomy.splits), dtype=pl.String).implode())
        splits = named.filter(is_split).select("term", "tag").rows()
        parts = [(term, part) for term, tag in splits for part in taxonomy.ingredients_of(tag)]
        traces = [(term, trace) for term, tag in splits for trace in taxonomy.traces_of(tag)]
        whole = named.select(*MEANINGS).drop_nulls()
        return cls(
            contained=pl.concat([whole, pl.DataFrame(parts, MEANINGS, orient="row")]),
            warned_of=pl.DataFrame(traces, MEANINGS, orient="row"),
            unnamed=(named["ingredient"].is_null() & ~named["ignored"] & ~is_split).to_numpy(),
        )


@dataclass(frozen=True, eq=False)
class Tags:
    meanings: TagMeanings
    # The tags that count, and the stored ones that --drop-implied leaves out.
    counted: Links
    implied: Links

    @classmethod
    def of(cls, rows: pl.DataFrame, taxonomy: Taxonomy, drop_implied: bool) -> "Tags":
        """From rows with lists of `tags` and of `printed` ones."""
        tags, stored = linked(rows["tags"])
        listed = tags.to_list()
        named = pl.DataFrame(
            {"tag": tags, "ingredient": map(taxonomy.identify, listed), "ignored": map(taxonomy.ignores, listed)},
            {"tag": pl.String, "ingredient": pl.String, "ignored": pl.Boolean},
        )
        implied = np.zeros(len(stored.term), bool)
        if drop_implied and taxonomy.files.entries:
            implied = _implied(tags, stored, rows["printed"], Ancestry.of(taxonomy.files.lineages))
        return cls(TagMeanings.of(named, taxonomy), stored.where(~implied), stored.where(implied))

    @property
    def contained(self) -> Column:
        return Column(self.counted, self.meanings.contained)

    @property
    def warned_of(self) -> Column:
        return Column(self.counted, self.meanings.warned_of)

    @property
    def dropped(self) -> Column:
        return Column(self.implied, self.meanings.contained)

    def marks(self, rules: RuleBook, conditions: Sequence[str | None]) -> Marks:
        of_tags = self.contained.term_marks(rules, conditions, INGREDIENT)
        of_tags[self.meanings.unnamed] = Mark.UNNAMED
        return self.counted.gathered(of_tags)


def _implied(tags: pl.Series, stored: Links, printed_lists: pl.Series, ancestry: Ancestry) -> Flags:
    """For each link, whether its tag is dropped. So is a repeat of an id, which changes no answer."""
    ids = pl.Enum(ancestry.ids)

    def numbers(terms: pl.Series) -> np.ndarray:
        return terms.cast(ids, strict=False).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()

    number = numbers(tags)[stored.term]
    is_id = number >= 0
    product, number = stored.product[is_id].astype(np.int64), number[is_id]
    printed_tags, printed = linked(printed_lists)
    printed_number = numbers(printed_tags)[printed.term]
    width = len(ancestry.ids)
    printed_pairs = (printed.product.astype(np.int64) * width + printed_number)[printed_number >= 0]
    is_printed = pl.Series(product * width + number).is_in(pl.Series(printed_pairs).implode()).to_numpy()
    implied = is_id.copy()
    implied[is_id] = ~ancestry.counted(product, number, is_printed)
    return implied
