"""A seeded catalog like Open Food Facts': skewed tags, stored ancestors, printed lists, unknown words and labels."""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import polars as pl
import psycopg

INGREDIENTS = 6_000
UNKNOWN_WORDS = 310_000
LOOKED_UP = 20_000
MONTHS = ("2026-08", "2026-09")
CONDITIONS = ("coeliac", "milk-free", "fodmap")
# An empty column. Read as the printed list, it makes this a catalog that has none.
NO_LIST = "no_list"
_ROOTS = 300
_CHUNK = 250_000
# With these shares of the entries named in each, there are 85,000 names, as in Open Food Facts' taxonomy.
_LANGUAGES = {
    **dict.fromkeys(("fr", "it", "de", "hr", "es"), 0.7),
    **dict.fromkeys(("fi", "nl", "pl", "sv", "bg", "hu", "pt", "da", "ca", "cs", "ro", "ru"), 0.4),
    **dict.fromkeys(("lt", "ja", "el", "et", "lv", "sl", "sk", "zh", "ar", "uk", "ko", "tr"), 0.2),
    **dict.fromkeys(("nb", "nn", "is", "he", "th", "vi", "id", "sr", "bs", "eu", "ga", "mt"), 0.2),
}
# For each verdict, the share of the printed ingredients that have it for one condition. Most others are ok.
_SHARES = {"avoid": 0.03, "limit": 0.01}
_UNSCORED_SHARE = 0.03
_CLAIMS = ["en:organic", "en:vegetarian", "en:vegan", "en:green-dot", "en:no-preservatives", "en:made-in-france"]
_TABLE = """create table catalog.products (
    barcode text primary key, ingredients_tags text[], unique_scans_n int, status text, product_name text,
    ingredients_text text, ingredients_original_tags text[], allergens_tags text[], traces_tags text[],
    labels_tags text[], no_list text[]
)"""


@dataclass(frozen=True)
class _Words:
    """Words are numbered: first the ingredients, then the unknown ones."""

    tags: pl.Series
    # Each word's number, and then those of its ancestors.
    lineages: pl.Series
    # How often each ingredient is printed.
    popularity: np.ndarray
    # The families that some condition avoids.
    allergens: list[int]

    @property
    def names(self) -> pl.Series:
        return _spoken(self.tags)

    @property
    def spellings(self) -> pl.Series:
        """Every word in tag form, then every word with spaces and accents, and then every word with capitals."""
        language = self.tags.str.slice(0, 3)
        accented = self.names.str.replace("e", "é")
        return pl.concat([self.tags, language + accented, language + self.names.str.to_titlecase()])


def build(folder: Path, products: int) -> Path:
    """Write catalog.parquet, scans.csv, taxonomy.json and rules.csv, unless an earlier run has."""
    catalog = folder / "catalog.parquet"
    if catalog.exists() and NO_LIST in pl.read_parquet_schema(catalog):
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(7)
    words = _knowledge(folder, random)
    _scans(folder, products, random)
    for start in range(0, products, _CHUNK):
        chunk = _products(start, min(_CHUNK, products - start), words, random)
        chunk.write_parquet(folder / f"part-{start:09}.parquet", compression="lz4")
    duckdb.read_parquet(str(folder / "part-*.parquet")).write_parquet(str(folder / "catalog.part"))
    for part in folder.glob("part-*"):
        part.unlink()
    (folder / "catalog.part").replace(catalog)
    return folder


def settings(folder: Path) -> dict[str, Any]:
    """The arguments that measure a built catalog."""
    files = {"catalog": "catalog.parquet", "scans": "scans.csv", "taxonomy": "taxonomy.json", "rules": "rules.csv"}
    return {name: folder / file for name, file in files.items()} | {"month": MONTHS[-1]}


def load_postgres(url: str, catalog: Path) -> None:
    rows = pl.read_parquet(catalog)
    lists = [name for name, kind in rows.schema.items() if isinstance(kind, pl.List)]
    arrays = [("{" + pl.col(name).list.join(",") + "}").alias(name) for name in lists]
    with psycopg.connect(url, autocommit=True) as link:
        link.execute("create schema catalog")
        link.execute(_TABLE)
        with link.cursor().copy("copy catalog.products from stdin (format csv)") as copy:
            for chunk in rows.iter_slices(50_000):
                copy.write(chunk.with_columns(arrays).write_csv(include_header=False))
        link.execute("vacuum analyze")
        link.execute("checkpoint")


def barcodes(rows: np.ndarray) -> pl.Series:
    # A multiplier coprime to the modulus scatters the rows without repeating one.
    return pl.Series("barcode", rows.astype(np.int64) * 7_654_321_123 % 9_999_999_999_971 + 1).cast(str).str.zfill(13)


def _made_up(count: int, longest: int, random: np.random.Generator) -> pl.Series:
    """Distinct words of uneven length, since the cost of comparing two tags depends on how alike they start."""
    syllables = pl.Series([start + vowel for start in "bcdfghlmnprstv" for vowel in "aeiou"] + ["-"] * 12)
    word = np.repeat(np.arange(2 * count), random.integers(3, longest, 2 * count))
    parts = pl.DataFrame({"word": word, "syllable": syllables.gather(random.integers(len(syllables), size=len(word)))})
    words = parts.group_by("word", maintain_order=True).agg(pl.col("syllable").str.join())["syllable"]
    words = words.str.replace_all("-+", "-").str.strip_chars("-")
    return words.filter(words.str.len_chars() > 3).unique(maintain_order=True).head(count)


def _spoken(tags: pl.Series) -> pl.Series:
    return tags.str.replace("^[a-z]{2}:", "").str.replace_all("-", " ")


def _knowledge(folder: Path, random: np.random.Generator) -> _Words:
    ids = "en:" + _made_up(INGREDIENTS, 11, random)
    foreign = iter(_spoken(_made_up(INGREDIENTS * len(_LANGUAGES), 12, random)).shuffle(7))
    lineages: list[list[int]] = []
    taxonomy = {}
    for number, (key, english) in enumerate(zip(ids, _spoken(ids), strict=True)):
        names = {language: next(foreign) for language, share in _LANGUAGES.items() if random.random() < share}
        above = []
        if number >= _ROOTS:
            above = lineages[int(random.integers(min(number, 1_200)) * random.random() ** 2)]
        lineages.append([number, *above])
        taxonomy[key] = {"name": {"en": english} | names, "parents": [ids[parent] for parent in above[:1]]}
    (folder / "taxonomy.json").write_text(json.dumps(taxonomy))

    popularity = random.permutation(1 / np.arange(5, INGREDIENTS + 5) ** 1.1)
    popularity /= popularity.sum()
    rules = _rules(np.bincount([lineage[-1] for lineage in lineages], popularity), random)
    rules.select("condition", ingredient=ids.gather(rules["root"]), verdict="verdict").write_csv(folder / "rules.csv")
    return _Words(
        pl.concat([ids, "fr:" + _made_up(UNKNOWN_WORDS, 16, random)]),
        pl.Series(lineages + [[INGREDIENTS + number] for number in range(UNKNOWN_WORDS)]),
        popularity,
        rules.filter(verdict="avoid")["root"].unique().sort().to_list(),
    )


def _rules(root_shares: np.ndarray, random: np.random.Generator) -> pl.DataFrame:
    """A family verdict on nearly every root, so that many answers are ok and their labels must be read."""
    rows = []
    # No condition scores the last roots, so that the queue has rows whichever is chosen.
    scored = np.flatnonzero(root_shares.cumsum() < 1 - _UNSCORED_SHARE)
    for condition in CONDITIONS:
        room = dict(_SHARES)
        for root in random.permutation(scored).tolist():
            verdict = next((each for each in room if root_shares[root] <= room[each]), "ok")
            if verdict in room:
                room[verdict] -= root_shares[root]
            rows.append((condition, root, verdict))
    return pl.DataFrame(rows, schema=["condition", "root", "verdict"], orient="row")


def _scans(folder: Path, products: int, random: np.random.Generator) -> None:
    codes = barcodes(random.choice(int(products * 1.05), min(LOOKED_UP, products), replace=False))
    demand = random.pareto(1.8, len(codes)) + 0.5
    months = [
        pl.DataFrame({"month": month, "barcode": codes.str.strip_prefix("0"), "count": random.poisson(demand) + least})
        for least, month in enumerate(MONTHS)
    ]
    pl.concat(months).filter(pl.col("count") > 0).write_csv(folder / "scans.csv")


def _products(start: int, size: int, words: _Words, random: np.random.Generator) -> pl.DataFrame:
    owner = np.repeat(np.arange(size), 1 + random.negative_binomial(2, 0.15, size))
    known = random.choice(INGREDIENTS, len(owner), p=words.popularity)
    unknown = INGREDIENTS + (UNKNOWN_WORDS * random.random(len(owner)) ** 2).astype(int)
    # Unknown words come in crowds: half of the labels have none.
    is_unknown = (owner % 2 == 0) & (random.random(len(owner)) < 0.2)
    printed = pl.DataFrame({"owner": owner, "word": np.where(is_unknown, unknown, known)})
    stored = printed.with_columns(word=words.lineages.gather(printed["word"])).explode("word")
    # Most repeats are removed on import, but not all.
    stored = stored.filter(pl.struct("owner", "word").is_first_distinct() | (pl.col("owner") % 100 == 0))

    def some(share: float) -> pl.DataFrame:
        """An allergen each for this share of the products."""
        owners = np.flatnonzero(random.random(size) < share)
        return pl.DataFrame({"owner": owners, "word": random.choice(words.allergens, len(owners))})

    def lists(pairs: pl.DataFrame, spellings: pl.Series) -> pl.Series:
        grouped = pairs.with_columns(word=spellings.gather(pairs["word"])).group_by("owner").agg("word")
        everyone = pl.DataFrame({"owner": np.arange(size)})
        return everyone.join(grouped, on="owner", how="left", maintain_order="left")["word"].fill_null([])

    # Now and then the parser loses an ingredient, which only the text or the declared allergens still show.
    declared = pl.concat([stored.filter(pl.col("word").is_in(words.allergens)), some(0.02)]).unique(maintain_order=True)
    traces = pl.concat([some(0.2), some(0.2)])
    claims = pl.DataFrame({"owner": random.integers(size, size=size), "word": random.integers(len(_CLAIMS), size=size)})
    names = words.names
    text = _text(lists(pl.concat([printed, some(0.01)]), names), lists(declared, names), lists(traces, names))
    # A printed list has an unknown word as the label spells it. Most labels agree on that, as in real data.
    way = np.where(random.random(len(owner)) < 0.1, random.integers(3, size=len(owner)), unknown % 3) * is_unknown
    as_printed = printed.with_columns(word=printed["word"] + way * len(words.tags))
    seed = np.minimum(1 + random.pareto(1.1, size), 9_000).astype(int)
    return pl.DataFrame(
        {
            "barcode": barcodes(np.arange(start, start + size)),
            "ingredients_tags": lists(stored, words.tags),
            "unique_scans_n": pl.Series(seed).set(pl.Series(random.random(size) > 1 / 3), None),
            "status": np.where(random.random(size) < 0.01, "withheld", "published"),
            "product_name": names.gather(INGREDIENTS + random.integers(UNKNOWN_WORDS, size=size)).str.to_titlecase(),
            "ingredients_text": text,
            "ingredients_original_tags": lists(as_printed, words.spellings),
            "allergens_tags": lists(declared, words.tags),
            "traces_tags": lists(traces, words.tags),
            "labels_tags": lists(claims.unique(maintain_order=True), pl.Series(_CLAIMS)),
            NO_LIST: pl.repeat(None, size, dtype=pl.List(pl.String), eager=True),
        }
    )


def _text(ingredients: pl.Series, declared: pl.Series, traces: pl.Series) -> pl.Series:
    def sentence(opening: str, column: str, every: int) -> pl.Expr:
        wanted = (pl.col(column).list.len() > 0) & (pl.int_range(pl.len()) % every == 0)
        return pl.when(wanted).then(opening + pl.col(column).list.join(", ") + ".").otherwise(pl.lit(""))

    listed = pl.col("ingredients").list.join(", ").str.replace(", ", " 42%, ").str.replace(", ", " (séché à 60 °C), ")
    parts = pl.DataFrame({"ingredients": ingredients, "declared": declared, "traces": traces})
    whole = "Ingredients: " + listed + "." + sentence(" Contains: ", "declared", 3)
    return parts.select(whole + sentence(" May contain ", "traces", 2)).to_series()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("products", type=int)
    options = parser.parse_args()
    print(build(options.folder / str(options.products), options.products))
