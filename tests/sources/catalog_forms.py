"""The same products in every form of catalog. The PostgreSQL tables and their copies are made by a real server."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl
import psycopg

import workbench
from tests import servers
from workbench.sources import spares
from workbench.sources.catalog import FILE_SCHEMA, LISTS, SQL_TYPES

Products = Sequence[Mapping[str, Any]]
# How a table may hold a list in a column that is no array.
LIST_SPELLINGS = {"text": "{0}::text", "jsonb": "to_jsonb({0})", "json_text": "to_json({0})::text"}


def every_form(products: Products, postgres: str, folder: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each form's name, and the settings that read it."""
    columns = list(dict.fromkeys(name for row in products for name in row))
    jsonl = folder / "products.jsonl"
    jsonl.write_text("".join(json.dumps(row) + "\n" for row in products))
    yield "JSONL", {"catalog": jsonl}
    (folder / "reply.json").write_text(json.dumps({"products": products}, indent=1))
    yield "an API reply", {"catalog": folder / "reply.json"}
    yield "a snapshot of JSONL", {"catalog": workbench.snapshot(folder / "of-jsonl.parquet", catalog=jsonl)}

    frame = pl.DataFrame(products, schema={name: FILE_SCHEMA.get(name, pl.String) for name in columns})
    frame.write_parquet(folder / "flat.parquet")
    yield "Parquet", {"catalog": folder / "flat.parquet"}
    _with_spare_arrays(frame).write_parquet(folder / "arrays.parquet")
    yield "Parquet that is read in place", {"catalog": folder / "arrays.parquet"}
    _as_exported(_with_spare_arrays(frame)).write_parquet(folder / "exported.parquet")
    yield "Parquet with lists of translations", {"catalog": folder / "exported.parquet"}

    load(postgres, products, {name: SQL_TYPES.get(name, "text") for name in columns})
    yield "PostgreSQL", {"catalog": postgres}
    yield "a snapshot of PostgreSQL", {"catalog": workbench.snapshot(folder / "of-table.parquet", catalog=postgres)}
    for name, options in (("copy.csv", "format csv, header"), ("copy.tsv", "header")):
        servers.psql(postgres, f"\\encoding UTF8\n\\copy catalog.products to '{folder / name}' with ({options})")
        yield f"\\copy to {name}", {"catalog": folder / name}
    for name, spelling in LIST_SPELLINGS.items():
        listed = ", ".join(f"{spelling.format(each)} as {each}" if each in LISTS else each for each in columns)
        servers.psql(postgres, f"create table catalog.as_{name} as select {listed} from catalog.products")
        yield f"PostgreSQL with lists as {name}", {"catalog": postgres, "table": f"catalog.as_{name}"}


def load(postgres: str, products: Products, types: Mapping[str, str]) -> None:
    with psycopg.connect(postgres) as link:
        link.execute("drop schema if exists catalog cascade; create schema catalog")
        link.execute(f"create table catalog.products ({', '.join(map(' '.join, types.items()))})".encode())
        with link.cursor().copy("copy catalog.products from stdin") as copy:
            for row in products:
                copy.write_row([row.get(name) for name in types])


def _with_spare_arrays(frame: pl.DataFrame) -> pl.DataFrame:
    names = [name for name in spares.OF_LISTS.values() if name in frame]
    return frame.with_columns(pl.col(name).str.extract_all(r"[^,\s]+") for name in names)


def _as_exported(frame: pl.DataFrame) -> pl.DataFrame:
    """As Open Food Facts' Parquet export has the texts."""
    languages = {name: name[-2:] for name in frame.columns if spares.TRANSLATION.fullmatch(name)}
    languages[spares.TEXT] = "main"
    texts = pl.concat_list(pl.struct(lang=pl.lit(language), text=pl.col(name)) for name, language in languages.items())
    return frame.select(pl.exclude(list(languages)), texts.alias(spares.TEXT))
