"""What a name on a label stands for, once the verdicts for one condition are known.

"May contain rye flour"     While rye flour has no verdict, it stands for what it mentions, so this warns of rye.
"May contain gluten"        A class stands for its members too, so this warns of wheat, barley, rye and oats.
"""

from dataclasses import dataclass

from workbench.answers.evidence import Evidence, evidence_under
from workbench.knowledge.caution import Verdict
from workbench.knowledge.state import Knowledge


@dataclass(frozen=True)
class NameMeanings:
    condition: str
    knowledge: Knowledge

    @property
    def evidence(self) -> Evidence:
        return evidence_under(self.knowledge)

    def verdict(self, ingredient: str) -> Verdict | None:
        return self.knowledge.rule_book.verdict(ingredient, self.condition)

    def as_declared(self, ingredient: str) -> list[str]:
        """The members of a declared class are weighed apart, since the label does not say which of them it has."""
        if self.verdict(ingredient) is not None:
            return [ingredient]
        members = self.evidence.members(ingredient)
        return [ingredient, *(each for each in self.evidence.mentioned_by(ingredient) if each not in members)]

    def as_trace(self, ingredient: str) -> list[str]:
        meant = self.as_declared(ingredient)
        members = [member for each in meant for member in self.evidence.members(each)]
        return list(dict.fromkeys([*meant, *members]))

    def avoided_in_trace(self, ingredient: str) -> list[str]:
        if self.verdict(ingredient) == Verdict.AVOID:
            return [ingredient]
        return [each for each in self.as_trace(ingredient) if self.verdict(each) == Verdict.AVOID]

    def in_recipe(self, ingredient: str) -> list[str]:
        """The longest name wins only if it has a verdict. Until rye flour has one, it does not hide the rye."""
        if self.verdict(ingredient) is not None:
            return [ingredient]
        return self.as_trace(ingredient)
