"""The products whose answer differs between two states of the knowledge, or of the catalog."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from workbench.answers.answer import Method
from workbench.answers.bulk.answering import answers_of
from workbench.answers.reading import need_countries
from workbench.knowledge.caution import ANSWER_CAUTION, CAUTIOUS, Answer
from workbench.log.ledger import Ledger
from workbench.measurement.changes import changed_answers
from workbench.measurement.value import Measurement
from workbench.settings import Settings, with_values
from workbench.sources import connect, matching
from workbench.sources.queries import Queries, Scope
from workbench.sources.scans import KEY

_CHANGED = dict.fromkeys(("barcode", "condition", "before", "after"), pl.String)
NONE = pl.DataFrame(schema={**_CHANGED, "eases": pl.Boolean})


def is_easing(before: str, after: str) -> bool:
    return before in CAUTIOUS and ANSWER_CAUTION[after] < ANSWER_CAUTION[before]


def on_the_shelf(measurement: Measurement, then: Ledger, conditions: Sequence[str]) -> pl.DataFrame:
    if not conditions:
        return NONE
    stocked = measurement.shelf.stock is not None
    return _ranked(changed_answers(measurement.under(then), measurement, conditions, stocked), measurement.weight)


def in_the_catalog(
    settings: Settings, before_catalog: str | Path | None, then: Ledger, now: Ledger, conditions: Sequence[str]
) -> pl.DataFrame:
    """Of every served product. One that a catalog lacks, or does not serve, is `unknown` there."""
    if not conditions:
        return NONE
    method = Method.of(settings)
    earlier = None
    if before_catalog:
        old_catalog = connect.catalog(with_values(settings, catalog=before_catalog))
        with old_catalog.transaction() as view:
            need_countries(old_catalog, settings)
            earlier = _all_answers(Queries(view, Scope(settings.country)), conditions, then, method)
    scans = connect.scans(settings)
    catalog = connect.catalog(settings)
    with catalog.transaction() as view:
        need_countries(catalog, settings)
        queries = Queries(view, Scope(settings.country))
        if earlier is None:
            changed = pl.concat([pl.DataFrame(schema=_CHANGED), *_changed(queries, conditions, then, now, method)])
        else:
            changed = _between_catalogs(earlier, _all_answers(queries, conditions, now, method))
        seeds = queries.spellings(changed.select(KEY).to_series().unique().to_list()).select("barcode", "seed")
        lookups = matching.match(queries, scans).select("barcode", "live")
    with_demand = changed.join(seeds, on="barcode", how="left").join(lookups, on="barcode", how="left")
    return _ranked(with_demand.with_columns(pl.col("seed", "live").fill_null(0)), settings.weight)


def _changed(
    queries: Queries, conditions: Sequence[str], then: Ledger, now: Ledger, method: Method
) -> Iterator[pl.DataFrame]:
    for labels in queries.served_labels():
        before = answers_of(labels, conditions, then.knowledge, method)
        after = answers_of(labels, conditions, now.knowledge, method)
        both = after.select("barcode", "condition", before=before["answer"], after="answer")
        yield both.filter(pl.col("before") != pl.col("after"))


def _all_answers(queries: Queries, conditions: Sequence[str], ledger: Ledger, method: Method) -> pl.DataFrame:
    columns = dict.fromkeys(("barcode", "condition", "answer"), pl.String)
    batches = (answers_of(labels, conditions, ledger.knowledge, method) for labels in queries.served_labels())
    return pl.concat([pl.DataFrame(schema=columns), *(batch.select(*columns) for batch in batches)])


def _between_catalogs(earlier: pl.DataFrame, later: pl.DataFrame) -> pl.DataFrame:
    """A product is itself under the same barcode; failing that, under one that differs only in leading zeros."""
    old, new = earlier.rename({"answer": "before"}), later.rename({"answer": "after"})
    place = ["barcode", "condition"]
    same_spelling = new.join(old, on=place)
    gone = old.join(new, on=place, how="anti").with_columns(KEY).rename({"barcode": "old_barcode"})
    come = new.join(old, on=place, how="anti").with_columns(KEY)
    others = come.join(gone, on=["key", "condition"], how="full", coalesce=True).with_columns(
        pl.col("before", "after").fill_null(Answer.UNKNOWN), barcode=pl.coalesce("barcode", "old_barcode")
    )
    both = pl.concat([same_spelling.select(*_CHANGED), others.select(*_CHANGED)])
    return both.filter(pl.col("before") != pl.col("after"))


def _ranked(changed: pl.DataFrame, weight: float) -> pl.DataFrame:
    """The counts give the order, and are left out: this is shown in pull requests."""
    eases = [is_easing(before, after) for before, after in changed.select("before", "after").iter_rows()]
    rows = changed.with_columns(
        eases=pl.Series(eases, dtype=pl.Boolean), score=pl.col("seed") + pl.col("live") * float(weight)
    )
    return rows.sort("eases", "score", "barcode", "condition", descending=[True, True, False, False]).select(
        NONE.columns
    )
