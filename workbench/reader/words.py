"""What one word means on a label: as it stands, as a form of a name, in another language, or part by part."""

import copy
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from workbench.language import phrasebook
from workbench.reader.compounds import SHORTEST_PART, Span, best_parts, is_joint
from workbench.reader.index import (
    NO_LANGUAGE,
    OUR_BITS,
    OUR_LANGUAGES,
    UNSPACED,
    Languages,
    Meaning,
    Meanings,
    NameIndex,
    stem_of,
)
from workbench.reader.stretches import Fit, Role

# In letters: a name that is seldom there by chance, one that hardly ever is, and one that never is.
TELLING, DISTINCTIVE, _UNMISTAKABLE = 4, 5, 7
# These write "wheat flour" as one word.
_COMPOUNDING = ("de", "nl", "sv", "af", "da", "et", "fi", "hu", "is", "nb", "nn", "no")
_WORDS_KEPT = 100_000
# A scanner or a keyboard may put Cyrillic letters into a Latin word.
_LOOKALIKES = str.maketrans("аеікморстух", "aeikmopctyx")
_LATIN_LETTER = re.compile("[a-z]")
_LETTERS = re.compile(r"\D+")


class Match(NamedTuple):
    """Letters of a word or of a phrase that have a meaning."""

    start: int
    end: int
    meaning: Meaning
    fit: Fit


class WordSense(NamedTuple):
    stem: str
    matches: tuple[Match, ...]
    # Whether one of our languages uses it, though perhaps only in a longer name, as "enriched".
    is_familiar: bool


class WordReader:
    """For the texts that are in one set of languages. It keeps each word that it has read."""

    def __init__(self, index: NameIndex, languages: Languages, borrows: bool) -> None:
        """With `borrows`, other languages' names count too."""
        self.index = index
        self.languages = languages or OUR_LANGUAGES
        self.is_in_ours = bool(languages & OUR_LANGUAGES)
        self.borrows = borrows
        self._without: str | None = None
        self._with_all_names: WordReader | None = None
        # The languages whose words can be parts of a word, and those of them that form compounds.
        self._of_parts = self.languages | OUR_LANGUAGES if borrows else self.languages
        self._compounding = self._of_parts & index.bits(_COMPOUNDING)
        # A label in one of our languages often repeats itself in others of them.
        self._familiar = OUR_LANGUAGES if self.languages & OUR_LANGUAGES else NO_LANGUAGE
        self._senses: dict[str, WordSense] = {}

    def without(self, entry: str) -> "WordReader":
        """One that passes over the names of an entry."""
        reader = copy.copy(self)
        reader._without, reader._with_all_names, reader._senses = entry, self, {}
        return reader

    def sense(self, word: str) -> WordSense:
        if self._with_all_names:
            usual = self._with_all_names.sense(word)
            if all(match.meaning.entry != self._without for match in usual.matches):
                return usual
        found = self._senses.get(word)
        if found is None:
            if len(self._senses) >= _WORDS_KEPT:
                self._senses.clear()
            stem = stem_of(word)
            users = self.index.stem_users.get(stem, NO_LANGUAGE)
            matches = self._as_a_whole(word) or self._in_parts(word)
            found = self._senses[word] = WordSense(stem, tuple(matches), bool(users & self._familiar))
        return found

    def as_an_item(self, word: str) -> list[Match]:
        """A word between commas that we know no use of is believed to be any language's name, even if it is short."""
        sense = self.sense(word)
        is_long_enough = len(word) >= SHORTEST_PART or (not self.is_in_ours and len(word) > 1)
        if not self.borrows or sense.matches or sense.is_familiar or not is_long_enough:
            return []
        meanings = self.meant(self.index.by_word.get(word), ~NO_LANGUAGE)
        return [Match(0, len(word), meaning, Fit.BORROWED) for meaning in meanings if meaning.role == Role.NAME]

    def parts_of(self, word: str) -> list[Match]:
        """The meanings inside a word, though it may have one as a whole; and those inside its parts."""
        found = self._in_parts(word)
        inner = {(match.start, match.end) for match in found if match.end - match.start < len(word)}
        for start, end in sorted(inner):
            found = found + moved(self._in_parts(word[start:end]), start)
        return found

    def meant(self, meanings: Meanings | None, languages: Languages) -> list[Meaning]:
        """Those of some languages. An everyday name gives way in a language in which the taxonomy has that name."""
        if not meanings:
            return []
        if len(meanings) == 1:
            return [meaning for meaning, own in meanings.items() if own & languages and self._counts(meaning)]
        kept = {meaning: own & languages for meaning, own in meanings.items() if self._counts(meaning)}
        in_taxonomy = NO_LANGUAGE
        for meaning, own in kept.items():
            if meaning.role == Role.NAME and not meaning.everyday:
                in_taxonomy |= own
        return [meaning for meaning, own in kept.items() if (own & ~in_taxonomy if meaning.everyday else own)]

    def _counts(self, meaning: Meaning) -> bool:
        return meaning.entry != self._without or bool(meaning.everyday)

    def _as_a_whole(self, word: str) -> list[Match]:
        exact, alike = self.index.by_word.get(word), self.index.by_stem.get(stem_of(word))
        if not exact and not alike:
            return []
        found = dict.fromkeys(self.meant(exact, self.languages), Fit.EXACT)
        # In a language in which the word has a meaning as it stands, it is no form of another: "pesca" is not "pesce".
        settled = NO_LANGUAGE
        for meaning, languages in (exact or {}).items():
            if meaning.role == Role.NAME or len(word) < DISTINCTIVE:
                settled |= languages
        # A short word that has a use of its own only looks like a form of a name.
        is_own_word = not word.endswith("s") and self.index.users.get(word, NO_LANGUAGE) & self.languages
        if len(word) >= DISTINCTIVE or not (found or is_own_word):
            for meaning in self.meant(alike, self.languages & ~settled):
                found.setdefault(meaning, Fit.INFLECTED)
        if not found and self.borrows:
            found = dict.fromkeys(self._borrowed(word, exact, alike), Fit.BORROWED)
        return [Match(0, len(word), meaning, fit) for meaning, fit in found.items()]

    def _borrowed(self, word: str, exact: Meanings | None, alike: Meanings | None) -> list[Meaning]:
        """A label may be in a language that none of its words has proved. The shorter a word, the less is believed."""
        is_used_here = self.index.users.get(word, NO_LANGUAGE) & self.languages
        if is_used_here and len(word) < _UNMISTAKABLE:
            # Every language borrows English names, but English "room" is no Dutch cream.
            return self.meant(exact, OUR_BITS["en"]) if len(word) >= TELLING else []
        if len(word) < SHORTEST_PART:
            return []
        found = self.meant(exact, OUR_LANGUAGES)
        if not found and len(word) > DISTINCTIVE:
            found = self.meant(alike, OUR_LANGUAGES)
        if not found and not word.isascii():
            found = self.meant(exact, ~OUR_LANGUAGES) or self.meant(alike, ~OUR_LANGUAGES)
        if not found and not is_used_here and len(word) >= DISTINCTIVE:
            found = self.meant(exact, ~OUR_LANGUAGES)
        return found

    def _in_parts(self, word: str) -> list[Match]:
        if UNSPACED.search(word):
            parts = best_parts(self.index.unspaced_parts.spans(word))
            return [match for start, end in parts for match in self._exactly(word, start, end, ~NO_LANGUAGE)]
        if not word.isascii() and _LATIN_LETTER.search(word) and (latin := word.translate(_LOOKALIKES)) != word:
            return list(self.sense(latin).matches)
        if word.isalpha():
            return self._in_compound(word)
        # A percentage or a footnote often sticks to its word: "lait3,5%".
        matches = []
        for letters in _LETTERS.finditer(word):
            if SHORTEST_PART <= len(letters[0]) < len(word):
                matches += moved(self.sense(letters[0]).matches, letters.start())
        return matches

    def _in_compound(self, word: str) -> list[Match]:
        if len(word) <= SHORTEST_PART + 1:
            return []
        users = self.index.stem_users.get(stem_of(word), NO_LANGUAGE) & self.languages
        if users and not users & (self._compounding | OUR_BITS["en"]):
            # It is a word of its own, and its language forms no compounds: "laitue" has no "lait" in it.
            return []
        parts = self._smallest_parts(word, 0, len(word))
        if not parts:
            return []
        # Whether each part has nothing unknown before it; the last is for the end of the word.
        edges = pairwise([(0, 0), *parts, (len(word), len(word))])
        follows_on = [is_joint(word[end:start]) and (end > 0 or start == 0) for (_, end), (start, _) in edges]
        is_covered = all(follows_on)
        matches = [*self._glued_names(word, parts), *self._namesakes(word, parts)]
        for place, (start, end) in enumerate(parts):
            languages = self._trusted_in(word, start, end, is_covered, follows_on[place] and follows_on[place + 1])
            matches += self._exactly(word, start, end, languages)
        return matches

    def _smallest_parts(self, word: str, start: int, end: int) -> list[Span]:
        """A known part that is no name may hold one: "weizenvollkorn", in "weizenvollkornschrot"."""
        parts = []
        spans = self.index.parts.spans(word[start:end])
        known = [(left, right) for left, right in spans if self._is_part(word[start + left : start + right])]
        for left, right in best_parts(known):
            span = (start + left, start + right)
            letters = word[span[0] : span[1]]
            inner = []
            if self._may_be_compound(letters) and not self.meant(self.index.by_word.get(letters), self._of_parts):
                inner = self._smallest_parts(word, *span)
            parts += inner if inner and max(right - left for left, right in inner) >= TELLING else [span]
        return parts

    def _is_part(self, letters: str) -> bool:
        users = self.index.users.get(letters, NO_LANGUAGE)
        if len(letters) == SHORTEST_PART:
            # Nearly any three letters are a word in some language.
            return bool(users & self.languages) or letters in phrasebook.word_set("grammar.compound_parts")
        return bool(users & self._of_parts) or letters in phrasebook.word_set("grammar.compound_parts")

    def _may_be_compound(self, letters: str) -> bool:
        users = self.index.users.get(letters, NO_LANGUAGE)
        return len(letters) >= _UNMISTAKABLE and bool(users & self._compounding)

    def _trusted_in(self, word: str, start: int, end: int, is_covered: bool, has_known_neighbours: bool) -> Languages:
        """The languages in which a part of a word is believed to be a name, and not a run of chance letters."""
        size, others = end - start, len(word) - (end - start)
        is_at_an_end = start == 0 or is_joint(word[end:])
        own_compounding = self._compounding & self.languages
        if others < SHORTEST_PART:
            # It may be a form of the name, in a language whose endings the stemmer does not know.
            if start == 0 and size >= _UNMISTAKABLE:
                return self.languages
            return self.languages & ~OUR_LANGUAGES if start == 0 and size >= DISTINCTIVE else NO_LANGUAGE
        if size > DISTINCTIVE:
            return self._of_parts
        if size == DISTINCTIVE:
            if is_covered:
                return self._of_parts
            return self._compounding | self.languages if is_at_an_end else own_compounding
        if size == TELLING:
            if is_covered:
                return self._compounding | self.languages
            return own_compounding if is_at_an_end or has_known_neighbours else NO_LANGUAGE
        if is_covered and is_at_an_end:
            return self.languages
        return own_compounding if has_known_neighbours and is_at_an_end else NO_LANGUAGE

    def _exactly(self, word: str, start: int, end: int, languages: Languages) -> list[Match]:
        letters = word[start:end]
        if not languages:
            return []
        meanings = self.meant(self.index.by_word.get(letters), languages)
        if not meanings and len(letters) >= DISTINCTIVE:
            meanings = self.meant(self.index.by_stem.get(stem_of(letters)), languages)
        if is_joint(word[end:]):
            end = len(word)
        return [Match(start, end, meaning, Fit.PART) for meaning in meanings]

    def _namesakes(self, word: str, parts: list[Span]) -> Iterator[Match]:
        """Our own names that end inside a part: "kokosmilch", though "kokos" and "milchpulver" cover the word best."""
        begins = 0
        for start, end in parts:
            for inside in range(start + SHORTEST_PART, end) if start > 0 else ():
                meanings = self.index.by_word.get(word[begins:inside], {})
                if any(meaning.everyday for meaning in meanings):
                    yield from self._exactly(word, begins, inside, self._of_parts)
            begins = start

    def _glued_names(self, word: str, parts: list[Span]) -> Iterator[Match]:
        """Names of two words, written as one: "cocoabutter"."""
        for (start, middle), (again, end) in pairwise(parts):
            if middle == again:
                both = (stem_of(word[start:middle]), stem_of(word[middle:end]))
                for meaning in self.meant(self.index.by_stems.get(both), self._of_parts):
                    yield Match(start, end, meaning, Fit.PART)


def moved(matches: Iterable[Match], by: int) -> list[Match]:
    return [Match(start + by, end + by, meaning, fit) for start, end, meaning, fit in matches]
