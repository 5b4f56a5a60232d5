"""From the reader's stretches of a tag to its terms. Only what is certain keeps its meaning, and the rest is unread.

On a label the reader errs towards finding a name, since that can only stop an `ok`. Here a name can earn one.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from workbench.language import everyday, phrasebook, stems
from workbench.reader.cutting import plain_words
from workbench.reader.known_words.word_reading import Term, TermKind
from workbench.reader.pipeline import Reader
from workbench.reader.stretches import Fit, Role, Standing, Stretch

# The treatments that say what a thing is, and not what it is made of: "apple juice", "fennel seed".
_SHAPES = ("concentrated", "juice", "oil", "fat", "extract", "powder", "puree", "flakes")
_PARTS = ("peel", "pulp", "seed", "leaf", "root", "flower")
FORMS = frozenset(f"xx:{key}" for key in (*_SHAPES, *_PARTS))
# The last list that has a word says what it is.
_FILLER_LISTS = {
    TermKind.FILLER: (
        "label.filler",
        "grammar.linking",
        "filler.words",
        "filler.amounts",
        "filler.grade",
        "filler.cut",
        "filler.origin",
    ),
    TermKind.STYLE: ("filler.places", "filler.styles"),
    TermKind.COLOUR: ("filler.colours",),
    TermKind.MIXTURE: ("filler.mixtures",),
    TermKind.JOINING: ("filler.joining", "grammar.and_or", "grammar.with"),
}
# Whole phrases that count for nothing, though they hold a name, a denial or an unknown word: "added for colour".
SCRAPS = ("label.frames", "filler.grade", "filler.origin", "filler.scraps", "advice.storage")
# These decline their nouns, so a form of a name need not be its plural.
_WITH_CASES = ("de", "pl")
_SHORTEST_DECLINED = 5


class Known(NamedTuple):
    """What a taxonomy and its decisions tell."""

    reader: Reader
    decided_stems: Collection[str]
    # Whether a curator has made some words filler, in a language.
    is_filler: Callable[[str, str], bool]
    # The English name of an entry, and then those of its ancestors. An entry that has none gives an empty one.
    english_names: Callable[[str], list[str]]
    # The entry that has an English name, if any.
    entry_called: Callable[[str], str | None]


def terms_of(text: str, language: str, known: Known) -> list[Term]:
    """The text is in plain words."""
    scraps = [scrap.span() for scrap in phrasebook.pattern(*SCRAPS, language=language).finditer(text)]
    terms = []
    for stretch in _whole_words(text, known.reader.read(text, language, borrow=False).stretches):
        is_in_a_scrap = any(start <= stretch.start and stretch.end <= end for start, end in scraps)
        if is_in_a_scrap and _filler_kinds(language).get(stretch.words) != TermKind.JOINING:
            terms.append(Term(stretch.words, TermKind.FILLER))
        else:
            terms.append(_term(stretch, language, known))
    return terms


def _whole_words(text: str, stretches: tuple[Stretch, ...]) -> Iterator[Stretch]:
    """A compound that has an unread part is unread as a whole."""
    unread_until = 0
    for stretch in stretches:
        start = text.rfind(" ", 0, stretch.start) + 1
        end = (text + " ").index(" ", stretch.end)
        if stretch.start < unread_until:
            continue
        if any(each.role == Role.UNREAD and start <= each.start < end for each in stretches):
            unread_until = end
            yield Stretch(start, end, Role.UNREAD, text[start:end])
        else:
            yield stretch


def _term(stretch: Stretch, language: str, known: Known) -> Term:
    words = stretch.words
    if stretch.role == Role.DENIAL or stretch.standing == Standing.ABSENT:
        return Term(words, TermKind.DENIAL)
    if stretch.role in (Role.DECLARATION, Role.WARNING):
        return Term(words, TermKind.JOINING, is_trace=stretch.role == Role.WARNING)
    if stretch.role == Role.NUMBER:
        return Term(words, TermKind.NUMBER)
    if stretch.role == Role.NAME and _is_surely_a_name(stretch, language, known):
        return _name(stretch, language, known)
    if known.is_filler(words, language):
        return Term(words, _filler_kinds(language).get(words, TermKind.FILLER))
    if stretch.role == Role.NAME and stretch.fit != Fit.INFLECTED:
        return Term(words, TermKind.UNREAD)
    if stretch.fit == Fit.PART and _filler_kinds(language).get(words) == TermKind.COLOUR:
        # "Schwarzwurzel" is no root that happens to be black.
        return Term(words, TermKind.UNREAD)
    if words in _filler_kinds(language) and (not stretch.treatments or stretch.fit == Fit.INFLECTED):
        return Term(words, _filler_kinds(language)[words])
    if stretch.treatments and _is_surely_a_treatment(stretch, language, known):
        return Term(words, TermKind.TREATMENT, treatments=stretch.treatments)
    if _measure().fullmatch(words) or (stretch.role == Role.FILLER and words in phrasebook.word_set("grammar.joints")):
        return Term(words, TermKind.FILLER)
    return Term(words, TermKind.UNREAD)


def _name(stretch: Stretch, language: str, known: Known) -> Term:
    """A taxonomy has entries for some treatments, such as "pasteurised" and "concentrated juice"."""
    name = Term(stretch.words, TermKind.NAME, stretch.ingredients, is_trace=stretch.standing == Standing.TRACE)
    by_word = _treatments(language)
    if not all(word in by_word for word in stretch.words.split()):
        return name
    treatments = tuple(by_word[word] for word in stretch.words.split())
    if not FORMS.isdisjoint(treatments):
        return name._replace(kind=TermKind.NAME_OR_FORM, treatments=treatments)
    # French "sucre" is sugar, though it looks like "sucré".
    if all(known.english_names(key)[0] in ("", *_treatments("en")) for key in stretch.ingredients):
        return Term(stretch.words, TermKind.TREATMENT, treatments=treatments)
    return name


def _is_surely_a_name(stretch: Stretch, language: str, known: Known) -> bool:
    if not stretch.ingredients or stretch.standing == Standing.ASIDE:
        return False
    # An entry with no English name and no family is often a stray double of one that has an allergen.
    if any(known.english_names(key) == [""] for key in stretch.ingredients) and not stretch.treatments:
        return False
    if len(stretch.ingredients) > 1 and " " not in stretch.words:
        return False
    if not all(_is_the_food_itself(stretch.words, food, language, known) for food in stretch.everyday):
        return False
    return stretch.fit != Fit.INFLECTED or _is_a_plain_form(stretch.words, stretch.ingredients, language, known)


def _is_surely_a_treatment(stretch: Stretch, language: str, known: Known) -> bool:
    return stretch.fit != Fit.INFLECTED or _is_a_plain_form(stretch.words, stretch.treatments, language, known)


def _is_the_food_itself(words: str, food: str, language: str, known: Known) -> bool:
    """Our everyday names say that custard has milk, but not all that it has. Only the first of a list is the food."""
    names = everyday.names(language).get(food)
    return bool(
        names and words in _plain_forms(plain_words(names[0]), language) and known.entry_called(food.replace("-", " "))
    )


def _is_a_plain_form(word: str, entries: tuple[str, ...], language: str, known: Known) -> bool:
    """ "Apricots" are apricot, but "buttered" is more than butter, and "paste" is no pasta."""
    if language in _WITH_CASES and len(word) >= _SHORTEST_DECLINED:
        return True
    forms = _plain_forms(word, language)
    meanings = [meaning for form in forms for meaning in known.reader.index.by_word.get(form, ())]
    return any(meaning.entry in entries for meaning in meanings)


def _plain_forms(words: str, language: str) -> set[str]:
    """In the singular and the plural, and in either spelling."""
    return {spelling for form in stems.numbers(words, language) for spelling in (form, *stems.spellings(form))}


@cache
def _filler_kinds(language: str) -> Mapping[str, TermKind]:
    return {
        plain_words(words): kind
        for kind, keys in _FILLER_LISTS.items()
        for key in keys
        for words in phrasebook.spelt_out(key, language)
    }


@cache
def _treatments(language: str) -> Mapping[str, str]:
    """The entry of each word of the treatments."""
    keys = [key for key in phrasebook.lists(language) if key.startswith("treatments.")]
    return {words: key.replace("treatments.", "xx:") for key in keys for words in phrasebook.spelt_out(key, language)}


@cache
def _measure() -> re.Pattern[str]:
    return re.compile(rf"\d*{phrasebook.expression('label.units')}")
