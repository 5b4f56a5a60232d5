"""Reads one phrase of a label: the words between two marks of punctuation."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from workbench.answers.names import BIT, NO_LANGUAGE, DecidedNames, Lexicon, Name, Word, longest
from workbench.language import denials, phrasebook
from workbench.language.tags import plain

# Letters and digits with their accents, or a sign that stands between two things, so that "soy & milk" is no soy milk.
_WORD = re.compile(r"(?P<letters>(?:[^\W_]|[\u0300-\u036f])+)|[&/+]|(?<=[^ ] )[-–—](?= [^ ])")
_LANGUAGE_OF = {bit: language for language, bit in BIT.items()}


class Role(IntEnum):
    """What a label says of an ingredient that it names."""

    INGREDIENT = 0
    # "Contains: milk", "butter (milk)".
    DECLARED = 1
    # "May contain milk".
    TRACE = 2


class Phrase(NamedTuple):
    # Each name that is not denied, with the role that the phrase's own wording gives it, if any.
    names: Sequence[tuple[Name, Role | None]]
    # The role that its wording gives to the phrases that follow, if any.
    opens: Role | None
    # Whether it is one name and nothing else.
    lone: bool
    # The languages that its words prove.
    proves: int
    # Its words' stems, one space apart, by which to tell whether a new name can be in it.
    stems: str


class _Opening(NamedTuple):
    """Wording that gives a role to what follows. The places are those of words."""

    start: int
    end: int
    role: Role


class _Absence(NamedTuple):
    """Wording that says that one of its words is not in the product."""

    start: int
    end: int
    word: int


def words_of(phrase: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each word in its plain form, with the characters that it comes from."""
    for match in _WORD.finditer(phrase):
        for word in _plain_words(match["letters"]):
            yield word, match.span()


def plain_phrase(phrase: str) -> str:
    """The same words, one space apart."""
    return " ".join([word for letters in _WORD.findall(phrase) for word in _plain_words(letters)])


@lru_cache(maxsize=2**18)
def _plain_words(letters: str | None) -> tuple[str, ...]:
    if not letters:
        return phrasebook.words("grammar.and_or", "en")[:1]
    return tuple(plain(letters).split())


class PhraseReader:
    """For one taxonomy, with its decisions. Phrases are given in their plain form."""

    def __init__(self, lexicon: Lexicon, decided: DecidedNames) -> None:
        self._lexicon = lexicon
        self._decided = decided

    def read(self, phrase: str) -> Phrase:
        words = [self._lexicon.word(word) for word in phrase.split()]
        proves = _proved(words)
        names = self._decided.applied(self._lexicon.names(words), words)
        absences = _absences(phrase, _LANGUAGE_OF.get(proves))
        names = longest([name for name in names if not any(_is_absent(name, absence) for absence in absences)])
        openings = _openings(phrase)
        with_roles = [(name, _role_at(name.end, openings)) for name in names]
        return Phrase(with_roles, _role_at(len(words), openings), _is_lone(names, words), proves, _stems(words))

    def read_without_wording(self, phrase: str) -> Phrase:
        """The same, several times as fast, for a phrase in which `any_wording` finds nothing."""
        words = [self._lexicon.word(word) for word in phrase.split()]
        names = longest(self._decided.applied(self._lexicon.names(words), words))
        with_roles = [(name, None) for name in names]
        return Phrase(with_roles, None, _is_lone(names, words), _proved(words), _stems(words))


def _stems(words: Sequence[Word]) -> str:
    return " ".join([word.stem for word in words])


def _proved(words: Sequence[Word]) -> int:
    languages = NO_LANGUAGE
    for word in words:
        languages |= word.proves
    return languages


def _is_lone(names: Sequence[Name], words: Sequence[Word]) -> bool:
    return bool(names) and names[0].end - names[0].start == len(words)


def _openings(phrase: str) -> list[_Opening]:
    """In the order of the text. Where two overlap, the first of these kinds is meant."""
    kinds = (
        # "May contain 2% or less of" and "Ingredients" lead back to the recipe.
        ("label.frames", Role.INGREDIENT),
        ("traces.warnings", Role.TRACE),
        ("contains.verbs", Role.DECLARED),
    )
    found: list[_Opening] = []
    for key, role in kinds:
        for match in phrasebook.pattern(key).finditer(phrase):
            start, end = _word_at(phrase, match.start()), _word_at(phrase, match.end()) + 1
            if not any(start < other.end and other.start < end for other in found):
                found.append(_Opening(start, end, role))
    return sorted(found)


def _role_at(end: int, openings: Sequence[_Opening]) -> Role | None:
    """The role given by the last wording that starts before a place."""
    role = None
    for opening in openings:
        if opening.start < end:
            role = opening.role
    return role


def _absences(phrase: str, language: str | None) -> list[_Absence]:
    found = []
    for denial in denials.find(phrase, language):
        start, end = (_word_at(phrase, place) for place in denial.span)
        found += [_Absence(start, end + 1, _word_at(phrase, first)) for first, _ in denial.absent]
    return found


def _is_absent(name: Name, absence: _Absence) -> bool:
    # "Gluten-free oats" holds its denial, and is the name of something that is there.
    holds_the_wording = name.start <= absence.start and absence.end <= name.end and name.end - name.start > 1
    return name.start <= absence.word < name.end and not holds_the_wording


def _word_at(phrase: str, character: int) -> int:
    return phrase.count(" ", 0, character)


@cache
def any_wording() -> str:
    """A regular expression that polars can run. It matches at least where `read` finds any wording."""
    whole = phrasebook.expression("label.frames", "traces.warnings", "contains.verbs", "denial.before")
    ending = phrasebook.expression("denial.after", "denial.suffix")
    beginning = phrasebook.expression("denial.prefix")
    expression = f"(?:^| )(?:{whole}(?: |$)|{beginning})|{ending}(?: |$)"
    # Polars cannot look ahead, and is slow with the letters of every script.
    return expression.replace("(?=", "(?:").replace(r"\b", "").replace(r"\w", "[^ ]")
