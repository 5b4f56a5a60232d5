"""Which rule gives each ingredient its verdict: the one that covers it, unless that is an `ok` for a suspect."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from workbench.knowledge import portions
from workbench.knowledge.caution import CAUTION, CAUTIOUS, Verdict
from workbench.knowledge.filed_rules import FiledRules, Placed, RevivedRules
from workbench.knowledge.grounds import Grounds
from workbench.knowledge.layered import differing
from workbench.knowledge.mentions import Mentions
from workbench.knowledge.own_rules import HiddenRule, OwnRules
from workbench.knowledge.placing import name_tag
from workbench.knowledge.rules import Given, Rule, most_cautious
from workbench.knowledge.suspects import Suspects
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.when import spellings

# The log's verdicts, by ingredient, then by condition.
Decided = Mapping[str, Mapping[str, Sequence[Given]]]
# By a rule's name in tag form and its condition, the verdict that it had when it was set aside.
SetAside = Mapping[tuple[str, str], str]


class RuleSet(NamedTuple):
    """The rules that have one `when`, or the plain ones."""

    placed: Placed
    revived: Placed
    decided: Decided


_NO_RULES = RuleSet({}, {}, {})


@dataclass(frozen=True, eq=False)
class RuleBook:
    taxonomy: Taxonomy
    grounds: Grounds
    files: FiledRules
    revived: RevivedRules
    conditions: tuple[str, ...]
    # By the tag on which they depend. The plain ones are under "".
    decided: Mapping[str, Decided] = field(default_factory=dict)
    set_aside: SetAside = field(default_factory=dict)
    # In the book for some products, the tags that they have and that rules depend on.
    when: tuple[str, ...] = ()
    # The books of the same rules, by their `when`. All of them share this.
    _siblings: dict[tuple[str, ...], "RuleBook"] = field(default_factory=dict)
    # What has been worked out so far. All are by ingredient but the last, which is by condition and holders.
    _verdicts: dict[str, dict[str, Rule]] = field(default_factory=dict)
    _covering: dict[str, dict[str, Rule]] = field(default_factory=dict)
    _holders_of: dict[str, Mapping[str, frozenset[str]]] = field(default_factory=dict)
    _suspected_for: dict[str, set[str]] = field(default_factory=dict)
    _inherited: dict[tuple[str, frozenset[str]], Rule | None] = field(default_factory=dict)

    @classmethod
    def of(cls, rules: Sequence[Rule], taxonomy: Taxonomy, grounds: Grounds | None = None) -> "RuleBook":
        """`grounds` are slow to work out, so a caller that has those of the taxonomy's files hands them on."""
        files = FiledRules.of(rules, taxonomy)
        grounds = grounds or Grounds(taxonomy.files, Mentions(taxonomy.files))
        return cls(taxonomy, grounds, files, RevivedRules(files, {}), tuple(sorted(files.conditions)))

    def extended(
        self, taxonomy: Taxonomy, decided: Mapping[str, Decided], conditions: Iterable[str], set_aside: SetAside
    ) -> "RuleBook":
        """The same files under other decisions."""
        revived = self.revived
        if self.files.unplaced:
            revived = revived.after(taxonomy.differing(self.taxonomy), taxonomy)
        all_conditions = tuple(sorted({*self.files.conditions, *conditions}))
        book = RuleBook(taxonomy, self.grounds, self.files, revived, all_conditions, decided, set_aside)
        book._learn_from(self)
        return book

    def on(self, tags: Iterable[str]) -> "RuleBook":
        """The book for a product that has these claims and categories. With none, it is the plain book."""
        if not self.whens:
            return self
        when = tuple(sorted({each for tag in tags for each in self.product_tags.get(tag, ())}))
        self._siblings.setdefault(self.when, self)
        if when not in self._siblings:
            shared = (self.taxonomy, self.grounds, self.files, self.revived, self.conditions, self.decided)
            self._siblings[when] = RuleBook(*shared, self.set_aside, when, self._siblings)
        return self._siblings[when]

    @cached_property
    def whens(self) -> list[str]:
        """Every tag on which a rule depends."""
        return sorted({*self.files.placed, *self.revived.placed, *self.decided} - {""})

    @cached_property
    def product_tags(self) -> Mapping[str, Sequence[str]]:
        """For each claim or category that changes a product's book, which of `whens` it is a spelling of."""
        found: dict[str, list[str]] = {}
        for when in self.whens:
            for tag in spellings(when):
                found.setdefault(tag, []).append(when)
        return found

    def rule_set(self, when: str = "") -> RuleSet:
        return RuleSet(self.files.placed.get(when, {}), self.revived.placed.get(when, {}), self.decided.get(when, {}))

    def _learn_from(self, other: "RuleBook") -> None:
        """Keeps what another book has worked out, where it still holds."""
        if other._covering:
            self._covering.update(other._covering)
            for ingredient in self._covered_otherwise(other):
                self._covering.pop(ingredient, None)
        if other._verdicts:
            self._verdicts.update(other._verdicts)
            for ingredient in self.differing(other):
                self._verdicts.pop(ingredient, None)

    def ruling(self, ingredient: str, condition: str) -> Rule | None:
        """The plain way to an ingredient's verdict. `verdicts` gives the same, and keeps what it has worked out."""

        def covering(key: str) -> dict[str, Rule]:
            rule = self._ruling(key, condition, {key, *self.taxonomy.ancestors(key)})
            return {condition: portions.as_inherited(rule, key, self.taxonomy)} if rule else {}

        rule = covering(ingredient).get(condition)
        suspects = Suspects(self.taxonomy, self.grounds, covering)
        if rule and rule.verdict == Verdict.OK and suspects.holding_back(ingredient, condition):
            return None
        return rule

    def _ruling(self, ingredient: str, condition: str, holders: Collection[str]) -> Rule | None:
        """Each of the product's tags may replace the plain rule. Where several do, the most cautious wins."""
        plain = self._nearest(ingredient, condition, holders, "")
        with_each_tag = [self._nearest(ingredient, condition, holders, when) for when in self.when]
        replacing = [rule for rule in with_each_tag if rule != plain]
        if not replacing:
            return plain
        return max(replacing, key=lambda rule: CAUTION[rule.verdict if rule else None])

    def _nearest(self, ingredient: str, condition: str, holders: Iterable[str], when: str) -> Rule | None:
        """Of the rules that cover an ingredient, one is overridden only by a rule on its own descendant.

        Among those that are left, the most cautious wins.
        """
        covering: list[Rule] = []
        overridden: set[str] = set()
        surely_covered = False
        for holder in sorted(holders, key=lambda key: (key != ingredient, key)):
            if holder in overridden:
                continue
            sides = self.own_rules(holder, condition, when).sides(ingredient)
            covering += [rule for side in sides for rule in side]
            # Where one side of a conflict has no rule here, what the ingredient inherits may be the more cautious.
            if all(sides):
                surely_covered = True
                overridden |= self.taxonomy.ancestors(holder)
        winner = most_cautious(rule for rule in covering if rule.ingredient not in overridden)
        if winner and winner.verdict == Verdict.OK and not surely_covered:
            # The other side of the conflict is no verdict, which is more cautious.
            return None
        return winner

    def own_rules(self, holder: str, condition: str, when: str = "") -> OwnRules:
        rules = self.rule_set(when)
        filed = [*_on(rules.placed, holder, condition), *_on(rules.revived, holder, condition)]
        given = rules.decided.get(holder, {}).get(condition, ())
        plain = self.own_rules(holder, condition) if when else None
        return OwnRules(holder, filed, given, self.taxonomy, plain)

    def filed_places(self) -> list[tuple[str, str, str]]:
        """The ingredient, the condition and the `when` of every placed rule of the files."""
        places = {
            (holder, condition, when)
            for by_when in (self.files.placed, self.revived.placed)
            for when, placed in by_when.items()
            for holder, by_condition in placed.items()
            for condition in by_condition
        }
        return sorted(places)

    def verdicts(self, ingredient: str | None) -> dict[str, Rule]:
        """By condition, the rule that gives an ingredient its verdict."""
        if ingredient is None:
            return {}
        if ingredient not in self._verdicts:
            self._verdicts[ingredient] = {
                condition: rule
                for condition, rule in self.covering(ingredient).items()
                if rule.verdict != Verdict.OK or not self.suspects.holding_back(ingredient, condition)
            }
        return self._verdicts[ingredient]

    @property
    def suspects(self) -> Suspects:
        """A book that kept this would refer to itself, and so stay in a desk's memory long after the next decision."""
        return Suspects(self.taxonomy, self.grounds, self.covering, self._suspected_for)

    def covering(self, ingredient: str) -> dict[str, Rule]:
        """By condition, the rule that covers an ingredient. It is no verdict yet, since it may be a suspect."""
        if self.when and ingredient not in self._reach:
            return self.on(()).covering(ingredient)
        if ingredient not in self._covering:
            found = {}
            for condition, holders in sorted(self._holders(ingredient).items()):
                rule = self._shared_ruling(ingredient, condition, holders)
                if rule:
                    found[condition] = portions.as_inherited(rule, ingredient, self.taxonomy)
            self._covering[ingredient] = found
        return self._covering[ingredient]

    def verdict(self, ingredient: str | None, condition: str) -> Verdict | None:
        rule = self.verdicts(ingredient).get(condition)
        return rule.verdict if rule else None

    def cautious(self, ingredients: Iterable[str], condition: str) -> list[str]:
        """Those that are `limit` or `avoid`: the most cautious first, then the broadest."""
        found = {key: self.verdict(key, condition) for key in ingredients if key in self.taxonomy.entries}
        keys = (key for key, verdict in found.items() if verdict in CAUTIOUS)
        return sorted(keys, key=lambda key: (-CAUTION[found[key]], len(self.taxonomy.ancestors(key)), key))

    def scores(self, ingredient: str, condition: str | None) -> bool:
        """Whether an ingredient has a verdict for a condition, or for any."""
        if condition:
            return condition in self.verdicts(ingredient)
        return bool(self.verdicts(ingredient))

    def has_own(self, ingredient: str, condition: str) -> bool:
        rule = self.covering(ingredient).get(condition)
        return rule is not None and rule.is_given_on(ingredient)

    @property
    def filed(self) -> Sequence[Rule]:
        return self.files.every

    def still_unplaced(self) -> list[Rule]:
        """The rules that score nothing and have not been set aside, the most cautious first."""
        rules = [rule for rule in self.revived.still_unplaced if not self.is_set_aside(rule)]
        return sorted(rules, key=lambda rule: -CAUTION[rule.verdict])

    def unplaced_conditions(self, name: str) -> list[str]:
        """Those for which a rule of this name is not placed, whether or not it has been set aside."""
        tag = name_tag(name)
        return sorted({rule.condition for rule in self.revived.still_unplaced if name_tag(rule.ingredient) == tag})

    def is_set_aside(self, rule: Rule) -> bool:
        if not self.set_aside:
            return False
        seen = self.set_aside.get((name_tag(rule.ingredient), rule.condition))
        return seen is not None and CAUTION[rule.verdict] <= CAUTION[seen]

    @cached_property
    def hidden(self) -> list[HiddenRule]:
        """Each verdict, of the log or of a loaded export, that would replace a more cautious rule."""
        found = []
        for when in ("", *self.whens):
            rules = self.rule_set(when)
            places = {(holder, condition) for holder in rules.decided for condition in rules.decided[holder]}
            for placed in (rules.placed, rules.revived):
                for holder, by_condition in placed.items():
                    places.update(
                        (holder, name) for name, own in by_condition.items() if any(each.decided for each in own)
                    )
            for holder, condition in sorted(places):
                own_rules = self.own_rules(holder, condition, when)
                if own_rules.filed or own_rules.plain:
                    found += own_rules.hidden()
        return found

    def differing(self, other: "RuleBook") -> set[str]:
        """The ingredients that may have other verdicts in another book."""
        changed = self._covered_otherwise(other)
        if self.files is not other.files:
            return changed
        # A new `avoid`, or a new name for one, makes suspects in other families.
        turned = [key for key in changed if self._warned_for(key) != other._warned_for(key)]
        words = [
            tag
            for tag in differing(self.taxonomy.decided, other.taxonomy.decided)
            if any(book._warned_for(book.taxonomy.decided.get(tag)) for book in (self, other))
        ]
        if turned or words:
            for taxonomy in (self.taxonomy, other.taxonomy):
                touched = self.grounds.entries_touched(turned, words, taxonomy)
                changed.update(*(taxonomy.family(key) for key in touched if key in taxonomy.entries))
        return changed

    def _warned_for(self, ingredient: str | None) -> set[str]:
        """The conditions for which it is `limit` or `avoid`."""
        if not ingredient:
            return set()
        return {condition for condition, rule in self.covering(ingredient).items() if rule.verdict in CAUTIOUS}

    def _covered_otherwise(self, other: "RuleBook") -> set[str]:
        ours, theirs = self.taxonomy, other.taxonomy
        if self.files is not other.files:
            return {*ours.entries, *theirs.entries}
        changed = differing(ours.entries, theirs.entries)
        for when in {*self._in_force, *other._in_force}:
            one, another = self._in_force.get(when, _NO_RULES), other._in_force.get(when, _NO_RULES)
            changed |= differing(one.placed, another.placed)
            changed |= differing(one.revived, another.revived)
            changed |= differing(one.decided, another.decided)
        return changed.union(*(taxonomy.descendants(key) for key in changed for taxonomy in (ours, theirs)))

    @cached_property
    def _in_force(self) -> dict[str, RuleSet]:
        return {when: self.rule_set(when) for when in ("", *self.when)}

    @cached_property
    def _reach(self) -> set[str]:
        """The ingredients that this book's rules with a `when` could cover."""
        holders = {holder for when in self.when for rules in self.rule_set(when) for holder in rules}
        return {member for holder in holders for member in self.taxonomy.family(holder)}

    def _holders(self, ingredient: str) -> Mapping[str, frozenset[str]]:
        """By condition, those of an ingredient and its ancestors that have a rule."""
        if ingredient not in self._holders_of:
            entry = self.taxonomy.entries.get(ingredient)
            parents = entry.parents if entry else ()
            found: dict[str, frozenset[str]] = {}
            for parent in parents:
                for condition, holders in self._holders(parent).items():
                    found[condition] = found[condition] | holders if condition in found else holders
            for rules in chain.from_iterable(self._in_force.values()):
                for condition in rules.get(ingredient, ()):
                    found[condition] = found.get(condition, frozenset()) | {ingredient}
            self._holders_of[ingredient] = found
        return self._holders_of[ingredient]

    def _shared_ruling(self, ingredient: str, condition: str, holders: frozenset[str]) -> Rule | None:
        """All that only inherit, and from the same holders, have one verdict, unless one there leaves members out."""
        if ingredient in holders:
            return self._ruling(ingredient, condition, holders)
        if (condition, holders) in self._inherited:
            return self._inherited[condition, holders]
        rule = self._ruling(ingredient, condition, holders)
        given = (
            each
            for holder in holders
            for when in self._in_force
            for each in self.own_rules(holder, condition, when).given
        )
        if not any(each.excepted for each in given):
            self._inherited[condition, holders] = rule
        return rule


def _on(placed: Placed, holder: str, condition: str) -> Sequence[Rule]:
    return placed.get(holder, {}).get(condition, ())
