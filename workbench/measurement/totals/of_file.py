"""The totals of a catalog file. Its lists reach us at no cost, so they are counted here, a slice at a time."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

from workbench.answers.bulk.columns import Links, linked
from workbench.answers.bulk.lists import implied
from workbench.answers.counting import Counting
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.bulk.tags import in_tag_forms
from workbench.measurement.shelf import distinct, summed
from workbench.measurement.totals.sums import by_tag, with_spellings
from workbench.reader.bulk.texts import numbered
from workbench.sources.tag_queries import TagQueries, within_tag_limit


def read(
    queries: TagQueries, shelved: pl.Series, counting: Counting, files: Taxonomy
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The totals, and what `TagQueries.carried` gives for the barcodes that are `shelved`."""
    name = _name(queries, counting, files)
    if (kept := queries.view.recall(name)) is not None:
        return kept, queries.carried(shelved)
    totals, carried = _in_one_pass(queries, shelved, counting, files)
    queries.view.remember(name, totals)
    return totals, carried


def _name(queries: TagQueries, counting: Counting, files: Taxonomy) -> str:
    """It is the same for two totals of one catalog only if they count alike."""
    lineages = files.lineages if counting.drops_ancestors else {}
    ancestors = sorted((key, sorted(above)) for key, above in lineages.items() if above)
    about = json.dumps([queries.scope.country, counting, ancestors])
    return f"totals in tag form {hashlib.sha256(about.encode()).hexdigest()}"


def _in_one_pass(
    queries: TagQueries, shelved: pl.Series, counting: Counting, files: Taxonomy
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Decoding a Parquet file's lists is much of the work, so the shelf's products come with the others."""
    totals: list[pl.DataFrame] = []
    written, carried = [], []
    # One slice is summed while the next is read.
    with ThreadPoolExecutor(1) as reader:
        slices = queries.slices(shelved)
        rows = next(slices, None)
        while rows is not None:
            coming = reader.submit(next, slices, None)
            own_totals, own_written = _of_slice(rows, counting, files)
            totals = [within_tag_limit(by_tag([*totals, own_totals]))]
            written.append(own_written)
            own_carried = rows.drop_nulls("barcode")
            carried.append(own_carried.select("barcode", "tags", printed=pl.when("is_printed").then("list")))
            rows = coming.result()
    return with_spellings(totals[0], written), pl.concat(carried)


def _of_slice(rows: pl.DataFrame, counting: Counting, files: Taxonomy) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`tag, products, seed`; and `tag, spelling` for the spellings that are not in tag form."""
    spellings, listed = linked(rows["list"])
    forms = in_tag_forms(spellings)
    tags, tag_of_spelling = numbered(forms)
    product, tag = distinct(listed.product.astype(np.int64), tag_of_spelling[listed.term].astype(np.int64))

    if not rows["is_printed"].all():
        is_printed = rows["is_printed"].to_numpy()[product]
        counts = ~implied(tags, Links(product, tag, rows.height, len(tags)), is_printed, counting, files)
        product, tag = product[counts], tag[counts]

    products = np.bincount(tag, minlength=len(tags))
    seed = summed(tag, rows["seed"].to_numpy()[product], len(tags))
    written = pl.DataFrame({"tag": forms, "spelling": spellings}).filter(forms != spellings)
    return pl.DataFrame({"tag": tags, "products": products, "seed": seed}), written
