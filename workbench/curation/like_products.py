"""From one product that is `avoid`, the verdict with a `when` that would settle every product like it.

A milk claims to be lactose-free, and is `avoid` by the rule on dairy. The offer is that dairy is `ok` when
`en:no-lactose`. It is only ever a draft: whether the claim can be trusted is for a curator to say.
"""

from dataclasses import dataclass

from workbench.answers.evidence import evidence_under
from workbench.curation.products import Product
from workbench.knowledge.caution import Answer, Verdict
from workbench.knowledge.state import Knowledge
from workbench.knowledge.when import can_be_a_when


@dataclass(frozen=True)
class LikeProducts:
    # The claim that is doubted, or else the narrowest category; and all the tags that it could depend on.
    when: str
    choices: list[str]
    # The ingredients whose `avoid` would be replaced by an `ok`.
    ruled: list[str]
    # The product's own ingredients that must become `ok`, and those that it claims to be free of, which must not.
    ingredients: list[str]
    denied: list[str]


def offer(product: Product, condition: str, knowledge: Knowledge) -> LikeProducts | None:
    """None if no such verdict would help, or if the product has the very thing that it claims to be free of."""
    # A catalog lists a product's categories from the broadest.
    choices = [tag for tag in dict.fromkeys([*reversed(product.categories), *product.claims]) if can_be_a_when(tag)]
    if product.answers[condition] != Answer.AVOID or not choices:
        return None
    book = knowledge.on([*product.claims, *product.categories]).rule_book
    doubts = [doubt for doubt in product.doubts if doubt.condition == condition]
    held = [tag.ingredient for tag in product.tags if tag.ingredient]
    held += [part for tag in product.tags if tag.state != "traces" for part in tag.parts]
    held += [doubt.ingredient for doubt in doubts if doubt.kind == "declared" and doubt.ingredient]
    avoided = [key for key in dict.fromkeys(held) if book.verdict(key, condition) == Verdict.AVOID]
    denied = [doubt.ingredient for doubt in doubts if doubt.kind == "claim" and doubt.ingredient]
    ruled = list(dict.fromkeys(book.verdicts(key)[condition].ingredient for key in avoided))
    if not ruled or any(key in avoided or key in ruled for key in denied):
        return None

    evidence = evidence_under(knowledge)
    doubted = [
        claim
        for claim in product.claims
        if claim in choices and any(said.ingredient in denied for said in evidence.in_claim(claim))
    ]
    return LikeProducts([*doubted, *choices][0], choices, ruled, avoided, denied)
