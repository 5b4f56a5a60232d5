"""Why a word or an ingredient with no `limit` or `avoid` may deserve one."""

from collections.abc import Iterable
from dataclasses import dataclass

from workbench.knowledge.mentions import Mentions
from workbench.knowledge.rules import CAUTION, CAUTIOUS
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.verdicts import RuleBook
from workbench.language.tags import plain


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

    def _reason(self, subject: str, condition: str, answered: Iterable[str] = ()) -> str | None:
        mentioned = self.mentions.of(subject, self.taxonomy)
        keys = self.rule_book.cautious(mentioned.keys() - {subject, *answered}, condition)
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
