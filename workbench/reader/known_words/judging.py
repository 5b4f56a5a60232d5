"""Whether a tag is made of known words, and so counts as its ingredients and treatments with no decision.

"milled roasted peanuts"    peanut, roasted. "Milled" is filler.
"salt and inulin"           salt, inulin
"may contain nuts"          a trace of nut
"cashew butter"             It stays a gap, as the whole may be more than its parts.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, product

from workbench.language import everyday, phrasebook
from workbench.language.tags import split_tag
from workbench.reader.cutting import plain_words
from workbench.reader.known_words.familiar import LONGEST_TAG, languages_knowing
from workbench.reader.known_words.terms import FORMS, Known, terms_of
from workbench.reader.known_words.word_reading import Obstacle, Term, TermKind, WordReading

_ADDITIVE_NUMBERS = range(100, 1600)
# Fewer letters may be a name in another language by chance.
_SHORTEST_FOREIGN_NAME = 4
# A treatment's first words are those that a taxonomy would use.
_USUAL_WORDS = 2

Fault = tuple[Obstacle, tuple[str, ...]]


def may_be_read(tag: str, known: Known) -> bool:
    """It is far quicker than a reading, and never false for a tag that `read_word` reads."""
    language, text = _language_and_text(tag)
    return bool(language and languages_knowing(text, language, known))


def read_word(tag: str, known: Known) -> WordReading:
    """In the language of its prefix. That is often wrong, so failing that, in another that has all of its words."""
    language, text = _language_and_text(tag)
    if language is None:
        return WordReading(obstacle=Obstacle.LANGUAGE)
    possible = languages_knowing(text, language, known)
    own = _read_in(text, language, known)
    if own.is_read and language not in possible:
        return WordReading(own.terms, obstacle=Obstacle.UNREAD, in_the_way=(text,))
    # If its own language uses all of its words, they are not another language's.
    if own.obstacle != Obstacle.UNREAD or language in possible:
        return own
    in_others = [_read_in(text, other, known) for other in possible]
    read = [each for each in in_others if each.is_read and _has_a_telling_name(each)]
    if len({(each.parts, each.traces) for each in read}) == 1:
        return read[0]
    return own


def _language_and_text(tag: str) -> tuple[str | None, str]:
    """No language, unless it is one of ours and the tag has some words, but not a whole label's."""
    language, rest = split_tag(tag)
    text = plain_words(rest) if len(rest) <= LONGEST_TAG else ""
    return (language if text and language in phrasebook.LANGUAGES else None), text


def _read_in(text: str, language: str, known: Known) -> WordReading:
    terms = terms_of(text, language, known)
    groups = [_with_its_name(group, language, known) for group in _groups(terms)]
    terms = [term for group in groups for term in group]
    for obstacle, words in _faults(terms, groups, language, known):
        return WordReading(tuple(terms), obstacle=obstacle, in_the_way=words)
    names = [key for term in terms for key in term.names]
    if any(term.is_trace for term in terms):
        return WordReading(tuple(terms), tuple(dict.fromkeys(names)), traces=True)
    treatments = [key for term in terms for key in term.treatments]
    return WordReading(tuple(terms), tuple(dict.fromkeys([*names, *_wholes(groups, known), *treatments])))


def _wholes(groups: list[list[Term]], known: Known) -> Iterator[str]:
    """If the taxonomy has dried mango, "dried organic mango" counts as that too, since it may have its own verdict."""
    for group in groups:
        foods = [known.english_names(key)[0] for term in group for key in term.names]
        for treatment in (key for term in group for key in term.treatments):
            for food, word in product(filter(None, foods), _in_english(treatment)):
                names = (f"{word} {food}", f"{word} {food}s", f"{food} {word}")
                yield from filter(None, map(known.entry_called, names))
            # Soya pulp is made of the soya bean, which is the entry that a taxonomy gives the allergen.
            alike = [other.replace("-", " ") for food in foods for other in everyday.alike().get(food, ())]
            yield from filter(None, map(known.entry_called, alike))


@cache
def _in_english(treatment: str) -> Sequence[str]:
    return phrasebook.spelt_out(f"treatments.{split_tag(treatment)[1]}", "en")[:_USUAL_WORDS]


def _groups(terms: Sequence[Term]) -> list[list[Term]]:
    """Each joining word starts the terms of another ingredient."""
    groups: list[list[Term]] = [[]]
    for term in terms:
        if term.kind == TermKind.JOINING:
            groups.append([])
        groups[-1].append(term)
    return groups


def _with_its_name(group: list[Term], language: str, known: Known) -> list[Term]:
    """In "argan oil", oil is a form. Alone it is a name, and so it is in "salt oil", which has lost its comma."""
    settled = list(group)
    # From the food to its form: "apple juice concentrate", but "concentré de jus de pomme".
    places = list(range(len(group)))
    is_linked = any(term.words in _linking(language) for term in group[1:]) and group[0].kind == TermKind.NAME_OR_FORM
    if language in phrasebook.HEAD_FIRST or is_linked:
        places.reverse()
    has_a_source = False
    for place in places:
        term = group[place]
        if term.kind == TermKind.NAME_OR_FORM and has_a_source:
            settled[place] = term._replace(kind=TermKind.TREATMENT, names=())
        elif term.kind in (TermKind.NAME, TermKind.NAME_OR_FORM):
            settled[place] = term._replace(kind=TermKind.NAME, treatments=())
            has_a_source = not _is_called(term, "wholes.no_source", known)
        elif term.kind == TermKind.NUMBER:
            has_a_source = False
    return settled


def _linking(language: str) -> frozenset[str]:
    return phrasebook.word_set("grammar.linking", language)


def _faults(terms: list[Term], groups: list[list[Term]], language: str, known: Known) -> Iterator[Fault]:
    """All that keeps the tag a gap, with what a curator can most easily mend first."""
    text = " ".join(term.words for term in terms)
    names = _of_kind(terms, TermKind.NAME)
    if _of_kind(terms, TermKind.DENIAL):
        yield Obstacle.DENIAL, ()
    if unread := _of_kind(terms, TermKind.UNREAD):
        yield Obstacle.UNREAD, _words(unread)
    if numbers := _additive_numbers(terms):
        yield Obstacle.NUMBER, _words(numbers)
    if not names and _stands_for_something(terms):
        yield Obstacle.NO_FOOD, (text,)
    if names and _leads_on(terms[-1].words, language):
        yield Obstacle.BREAKS_OFF, (terms[-1].words,)
    if any(term.is_trace for term in terms):
        # A list of allergens has lost its commas in a tag, so its names need nothing between them.
        if not all(name.is_trace for name in names):
            yield Obstacle.MIXED, ()
        return
    for group in groups:
        own = [name for name in _of_kind(group, TermKind.NAME) if not _says_what_it_is_for(name, group, language)]
        if len(own) > 1:
            yield Obstacle.TWO_NAMES, _words(own)
        if _of_kind(group, TermKind.STYLE, TermKind.COLOUR) and any(
            _is_a_dish_or_an_umbrella(name, known) for name in own
        ):
            yield Obstacle.DISH, (text,)
    # "Enriched flour" is wheat, though no word says so.
    if len(terms) > 1 and any(_is_called(name, "wholes.unsaid", known) for name in names):
        yield Obstacle.NO_FOOD, (text,)
    # A spice blend is spices, but a lobster blend has more than lobster.
    if _of_kind(terms, TermKind.MIXTURE) and len(names) == 1 and not _is_called(names[0], "wholes.umbrellas", known):
        yield Obstacle.DISH, (text,)
    # In "soy and fish sauce", the soy is a sauce too.
    shares_a_dish = len(names) > 1 and any(" " in name.words and _is_a_dish(name, known) for name in names)
    if shares_a_dish or phrasebook.pattern("wholes.phrases", language=language).search(text):
        yield Obstacle.DISH, (text,)


def _additive_numbers(terms: list[Term]) -> list[Term]:
    """ "471" and "red 40" may be additives, but "250 g" is none. Nor can we tell what a number alone is."""
    nothing = Term("", TermKind.FILLER)
    found = []
    for (before, term), (_, after) in pairwise(pairwise([nothing, *terms, nothing])):
        if term.kind == TermKind.NUMBER and after.words not in phrasebook.word_set("label.units"):
            is_in_range = term.words.isdecimal() and int(term.words) in _ADDITIVE_NUMBERS
            if is_in_range or before.kind == TermKind.COLOUR or terms == _of_kind(terms, TermKind.NUMBER):
                found.append(term)
    return found


def _stands_for_something(terms: list[Term]) -> bool:
    """For a tag with no name. "Finely chopped" adds nothing to a label, but "white", "powder" and "D" do."""
    if any(term.is_trace or not FORMS.isdisjoint(term.treatments) for term in terms):
        return True
    # A letter at the end is a vitamin's, or all that is left of the next word.
    last_word = terms[-1].words if terms else ""
    is_an_amount = len(terms) > 1 and last_word in phrasebook.word_set("label.units")
    ends_in_a_letter = len(last_word) <= 1 and not last_word.isdigit() and not is_an_amount
    if ends_in_a_letter or last_word in phrasebook.word_set("wholes.articles"):
        return True
    return bool(_of_kind(terms, TermKind.COLOUR, TermKind.MIXTURE))


def _leads_on(words: str, language: str) -> bool:
    """ "Fibre de" and "starch from" have lost their food. After "salt and", the next ingredient has its own tag."""
    last_word = words.rpartition(" ")[2]
    leading = _linking(language) | phrasebook.word_set("filler.joining", language)
    return last_word in leading - phrasebook.word_set("grammar.and_or", language)


def _says_what_it_is_for(name: Term, group: list[Term], language: str) -> bool:
    """ "Emulsifier soya lecithin" has only lost its colon. Both names count."""
    is_a_role = phrasebook.pattern("chemistry.roles", language=language).search(name.words)
    return bool(is_a_role) and len(_of_kind(group, TermKind.NAME)) > 1


def _is_a_dish_or_an_umbrella(name: Term, known: Known) -> bool:
    has_no_english_name = not all(known.english_names(key)[0] for key in name.names)
    return has_no_english_name or _is_a_dish(name, known) or _is_called(name, "wholes.umbrellas", known)


def _is_called(name: Term, list_key: str, known: Known) -> bool:
    """Whether a list has its English name."""
    return any(map(phrasebook.pattern(list_key).fullmatch, _english([name], known)))


def _is_a_dish(name: Term, known: Known) -> bool:
    """By the last word of its English name, or of a family's."""
    last_words = [english.rpartition(" ")[2] for key in name.names for english in known.english_names(key)]
    return any(map(phrasebook.pattern("wholes.dishes").fullmatch, last_words))


def _english(names: Sequence[Term], known: Known) -> list[str]:
    return [known.english_names(key)[0] for name in names for key in name.names]


def _has_a_telling_name(reading: WordReading) -> bool:
    return any(len(name.words) >= _SHORTEST_FOREIGN_NAME for name in _of_kind(reading.terms, TermKind.NAME))


def _of_kind(terms: Sequence[Term], *kinds: TermKind) -> list[Term]:
    return [term for term in terms if term.kind in kinds]


def _words(terms: Sequence[Term]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(term.words for term in terms))
