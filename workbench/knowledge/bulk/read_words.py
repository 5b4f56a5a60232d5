"""What `Taxonomy.split_of` gives for words that nobody has decided, for hundreds of thousands of them.

Most have a word that no name has, which shows without reading them. The rest are read one by one, and the readings are
kept in the cache, so the next command reads only the tags that are new or that a new decision touches.
"""

import json
from collections.abc import Iterable

import polars as pl

from workbench.knowledge.taxonomy import Split, Taxonomy
from workbench.language import phrasebook, stems
from workbench.language.tags import PREFIX, split_tag
from workbench.reader.cutting import plain_words
from workbench.reader.index import OUR_LANGUAGES, stem_of, stems_of
from workbench.reader.known_words import familiar

# A split's parts are one text with this between them, and null for a tag that is no split.
BETWEEN_PARTS = "\x1f"
SPLITS = pl.Schema({"tag": pl.String, "parts": pl.String, "traces": pl.Boolean})
# The most letters that a word has beyond its stem.
_LONGEST_ENDING = 5
# Fewer tags are read as quickly as the cache is.
_FEWEST_KEPT = 500


def as_columns(tags: Iterable[str], splits: Iterable[Split | None]) -> pl.DataFrame:
    rows = [
        (tag, BETWEEN_PARTS.join(split.parts), split.traces) if split else (tag, None, False)
        for tag, split in zip(tags, splits, strict=True)
    ]
    return pl.DataFrame(rows, SPLITS, orient="row")


def as_splits(rows: pl.DataFrame) -> dict[str, Split]:
    """The other way round, for those rows that are split or read."""
    return {
        tag: Split(tuple(parts.split(BETWEEN_PARTS)) if parts else (), traces)
        for tag, parts, traces in rows.select(*SPLITS).drop_nulls("parts").iter_rows()
    }


def read(tags: pl.Series, taxonomy: Taxonomy, keep: bool = False) -> pl.DataFrame:
    """`SPLITS` for some distinct tags that name nothing, in any order. With `keep`, the cache gains the new ones."""
    wanted = tags.to_frame("tag")
    if not taxonomy.reads_words:
        return wanted.with_columns(parts=pl.lit(None, pl.String), traces=False)
    is_cached = taxonomy.kept is not None and len(tags) >= _FEWEST_KEPT
    decisions = _decisions(taxonomy) if is_cached else {}
    known, is_current = _recalled(taxonomy, decisions) if is_cached else (SPLITS.to_frame(), True)
    new = wanted.join(known, on="tag", how="anti")["tag"]
    found = pl.concat([known.join(wanted, on="tag", how="semi"), _read_afresh(new, taxonomy)])
    if keep and is_cached and (len(new) or not is_current):
        _remember(found, taxonomy, decisions)
    return found


def touched(tags: pl.Series, decided: Iterable[str]) -> pl.Series:
    """Whether each tag has the words of one of these decided tags in it, and so may now be read otherwise."""
    runs = {stems_of(split_tag(tag)[1]) for tag in decided} - {()}
    if not runs or tags.is_empty():
        return pl.repeat(False, len(tags), eager=True)
    beginnings = [letters for run in runs for letters in _spellings(max(run, key=len))]
    # Most tags are in plain letters already, and are then passed over at little cost.
    maybe = (
        tags.str.contains_any(beginnings, ascii_case_insensitive=True) | (tags.str.len_bytes() != tags.str.len_chars())
    ).arg_true()
    maybe = maybe.filter(
        (" " + _in_plain_words(tags.gather(maybe))).str.contains_any([f" {each}" for each in beginnings])
    )
    lengths = {len(run) for run in runs}
    sure = []
    for place, tag in zip(maybe, tags.gather(maybe), strict=True):
        own = stems_of(split_tag(tag)[1])
        if any(own[first : first + length] in runs for length in lengths for first in range(len(own))):
            sure.append(place)
    return pl.repeat(False, len(tags), eager=True).scatter(sure, True)


def _read_afresh(tags: pl.Series, taxonomy: Taxonomy) -> pl.DataFrame:
    if tags.is_empty():
        return SPLITS.to_frame()
    may_be_read = _may_be_read(tags, taxonomy)
    tried = tags.filter(may_be_read).to_list()
    rest = tags.filter(~may_be_read).to_frame("tag").with_columns(parts=pl.lit(None, pl.String), traces=False)
    return pl.concat([as_columns(tried, map(taxonomy.split_of, tried)), rest])


def _may_be_read(tags: pl.Series, taxonomy: Taxonomy) -> pl.Series:
    """False only where `familiar.languages_knowing` finds no language."""
    rows = pl.DataFrame({"language": tags.str.extract(f"^({PREFIX}):"), "word": _in_plain_words(tags).str.split(" ")})
    rows = rows.with_row_index("place").filter(pl.col("language").is_in(phrasebook.LANGUAGES))
    may_be_read = pl.repeat(False, len(tags), eager=True)
    if rows.is_empty():
        return may_be_read
    known = _known_stems(taxonomy).implode()
    word, length = pl.col("word"), pl.col("word").str.len_chars().cast(pl.Int32)
    without_endings = (word.str.head((length - ending).clip(1)) for ending in range(_LONGEST_ENDING + 1))
    is_familiar = pl.any_horizontal(word.str.contains(r"^\d"), *(stem.is_in(known) for stem in without_endings))
    is_compound = pl.col("language").is_in(familiar.COMPOUNDING) & (length >= familiar.SHORTEST_COMPOUND)
    strange = rows.explode("word").filter(~is_familiar & ~is_compound)
    return may_be_read.scatter(rows.join(strange, on="place", how="anti")["place"], True)


def _known_stems(taxonomy: Taxonomy) -> pl.Series:
    in_names = [stem for stem, users in taxonomy.reader.index.stem_users.items() if users & OUR_LANGUAGES]
    known = [*in_names, *familiar.wording_users(), *taxonomy.decided_tags.stems, *stems.second_spellings()]
    return pl.Series(known, dtype=pl.String).str.strip_suffix(stems.ANY_ENDING)


def _spellings(stem: str) -> list[str]:
    """How the words with a stem can start."""
    return [stem.removesuffix(stems.ANY_ENDING), *(word for word in stems.second_spellings() if stem_of(word) == stem)]


def _in_plain_words(tags: pl.Series) -> pl.Series:
    rest = tags.str.replace(f"^{PREFIX}:", "")
    odd = rest.str.contains("[^a-z0-9-]|--|^-|-$").arg_true()
    plain = pl.Series([plain_words(text) for text in rest.gather(odd)], dtype=pl.String)
    return rest.str.replace_all("-", " ", literal=True).scatter(odd, plain)


def _decisions(taxonomy: Taxonomy) -> dict[str, str]:
    """For each decided tag, all of its meaning that a reading can depend on."""
    meanings = {}
    for tag, key in taxonomy.decided.items():
        families = sorted(taxonomy.ancestors(key)) if key and key not in taxonomy.own else []
        meanings[tag] = repr((key, tag in taxonomy.fillers, families))
    return meanings


def _recalled(taxonomy: Taxonomy, decisions: dict[str, str]) -> tuple[pl.DataFrame, bool]:
    """The readings that still hold, and whether they were kept under these very decisions."""
    assert taxonomy.kept is not None
    kept = taxonomy.kept.recall(_name(taxonomy))
    if kept is None:
        return SPLITS.to_frame(), False
    # One file holds both, so that they are always of one moment. The first row has the decisions.
    earlier: dict[str, str] = json.loads(kept["parts"][0])
    readings = kept.slice(1)
    changed = {tag for tag, _ in earlier.items() ^ decisions.items()}
    return readings.filter(~touched(readings["tag"], changed)), not changed


def _remember(readings: pl.DataFrame, taxonomy: Taxonomy, decisions: dict[str, str]) -> None:
    assert taxonomy.kept is not None
    first = pl.DataFrame([(None, json.dumps(decisions), False)], SPLITS, orient="row")
    # In the order of the tags, since the order in which they came may tell of lookups.
    taxonomy.kept.remember(_name(taxonomy), pl.concat([first, readings.sort("tag")]))


def _name(taxonomy: Taxonomy) -> str:
    return json.dumps(["read words", sorted(taxonomy.warned_names)])
