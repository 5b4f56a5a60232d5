"""The products whose answer differs between two states of the knowledge, or of the catalog."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from workbench.answers.answer import Method
from workbench.answers.bulk.answering import answers_of
from workbench.answers.bulk.easing import with_eases
from workbench.answers.easing import ThenAndNow, Viewpoint
from workbench.answers.label import Label, fingerprints_of
from workbench.answers.reading import label_of, need_countries
from workbench.knowledge.caution import Answer
from workbench.knowledge.state import Knowledge
from workbench.log.ledger import Ledger
from workbench.measurement.changes import changed_answers
from workbench.measurement.value import Measurement
from workbench.settings import Settings, with_values
from workbench.sources import connect, matching
from workbench.sources.queries import Queries, Scope
from workbench.sources.scans import KEY

_CHANGED = dict.fromkeys(("barcode", "condition", "before", "after"), pl.String)
NONE = pl.DataFrame(schema={**_CHANGED, "eases": pl.Boolean})


def on_the_shelf(measurement: Measurement, then: Ledger, conditions: Sequence[str]) -> pl.DataFrame:
    if not conditions:
        return NONE
    stocked = measurement.shelf.stock is not None
    return _ranked(changed_answers(measurement.under(then), measurement, conditions, stocked), measurement.weight)


def in_the_catalog(
    settings: Settings, before_catalog: str | Path | None, then: Knowledge, now: Knowledge, conditions: Sequence[str]
) -> pl.DataFrame:
    """Of every served product. One that a catalog lacks, or does not serve, is `unknown` there."""
    if not conditions:
        return NONE
    scans = connect.scans(settings)
    with _reading(settings, now) as (queries, viewpoint):
        if before_catalog:
            with _reading(with_values(settings, catalog=before_catalog), then) as (old_queries, old_viewpoint):
                changed = _between_catalogs(old_queries, queries, conditions, ThenAndNow(old_viewpoint, viewpoint))
        else:
            compared = ThenAndNow(Viewpoint(then, viewpoint.method), viewpoint)
            changed = pl.concat([NONE, *(among(rows, conditions, compared) for rows in queries.served_labels())])
        seeds = queries.spellings(changed.select(KEY).to_series().unique().to_list()).select("barcode", "seed")
        lookups = matching.match(queries, scans).select("barcode", "live")
    with_demand = changed.join(seeds, on="barcode", how="left").join(lookups, on="barcode", how="left")
    return _ranked(with_demand.with_columns(pl.col("seed", "live").fill_null(0)), settings.weight)


def among(labels: pl.DataFrame, conditions: Sequence[str], compared: ThenAndNow) -> pl.DataFrame:
    """For some rows as `Queries.labels` gives them, which are the same on both sides."""
    before = answers_of(labels, conditions, compared.then.knowledge, compared.then.method)
    after = answers_of(labels, conditions, compared.now.knowledge, compared.now.method)
    both = before.select(
        "barcode", "condition", before="answer", after=after["answer"], in_question=pl.col("doubt").is_not_null()
    )

    def labels_of(rows: pl.DataFrame) -> list[tuple[Label, Label]]:
        return [(label, label) for label in _labels(labels, rows["barcode"])]

    return with_eases(both.filter(pl.col("before") != pl.col("after")), compared, labels_of)


@contextmanager
def _reading(settings: Settings, knowledge: Knowledge) -> Iterator[tuple[Queries, Viewpoint]]:
    catalog = connect.catalog(settings)
    with catalog.transaction() as view:
        need_countries(catalog, settings)
        yield Queries(view, Scope(settings.country)), Viewpoint(knowledge, Method.of(settings, catalog, knowledge.base))


def _between_catalogs(
    earlier: Queries, later: Queries, conditions: Sequence[str], compared: ThenAndNow
) -> pl.DataFrame:
    old = _all_answers(earlier, conditions, compared.then).select(
        "condition", "doubt", old_barcode="barcode", before="answer", old_fingerprint="fingerprint"
    )
    new = _all_answers(later, conditions, compared.now).select("barcode", "condition", "fingerprint", after="answer")
    label_has_changed = pl.col("fingerprint") != pl.col("old_fingerprint")
    both = _paired(old, new).select(
        pl.coalesce("barcode", "old_barcode"),
        "condition",
        pl.col("before", "after").fill_null(Answer.UNKNOWN.value),
        "old_barcode",
        in_question=label_has_changed | pl.col("doubt").is_not_null(),
    )

    def labels_of(rows: pl.DataFrame) -> list[tuple[Label, Label]]:
        old_labels = _labels(earlier.labels(rows["old_barcode"].unique().to_list()), rows["old_barcode"])
        new_labels = _labels(later.labels(rows["barcode"].unique().to_list()), rows["barcode"])
        return list(zip(old_labels, new_labels, strict=True))

    return with_eases(both.filter(pl.col("before") != pl.col("after")), compared, labels_of).drop("old_barcode")


def _all_answers(queries: Queries, conditions: Sequence[str], side: Viewpoint) -> pl.DataFrame:
    columns = dict.fromkeys(("barcode", "condition", "answer", "doubt", "fingerprint"), pl.String)
    batches = [pl.DataFrame(schema=columns)]
    for labels in queries.served_labels():
        fingerprints = labels.select("barcode", fingerprint=fingerprints_of(labels))
        answers = answers_of(labels, conditions, side.knowledge, side.method)
        batches.append(answers.join(fingerprints, on="barcode").select(*columns))
    return pl.concat(batches)


def _paired(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    """A product is itself under the same barcode; failing that, under one that differs only in leading zeros."""
    old = old.with_columns(barcode="old_barcode")
    place = ["barcode", "condition"]
    gone = old.join(new, on=place, how="anti").with_columns(KEY).drop("barcode")
    come = new.join(old, on=place, how="anti").with_columns(KEY)
    others = come.join(gone, on=["key", "condition"], how="full", coalesce=True)
    return pl.concat([new.join(old, on=place), others], how="diagonal")


def _labels(rows: pl.DataFrame, barcodes: pl.Series) -> list[Label]:
    wanted = rows.filter(pl.col("barcode").is_in(barcodes.implode()))
    by_barcode = {row["barcode"]: label_of(row) for row in wanted.iter_rows(named=True)}
    return [by_barcode[barcode] for barcode in barcodes]


def _ranked(changed: pl.DataFrame, weight: float) -> pl.DataFrame:
    """The counts give the order, and are left out: this is shown in pull requests."""
    rows = changed.with_columns(score=pl.col("seed") + pl.col("live") * float(weight))
    return rows.sort("eases", "score", "barcode", "condition", descending=[True, True, False, False]).select(
        NONE.columns
    )
