"""E-numbers, which are looked up and never guessed: E120 is one digit from E124 and nothing like it."""

import re

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials
from workbench.suggestions.suggestion import Suggestion

_ROLE = (
    r"(?:colou?r|colora|farbstoff|kleurstof|preserv|conserv|konserv|emuls|emulg|stabili|estabili|thicken|epaiss"
    r"|antioxi|antioxy|acidifi|acidula|sweeten|edulcor|agent|regulator|enhancer|humectant)[a-z]*"
)
_CODE = re.compile(
    rf"(?<!vitamin )(?<!vitamine )(?<!vitamina )(?:\b(?:e|ins|sin)(?: no?)? ?|\b{_ROLE} |^(?=\d+[a-f]?(?: [ivx]+)?$))"
    r"(?P<number>[1-9]\d\d|1\d\d\d)(?! (?:g|mg|ml|kg)\b)(?: ?(?P<letter>[a-h])|(?P<late_letter>[j-uwyz]))?"
    r"(?: ?(?P<part>i{1,3}|i[vx]|[vx]i{0,3}))?\b"
)


def suggest(text: str, taxonomy: Taxonomy) -> list[Suggestion]:
    absent = denials.denied(text)
    codes = [code for code in _CODE.finditer(text) if not set(code[0].split()).intersection(absent)]
    # A bare number may be a quantity, and a tag with two numbers is not the same as either.
    trust = 0.5 if len(codes) > 1 or text[:1].isdigit() else 1.0
    found = []
    for code in codes:
        number, letter = code["number"], code["letter"] or code["late_letter"] or ""
        printed = f"{number}{letter}{code['part'] or ''}"
        confidence = 0.95 * trust
        for form in dict.fromkeys((printed, number + letter, number)):
            # Taxonomies write a part as "E450iii" or as "E450(iii)".
            spellings = (form, f"{number}{letter}-{code['part']}") if code["part"] and form == printed else (form,)
            if not (key := next(filter(None, (taxonomy.identify(f"en:e{each}") for each in spellings)), None)):
                continue
            if form != printed:
                found.append(Suggestion(key, "add", confidence * 0.9, f"E{printed} is a form of E{form}"))
            elif len(codes) > 1:
                found.append(Suggestion(key, "add", confidence, f"Names E{form}, but other additives too"))
            else:
                found.append(Suggestion(key, "alias", confidence, f"Carries the additive number E{form}"))
            confidence *= 0.2
    return found
