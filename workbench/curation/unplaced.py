"""The rules that are not placed, by name, and the entries that each may mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.knowledge.placing import find_ingredient, name_tag
from workbench.knowledge.rules import Rule
from workbench.knowledge.state import Knowledge
from workbench.language.tags import split_tag

if TYPE_CHECKING:
    from workbench.suggestions import Suggester  # It imports SciPy.

_MOST_ENTRIES = 3
# A wrong entry that looks ready is worse than none: it would be taken.
_LEAST_CONFIDENCE = 0.6
_PARTS = re.compile(r"[,;/()]")


@dataclass(frozen=True)
class UnplacedName:
    # The word to decide on, and the name as its first rule spells it.
    tag: str
    spelled: str
    # The most cautious first.
    rules: Sequence[Rule]

    @property
    def says(self) -> str:
        return ", ".join(dict.fromkeys(f"{rule.verdict} for {rule.condition}" for rule in self.rules))


@dataclass(frozen=True)
class LikelyEntry:
    id: str
    # `alias` if the rule is about that very entry, and `add` if it is about a kind of it.
    action: str
    reason: str


def unplaced_names(knowledge: Knowledge) -> list[UnplacedName]:
    """The most cautious first."""
    by_tag: dict[str, list[Rule]] = {}
    for rule in knowledge.rule_book.still_unplaced():
        by_tag.setdefault(name_tag(rule.ingredient), []).append(rule)
    return [UnplacedName(tag, rules[0].ingredient, rules) for tag, rules in by_tag.items()]


def likely_entries(name: UnplacedName, knowledge: Knowledge, suggester: "Suggester") -> list[LikelyEntry]:
    """The best first. There may be none."""
    taxonomy = knowledge.taxonomy
    found = [
        LikelyEntry(key, "alias", "one of the entries that have this name") for key in taxonomy.shared.get(name.tag, ())
    ]
    prefix, words = split_tag(name.spelled.lower())
    language = prefix or "en"
    parts = [part.strip() for part in _PARTS.split(words) if part.strip()]
    if len(parts) > 1:
        # "Mango, dried" is most likely "dried mango", and otherwise a kind of mango.
        turned = find_ingredient(f"{language}:{' '.join(reversed(parts))}", taxonomy)
        head = find_ingredient(f"{language}:{parts[0]}", taxonomy)
        if turned:
            found.append(LikelyEntry(turned, "alias", "the same words in another order"))
        if head:
            found.append(LikelyEntry(head, "add", f'a kind of "{parts[0]}"'))
    for each in suggester.suggest(name.tag, _MOST_ENTRIES, knowledge):
        if each.id and each.action in ("alias", "add") and each.confidence >= _LEAST_CONFIDENCE:
            found.append(LikelyEntry(each.id, each.action, each.reason))
    first_of_each: dict[str, LikelyEntry] = {}
    for entry in found:
        first_of_each.setdefault(entry.id, entry)
    return list(first_of_each.values())[:_MOST_ENTRIES]
