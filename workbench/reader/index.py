"""The one index of names: the taxonomy's in every language, our everyday ones, and the treatments and filler."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, TypeVar

from workbench.language import everyday, phrasebook, stems
from workbench.language.tags import ANY_LANGUAGE
from workbench.reader.compounds import PartFinder
from workbench.reader.cutting import plain_words
from workbench.reader.stretches import Role

# A set of languages is a number with a bit for each, so that the sets of many labels fit in a column.
Languages = int
NO_LANGUAGE: Languages = 0
# The languages whose wording we know have the lowest bits.
OUR_BITS = {language: 1 << number for number, language in enumerate(phrasebook.LANGUAGES)}
OUR_LANGUAGES: Languages = sum(OUR_BITS.values())
# The taxonomy's rarest languages share the last bit.
_LAST_BIT = 62
EVERY_LANGUAGE: Languages = (1 << _LAST_BIT + 1) - 1
# The fewest letters of a word that shows a label to be in one of our languages, and in another.
_PROVING, _PROVING_ANOTHER = 4, 5
_SMALL_WORDS = ("denial.before", "grammar.and_or", "grammar.linking", "grammar.with", "label.filler", "traces.may")
_CYRILLIC_OR_GREEK_ENDING = re.compile(r"(?<=...)(?:[ая]ми|[ое]го|[ыи][хм]|[ое]м|[аеиоуыэюяьі]{1,2}|[αεηιου]{1,2}σ?)$")
# Scripts that are written without spaces.
UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\u9fff]")
_WORD_IN_ONE_SIGN = re.compile("[\u2e80-\u9fff\uac00-\ud7af]")

Stems = tuple[str, ...]
Key = TypeVar("Key", str, Stems)


class Meaning(NamedTuple):
    role: Role
    # Empty for filler, and for an everyday name that the taxonomy has no entry for.
    entry: str = ""
    # The list in `language/names/` that it comes from, if any.
    everyday: str = ""


FILLER = Meaning(Role.FILLER)
# Each meaning of some words, with the languages in which they have it.
Meanings = dict[Meaning, Languages]


class NameIndex:
    """For the files of a taxonomy. No decision changes it."""

    def __init__(
        self, names: Sequence[tuple[str, str, str]], treatments: Collection[str], entry_of: Callable[[str], str | None]
    ) -> None:
        """`names` are each a language, a name and its entry. `entry_of` finds the entry that has an English name."""
        self._bits = _bits_for([*(language for language, _, _ in names), *everyday.LANGUAGES])
        self.by_word: dict[str, Meanings] = {}
        self.by_stem: dict[str, Meanings] = {}
        # The names of several words; and for their first two stems, how many words they have.
        self.by_stems: dict[Stems, Meanings] = {}
        self.lengths: dict[Stems, set[int]] = {}
        # The languages that use a word, or a stem, anywhere in a name.
        self.users: dict[str, Languages] = {}
        self.stem_users: dict[str, Languages] = {}

        entries = {entry for _, _, entry in names}
        meanings = {entry: Meaning(Role.TREATMENT if entry in treatments else Role.NAME, entry) for entry in entries}
        for language, name, entry in names:
            self._add(name, meanings[entry], self.bit(language))
        entry_of = cache(entry_of)
        for language in everyday.LANGUAGES:
            for name, meaning in _everyday_names(language, entry_of):
                self._add(name, meaning, self.bit(language))
        for language, bit in OUR_BITS.items():
            for name, meaning in _treatments_and_filler(language):
                self._add(name, meaning, bit)
            for word in phrasebook.spelt_out("text.common", language):
                self._note_use(word, stem_of(word), bit)

    def bit(self, language: str | None) -> Languages:
        if language == ANY_LANGUAGE:
            return EVERY_LANGUAGE
        if language is None:
            return NO_LANGUAGE
        return self._bits.get(language, 1 << _LAST_BIT)

    def bits(self, languages: Iterable[str]) -> Languages:
        """Those of these languages that have a bit of their own."""
        return sum(self._bits.get(language, NO_LANGUAGE) for language in languages)

    @cached_property
    def parts(self) -> PartFinder:
        """For every word that any name has."""
        return PartFinder([*self.users, *phrasebook.words("grammar.compound_parts")])

    @cached_property
    def unspaced_parts(self) -> PartFinder:
        """For the names in scripts without spaces, where one sign can be a word."""
        return PartFinder(filter(UNSPACED.search, self.by_word), first_letters=2)

    def has_everyday_name(self, words: str) -> bool:
        own = stems_of(words)
        meanings = self.by_stems.get(own) or self.by_stem.get("".join(own)) or {}
        return any(meaning.everyday for meaning in meanings)

    def proves(self, word: str) -> Languages:
        """The languages that a text with this word is in: "suiker" proves Dutch, but "water" proves nothing."""
        users = self.users.get(word, NO_LANGUAGE)
        ours = users & OUR_LANGUAGES
        if ours.bit_count() == 1 and len(word) >= _PROVING and word.isalpha():
            return ours
        if not ours and word.isalpha() and (len(word) >= _PROVING_ANOTHER or not word.isascii()):
            return users
        return NO_LANGUAGE

    def _add(self, name: str, meaning: Meaning, languages: Languages) -> None:
        words = plain_words(name).split()
        own_stems = tuple(map(stem_of, words))
        for word, stem in zip(words, own_stems, strict=True):
            self._note_use(word, stem, languages)
        if len(words) > 1:
            _note(self.by_stems, own_stems, meaning, languages)
            self.lengths.setdefault(own_stems[:2], set()).add(len(words))
        elif words and (meaning.role != Role.NAME or _can_be_a_name(words[0])):
            _note(self.by_word, words[0], meaning, languages)
            if meaning != FILLER:
                _note(self.by_stem, own_stems[0], meaning, languages)

    def _note_use(self, word: str, stem: str, languages: Languages) -> None:
        self.users[word] = self.users.get(word, NO_LANGUAGE) | languages
        self.stem_users[stem] = self.stem_users.get(stem, NO_LANGUAGE) | languages


@lru_cache(maxsize=2**18)
def stem_of(word: str) -> str:
    """What the forms and spellings of a word have in common, in any language."""
    if not word.isascii():
        return _CYRILLIC_OR_GREEK_ENDING.sub("", word)
    return stems.stem(stems.respelt(word))


def stems_of(text: str) -> Stems:
    return tuple(map(stem_of, plain_words(text).split()))


def _everyday_names(language: str, entry_of: Callable[[str], str | None]) -> Iterator[tuple[str, Meaning]]:
    def entry(key: str) -> str:
        return next(filter(None, map(entry_of, everyday.english_names(key))), "")

    for key, names in everyday.names(language).items():
        yield from ((name, Meaning(Role.NAME, entry(key), everyday=key)) for name in names)
    for key, names in everyday.certain_names(language).items():
        yield from ((name, Meaning(Role.NAME, entry(key))) for name in names)


def _treatments_and_filler(language: str) -> Iterator[tuple[str, Meaning]]:
    for key in phrasebook.lists(language):
        table, _, own = key.partition(".")
        if table == "treatments":
            yield from ((name, Meaning(Role.TREATMENT, f"xx:{own}")) for name in phrasebook.spelt_out(key, language))
        elif table == "filler" or key in _SMALL_WORDS:
            yield from ((name, FILLER) for name in phrasebook.spelt_out(key, language))


def _bits_for(languages: Iterable[str]) -> dict[str, Languages]:
    others = Counter(language for language in languages if language not in OUR_BITS and language != ANY_LANGUAGE)
    commonest = [language for language, _ in others.most_common(_LAST_BIT - len(OUR_BITS))]
    return OUR_BITS | {language: 1 << number for number, language in enumerate(commonest, len(OUR_BITS))}


def _can_be_a_name(word: str) -> bool:
    """A bare "330" may be anything, and the "d" of "d'autres" is no vitamin. One Asian sign can be a word."""
    return not word.isdigit() and (len(word) > 1 or _WORD_IN_ONE_SIGN.match(word) is not None)


def _note(table: dict[Key, Meanings], key: Key, meaning: Meaning, languages: Languages) -> None:
    meanings = table.setdefault(key, {})
    meanings[meaning] = meanings.get(meaning, NO_LANGUAGE) | languages
