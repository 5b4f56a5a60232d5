"""Completes a draft on one product from its label, and from what has been decided on it."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from workbench.answers import concerns
from workbench.answers.label import Label
from workbench.deciding.products import Products
from workbench.deciding.requests import Draft, Kept
from workbench.errors import WorkbenchError
from workbench.knowledge.caution import Answer
from workbench.knowledge.products import Concern, Correction
from workbench.knowledge.state import Knowledge
from workbench.language.tags import in_tag_form
from workbench.log.kinds import NO_CONCERN, OnProduct, ProductAnswer, ProductCorrection
from workbench.notices import some


def answer(act: ProductAnswer, draft: Draft, knowledge: Knowledge, products: Products) -> ProductAnswer:
    """With all that it sets aside. An answer that is given again keeps its reason and its portion."""
    label = _label(act, products)
    for earlier in knowledge.answers_on(label.barcode, act.condition):
        if earlier.answer == act.answer and not draft.afresh:
            if Kept.REASON in draft.keeps and not act.reason:
                act = replace(act, reason=earlier.reason)
            if Kept.PORTION in draft.keeps and not act.portion:
                act = replace(act, portion=earlier.portion)
    seen = tuple(str(each) for each in products.concerns(label, act.condition, knowledge))
    return replace(
        act,
        barcode=label.barcode,
        fingerprint=label.fingerprint,
        was=products.answer(label.barcode, act.condition, knowledge).without_person,
        seen=seen or (NO_CONCERN,),
        spellings=products.spellings(label.barcode),
    )


def mark(concern: Concern) -> str:
    """A few characters that stand for a concern in a sheet's cell."""
    return hashlib.sha256(str(concern).encode()).hexdigest()[:6]


def not_shown(act: ProductAnswer, shown: frozenset[str], knowledge: Knowledge, products: Products) -> str:
    """In words, the concerns that an answer would set aside, though their marks are not among those that were shown."""
    if act.answer == Answer.AVOID:
        return ""
    now = products.concerns(_label(act, products), act.condition, knowledge)
    return concerns.in_words([each for each in now if mark(each) not in shown], knowledge.taxonomy)


def correction(act: ProductCorrection, draft: Draft, knowledge: Knowledge, products: Products) -> ProductCorrection:
    """It adds to the correction that stands on this very label, so that a second one cannot silently drop the first."""
    label = _label(act, products)
    standing = knowledge.corrections_of(label.barcode)
    if not (act.added or act.removed or act.incomplete or standing):
        raise WorkbenchError(
            "Say what is wrong with the product: an ingredient to add or remove, or that it is incomplete."
        )
    earlier = ProductCorrection(label.barcode)
    if not draft.afresh:
        earlier = _cautious_sum(label, [each for each in standing if label.matches(each.fingerprint)])
    if draft.began_from:
        earlier = _without(earlier, _without(draft.began_from, act))
        # A colleague may have put back a tag that this draft only repeats as removed.
        act = replace(act, removed=tuple(tag for tag in act.removed if tag not in draft.began_from.removed))

    added = [key for key in (*earlier.added, *act.added) if key not in act.removed]
    removed = [tag for tag in earlier.removed if tag not in act.added]
    listed = list(dict.fromkeys(map(in_tag_form, (*label.printed, *label.tags))))
    for asked in act.removed:
        stored = [tag for tag in listed if in_tag_form(asked) == tag or asked == knowledge.taxonomy.identify(tag)]
        if not stored and asked not in earlier.added:
            raise WorkbenchError(f"{label.barcode} has no tag {asked}. It has {some(listed, 30) or 'none'}.")
        removed += stored
    return ProductCorrection(
        label.barcode,
        added=tuple(dict.fromkeys(added)),
        removed=tuple(dict.fromkeys(removed)),
        incomplete=act.incomplete or earlier.incomplete,
        fingerprint=label.fingerprint,
        spellings=products.spellings(label.barcode),
    )


def _cautious_sum(label: Label, corrections: Sequence[Correction]) -> ProductCorrection:
    """There is usually one at most. Of several, a tag stays removed only if all remove it."""
    if not corrections:
        return ProductCorrection(label.barcode)
    added = tuple(ingredient for each in corrections for ingredient in each.added)
    removed = tuple(tag for tag in corrections[0].removed if all(tag in each.removed for each in corrections))
    removed = tuple(tag for tag in removed if tag not in added)
    return ProductCorrection(label.barcode, added, removed, any(each.incomplete for each in corrections))


def _without(whole: ProductCorrection, part: ProductCorrection) -> ProductCorrection:
    return replace(
        whole,
        added=tuple(ingredient for ingredient in whole.added if ingredient not in part.added),
        removed=tuple(tag for tag in whole.removed if tag not in part.removed),
        incomplete=whole.incomplete and not part.incomplete,
    )


def _label(act: OnProduct, products: Products) -> Label:
    label = products.label(act.barcode)
    if label is None:
        raise WorkbenchError(f"The catalog has no product {act.barcode}.", remedy="Check the barcode.")
    # A draft may carry the fingerprint of the label that its author read.
    if not label.matches_start(act.fingerprint):
        raise WorkbenchError(f"The label of {act.barcode} has changed since it was shown.", remedy="Read it again.")
    return label
