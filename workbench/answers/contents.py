"""What a product contains by its tags, and the answer that follows from them alone."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from workbench.answers.counting import Counting
from workbench.answers.label import Label
from workbench.knowledge.caution import Answer, Verdict
from workbench.knowledge.products import Correction
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.tags import in_tag_form


@dataclass(frozen=True)
class Contents:
    # The tags that count, and the stored ones that do not. Each is in tag form, and is there once.
    tags: tuple[str, ...]
    implied: tuple[str, ...] = ()
    # From a person's correction: ingredients that the tags lack, and whether still more are missing.
    added: tuple[str, ...] = ()
    incomplete: bool = False
    # The tags that would count, had a person not removed them.
    removed: tuple[str, ...] = ()

    @classmethod
    def of(cls, label: Label, files: Taxonomy, counting: Counting) -> "Contents":
        stored = _once_each(label.tags)
        counted = stored
        if counting.by_printed_list and label.printed:
            counted = _once_each(label.printed)
        elif counting.drops_ancestors:
            ancestors = {ancestor for tag in stored for ancestor in files.lineages.get(tag, ())}
            counted = _without(stored, ancestors)
        return cls(counted, implied=_without(stored, counted))

    def corrected(self, correction: Correction) -> "Contents":
        removed = _once_each(correction.removed)
        return replace(
            self,
            tags=_without(self.tags, removed),
            implied=_without(self.implied, removed),
            removed=tuple(tag for tag in self.tags if tag in removed),
            added=correction.added,
            incomplete=correction.incomplete,
        )

    def ingredients(self, taxonomy: Taxonomy) -> list[str]:
        named = [ingredient for tag in self.tags for ingredient in taxonomy.ingredients_of(tag)]
        return [*named, *self.added]

    def says_what_it_is(self, condition: str, knowledge: Knowledge) -> bool:
        """A label of nothing but ignored words, filler and treatments that are `ok` says nothing about the product."""
        taxonomy, book = knowledge.taxonomy, knowledge.rule_book
        return any(
            not taxonomy.is_treatment(ingredient) or book.verdict(ingredient, condition) != Verdict.OK
            for ingredient in self.ingredients(taxonomy)
        )

    def answer(self, condition: str, knowledge: Knowledge) -> Answer:
        """The first that fits."""
        taxonomy = knowledge.taxonomy
        ingredients = self.ingredients(taxonomy)
        verdicts = {knowledge.rule_book.verdict(ingredient, condition) for ingredient in ingredients}
        if Verdict.AVOID in verdicts:
            return Answer.AVOID
        has_gap = None in verdicts or any(taxonomy.is_unnamed(tag) for tag in self.tags)
        if has_gap or not self.says_what_it_is(condition, knowledge) or self.incomplete:
            return Answer.UNKNOWN
        if Verdict.LIMIT in verdicts:
            return Answer.LIMIT
        return Answer.OK


def _once_each(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(in_tag_form, tags)))


def _without(tags: Iterable[str], unwanted: Iterable[str]) -> tuple[str, ...]:
    left_out = set(unwanted)
    return tuple(tag for tag in tags if tag not in left_out)
