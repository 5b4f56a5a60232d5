"""What had to be left out of the files, and how to bring it in."""

from typing import Any

import polars as pl

from workbench import notices
from workbench.curation.unplaced import LikelyEntry, UnplacedName, likely_entries, unplaced_names
from workbench.files.spreadsheets import texts
from workbench.knowledge.placing import name_tag
from workbench.knowledge.state import Knowledge
from workbench.log import loading
from workbench.settings import resolve

UNPLACED = "unplaced rule"


def lint(**settings: Any) -> pl.DataFrame:
    """`kind, where, detail`: the rules that are not placed, the cautious ones first; then the taxonomy's problems."""
    with notices.silenced():
        knowledge = loading.load(resolve(**settings).with_taxonomy()).knowledge
    problems = [(problem.kind, problem.where, problem.detail) for problem in knowledge.base.problems]
    return texts([*_unplaced(knowledge), *problems], "kind", "where", "detail")


def _unplaced(knowledge: Knowledge) -> list[tuple[str, str, str]]:
    names = unplaced_names(knowledge)
    if not names:
        return []
    from workbench.suggestions import Suggester  # It imports SciPy, and takes a moment to learn.

    suggester = Suggester(knowledge.taxonomy, knowledge.mentions)
    advice = {name.tag: _advice(name, likely_entries(name, knowledge, suggester)) for name in names}
    return [
        (
            UNPLACED,
            rule.origin,
            f'"{rule.ingredient}" ({rule.verdict} for {rule.condition}) scores nothing. '
            f"{advice[name_tag(rule.ingredient)]}",
        )
        for rule in knowledge.rule_book.still_unplaced()
    ]


def _advice(name: UnplacedName, likely: list[LikelyEntry]) -> str:
    if not likely:
        return "No entry is a good match."
    best = likely[0]
    command = f"alias {name.tag} {best.id}" if best.action == "alias" else f"add {name.tag} --parent {best.id}"
    return f"Nearest: {', '.join(each.id for each in likely)}. If the first is right: `workbench decide {command}`."
