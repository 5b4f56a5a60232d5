"""app/answers.csv and app/causes.csv, for every served product, whether or not anyone has looked it up."""

from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import BinaryIO

import polars as pl

from workbench import notices
from workbench.answers.bulk.causes import CAUSE_COLUMNS, Explainer
from workbench.answers.label import fingerprints_of
from workbench.export import app_tables
from workbench.figures import counted
from workbench.knowledge.caution import Answer
from workbench.measurement.value import Measurement
from workbench.sources.queries import Queries, Scope

COLUMNS = ("barcode", "condition", "answer", "fingerprint")
# Memory grows with products times conditions, so more conditions mean fewer products at a time.
_ANSWERS_AT_ONCE = 150_000
# With more conditions than this, the verdicts take much of the memory, and leave room for a third as many answers.
_FEW_CONDITIONS = 10


@dataclass
class Written:
    """How many rows. By these, the load notices a file that was cut short, or that belongs to another export."""

    answers: int = 0
    oks: int = 0
    causes: int = 0


def write(answers: BinaryIO, causes: BinaryIO, measurement: Measurement) -> Written:
    """A batch of products at a time, all from one transaction."""
    answers.write(f"{','.join(COLUMNS)}\n".encode())
    causes.write(f"{','.join(CAUSE_COLUMNS)}\n".encode())
    written = Written()
    knowledge = measurement.knowledge
    conditions = knowledge.rule_book.conditions
    if not conditions:
        return written
    explainer = Explainer(conditions, knowledge, measurement.method)
    with measurement.catalog.transaction() as view, ThreadPoolExecutor(1) as reader:
        queries = Queries(view, Scope(measurement.settings.country))
        done, total = 0, int(queries.seeds()["products"].sum())
        _tell(done, total)
        for batch in _read_ahead(queries, reader, knowledge.rule_book.product_tags):
            for labels in batch.iter_slices(_products_at_once(len(conditions))):
                found, why = explainer.explained(labels, known=measurement.totals)
                found = found.join(labels.select("barcode", "fingerprint"), on="barcode", maintain_order="left")
                app_tables.write(answers, found.select(COLUMNS), header=False)
                app_tables.write(causes, why, header=False)
                written.answers += found.height
                written.oks += found.filter(answer=Answer.OK.value).height
                written.causes += why.height
                done += labels.height
                _tell(done, total)
    return written


def _products_at_once(conditions: int) -> int:
    """As many as memory allows, since each slice names its distinct tags and phrases afresh."""
    if conditions <= _FEW_CONDITIONS:
        return _ANSWERS_AT_ONCE // conditions
    return max(_ANSWERS_AT_ONCE // 3 // conditions, 1)


def _read_ahead(queries: Queries, reader: ThreadPoolExecutor, categories: Collection[str]) -> Iterator[pl.DataFrame]:
    """The next batch is read while this one is judged."""
    batches = (rows.with_columns(fingerprint=fingerprints_of(rows, categories)) for rows in queries.served_labels())
    batch = next(batches, None)
    while batch is not None:
        coming = reader.submit(next, batches, None)
        yield batch
        batch = coming.result()


def _tell(done: int, total: int) -> None:
    notices.log.info("Answered %s of %s", f"{done:,}", counted(total, "product"), extra={"done": done, "total": total})
