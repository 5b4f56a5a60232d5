"""What a team does without the workbench: one plain query, run again for every weight."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import psycopg

# Each engine's quickest way to read two arrays as a table. DuckDB lacks PostgreSQL's, and given DuckDB's,
# PostgreSQL uses no parallel workers.
_POSTGRES_LOOKUPS = "unnest($1::text[], $2::bigint[]) as lookups (barcode, live)"
_DUCKDB_LOOKUPS = "(select unnest($1::text[]) as barcode, unnest($2::bigint[]) as live) as lookups"
_DEMAND = "coalesce(unique_scans_n, 0) + $3::bigint * coalesce(live, 0)"
_TOP = 'group by tag order by score desc, count(*) desc, tag collate "C" limit 100'
# The ways in which people write it. Which is fastest depends on the engine and on the file.
FORMS = {
    "cross join": f"""
        select tag, sum({_DEMAND})::bigint as score
        from products cross join unnest(ingredients_tags) as tags (tag) left join {{lookups}} using (barcode)
        where status <> 'withheld' {_TOP}""",
    "join, then unnest": f"""
        select tag, sum(demand)::bigint as score
        from (
            select unnest(ingredients_tags) as tag, {_DEMAND} as demand
            from products left join {{lookups}} using (barcode) where status <> 'withheld'
        ) as stored {_TOP}""",
    "unnest, then join": f"""
        select tag, sum({_DEMAND})::bigint as score
        from (
            select barcode, unique_scans_n, unnest(ingredients_tags) as tag from products where status <> 'withheld'
        ) as stored left join {{lookups}} using (barcode) {_TOP}""",
}
# Every tag's totals by the printed lists, to check the workbench's against. The made-up catalog has a printed list on
# every product, and it departs from tag form only by capitals, spaces and "é".
_PRINTED = f"""
    select tag, count(*), sum({_DEMAND})::bigint as score
    from (
        select distinct barcode, unique_scans_n, translate(lower(unnest(ingredients_original_tags)), ' é', '-e') as tag
        from products where status <> 'withheld'
    ) as printed left join {{lookups}} using (barcode)
    group by tag order by score desc, count(*) desc, tag collate "C"
"""


def _reader(path: Path, tags: str) -> str:
    """DuckDB's own, told the types so that it neither guesses nor loses leading zeros."""
    if ".jsonl" in path.suffixes:
        columns = f"{{barcode: 'text', {tags}: 'text[]', unique_scans_n: 'bigint', status: 'text'}}"
        return f"from read_ndjson('{path}', columns = {columns})"
    if ".csv" in path.suffixes:
        dialect = "sep = '\t', quote = ''" if path.name.startswith("wide") else "sep = ','"
        typed = f"string_split({tags}, ',') as {tags}, unique_scans_n::bigint as unique_scans_n"
        return f"select barcode, status, {typed} from read_csv('{path}', header = true, all_varchar = true, {dialect})"
    return f"from read_parquet('{path}')"


class Baseline:
    """The fastest of the plain forms. The first call for a catalog tries them all, so it must not be timed.

    It is handed its counts already summed and spelled as the catalog spells them.
    """

    def __init__(self, scans: Path) -> None:
        counts = pl.read_csv(scans, schema_overrides={"barcode": pl.String})
        counts = counts.group_by(pl.col("barcode").str.zfill(13)).agg(pl.sum("count"))
        self._parameters = [counts["barcode"].to_list(), counts["count"].to_list(), 100]
        # For each catalog, the seconds that each form took.
        self.trials: dict[str | Path, dict[str, float]] = {}

    def on_postgres(self, url: str) -> list[Any]:
        return self._fastest(url, partial(self._ask_postgres, url))

    def on_duckdb(self, catalog: Path) -> list[Any]:
        return self._fastest(catalog, partial(self._ask_duckdb, catalog))

    def printed(self, catalog: Path) -> list[Any]:
        return self._ask_duckdb(catalog, _PRINTED, tags="ingredients_original_tags")

    def _fastest(self, catalog: str | Path, ask: Callable[[str], list[Any]]) -> list[Any]:
        if catalog not in self.trials:
            # Or the first form alone would pay for reading the disk.
            expected = ask(FORMS["join, then unnest"])
            self.trials[catalog] = {}
            for name, query in FORMS.items():
                start = time.perf_counter()
                if ask(query) != expected:
                    raise SystemExit(f"The plain forms disagree on {catalog}.")
                self.trials[catalog][name] = time.perf_counter() - start
            return expected
        seconds = self.trials[catalog]
        return ask(FORMS[min(seconds, key=seconds.__getitem__)])

    def _ask_postgres(self, url: str, query: str) -> list[Any]:
        with psycopg.connect(url, cursor_factory=psycopg.RawCursor) as link:
            # The workbench gives itself these two settings, and so could anyone.
            link.execute("set search_path = catalog; set work_mem = '64MB'; set jit = off")
            return link.execute(query.format(lookups=_POSTGRES_LOOKUPS).encode(), self._parameters).fetchall()

    def _ask_duckdb(self, catalog: Path, query: str, tags: str = "ingredients_tags") -> list[Any]:
        with duckdb.connect() as link:
            link.execute("set enable_progress_bar = false")
            link.execute(f"create view products as {_reader(catalog, tags)}")
            return link.execute(query.format(lookups=_DUCKDB_LOOKUPS), self._parameters).fetchall()
