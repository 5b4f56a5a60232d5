"""Which rule gives each ingredient its verdict."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from workbench.knowledge.rules import VERDICTS, Rule, find_ingredient
from workbench.knowledge.taxonomy import Taxonomy

# By ingredient, then by condition.
Held = Mapping[str, Mapping[str, Sequence[Rule]]]


@dataclass(frozen=True, eq=False)
class RuleBook:
    taxonomy: Taxonomy
    # The files' rules, and those of them that the taxonomy files place or do not.
    filed: Sequence[Rule]
    placed: Held
    unplaced: Sequence[Rule]
    # The log's verdicts.
    decided: Held = field(default_factory=dict)
    conditions: tuple[str, ...] = ()

    @classmethod
    def of(cls, rules: Sequence[Rule], taxonomy: Taxonomy) -> "RuleBook":
        placed, unplaced = _place(rules, taxonomy)
        return cls(taxonomy, rules, placed, unplaced, conditions=tuple(sorted({rule.condition for rule in rules})))

    def extended(self, taxonomy: Taxonomy, decided: Held, conditions: Iterable[str]) -> "RuleBook":
        known = tuple(sorted({*self.conditions, *conditions}))
        return replace(self, taxonomy=taxonomy, decided=decided, conditions=known)

    @cached_property
    def revived(self) -> tuple[Held, Sequence[Rule]]:
        """The rules to whose names decisions have given a meaning, and those that still score nothing."""
        return _place(self.unplaced, self.taxonomy)

    def ruling(self, ingredient: str, condition: str) -> Rule | None:
        """The rule that gives an ingredient its verdict."""
        covering = [rule for holder in self._holders(ingredient) for rule in self._own(holder, ingredient, condition)]
        overridden = {above for rule in covering for above in self.taxonomy.ancestors(rule.ingredient)}
        standing = [rule for rule in covering if rule.ingredient not in overridden]
        return max(standing, key=lambda rule: VERDICTS.index(rule.verdict), default=None)

    def verdicts(self, ingredient: str | None) -> dict[str, Rule]:
        rulings = {condition: self.ruling(ingredient, condition) for condition in self.conditions} if ingredient else {}
        return {condition: rule for condition, rule in rulings.items() if rule}

    def scores(self, ingredient: str, condition: str | None) -> bool:
        """Whether an ingredient has a verdict for a condition, or for any."""
        conditions = self.conditions if condition is None else (condition,)
        return any(self._own(holder, ingredient, name) for holder in self._holders(ingredient) for name in conditions)

    def _holders(self, ingredient: str) -> list[str]:
        lineage = (ingredient, *self.taxonomy.ancestors(ingredient))
        return sorted(key for key in lineage if key in self.placed or key in self.decided or key in self.revived[0])

    def _own(self, holder: str, ingredient: str, condition: str) -> list[Rule]:
        """The rules on one ingredient that cover another. A curator's latest takes the place of the others."""
        rules = [
            rule
            for held in (self.placed, self.revived[0], self.decided)
            for rule in held.get(holder, {}).get(condition, ())
        ]
        latest = [rule for rule in rules if rule.decided][-1:]
        for group in (latest, [rule for rule in rules if not rule.decided]):
            if covering := [rule for rule in group if rule.scope == "family" or holder == ingredient]:
                return covering
        return []


def _place(rules: Iterable[Rule], taxonomy: Taxonomy) -> tuple[Held, Sequence[Rule]]:
    placed: dict[str, dict[str, list[Rule]]] = {}
    unplaced = []
    for rule in rules:
        if key := find_ingredient(rule.ingredient, taxonomy):
            placed.setdefault(key, {}).setdefault(rule.condition, []).append(replace(rule, ingredient=key))
        else:
            unplaced.append(rule)
    return placed, unplaced
