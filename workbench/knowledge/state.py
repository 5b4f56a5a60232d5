"""One immutable state of knowledge: the ingredients that can be named, their verdicts, and the suspects."""

from collections.abc import Iterable
from dataclasses import dataclass

from workbench.errors import UsageError
from workbench.knowledge import rules, taxonomy_files
from workbench.knowledge.mentions import Mentions
from workbench.knowledge.rules import CAUTION, CAUTIOUS, condition_name
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.verdicts import RuleBook
from workbench.notices import some
from workbench.settings import Settings
from workbench.tags import plain


@dataclass(frozen=True, eq=False)
class Knowledge:
    taxonomy: Taxonomy
    rule_book: RuleBook
    mentions: Mentions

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

    def cautious(self, ingredients: Iterable[str], condition: str) -> list[str]:
        """Those that are `limit` or `avoid`: the most cautious first, then the broadest."""
        found = {key: self.rule_book.verdict(key, condition) for key in ingredients if key in self.taxonomy.entries}
        keys = (key for key, verdict in found.items() if verdict in CAUTIOUS)
        return sorted(keys, key=lambda key: (-CAUTION[found[key]], len(self.taxonomy.ancestors(key)), key))

    def suspicion(self, ingredient: str, condition: str) -> str | None:
        """Why an ingredient is a suspect, if it is one."""
        book = self.rule_book
        if book.verdict(ingredient, condition) in CAUTIOUS or book.has_own(ingredient, condition):
            return None
        return self._reason(ingredient, condition)

    def tag_suspicion(self, tag: str, condition: str) -> str | None:
        """The same for a tag. A curator's alias stays a suspect for what its ingredient's own names do not mention."""
        key = self.taxonomy.identify(tag)
        if key and (key == tag or tag not in self.taxonomy.decided):
            return self.suspicion(key, condition)
        if self.rule_book.verdict(key, condition) in CAUTIOUS:
            return None
        judged = key and self.rule_book.has_own(key, condition)
        return self._reason(tag, condition, self.mentions.of(key, self.taxonomy) if key and judged else ())

    def suspects_among(self, ingredients: Iterable[str], condition: str) -> dict[str, str]:
        return {key: reason for key in sorted(ingredients) if (reason := self.suspicion(key, condition))}

    def _reason(self, subject: str, condition: str, answered: Iterable[str] = ()) -> str | None:
        mentioned = self.mentions.of(subject, self.taxonomy)
        keys = self.cautious(mentioned.keys() - {subject, *answered}, condition)
        if not keys:
            return None
        shown = plain(self.taxonomy.label(subject))

        def strength(key: str) -> tuple[int, bool, bool]:
            """A far-fetched reason invites a curator to dismiss a true suspect, so the plainest is given."""
            name, part = mentioned[key]
            return CAUTION[self.rule_book.verdict(key, condition)], name == shown, f" {part} " in f" {name} "

        key = max(keys, key=strength)
        (name, part), label = mentioned[key], self.taxonomy.label(key)
        through = "" if part == label.lower() else f' ("{part}")'
        return f'"{name}" mentions {label}{through}, which is {self.rule_book.verdict(key, condition)}'


def load(settings: Settings) -> Knowledge:
    """The taxonomy and the rules, with no decisions."""
    taxonomy = taxonomy_files.load(settings.taxonomy, settings.encoding)
    taxonomy_files.warn_of_problems(taxonomy)
    book = RuleBook.of(rules.load(settings.rules, settings.encoding), taxonomy)
    return Knowledge(taxonomy, book, Mentions(taxonomy))
