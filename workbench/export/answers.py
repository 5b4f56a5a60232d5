"""app/answers.csv: every served product's answers, whether or not anyone has looked it up."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor

import polars as pl

from workbench import notices
from workbench.answers.answer import Method
from workbench.answers.bulk.answering import answers_of
from workbench.answers.label import fingerprints_of
from workbench.figures import counted
from workbench.knowledge.state import Knowledge
from workbench.settings import Settings
from workbench.sources.catalog import Catalog
from workbench.sources.queries import Queries, Scope

COLUMNS = ("barcode", "condition", "answer", "fingerprint")


def chunks(catalog: Catalog, knowledge: Knowledge, settings: Settings) -> Generator[bytes, None, None]:
    """The file, a batch of products at a time, all from one transaction."""
    yield f"{','.join(COLUMNS)}\n".encode()
    if not knowledge.rule_book.conditions:
        return
    with catalog.transaction() as view:
        queries = Queries(view, Scope(settings.country))
        method = Method.of(settings, catalog, knowledge.base)
        done, total = 0, int(queries.seeds()["products"].sum())
        _tell(done, total)
        batches = (rows.with_columns(fingerprint=fingerprints_of(rows)) for rows in queries.served_labels())
        # The next batch is read while this one is judged.
        with ThreadPoolExecutor(1) as reader:
            labels = next(batches, None)
            while labels is not None:
                coming = reader.submit(next, batches, None)
                yield _lines(labels, knowledge, method)
                done += labels.height
                _tell(done, total)
                labels = coming.result()


def _lines(labels: pl.DataFrame, knowledge: Knowledge, method: Method) -> bytes:
    answers = answers_of(labels, knowledge.rule_book.conditions, knowledge, method)
    answers = answers.join(labels.select("barcode", "fingerprint"), on="barcode", maintain_order="left")
    return answers.select(COLUMNS).write_csv(include_header=False).encode()


def _tell(done: int, total: int) -> None:
    notices.log.info("Answered %s of %s", f"{done:,}", counted(total, "product"), extra={"done": done, "total": total})
