"""A catalog in PostgreSQL, which is only ever read."""

import re
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import quote

import polars as pl
import psycopg
from psycopg.conninfo import conninfo_to_dict

from workbench import limits, notices
from workbench.errors import WorkbenchError
from workbench.files import cells
from workbench.settings import Settings
from workbench.sources import catalog, parquet, postgres_columns, postgres_url
from workbench.sources.queries import Queries, Scope

_FIRST_BATCH, _BATCH, _BATCH_BYTES = 100, 20_000, 16 << 20
_GROWTH = 8
# One connection at a time, however many threads ask.
_CONNECTION = threading.Lock()
# All local to the transaction, since PgBouncer would leak a session's settings to other clients.
_TUNE = """select set_config('statement_timeout', $1, true), set_config('row_security', 'off', true),
    set_config('work_mem', '64MB', true), set_config('jit', 'off', true),
    -- So that the server ends the query soon after this program has been killed. It came with PostgreSQL 14.
    (select set_config(name, '1000', true) from pg_settings
        where name = 'client_connection_check_interval' and version() ilike '%linux%')"""
_KEYED = """select exists (select from pg_index join pg_class on pg_class.oid = indrelid
        join pg_attribute on attrelid = indrelid and attnum = indkey[0]
    where indrelid = $1::regclass and attname = $2 and indisunique and indisvalid and indnkeyatts = 1
        and indpred is null and (relkind = 'p' or not relhassubclass))"""
_COLUMNS = """select attname, format_type(atttypid, null) from pg_attribute
    where attrelid = $1::regclass and attnum > 0 and not attisdropped"""
# Each is for whoever runs the database or the workbench.
_REMEDIES = {
    "42P01": "Name the table with --table.",
    "3F000": "Name the table with --table.",
    "42501": "Grant this role SELECT on the whole table, with no row-level security in its way.",
    "40001": "This standby had to replay changes. Turn on hot_standby_feedback, or work from a `workbench snapshot`.",
    "22P02": "Mend that value. A list of tags in a text column is joined by commas, or written as an array.",
    "57014": "Raise --statement-timeout, or work from a `workbench snapshot`.",
}


class PostgresCatalog:
    def __init__(self, url: str, settings: Settings) -> None:
        known = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
        self._options, self._schema = postgres_url.parsed(url, _parse, known)
        self._vetted = False
        self._sample = pl.DataFrame()
        self._settings = settings
        self._found: dict[str, str] = {}
        self.description = f"PostgreSQL table {settings.table}"

    def columns(self) -> Collection[str]:
        return self._found.keys()

    @contextmanager
    def transaction(self) -> Iterator["_ServerTransaction"]:
        with self._reading() as view:
            if not self._vetted:
                self._vet(view)
                # It costs next to nothing now, and later the one connection may be taken.
                self._sample = Queries(view, Scope()).sample()
                self._vetted = True
            yield view

    def sample(self) -> pl.DataFrame:
        if not self._vetted:
            with self.transaction():
                pass
        return self._sample

    def _vet(self, view: "_ServerTransaction") -> None:
        """What a file's reader would refuse or warn of, since a view has no key and a column no limit."""
        seed, barcode = self._found.get("unique_scans_n", "0"), self._found["barcode"]
        values = (
            f"select {barcode}::text as barcode, {seed}::numeric as seed, {self._found['ingredients_tags']} as tags"
        )
        raw = _ServerTransaction(view.link, f"{values} from {view.table}", view.table)
        schema = {"unnamed": pl.Int64, "odd_seed": pl.String, "tags": pl.Int64}
        unnamed, odd_seed, tags = raw.frame("inspect", schema, {"most": limits.COUNT}).row(0)
        if odd_seed is not None:
            raise WorkbenchError(f"In the {self.description}, {cells.not_a_seed(odd_seed)}")
        if tags > limits.TAGS_PER_PRODUCT:
            raise WorkbenchError(f"In the {self.description}, {cells.too_many_tags()}")
        if unnamed:
            notices.warn(f"{unnamed:,} rows of the {self.description} have no barcode, so they were skipped.")
        [(keyed,)] = view.link.execute(_KEYED, [view.table, self._settings.columns.get("barcode", "barcode")])
        if keyed:
            return
        repeated = view.frame("repeated", {"barcode": pl.String, "count": pl.Int64}, {})
        if not repeated.is_empty():
            example, count = repeated.row(0)
            raise WorkbenchError(
                f"The {self.description} repeats {count:,} of its barcodes, such as {example}. Each is one product, "
                "but a table has no last row to win. Make the barcode its key, or use DISTINCT ON in the view."
            )

    @contextmanager
    def _reading(self) -> Iterator["_ServerTransaction"]:
        try:
            # PgBouncer in transaction mode cannot keep prepared statements.
            with (
                _CONNECTION,
                psycopg.connect(**self._options, cursor_factory=psycopg.RawCursor, prepare_threshold=None) as link,
            ):
                link.read_only = True
                link.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
                link.execute(_TUNE, [str(max(1, round(self._settings.statement_timeout * 1000)))])
                table = self._inspect(link)
                named = f"{self._found['barcode']}::text <> ''"
                yield _ServerTransaction(
                    link, f"select {catalog.select_list(self._found)} from {table} where {named}", table
                )
        except psycopg.Error as error:
            raise self._explained(error) from None

    def memory(self) -> dict[Any, Any]:
        """A table can change at any moment, and finds a row quickly, so nothing is kept."""
        return {}

    def snapshot(self, path: Path) -> None:
        with self._reading() as view, view.link.cursor("snapshot") as cursor:
            schema = {name: catalog.FILE_SCHEMA[name] for name in self._found}
            listed = _selected((f"{column}::{catalog.SQL_TYPES[name]}" for name, column in self._found.items()), schema)
            cursor.execute(f"select {listed} from {view.table}".encode())
            parquet.write(_batches(cursor, schema), path, parquet.SNAPSHOT)

    def _inspect(self, link: psycopg.Connection[Any]) -> str:
        # PostgreSQL's own rules: a name is folded to lower case unless it is quoted.
        [(parts,)] = link.execute("select parse_ident($1)", [self._settings.table])
        if self._schema and len(parts) == 1:
            parts = [self._schema, *parts]
        table = ".".join(map(catalog.quoted, parts))
        types = dict(link.execute(_COLUMNS, [table]).fetchall())
        self._found = postgres_columns.readers(types, self._settings.columns, self.description)
        return table

    def _explained(self, error: psycopg.Error) -> WorkbenchError:
        cause = error.diag.message_primary or next(iter(str(error).splitlines()), type(error).__name__)
        if password := str(self._options.get("password") or ""):
            for spelling in (password, quote(password, safe="")):
                cause = re.sub(rf"(?<!\w){re.escape(spelling)}(?!\w)", "***", cause)
        remedy = _REMEDIES.get(error.sqlstate or "", "Check the server, the URL and the table's columns.")
        return WorkbenchError(f"Cannot read the {self.description}: {' '.join(cause.split())}.", command=remedy)


@dataclass(frozen=True)
class _ServerTransaction:
    in_process: ClassVar[bool] = False
    link: psycopg.Connection[Any]
    view: str
    table: str

    @property
    def stamp(self) -> None:
        """A table bears no mark of its last change."""

    def frame(self, query: str, schema: catalog.Schema, parameters: Mapping[str, Any], **pieces: str) -> pl.DataFrame:
        sql, values = self._statement(query, schema, parameters, pieces)
        return pl.concat(_batches(self.link.execute(sql, values, binary=True), schema), rechunk=True)

    def batches(self, query: str, schema: catalog.Schema, parameters: Mapping[str, Any]) -> Iterator[pl.DataFrame]:
        sql, values = self._statement(query, schema, parameters, {})
        # The rows wait on the server until they are fetched.
        with psycopg.RawServerCursor(self.link, query) as cursor:
            yield from _batches(cursor.execute(sql, values, binary=True), schema)

    def _statement(
        self, query: str, schema: catalog.Schema, parameters: Mapping[str, Any], pieces: Mapping[str, str]
    ) -> tuple[bytes, list[Any]]:
        sql, values = catalog.compose("postgres", query, self.view, parameters, pieces)
        encoding = self.link.info.parameter_status("server_encoding") or "UTF8"
        values = [_storable(_bindable(value), encoding) for value in values]
        if any(isinstance(kind, pl.List) for kind in schema.values()):
            sql = f"select {_selected(schema, schema)} from ({sql}) as found"
        return sql.encode(), values

    def slices(self) -> list[catalog.Transaction]:
        return [self]

    def recall(self, name: str) -> None:
        """A table can change at any moment, so nothing is kept."""

    def remember(self, name: str, rows: pl.DataFrame) -> None:
        """As for `recall`."""


def _bindable(value: Any) -> Any:
    """A list becomes an array in its text form. psycopg's own takes ten times as long to build."""
    if not isinstance(value, list):
        return value
    if not value:
        return "{}"
    escaped = pl.Series(value).cast(pl.String).str.replace_all(r'["\\]', r"\${0}")
    return '{"' + '","'.join(escaped) + '"}'


def _selected(columns: Iterable[str], schema: catalog.Schema) -> str:
    """Arrays travel as JSON, which polars decodes without making a Python string of every tag."""
    selected = []
    for column, kind in zip(columns, schema.values(), strict=True):
        selected.append(f"to_json({column})::text" if isinstance(kind, pl.List) else column)
    return ", ".join(selected)


def _batches(cursor: psycopg.Cursor[Any], schema: catalog.Schema) -> Iterator[pl.DataFrame]:
    lists = {name: kind for name, kind in schema.items() if isinstance(kind, pl.List)}
    yield pl.DataFrame(schema=schema)
    size = _FIRST_BATCH
    while rows := cursor.fetchmany(size):
        texts = parquet.frame(rows, {**schema, **dict.fromkeys(lists, pl.String)})
        # Rows can be of any size, so a batch grows by steps, as far as those seen so far allow.
        bytes_per_row = texts.estimated_size() / len(rows) + 1
        size = min(int(_BATCH_BYTES / bytes_per_row) + 1, _BATCH, _GROWTH * size)
        yield texts.with_columns(pl.col(name).str.json_decode(kind) for name, kind in lists.items())


def _parse(url: str) -> dict[str, Any] | None:
    try:
        return conninfo_to_dict(url)
    except (psycopg.Error, ValueError):
        return None


def _storable(value: Any, encoding: str) -> Any:
    """A database in LATIN1 refuses a value with a letter that it cannot hold. No row can match such a value anyway."""
    if encoding in ("UTF8", "SQL_ASCII") or not isinstance(value, str) or value.isascii():
        return value
    codec = encoding.replace("WIN", "cp").replace("KOI8", "koi8_")
    with suppress(LookupError):
        return value.encode(codec, "xmlcharrefreplace").decode(codec)
    return value
