"""What had to be left out of the files, and how to bring it in."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import polars as pl

from workbench import notices
from workbench.curation.unplaced import UnplacedName, likely_entries, target_of, unplaced_names
from workbench.files.spreadsheets import texts
from workbench.knowledge.placing import name_tag
from workbench.knowledge.rules import unread_columns
from workbench.knowledge.state import Knowledge
from workbench.knowledge.synonyms import synonym_offers
from workbench.log import loading
from workbench.settings import resolve

if TYPE_CHECKING:
    from workbench.suggestions import Suggestion

UNPLACED = "unplaced rule"


def lint(**settings: Any) -> pl.DataFrame:
    """`kind, where, detail`: the rules that are not placed, the cautious ones first; then the other problems."""
    with notices.silenced():
        knowledge = loading.load(resolve(**settings).with_taxonomy()).knowledge
    problems = [(problem.kind, problem.where, problem.detail) for problem in knowledge.base.problems]
    unread = unread_columns(knowledge.sources.rules, knowledge.sources.encoding)
    columns = [("unread column", str(path), which) for path, which in unread.items()]
    offers = [
        ("synonym", offer.rule.origin, f"{offer.ingredient} has {offer.now or 'no verdict'}, but {offer.why}")
        for offer in synonym_offers(knowledge.rule_book)
    ]
    return texts([*_unplaced(knowledge), *columns, *offers, *problems], "kind", "where", "detail")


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


def _advice(name: UnplacedName, likely: Sequence["Suggestion"]) -> str:
    if not likely:
        return "No entry is a good match."
    best = likely[0]
    if best.action == "add":
        command = f"add {name.tag} --parent {best.id}"
    else:
        command = " ".join([best.action, name.tag, *(best.parts or [str(best.id)])])
    return f"Nearest: {'; '.join(map(target_of, likely))}. If the first is right: `workbench decide {command}`."
