"""The rules of the files, each on the ingredient that it is about."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.knowledge import placing
from workbench.knowledge.caution import CAUTIOUS
from workbench.knowledge.rules import Rule
from workbench.knowledge.taxonomy import Taxonomy

# By ingredient, then by condition.
Placed = Mapping[str, Mapping[str, Sequence[Rule]]]


@dataclass(frozen=True, eq=False)
class FiledRules:
    """As the taxonomy's files place them. No decision changes this."""

    every: Sequence[Rule]
    # By the tag on which they depend. The plain ones are under "".
    placed: Mapping[str, Placed]
    unplaced: Sequence[Rule]
    taxonomy: Taxonomy

    @classmethod
    def of(cls, rules: Sequence[Rule], taxonomy: Taxonomy) -> "FiledRules":
        found = [(rule, _homes(rule, taxonomy)) for rule in rules]
        return cls(rules, _grouped(found), [rule for rule, homes in found if not homes], taxonomy)

    @cached_property
    def conditions(self) -> frozenset[str]:
        return frozenset(rule.condition for rule in self.every)

    @cached_property
    def named_by_synonyms(self) -> Mapping[tuple[str, str], Sequence[tuple[Rule, str]]]:
        """By ingredient and condition, the plain rules that have a synonym which names it, each with that synonym."""
        found: dict[tuple[str, str], list[tuple[Rule, str]]] = {}
        for rule in self.every:
            if rule.when:
                continue
            for synonym in rule.synonyms:
                ingredient = placing.find_ingredient(synonym, self.taxonomy)
                if ingredient:
                    found.setdefault((ingredient, rule.condition), []).append((rule, synonym))
        return found

    @cached_property
    def unplaced_by_tag(self) -> Mapping[str, Sequence[int]]:
        """For a tag, the numbers of the unplaced rules that a decision on it could place."""
        found: dict[str, list[int]] = {}
        for number, rule in enumerate(self.unplaced):
            for tag in placing.tags_tried(rule.ingredient):
                found.setdefault(tag, []).append(number)
        return found


@dataclass(frozen=True, eq=False)
class RevivedRules:
    """The unplaced rules to whose names decisions have given a meaning."""

    filed: FiledRules
    # By a rule's number among the unplaced, its ingredients.
    homes: Mapping[int, tuple[str, ...]]

    def after(self, changed_tags: Iterable[str], taxonomy: Taxonomy) -> "RevivedRules":
        """Once these tags have come to mean something else."""
        numbers = {number for tag in changed_tags for number in self.filed.unplaced_by_tag.get(tag, ())}
        if not numbers:
            return self
        homes = {number: home for number, home in self.homes.items() if number not in numbers}
        for number in numbers:
            found = _homes(self.filed.unplaced[number], taxonomy)
            if found:
                homes[number] = found
        return RevivedRules(self.filed, homes)

    @cached_property
    def placed(self) -> Mapping[str, Placed]:
        return _grouped((self.filed.unplaced[number], home) for number, home in sorted(self.homes.items()))

    @cached_property
    def still_unplaced(self) -> list[Rule]:
        return [rule for number, rule in enumerate(self.filed.unplaced) if number not in self.homes]


def _homes(rule: Rule, taxonomy: Taxonomy) -> tuple[str, ...]:
    """The one ingredient that a rule is about, or the parts of a name that has been split."""
    if rule.decided:
        # An exported verdict gives an id, which may be that of a new ingredient.
        home = placing.find_ingredient(rule.ingredient, taxonomy)
    else:
        home = placing.place(rule.ingredient, taxonomy)
    if home:
        return (home,)
    # An `ok` on "garlic-infused oil" says nothing of garlic, so only a warning reaches the parts.
    split = taxonomy.splits.get(placing.name_tag(rule.ingredient)) if taxonomy.splits else None
    if split and not split.traces and rule.verdict in CAUTIOUS:
        return split.parts
    return ()


def _grouped(found: Iterable[tuple[Rule, tuple[str, ...]]]) -> Mapping[str, Placed]:
    placed: dict[str, dict[str, dict[str, list[Rule]]]] = {}
    for rule, homes in found:
        for home in homes:
            own = placed.setdefault(rule.when, {}).setdefault(home, {}).setdefault(rule.condition, [])
            own.append(replace(rule, ingredient=home, spelled=rule.ingredient))
    return placed
