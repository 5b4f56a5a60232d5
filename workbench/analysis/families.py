"""The family verdicts that a plan can use, and which of them to take for each gap."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.knowledge.caution import CAUTIOUS
from workbench.knowledge.state import Knowledge
from workbench.measurement.order import Integers


@dataclass(frozen=True, eq=False)
class Family:
    ingredient: str
    gaps: Integers


def lacking(knowledge: Knowledge, conditions: Sequence[str], ingredient: str) -> list[str]:
    """The conditions for which an ingredient has no verdict."""
    return [condition for condition in conditions if not knowledge.rule_book.verdict(ingredient, condition)]


def on_offer(
    knowledge: Knowledge, conditions: Sequence[str], gaps: Mapping[str, int], passed_over: set[str]
) -> list[Family]:
    """Each ingredient whose family verdicts would close several of these numbered gaps, for all the conditions."""
    barred = {condition: passed_over | _above_cautious(knowledge, condition) for condition in conditions}
    closed: dict[str, list[int]] = {}
    for key, gap in gaps.items():
        roots = [_roots(knowledge, name, key, barred[name]) for name in lacking(knowledge, conditions, key)]
        for root in set.intersection(*roots):
            closed.setdefault(root, []).append(gap)

    def is_allowed(root: str) -> bool:
        needed = lacking(knowledge, conditions, root)
        return not any(root in barred[name] or knowledge.suspicion(root, name) for name in needed)

    return [Family(root, np.array(own)) for root, own in sorted(closed.items()) if len(own) > 1 and is_allowed(root)]


def _above_cautious(knowledge: Knowledge, condition: str) -> set[str]:
    taxonomy, book = knowledge.taxonomy, knowledge.rule_book
    cautious = (key for key in taxonomy.entries if book.verdict(key, condition) in CAUTIOUS)
    return {ancestor for key in cautious for ancestor in taxonomy.ancestors(key)}


def _roots(knowledge: Knowledge, condition: str, ingredient: str, barred: set[str]) -> set[str]:
    """The unscored ingredients whose family verdict would reach this one. None does past a suspect."""
    taxonomy = knowledge.taxonomy
    lineage = {ingredient, *taxonomy.ancestors(ingredient)}
    roots = {each for each in lineage - barred if not knowledge.rule_book.verdict(each, condition)}
    if not taxonomy.children.get(ingredient) and len(roots) < 2:
        return set()
    return {root for root in roots if _reaches(knowledge, condition, root, ingredient)}


def _reaches(knowledge: Knowledge, condition: str, root: str, member: str) -> bool:
    return not knowledge.rule_book.suspects.holding_back(member, condition, judged=root)


def closing(knowledge: Knowledge, conditions: Sequence[str], ingredient: str) -> tuple[list[str], list[str]]:
    """All that a family step closes, and the suspects that it leaves out."""
    taxonomy = knowledge.taxonomy
    members = taxonomy.descendants(ingredient)
    suspects: set[str] = set()
    reached = {}
    for condition in lacking(knowledge, conditions, ingredient):
        reached[condition] = {member for member in members if _reaches(knowledge, condition, ingredient, member)}
        suspects.update(knowledge.suspects_among(members, condition))
    closes = [ingredient]
    for member in sorted(members):
        needed = lacking(knowledge, conditions, member)
        if needed and all(member in reached.get(condition, ()) for condition in needed):
            closes.append(member)
    return closes, sorted(suspects)


def owners(families: Sequence[Family], gaps: int, preferred: Iterable[int]) -> Integers:
    """For each gap, the step that is to close it: its own number, or `gaps` plus a family's. The last listed wins."""
    found = np.arange(gaps)
    for place in preferred:
        found[families[place].gaps] = gaps + place
    return found


def narrowest(families: Sequence[Family], needed: Integers) -> int:
    """The smallest family that closes these gaps. A curator can judge "onion" more surely than "plant"."""
    fitting = (
        place for place, each in enumerate(families) if needed[0] in each.gaps and np.isin(needed, each.gaps).all()
    )
    return min(fitting, key=lambda place: len(families[place].gaps))
