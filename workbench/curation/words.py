"""The words that were read with no decision, and the unknown words that keep others from being read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from workbench.knowledge.bulk import read_words
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.tags import plain, split_tag
from workbench.measurement import naming, order
from workbench.measurement.value import Measurement
from workbench.reader.known_words.word_reading import Obstacle

# Each has to be read, and those beyond so many carry next to no demand.
_MOST_READ = 5_000


@dataclass(frozen=True)
class Blocker:
    """An unknown word inside unnamed tags. One `add` or `filler` for it can have them all read."""

    # The word as a tag, such as en:heirloom.
    word: str
    # How many unnamed tags have it, and the sum of their scores.
    tags: int = 0
    score: float = 0
    # The same for those in which it is the only unknown word.
    only_tags: int = 0
    only_score: float = 0


def read_rows(measurement: Measurement, weight: float) -> pl.DataFrame:
    """`rank, tag, products, seed, live, score` for the tags that are read, so that a curator can look them over."""
    decided = naming.among(list(measurement.knowledge.taxonomy.splits), pl.col("tag"))
    rows = measurement.totals.filter(pl.col("parts").is_not_null() & ~decided & (pl.col("products") > 0))
    return order.Standings(rows.select("tag", *naming.TOTALS)).top(weight, None)


def blockers(measurement: Measurement, tags: Sequence[str], weight: float) -> dict[str, list[Blocker]]:
    """For each of some tags, its unknown words, with the one that blocks the most demand first."""
    taxonomy = measurement.knowledge.taxonomy
    unknown = {tag: _unknown_words(tag, taxonomy) for tag in tags}
    found = {word: Blocker(word) for words in unknown.values() for word in words}
    if not found:
        return {tag: [] for tag in tags}
    unnamed = naming.rows(measurement.tags, "unnamed")
    having = order.Standings(unnamed.filter(read_words.touched(unnamed["tag"], found))).top(weight, _MOST_READ)
    for tag, score in having.select("tag", "score").iter_rows():
        words = _unknown_words(tag, taxonomy)
        for word in found.keys() & words:
            found[word] = _with_another(found[word], score, is_alone=len(words) == 1)
    return {tag: sorted(map(found.__getitem__, own), key=lambda each: -each.score) for tag, own in unknown.items()}


def _with_another(blocker: Blocker, score: float, is_alone: bool) -> Blocker:
    blocker = replace(blocker, tags=blocker.tags + 1, score=blocker.score + score)
    if is_alone:
        return replace(blocker, only_tags=blocker.only_tags + 1, only_score=blocker.only_score + score)
    return blocker


def _unknown_words(tag: str, taxonomy: Taxonomy) -> list[str]:
    """Each as a tag, and with the accents that it has in this one."""
    reading = taxonomy.reading_of(tag)
    if reading is None or reading.obstacle != Obstacle.UNREAD:
        return []
    language, rest = split_tag(tag)
    spelt = {plain(word): word for word in rest.split("-")}
    return [f"{language}:{spelt.get(words, words.replace(' ', '-'))}" for words in reading.in_the_way]
