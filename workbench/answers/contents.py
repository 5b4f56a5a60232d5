"""What a product contains by its tags, and the answer that follows from them alone."""

from dataclasses import dataclass, replace

from workbench.answers.label import Label
from workbench.knowledge.caution import Answer, Verdict
from workbench.knowledge.products import Correction
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy


@dataclass(frozen=True)
class Contents:
    # The tags that count, once each, and the stored ones that --drop-implied leaves out.
    tags: tuple[str, ...]
    implied: tuple[str, ...] = ()
    # From a person's correction: ingredients that the tags lack, and whether still more are missing.
    added: tuple[str, ...] = ()
    incomplete: bool = False

    @classmethod
    def of(cls, label: Label, files: Taxonomy, drop_implied: bool) -> "Contents":
        stored = tuple(dict.fromkeys(label.tags))
        if not drop_implied:
            return cls(stored)
        ancestors = {ancestor for tag in stored if tag in files.entries for ancestor in files.ancestors(tag)}
        dropped = ancestors - set(label.printed)
        return cls(tuple(tag for tag in stored if tag not in dropped), tuple(tag for tag in stored if tag in dropped))

    def corrected(self, correction: Correction) -> "Contents":
        return replace(
            self,
            tags=tuple(tag for tag in self.tags if tag not in correction.removed),
            implied=tuple(tag for tag in self.implied if tag not in correction.removed),
            added=correction.added,
            incomplete=correction.incomplete,
        )

    def ingredients(self, taxonomy: Taxonomy) -> list[str]:
        named = [ingredient for tag in self.tags for ingredient in taxonomy.ingredients_of(tag)]
        return [*named, *self.added]

    def answer(self, condition: str, knowledge: Knowledge) -> Answer:
        """The first that fits."""
        taxonomy = knowledge.taxonomy
        ingredients = self.ingredients(taxonomy)
        verdicts = {knowledge.rule_book.verdict(ingredient, condition) for ingredient in ingredients}
        if Verdict.AVOID in verdicts:
            return Answer.AVOID
        has_gap = None in verdicts or any(taxonomy.is_unnamed(tag) for tag in self.tags)
        # A label of nothing but ignored words says nothing about the product.
        if has_gap or not ingredients or self.incomplete:
            return Answer.UNKNOWN
        if Verdict.LIMIT in verdicts:
            return Answer.LIMIT
        return Answer.OK
