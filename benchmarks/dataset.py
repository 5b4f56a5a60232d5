"""A seeded catalog shaped like the real one: skewed tags, stored ancestors and a long tail of unknown words."""

import json
from pathlib import Path

import duckdb
import numpy as np
import polars as pl

INGREDIENTS = 6_000
ROOTS = 120
UNKNOWN_WORDS = 310_000
LOOKED_UP = 20_000
MONTHS = ("2026-08", "2026-09")
CHUNK = 250_000


def build(folder: Path, products: int) -> Path:
    """Write catalog.parquet, scans.csv, taxonomy.json and rules.csv, unless an earlier run has."""
    if (folder / "catalog.parquet").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(7)
    names = _names(random)
    lineages = _knowledge(folder, names.head(INGREDIENTS).to_list(), random)
    _scans(folder, products, random)
    for start in range(0, products, CHUNK):
        chunk = _products(start, min(CHUNK, products - start), names, lineages, random)
        chunk.write_parquet(folder / f"part-{start:09}.parquet")
    duckdb.read_parquet(str(folder / "part-*.parquet")).write_parquet(str(folder / "catalog.part"))
    for part in folder.glob("part-*"):
        part.unlink()
    (folder / "catalog.part").rename(folder / "catalog.parquet")
    return folder


def barcodes(rows: np.ndarray) -> pl.Series:
    # A multiplier coprime to the modulus scatters the rows without repeating one.
    return pl.Series("barcode", rows.astype(np.int64) * 7_654_321_123 % 9_999_999_999_971 + 1).cast(str).str.zfill(13)


def _names(random: np.random.Generator) -> pl.Series:
    """Made-up words of uneven length, since the cost of comparing two tags depends on how alike they start."""
    syllables = np.array([start + vowel for start in "bcdfghlmnprstv" for vowel in "aeiou"] + ["-"] * 12)
    names: dict[str, None] = {}
    while len(names) < INGREDIENTS + UNKNOWN_WORDS:
        language, longest = ("en", 9) if len(names) < INGREDIENTS else ("fr", 16)
        names[f"{language}:{''.join(random.choice(syllables, random.integers(2, longest))).strip('-') or 'a'}"] = None
    return pl.Series(list(names))


def _knowledge(folder: Path, ids: list[str], random: np.random.Generator) -> pl.Series:
    lineages: list[list[int]] = []
    taxonomy = {}
    for number, key in enumerate(ids):
        parents = [] if number < ROOTS else [int(random.integers(min(number, 1_500)) * random.random())]
        lineages.append([number, *(lineages[parents[0]] if parents else [])])
        taxonomy[key] = {"name": {"en": f"ingredient {number}"}, "parents": [ids[parent] for parent in parents]}
    (folder / "taxonomy.json").write_text(json.dumps(taxonomy))
    scored = pl.DataFrame({"ingredient": ids[:80] + ids[ROOTS::7]})
    scored.with_columns(condition=pl.lit("coeliac"), verdict=pl.lit("ok")).write_csv(folder / "rules.csv")
    return pl.Series(lineages + [[INGREDIENTS + number] for number in range(UNKNOWN_WORDS)])


def _scans(folder: Path, products: int, random: np.random.Generator) -> None:
    codes = barcodes(random.choice(int(products * 1.05), min(LOOKED_UP, products), replace=False))
    demand = random.pareto(1.8, len(codes)) + 0.5
    months = [
        pl.DataFrame({"month": month, "barcode": codes.str.strip_prefix("0"), "count": random.poisson(demand) + least})
        for least, month in enumerate(MONTHS)
    ]
    pl.concat(months).filter(pl.col("count") > 0).write_csv(folder / "scans.csv")


def _products(
    start: int, size: int, names: pl.Series, lineages: pl.Series, random: np.random.Generator
) -> pl.DataFrame:
    owner = np.repeat(np.arange(size), 1 + random.poisson(6.6, size))
    popularity = 1 / np.arange(5, INGREDIENTS + 5) ** 1.1
    known = np.random.default_rng(1).permutation(INGREDIENTS)[
        random.choice(INGREDIENTS, len(owner), p=popularity / popularity.sum())
    ]
    unknown = INGREDIENTS + (UNKNOWN_WORDS * random.random(len(owner)) ** 2).astype(int)
    printed = np.where(random.random(len(owner)) < 0.17, unknown, known)
    stored = pl.DataFrame({"owner": owner, "tag": lineages.gather(printed)}).explode("tag")
    # Most repeats are removed on import, but not all.
    stored = stored.filter(pl.struct("owner", "tag").is_first_distinct() | (pl.col("owner") % 100 == 0))
    tags = stored.with_columns(tag=names.gather(stored["tag"])).group_by("owner", maintain_order=True).agg("tag")
    seed = np.minimum(1 + random.pareto(1.1, size), 9_000).astype(int)
    return pl.DataFrame(
        {
            "barcode": barcodes(np.arange(start, start + size)),
            "ingredients_tags": tags["tag"],
            "unique_scans_n": pl.Series(seed).set(pl.Series(random.random(size) > 1 / 3), None),
            "status": np.where(random.random(size) < 0.01, "withheld", "published"),
        }
    )
