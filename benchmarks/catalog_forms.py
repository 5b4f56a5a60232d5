"""The made-up catalog as files of each form."""

import gzip
import shutil
from collections.abc import Iterator
from pathlib import Path

import polars as pl

# Open Food Facts' .csv export has some 200 columns.
_OTHER_COLUMNS = 200
# Text files with every column are large, so they hold this share of the products.
_WIDE_SHARE = 0.5
OTHER_FORMS = {
    "wide.jsonl.gz": "JSONL with labels, gzipped",
    "narrow.jsonl": "JSONL, four fields and no printed lists",
    "narrow.csv": "CSV, the same four columns",
    "wide.csv": "Tab-separated, with labels and 200 more columns",
}


def written(folder: Path, name: str) -> Path:
    """The catalog in one of the forms. It is kept for the next run."""
    path, draft = folder / name, folder / "draft"
    if path.exists():
        return path
    rows = pl.scan_parquet(folder / "catalog.parquet")
    narrow = rows.select("barcode", "ingredients_tags", "unique_scans_n", "status")
    wide = rows.head(int(rows.select(pl.len()).collect().item() * _WIDE_SHARE))
    joined = pl.col(pl.List(pl.String)).list.join(",").replace("", None)
    match name:
        case "narrow.jsonl":
            narrow.sink_ndjson(draft)
        case "narrow.csv":
            narrow.with_columns(joined).sink_csv(draft)
        case "wide.jsonl":
            wide.with_columns(ingredients=_parsed_ingredients()).sink_ndjson(draft)
        case "wide.jsonl.gz":
            with written(folder, "wide.jsonl").open("rb") as plain, gzip.open(draft, "wb", 1) as packed:
                shutil.copyfileobj(plain, packed)
        case "wide.csv":
            wide.with_columns(joined, *_other_columns()).sink_csv(draft, separator="\t", quote_style="never")
    return draft.rename(path)


def _parsed_ingredients() -> pl.Expr:
    tag = pl.element()
    item = pl.struct(id=tag, text=tag.str.slice(3), percent_estimate=tag.str.len_bytes() / 4, vegan=pl.lit("maybe"))
    return pl.col("ingredients_original_tags").list.eval(item)


def _other_columns() -> Iterator[pl.Expr]:
    for number in range(_OTHER_COLUMNS):
        if number % 3:
            yield pl.col("barcode").str.slice(number % 13).alias(f"field_{number}")
        else:
            yield pl.lit(None, pl.String).alias(f"field_{number}")
