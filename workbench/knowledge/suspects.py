"""Why a word or an ingredient with no `limit` or `avoid` may deserve one, and so must not inherit an `ok`.

Garlic is `avoid` and the family salt is `ok`. Garlic salt lies under salt alone, but its name mentions garlic, so it is
a suspect. It has no verdict until it gets one of its own, and neither have the kinds of garlic salt.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from workbench.knowledge.caution import CAUTION, CAUTIOUS, Verdict
from workbench.knowledge.grounds import Ground, Grounds
from workbench.knowledge.rules import Rule
from workbench.knowledge.taxonomy import Taxonomy


@dataclass(frozen=True, eq=False)
class Suspects:
    taxonomy: Taxonomy
    grounds: Grounds
    # By condition, the rule that covers an ingredient, whether or not it is a suspect.
    covering: Callable[[str], Mapping[str, Rule]]
    _suspected_for: dict[str, set[str]] = field(default_factory=dict)

    def holding_back(self, ingredient: str, condition: str, judged: str | None = None) -> str | None:
        """The suspect that keeps an inherited `ok` from an ingredient: itself, or one that it is a kind of.

        `judged` is an ingredient that is about to get a verdict of its own.
        """
        level, seen = [ingredient], {ingredient}
        while level:
            unjudged = [key for key in level if key != judged and not self._is_settled(key, condition)]
            for key in unjudged:
                if condition in self._conditions(key):
                    return key
            level = sorted({parent for key in unjudged for parent in self.taxonomy.entries[key].parents} - seen)
            seen.update(level)
        return None

    def suspicion(self, ingredient: str, condition: str) -> str | None:
        """Why an ingredient is a suspect, if it is one."""
        if self._is_settled(ingredient, condition) or condition not in self._conditions(ingredient):
            return None
        return self._reason(self.grounds.of(ingredient, self.taxonomy), condition)

    def why_waiting(self, ingredient: str, condition: str) -> str | None:
        """The same, or else why it waits as the kind of a suspect, though a family `ok` covers it."""
        if reason := self.suspicion(ingredient, condition):
            return reason
        if self._verdict(ingredient, condition) == Verdict.OK and (suspect := self.holding_back(ingredient, condition)):
            return f"it is a kind of {self.taxonomy.label(suspect)}, and {self.suspicion(suspect, condition)}"
        return None

    def tag_suspicion(self, tag: str, condition: str) -> str | None:
        """Why a tag is a suspect. An alias or a split stays one for what none of its ingredients accounts for."""
        key = self.taxonomy.identify(tag)
        if key and (key == tag or tag not in self.taxonomy.decided):
            return self.suspicion(key, condition)
        parts = self.taxonomy.ingredients_of(tag)
        if any(self._verdict(part, condition) in CAUTIOUS for part in parts):
            return None
        # The trace verdict answers for a trace, and a verdict of its own for all that an ingredient is suspected of.
        accounted = set()
        for trace in self.taxonomy.traces_of(tag):
            if self._verdict(trace, condition) in CAUTIOUS:
                accounted |= {trace, *self.taxonomy.ancestors(trace), *self._meant_by(trace)}
        for part in parts:
            if self._is_settled(part, condition):
                accounted |= self._meant_by(part)
        grounds = [ground for ground in self.grounds.of_word(tag, self.taxonomy) if ground.ingredient not in accounted]
        return self._reason(grounds, condition)

    def _is_settled(self, ingredient: str, condition: str) -> bool:
        """Whether it has a `limit`, an `avoid`, or a verdict of its own."""
        rule = self.covering(ingredient).get(condition)
        return rule is not None and (rule.verdict in CAUTIOUS or rule.is_given_on(ingredient))

    def _conditions(self, ingredient: str) -> set[str]:
        """Those for which something that it may have in it is `limit` or `avoid`."""
        if ingredient not in self._suspected_for:
            rules = [rule for key in self._suspected_in(ingredient) for rule in self.covering(key).values()]
            self._suspected_for[ingredient] = {rule.condition for rule in rules if rule.verdict in CAUTIOUS}
        return self._suspected_for[ingredient]

    def _suspected_in(self, ingredient: str) -> set[str]:
        return {ground.ingredient for ground in self.grounds.of(ingredient, self.taxonomy)}

    def _meant_by(self, ingredient: str) -> set[str]:
        return {ground.ingredient for ground in self.grounds.of_word(ingredient, self.taxonomy)}

    def _verdict(self, ingredient: str, condition: str) -> Verdict | None:
        rule = self.covering(ingredient).get(condition)
        return rule.verdict if rule else None

    def _reason(self, grounds: Iterable[Ground], condition: str) -> str | None:
        """The most cautious ground; of those the plainest; and of those the broadest."""

        def weakness(ground: Ground) -> tuple[int, int, int, str]:
            key = ground.ingredient
            return -CAUTION[self._verdict(key, condition)], -ground.plainness, len(self.taxonomy.ancestors(key)), key

        cautious = [ground for ground in grounds if self._verdict(ground.ingredient, condition) in CAUTIOUS]
        if not cautious:
            return None
        strongest = min(cautious, key=weakness)
        return f"{strongest.wording}, which is {self._verdict(strongest.ingredient, condition)}"
