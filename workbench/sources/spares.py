"""Spare columns, which are read where a product has nothing in one of ours.

A product may have `allergens` beside an empty `allergens_tags`, or its only text in `ingredients_text_de`.
"""

import re
from collections.abc import Callable, Mapping

from workbench.sources.engine import literal

OF_LISTS = {"allergens_tags": "allergens", "traces_tags": "traces"}
TEXT = "ingredients_text"
TRANSLATION = re.compile(f"{TEXT}_[a-z][a-z]")
# The full stop ends a warning of traces, which would otherwise run on into the next language's ingredients.
BETWEEN_LANGUAGES = " .\n"
_OWNERS = {spare: own for own, spare in OF_LISTS.items()}


def owner(name: str) -> str:
    """The column of ours that a spare one stands in for. Any other is its own."""
    if TRANSLATION.fullmatch(name):
        return TEXT
    return _OWNERS.get(name, name)


def is_spare(name: str) -> bool:
    return owner(name) != name


def one_text(main: str | None, by_language: Mapping[str, str | None]) -> str | None:
    """The main text. Without one, all the others are read, since nobody can tell which of them is complete."""
    if main and main.strip():
        return main
    trimmed = [(by_language[language] or "").strip() for language in sorted(by_language)]
    return BETWEEN_LANGUAGES.join(filter(None, trimmed)) or main


def merged_sql(columns: Mapping[str, str], trimmed: Callable[[str], str]) -> dict[str, str]:
    """From SQL for each column that a table has, SQL for each of ours. `trimmed` is the engine's way to trim a text."""
    merged = {name: sql for name, sql in columns.items() if not is_spare(name)}
    for own, spare in OF_LISTS.items():
        if spare in columns and own in columns:
            is_filled = f"array_to_string({columns[own]}, '') <> ''"
            merged[own] = f"(case when {is_filled} then {columns[own]}::text[] else {columns[spare]}::text[] end)"
        elif spare in columns:
            merged[own] = columns[spare]
    translations = [columns[name] for name in sorted(columns) if TRANSLATION.fullmatch(name)]
    if translations:
        texts = ", ".join(f"nullif({trimmed(text)}, '')" for text in translations)
        # An array, since a function takes at most a hundred arguments.
        joined = f"nullif(array_to_string(array[{texts}], {literal(BETWEEN_LANGUAGES)}), '')"
        merged[TEXT] = text_sql(columns.get(TEXT, "null"), joined, trimmed)
    return merged


def text_sql(main: str, others: str, trimmed: Callable[[str], str]) -> str:
    """`one_text`, from SQL for the main text and for the others, joined."""
    return f"(case when {trimmed(main)} <> '' then {main}::text else coalesce({others}, {main}::text) end)"
