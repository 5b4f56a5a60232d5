"""What follows from the decisions that were made since the suggester learnt the taxonomy."""

from collections.abc import Iterator

from rapidfuzz import fuzz

from workbench.knowledge.taxonomy import Taxonomy
from workbench.suggestions import lookalikes
from workbench.suggestions.spelling import read_tag
from workbench.suggestions.suggestion import Suggestion

_ALIKE = 88


def suggest(text: str, learnt: Taxonomy, now: Taxonomy) -> Iterator[Suggestion]:
    for tag in sorted(now.differing(learnt)) if now is not learnt else ():
        key, other = now.identify(tag), read_tag(tag)[1]
        if not (key or now.ignores(tag)) or not other:
            continue
        if fuzz.ratio(text, other) >= _ALIKE and not lookalikes.warning(text, other, ()):
            yield Suggestion(
                key, "alias" if key else "ignore", 0.7, f'Nearly the same as "{other}", which was just decided'
            )
        elif key and f" {other} " in f" {text} ":
            share = len(other) / len(text)
            yield Suggestion(key, "add", 0.4 + 0.3 * share, f'It holds "{other}", which was just decided')
