"""The rules that are not placed, by name, and the entries that each may mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.knowledge.caution import CAUTIOUS
from workbench.knowledge.placing import find_ingredient, name_tag
from workbench.knowledge.rules import Rule
from workbench.knowledge.state import Knowledge

if TYPE_CHECKING:
    from workbench.suggestions import Suggester, Suggestion  # It imports SciPy.

_MOST_ENTRIES = 3
# A list's synonyms are often only related foods.
_BY_A_SYNONYM = 0.5


@dataclass(frozen=True)
class UnplacedName:
    # The word to decide on, and the name as its first rule spells it.
    tag: str
    spelled: str
    # The most cautious first.
    rules: Sequence[Rule]

    @property
    def says(self) -> str:
        return ", ".join(dict.fromkeys(rule.stated for rule in self.rules))


def unplaced_names(knowledge: Knowledge) -> list[UnplacedName]:
    """The most cautious first."""
    by_tag: dict[str, list[Rule]] = {}
    for rule in knowledge.rule_book.still_unplaced():
        by_tag.setdefault(name_tag(rule.ingredient), []).append(rule)
    return [UnplacedName(tag, rules[0].ingredient, rules) for tag, rules in by_tag.items()]


def likely_entries(name: UnplacedName, knowledge: Knowledge, suggester: "Suggester") -> list["Suggestion"]:
    """The best first. There may be none: a wrong entry that looks ready would be taken."""
    found = suggester.good_matches(name.spelled, knowledge, _MOST_ENTRIES)
    # A split places only a limit or an avoid.
    placing = ["alias", "add"]
    if name.rules[0].verdict in CAUTIOUS:
        placing.append("split")
    likely = [each for each in found if each.action in placing]
    return [*likely, *_named_by_synonyms(name, knowledge, {each.id for each in likely})]


def _named_by_synonyms(name: UnplacedName, knowledge: Knowledge, offered: set[str | None]) -> list["Suggestion"]:
    from workbench.suggestions import Suggestion

    synonyms = dict.fromkeys(synonym for rule in name.rules for synonym in rule.synonyms)
    entries = {find_ingredient(synonym, knowledge.taxonomy): synonym for synonym in synonyms}
    return [
        Suggestion(key, "alias", _BY_A_SYNONYM, f'The list gives "{synonym}" as a synonym, which may mislead')
        for key, synonym in entries.items()
        if key and key not in offered
    ][:_MOST_ENTRIES]


def target_of(suggestion: "Suggestion") -> str:
    """As a sheet's column `target` takes it."""
    return ", ".join(suggestion.parts) or suggestion.id or ""
