"""What on a product tells against the answer that its tags give."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from workbench.answers.contents import Contents
from workbench.answers.evidence import Evidence, Said, Span, evidence_under
from workbench.answers.label import Label
from workbench.answers.meanings import NameMeanings
from workbench.knowledge.caution import ANSWER_CAUTION, Answer, Verdict
from workbench.knowledge.state import Knowledge
from workbench.language.tags import words
from workbench.reader.stretches import Role, Standing

Kind = Literal["changed", "declared", "text", "implied", "unread", "cut", "claim"]
# A product's doubts are listed in this order.
KINDS: tuple[Kind, ...] = ("changed", "declared", "text", "implied", "unread", "cut", "claim")
# An import once cut every longer text at these lengths. A text that ends in a full stop there was complete.
FIELD_LENGTHS = (254, 255)
FULL_STOP = "."
# A text that ends so is complete, and a bracket that is still open there was only forgotten.
CLOSED_SENTENCE = ")."
# Where an import has lost a letter of a word, the word may have been any name. Polars runs these expressions too.
LOST_LETTER = "[A-Za-z]\ufffd|\ufffd[A-Za-z]"
# In a text that has no accent left at all, a question mark may stand for one: "cr?me".
LOST_LETTER_IN_ASCII = "[a-z][?][a-z,]"
# How many of a cut text's last characters are shown.
_ENDING = 25


@dataclass(frozen=True)
class Doubt:
    kind: Kind
    # A sentence for a curator, with the words of the label.
    detail: str
    # The product's answer is at least this.
    at_least: Answer = Answer.OK
    # The cautious ingredient that raises it, if it is about one.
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
        return [*self._declared(), *self._in_text(), *self._implied(), *self._unread(), *self._cut()]

    def claim_doubts(self, causes: Sequence[str]) -> Iterable[Doubt]:
        """For a product that is `avoid`, through some of these ingredients."""
        denied = [said.ingredient for claim in self.label.claims for said in self._evidence.in_claim(claim)]
        for ingredient in dict.fromkeys(denied):
            if self._verdict(ingredient) == Verdict.AVOID:
                names = ", ".join(
                    self._worded(each) for each in dict.fromkeys(causes) if self._verdict(each) == Verdict.AVOID
                )
                detail = f"The product claims to be free of {self._worded(ingredient)}, but is avoid for: {names}."
                yield Doubt("claim", detail, Answer.AVOID, ingredient)

    def _declared(self) -> Iterable[Doubt]:
        found: list[tuple[str, Doubt]] = []
        for said in self._said(Standing.DECLARED):
            for allergen in self._meanings.as_declared(said.ingredient):
                found += self._unaccounted(allergen, said)
        # A class that is doubted for its own verdict is not doubted for its members too.
        by_itself = {allergen for allergen, doubt in found if doubt.ingredient == allergen}
        return _joined(doubt for allergen, doubt in found if doubt.ingredient == allergen or allergen not in by_itself)

    def _unaccounted(self, allergen: str, said: Said) -> Iterator[tuple[str, Doubt]]:
        """The doubts that a declared allergen raises where no ingredient accounts for it, each beside the allergen."""
        verdict = self._verdict_against(allergen)
        if verdict and not self._is_accounted_for([allergen], said):
            detail = f"The label declares {self._why(said, allergen)} {verdict}."
            yield allergen, Doubt("declared", detail, Answer(verdict), allergen, _spans(said))

        members = self._evidence.members(allergen)
        cautious = [member for member in members if self._verdict_against(member)]
        if cautious and self._is_answered and not self._is_accounted_for([allergen, *members], said):
            for member in cautious:
                detail = f"The label declares {self._why(said, member)} {self._verdict(member)}."
                yield allergen, Doubt("declared", detail, Answer.UNKNOWN, member, _spans(said))

    def _is_accounted_for(self, allergens: Sequence[str], said: Said) -> bool:
        """Whether a tag is made of one of them. In brackets, the ingredient before the brackets must be, too."""

        def any_accounts(ingredients: Iterable[str]) -> bool:
            return any(self._evidence.accounts_for(each, allergen) for each in ingredients for allergen in allergens)

        if said.owners is not None and not any_accounts(said.owners):
            return False
        return any_accounts(self.contents.ingredients(self.knowledge.taxonomy))

    def _in_text(self) -> Iterable[Doubt]:
        if not self._is_answered:
            return []
        found = []
        for said in self._said(Standing.INGREDIENT):
            for ingredient in self._meanings.in_recipe(said.ingredient):
                if verdict := self._verdict_against(ingredient):
                    detail = f"The text names {self._why(said, ingredient)} {verdict}."
                    found.append(Doubt("text", detail, Answer.UNKNOWN, ingredient, _spans(said)))
        return _joined(found)

    def _unread(self) -> Iterable[Doubt]:
        if not self._is_answered:
            return
        for allergen in dict.fromkeys(self.label.allergens):
            if self._evidence.is_unread(allergen):
                yield Doubt("unread", f'The label declares "{words(allergen)}", which we do not know.', Answer.UNKNOWN)
        if not self.label.text:
            return
        lost_letter = LOST_LETTER_IN_ASCII if self.label.text.isascii() else LOST_LETTER
        if lost := tuple(found.span() for found in re.finditer(lost_letter, self.label.text)):
            yield Doubt("unread", "A word of the text has lost a letter in an import.", Answer.UNKNOWN, spans=lost)
        reading = self.knowledge.taxonomy.reader.read(self.label.text)
        if reading.declared_unread:
            detail = f'We do not know what the label declares in "{self._printed(reading.declared_unread[0])}".'
            yield Doubt("unread", detail, Answer.UNKNOWN, spans=reading.declared_unread)
        if reading.mostly_unread:
            total = reading.words_read + reading.words_unread
            detail = f"We could not read {reading.words_unread} of the {total} words of the text."
            spans = tuple((each.start, each.end) for each in reading.stretches if each.role == Role.UNREAD)
            yield Doubt("unread", detail, Answer.UNKNOWN, spans=spans)

    def _cut(self) -> Iterable[Doubt]:
        text = self.label.text
        if not self._is_answered or not text:
            return
        ending = (max(len(text) - _ENDING, 0), len(text))
        if len(text) in FIELD_LENGTHS and not text.endswith(FULL_STOP):
            detail = f'The text breaks off after {len(text)} characters, at "…{self._printed(ending)}".'
            yield Doubt("cut", detail, Answer.UNKNOWN, spans=(ending,))
        elif self.knowledge.taxonomy.reader.read(text).ends_in_brackets and not text.endswith(CLOSED_SENTENCE):
            detail = f'The text has a bracket that is still open where it ends, at "…{self._printed(ending)}".'
            yield Doubt("cut", detail, Answer.UNKNOWN, spans=(ending,))

    def _implied(self) -> Iterable[Doubt]:
        """The catalog stores `dairy` above `lactose-free cream`. Only the label can tell whether it was printed too."""
        if not self._is_answered:
            return
        taxonomy = self.knowledge.taxonomy
        has_label = self.label.printed or self.label.text.strip(" \t\r\n")
        # A tag that a person has removed still explains why its ancestors were stored.
        removed = [ingredient for tag in self.contents.removed for ingredient in taxonomy.ingredients_of(tag)]
        explaining = [*self.contents.ingredients(taxonomy), *removed]
        for ingredient in dict.fromkeys(each for tag in self.contents.implied for each in taxonomy.ingredients_of(tag)):
            verdict = self._verdict_against(ingredient)
            if not verdict:
                continue
            if not has_label:
                why = "nothing says whether the label prints it"
            elif not any(self._evidence.accounts_for(each, ingredient) for each in explaining):
                why = "no ingredient that counts accounts for it"
            else:
                continue
            detail = f"The catalog also stores {self._worded(ingredient)}, which is {verdict}, and {why}."
            yield Doubt("implied", detail, Answer.UNKNOWN, ingredient)

    @property
    def _is_answered(self) -> bool:
        """Whether the tags give an answer that `unknown` would make more cautious."""
        return self.by_tags in (Answer.OK, Answer.LIMIT)

    @property
    def _evidence(self) -> Evidence:
        return evidence_under(self.knowledge)

    @property
    def _meanings(self) -> NameMeanings:
        return NameMeanings(self.condition, self.knowledge)

    def _verdict(self, ingredient: str) -> Verdict | None:
        return self._meanings.verdict(ingredient)

    def _verdict_against(self, ingredient: str) -> Verdict | None:
        """An ingredient's verdict, if it is more cautious than the answer that the tags give."""
        verdict = self._verdict(ingredient)
        if verdict and ANSWER_CAUTION[verdict] > ANSWER_CAUTION[self.by_tags]:
            return verdict
        return None

    def _said(self, standing: Standing) -> list[Said]:
        return [said for said in self._evidence.on_label(self.label) if said.standing == standing]

    def _why(self, said: Said, ingredient: str) -> str:
        """How a name on the label leads to a cautious ingredient, up to the word for its verdict."""
        name = self._worded(said.ingredient, said.span)
        if ingredient == said.ingredient:
            return f"{name}, which is"
        if ingredient in self._evidence.members(said.ingredient):
            return f"{name}, which may be {self._worded(ingredient)}, and that is"
        return f"{name}, which has no verdict, and {self._worded(ingredient)} is"

    def _worded(self, ingredient: str, span: Span | None = None) -> str:
        """Its name, with the label's own words where they differ."""
        name = self.knowledge.taxonomy.label(ingredient)
        if span is None:
            return name
        printed = self._printed(span)
        if printed.lower() == name.lower():
            return f'"{printed}"'
        return f'{name} ("{printed}")'

    def _printed(self, span: Span) -> str:
        start, end = span
        return " ".join(self.label.text[start:end].replace("_", "").split())


def _spans(said: Said) -> tuple[Span, ...]:
    return (said.span,) if said.span else ()


def _joined(doubts: Iterable[Doubt]) -> list[Doubt]:
    """One doubt for each ingredient: the most cautious, with every place in the text that raises one."""
    by_ingredient: dict[str | None, list[Doubt]] = {}
    for doubt in doubts:
        by_ingredient.setdefault(doubt.ingredient, []).append(doubt)
    joined = []
    for own in by_ingredient.values():
        # Of equals, one that quotes the text says more.
        strongest = max(own, key=lambda doubt: (ANSWER_CAUTION[doubt.at_least], bool(doubt.spans)))
        spans = tuple(dict.fromkeys(span for doubt in own for span in doubt.spans))
        joined.append(replace(strongest, spans=spans))
    return joined
