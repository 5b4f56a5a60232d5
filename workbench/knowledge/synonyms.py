"""The entries that a rule list's synonyms name, and that lack the list's verdict.

A list may say "Apple: avoid", with the synonyms "cider, apple sauce, toffee". Cider is made of apples, and toffee is
not. So a synonym never gives a verdict by itself: a curator is shown the entry, and decides.
"""

from dataclasses import dataclass

from workbench.knowledge.caution import CAUTION, CAUTIOUS, Verdict
from workbench.knowledge.rules import Rule
from workbench.knowledge.verdicts import RuleBook


@dataclass(frozen=True)
class SynonymOffer:
    ingredient: str
    # The rule, and which of its synonyms names the ingredient.
    rule: Rule
    synonym: str
    # The ingredient's verdict now, for the rule's condition.
    now: Verdict | None

    @property
    def why(self) -> str:
        rule = self.rule
        return f"“{self.synonym}” is a synonym of “{rule.ingredient}”, which is {rule.verdict} ({rule.origin})."


def synonym_offers(book: RuleBook) -> list[SynonymOffer]:
    """The most cautious first, and of those, the entries that are `ok` now, since only they can make someone ill."""
    offers = [offer_for(book, *place) for place in sorted(book.files.named_by_synonyms)]
    found = [offer for offer in offers if offer]
    return sorted(found, key=lambda offer: (offer.rule.verdict not in CAUTIOUS, CAUTION[offer.now]))


def offer_for(book: RuleBook, ingredient: str, condition: str) -> SynonymOffer | None:
    naming = book.files.named_by_synonyms.get((ingredient, condition))
    if not naming:
        return None
    rule, synonym = max(naming, key=lambda each: CAUTION[each[0].verdict])
    own = book.own_rules(ingredient, condition)
    if own.given or any(each.decided or each.file == rule.file for each in own.filed):
        # A curator has judged this very entry, or the list has a row of its own for it.
        return None
    now = book.verdict(ingredient, condition)
    if now is not None and CAUTION[now] >= CAUTION[rule.verdict]:
        return None
    return SynonymOffer(ingredient, rule, synonym, now)
