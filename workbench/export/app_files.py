"""What the app loads beside its products' answers: the taxonomy, every tag's verdicts, and the reasons for them."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from workbench.export.names import names_by_language, names_taken
from workbench.export.overlay import one_line
from workbench.files import spreadsheets
from workbench.knowledge.caution import Verdict
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Entry, Split, Taxonomy
from workbench.knowledge.taxonomy_formats import FiledEntry
from workbench.language.tags import ANY_LANGUAGE, split_tag, tag_form

IGNORED = "ignored"
_ROWS_AT_ONCE = 50_000


def taxonomy(known: Taxonomy, drafts: Sequence[FiledEntry]) -> str:
    """In Open Food Facts' own form. The drafts have the keys that the workbench does not read."""
    properties: dict[str, dict[str, Any]] = {}
    for draft in drafts:
        properties[draft.id] = draft.properties | properties.get(draft.id, {})
    taken, synonyms = names_taken(known), names_by_language(known)
    document = {}
    for key, entry in known.entries.items():
        body = properties.get(key, {}) | {"name": _main_names(entry, taken.get(key, set())), "synonyms": synonyms[key]}
        if entry.parents:
            body["parents"] = list(entry.parents)
        if known.children.get(key):
            body["children"] = sorted(known.children[key])
        document[key] = body
    return json.dumps(document, ensure_ascii=False, sort_keys=True, indent=1) + "\n"


def _main_names(entry: Entry, taken: set[str]) -> dict[str, str]:
    """In each language, the first name that still means it, or else the one that its id is made from."""
    main = {}
    for language, names in entry.names.items():
        kept = next((name for name in names if not taken or tag_form(language, name) not in taken), None)
        if kept is not None:
            main[language] = kept
        elif tag_form(language, names[0]) == entry.id:
            main[language] = names[0]
    return main


def verdicts(knowledge: Knowledge, stored: Iterable[str], read: Mapping[str, Split]) -> Iterator[pl.DataFrame]:
    """A row for each condition and each id, name and decided word, and for some of the catalog's `stored` tags.

    `read` has those of them that are made of known words.
    """
    known = knowledge.taxonomy
    tags = {*known.entries, *known.names, *known.decided, *known.splits, *read}
    # An app finds other tags by their row in any language. Those that it would find so get their own, right row.
    tags.update([tag for tag in stored if f"{ANY_LANGUAGE}:{split_tag(tag)[1]}" in tags])

    named = spreadsheets.texts(((tag, known.identify(tag)) for tag in sorted(tags)), "tag", "ingredient")
    conditions = pl.DataFrame({"condition": knowledge.rule_book.conditions}, schema={"condition": pl.String})
    of_ingredients, of_other_words = _of_ingredients(knowledge), _of_other_words(knowledge, read)
    at_once = max(_ROWS_AT_ONCE // max(conditions.height, 1), 1)
    for start in range(0, max(named.height, 1), at_once):
        rows = named.slice(start, at_once).join(conditions, how="cross", maintain_order="left_right")
        rows = rows.join(of_ingredients, on=["ingredient", "condition"], how="left", maintain_order="left")
        yield rows.update(of_other_words, on=["tag", "condition"])


def _of_ingredients(knowledge: Knowledge) -> pl.DataFrame:
    rules = knowledge.rule_book
    columns: dict[str, list[str]] = {"ingredient": [], "condition": [], "verdict": [], "source": []}
    for key in knowledge.taxonomy.entries:
        for condition, rule in rules.verdicts(key).items():
            columns["ingredient"].append(key)
            columns["condition"].append(condition)
            columns["verdict"].append(rule.verdict)
            columns["source"].append(one_line(rule.source) or f"the {rule.scope} rule on {rule.ingredient}")
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))


def _of_other_words(knowledge: Knowledge, read: Mapping[str, Split]) -> pl.DataFrame:
    """The words that name no single ingredient, and yet are no gap."""
    known, conditions = knowledge.taxonomy, knowledge.rule_book.conditions
    rows: list[tuple[str, str, str | None, str | None]] = []
    for tag in filter(known.ignores, known.decided):
        rows += [(tag, condition, IGNORED, None) for condition in conditions]
    for tag, split in {**read, **known.splits}.items():
        relation = "split into" if tag in known.splits else "read as"
        source = f"{'may contain' if split.traces else relation} {' and '.join(split.parts) or 'filler'}"
        combined = knowledge.split_verdicts(split)
        # A warning, filler or a treatment alone says nothing of what the product is made of.
        has_food = not split.traces and not all(map(known.is_treatment, split.parts))
        for condition in conditions:
            verdict = combined.get(condition)
            if not has_food and (verdict == Verdict.OK or not split.parts):
                verdict = IGNORED
            rows.append((tag, condition, verdict, source))
    return spreadsheets.texts(rows, "tag", "condition", "verdict", "source")


def reasons(knowledge: Knowledge) -> pl.DataFrame:
    """For each ingredient whose verdict, its own or an inherited one, comes with a reason or a portion."""
    rows = [
        (key, condition, rule.reason or None, rule.portion or None)
        for key in knowledge.taxonomy.entries
        for condition, rule in knowledge.rule_book.verdicts(key).items()
        if rule.reason or rule.portion
    ]
    return spreadsheets.texts(rows, "ingredient", "condition", "reason", "portion").sort("ingredient", "condition")
