"""SQL that reads a PostgreSQL table's columns as ours, whatever their names and types."""

import re
from collections.abc import Mapping
from pathlib import Path

from workbench import bundled
from workbench.errors import WorkbenchError
from workbench.sources import catalog, prose, spares

# For a regular expression's brackets. Spelt as escapes, they suit a database in any encoding.
SPACES = "".join(f"\\u{ord(space):04x}" for space in prose.SPACES)


def readers(types: Mapping[str, str], renamed: Mapping[str, str], description: str) -> dict[str, str]:
    """For each of our columns that the table has. `types` are those of the table's own columns."""
    columns = {name: renamed.get(name, name) for name in catalog.FILE_SCHEMA}
    for name in ("barcode", "ingredients_tags", *renamed):
        if columns[name] not in types:
            raise WorkbenchError(
                f"{description} has no column {columns[name]}.", command=f"Name it with --column {name}=NAME."
            )
    columns |= {name: name for name in types if spares.is_spare(name) and name not in renamed.values()}
    found = {}
    for name, column in columns.items():
        if column not in types:
            continue
        found[name] = catalog.quoted(column)
        if spares.owner(name) in catalog.LISTS and not types[column].endswith("[]"):
            found[name] = f"({tags_in_text(f'{found[name]}::text')})"
    return spares.merged_sql(found, _trimmed)


def tags_in_text(cell: str) -> str:
    """A query for the array of tags in a text."""
    return filled_in(bundled.SQL / "postgres" / "tags_in_text.sql", cell=cell, spaces=SPACES)


def filled_in(template: Path, **pieces: str) -> str:
    """With each `{name}` replaced. Comments go, since a database's encoding may lack their letters."""
    sql = re.sub(r"(?m)^\s*--.*\n", "", template.read_text(encoding="utf-8"))
    return re.sub(r"\{(\w+)\}", lambda piece: pieces[piece[1]], sql)


def _trimmed(text: str) -> str:
    return f"regexp_replace({text}::text, '^[{SPACES}]+|[{SPACES}]+$', '', 'g')"
