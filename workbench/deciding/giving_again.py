"""A verdict that replaces another keeps whatever its author did not speak of.

Almonds are `limit` for "GOS", with the portion "10 nuts". A curator gives `limit` again, with a newer source. The
reason and the portion stay. Had the curator given `avoid`, both would have gone, since they were about a `limit`.
"""

from dataclasses import replace

from workbench.deciding.requests import Draft, Kept
from workbench.knowledge.rules import Rule
from workbench.knowledge.synonyms import offer_for
from workbench.knowledge.when import for_products
from workbench.log.kinds import IngredientVerdict
from workbench.log.ledger import Ledger
from workbench.log.subjects import subjects_of
from workbench.notices import some


def with_what_is_kept(draft: Draft, ledger: Ledger) -> Draft:
    act = draft.act
    if not isinstance(act, IngredientVerdict):
        return draft
    source = draft.source
    earlier = _rule_now(act, ledger)
    if earlier and earlier.verdict == act.verdict:
        if Kept.REASON in draft.keeps and not act.reason:
            act = replace(act, reason=earlier.reason)
        if Kept.PORTION in draft.keeps and not act.portion:
            act = replace(act, portion=earlier.portion)
        if Kept.SOURCE in draft.keeps and not source:
            source = earlier.source
        # Adding a portion must not widen an `ok` on one ingredient to its whole family.
        if Kept.SCOPE in draft.keeps and earlier.scope == "self" and not act.excepted:
            act = replace(act, scope="self")
    if Kept.EXCEPTIONS in draft.keeps and act.scope == "family" and not act.excepted:
        act = replace(act, excepted=exceptions_now(act, ledger))
    return replace(draft, act=act, source=source)


def remarks(act: IngredientVerdict, source: str, ledger: Ledger) -> list[str]:
    """What a completed verdict drops of the one that it replaces, and whom it still leaves out."""
    taxonomy = ledger.knowledge.taxonomy
    subject = f"{taxonomy.label(act.ingredient)} for {for_products(act.condition, act.when)}"
    found = []
    earlier = _rule_now(act, ledger)
    if earlier:
        texts = [("reason", earlier.reason, act.reason), ("portion", earlier.portion, act.portion)]
        texts.append(("source", earlier.source, source))
        dropped = [f"the {part} “{was}”" for part, was, now in texts if was and not now]
        if dropped:
            found.append(
                f"The new verdict on {subject} drops {' and '.join(dropped)} of the earlier {earlier.verdict}."
            )
    left_out = exceptions_now(act, ledger)
    still = [taxonomy.label(key) for key in left_out if key in act.excepted]
    no_longer = [taxonomy.label(key) for key in left_out if key not in act.excepted]
    if still:
        found.append(f"The verdict on {subject} still leaves out {some(still)}.")
    if no_longer and act.scope == "family":
        found.append(f"The verdict on {subject} no longer leaves out {some(no_longer)}.")
    return found


def exceptions_now(act: IngredientVerdict, ledger: Ledger) -> tuple[str, ...]:
    """The members that the standing verdict leaves out. In a conflict, those that either side leaves out."""
    [subject] = subjects_of(act, lambda key: key)
    left_out: set[str] = set()
    for record in ledger.standing(subject):
        assert isinstance(record.act, IngredientVerdict)
        left_out.update(ledger.current_id(key, record) for key in record.act.excepted)
    if not left_out:
        return ()
    return tuple(sorted(left_out & ledger.knowledge.taxonomy.descendants(act.ingredient)))


def _rule_now(act: IngredientVerdict, ledger: Ledger) -> Rule | None:
    """It may be a decision, a row of a rules file, or inherited. Of two sides of a conflict, the one said again."""
    book = ledger.knowledge.rule_book
    for side in book.own_rules(act.ingredient, act.condition, act.when).sides(act.ingredient):
        for rule in side:
            if (rule.verdict, rule.when) == (act.verdict, act.when):
                return rule
    offer = offer_for(book, act.ingredient, act.condition)
    if offer and not act.when and offer.rule.verdict == act.verdict:
        # The curator agrees with a list that names the ingredient as a synonym.
        return offer.rule
    holding = book.on([act.when]).verdicts(act.ingredient).get(act.condition)
    # A verdict with a `when` stands beside the plain one, and takes nothing from it.
    return holding if holding and holding.when == act.when else None
