"""The rows of a block that need no judgement, read in bulk. Every other row is left to `catalog_files`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from workbench import limits
from workbench.files.blocks import Block
from workbench.files.tables import Layout, Table, normal
from workbench.sources import engine, prose, spares
from workbench.sources.catalog import LISTS, PROSE

# Plain rows keep each list as one text, which is quicker both to write and to read. These name it once written.
JOINED = {name: f"joined_{name}" for name in LISTS}
TABLE_JOINT, JSON_JOINT = ",", '","'
# What keeps a cell from being tags with commas between them, and nothing more.
_ODD_LIST = "|".join(
    [
        r"""[;|"\\{}\x1c-\x1f]""",  # A sign of another form of list, or one that only Python takes for a space.
        r"(?:^|,)\s|\s(?:,|$)",  # A space that would be trimmed.
        r"\s[a-z]{2}:",  # A space between two tags. One inside a tag, as a printed list has it, is plain.
        r"(?:^|,)(?:['\[\],]|(?i:null|nan|none)?(?:,|$))",  # A quoted tag, an empty one, or a word for nothing.
    ]
)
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
    cells = cells.with_columns(_without_braces(pl.col(name)).replace("", None) for name in _lists(cells.columns))
    cells = _with_spares_used(cells)
    lists = _lists(cells.columns)
    plain = [~pl.col(name).str.contains(_ODD_LIST) for name in lists]
    # psql escapes with a backslash.
    plain += [~pl.col(name).str.contains("\\", literal=True) for name in cells.columns if name not in (*lists, "place")]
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
    if block.lines is None:
        return _none()
    lines = block.lines.to_frame("line").with_row_index("place").filter(_ordinary(block.lines) & _shallow(block))
    keys = _keys_by_column(engine.json_keys(lines), layout)
    if "barcode" not in keys:
        return _none()
    cells = _by_column(lines, keys).with_columns(pl.exclude("place").cast(pl.String).replace("", None))
    cells = _with_spares_used(cells.with_columns(pl.col(_lists(keys)).replace(["[]", "null", '""'], None)))
    lists = _lists(cells.columns)
    plain = [pl.col(name).str.contains(_JSON_LIST) for name in lists]
    # Text that starts so may have been a list of translations.
    plain += [~pl.col(name).str.contains(r"^(?:[\[{]|true$|false$)") for name in keys if name in PROSE]
    joined = {name: pl.col(name).str.strip_prefix('["').str.strip_suffix('"]') for name in lists}
    return _typed(cells, plain, joined)


def _keys_by_column(keys: list[str], layout: Layout) -> dict[str, list[str]]:
    """Each column's keys as a block spells them, the preferred one first. Empty if the block needs judgement."""
    if any(key in _WRAPPERS for key in keys):
        return {}
    spellings = defaultdict(list)
    for key in keys:
        spellings[normal(key)].append(key)
    found: dict[str, list[str]] = {}
    spare = {column: [column] for column in layout.locate(keys) if column not in layout.columns}
    for column, accepted in {**layout.columns, **spare}.items():
        for name in map(normal, accepted):
            if len(spellings[name]) > 1:
                return {}
            if spellings[name]:
                found.setdefault(column, []).extend(spellings[name])
    return found


def _by_column(lines: pl.DataFrame, keys: Mapping[str, list[str]]) -> pl.DataFrame:
    """Each column from its preferred key. A line that has a value only under the other key is left out."""
    kinds: dict[str, str] = {}
    for column, own_keys in keys.items():
        # As JSON, a list can be told from a text that looks like one.
        kinds |= dict.fromkeys(own_keys, "JSON" if spares.owner(column) in LISTS else "VARCHAR")
    places, values = engine.json_values(lines, kinds)
    cells = pl.DataFrame({"place": places} | {column: values[own_keys[0]] for column, own_keys in keys.items()})
    needs_other_key = pl.repeat(False, cells.height, eager=True)
    for preferred, *others in keys.values():
        for other in others:
            needs_other_key |= values[preferred].is_null() & values[other].is_not_null()
    return cells.filter(~needs_other_key)


def _lists(columns: Iterable[str]) -> list[str]:
    return [name for name in columns if spares.owner(name) in LISTS]


def _with_spares_used(cells: pl.DataFrame) -> pl.DataFrame:
    """Only our own columns. A row whose only text is a translation is left out."""
    for own, spare in spares.OF_LISTS.items():
        if spare in cells:
            cells = cells.with_columns(pl.coalesce(name for name in (own, spare) if name in cells).alias(own))
    if translations := list(filter(spares.TRANSLATION.fullmatch, cells.columns)):
        main = pl.col(spares.TEXT) if spares.TEXT in cells else pl.lit("")
        has_main = main.fill_null("").str.strip_chars(prose.SPACES) != ""
        cells = cells.filter(has_main | pl.all_horizontal(pl.col(translations).is_null()))
    return cells.drop(name for name in cells.columns if spares.is_spare(name))


def _typed(cells: pl.DataFrame, plain: list[pl.Expr], lists: Mapping[str, pl.Expr]) -> pl.DataFrame:
    """Only the plain rows."""
    seed = pl.col("unique_scans_n")
    plain += [pl.col(name).str.len_bytes() <= limits.TAG_LENGTH for name in lists]
    typed = dict(lists)
    if "unique_scans_n" in cells:
        plain.append(seed.str.contains(r"^[0-9]{1,12}(?:\.0)?$"))
        typed["unique_scans_n"] = seed.str.strip_suffix(".0").cast(pl.Int64)
    kept = cells.filter(pl.col("barcode").str.contains("^[0-9]+$"), *(each.fill_null(True) for each in plain))
    return kept.with_columns(**typed)


def _none() -> pl.DataFrame:
    return pl.DataFrame(schema={"place": pl.UInt32})


def _ordinary(lines: pl.Series) -> pl.Series:
    return (lines.str.len_bytes() < limits.LINE_LENGTH) & ~lines.str.starts_with("\ufeff")


def _shallow(block: Block) -> pl.Series:
    """Whether each line is surely within the limit on nesting."""
    signs = np.frombuffer(block.content.translate(None, _NOT_BRACKETS), np.uint8)
    depth = np.cumsum(_STEPS[signs])
    ends = np.flatnonzero(signs == ord("\n"))
    starts = np.concatenate([[0], ends[:-1] + 1])
    # Brackets in a text need not be paired, so a line's depth is counted from where the line before it ended.
    depth_before = np.concatenate([[0], depth[ends[:-1]]])
    return pl.Series(np.maximum.reduceat(depth, starts) - depth_before < limits.JSON_DEPTH)
