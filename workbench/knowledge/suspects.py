"""Why a word or an ingredient with no `limit` or `avoid` may deserve one."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from workbench.knowledge.allergens import Allergens, Listed
from workbench.knowledge.caution import CAUTION, CAUTIOUS
from workbench.knowledge.mentions import Mention, Mentions
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.verdicts import RuleBook
from workbench.language import denials
from workbench.language.tags import plain


class _Ground(NamedTuple):
    """One reason to think that a subject has an ingredient in it."""

    ingredient: str
    wording: str
    # A far-fetched reason invites a curator to dismiss a true suspect, so the plainest is given.
    plainness: int


_IN_A_TRANSLATION, _WORD_OF_A_TRANSLATION, _IN_A_PROPERTY, _IN_THE_NAME, _WORD_OF_THE_NAME = range(5)


@dataclass(frozen=True, eq=False)
class Suspects:
    taxonomy: Taxonomy
    rule_book: RuleBook
    mentions: Mentions

    def suspicion(self, ingredient: str, condition: str) -> str | None:
        """Why an ingredient is a suspect, if it is one."""
        book = self.rule_book
        if book.verdict(ingredient, condition) in CAUTIOUS or book.has_own(ingredient, condition):
            return None
        return self._reason(self._grounds(ingredient), condition)

    def tag_suspicion(self, tag: str, condition: str) -> str | None:
        """The same for a tag. An alias or a split stays a suspect for what none of its ingredients accounts for."""
        key = self.taxonomy.identify(tag)
        if key and (key == tag or tag not in self.taxonomy.decided):
            return self.suspicion(key, condition)
        parts = self.taxonomy.ingredients_of(tag)
        if any(self.rule_book.verdict(part, condition) in CAUTIOUS for part in parts):
            return None
        # The trace verdict answers for a trace, and a verdict of its own for all that an ingredient is suspected of.
        accounted = set()
        for trace in self.taxonomy.traces_of(tag):
            if self.rule_book.verdict(trace, condition) in CAUTIOUS:
                accounted |= {trace, *self.taxonomy.ancestors(trace), *self._suspected_in(trace)}
        for part in parts:
            if self.rule_book.has_own(part, condition):
                accounted |= self._suspected_in(part)
        grounds = [ground for ground in self._grounds(tag) if ground.ingredient not in accounted]
        return self._reason(grounds, condition)

    def learn_from(self, earlier: "Suspects") -> None:
        """The grounds depend on names alone, so a verdict need not have them worked out again."""
        if earlier._known_grounds and not self.taxonomy.differing(earlier.taxonomy):
            self._known_grounds.update(earlier._known_grounds)

    def _suspected_in(self, ingredient: str) -> set[str]:
        return {ground.ingredient for ground in self._grounds(ingredient)}

    def _reason(self, grounds: list[_Ground], condition: str) -> str | None:
        book = self.rule_book
        broadest_first = book.cautious({ground.ingredient for ground in grounds}, condition)
        if not broadest_first:
            return None
        strongest = max(
            (ground for key in broadest_first for ground in grounds if ground.ingredient == key),
            key=lambda ground: (CAUTION[book.verdict(ground.ingredient, condition)], ground.plainness),
        )
        return f"{strongest.wording}, which is {book.verdict(strongest.ingredient, condition)}"

    def _grounds(self, subject: str) -> list[_Ground]:
        """They are the same for every condition."""
        if subject not in self._known_grounds:
            grounds = [self._by_name(subject, *each) for each in self.mentions.of(subject, self.taxonomy).items()]
            grounds += self._by_properties(subject)
            self._known_grounds[subject] = [ground for ground in grounds if ground.ingredient != subject]
        return self._known_grounds[subject]

    def _by_name(self, subject: str, ingredient: str, mention: Mention) -> _Ground:
        label = self.taxonomy.label(ingredient)
        wording = f'"{mention.name}" mentions {label}'
        if mention.part != label.lower():
            wording += f' ("{mention.part}")'
        is_word = f" {mention.part} " in f" {mention.name} "
        if mention.name == plain(self.taxonomy.label(subject)):
            return _Ground(ingredient, wording, _WORD_OF_THE_NAME if is_word else _IN_THE_NAME)
        return _Ground(ingredient, wording, _WORD_OF_A_TRANSLATION if is_word else _IN_A_TRANSLATION)

    def _by_properties(self, subject: str) -> list[_Ground]:
        grounds = []
        for listed in self._allergens.listed(subject):
            for ingredient in self._allergens.stands_for(listed.allergen):
                # A gluten-free crouton inherits its parent's gluten, but not what is said of itself.
                if listed.holder == subject or ingredient not in self._denied(subject):
                    grounds.append(_Ground(ingredient, self._wording(subject, listed, ingredient), _IN_A_PROPERTY))
        return grounds

    def _denied(self, subject: str) -> set[str]:
        absent = denials.denied(plain(self.taxonomy.label(subject)))
        return {key for word in absent for key in self._allergens.stands_for(f"en:{word}")}

    def _wording(self, subject: str, listed: Listed, ingredient: str) -> str:
        whose = "it" if listed.holder == subject else f"its family, {self.taxonomy.label(listed.holder)},"
        kind = "likely allergen" if listed.likely else "allergen"
        return f"the taxonomy gives {whose} the {kind} {self.taxonomy.label(ingredient)}"

    @cached_property
    def _allergens(self) -> Allergens:
        return Allergens(self.taxonomy, self.mentions)

    @cached_property
    def _known_grounds(self) -> dict[str, list[_Ground]]:
        return {}
