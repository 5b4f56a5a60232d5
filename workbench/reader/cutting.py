"""Cuts a text into phrases at its punctuation, and a phrase into plain words, keeping the place of each letter."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import cache
from itertools import groupby
from typing import NamedTuple

from workbench.language import phrasebook
from workbench.language.tags import plain


class Punctuation(StrEnum):
    STOP = "."
    COMMA = ","
    COLON = ":"
    # Also a bullet or a dash.
    SEMICOLON = ";"
    LINE = "\n"
    OPEN = "("
    CLOSE = ")"


_BULLETS = "|\t•‣⁃∙·・★☆♦◆→" + "".join(map(chr, [*range(0x25A0, 0x2600), *range(0x2700, 0x27C0)]))
_OTHER_SIGNS: dict[Punctuation, Iterable[str]] = {
    Punctuation.STOP: [*"!?。", "\n\n", "\n\r\n"],
    Punctuation.COMMA: "，、،",
    Punctuation.COLON: "：",
    Punctuation.SEMICOLON: [*_BULLETS, "；", " - ", " – ", " — ", " * ", "--"],
    Punctuation.LINE: ["\u2028", "\u2029", "\x0b", "\x0c", "\x85", "<br>", "<br/>", "<br />", " -\n"],
    Punctuation.OPEN: "[{（【",
    Punctuation.CLOSE: "]}）】",
}
_MARKUP = ("<b>", "</b>", "<strong>", "</strong>", '<span class="allergen">', "</span>")
# A zero-width space. It fills a replacement up to the length of what it replaces, so that no letter moves.
_PAD = "\u200b"
# In a list with commas, a line break only wraps the text, unless a capital starts something new after it.
# Python and polars both run this expression. The line break stands between its two groups.
WRAPPED_LINE = r"(,[^\n.,;]*)\n( *[^A-ZÀ-Þ \n;]| *[A-ZÀ-Þ]{2})"
_ALREADY_PLAIN = re.compile("[a-z0-9 ]*")
_PIECE = re.compile(r"(?P<mark>[.,:;\n()])(?P<printed>[^.,:;\n()]*)")
# The vowel signs of Indian scripts and of Thai tell words apart, as letters do.
_SPELLING_MARK = re.compile("[\u0900-\u0eff]")
# These stand between two things, so "soy & milk" is no soy milk.
_JOINING_SIGNS = "&/+"


class Piece(NamedTuple):
    # The punctuation before it. A text starts as if after a full stop.
    mark: Punctuation
    start: int
    printed: str


def mended(text: str) -> str:
    """The text with one sign for each kind of punctuation, and without an import's damage. It keeps its length."""
    if _ALREADY_PLAIN.fullmatch(text):
        return text
    replaced = _anything_to_mend().sub(lambda found: mends()[found[0]], text)
    return re.sub(WRAPPED_LINE, r"\1 \2", replaced)


def pieces_of(mended_text: str) -> list[Piece]:
    found = _PIECE.finditer(Punctuation.STOP + mended_text)
    return [Piece(Punctuation(each["mark"]), each.start(), each["printed"]) for each in found]


def ends_in_brackets(pieces: Iterable[Piece]) -> bool:
    depth = 0
    for piece in pieces:
        if piece.mark == Punctuation.OPEN:
            depth += 1
        # The bracket of a footnote, "1)", closes nothing.
        if piece.mark == Punctuation.CLOSE and depth > 0:
            depth -= 1
    return depth > 0


@cache
def mends() -> Mapping[str, str]:
    """What is replaced, and by what. The longest come first."""
    table = {sign: mark.value for mark, signs in _OTHER_SIGNS.items() for sign in signs}
    table |= dict.fromkeys(_MARKUP, "")
    # A word that is hyphenated goes on in the next line, but a hyphen that starts a line is a bullet.
    table |= {"-\n": "- ", "-\r\n": "- ", "\u00ad\n": "", "\n-": "\n;"}
    for letter in [*map(chr, range(0xC0, 0x180)), "’"]:
        # UTF-8 that was taken for another encoding: "crÃ¨me".
        table[letter.encode().decode("latin-1")] = letter
        table[letter.encode().decode("cp1252", "replace")] = letter
    for printed in phrasebook.as_written("text.unbroken"):
        for form in (printed, printed.upper(), printed.capitalize()):
            table[f" {form}"] = " " + re.sub("[.,(]", " ", form)
    longest_first = sorted(table, key=len, reverse=True)
    return {found: table[found].ljust(len(found), _PAD) for found in longest_first}


@cache
def _anything_to_mend() -> re.Pattern[str]:
    """Its choices are grouped by their first character, so that few are tried at each place."""
    groups = []
    for first, found in groupby(sorted(mends(), key=lambda each: each[0]), key=lambda each: each[0]):
        rests = "|".join(re.escape(each[1:]) for each in found)
        groups.append(f"{re.escape(first)}(?:{rests})")
    firsts = re.escape("".join({found[0] for found in mends()}))
    return re.compile(f"(?=[{firsts}])(?:{'|'.join(groups)})")


class _PlainCharacters(dict[int, str]):
    """A table for `str.translate`, filled on demand: a letter in lower case without its accent, and else a space."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if character in _JOINING_SIGNS:
            self[code] = " and "
        elif category == "Cf" or (category.startswith("M") and not _SPELLING_MARK.match(character)):
            # It is invisible, as a soft hyphen is, or an accent.
            self[code] = ""
        elif category.startswith("M"):
            self[code] = character
        elif character.isalpha() or character.isdecimal():
            self[code] = plain(character) or " "
        else:
            self[code] = " "
        return self[code]


PLAIN_CHARACTERS = _PlainCharacters()


def plain_words(printed: str) -> str:
    """Its words in lower case and without accents, one space apart."""
    return " ".join(printed.translate(PLAIN_CHARACTERS).split())


def origins(printed: str) -> list[int]:
    """For each character of `plain_words`, the place of the printed character that it comes from."""
    places = []
    after_space = True
    for place, character in enumerate(printed):
        for letter in PLAIN_CHARACTERS[ord(character)]:
            if letter != " " or not after_space:
                places.append(place)
            after_space = letter == " "
    return places
