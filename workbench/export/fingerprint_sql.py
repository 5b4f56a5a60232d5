"""The fingerprint of a label, as the app's PostgreSQL works it out from a row."""

from collections.abc import Collection, Iterable, Mapping

from workbench import bundled
from workbench.sources import catalog, spares
from workbench.sources.postgres_columns import SPACES, filled_in, tags_in_text


def definitions(columns: Mapping[str, str], categories: Collection[str] = ()) -> str:
    """SQL that defines `label_fingerprint(product jsonb)`.

    `columns` are those that the table names otherwise, and `categories` those that `fingerprints_of` was given.
    """
    keys = {name: literal(columns.get(name, name)) for name in catalog.FILE_SCHEMA}
    for spare in spares.OF_LISTS.values():
        keys[spare] = "null::text" if spare in columns.values() else literal(spare)
    return filled_in(
        bundled.SQL / "app" / "fingerprint.sql",
        tags_in_cell=tags_in_text("cell #>> '{}'"),
        spaces=SPACES,
        between_languages=literal(spares.BETWEEN_LANGUAGES),
        translation=literal(f"^{spares.TRANSLATION.pattern}$"),
        named=array(columns.values()),
        categories=array(sorted(categories)),
        **keys,
    )


def literal(text: str) -> str:
    """It spells out each dollar sign, since two of them would end the body of a function."""
    escaped = text.replace("\\", "\\\\").replace("'", "''").replace("$", "\\044")
    return f"E'{escaped}'"


def array(texts: Iterable[str]) -> str:
    return f"array[{', '.join(map(literal, texts))}]::text[]"
