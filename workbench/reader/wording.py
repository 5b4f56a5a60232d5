"""The one parser of wording: what declares, warns, denies or advises in a phrase. `scopes.py` carries it further."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from workbench.language import denials, phrasebook
from workbench.language.denials import Denial
from workbench.reader.stretches import Role, Standing
from workbench.reader.words import Match

# In letters. A longer run without punctuation is no sentence, so all its names are taken as ingredients.
_LONGEST_PHRASE = 2_500


class WordingScope(IntEnum):
    """What the names after some wording are."""

    RECIPE = 0
    DECLARATION = 1
    WARNING = 2
    # "We cannot guarantee that it is gluten free" is a warning, in which a denial counts for nothing.
    DISOWNED = 3
    DENIAL = 4
    ADVICE = 5
    # What follows "Contains:". Nothing but allergens is listed so, while "contains" alone is said of anything.
    ALLERGEN_LIST = 6


STANDING_IN = {
    WordingScope.RECIPE: Standing.INGREDIENT,
    WordingScope.DECLARATION: Standing.DECLARED,
    WordingScope.ALLERGEN_LIST: Standing.DECLARED,
    WordingScope.WARNING: Standing.TRACE,
    WordingScope.DISOWNED: Standing.TRACE,
    WordingScope.DENIAL: Standing.ABSENT,
    WordingScope.ADVICE: Standing.ASIDE,
}
ROLE_OF = {
    WordingScope.RECIPE: Role.FILLER,
    WordingScope.DECLARATION: Role.DECLARATION,
    WordingScope.WARNING: Role.WARNING,
    WordingScope.DISOWNED: Role.WARNING,
    WordingScope.DENIAL: Role.DENIAL,
    WordingScope.ADVICE: Role.ADVICE,
}
# The lists that open each scope. Where two overlap, the first is meant: "may contain 2% or less of" leads back to the
# recipe, and "contains traces of" declares nothing.
_OPENERS = (
    (WordingScope.RECIPE, ("text.recipe",)),
    (WordingScope.DISOWNED, ("text.disowned", "text.unsuitable")),
    (WordingScope.WARNING, ("traces.warnings", "text.warnings")),
    (WordingScope.DENIAL, ("text.absent",)),
    (WordingScope.ADVICE, ("text.serving",)),
    (WordingScope.DECLARATION, ("contains.verbs", "text.declared")),
)


class Opener(NamedTuple):
    start: int
    end: int
    scope: WordingScope


class Wording(NamedTuple):
    """All places are those of letters in the phrase."""

    # In the order of the text.
    openers: Sequence[Opener] = ()
    denials: Sequence[Denial] = ()
    # Advice that holds names and says nothing of them: "suitable for people with a milk allergy".
    asides: Sequence[tuple[int, int]] = ()

    def scope_at(self, place: int) -> WordingScope | None:
        """The scope of the last opener that starts before a place."""
        scope = None
        for opener in self.openers:
            if opener.start < place:
                scope = opener.scope
        return scope


NO_WORDING = Wording()


def wording_in(phrase: str, language: str | None) -> Wording:
    """The language, if it is known, settles words that deny in one language and not in another."""
    if len(phrase) > _LONGEST_PHRASE or not _any_wording().search(phrase):
        return NO_WORDING
    found = denials.find(phrase, language)
    asides = [aside.span() for aside in phrasebook.pattern("text.asides").finditer(phrase)]
    openers = _openers(phrase, found)
    # "Not suitable for people with a milk allergy" is a warning, and holds the words of an aside.
    if any(opener.scope in (WordingScope.WARNING, WordingScope.DISOWNED) for opener in openers):
        asides = []
    found = [denial for denial in found if not _is_part_of_a_warning(denial, openers)]
    return Wording(openers, found, asides)


def _openers(phrase: str, found: Sequence[Denial]) -> list[Opener]:
    openers: list[Opener] = []
    for scope, lists in _OPENERS:
        for start, end in (match.span() for key in lists for match in phrasebook.pattern(key).finditer(phrase)):
            overlaps = any(start < other.end and other.start < end for other in openers)
            # "Does not contain milk" and "contains no added salt" declare nothing.
            is_denied = any(denial.span[0] <= end + 1 and start < denial.span[1] for denial in found)
            if not overlaps and not (scope == WordingScope.DECLARATION and is_denied):
                openers.append(Opener(start, end, scope))
    # What is absent is listed only by a phrase that says nothing else.
    if len(openers) > 1:
        openers = [opener for opener in openers if opener.scope != WordingScope.DENIAL]
    return sorted(openers)


def _is_part_of_a_warning(denial: Denial, openers: Sequence[Opener]) -> bool:
    """The "not" of "not suitable for" denies no food."""
    warnings = (opener for opener in openers if opener.scope in (WordingScope.WARNING, WordingScope.DISOWNED))
    return any(opener.start <= denial.span[0] < opener.end for opener in warnings)


def denied(matches: Sequence[Match], phrase: str, wording: Wording) -> set[Match]:
    """The matches that a denial in the phrase says are absent."""
    found = set()
    for denial in wording.denials:
        # "Gluten-free oats" holds its denial, and is the name of something that is there.
        candidates = [match for match in matches if not _holds(match, denial, phrase)]
        for start, end in _absent_letters(denial, phrase):
            if _denies_a_whole_name(denial, start, phrase):
                end = max([end, *(match.end for match in candidates if match.start == start)])
            found |= {match for match in candidates if match.start < end and start < match.end}
    return found


def _absent_letters(denial: Denial, phrase: str) -> Iterator[tuple[int, int]]:
    yield from denial.absent
    # "Wheat and gluten free" denies both, but "milk and sugar free chocolate" has milk.
    start, end = denial.span
    before = phrase[:start].split()
    ends_the_phrase = denial.absent[0][0] == start and end == len(phrase)
    if ends_the_phrase and len(before) == 2 and before[1] in phrasebook.word_set("grammar.and_or"):
        yield 0, len(before[0])


def _denies_a_whole_name(denial: Denial, absent_from: int, phrase: str) -> bool:
    """So does "sans farine de blé". In "no salt butter" and "salt free butter", only the salt is absent."""
    words_before = phrase[denial.span[0] : absent_from].split()
    return bool(words_before) and words_before[0] not in phrasebook.word_set("text.describing")


def _holds(match: Match, denial: Denial, phrase: str) -> bool:
    start, end = denial.span
    return match.start <= start and end <= match.end and " " in phrase[match.start : match.end]


@cache
def any_wording() -> str:
    """A regular expression that polars can run too. It matches at least where `wording_in` finds anything."""
    lists = [key for _, keys in _OPENERS for key in keys]
    whole = phrasebook.expression("denial.before", "text.asides", *lists)
    ending = phrasebook.expression("denial.after", "denial.suffix")
    beginning = phrasebook.expression("denial.prefix")
    expression = f"(?:^| )(?:{whole}(?: |$)|{beginning})|{ending}(?: |$)"
    # Polars cannot look ahead, and is slow with the letters of every script.
    return expression.replace("(?=", "(?:").replace(r"\b", "").replace(r"\w", "[^ ]")


@cache
def _any_wording() -> re.Pattern[str]:
    return re.compile(any_wording())
