"""What the app would make of some products, for any number of conditions in one pass over their tags."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.knowledge.verdicts import RuleBook
from workbench.measurement import naming
from workbench.measurement.order import Integers
from workbench.measurement.shelf import Edges

Flags = NDArray[np.bool_]
ANSWERS = ("ok", "limit", "avoid", "unknown")
# The coverage buckets of a served product.
SERVED = ("no_ingredients", "unnamed", "unscored", "answerable")


@dataclass(frozen=True, eq=False)
class Judgement:
    """For one condition, whether each product has a tag of each kind."""

    # A label of nothing but ignored words says nothing about the product, so it cannot be answered.
    worded: Flags
    unnamed: Flags
    unscored: Flags
    limit: Flags
    avoid: Flags

    def buckets(self, avoid_settles: bool) -> Integers:
        """Places in SERVED."""
        return np.select([self.avoid & avoid_settles, ~self.worded, self.unnamed, self.unscored], [3, 0, 1, 2], 3)

    def answers(self) -> Integers:
        """Places in ANSWERS."""
        return np.select([self.avoid, ~self.worded | self.unnamed | self.unscored, self.limit], [2, 3, 1], 0)


def judge(
    tags: pl.DataFrame, rules: RuleBook, edges: Edges, products: int, conditions: Sequence[str | None]
) -> list[Judgement]:
    """From named tags, and edges to their rows. The condition None is scored by any verdict."""
    ingredients = tags["ingredient"].drop_nulls().unique()
    # The last two kinds of tag are an ignored word and an unnamed one.
    kinds = naming.places(tags["ingredient"], ingredients) - tags["ignored"].to_numpy()
    marks = np.zeros((len(ingredients) + 2, 2 + 3 * len(conditions)), bool)
    marks[:-2, 0] = marks[-1, :2] = marks[:-2, 2::3] = True
    columns = {name: 2 + 3 * place for place, name in enumerate(conditions)}
    scored: list[tuple[int, int, int]] = []
    for row, key in enumerate(ingredients):
        verdicts = rules.verdicts(key)
        scored += [(row, columns[name], ANSWERS.index(verdicts[name].verdict)) for name in verdicts.keys() & columns]
        scored += [(row, columns[None], 0)] if verdicts and None in columns else []
    rows, places, verdict = np.array(scored, np.int64).reshape(-1, 3).T
    marks[rows, places + verdict] = True
    marks[rows, places] = False
    found = any_of(edges[0], kinds[edges[1]], marks, products)
    return [Judgement(found[0], found[1], *found[columns[name] : columns[name] + 3]) for name in conditions]


def any_of(product: Integers, kind: Integers, marks: Flags, products: int) -> Flags:
    """For each column of marks, whether each product has a kind that is marked. 64 columns are done at a time."""
    packed = np.packbits(np.pad(marks, ((0, 0), (0, -marks.shape[1] % 64))), axis=1).view(np.uint64)
    starts = np.flatnonzero(np.diff(product, prepend=-1))
    found = np.zeros((products, packed.shape[1]), np.uint64)
    for word in range(packed.shape[1]) if len(starts) else ():
        found[product[starts], word] = np.bitwise_or.reduceat(packed[:, word][kind], starts)
    return np.unpackbits(np.ascontiguousarray(found.view(np.uint8).T), axis=0, count=marks.shape[1]).view(bool)
