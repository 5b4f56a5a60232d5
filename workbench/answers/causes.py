"""Why a product has its answer. `product`, the desk and the app's lookup all give these causes.

A cassoulet holds wheat flour and a word that we do not know, and may contain barley. For coeliacs it is `avoid`, and
its causes are the wheat flour and then the trace of barley. The unknown word is no cause, since it changes nothing.
`bulk/causes.py` says the same for many products at once.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from workbench.answers.answer import Judgement
from workbench.answers.contents import Contents
from workbench.knowledge.caution import ANSWER_CAUTION, CAUTIOUS, Answer
from workbench.knowledge.portions import condensed_among
from workbench.knowledge.products import GivenAnswer
from workbench.knowledge.state import Knowledge
from workbench.language.tags import words

MOST_CAUSES = 5


class CauseKind(StrEnum):
    """Of two causes that would each give the same answer, the one of the earlier kind weighs more."""

    PERSON = "person"
    INGREDIENT = "ingredient"
    DECLARED = "declared"
    TRACE = "trace"
    TEXT = "text"
    IMPLIED = "implied"
    CHANGED = "changed"
    INCOMPLETE = "incomplete"
    CUT = "cut"
    UNREAD = "unread"
    UNNAMED = "unnamed"
    UNSCORED = "unscored"
    PORTION = "portion"

    __repr__ = str.__repr__


KIND_ORDER = {kind: place for place, kind in enumerate(CauseKind)}


@dataclass(frozen=True)
class Cause:
    kind: CauseKind
    # What the app can show: an ingredient's name, the word that we do not know, or a few words on the whole label.
    name: str
    ingredient: str | None = None
    reason: str | None = None
    portion: str | None = None


NO_LABEL = Cause(CauseKind.INCOMPLETE, "no ingredient list")
INCOMPLETE = Cause(CauseKind.INCOMPLETE, "an incomplete ingredient list")
CHANGED = Cause(CauseKind.CHANGED, "a label that is new or has changed")
CUT = Cause(CauseKind.CUT, "an ingredient list that breaks off")
UNREAD = Cause(CauseKind.UNREAD, "a label that we could not read")
OF_THE_WHOLE_LABEL = {cause.kind: cause for cause in (CHANGED, CUT, UNREAD)}

# A cause, and the answer that it would give by itself.
Weighed = tuple[Cause, Answer]


def causes_of(judgement: Judgement, condition: str, knowledge: Knowledge) -> list[Cause]:
    """The weightiest first. Among equals, the tags keep the label's order, and the others go by id."""
    if judgement.given:
        return _of_a_person(judgement.given, judgement.contents, knowledge)
    if judgement.answer == Answer.OK:
        return _portions(judgement.contents, condition, knowledge)[:MOST_CAUSES]

    found = [*_in_the_tags(judgement.contents, condition, knowledge), *_on_the_label(judgement, condition, knowledge)]
    if judgement.answer != Answer.UNKNOWN:
        found = [(cause, alone) for cause, alone in found if alone != Answer.UNKNOWN]
    if not any(alone == judgement.answer for _, alone in found):
        # A person's cautious answer still holds, though the label or our knowledge of it has changed since.
        found.append((CHANGED, judgement.answer))
    found.sort(key=lambda each: (-ANSWER_CAUTION[each[1]], KIND_ORDER[each[0].kind]))

    # An ingredient that is both contained and a trace is given once.
    distinct: dict[Cause | str, Cause] = {}
    for cause, _ in found:
        distinct.setdefault(cause.ingredient or cause, cause)
    taxonomy = knowledge.taxonomy
    condensed = {
        key for tag in judgement.contents.tags for key in condensed_among(taxonomy.ingredients_of(tag), taxonomy)
    }
    weightiest = list(distinct.values())[:MOST_CAUSES]
    return [replace(cause, portion=None) if cause.ingredient in condensed else cause for cause in weightiest]


def about(kind: CauseKind, ingredient: str, condition: str, knowledge: Knowledge) -> Cause:
    """A cause that is an ingredient, with the reason and the portion of its verdict."""
    name = knowledge.taxonomy.label(ingredient)
    rule = knowledge.rule_book.verdicts(ingredient).get(condition)
    if rule is None:
        return Cause(kind, name, ingredient)
    return Cause(kind, name, ingredient, rule.reason or None, rule.portion or None)


def unnamed(tag: str) -> Cause:
    return Cause(CauseKind.UNNAMED, words(tag))


def _of_a_person(given: GivenAnswer, contents: Contents, knowledge: Knowledge) -> list[Cause]:
    kind = CauseKind.PERSON
    if given.answer == Answer.OK:
        if not given.portion:
            return _portions(contents, given.condition, knowledge)[:MOST_CAUSES]
        kind = CauseKind.PORTION
    name = "a curator has read the label" if kind == CauseKind.PERSON else "this product"
    return [Cause(kind, name, None, given.reason or None, given.portion or None)]


def _portions(contents: Contents, condition: str, knowledge: Knowledge) -> list[Cause]:
    as_they_are = []
    for tag in contents.tags:
        parts = knowledge.taxonomy.ingredients_of(tag)
        condensed = condensed_among(parts, knowledge.taxonomy)
        as_they_are += [part for part in parts if part not in condensed]
    ingredients = dict.fromkeys([*as_they_are, *contents.added])
    found = [about(CauseKind.PORTION, ingredient, condition, knowledge) for ingredient in ingredients]
    return [cause for cause in found if cause.portion]


def _in_the_tags(contents: Contents, condition: str, knowledge: Knowledge) -> Iterator[Weighed]:
    ingredients = contents.ingredients(knowledge.taxonomy)
    unnamed_tags = [tag for tag in contents.tags if knowledge.taxonomy.is_unnamed(tag)]
    for ingredient in ingredients:
        verdict = knowledge.rule_book.verdict(ingredient, condition)
        if verdict is None:
            yield about(CauseKind.UNSCORED, ingredient, condition, knowledge), Answer.UNKNOWN
        elif verdict in CAUTIOUS:
            yield about(CauseKind.INGREDIENT, ingredient, condition, knowledge), Answer(verdict)
    for tag in unnamed_tags:
        yield unnamed(tag), Answer.UNKNOWN
    if contents.incomplete:
        yield INCOMPLETE, Answer.UNKNOWN
    elif not contents.says_what_it_is(condition, knowledge) and not unnamed_tags:
        yield NO_LABEL, Answer.UNKNOWN


def _on_the_label(judgement: Judgement, condition: str, knowledge: Knowledge) -> Iterator[Weighed]:
    for doubt in sorted([*judgement.doubts, *judgement.confirmed], key=lambda doubt: doubt.ingredient or ""):
        # A claim never changes an answer.
        if doubt.kind == "claim":
            continue
        kind = CauseKind(doubt.kind)
        if kind in OF_THE_WHOLE_LABEL:
            yield OF_THE_WHOLE_LABEL[kind], Answer.UNKNOWN
        elif doubt.ingredient:
            yield about(kind, doubt.ingredient, condition, knowledge), doubt.at_least
    trace_verdict = Answer(knowledge.trace_verdict(condition))
    if trace_verdict != Answer.OK:
        for ingredient in sorted(judgement.avoided_traces):
            yield about(CauseKind.TRACE, ingredient, condition, knowledge), trace_verdict
