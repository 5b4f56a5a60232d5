"""One immutable state of knowledge: the ingredients that can be named, and their verdicts."""

from dataclasses import dataclass

from workbench.knowledge import rules, taxonomy_files
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.verdicts import RuleBook
from workbench.settings import Settings


@dataclass(frozen=True, eq=False)
class Knowledge:
    taxonomy: Taxonomy
    rule_book: RuleBook

    @property
    def base(self) -> Taxonomy:
        """The taxonomy as its files give it, with no decision of the log."""
        return self.taxonomy.files

    def verdicts(self, tag: str) -> dict[str, str]:
        """By condition. A tag has the verdicts of the ingredient that names it."""
        return {name: rule.verdict for name, rule in self.rule_book.verdicts(self.taxonomy.identify(tag)).items()}


def load(settings: Settings) -> Knowledge:
    """The taxonomy and the rules, with no decisions."""
    taxonomy = taxonomy_files.load(settings.taxonomy, settings.encoding)
    taxonomy_files.warn_of_problems(taxonomy)
    return Knowledge(taxonomy, RuleBook.of(rules.load(settings.rules, settings.encoding), taxonomy))
