"""Checks a draft against the knowledge and the catalog, and fills in what its author need not say."""

import difflib
from dataclasses import replace
from typing import assert_never

from workbench import months
from workbench.deciding import families, on_products
from workbench.deciding.products import Products
from workbench.deciding.requests import Draft
from workbench.errors import UsageError, WorkbenchError
from workbench.knowledge.conditions import likely_condition, which_was_meant
from workbench.knowledge.placing import find_ingredient, name_tag
from workbench.knowledge.rules import most_cautious
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.phrasebook import LANGUAGES
from workbench.language.tags import ANY_LANGUAGE, in_tag_form, plain, split_tag
from workbench.log import kinds
from workbench.log.kinds import Choice, ids_used

_NEAREST = 3


def completed(draft: Draft, knowledge: Knowledge, products: Products) -> Choice:
    """Raises WorkbenchError, with the reason, if it cannot be saved."""
    act = _in_tag_form(draft.act, knowledge.taxonomy)
    _check_ids(act, knowledge.taxonomy)
    match act:
        case kinds.Filling():
            _check_languages(act)
            return act
        case kinds.Alias() | kinds.Addition() | kinds.Ignoring():
            return act
        case kinds.Splitting():
            if set(act.tags) & set(act.parts):
                raise WorkbenchError(f"{act.tags[0]} cannot be a part of itself.")
            return replace(act, parts=tuple(dict.fromkeys(act.parts)))
        case kinds.Deferral():
            if act.until <= months.today().isoformat():
                raise WorkbenchError(
                    f"{act.until} is not in the future, so nothing would be hidden. Choose a later date."
                )
            return act
        case kinds.IngredientVerdict():
            if not draft.new_condition:
                _check_it_is_no_slip(act.condition, knowledge)
            return replace(act, excepted=families.left_out(act, draft.except_suspects, knowledge))
        case kinds.TraceVerdict():
            _check_condition(act.condition, knowledge)
            return act
        case kinds.SettingAside():
            return _with_the_rule_s_verdict(act, knowledge)
        case kinds.ProductCorrection():
            return on_products.correction(act, draft, knowledge, products)
        case kinds.ProductAnswer():
            _check_condition(act.condition, knowledge)
            return on_products.answer(act, draft, knowledge, products)
        case _:
            assert_never(act)


def _in_tag_form(act: Choice, taxonomy: Taxonomy) -> Choice:
    """A word may be typed as a label prints it. The queues and the answers know it only by its tag form."""
    if isinstance(act, kinds.Naming):
        return replace(act, tags=tuple(dict.fromkeys(map(in_tag_form, act.tags))))
    if isinstance(act, kinds.Deferral):
        return replace(act, tags=tuple(tag if tag in taxonomy.entries else in_tag_form(tag) for tag in act.tags))
    return act


def nearest_ids(key: str, taxonomy: Taxonomy) -> list[str]:
    named = find_ingredient(key, taxonomy)
    if named:
        return [named]
    return difflib.get_close_matches(key[:100], taxonomy.entries, n=_NEAREST, cutoff=0.75)


def _check_languages(act: kinds.Filling) -> None:
    for tag in act.tags:
        language, rest = split_tag(tag)
        if language not in (*LANGUAGES, ANY_LANGUAGE) or not plain(rest):
            raise UsageError(
                f"Filler is a word with the prefix of its language, such as en:heirloom, but this is {tag!r}.",
                remedy=f"Words are read in {', '.join(LANGUAGES)}; xx stands for them all.",
            )


def _check_ids(act: Choice, taxonomy: Taxonomy) -> None:
    needed = list(ids_used(act))
    if isinstance(act, kinds.IngredientVerdict):
        needed += act.excepted
    if isinstance(act, (kinds.Alias, kinds.Addition)):
        # The ledger says why a word cannot be its own target.
        needed = [key for key in needed if key != act.tags[0]]
    unknown = [_unknown(key, taxonomy) for key in dict.fromkeys(needed) if key not in taxonomy.entries]
    if unknown:
        raise WorkbenchError(" ".join(unknown))


def _unknown(key: str, taxonomy: Taxonomy) -> str:
    message = f"{key} is an unknown id: it is not in the taxonomy."
    if not taxonomy.entries:
        return f"{message} No taxonomy was given."
    nearest = nearest_ids(key, taxonomy)
    if nearest:
        return f"{message} Did you mean {' or '.join(nearest)}?"
    return message


def _check_it_is_no_slip(condition: str, knowledge: Knowledge) -> None:
    """A verdict for "celiac" would start a second condition, and never reach the people who have chosen "coeliac"."""
    known = knowledge.rule_book.conditions
    if condition in known:
        return
    likely = likely_condition(condition, known)
    if likely:
        raise WorkbenchError(
            f"No rule is about the condition {condition!r}. Did you mean {likely}?",
            remedy="Choose that one, or say that this one is new.",
            command="For that, add --new-condition, or yes in a sheet's column new_condition.",
        )


def _check_condition(condition: str, knowledge: Knowledge) -> None:
    """Only a verdict can start a condition. Here an unknown one is a slip, and the decision would do nothing."""
    known = knowledge.rule_book.conditions
    if condition not in known:
        raise WorkbenchError(f"No rule is about the condition {condition!r}.", remedy=which_was_meant(condition, known))


def _with_the_rule_s_verdict(act: kinds.SettingAside, knowledge: Knowledge) -> kinds.SettingAside:
    name = name_tag(act.rule)
    rule = most_cautious(
        rule
        for rule in knowledge.rule_book.revived.still_unplaced
        if rule.condition == act.condition and name_tag(rule.ingredient) == name
    )
    if rule is None:
        raise WorkbenchError(
            f"No rule on {act.rule} for {act.condition} is waiting to be placed, so none can be set aside."
        )
    return replace(act, rule=name, verdict=rule.verdict)
