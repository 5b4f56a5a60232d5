"""Reads one phrase of a label: the words between two marks of punctuation."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from workbench.answers.names import BIT, NO_LANGUAGE, NOTHING, DecidedNames, Lexicon, Name, Word, longest
from workbench.language import denials, phrasebook
from workbench.language.tags import plain

# These stand between two things, so "soy & milk" is no soy milk.
_JOINING_SIGNS = "&/+"
# In words. A longer run without punctuation is no sentence, so all its names are taken as ingredients.
_LONGEST_PHRASE = 500
_LANGUAGE_OF = {bit: language for language, bit in BIT.items()}


class Role(IntEnum):
    """What a label says of an ingredient that it names."""

    INGREDIENT = 0
    # "Contains: milk", "butter (milk)".
    DECLARED = 1
    # "May contain milk".
    TRACE = 2
    # "Free from milk, eggs and nuts".
    ABSENT = 3


# The lists of wording that give each role. Where two overlap, the first is meant: "may contain 2% or less of" leads
# back to the recipe, and "contains traces of" declares nothing.
_WORDING = (
    (Role.INGREDIENT, ("text.recipe",)),
    (Role.TRACE, ("traces.warnings", "text.warnings")),
    (Role.ABSENT, ("text.absent",)),
    (Role.DECLARED, ("contains.verbs", "text.declared")),
)


class Phrase(NamedTuple):
    # Each name that is not denied, with the role that the phrase's own wording gives it, if any.
    names: Sequence[tuple[Name, Role | None]]
    # The role that its wording gives to the phrases that follow, if any.
    opens: Role | None
    # Whether it is one name and nothing else.
    lone: bool
    # Whether it can go on a list of what is absent: after any wording, it has nothing but names and "and" or "or".
    only_names: bool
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
    # Whether a longer name that starts with the word is absent as a whole: "sans farine de blé".
    whole_name: bool = False


class _PlainCharacters(dict[int, str]):
    """A table for `str.translate`, filled on demand: a letter in lower case without its accent, and else a space."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _JOINING_SIGNS:
            self[code] = f" {phrasebook.words('grammar.and_or', 'en')[0]} "
        elif unicodedata.combining(character):
            self[code] = ""
        elif character.isalpha() or character.isdecimal():
            self[code] = plain(character) or " "
        else:
            self[code] = " "
        return self[code]


PLAIN_CHARACTERS = _PlainCharacters()


def plain_phrase(printed: str) -> str:
    """Its words in lower case and without accents, one space apart."""
    return " ".join(printed.translate(PLAIN_CHARACTERS).split())


def word_spans(printed: str) -> list[tuple[int, int]]:
    """For each of those words, the characters that it comes from."""
    forms = [PLAIN_CHARACTERS[ord(character)] for character in printed]
    origins = [place for place, form in enumerate(forms) for _ in form]
    return [(origins[word.start()], origins[word.end() - 1] + 1) for word in re.finditer(r"\S+", "".join(forms))]


class PhraseReader:
    """For one taxonomy, with its decisions. Phrases are given in their plain form."""

    def __init__(self, lexicon: Lexicon, decided: DecidedNames, also_meant: Mapping[str, Sequence[str]]) -> None:
        self.lexicon = lexicon
        self._decided = decided
        # What else an ingredient stands for where it is declared or a trace.
        self.also_meant = also_meant

    def read(self, phrase: str) -> Phrase:
        return self._read(phrase, has_wording=True)

    def read_without_wording(self, phrase: str) -> Phrase:
        """The same, several times as fast, for a phrase in which `any_wording` finds nothing."""
        return self._read(phrase, has_wording=False)

    def _read(self, phrase: str, has_wording: bool) -> Phrase:
        printed = phrase.split()
        words = [self.lexicon.word(word) for word in printed]
        proves = _proved(words)
        in_files = self.lexicon.names(words)
        names = self._decided.applied(in_files, words)
        openings: list[_Opening] = []
        if has_wording and len(words) <= _LONGEST_PHRASE:
            absences = _absences(phrase, _LANGUAGE_OF.get(proves))
            names = _present(names, absences)
            openings = _openings(phrase, absences)
        # By the files alone, so that no decision changes how a label's phrases hang together.
        only_names = _has_only_names(printed, in_files, openings[-1].end if openings else 0)
        if openings and openings[-1].role == Role.ABSENT and not only_names:
            openings.pop()

        names = [name for name in longest(names) if name.ingredient != NOTHING]
        with_roles = [(name, _role_at(name.end, openings)) for name in names]
        opens = _role_at(len(words), openings)
        return Phrase(with_roles, opens, _is_lone(names, words), only_names, proves, _stems(words))

    def mentioned(self, name: str) -> set[str]:
        """The ingredients in an ingredient's plain name: milk in "milk chocolate", but not in "coconut milk"."""
        words = [self.lexicon.word(word) for word in name.split()]
        names = self._decided.applied(self.lexicon.names(words), words)
        names = _present(names, _absences(name, None))
        namesakes = [each for each in names if self.lexicon.is_namesake(words[each.start : each.end])]
        hidden = {place for each in namesakes for place in range(each.start, each.end)}
        return {each.ingredient for each in names if each.start not in hidden}


def _stems(words: Sequence[Word]) -> str:
    return " ".join([word.stem for word in words])


def _proved(words: Sequence[Word]) -> int:
    languages = NO_LANGUAGE
    for word in words:
        languages |= word.proves
    return languages


def _is_lone(names: Sequence[Name], words: Sequence[Word]) -> bool:
    return bool(names) and names[0].end - names[0].start == len(words)


def _has_only_names(words: Sequence[str], names: Sequence[Name], start: int) -> bool:
    named = {place for name in names for place in range(name.start, name.end)}
    return all(place in named or words[place] in _joining() for place in range(start, len(words)))


@cache
def _joining() -> frozenset[str]:
    return frozenset().union(*map(phrasebook.word_set, ("grammar.and_or", "grammar.linking", "denial.nor")))


def _openings(phrase: str, absences: Sequence[_Absence]) -> list[_Opening]:
    """In the order of the text."""
    found: list[_Opening] = []
    for role, lists in _WORDING:
        for match in phrasebook.pattern(*lists).finditer(phrase):
            start, end = _word_at(phrase, match.start()), _word_at(phrase, match.end()) + 1
            overlaps = any(start < other.end and other.start < end for other in found)
            # "Does not contain milk" and "contains no added salt" declare nothing.
            denied = role == Role.DECLARED and any(each.start <= end and start < each.end for each in absences)
            if not overlaps and not denied:
                found.append(_Opening(start, end, role))
    # What is absent is listed only by a phrase that says nothing else.
    if len(found) > 1:
        found = [opening for opening in found if opening.role != Role.ABSENT]
    return sorted(found)


def _role_at(end: int, openings: Sequence[_Opening]) -> Role | None:
    """The role given by the last wording that starts before a place."""
    role = None
    for opening in openings:
        if opening.start < end:
            role = opening.role
    return role


def _absences(phrase: str, language: str | None) -> list[_Absence]:
    words, found = phrase.split(), []
    for denial in denials.find(phrase, language):
        start, last = (_word_at(phrase, character) for character in denial.span)
        for character, _ in denial.absent:
            word = _word_at(phrase, character)
            whole_name = word > start and words[start] not in phrasebook.word_set("text.describing")
            found.append(_Absence(start, last + 1, word, whole_name))
            # "Wheat and gluten free" denies both, but "milk and sugar free chocolate" has milk.
            ends_the_phrase = word == start and last == len(words) - 1
            if ends_the_phrase and word == 2 and words[1] in phrasebook.word_set("grammar.and_or"):
                found.append(_Absence(0, last + 1, 0))
    return found


def _present(names: list[Name], absences: Sequence[_Absence]) -> list[Name]:
    for absence in absences:
        # "Gluten-free oats" holds its denial, and is the name of something that is there.
        holding = [name for name in names if _holds(name, absence)]
        end = absence.word + 1
        if absence.whole_name:
            end = max([end, *(name.end for name in names if name.start == absence.word)])
        names = [name for name in names if name in holding or name.end <= absence.word or end <= name.start]
    return names


def _holds(name: Name, absence: _Absence) -> bool:
    return name.start <= absence.start and absence.end <= name.end and name.end - name.start > 1


def _word_at(phrase: str, character: int) -> int:
    return phrase.count(" ", 0, character)


@cache
def any_wording() -> str:
    """A regular expression that polars can run. It matches at least where `read` finds any wording."""
    whole = phrasebook.expression("denial.before", *(key for _, lists in _WORDING for key in lists))
    ending = phrasebook.expression("denial.after", "denial.suffix")
    beginning = phrasebook.expression("denial.prefix")
    expression = f"(?:^| )(?:{whole}(?: |$)|{beginning})|{ending}(?: |$)"
    # Polars cannot look ahead, and is slow with the letters of every script.
    return expression.replace("(?=", "(?:").replace(r"\b", "").replace(r"\w", "[^ ]")
