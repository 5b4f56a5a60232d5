"""How far wording reaches beyond its own phrase.

May contain nuts, milk and soya. Salt.      The warning ends with its sentence,
Chocolate (may contain milk), wheat flour   or with the brackets that it stands in,
May contain nuts ⏎ Wheat flour, sugar       or with its line, if it is complete there.
"""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.reader.cutting import Punctuation
from workbench.reader.wording import WordingScope

_STARTS_A_SENTENCE = (Punctuation.STOP, Punctuation.LINE)
_BREAKS = (Punctuation.LINE, Punctuation.SEMICOLON)
# The names in these scopes count for nothing, so they reach no further than is certain.
_HIDING = (WordingScope.DENIAL, WordingScope.ADVICE)


class PhraseShape(NamedTuple):
    """All that a scope depends on in one phrase."""

    # The scope that its last wording opens, if any.
    opens: WordingScope | None
    is_empty: bool
    # Whether it has nothing but names and joining words, after any wording.
    only_names: bool
    # Whether it needs more: it ends in its wording, or in a joining word.
    hangs: bool
    # Whether it ends in the verb that closes a warning, as in "kann Milch enthalten".
    closes: bool


def scopes(phrases: Sequence[tuple[Punctuation, PhraseShape]]) -> list[WordingScope]:
    """For each phrase, given with the mark before it, the scope in which it starts."""
    found = [WordingScope.RECIPE] * len(phrases)
    for place, (mark, shape) in enumerate(phrases):
        if shape.opens is None or shape.opens == WordingScope.RECIPE:
            continue
        reached = _reached(phrases, place)
        if shape.opens in _HIDING and not (mark in _STARTS_A_SENTENCE and _is_a_list(phrases, reached)):
            # In "oats, free from gluten, milk" the milk is there.
            continue
        scope = shape.opens
        is_heading = shape.hangs and len(reached) > 0 and phrases[reached.start][0] == Punctuation.COLON
        if scope == WordingScope.DECLARATION and is_heading and mark in _STARTS_A_SENTENCE:
            scope = WordingScope.ALLERGEN_LIST
        for later in reached:
            found[later] = scope
    return found


def _reached(phrases: Sequence[tuple[Punctuation, PhraseShape]], opening: int) -> range:
    """The phrases that start in the scope of one phrase's wording. The last may have wording of its own."""
    _, last = phrases[opening]
    depth = 0
    hangs = last.hangs
    # After "May contain:" and a line break or a bullet, each item may have a line or a bullet of its own.
    has_items, has_commas = False, False
    place = opening + 1
    while place < len(phrases) and not last.closes:
        mark, shape = phrases[place]
        if mark == Punctuation.OPEN:
            depth += 1
        elif mark == Punctuation.CLOSE:
            depth -= 1
        elif mark == Punctuation.COMMA:
            hangs, has_commas = True, True
        elif mark == Punctuation.COLON and hangs:
            has_items = True
        if mark == Punctuation.STOP or depth < 0:
            break
        if mark in _BREAKS and not hangs and not (has_items and not has_commas and _is_an_item(phrases, place)):
            break
        place += 1
        if shape.opens is not None:
            break
        if not shape.is_empty:
            last, hangs = shape, shape.hangs
    return range(opening + 1, place)


def _is_an_item(phrases: Sequence[tuple[Punctuation, PhraseShape]], place: int) -> bool:
    """Whether a phrase is names alone, and no start of a list with commas or of something with a heading."""
    _, shape = phrases[place]
    next_mark = phrases[place + 1][0] if place + 1 < len(phrases) else Punctuation.STOP
    return shape.only_names and next_mark not in (Punctuation.COMMA, Punctuation.COLON)


def _is_a_list(phrases: Sequence[tuple[Punctuation, PhraseShape]], reached: range) -> bool:
    """Whether these phrases are names with commas between them, and so no recipe that has lost its full stop."""
    _, before = phrases[reached.start - 1]
    for place in reached:
        mark, shape = phrases[place]
        is_heading = mark == Punctuation.COLON and before.hangs
        if shape.opens is not None:
            return True
        if not shape.only_names or not (mark == Punctuation.COMMA or is_heading):
            return False
        before = shape
    return True
