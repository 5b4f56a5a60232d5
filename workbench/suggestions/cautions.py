"""With rules: where a suggestion would lose something cautious that the word has, or bring in what it denies."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.knowledge.mentions import Reading
from workbench.knowledge.rules import CAUTION, CAUTIOUS
from workbench.knowledge.state import Knowledge
from workbench.notices import some
from workbench.suggestions.suggestion import Suggestion

# Another place is worth a warning from this confidence, and this share of the warned one's.
_RIVAL, _RIVAL_SHARE = 0.012, 0.04
# A suggestion that has a warning is never shown as sure.
_WARNED = 0.6


def warned(found: Sequence[Suggestion], reading: Reading, knowledge: Knowledge) -> list[Suggestion]:
    said, denied, rivals = {}, {}, {}
    for name in knowledge.rule_book.conditions:
        said[name], denied[name] = (knowledge.cautious(keys, name)[:1] for keys in reading)
        rivals[name] = [each for each in found if knowledge.rule_book.verdict(each.id, name) in CAUTIOUS][:1]
    result: list[Suggestion] = []
    for each in found:
        sentences: dict[str, list[str]] = {}
        for name in said:
            # Whoever reads past the first suggestion sees the rival for themselves.
            if sentence := _warning(each, name, said[name], denied[name], rivals[name] * (not result), knowledge):
                sentences.setdefault(sentence, []).append(name)
        warnings = tuple(sentence.replace("\0", some(names)) for sentence, names in sentences.items())
        result.append(replace(each, warnings=warnings))
    if result and result[0].warnings and (share := _WARNED / result[0].confidence) < 1:
        return [replace(each, confidence=round(each.confidence * share, 4)) for each in result]
    return result


def _warning(
    each: Suggestion,
    condition: str,
    said: Sequence[str],
    denied: Sequence[str],
    rivals: Sequence[Suggestion],
    knowledge: Knowledge,
) -> str | None:
    """With a NUL where the conditions go."""
    book, label = knowledge.rule_book, knowledge.taxonomy.label
    own = book.verdict(each.id, condition)
    loss = f"{label(each.id)} is not" if each.id else "ignoring it would lose that"
    for key in said:
        if CAUTION[verdict := book.verdict(key, condition)] > CAUTION[own]:
            return f"The word mentions {label(key)}, which is {verdict} for \0; {loss}."
    if denied and not said and each.id and own in CAUTIOUS:
        return f"The word denies {label(denied[0])}, but {label(each.id)} is {own} for \0."
    for rival in rivals if each.id and own not in CAUTIOUS and not denied else ():
        if rival.id and rival.confidence >= max(_RIVAL, _RIVAL_SHARE * each.confidence):
            return f"It may instead be {label(rival.id)}, which is {book.verdict(rival.id, condition)} for \0; {loss}."
    return None
