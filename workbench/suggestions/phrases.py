"""Takes a plain text apart into what may be an ingredient, and label wording that is none."""

import re
from dataclasses import dataclass
from functools import cache

from workbench.language import denials, phrasebook
from workbench.language.phrasebook import pattern


@dataclass(frozen=True)
class Parsed:
    # The words that may name an ingredient of the product.
    ingredient: str
    # The words after a warning or advice, or under a claim of absence, which usually do not.
    aside: str = ""
    # What kind of wording was found, for a curator; empty for none.
    wording: str = ""
    # Whether the aside might still be an ingredient, run into the advice by lost punctuation.
    run_on: bool = False
    # Whether the aside is said to be absent.
    absent: bool = False
    # The words that say what the product may contain.
    traces: str = ""


def parse(text: str) -> Parsed:
    unframed = _without(text, "label.frames", "denial.unpromised")
    return _whom_it_suits(text) or _absence(text) or _warning(unframed) or _other_wording(text, unframed)


def _whom_it_suits(text: str) -> Parsed | None:
    suits = pattern("advice.suits", "advice.suits_last").search(text)
    if not suits:
        return None
    # A denial of the advice itself, as in "no apto", needs a word after it to be found.
    placeholder = "x"
    affirmed = denials.without_denials(text[: suits.start()] + placeholder).removesuffix(placeholder)
    before = _lead(_without(affirmed, "denial.claim"))
    verb_is_last = suits.end() == len(text) or pattern("advice.suits_last").fullmatch(suits[0])
    if before and not verb_is_last:
        return Parsed(before, wording="Advice on whom it suits")
    return Parsed("", wording=f'Advice on whom it suits ("{suits[0]}")')


def _absence(text: str) -> Parsed | None:
    claim = _without(text, "denial.claim")
    absent = denials.denied(claim)
    if not absent:
        return None
    # "No artificial colours or flavours" is as empty as "no colours".
    shortened = _last_item().sub("", _without(claim, "denial.artificial"))
    if _content(denials.without_denials(shortened)):
        return None
    return Parsed("", " ".join(absent), "A claim that something is absent", absent=True)


def _warning(text: str) -> Parsed | None:
    traces = pattern("traces.warnings", "traces.pointers").search(text)
    warning = traces or pattern("advice.serving").search(text)
    advice = pattern("advice.storage").search(text)
    if not warning or (advice and advice.start() < warning.start()):
        return None
    before = _lead(_without_contains(text[: warning.start()]))
    after = _content(warning.re.sub(" ", text[warning.start() :]))
    if not traces:
        return Parsed(before, after, f'Advice on use ("{warning[0]}")')
    wording = f'An allergen warning ("{warning[0]}")'
    if not pattern("traces.warnings").search(text):
        # After "allergy advice", the allergens may be in the recipe.
        return Parsed(before, after, wording)
    # The warning itself stays, since it can enclose the allergens: "kann Milch enthalten".
    return Parsed(before, after, wording, traces=_without(text[warning.start() :], "traces.place", "traces.works"))


def _other_wording(text: str, unframed: str) -> Parsed:
    # "Contains" goes only now, since it may have been the end of a warning: "may also contain".
    rest = _without_contains(unframed)
    if advice := pattern("advice.storage").search(rest):
        after = _without(rest[advice.start() :], "advice.storage", "advice.storage_words")
        wording = f'Advice on storage or use ("{advice[0]}")'
        return Parsed(_lead(rest[: advice.start()]), _content(after), wording, run_on=True)
    if pattern("advice.allergy").search(rest) and not _lead(rest):
        return Parsed("", wording="The heading of an allergen warning")
    if rest != text:
        return Parsed(_content(rest), wording="Stock wording of labels")
    if content := _content(text):
        return Parsed(content)
    return Parsed("", wording="Only a quantity or a stray word")


def _without(text: str, *lists: str) -> str:
    return " ".join(pattern(*lists).sub(" ", text).split())


def _without_contains(text: str) -> str:
    """The verb goes, unless it is a part of a denial: "does not contain milk"."""
    wordings = [denial.span for denial in denials.find(text)]

    def kept(verb: re.Match[str]) -> str:
        in_denial = any(start <= verb.start() < end for start, end in wordings)
        return verb[0] if in_denial else " "

    return " ".join(pattern("contains.verbs", "contains.headings").sub(kept, text).split())


def _lead(text: str) -> str:
    """What stands before a warning. Beside an ingredient, a word such as "product" is a part of its name."""
    # Twice, since some phrases lead in only at the end of a text, and another may have followed them.
    rest = text.strip()
    for _ in range(2):
        rest = _without(rest, "advice.lead_in", "advice.allergy")
    if not _content(rest):
        return ""
    return _content(text)


def _content(text: str) -> str:
    """Nothing for a mere quantity or stray words; otherwise the text without a dangling "and" or "of"."""
    words = text.split()
    if all(_filler().fullmatch(word) for word in words):
        return ""
    return _loose_ends().sub("", " ".join(words))


@cache
def _filler() -> re.Pattern[str]:
    unit = phrasebook.expression("label.units")
    return re.compile(rf"\d+{unit}?|{unit}|[a-z]|{phrasebook.expression('label.filler')}")


@cache
def _loose_ends() -> re.Pattern[str]:
    start, end = phrasebook.expression("label.loose_starts"), phrasebook.expression("label.loose_ends")
    return re.compile(rf"^(?:{start} )+|(?: {end})+$")


@cache
def _last_item() -> re.Pattern[str]:
    return re.compile(rf" {phrasebook.expression('grammar.and_or')} \w+$")
