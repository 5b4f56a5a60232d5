"""E-numbers, which are looked up and never guessed: E120 is one digit from E124 and nothing like it."""

import re
from collections.abc import Iterator
from functools import cache

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials
from workbench.language.phrasebook import expression
from workbench.suggestions.suggestion import Suggestion

_SURE = 0.95
# What is left of that for a bare number, which may be a quantity, and for a tag with two numbers.
_UNSURE = 0.5
# What is left for a broader entry where the printed form has none, and for each entry after the first.
_BROADER, _LATER = 0.9, 0.2
# As in E150d and E450iii. The letters i, v and x are Roman numerals.
_NUMBER = r"(?P<number>[1-9]\d\d|1\d\d\d)"
_LETTER = r"(?: ?(?P<letter>[a-h])|(?P<late_letter>[j-uwyz]))?"
_PART = r"(?: ?(?P<part>i{1,3}|i[vx]|[vx]i{0,3}))?"
_NOTHING_BUT_A_NUMBER = r"^(?=\d+[a-f]?(?: [ivx]+)?$)"


def suggest(text: str, taxonomy: Taxonomy) -> list[Suggestion]:
    absent = set(denials.denied(text))
    codes = [code for code in _code().finditer(text) if not code["vitamin"] and absent.isdisjoint(code[0].split())]
    several = len(codes) > 1
    found = []
    for code in codes:
        confidence = _SURE
        if several or text[:1].isdigit():
            confidence *= _UNSURE
        for printed, form, key in _entries(code, taxonomy):
            if form != printed:
                found.append(Suggestion(key, "add", confidence * _BROADER, f"E{printed} is a form of E{form}"))
            elif several:
                found.append(Suggestion(key, "add", confidence, f"Names E{form}, but other additives too"))
            else:
                found.append(Suggestion(key, "alias", confidence, f"Carries the additive number E{form}"))
            confidence *= _LATER
    return found


def _entries(code: re.Match[str], taxonomy: Taxonomy) -> Iterator[tuple[str, str, str]]:
    """The code as printed, a form of it that the taxonomy has, and that entry: E322i, and then E322."""
    number, part = code["number"], code["part"] or ""
    lettered = number + (code["letter"] or code["late_letter"] or "")
    printed = lettered + part
    for form in dict.fromkeys((printed, lettered, number)):
        key = taxonomy.identify(f"en:e{form}")
        if not key and part and form == printed:
            # Taxonomies write a part as "E450iii" or as "E450(iii)".
            key = taxonomy.identify(f"en:e{lettered}-{part}")
        if key:
            yield printed, form, key


@cache
def _code() -> re.Pattern[str]:
    vitamin = rf"(?P<vitamin>\b{expression('chemistry.vitamin')} )?"
    numbering = rf"\b{expression('chemistry.numbering')}(?: {expression('chemistry.number')})? ?"
    role = rf"\b{expression('chemistry.roles')} "
    no_quantity = rf"(?! {expression('label.units')}\b)"
    opening = f"{vitamin}(?:{numbering}|{role}|{_NOTHING_BUT_A_NUMBER})"
    return re.compile(rf"{opening}{_NUMBER}{no_quantity}{_LETTER}{_PART}\b")
