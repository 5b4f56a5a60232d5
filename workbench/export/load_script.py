"""app/load.sql, which loads an export into the app's PostgreSQL and defines `product_answers(barcode)`."""

import json

from workbench import barcodes, bundled
from workbench.answers import causes
from workbench.answers.causes import Cause
from workbench.export import fingerprint_sql
from workbench.export.answers import Written
from workbench.export.fingerprint_sql import array, literal
from workbench.knowledge.verdicts import RuleBook
from workbench.settings import Settings
from workbench.sources import postgres_url
from workbench.sources.postgres_columns import filled_in

_HEADING = """\
-- Loads export {name} in one transaction, and defines product_answers(barcode text).
-- Run it in the export's folder, the one that holds app/:
--     psql -f app/load.sql
-- If anything fails, psql exits with an error, and the app keeps the answers that it had.
"""


def script(name: str, written: Written, reasons: int, book: RuleBook, settings: Settings) -> bytes:
    columns = {ours: settings.columns.get(ours, ours) for ours in ("barcode", "status", "countries_tags")}
    needed = {columns["barcode"], settings.columns.get("ingredients_tags", "ingredients_tags")}
    needed.update(settings.columns.values())
    if settings.country:
        needed.add(columns["countries_tags"])
    lookup = filled_in(
        bundled.SQL / "app" / "lookup.sql",
        valid_barcode=literal(f"^{barcodes.VALID}$"),
        changed=_as_json(causes.CHANGED),
        no_label=_as_json(causes.NO_LABEL),
    )
    load = filled_in(
        bundled.SQL / "app" / "load.sql",
        export=literal(name),
        conditions=array(book.conditions),
        table=literal(postgres_url.table_of(settings)),
        named_columns=array(sorted(needed)),
        country=literal(settings.country) if settings.country else "null",
        fingerprint=fingerprint_sql.definitions(settings.columns, book.product_tags),
        lookup=lookup,
        **{ours: literal(theirs) for ours, theirs in columns.items()},
        **{rows: str(count) for rows, count in vars(written).items()},
        reasons=str(reasons),
    )
    return (_HEADING.format(name=name) + load).encode()


def _as_json(cause: Cause) -> str:
    return literal(json.dumps({"kind": cause.kind, "name": cause.name}))
