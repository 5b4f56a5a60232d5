"""What a team does without the workbench: one plain query, run again for every weight."""

from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import psycopg

# The tags are unnested in the select list, which is the faster plain form on both engines.
_QUERY = """
select tag, sum(coalesce(unique_scans_n, 0) + $3::bigint * coalesce(live, 0))::bigint as score
from (
    select {distinct} barcode, unique_scans_n, unnest(ingredients_tags) as tag from {table} where status <> 'withheld'
) as stored
left join (select unnest($1::text[]) as barcode, unnest($2::bigint[]) as live) as lookups using (barcode)
group by tag
order by score desc, count(*) desc, tag collate "C"
limit 100
"""


def _reader(path: Path) -> str:
    """DuckDB's own, told the types so that it neither guesses nor loses leading zeros."""
    if ".jsonl" in path.suffixes:
        columns = "{barcode: 'text', ingredients_tags: 'text[]', unique_scans_n: 'bigint', status: 'text'}"
        return f"from read_ndjson('{path}', columns = {columns})"
    if ".csv" in path.suffixes:
        dialect = "sep = '\t', quote = ''" if path.name.startswith("wide") else "sep = ','"
        typed = "string_split(ingredients_tags, ',') as ingredients_tags, unique_scans_n::bigint as unique_scans_n"
        return f"select barcode, status, {typed} from read_csv('{path}', header = true, all_varchar = true, {dialect})"
    return f"from read_parquet('{path}')"


class Baseline:
    """It is handed its counts already summed and spelled as the catalog spells them, and that is not timed."""

    def __init__(self, scans: Path) -> None:
        counts = pl.read_csv(scans, schema_overrides={"barcode": pl.String})
        counts = counts.group_by(pl.col("barcode").str.zfill(13)).agg(pl.sum("count"))
        self._parameters = [counts["barcode"].to_list(), counts["count"].to_list(), 100]

    def on_postgres(self, url: str) -> list[Any]:
        with psycopg.connect(url, cursor_factory=psycopg.RawCursor) as link:
            query = _QUERY.format(distinct="", table="catalog.products")
            return link.execute(query.encode(), self._parameters).fetchall()

    def on_duckdb(self, catalog: Path, *, once_each: bool = False) -> list[Any]:
        """The plain query counts a repeated tag twice. `once_each` mends that, for checking answers."""
        with duckdb.connect() as link:
            link.execute("set enable_progress_bar = false")
            link.execute(f"create view products as {_reader(catalog)}")
            query = _QUERY.format(distinct="distinct" if once_each else "", table="products")
            return link.execute(query, self._parameters).fetchall()
