"""Words that say something is absent, in nine languages. All texts here are plain."""

import re
from typing import NamedTuple

_BEFORE = (
    r"without|no(?! \d)|not|non|free (?:from|of)|sans|pas d[e]?|exempte?s? d[e]?|ohne|nicht|kein(?:e[mnrs]?)?|frei von"
    r"|sin(?! \d)|libre de|exent[oa] de|senza|priv[oaie] di|zonder|niet|geen|vrij van|sem|nao|isent[oa] de|livre de"
    r"|woln[yae] od|bez|nie|utan|ej|inte|ingen|inget|fri(?:tt|a)? fran|neither|weder|varken|ni(?= \w+ ni )"
    # Not any "zero": Italian flour has a type of that name.
    r"|zero(?= (?:lactos|lattos|glut|sugar|a[cz]ucar|zuccher))"
)
_BETWEEN = (
    r"added|any|contains?|ajoute?s?|aucune?|d|de|di|von|van|zusatz|toegevoegde|toevoeging|aggiunta|adicao|adicion"
    r"|contiene|contem|zawiera|dodatku|tillsatt|tillsats|av"
)
_NEXT = re.compile(rf"\b(?:{_BEFORE})(?: (?:{_BETWEEN}))* (\w+)(?: (?:nor|or|ni|noch|ne|nem|ani|eller) (\w+))?")
_LAST = re.compile(r"\b(\w+?) ?(?:free(?! (?:range|from|of|run|fatty|flow))|frei(?:e[mnrs]?)?|vrije?|fri(?:tt|a)?)\b")
_JOINED = re.compile(r"\bbez(\w{4,})")
# "Not gluten-free" says that gluten may be there.
UNPROMISED = (
    r"(?:not|cannot|can t|pas|non|nicht|no|niet|nao|nie|inte|ej)"
    r"(?: (?:be|is|es|e|jest|it|entirely|completely|\w*g[uw]?aran\w+|certifi\w+))* "
    r"(?:\w+ ?(?:free(?! (?:range|from|of))|frei\w{0,2}|vrije?|fri(?:tt|a)?)|(?:sans|sin|senza|sem) \w+|bezglut\w+)"
)
_UNPROMISED = re.compile(rf"\b{UNPROMISED}\b")
# In Portuguese, "no" means "in the".
_NO_DENIAL = {"pt": "no "}


class Denial(NamedTuple):
    # The whole wording, and the words in it that are said to be absent.
    span: tuple[int, int]
    absent: tuple[tuple[int, int], ...]


def unpromised(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _UNPROMISED.finditer(text)]


def find(text: str, language: str | None = None) -> list[Denial]:
    undone = unpromised(text)
    return [
        Denial(match.span(), tuple(match.span(group) for group in range(1, (match.lastindex or 0) + 1)))
        for pattern in (_LAST, _NEXT, _JOINED)
        for match in pattern.finditer(text)
        if not any(start <= match.start() < end for start, end in undone)
        and not match[0].startswith(_NO_DENIAL.get(language or "", "\0"))
        # Only Swedish writes this "free" apart; elsewhere it is cold or fried.
        and not (pattern is _LAST and re.search(r" fri(?:tt|a)?$", match[0]) and language != "sv")
    ]


def is_wording(word: str) -> bool:
    return re.fullmatch(_BEFORE, word) is not None


def denied(text: str) -> list[str]:
    """The words that the text says are absent: "gluten" in "gluten free oats" and in "avoine sans gluten"."""
    return [text[start:end] for denial in find(text) for start, end in denial.absent]


def without_denials(text: str) -> str:
    """What the text is, leaving out what it is not: "oats" for "gluten free oats"."""
    for start, end in (denial.span for denial in find(text)):
        text = text[:start] + " " * (end - start) + text[end:]
    return " ".join(text.split())
