"""app/answers.csv: every served product's answers, whether or not anyone has looked it up."""

from collections.abc import Generator

from workbench import notices
from workbench.answers.answer import Method
from workbench.answers.bulk import answers_of
from workbench.figures import counted
from workbench.knowledge.state import Knowledge
from workbench.settings import Settings
from workbench.sources.catalog import Catalog
from workbench.sources.queries import Queries, Scope

COLUMNS = ("barcode", "condition", "answer", "fingerprint")


def chunks(catalog: Catalog, knowledge: Knowledge, settings: Settings) -> Generator[bytes, None, None]:
    """The file, a batch of products at a time, all from one transaction."""
    conditions, method = knowledge.rule_book.conditions, Method.of(settings)
    yield f"{','.join(COLUMNS)}\n".encode()
    if not conditions:
        return
    with catalog.transaction() as view:
        queries = Queries(view, Scope(settings.country))
        done, total = 0, int(queries.seeds()["products"].sum())
        _tell(done, total)
        for labels in queries.served_labels():
            answers = answers_of(labels, conditions, knowledge, method, fingerprints=True)
            yield answers.select(COLUMNS).write_csv(include_header=False).encode()
            done += labels.height
            _tell(done, total)


def _tell(done: int, total: int) -> None:
    notices.log.info("Answered %s of %s", f"{done:,}", counted(total, "product"), extra={"done": done, "total": total})
