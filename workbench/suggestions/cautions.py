"""With rules: where a suggestion would lose something cautious that the word has, or bring in what it denies."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.knowledge.caution import CAUTION, CAUTIOUS
from workbench.knowledge.mentions import WordMentions
from workbench.knowledge.state import Knowledge
from workbench.notices import some
from workbench.suggestions.suggestion import Suggestion, at_most

# Another place is worth a warning from this confidence, and this share of the warned one's.
_RIVAL, _RIVAL_SHARE = 0.012, 0.04
# A suggestion that has a warning is never shown as sure.
_WARNED = 0.6


class _Warning(NamedTuple):
    """A sentence that is the same for several conditions, whose names go between its halves."""

    opening: str
    closing: str


def warned(found: Sequence[Suggestion], reading: WordMentions, knowledge: Knowledge) -> list[Suggestion]:
    result = []
    for place, each in enumerate(found):
        # Whoever reads past the first suggestion sees the rivals for themselves.
        rivals = found[1:] if place == 0 else []
        conditions: dict[_Warning, list[str]] = {}
        for condition in knowledge.rule_book.conditions:
            if warning := _warning(each, condition, reading, rivals, knowledge):
                conditions.setdefault(warning, []).append(condition)
        warnings = tuple(f"{opening} for {some(names)}{closing}" for (opening, closing), names in conditions.items())
        result.append(replace(each, warnings=warnings))
    if result and result[0].warnings:
        return at_most(result, _WARNED)
    return result


def led_by_most_cautious(suggestion: Suggestion, knowledge: Knowledge) -> Suggestion:
    """A split gets its most cautious part as its id, which is all that a program that knows no splits will read."""
    if not suggestion.parts:
        return suggestion
    book = knowledge.rule_book

    def caution(part: str) -> list[int]:
        return sorted((CAUTION[book.verdict(part, condition)] for condition in book.conditions), reverse=True)

    return replace(suggestion, id=max(suggestion.parts, key=caution))


def _warning(
    each: Suggestion, condition: str, reading: WordMentions, rivals: Sequence[Suggestion], knowledge: Knowledge
) -> _Warning | None:
    book, label = knowledge.rule_book, knowledge.taxonomy.label
    places = each.parts or (each.id,)
    own = max((book.verdict(key, condition) for key in places), key=CAUTION.__getitem__)
    mentioned = book.cautious(reading.mentioned, condition)
    denied = book.cautious(reading.denied, condition)

    if mentioned:
        verdict = book.verdict(mentioned[0], condition)
        if CAUTION[verdict] > CAUTION[own]:
            return _Warning(f"The word mentions {label(mentioned[0])}, which is {verdict}", _loss(each, knowledge))
    if each.id is None:
        return None
    if denied and not mentioned and own in CAUTIOUS:
        return _Warning(f"The word denies {label(denied[0])}, but {label(each.id)} is {own}", ".")
    if denied or own in CAUTIOUS:
        return None
    for rival in rivals:
        verdict = book.verdict(rival.id, condition)
        if rival.id and verdict in CAUTIOUS and rival.confidence >= max(_RIVAL, _RIVAL_SHARE * each.confidence):
            return _Warning(f"It may instead be {label(rival.id)}, which is {verdict}", _loss(each, knowledge))
    return None


def _loss(each: Suggestion, knowledge: Knowledge) -> str:
    if each.id is None:
        return "; ignoring it would lose that."
    if each.parts:
        return "; none of these parts is."
    return f"; {knowledge.taxonomy.label(each.id)} is not."
