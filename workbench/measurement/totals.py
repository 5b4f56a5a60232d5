"""Each tag's products and seed over the whole catalog, in tag form. A product counts once for a tag."""

import hashlib
import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import polars as pl

from workbench import limits
from workbench.answers.bulk.lists import TagLists
from workbench.answers.counting import Counting
from workbench.errors import WorkbenchError
from workbench.files import cells
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.bulk.tags import in_tag_forms
from workbench.measurement.shelf import summed
from workbench.sources.tag_queries import TagQueries, within_tag_limit


@dataclass(frozen=True)
class Totaller:
    queries: TagQueries
    counting: Counting
    files: Taxonomy

    def read(self, looked_up: pl.Series) -> tuple[pl.DataFrame, pl.DataFrame]:
        """`tag, products, seed, spellings`, in no order; and the lists of the looked-up products, in theirs.

        `spellings` are the ways in which the catalog writes the tag, other than its tag form.
        """
        view = self.queries.view
        if not view.in_process:
            totals, carried = self._on_server(), self.queries.carried(looked_up)
        elif (kept := view.recall(self._name)) is not None:
            totals, carried = kept, self.queries.carried(looked_up)
        else:
            totals, carried = self._in_one_pass(looked_up)
            view.remember(self._name, totals)
        too_long = totals["tag"].filter(totals["tag"].str.len_chars() > limits.TAG_LENGTH)
        if not too_long.is_empty():
            raise WorkbenchError(f"In the catalog, {cells.too_long(too_long[0])}")
        return totals, carried

    @property
    def _lineages(self) -> Mapping[str, frozenset[str]]:
        return self.files.lineages if self.counting.drops_ancestors else {}

    @property
    def _name(self) -> str:
        """It is the same for two totals of one catalog only if they count alike."""
        lineages = sorted((key, sorted(above)) for key, above in self._lineages.items() if above)
        about = json.dumps([self.queries.scope.country, self.counting, lineages])
        return f"totals in tag form {hashlib.sha256(about.encode()).hexdigest()}"

    # From a file.

    def _in_one_pass(self, looked_up: pl.Series) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Decoding a Parquet file's tags is much of the work, so the looked-up products come with the others."""
        totals: list[pl.DataFrame] = []
        respelled, carried = [], []
        # One slice is summed while the next is read.
        with ThreadPoolExecutor(1) as reader:
            slices = self.queries.slices(looked_up)
            rows = next(slices, None)
            while rows is not None:
                coming = reader.submit(next, slices, None)
                lists = TagLists.of(rows, self.counting).counted(self.counting, self.files)
                totals = [within_tag_limit(_by_tag([*totals, _totals_of(lists, rows["seed"])]))]
                respelled.append(lists.respelled)
                carried.append(rows.drop_nulls("lookup"))
                rows = coming.result()
        in_order = pl.concat(carried).sort("lookup").select("printed", tags="looked_up_tags")
        return _with_spellings(totals[0], pl.concat(respelled)), in_order

    # On a server, which knows nothing of tag form and groups by spelling.

    def _on_server(self) -> pl.DataFrame:
        spelled = self._by_spelling(self._lineages)
        # An id that is stored in another spelling, as en:Milk, implies and is implied just as the id is.
        odd_ids = spelled.filter("unprinted", pl.col("tag") != pl.col("spelling"))
        odd_ids = odd_ids.filter(pl.col("tag").is_in(pl.Series(list(self._lineages), dtype=pl.String).implode()))
        lineages = _with_odd_ids(self._lineages, odd_ids)
        if odd_ids.height:
            spelled = self._by_spelling(lineages)

        parts = [spelled.select("tag", "products", "seed")]
        # A label that prints both "Sel" and "sel" has been counted for each.
        alike = spelled.filter(pl.col("tag").is_duplicated())
        if alike.height:
            repeats = self.queries.repeats(alike["spelling"], alike["tag"], lineages)
            parts.append(repeats.with_columns(-pl.col("products", "seed")))
        respelled = pl.concat([spelled, odd_ids]).filter(pl.col("tag") != pl.col("spelling"))
        return _with_spellings(_by_tag(parts), respelled.select("tag", "spelling"))

    def _by_spelling(self, lineages: Mapping[str, frozenset[str]]) -> pl.DataFrame:
        spelled = self.queries.grouped(lineages)
        return spelled.with_columns(tag=in_tag_forms(spelled["spelling"]))


def _with_odd_ids(lineages: Mapping[str, frozenset[str]], odd_ids: pl.DataFrame) -> Mapping[str, frozenset[str]]:
    """The same lineages, with each of these spellings wherever its id stands."""
    if odd_ids.is_empty():
        return lineages
    spellings = {key: [key] for key in lineages}
    for key, spelling in odd_ids.select("tag", "spelling").iter_rows():
        spellings[key].append(spelling)
    found: dict[str, frozenset[str]] = {}
    for key, ancestors in lineages.items():
        above = frozenset(spelling for ancestor in ancestors for spelling in spellings[ancestor])
        found |= dict.fromkeys(spellings[key], above)
    return found


def _totals_of(lists: TagLists, seeds: pl.Series) -> pl.DataFrame:
    links = lists.links
    products = np.bincount(links.term, minlength=links.terms)
    seed = summed(np.asarray(links.term, np.int64), seeds.to_numpy()[links.product], links.terms)
    return pl.DataFrame({"tag": lists.tags, "products": products, "seed": seed})


def _by_tag(parts: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts).group_by("tag").sum()


def _with_spellings(totals: pl.DataFrame, respelled: pl.DataFrame) -> pl.DataFrame:
    spellings = respelled.unique().group_by("tag").agg(spellings="spelling")
    # A tag that counts nowhere is of no interest, unless a query must know its spelling.
    wanted = (pl.col("products") > 0) | pl.col("spellings").is_not_null()
    return totals.join(spellings, on="tag", how="full", coalesce=True).fill_null(0).filter(wanted)
