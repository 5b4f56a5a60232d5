"""What on a product tells against the answer that its tags give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.answers.contents import Contents
from workbench.answers.evidence import evidence_under
from workbench.answers.label import Label
from workbench.answers.phrases import Role
from workbench.answers.text import Span
from workbench.knowledge.caution import ANSWER_CAUTION, Answer, Verdict
from workbench.knowledge.state import Knowledge

Kind = Literal["changed", "declared", "text", "implied", "claim"]
# A product's doubts are listed in this order.
KINDS: tuple[Kind, ...] = ("changed", "declared", "text", "implied", "claim")


@dataclass(frozen=True)
class Doubt:
    kind: Kind
    # A sentence for a curator, with the words of the label.
    detail: str
    # The product's answer is at least this.
    at_least: Answer = Answer.OK
    ingredient: str | None = None
    # The characters of the label's text that raise it.
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Inspection:
    """One label beside what its tags say, for one condition."""

    label: Label
    contents: Contents
    by_tags: Answer
    condition: str
    knowledge: Knowledge

    def doubts(self) -> list[Doubt]:
        """Those that can make the answer more cautious."""
        return [*self._declared(), *self._in_text(), *self._implied()]

    def claim_doubts(self, causes: Sequence[str]) -> Iterable[Doubt]:
        """For a product that is `avoid`, through some of these ingredients."""
        evidence = evidence_under(self.knowledge)
        denied = [ingredient for claim in self.label.claims for ingredient in evidence.denied_by(claim)]
        for ingredient in dict.fromkeys(denied):
            if self._verdict(ingredient) == Verdict.AVOID:
                names = ", ".join(
                    self._worded(each) for each in dict.fromkeys(causes) if self._verdict(each) == Verdict.AVOID
                )
                detail = f"The product claims to be free of {self._worded(ingredient)}, but is avoid for: {names}."
                yield Doubt("claim", detail, Answer.AVOID, ingredient)

    def _declared(self) -> Iterable[Doubt]:
        evidence = evidence_under(self.knowledge)
        declared = self._said(Role.DECLARED)
        for allergen in self.label.allergens:
            for ingredient in evidence.in_allergen(allergen):
                declared.setdefault(ingredient, [])
        contained = self.contents.ingredients(self.knowledge.taxonomy)
        for allergen, spans in declared.items():
            verdict = self._verdict_against(allergen)
            if verdict and not any(evidence.accounts_for(ingredient, allergen) for ingredient in contained):
                detail = f"The label declares {self._worded(allergen, spans)}, which is {verdict}."
                yield Doubt("declared", detail, Answer(verdict), allergen, tuple(spans))

    def _in_text(self) -> Iterable[Doubt]:
        if self.by_tags not in (Answer.OK, Answer.LIMIT):
            return
        for ingredient, spans in self._said(Role.INGREDIENT).items():
            if verdict := self._verdict_against(ingredient):
                detail = f"The text names {self._worded(ingredient, spans)}, which is {verdict}."
                yield Doubt("text", detail, Answer.UNKNOWN, ingredient, tuple(spans))
            elif self._verdict(ingredient) is None:
                yield from self._in_unscored_name(ingredient, spans)

    def _in_unscored_name(self, ingredient: str, spans: list[Span]) -> Iterable[Doubt]:
        """The longest name wins only if it has a verdict. Until rye flour has one, it does not hide the rye."""
        for part in evidence_under(self.knowledge).mentioned_by(ingredient):
            if verdict := self._verdict_against(part):
                detail = (
                    f"The text names {self._worded(ingredient, spans)}, which has no verdict, "
                    f"and {self._worded(part)} is {verdict}."
                )
                yield Doubt("text", detail, Answer.UNKNOWN, ingredient, tuple(spans))
                return

    def _implied(self) -> Iterable[Doubt]:
        if self.by_tags not in (Answer.OK, Answer.LIMIT) or self.label.printed or self.label.text.strip(" \t\r\n"):
            return
        for tag in self.contents.implied:
            for ingredient in self.knowledge.taxonomy.ingredients_of(tag):
                if verdict := self._verdict_against(ingredient):
                    detail = (
                        f"The tag {self._worded(ingredient)}, which is {verdict}, was dropped as implied, "
                        "and nothing says whether the label prints it."
                    )
                    yield Doubt("implied", detail, Answer.UNKNOWN, ingredient)

    def _verdict(self, ingredient: str) -> str | None:
        return self.knowledge.rule_book.verdict(ingredient, self.condition)

    def _verdict_against(self, ingredient: str) -> str | None:
        """An ingredient's verdict, if it is more cautious than the answer that the tags give."""
        verdict = self._verdict(ingredient)
        if verdict and ANSWER_CAUTION[verdict] > ANSWER_CAUTION[self.by_tags]:
            return verdict
        return None

    def _said(self, role: Role) -> dict[str, list[Span]]:
        """The ingredients that have a role in the text, and where."""
        spans: dict[str, list[Span]] = {}
        for said in evidence_under(self.knowledge).in_text(self.label.text):
            if said.role == role:
                spans.setdefault(said.ingredient, []).append(said.span)
        return spans

    def _worded(self, ingredient: str, spans: Sequence[Span] = ()) -> str:
        """Its name, with the label's own words where they differ."""
        name = self.knowledge.taxonomy.label(ingredient)
        if not spans:
            return name
        start, end = spans[0]
        printed = " ".join(self.label.text[start:end].replace("_", "").split())
        if printed.lower() == name.lower():
            return f'"{printed}"'
        return f'{name} ("{printed}")'
