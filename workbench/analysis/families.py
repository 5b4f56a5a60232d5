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


def on_offer(knowledge: Knowledge, condition: str, gaps: Mapping[str, int], barred: set[str]) -> list[Family]:
    """Each unscored ingredient with no cautious descendant that would close several of these numbered gaps."""
    taxonomy, book = knowledge.taxonomy, knowledge.rule_book
    cautious = (key for key in taxonomy.entries if book.verdict(key, condition) in CAUTIOUS)
    barred = barred.union(*map(taxonomy.ancestors, cautious))
    closed: dict[str, list[int]] = {}
    for key, gap in gaps.items():
        lineage = {key, *taxonomy.ancestors(key)}
        roots = {each for each in lineage - barred if not book.verdict(each, condition)}
        if not taxonomy.children.get(key) and len(roots) < 2:
            continue
        suspects = knowledge.suspects_among(lineage, condition)
        for root in roots.difference(suspects, *map(taxonomy.ancestors, suspects)):
            closed.setdefault(root, []).append(gap)
    return [Family(key, np.array(own)) for key, own in sorted(closed.items()) if len(own) > 1]


def closing(knowledge: Knowledge, condition: str, ingredient: str) -> tuple[list[str], list[str]]:
    """All that a family step closes, and the suspects that it leaves out."""
    taxonomy = knowledge.taxonomy
    suspects = list(knowledge.suspects_among(taxonomy.descendants(ingredient), condition))
    members = taxonomy.family(ingredient, suspects) - {ingredient}
    return [ingredient, *sorted(key for key in members if not knowledge.rule_book.verdict(key, condition))], suspects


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
