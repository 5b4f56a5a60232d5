"""What a label's text says: which ingredients it names, which it declares, and of which it only warns.

This knows nothing of verdicts. `bulk/texts.py` does the same for many labels at once.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from workbench.answers.names import NO_LANGUAGE, Name
from workbench.answers.phrases import Phrase, PhraseReader, Role, plain_phrase, word_spans

Span = tuple[int, int]

OPENING_BRACKETS = "([{"
CLOSING_BRACKETS = ")]}"
FULL_STOPS = ".!?"
MARKS = OPENING_BRACKETS + CLOSING_BRACKETS + FULL_STOPS + ",;:•|"
# Some labels put dashes for commas, and an empty line for a full stop. Each mark is as long as what it replaces.
LIKE_MARKS = {" - ": " , ", " – ": " , ", " — ": " , ", "\n\n": ". ", "\n\r\n": ".  "}
_LIKE_A_MARK = re.compile("|".join(LIKE_MARKS))
_PHRASE = re.compile(rf"(?P<words>[^{re.escape(MARKS)}]*)(?P<mark>.?)", re.DOTALL)


class Said(NamedTuple):
    ingredient: str
    role: Role
    # The characters of the text that name it.
    span: Span


class _Piece(NamedTuple):
    start: int
    printed: str
    phrase: Phrase
    # The punctuation after it, which is empty at the end of the text.
    mark: str


def read_text(text: str, reader: PhraseReader) -> list[Said]:
    """Every name that is not denied, in the order of the text."""
    marked = _LIKE_A_MARK.sub(lambda match: LIKE_MARKS[match[0]], text)
    pieces = [
        _Piece(match.start(), match["words"], reader.read(plain_phrase(match["words"])), match["mark"])
        for match in _PHRASE.finditer(marked)
    ]
    languages = NO_LANGUAGE
    for piece in pieces:
        languages |= piece.phrase.proves
    said = []
    for piece, role_so_far in _with_roles(pieces):
        spans = [(piece.start + start, piece.start + end) for start, end in word_spans(piece.printed)]
        for name, own_role in piece.phrase.names:
            role = role_so_far if own_role is None else own_role
            if role != Role.ABSENT and not _is_false_friend(name, languages):
                meant = [name.ingredient]
                if role != Role.INGREDIENT:
                    meant += reader.also_meant.get(name.ingredient, ())
                (start, _), (_, end) = spans[name.start], spans[name.end - 1]
                said += [Said(ingredient, role, (start, end)) for ingredient in meant]
    return sorted(said, key=lambda each: (each.span, each.ingredient))


def _with_roles(pieces: list[_Piece]) -> Iterator[tuple[_Piece, Role]]:
    """Wording such as "may contain" holds to the end of its sentence, or of the brackets that it stands in."""
    role, depth, depth_of_wording, mark_before = Role.INGREDIENT, 0, 0, "."
    for piece in pieces:
        if role == Role.ABSENT and not piece.phrase.only_names:
            role = Role.INGREDIENT
        in_brackets = _is_among(mark_before, OPENING_BRACKETS) and _is_among(piece.mark, CLOSING_BRACKETS)
        if role == Role.INGREDIENT and piece.phrase.lone and in_brackets:
            yield piece, Role.DECLARED
        else:
            yield piece, role

        if piece.phrase.opens is not None:
            role, depth_of_wording = piece.phrase.opens, depth
            # In "oats, free from gluten, milk" the milk is there.
            if role == Role.ABSENT and not _is_among(mark_before, FULL_STOPS):
                role = Role.INGREDIENT
        if _is_among(piece.mark, OPENING_BRACKETS):
            depth += 1
        if _is_among(piece.mark, CLOSING_BRACKETS):
            depth -= 1
        if _is_among(piece.mark, FULL_STOPS) or depth < depth_of_wording:
            role = Role.INGREDIENT
        mark_before = piece.mark


def _is_among(mark: str, marks: str) -> bool:
    return mark != "" and mark in marks


def _is_false_friend(name: Name, languages: int) -> bool:
    """On a label that proves to be English and not Dutch, "room" is no cream."""
    return not name.languages & languages and bool(name.rivals & languages)
