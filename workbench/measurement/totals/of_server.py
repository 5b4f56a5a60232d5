"""The totals of a table in PostgreSQL. The server groups by spelling, since it knows nothing of tag form."""

from dataclasses import replace

import polars as pl

from workbench.answers.counting import Counting
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.bulk.tags import in_tag_forms
from workbench.measurement.totals.sums import by_tag, with_spellings
from workbench.sources.tag_queries import Lineages, Part, TagQueries, within_tag_limit


def read(queries: TagQueries, counting: Counting, files: Taxonomy) -> pl.DataFrame:
    stored = Part(is_printed=False, lineages=files.lineages if counting.drops_ancestors else {})
    of_stored = _by_spelling(queries, stored)

    # An id that is stored in another spelling, as en:Milk, implies and is implied just as the id is.
    ids = pl.Series(list(stored.lineages), dtype=pl.String).implode()
    odd_ids = of_stored.filter(pl.col("tag") != pl.col("spelling"), pl.col("tag").is_in(ids))
    if odd_ids.height:
        stored = replace(stored, lineages=_with_odd_ids(stored.lineages, odd_ids))
        of_stored = _by_spelling(queries, stored)

    sums, written = [_once_each(queries, stored, of_stored)], [of_stored, odd_ids]
    if counting.by_printed_list:
        printed = Part(is_printed=True, lineages={})
        of_printed = _by_spelling(queries, printed)
        sums.append(_once_each(queries, printed, of_printed))
        written.append(of_printed)
    return with_spellings(within_tag_limit(by_tag(sums)), written)


def _by_spelling(queries: TagQueries, part: Part) -> pl.DataFrame:
    """`spelling, products, seed, buckets, tag`"""
    spelled = queries.grouped(part)
    return spelled.with_columns(tag=in_tag_forms(spelled["spelling"]))


def _once_each(queries: TagQueries, part: Part, spelled: pl.DataFrame) -> pl.DataFrame:
    """Rows of `tag, products, seed` to add up. A label that prints both "Sel" and "sel" has been counted for each."""
    sums = spelled.select("tag", "products", "seed")
    alike = _may_share_a_label(spelled)
    if alike.is_empty():
        return sums
    # Of two spellings on one label, at least one is not the tag's commonest. Few labels have such a one.
    rarer = alike.sort("products").filter(~pl.col("tag").is_last_distinct())
    repeats = queries.repeats(part, dict(zip(alike["spelling"], alike["tag"], strict=True)), rarer["spelling"])
    return pl.concat([sums, repeats.with_columns(-pl.col("products", "seed"))])


def _may_share_a_label(spelled: pl.DataFrame) -> pl.DataFrame:
    """The spellings of each tag that has two of them in one bucket of products. No label repeats any other tag."""
    alike = spelled.filter(pl.col("tag").is_duplicated())
    one_by_one = pl.col("buckets").bitwise_count_ones().sum().over("tag")
    together = pl.col("buckets").bitwise_or().over("tag").bitwise_count_ones()
    return alike.filter(one_by_one > together)


def _with_odd_ids(lineages: Lineages, odd_ids: pl.DataFrame) -> Lineages:
    """The same lineages, with each of these spellings wherever its id stands."""
    spellings = {key: [key] for key in lineages}
    for key, spelling in odd_ids.select("tag", "spelling").iter_rows():
        spellings[key].append(spelling)
    found: dict[str, frozenset[str]] = {}
    for key, ancestors in lineages.items():
        above = frozenset(spelling for ancestor in ancestors for spelling in spellings[ancestor])
        found |= dict.fromkeys(spellings[key], above)
    return found
