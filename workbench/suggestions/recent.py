"""What follows from the decisions that were made since the suggester learnt the taxonomy."""

from rapidfuzz import fuzz

from workbench.knowledge.taxonomy import Taxonomy
from workbench.suggestions import lookalikes
from workbench.suggestions.spelling import read_tag
from workbench.suggestions.suggestion import Suggestion

# Out of 100.
_ALIKE = 88
# For a text that is nearly a decided word. One that holds such a word gets from the least to this, by its share.
_MOST, _LEAST = 0.7, 0.4


def suggest(text: str, learnt: Taxonomy, now: Taxonomy) -> list[Suggestion]:
    if now is learnt:
        return []
    found = (_by_decision(text, tag, now) for tag in sorted(now.differing(learnt)))
    return [each for each in found if each]


def _by_decision(text: str, tag: str, taxonomy: Taxonomy) -> Suggestion | None:
    _, decided = read_tag(tag)
    if not decided:
        return None
    key = taxonomy.identify(tag)
    if fuzz.ratio(text, decided) >= _ALIKE and not lookalikes.warning(text, decided, ()):
        reason = f'Nearly the same as "{decided}", which was just decided'
        if key:
            return Suggestion(key, "alias", _MOST, reason)
        if split := taxonomy.splits.get(tag):
            return Suggestion(split.parts[0], "split", _MOST, reason, parts=split.parts, traces=split.traces)
        if taxonomy.ignores(tag):
            return Suggestion(None, "ignore", _MOST, reason)
    elif key and f" {decided} " in f" {text} ":
        confidence = _LEAST + (_MOST - _LEAST) * len(decided) / len(text)
        return Suggestion(key, "add", confidence, f'It holds "{decided}", which was just decided')
    return None
