"""Finds the names of ingredients among the words of a label, in nine languages at once.

A label seldom says which language it is in, and may be in several. So every name is looked for, and each carries the
languages in which it has that meaning. `text.py` sets a name aside when the label proves to be in another.
"""

import string
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from workbench.knowledge.placing import place
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import phrasebook
from workbench.language.phrasebook import LANGUAGES
from workbench.language.stems import is_plural, stem
from workbench.language.tags import ANY_LANGUAGE, plain, split_tag

# A set of languages is a number with one bit for each, so that many labels' sets can be compared at once.
BIT = {language: 1 << number for number, language in enumerate(LANGUAGES)}
EVERY_LANGUAGE = sum(BIT.values())
NO_LANGUAGE = 0
# These write "wheat flour" as one word. English does so seldom, and there both parts must be known.
_COMPOUNDING = BIT["de"] | BIT["nl"] | BIT["sv"]
# In letters: the shortest part of a compound, one that is seldom there by chance, and one that never is.
_SHORTEST_PART, _TELLING_PART, _UNMISTAKABLE_PART = 3, 4, 6
_LONGEST_WORD = 60
_WORDS_KEPT = 200_000
_SMALL_WORDS = ("denial.before", "grammar.and_or", "grammar.linking", "grammar.with", "label.filler", "traces.may")
# The ingredient of a name that only hides the shorter ones in it, as "milk thistle" does.
NOTHING = ""

Stems = tuple[str, ...]
# For each ingredient, the languages in which some words are its name.
Meanings = dict[str, int]


class Name(NamedTuple):
    ingredient: str
    # The places of its first word, and of the word after its last.
    start: int
    end: int
    # The languages in which it has this meaning, and those in which it means something else.
    languages: int = EVERY_LANGUAGE
    rivals: int = NO_LANGUAGE
    # Whether it comes from a language's `other_names`, for want of a name in the taxonomy.
    stands_in: bool = False


class Word(NamedTuple):
    stem: str
    # The language that alone has this word, if there is one.
    proves: int
    # What it names by itself, each with its `languages` and `rivals`.
    names: tuple[tuple[str, int, int], ...]


class Lexicon:
    """The names in the taxonomy's files. It keeps each word that it has read."""

    def __init__(self, files: Taxonomy) -> None:
        self._one_word: dict[str, Meanings] = {}
        self._one_stem: dict[str, Meanings] = {}
        # The one-word names that have each stem.
        self._forms: dict[str, list[str]] = {}
        self._longer: dict[Stems, Meanings] = {}
        # For the first two stems of the longer names, how many words they have.
        self._lengths: dict[Stems, set[int]] = {}
        # The languages that use a word, or a stem, in any name.
        self._users: dict[str, int] = {}
        self._stem_users: dict[str, int] = {}
        # For the first letters of each name that can be part of a compound, how many letters it has.
        self._part_sizes: dict[str, set[int]] = {}
        for language, form, ingredient in files.spelled:
            if language in BIT or language == ANY_LANGUAGE:
                self._add(plain(form).split(), ingredient, BIT.get(language, EVERY_LANGUAGE))
        self._other_names: set[Stems] = set()
        self._standing_in: set[Stems] = set()
        for language in LANGUAGES:
            for entry in phrasebook.words("text.other_names", language):
                name, meaning = entry.split("/")
                self._add_if_lacking(name.split(), place(meaning, files) or NOTHING, BIT[language])
            # English "not" is no Swedish nut.
            for key in _SMALL_WORDS:
                for word in filter(str.isalpha, phrasebook.words(key, language)):
                    self._users[word] = self._users.get(word, NO_LANGUAGE) | BIT[language]
        # The words that one language alone has.
        self.proving = {
            word: users for word, users in self._users.items() if users.bit_count() == 1 and len(word) >= _TELLING_PART
        }
        self._words: dict[str, Word] = {}

    def word(self, word: str) -> Word:
        found = self._words.get(word)
        if found is None:
            if len(self._words) >= _WORDS_KEPT:
                self._words.clear()
            found = self._words[word] = self._read(word)
        return found

    def names(self, words: Sequence[Word]) -> list[Name]:
        """Every name among these words, those that lie inside a longer one too."""
        found = []
        stems = tuple([word.stem for word in words])
        for start, word in enumerate(words):
            for ingredient, languages, rivals in word.names:
                found.append(Name(ingredient, start, start + 1, languages, rivals))
            for length in self._lengths.get(stems[start : start + 2], ()):
                run = stems[start : start + length]
                if len(run) == length:
                    for ingredient in self._longer.get(run, ()):
                        found.append(Name(ingredient, start, start + length, stands_in=run in self._standing_in))
        return found

    def is_namesake(self, words: Sequence[Word]) -> bool:
        """Whether a language's file says that these words mean something else than their parts."""
        return len(words) > 1 and tuple(word.stem for word in words) in self._other_names

    def _add_if_lacking(self, words: list[str], ingredient: str, language: int) -> None:
        stems = tuple(map(stem, words))
        self._other_names.add(stems)
        if len(words) == 1:
            if not _union(self._one_word.get(words[0], {})) & language:
                self._add(words, ingredient, language)
        elif stems not in self._longer:
            self._standing_in.add(stems)
            self._add(words, ingredient, language)

    def _add(self, words: list[str], ingredient: str, languages: int) -> None:
        stems = tuple(map(stem, words))
        for word, its_stem in zip(words, stems, strict=True):
            self._users[word] = self._users.get(word, NO_LANGUAGE) | languages
            self._stem_users[its_stem] = self._stem_users.get(its_stem, NO_LANGUAGE) | languages
        if len(words) > 1:
            _note(self._longer.setdefault(stems, {}), ingredient, languages)
            self._lengths.setdefault(stems[:2], set()).add(len(stems))
        elif words and not words[0].isdigit():
            _note(self._one_word.setdefault(words[0], {}), ingredient, languages)
            _note(self._one_stem.setdefault(stems[0], {}), ingredient, languages)
            self._forms.setdefault(stems[0], []).append(words[0])
            if languages & (_COMPOUNDING | BIT["en"]) and len(words[0]) >= _TELLING_PART:
                self._part_sizes.setdefault(words[0][:_TELLING_PART], set()).add(len(words[0]))

    def _read(self, word: str) -> Word:
        # A percentage or a footnote often sticks to its word: "lait3,5%".
        letters = word.strip(string.digits)
        if word not in self._users and letters != word and len(letters) >= _SHORTEST_PART:
            return self.word(letters)._replace(proves=NO_LANGUAGE)
        users, its_stem = self._users.get(word, NO_LANGUAGE), stem(word)
        exact = self._one_word.get(word, {})
        names = [(ingredient, languages, users & ~languages) for ingredient, languages in exact.items()]
        # In a language where the word is a name as it stands, it is no form of another: "pesca" is not "pesce".
        named_in = _union(exact)
        for ingredient, languages in self._one_stem.get(its_stem, {}).items():
            if others := languages & ~named_in:
                # A short word can look like a form of a name by chance, so any other language outweighs that.
                likely = len(word) >= _UNMISTAKABLE_PART or any(is_plural(word, name) for name in self._forms[its_stem])
                rivals = users if likely else EVERY_LANGUAGE
                names.append((ingredient, others, rivals & ~others))
        if not names and word.isalpha():
            names = self._in_compound(word[:_LONGEST_WORD])
        return Word(its_stem, self.proving.get(word, NO_LANGUAGE), tuple(names))

    def _in_compound(self, word: str) -> list[tuple[str, int, int]]:
        parts = list(self._parts(word))
        names = []
        for part in longest(parts):
            rivals = EVERY_LANGUAGE & ~part.languages
            if part.end - part.start >= _UNMISTAKABLE_PART:
                rivals = NO_LANGUAGE
            names.append((part.ingredient, part.languages, rivals))
        return names

    def _parts(self, word: str) -> Iterator[Name]:
        """The names inside a word. Their places are those of letters."""
        spans = [(0, _SHORTEST_PART), (max(len(word) - _SHORTEST_PART, 0), len(word))]
        for start in range(len(word) - _TELLING_PART + 1):
            for size in self._part_sizes.get(word[start : start + _TELLING_PART], ()):
                spans.append((start, start + size))
        for start, end in spans:
            if end <= len(word) and (meanings := self._one_word.get(word[start:end])):
                possible = self._compounding(word[:start], end - start, word[end:])
                for ingredient, languages in meanings.items():
                    if languages & possible:
                        yield Name(ingredient, start, end, languages & possible)

    def _compounding(self, head: str, size: int, tail: str) -> int:
        """The languages in which a name of this size can stand between this head and this tail."""
        if len(head) + len(tail) < _SHORTEST_PART:
            return NO_LANGUAGE
        languages = self._knowing(head) & self._knowing(tail) & (_COMPOUNDING | BIT["en"])
        at_an_end = not head or not tail
        if size > _TELLING_PART or (size == _TELLING_PART and at_an_end):
            languages |= _COMPOUNDING
        return languages

    def _knowing(self, rest: str) -> int:
        """The languages in which the rest of a compound is a word. No rest at all suits every language."""
        if not rest:
            return EVERY_LANGUAGE
        if len(rest) < _SHORTEST_PART:
            return NO_LANGUAGE
        if rest in phrasebook.word_set("grammar.compound_parts"):
            return EVERY_LANGUAGE
        return self._stem_users.get(stem(rest), NO_LANGUAGE)


class DecidedNames:
    """What curators' decisions add to the lexicon, and take from it."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._given: dict[Stems, list[str]] = {}
        self._taken: dict[Stems, list[str]] = {}
        for tag in sorted({*taxonomy.decided, *taxonomy.differing(taxonomy.files)}):
            ingredient, in_files = taxonomy.identify(tag), taxonomy.undecided(tag)
            if ingredient:
                self._given.setdefault(stems_of(tag), []).append(ingredient)
            # A word that is in dispute, or split, keeps the meaning that the files give it.
            if in_files and in_files != ingredient and (ingredient or taxonomy.ignores(tag)):
                self._taken.setdefault(stems_of(tag), []).append(in_files)
        self._lengths: dict[str, set[int]] = {}
        for stems in (*self._given, *self._taken):
            if stems:
                self._lengths.setdefault(stems[0], set()).add(len(stems))

    def applied(self, names: list[Name], words: Sequence[Word]) -> list[Name]:
        for start, word in enumerate(words):
            for length in self._lengths.get(word.stem, ()):
                run = tuple(each.stem for each in words[start : start + length])
                if len(run) == length and (run in self._given or run in self._taken):
                    names = self._decided_at(start, run, names)
        return names

    def _decided_at(self, start: int, run: Stems, names: list[Name]) -> list[Name]:
        end = start + len(run)

        def is_replaced(name: Name) -> bool:
            is_the_run = (name.start, name.end) == (start, end)
            return is_the_run and (name.stands_in or name.ingredient in self._taken.get(run, ()))

        given = [Name(ingredient, start, end) for ingredient in self._given.get(run, ())]
        return [name for name in names if not is_replaced(name)] + given


@lru_cache(maxsize=2**16)
def stems_of(tag: str) -> Stems:
    return tuple(map(stem, plain(split_tag(tag)[1]).split()))


def longest(names: list[Name]) -> list[Name]:
    """Without those that lie inside a longer name, as "milk" does in "coconut milk"."""
    if len(names) < 2:
        return names
    outer, reached = set(), 0
    # By their starts, and the longest first, so that each comes after any that holds it.
    for start, end in sorted({(name.start, name.end) for name in names}, key=lambda span: (span[0], -span[1])):
        if end > reached:
            outer.add((start, end))
            reached = end
    return [name for name in names if (name.start, name.end) in outer]


def _note(meanings: Meanings, ingredient: str, languages: int) -> None:
    meanings[ingredient] = meanings.get(ingredient, NO_LANGUAGE) | languages


def _union(meanings: Mapping[str, int]) -> int:
    languages = NO_LANGUAGE
    for each in meanings.values():
        languages |= each
    return languages
