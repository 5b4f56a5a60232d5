"""Whether every form of catalog gives the same answers and fingerprints: python -m benchmarks.forms DATA

DATA holds sample/products-full.jsonl.gz, labels/rules.csv.gz and taxonomy/. Each form is compared with the JSONL.
"""

import argparse
import gzip
import json
import tempfile
from pathlib import Path
from typing import Any

import polars as pl
import psycopg

import workbench
from tests import servers
from tests.sources.catalog_forms import every_form
from workbench.export import fingerprint_sql
from workbench.sources.catalog import FILE_SCHEMA


def products_in(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as lines:
        rows = [json.loads(line) for line in lines]
    return [{"barcode": row["code"]} | {name: row[name] for name in FILE_SCHEMA if name in row} for row in rows]


def differing(found: pl.DataFrame, expected: pl.DataFrame, *columns: str) -> int:
    """How many products lack a row that is expected."""
    return expected.join(found, on=["barcode", *columns], how="anti")["barcode"].n_unique()


def in_sql(postgres: str, table: str) -> pl.DataFrame:
    with psycopg.connect(postgres) as link:
        link.execute(fingerprint_sql.definitions({}).encode())
        rows = link.execute(f"select barcode, label_fingerprint(to_jsonb(product)) from {table} as product".encode())
        return pl.DataFrame(rows.fetchall(), ["barcode", "fingerprint"], orient="row")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    products = products_in(data / "sample/products-full.jsonl.gz")
    knowledge = {"taxonomy": data / "taxonomy/ingredients-2026.json.gz", "rules": data / "labels/rules.csv.gz"}
    expected = None
    with tempfile.TemporaryDirectory() as scratch, servers.postgres_server() as postgres:
        folder = Path(scratch)
        for form, settings in every_form(products, postgres, folder):
            workbench.export(folder / "exported", full=True, **knowledge, **settings)
            found = pl.read_csv(folder / "exported/app/answers.csv", infer_schema=False)
            if expected is None:
                expected = found
            print(
                f"{form}: of {found['barcode'].n_unique():,} products, "
                f"{differing(found, expected, 'condition', 'answer')} differ in an answer and "
                f"{differing(found, expected, 'fingerprint')} in the fingerprint"
            )
            if settings["catalog"] == postgres:
                computed = in_sql(postgres, settings.get("table", "catalog.products"))
                print(f"    and {differing(computed, expected, 'fingerprint')} in the fingerprint that SQL computes")


if __name__ == "__main__":
    main()
