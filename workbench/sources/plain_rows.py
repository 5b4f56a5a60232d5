"""The rows of a block that need no judgement, read in bulk. Every other row is left to `catalog_files`."""

import re
from collections.abc import Mapping

import numpy as np
import polars as pl

from workbench import limits
from workbench.files.blocks import Block
from workbench.files.tables import Layout, Table, normal
from workbench.sources import engine
from workbench.sources.catalog import FILE_SCHEMA, TAGS

# With no sign that could make it another form of list, or that would be trimmed.
_TAG = r"""[^\s,;|"'\\\[\]{}][^\s,;|"\\{}]*"""
_JOINED = rf"^(?:{_TAG}(?:,{_TAG})*|\{{{_TAG}(?:,{_TAG})*\}})$"
_JSON_LIST = r'^\["[^"\\]+"(?:,"[^"\\]+")*\]$'
_PROSE = ("status", "product_name", "brands", "ingredients_text")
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
    lists = {name: pl.col(name) for name in table.places if FILE_SCHEMA[name] == TAGS}
    # The words for nothing are odd, as is a backslash, with which psql escapes.
    plain = [
        each.str.contains(_JOINED) & ~each.str.contains(r"(?i)(?:^|[,{])(?:null|nan|none)(?:$|[,}])")
        for each in lists.values()
    ]
    plain += [~pl.col(name).str.contains("\\", literal=True) for name in table.places.keys() - lists]
    return _typed(cells, plain, {name: each.str.strip_chars("{}").str.split(",") for name, each in lists.items()})


def of_json(block: Block, layout: Layout) -> pl.DataFrame:
    lines = block.lines
    keys = [key for accepted in layout.columns.values() for key in accepted]
    if lines is None or not all(re.fullmatch("[a-z0-9_]+", key) for key in keys) or _respelt(lines, keys):
        return _none()
    lists = [name for name in layout.columns if FILE_SCHEMA[name] == TAGS]
    shape = {
        key: "JSON" if name in lists else "VARCHAR" for name, accepted in layout.columns.items() for key in accepted
    }
    source = lines.to_frame("line").with_row_index("place").filter(_ordinary(lines) & _shallow(block))
    read = engine.json_fields(source, shape | dict.fromkeys(_WRAPPERS, "VARCHAR"))
    first, *others = layout.columns["barcode"]
    # The preferred key hides the other even where it is null.
    hiding = lines.str.contains(f'"{first}"', literal=True).gather(read["place"])
    cells = read.with_columns(pl.when(hiding).then(first).otherwise(others[0] if others else None).alias(first))
    cells = cells.filter(pl.all_horizontal(pl.col(_WRAPPERS).is_null()))
    cells = cells.select("place", *(pl.col(accepted[0]).alias(name) for name, accepted in layout.columns.items()))
    cells = cells.with_columns(pl.exclude("place").cast(pl.String).replace("", None)).with_columns(
        pl.col(lists).replace(["[]", "null"], None)
    )
    # Text that starts so may have been a list of translations.
    plain = [pl.col(name).str.contains(_JSON_LIST) for name in lists]
    plain += [~pl.col(name).str.contains(r"^(?:[\[{]|true$|false$)") for name in _PROSE]
    return _typed(cells, plain, {name: pl.col(name).str.slice(2).str.head(-2).str.split('","') for name in lists})


def _typed(cells: pl.DataFrame, plain: list[pl.Expr], lists: Mapping[str, pl.Expr]) -> pl.DataFrame:
    """Only the plain rows. A column that is null throughout is left out, as the file may not have it."""
    seed = pl.col("unique_scans_n")
    plain += [pl.col(name).str.len_bytes() <= limits.TAG_LENGTH for name in lists]
    plain += [~pl.col(name).str.contains("&#?[0-9A-Za-z]+;") for name in _PROSE if name in cells]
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


def _respelt(lines: pl.Series, keys: list[str]) -> bool:
    """Whether a key is somewhere written another way, such as "Status", which the bulk reader would not see."""
    loose = "|".join(re.escape(normal(key)).replace("_", r"[_\s-]+") for key in keys)
    found = lines.str.extract_all(rf'(?i-u)"\s*(?:{loose})\s*"\s*:').explode().drop_nulls().unique()
    return not {each.rstrip(" \t:")[1:-1] for each in found} <= set(keys)


def _shallow(block: Block) -> pl.Series:
    """Whether each line is surely within the limit on nesting."""
    signs = np.frombuffer(block.content.translate(None, _NOT_BRACKETS), np.uint8)
    ends = np.flatnonzero(signs == ord("\n"))
    depth = np.cumsum(np.where(signs == ord("\n"), 0, np.where(np.isin(signs, list(b"[{")), 1, -1)))
    starts = np.concatenate([[0], ends[:-1] + 1])
    return pl.Series(np.maximum.reduceat(depth, starts) - np.concatenate([[0], depth[ends[:-1]]]) < limits.JSON_DEPTH)
