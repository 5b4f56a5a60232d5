"""Tells a slip in a condition's name from a new condition."""

import difflib
import re
from collections.abc import Iterable, Sequence

from workbench.knowledge.rules import condition_letters, condition_name
from workbench.notices import some

# "celiac" and "coeliac" are 0.92 alike, and "lactose" and "fructose" 0.67.
_ALIKE = 0.75
_SHORTEST_PART = 4
# These say nothing of which condition is meant, and would make "egg allergy" look like "soy allergy".
_COMMON_WORDS = re.compile(r"\b(?:free|low|no|allergy|intolerance|disease|diet)\b")


def likely_condition(name: str, known: Iterable[str]) -> str | None:
    """The known condition that a name which is not known most likely stands for."""
    likeness = {each: _likeness(name, each) for each in known if each != name}
    best = max(likeness, key=likeness.__getitem__, default=None)
    if best is None or likeness[best] < _ALIKE:
        return None
    return best


def which_was_meant(name: str, known: Sequence[str]) -> str:
    """The end of a message about a condition that is not known."""
    listed = f"The rules know {some(known, 20) or 'none'}."
    likely = likely_condition(condition_name(name), known)
    if likely:
        return f"Did you mean {likely}? {listed}"
    return listed


def _likeness(one: str, other: str) -> float:
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        # "fodmap phase 1" and "fodmap phase 2" differ on purpose.
        return 0
    if condition_letters(one) and condition_letters(one) == condition_letters(other):
        return 1
    shorter, longer = sorted((_telling_letters(one), _telling_letters(other)), key=len)
    if not shorter:
        return 0
    ratio = difflib.SequenceMatcher(None, shorter, longer).ratio()
    if len(shorter) >= _SHORTEST_PART and shorter in longer:
        return max(ratio, _ALIKE)
    return ratio


def _telling_letters(name: str) -> str:
    return condition_letters(_COMMON_WORDS.sub("", name.replace("_", " ")))
