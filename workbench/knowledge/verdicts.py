"""Which rule gives each ingredient its verdict."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from workbench.knowledge.layered import differing
from workbench.knowledge.placing import find_ingredient, place
from workbench.knowledge.rules import CAUTION, CAUTIOUS, Given, Rule
from workbench.knowledge.taxonomy import Taxonomy

# By ingredient, then by condition.
Held = Mapping[str, Mapping[str, Sequence[Rule]]]
_NOTHING: Mapping[str, Sequence[Rule]] = {}
# Stands for any descendant of the ingredient that a rule is on.
_A_MEMBER = ""


@dataclass(frozen=True, eq=False)
class RuleBook:
    taxonomy: Taxonomy
    # The files' rules, and those of them that the taxonomy files place or do not.
    filed: Sequence[Rule]
    placed: Held
    unplaced: Sequence[Rule]
    # The log's verdicts.
    decided: Mapping[str, Mapping[str, Sequence[Given]]] = field(default_factory=dict)
    conditions: tuple[str, ...] = ()
    # The verdicts that have been worked out, by ingredient.
    known: dict[str, dict[str, Rule]] = field(default_factory=dict)

    @classmethod
    def of(cls, rules: Sequence[Rule], taxonomy: Taxonomy) -> "RuleBook":
        placed, unplaced = _place(rules, taxonomy)
        return cls(taxonomy, rules, placed, unplaced, conditions=tuple(sorted({rule.condition for rule in rules})))

    def extended(
        self, taxonomy: Taxonomy, decided: Mapping[str, Mapping[str, Sequence[Given]]], conditions: Iterable[str]
    ) -> "RuleBook":
        named = tuple(sorted({*self.conditions, *conditions}))
        return replace(self, taxonomy=taxonomy, decided=decided, conditions=named, known={})

    def learn_from(self, earlier: "RuleBook") -> None:
        """Spares working out again the verdicts that cannot have changed."""
        if earlier.known and earlier.placed is self.placed:
            self.known.update(earlier.known)
            for key in self.differing(earlier):
                self.known.pop(key, None)

    def differing(self, other: "RuleBook") -> set[str]:
        """The ingredients that may have other verdicts in another book."""
        ours, theirs = self.taxonomy, other.taxonomy
        if self.placed is not other.placed:
            return {*ours.entries, *theirs.entries}
        roots = differing(self.decided, other.decided) | differing(self.revived[0], other.revived[0])
        roots |= differing(ours.entries, theirs.entries)
        return roots.union(*(taxonomy.descendants(key) for key in roots for taxonomy in (ours, theirs)))

    @cached_property
    def revived(self) -> tuple[Held, Sequence[Rule]]:
        """The rules to whose names decisions have given a meaning, and those that still score nothing."""
        return _place(self.unplaced, self.taxonomy)

    def still_unplaced(self) -> list[Rule]:
        """The most cautious first."""
        return sorted(self.revived[1], key=lambda rule: -CAUTION[rule.verdict])

    def verdicts(self, ingredient: str | None) -> dict[str, Rule]:
        """By condition, the rule that gives an ingredient its verdict."""
        if ingredient is None:
            return {}
        if ingredient not in self.known:
            rulings = {
                name: self._ruling(ingredient, name, holders)
                if ingredient in holders
                else self._inherited(ingredient, name, holders)
                for name, holders in sorted(self._holders(ingredient).items())
            }
            self.known[ingredient] = {name: rule for name, rule in rulings.items() if rule}
        return self.known[ingredient]

    def verdict(self, ingredient: str | None, condition: str) -> str | None:
        rule = self.verdicts(ingredient).get(condition)
        return rule.verdict if rule else None

    def cautious(self, ingredients: Iterable[str], condition: str) -> list[str]:
        """Those that are `limit` or `avoid`: the most cautious first, then the broadest."""
        found = {key: self.verdict(key, condition) for key in ingredients if key in self.taxonomy.entries}
        keys = (key for key, verdict in found.items() if verdict in CAUTIOUS)
        return sorted(keys, key=lambda key: (-CAUTION[found[key]], len(self.taxonomy.ancestors(key)), key))

    def scores(self, ingredient: str, condition: str | None) -> bool:
        """Whether an ingredient has a verdict for a condition, or for any."""
        return condition in self.verdicts(ingredient) if condition else bool(self.verdicts(ingredient))

    def has_own(self, ingredient: str, condition: str) -> bool:
        rule = self.verdicts(ingredient).get(condition)
        return rule is not None and rule.ingredient == ingredient

    def over(self, holder: str, condition: str) -> tuple[str | None, ...]:
        """What the files' rules on an ingredient give itself, and its members."""
        rules = (_most_cautious(self._filed(holder, each, condition)) for each in (holder, _A_MEMBER))
        return tuple(rule.verdict if rule else None for rule in rules)

    def hidden(self, among: Iterable[str] | None = None) -> Iterator[tuple[Given, Rule]]:
        """Each verdict of the log that replaces a more cautious rule, which its curator may never have seen."""
        for holder in sorted(key for key in among or {*self.placed, *self.revived[0]} if key in self.decided):
            for condition, own in self.decided[holder].items():
                for given in self._heads(own, holder):
                    rules = (
                        self._unseen(given, self._filed(holder, each, condition), each) for each in (holder, _A_MEMBER)
                    )
                    if rule := _most_cautious([rule for found in rules for rule in found]):
                        yield given, rule

    def _holders(self, ingredient: str) -> Mapping[str, frozenset[str]]:
        """By condition, those of an ingredient and its ancestors that have a rule."""
        if ingredient not in self._held_above:
            entry = self.taxonomy.entries.get(ingredient)
            first, *others = [self._holders(parent) for parent in (entry.parents if entry else ())] or [{}]
            own = [name for held in (self.placed, self.revived[0], self.decided) for name in held.get(ingredient, ())]
            found = dict(first) if own or others else first
            for name, keys in chain(*(each.items() for each in others), ((name, {ingredient}) for name in own)):
                found[name] = found.get(name, frozenset()).union(keys)  # type: ignore[index]
            self._held_above[ingredient] = found
        return self._held_above[ingredient]

    def _inherited(self, ingredient: str, condition: str, holders: frozenset[str]) -> Rule | None:
        """All that lie under the same rules have one verdict, unless a verdict there leaves some of them out."""
        if (condition, holders) in self._shared:
            return self._shared[condition, holders]
        rule = self._ruling(ingredient, condition, holders)
        if not any(given.excepted for key in holders for given in self.decided.get(key, {}).get(condition, ())):
            self._shared[condition, holders] = rule
        return rule

    @cached_property
    def _held_above(self) -> dict[str, Mapping[str, frozenset[str]]]:
        return {}

    @cached_property
    def _shared(self) -> dict[tuple[str, frozenset[str]], Rule | None]:
        return {}

    def _ruling(self, ingredient: str, condition: str, holders: frozenset[str]) -> Rule | None:
        covering: list[Rule] = []
        overridden: set[str] = set()
        agreed = False
        for holder in sorted(holders, key=lambda key: (key != ingredient, key)):
            # An overridden rule can be passed over, and so can all that it would override.
            if holder in overridden:
                continue
            sides = self._sides(holder, ingredient, condition)
            covering += [rule for side in sides for rule in side]
            # Where one side of a conflict has no rule here, what the ingredient inherits may be the more cautious.
            if all(sides):
                agreed = True
                overridden |= self._holders(holder)[condition] - {holder}
        rule = _most_cautious([rule for rule in covering if rule.ingredient not in overridden])
        return rule if rule and (agreed or rule.verdict in CAUTIOUS) else None

    def _sides(self, holder: str, ingredient: str, condition: str) -> list[Sequence[Rule]]:
        """The rules on one ingredient that cover another: one list, or one for each side of a conflict."""
        filed = self._filed(holder, ingredient, condition)
        own = self.decided[holder].get(condition) if holder in self.decided else None
        heads = self._heads(own, ingredient) if own else ()
        sides: list[Sequence[Rule]] = [[given] if given.covers(ingredient) else filed for given in heads]
        sides += [rules for given in heads if given.over and (rules := self._unseen(given, filed, ingredient))]
        return sides or [filed]

    def _heads(self, own: Sequence[Given], ingredient: str) -> list[Given]:
        reaching = [
            given
            for given in own
            if not given.excepted or given.excepted.isdisjoint({ingredient, *self.taxonomy.ancestors(ingredient)})
        ]
        return [given for given in reaching if not any(given.decision in other.replaces for other in reaching)]

    @staticmethod
    def _unseen(given: Given, filed: Sequence[Rule], ingredient: str) -> list[Rule]:
        """Of the rules that a verdict replaces, those more cautious than it, and than they were when it was given."""
        then = given.over[ingredient != given.ingredient] if given.over else None
        least = max(CAUTION[then], CAUTION[given.verdict])
        return [rule for rule in filed if CAUTION[rule.verdict] > least] if given.covers(ingredient) else []

    def _filed(self, holder: str, ingredient: str, condition: str) -> list[Rule]:
        """The files' rules on one ingredient that cover another. An exported verdict takes the place of the others."""
        rules = [
            *self.placed.get(holder, _NOTHING).get(condition, ()),
            *self.revived[0].get(holder, _NOTHING).get(condition, ()),
        ]
        # The last under each spelling, since a new taxonomy may have merged two ingredients.
        exported = {rule.spelled: rule for rule in rules if rule.decided}.values()
        return [rule for rule in exported if rule.covers(ingredient)] or [
            rule for rule in rules if not rule.decided and rule.covers(ingredient)
        ]


def _most_cautious(rules: Sequence[Rule]) -> Rule | None:
    return max(rules, key=lambda rule: CAUTION[rule.verdict], default=None)


def _place(rules: Iterable[Rule], taxonomy: Taxonomy) -> tuple[Held, Sequence[Rule]]:
    placed: dict[str, dict[str, list[Rule]]] = {}
    unplaced = []
    for rule in rules:
        # An exported verdict gives an id, which may be that of a new ingredient.
        if key := (find_ingredient if rule.decided else place)(rule.ingredient, taxonomy):
            own = placed.setdefault(key, {}).setdefault(rule.condition, [])
            own.append(replace(rule, ingredient=key, spelled=rule.ingredient))
        else:
            unplaced.append(rule)
    return placed, unplaced
