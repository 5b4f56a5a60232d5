"""The rows of a block that need no judgement, read in bulk. Every other row is left to `catalog_files`."""

import re
from collections.abc import Mapping

import numpy as np
import polars as pl

from workbench import limits
from workbench.files.blocks import Block
from workbench.files.tables import Layout, Table
from workbench.sources import engine
from workbench.sources.catalog import LISTS, PROSE

# Plain rows keep each list as one text, which is quicker both to write and to read. These name it once written.
JOINED = {name: f"joined_{name}" for name in LISTS}
TABLE_JOINT, JSON_JOINT = ",", '","'
# A sign that could make it another form of list or that would be trimmed, an empty tag, or a word for nothing.
_ODD_LIST = r"""[\s;|"\\{}]|(?:^|,)(?:['\[\],]|(?i:null|nan|none)?(?:,|$))"""
_JSON_LIST = r'^\["[^"\\]+"(?:,"[^"\\]+")*\]$'
_WRAPPERS = ("product", "products")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}\n"))


def of_table(block: Block, table: Table) -> pl.DataFrame:
    """With each row's `place` among the block's lines."""
    lines, separator, width = block.lines, table.separator, len(table.header)
    if lines is None or not table.header[-1].strip():
        return _none()
    if separator == "\t":
        whole = (lines.str.count_matches("\t", literal=True) == width - 1) & ~lines.str.contains('\t"', literal=True)
        whole &= ~lines.str.starts_with('"')
    else:
        cell, mark = rf'(?:[^"{separator}]*|"(?:[^"]|"")*")', re.escape(separator)
        whole = lines.str.contains(rf"^(?:{cell}{mark}){{{width - 1}}}{cell}$")
    whole &= _ordinary(lines) & ~lines.str.starts_with("```") & ~lines.str.starts_with('"```')
    if not whole.any():
        return _none()
    content = block.content if whole.all() else lines.filter(whole).str.join("\n").cast(pl.Binary).item()
    places = sorted(set(table.places.values()))
    read = pl.read_csv(
        content,
        has_header=False,
        separator=separator,
        quote_char=None if separator == "\t" else '"',
        columns=places,
        infer_schema=False,
    )
    cells = pl.DataFrame({name: read.to_series(places.index(place)) for name, place in table.places.items()})
    cells = cells.select(pl.all().str.strip_chars().replace("", None), place=whole.arg_true())
    lists = [name for name in table.places if name in LISTS]
    for each in map(pl.col, lists):
        braced = each.str.starts_with("{") & each.str.ends_with("}")
        cells = cells.with_columns(
            pl.when(braced).then(each.str.strip_prefix("{").str.strip_suffix("}")).otherwise(each)
        )
    plain = [~pl.col(name).str.contains(_ODD_LIST) for name in lists]
    # psql escapes with a backslash.
    plain += [~pl.col(name).str.contains("\\", literal=True) for name in table.places if name not in lists]
    return _typed(cells, plain, {name: pl.col(name) for name in lists})


def of_json(block: Block, layout: Layout) -> pl.DataFrame:
    lines = block.lines
    keys = [key for accepted in layout.columns.values() for key in accepted]
    if lines is None or not all(re.fullmatch("[a-z0-9]+(?:_[a-z0-9]+)*", key) for key in keys):
        return _none()
    lists = [name for name in layout.columns if name in LISTS]
    shape = {
        key: "JSON" if name in lists else "VARCHAR" for name, accepted in layout.columns.items() for key in accepted
    }
    usual = _ordinary(lines) & _shallow(block) & ~lines.str.contains(_respelt(keys))
    source = lines.to_frame("line").with_row_index("place").filter(usual)
    read = engine.json_fields(source, shape | dict.fromkeys(_WRAPPERS, "VARCHAR"))
    first, *others = layout.columns["barcode"]
    # The preferred key hides the other even where it is null.
    hiding = lines.str.contains(f'"{first}"', literal=True).gather(read["place"])
    cells = read.with_columns(pl.when(hiding).then(first).otherwise(others[0] if others else None).alias(first))
    cells = cells.filter(pl.all_horizontal(pl.col(_WRAPPERS).is_null()))
    preferred, *fallbacks = layout.columns["allergens_tags"]
    for fallback in fallbacks:
        cells = cells.filter(pl.col(preferred).is_not_null() | pl.col(fallback).is_null())
    cells = cells.select("place", *(pl.col(accepted[0]).alias(name) for name, accepted in layout.columns.items()))
    cells = cells.with_columns(pl.exclude("place").cast(pl.String).replace("", None)).with_columns(
        pl.col(lists).replace(["[]", "null"], None)
    )
    for name in lists:
        if not cells[name].count():
            # Only the careful reader can tell an empty list from a key that is missing, so it gets one such line.
            named = read.filter(pl.col(layout.columns[name][0]).is_not_null())["place"].head(1)
            if named.is_empty():
                named = lines.str.contains(f'"{layout.columns[name][0]}"', literal=True).arg_true().head(1)
            cells = cells.filter(~pl.col("place").is_in(named.implode()))
    # Text that starts so may have been a list of translations.
    plain = [pl.col(name).str.contains(_JSON_LIST) for name in lists]
    plain += [~pl.col(name).str.contains(r"^(?:[\[{]|true$|false$)") for name in PROSE]
    joined = {name: pl.col(name).str.strip_prefix('["').str.strip_suffix('"]') for name in lists}
    return _typed(cells, plain, joined)


def _typed(cells: pl.DataFrame, plain: list[pl.Expr], lists: Mapping[str, pl.Expr]) -> pl.DataFrame:
    """Only the plain rows. A column that is null throughout is left out, as the file may not have it."""
    seed = pl.col("unique_scans_n")
    plain += [pl.col(name).str.len_bytes() <= limits.TAG_LENGTH for name in lists]
    plain += [~pl.col(name).str.contains("&#?[0-9A-Za-z]+;") for name in PROSE if name in cells]
    typed = dict(lists)
    if "unique_scans_n" in cells:
        plain.append(seed.str.contains(r"^[0-9]{1,12}(?:\.0)?$"))
        typed["unique_scans_n"] = seed.str.strip_suffix(".0").cast(pl.Int64)
    kept = cells.filter(pl.col("barcode").str.contains("^[0-9]+$"), *(each.fill_null(True) for each in plain))
    return kept.with_columns(**typed).select(name for name in kept.columns if name == "place" or kept[name].count())


def _none() -> pl.DataFrame:
    return pl.DataFrame(schema={"place": pl.UInt32})


def _ordinary(lines: pl.Series) -> pl.Series:
    return (lines.str.len_bytes() < limits.LINE_LENGTH) & ~lines.str.starts_with("\ufeff")


def _respelt(keys: list[str]) -> str:
    """A pattern for a key that is written another way, such as "Status", which the bulk reader would not see."""
    forms = []
    for key in keys:
        loose = [r"[_\s-]+" if sign == "_" else f"(?i:{sign})" for sign in key]
        forms += [r"\s+" + "".join(loose), key + r"\s"]
        # By the first sign that differs.
        for place, sign in enumerate(key):
            if not sign.isdigit():
                other = r"(?:[\s-]|_[_\s-])[_\s-]*" if sign == "_" else sign.upper()
                forms.append(key[:place] + other + "".join(loose[place + 1 :]))
    return rf'(?-u)"(?:{"|".join(forms)})\s*"\s*:'


def _shallow(block: Block) -> pl.Series:
    """Whether each line is surely within the limit on nesting."""
    signs = np.frombuffer(block.content.translate(None, _NOT_BRACKETS), np.uint8)
    ends = np.flatnonzero(signs == ord("\n"))
    depth = np.cumsum(np.where(signs == ord("\n"), 0, np.where(np.isin(signs, list(b"[{")), 1, -1)))
    starts = np.concatenate([[0], ends[:-1] + 1])
    return pl.Series(np.maximum.reduceat(depth, starts) - np.concatenate([[0], depth[ends[:-1]]]) < limits.JSON_DEPTH)
