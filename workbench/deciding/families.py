"""Whom a family verdict leaves out, and whom it misses."""

from dataclasses import replace

from workbench.errors import WorkbenchError
from workbench.knowledge.caution import CAUTION, Verdict
from workbench.knowledge.state import Knowledge
from workbench.log.kinds import IngredientVerdict


def left_out(act: IngredientVerdict, except_suspects: bool, knowledge: Knowledge) -> tuple[str, ...]:
    """The members that it names, and its suspects if those are to be left out."""
    if act.scope != "family" or not (act.excepted or except_suspects):
        return ()
    members = knowledge.taxonomy.descendants(act.ingredient)
    strangers = sorted(set(act.excepted) - members)
    if strangers:
        raise WorkbenchError(f"{strangers[0]} is not under {act.ingredient}, so the verdict cannot leave it out.")
    excepted = set(act.excepted)
    if except_suspects:
        excepted.update(suspects_to_leave_out(act, knowledge))
    return tuple(sorted(excepted))


def suspects_to_leave_out(act: IngredientVerdict, knowledge: Knowledge) -> list[str]:
    """Only a `limit` need list them. An `ok` never reaches a suspect, and an `avoid` is the most cautious of all.

    A suspect that an `ok` covers now is not left out, since it would get that `ok` once the suspicion had gone.
    """
    if act.verdict != Verdict.LIMIT:
        return []
    knowledge = knowledge.on([act.when])
    suspects = knowledge.suspects_among(knowledge.taxonomy.descendants(act.ingredient), act.condition)
    return [key for key in suspects if act.condition not in knowledge.rule_book.covering(key)]


def missed(act: IngredientVerdict, after: Knowledge) -> list[str]:
    """The members that stay less cautious than the verdict, by a nearer rule. The broadest come first."""
    if act.scope != "family":
        return []
    taxonomy = after.taxonomy
    members = taxonomy.family(act.ingredient, act.excepted) - {act.ingredient}
    found = [key for key in members if is_missed(act, key, after)]
    return sorted(found, key=lambda key: (len(taxonomy.ancestors(key)), key))


def is_missed(act: IngredientVerdict, member: str, after: Knowledge) -> bool:
    return CAUTION[after.on([act.when]).rule_book.verdict(member, act.condition)] < CAUTION[act.verdict]


def covering(act: IngredientVerdict, member: str, knowledge: Knowledge) -> IngredientVerdict:
    """The same verdict for a member that it misses. It reaches as far as the rule that it replaces, and no further."""
    knowledge = knowledge.on([act.when])
    rule = knowledge.rule_book.verdicts(member).get(act.condition)
    if rule is None or rule.ingredient != member or rule.scope == "self":
        return replace(act, ingredient=member, scope="self", excepted=())
    taxonomy = knowledge.taxonomy
    below = taxonomy.descendants(member)
    outside = below - taxonomy.family(act.ingredient, act.excepted)
    more_cautious = {
        key for key in below if CAUTION[knowledge.rule_book.verdict(key, act.condition)] > CAUTION[act.verdict]
    }
    return replace(act, ingredient=member, excepted=tuple(sorted(outside | more_cautious)))
