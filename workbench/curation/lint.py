"""What had to be left out of the files, and how to bring it in."""

import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from workbench import notices
from workbench.files.spreadsheets import texts
from workbench.knowledge.placing import find_ingredient
from workbench.knowledge.state import Knowledge
from workbench.language.tags import split_tag, tag_form
from workbench.log import standing
from workbench.settings import resolve

_NEAREST = 3
_PARTS = re.compile(r"[,;/()]| or | and ")


def lint(**settings: Any) -> pl.DataFrame:
    """`kind, where, detail`: the rules that are not placed, the cautious ones first; then the taxonomy's problems."""
    with notices.silenced():
        knowledge = standing.load(resolve(**settings).with_taxonomy()).knowledge
    problems = [(problem.kind, problem.where, problem.detail) for problem in knowledge.base.problems]
    return texts([*_unplaced(knowledge), *problems], "kind", "where", "detail")


def _unplaced(knowledge: Knowledge) -> Iterator[tuple[str, str, str]]:
    taxonomy, rules = knowledge.taxonomy, knowledge.rule_book.still_unplaced()
    if not rules:
        return
    from workbench.suggestions import Suggester  # It imports SciPy, and takes a moment to learn.

    suggester = Suggester(taxonomy)
    for rule in rules:
        prefix, name = split_tag(rule.ingredient.lower())
        language, parts = prefix or "en", [part.strip() for part in _PARTS.split(name) if part.strip()]
        tag = tag_form(language, name)
        # "Mango, dried" is most likely "dried mango", and otherwise one of its parts.
        named = (find_ingredient(f"{language}:{each}", taxonomy) for each in (" ".join(parts[::-1]), *parts))
        alike = (each.id for each in suggester.suggest(tag, _NEAREST))
        nearest = list(dict.fromkeys(filter(None, (*taxonomy.shared.get(tag, ()), *named, *alike))))[:_NEAREST]
        example = nearest[0] if nearest else "ID"
        yield (
            "unplaced rule",
            rule.origin,
            f'"{rule.ingredient}" ({rule.verdict} for {rule.condition}) scores nothing. '
            + (f"Nearest: {', '.join(nearest)}. " if nearest else "")
            + f"Write the right id in its row, or run `workbench decide alias {tag} {example}`, "
            f"or `workbench decide add {tag} --parent {example}`.",
        )
