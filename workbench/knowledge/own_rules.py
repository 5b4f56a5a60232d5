"""The rules that are given on one ingredient for one condition, and which of them replace which.

    The rules file says that honey is `limit`. Ana decides that it is `ok`, so honey is `ok`.
    Her verdict is exported, and loaded beside the file with an empty log. Honey is still `ok`.
    Next month the file says `avoid`. Ana never saw that, so honey is `avoid` until somebody decides again.

So a verdict of the log (*given*) replaces the rules of the files (*filed*). Among those, an *exported* verdict replaces
the others (the *originals*). A verdict records what it was given *over*, and replaces no rule that has since become
more cautious than that. The two are then the *sides* of a conflict.

The rules with one `when` are such a set of their own. Where they cover an ingredient, they replace the *plain* set.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.knowledge.caution import CAUTION
from workbench.knowledge.rules import Given, Over, Rule, most_cautious
from workbench.knowledge.taxonomy import Taxonomy

# Stands for any descendant of the ingredient that a rule is on.
_A_MEMBER = ""


@dataclass(frozen=True)
class HiddenRule:
    """A curator's verdict that would replace a more cautious rule, which its curator may never have seen."""

    verdict: Rule
    rule: Rule

    @property
    def is_conflict(self) -> bool:
        """Then the rule holds. A verdict that does not say what it replaced holds itself, and draws a warning."""
        return self.verdict.over is not None


@dataclass(frozen=True)
class OwnRules:
    holder: str
    filed: Sequence[Rule]
    given: Sequence[Given]
    taxonomy: Taxonomy
    # For the rules with a `when`, the plain ones on the same holder.
    plain: "OwnRules | None" = None

    def sides(self, ingredient: str) -> list[Sequence[Rule]]:
        """Those that cover the holder or a descendant: one list, or one for each side of a conflict.

        An empty list says that nothing here covers it.
        """
        filed = self._filed(ingredient)
        given = self._given(ingredient)
        sides: list[Sequence[Rule]] = []
        for verdict in given:
            if not verdict.covers(ingredient):
                sides.append(filed)
                continue
            sides.append([verdict])
            unseen = _unseen(verdict, self._replaced(ingredient), ingredient)
            if unseen and verdict.over is not None:
                sides.append(unseen)
        if all(verdict.contested for verdict in given):
            sides.append(filed)
        if self.plain and not all(sides):
            return [*filter(None, sides), *self.plain.sides(ingredient)]
        return sides

    def over(self) -> Over:
        """What a new verdict of the log would replace."""
        return _verdict_of(self._replaced(self.holder)), _verdict_of(self._replaced(_A_MEMBER))

    def originals_over(self) -> Over:
        """What a newly exported verdict would replace."""
        return _verdict_of(self._replaced_by_export(self.holder)), _verdict_of(self._replaced_by_export(_A_MEMBER))

    def hidden(self) -> list[HiddenRule]:
        given = self._given(self.holder)
        unseen: dict[Rule, list[Rule]] = {}
        for ingredient in (self.holder, _A_MEMBER):
            covering = [verdict for verdict in given if verdict.covers(ingredient)]
            for verdict in covering:
                unseen.setdefault(verdict, []).extend(_unseen(verdict, self._replaced(ingredient), ingredient))
            if not covering:
                for exported in self._exported(ingredient):
                    replaced = self._replaced_by_export(ingredient)
                    unseen.setdefault(exported, []).extend(_unseen(exported, replaced, ingredient))
        return [HiddenRule(verdict, rule) for verdict, rules in unseen.items() if (rule := most_cautious(rules))]

    def _given(self, ingredient: str) -> list[Given]:
        """A member that a verdict leaves out keeps the earlier one."""
        reaching = [verdict for verdict in self.given if not self._leaves_out(verdict, ingredient)]
        replaced = {decision for verdict in reaching for decision in verdict.replaces}
        return [verdict for verdict in reaching if verdict.decision not in replaced]

    def _leaves_out(self, verdict: Given, ingredient: str) -> bool:
        if not verdict.excepted:
            return False
        return ingredient in verdict.excepted or not verdict.excepted.isdisjoint(self.taxonomy.ancestors(ingredient))

    def _filed(self, ingredient: str) -> list[Rule]:
        exported = self._exported(ingredient)
        if not exported:
            return self._originals(ingredient)
        originals = self._replaced_by_export(ingredient)
        in_conflict = [
            rule for verdict in exported if verdict.over is not None for rule in _unseen(verdict, originals, ingredient)
        ]
        return [*exported, *in_conflict]

    def _replaced(self, ingredient: str) -> list[Rule]:
        """The rules of the files that would hold without a verdict of the log."""
        filed = self._filed(ingredient)
        if self.plain and not filed:
            return self.plain._filed(ingredient)
        return filed

    def _replaced_by_export(self, ingredient: str) -> list[Rule]:
        originals = self._originals(ingredient)
        if self.plain and not originals:
            return self.plain._originals(ingredient)
        return originals

    def _originals(self, ingredient: str) -> list[Rule]:
        return [rule for rule in self.filed if not rule.decided and rule.covers(ingredient)]

    def _exported(self, ingredient: str) -> list[Rule]:
        # The last under each spelling, since a new taxonomy may have merged two ingredients.
        latest = {rule.spelled: rule for rule in self.filed if rule.decided}
        return [rule for rule in latest.values() if rule.covers(ingredient)]


def _unseen(verdict: Rule, replaced: Sequence[Rule], ingredient: str) -> list[Rule]:
    """Of the rules that a verdict replaces, those more cautious than it, and than they were when it was given."""
    for_itself, for_members = verdict.over or (None, None)
    seen = for_itself if ingredient == verdict.ingredient else for_members
    accepted = max(CAUTION[seen], CAUTION[verdict.verdict])
    return [rule for rule in replaced if CAUTION[rule.verdict] > accepted]


def _verdict_of(rules: Sequence[Rule]) -> str | None:
    rule = most_cautious(rules)
    return rule.verdict if rule else None
