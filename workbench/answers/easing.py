"""Whether a product's answer has eased. Deciding, `diff`, the summary, the notebook and the report all ask here.

An answer that leaves `limit` or `avoid` for less has eased. One that leaves `unknown` has not, if curators have only
named and scored its ingredients: that is ordinary work. It has eased if a warning has gone, or by a person's say.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from workbench.answers import concerns
from workbench.answers.answer import Method, answer_for, concerns_of
from workbench.answers.label import Label
from workbench.knowledge.caution import ANSWER_CAUTION, Answer
from workbench.knowledge.state import Knowledge


@dataclass(frozen=True)
class Viewpoint:
    """All that an answer depends on, besides the label."""

    knowledge: Knowledge
    method: Method


@dataclass(frozen=True)
class ThenAndNow:
    then: Viewpoint
    now: Viewpoint

    def eases(self, old_label: Label, new_label: Label, condition: str) -> bool:
        before = answer_for(old_label, condition, self.then.knowledge, self.then.method)
        after = answer_for(new_label, condition, self.now.knowledge, self.now.method)
        if not is_less_cautious(after.answer, before.answer):
            return False
        if before.answer != Answer.UNKNOWN:
            return True
        a_doubt_has_gone = any(doubt.at_least == Answer.UNKNOWN for doubt in before.doubts)
        rests_on_a_person = is_less_cautious(after.answer, after.without_person)
        return (
            a_doubt_has_gone
            or rests_on_a_person
            or self._is_due_to_decisions_on_it(new_label, condition, after.answer)
            or self._has_lost_evidence(old_label, new_label, condition)
        )

    def _is_due_to_decisions_on_it(self, label: Label, condition: str, answer: Answer) -> bool:
        """Such as a correction that removes an unknown word, or an "incomplete" that was taken back."""
        otherwise = answer_for(label, condition, self._with_the_earlier_decisions_on_products, self.now.method)
        return is_less_cautious(answer, otherwise.answer)

    def _has_lost_evidence(self, old_label: Label, new_label: Label, condition: str) -> bool:
        """A gap can hide a warning in the text, so the two labels are compared by their concerns."""
        if old_label == new_label:
            return False
        had = concerns_of(old_label, condition, self.now.knowledge, self.then.method)
        has = concerns_of(new_label, condition, self.now.knowledge, self.now.method)
        return bool(concerns.not_among(had, has))

    @cached_property
    def _with_the_earlier_decisions_on_products(self) -> Knowledge:
        return with_decisions_on_products(self.now.knowledge, of=self.then.knowledge)


def with_decisions_on_products(knowledge: Knowledge, of: Knowledge) -> Knowledge:
    return replace(
        knowledge, corrections=of.corrections, given_answers=of.given_answers, before_old_answer=of.before_old_answer
    )


def is_less_cautious(one: str, other: str) -> bool:
    return ANSWER_CAUTION[one] < ANSWER_CAUTION[other]
