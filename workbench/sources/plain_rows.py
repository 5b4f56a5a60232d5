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
# What each byte adds to the depth of nesting.
_STEPS = np.zeros(256, np.int8)
_STEPS[list(b"[{")], _STEPS[list(b"]}")] = 1, -1


def of_table(block: Block, table: Table) -> pl.DataFrame:
    """With each row's `place` among the block's lines."""
    lines = block.lines
    if lines is None or not table.header[-1].strip():
        return _none()
    whole = _whole_rows(lines, table) & _ordinary(lines)
    if not whole.any():
        return _none()
    content = block.content
    if not whole.all():
        content = lines.filter(whole).str.join("\n").cast(pl.Binary).item()
    places = sorted(set(table.places.values()))
    read = pl.read_csv(
        content,
        has_header=False,
        separator=table.separator,
        quote_char=None if table.separator == "\t" else '"',
        columns=places,
        infer_schema=False,
    )
    cells = pl.DataFrame({name: read.to_series(places.index(place)) for name, place in table.places.items()})
    cells = cells.select(pl.all().str.strip_chars().replace("", None), place=whole.arg_true())
    lists = [name for name in table.places if name in LISTS]
    cells = cells.with_columns(_without_braces(pl.col(name)) for name in lists)
    plain = [~pl.col(name).str.contains(_ODD_LIST) for name in lists]
    # psql escapes with a backslash.
    plain += [~pl.col(name).str.contains("\\", literal=True) for name in table.places if name not in lists]
    return _typed(cells, plain, {name: pl.col(name) for name in lists})


def _whole_rows(lines: pl.Series, table: Table) -> pl.Series:
    """Whether each line is one row of the header's width, with no quote that could mislead."""
    separators = len(table.header) - 1
    if table.separator == "\t":
        opens_quote = lines.str.starts_with('"') | lines.str.contains('\t"', literal=True)
        whole = (lines.str.count_matches("\t", literal=True) == separators) & ~opens_quote
    else:
        cell = rf'(?:[^"{table.separator}]*|"(?:[^"]|"")*")'
        whole = lines.str.contains(rf"^(?:{cell}{re.escape(table.separator)}){{{separators}}}{cell}$")
    code_fence = lines.str.starts_with("```") | lines.str.starts_with('"```')
    return whole & ~code_fence


def _without_braces(cell: pl.Expr) -> pl.Expr:
    is_array = cell.str.starts_with("{") & cell.str.ends_with("}")
    return pl.when(is_array).then(cell.str.strip_prefix("{").str.strip_suffix("}")).otherwise(cell)


def of_json(block: Block, layout: Layout) -> pl.DataFrame:
    lines = block.lines
    keys = [key for accepted in layout.columns.values() for key in accepted]
    if lines is None or not all(re.fullmatch("[a-z0-9]+(?:_[a-z0-9]+)*", key) for key in keys):
        return _none()
    # As JSON, a list can be told from a text that looks like one.
    shape = dict.fromkeys([*keys, *_WRAPPERS], "VARCHAR")
    shape |= {key: "JSON" for name in LISTS for key in layout.columns[name]}
    usual = _ordinary(lines) & _shallow(block) & ~lines.str.contains(_respelt(keys))
    read = engine.json_fields(lines.to_frame("line").with_row_index("place").filter(usual), shape)
    read = read.filter(pl.all_horizontal(pl.col(_WRAPPERS).is_null()))
    cells = _by_column(read, lines, layout)
    cells = cells.with_columns(pl.exclude("place").cast(pl.String).replace("", None))
    cells = cells.with_columns(pl.col(LISTS).replace(["[]", "null"], None))
    cells = cells.filter(~pl.col("place").is_in(_first_with_empty_lists(cells, lines, layout)))
    plain = [pl.col(name).str.contains(_JSON_LIST) for name in LISTS]
    # Text that starts so may have been a list of translations.
    plain += [~pl.col(name).str.contains(r"^(?:[\[{]|true$|false$)") for name in PROSE]
    joined = {name: pl.col(name).str.strip_prefix('["').str.strip_suffix('"]') for name in LISTS}
    return _typed(cells, plain, joined)


def _by_column(read: pl.DataFrame, lines: pl.Series, layout: Layout) -> pl.DataFrame:
    """Each column from its preferred key, or from its other one on a line that surely lacks that."""
    columns = {}
    for name, (preferred, *others) in layout.columns.items():
        columns[name] = pl.col(preferred)
        for other in others:
            needs_other = pl.col(preferred).is_null() & pl.col(other).is_not_null()
            if read.select(needs_other.any()).item():
                # A preferred key that is null hides the other, and a nested one does not.
                mentioned = lines.str.contains(f'"{preferred}"', literal=True).gather(read["place"])
                read = read.filter(~(needs_other & mentioned))
                columns[name] = pl.coalesce(preferred, other)
    return read.select("place", **columns)


def _first_with_empty_lists(cells: pl.DataFrame, lines: pl.Series, layout: Layout) -> list[int]:
    """Only the careful reader can tell an empty list from a key that is missing, so it gets one line of each."""
    keys = [f'"{key}"' for name in LISTS if not cells[name].count() for key in layout.columns[name]]
    if not keys:
        return []
    # One search for them all spares most files a search for each.
    lines_with_any = lines.to_frame("line").with_row_index("place").filter(pl.col("line").str.contains("|".join(keys)))
    places = []
    for key in keys:
        places += lines_with_any.filter(pl.col("line").str.contains(key, literal=True))["place"].head(1).to_list()
    return places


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
            before, after = key[:place], "".join(loose[place + 1 :])
            if sign == "_":
                forms.append(before + r"(?:[\s-]|_[_\s-])[_\s-]*" + after)
            elif sign.isalpha():
                forms.append(before + sign.upper() + after)
    return rf'(?-u)"(?:{"|".join(forms)})\s*"\s*:'


def _shallow(block: Block) -> pl.Series:
    """Whether each line is surely within the limit on nesting."""
    signs = np.frombuffer(block.content.translate(None, _NOT_BRACKETS), np.uint8)
    depth = np.cumsum(_STEPS[signs])
    ends = np.flatnonzero(signs == ord("\n"))
    starts = np.concatenate([[0], ends[:-1] + 1])
    # Brackets in a text need not be paired, so a line's depth is counted from where the line before it ended.
    depth_before = np.concatenate([[0], depth[ends[:-1]]])
    return pl.Series(np.maximum.reduceat(depth, starts) - depth_before < limits.JSON_DEPTH)
