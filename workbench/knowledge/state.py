"""One immutable state of knowledge: the ingredients that can be named, their verdicts, and the suspects."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from workbench.errors import UsageError
from workbench.knowledge import rules, taxonomy_files
from workbench.knowledge.mentions import Mentions
from workbench.knowledge.products import Correction, GivenAnswer
from workbench.knowledge.rules import condition_name
from workbench.knowledge.suspects import Suspects
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.verdicts import RuleBook
from workbench.notices import some
from workbench.settings import Settings

USUAL_TRACE_VERDICT = "limit"


@dataclass(frozen=True, eq=False)
class Knowledge:
    taxonomy: Taxonomy
    rule_book: RuleBook
    mentions: Mentions
    # What people have decided on single products, by the catalog's barcode without its leading zeros.
    # Several for one product, or for one product and condition, are the sides of a conflict.
    corrections: Mapping[str, Sequence[Correction]] = field(default_factory=dict)
    given_answers: Mapping[str, Sequence[GivenAnswer]] = field(default_factory=dict)
    # By condition, where someone has decided it.
    trace_verdicts: Mapping[str, str] = field(default_factory=dict)

    @property
    def base(self) -> Taxonomy:
        """The taxonomy as its files give it, with no decision of the log."""
        return self.taxonomy.files

    def conditions(self, chosen: str | None) -> tuple[str, ...]:
        """The chosen one, or all."""
        known = self.rule_book.conditions
        if chosen and known and condition_name(chosen) not in known:
            raise UsageError(f"No rule is about the condition {chosen!r}. The rules know {some(known, 20)}.")
        return (condition_name(chosen),) if chosen else known

    def verdicts(self, tag: str) -> dict[str, str]:
        """By condition. A tag has the verdicts of the ingredient that names it."""
        return {name: rule.verdict for name, rule in self.rule_book.verdicts(self.taxonomy.identify(tag)).items()}

    def trace_verdict(self, condition: str) -> str:
        """The least that a product gets when it may contain something to avoid."""
        return self.trace_verdicts.get(condition, USUAL_TRACE_VERDICT)

    def cautious(self, ingredients: Iterable[str], condition: str) -> list[str]:
        return self.rule_book.cautious(ingredients, condition)

    def suspicion(self, ingredient: str, condition: str) -> str | None:
        return self._suspects.suspicion(ingredient, condition)

    def tag_suspicion(self, tag: str, condition: str) -> str | None:
        return self._suspects.tag_suspicion(tag, condition)

    def suspects_among(self, ingredients: Iterable[str], condition: str) -> dict[str, str]:
        return {key: reason for key in sorted(ingredients) if (reason := self.suspicion(key, condition))}

    @cached_property
    def _suspects(self) -> Suspects:
        return Suspects(self.taxonomy, self.rule_book, self.mentions)


def load(settings: Settings) -> Knowledge:
    """The taxonomy and the rules, with no decisions."""
    taxonomy = taxonomy_files.load(settings.taxonomy, settings.encoding)
    taxonomy_files.warn_of_problems(taxonomy)
    book = RuleBook.of(rules.load(settings.rules, settings.encoding), taxonomy)
    return Knowledge(taxonomy, book, Mentions(taxonomy))
