"""Every place in an entry's names at which the reader finds another ingredient."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import phrasebook
from workbench.language.tags import ANY_LANGUAGE, split_tag, tag_form
from workbench.reader.cutting import plain_words
from workbench.reader.stretches import Role, Standing, Stretch

_WELL_TRANSLATED = 12


class EntryName(NamedTuple):
    language: str
    # In plain words, and as the taxonomy spells it.
    text: str
    spelt: str


class Occurrence(NamedTuple):
    name: EntryName
    # The stretch of the name that has the other ingredient, among all of its stretches.
    stretch: Stretch
    stretches: tuple[Stretch, ...]


def main_name(key: str, taxonomy: Taxonomy) -> EntryName:
    """The first English name of an entry of the files, or else the words of the tag."""
    language, words = split_tag(key)
    if key in taxonomy.own and (english := _own_names(key, "en", taxonomy)):
        return _name("en", english[0])
    return _name(language or "en", words.replace("-", " "))


def _own_names(key: str, language: str, taxonomy: Taxonomy) -> Sequence[str]:
    """Without the aliases of a loaded export. As in the log, an alias can be a suspect, but makes none of its entry."""
    names, decided = taxonomy.entries[key].names.get(language, ()), taxonomy.files.decided
    if not decided:
        return names
    return [name for name in names if decided.get(tag_form(language, name)) != key]


class Occurrences:
    """For the files' taxonomy. It keeps what it has read."""

    def __init__(self, files: Taxonomy) -> None:
        self.taxonomy = files
        self._main_readings: dict[str, tuple[Stretch, ...]] = {}
        self._in_names: dict[str, Mapping[str, list[Occurrence]]] = {}

    def in_main_name(self, key: str) -> list[Occurrence]:
        return _affirmed(main_name(key, self.taxonomy), self.main_reading(key))

    def main_reading(self, key: str) -> tuple[Stretch, ...]:
        if key not in self._main_readings:
            # An entry that few have translated may have been entered under the wrong language.
            borrow = len(self.taxonomy.entries[key].names) < _WELL_TRANSLATED
            self._main_readings[key] = self._read(key, main_name(key, self.taxonomy), borrow)
        return self._main_readings[key]

    def in_names(self, key: str) -> Mapping[str, list[Occurrence]]:
        """By ingredient, with those in the main name first."""
        if key not in self._in_names:
            _, *others = self.names(key)
            found: dict[str, list[Occurrence]] = {}
            in_others = [each for name in others for each in _affirmed(name, self._read(key, name))]
            for occurrence in self.in_main_name(key) + in_others:
                for other in occurrence.stretch.ingredients:
                    if other != key:
                        found.setdefault(other, []).append(occurrence)
            self._in_names[key] = found
        return self._in_names[key]

    def names(self, key: str) -> list[EntryName]:
        """Those that are read, the main one first."""
        names = self.taxonomy.entries[key].names
        languages = [language for language in names if language != ANY_LANGUAGE]
        if len(names) >= _WELL_TRANSLATED:
            # Among dozens of languages some name is always alike by chance, and a true mention shows in ours too.
            languages = [language for language in languages if language in phrasebook.LANGUAGES]
        main = main_name(key, self.taxonomy)
        others = (_name(language, name) for language in languages for name in _own_names(key, language, self.taxonomy))
        return [main, *(name for name in others if (name.language, name.text) != (main.language, main.text))]

    def users(self, language: str, word: str) -> set[str]:
        """The entries that have this very word in a name."""
        return self._users.get((language, word), set())

    def spellings(self, key: str, language: str) -> list[str]:
        """An entry's names in one language, in plain words."""
        return [plain_words(name) for name in self.taxonomy.entries[key].names.get(language, ())]

    def _read(self, key: str, name: EntryName, borrow: bool = False) -> tuple[Stretch, ...]:
        return self.taxonomy.undecided_reader.read(name.text, name.language, borrow=borrow, without=key).stretches

    @cached_property
    def _users(self) -> Mapping[tuple[str, str], set[str]]:
        users: dict[tuple[str, str], set[str]] = {}
        for language, form, key in self.taxonomy.spelled:
            for word in form.split("-") if key in self.taxonomy.own else ():
                users.setdefault((language, word), set()).add(key)
        return users


def _affirmed(name: EntryName, stretches: tuple[Stretch, ...]) -> list[Occurrence]:
    named = [each for each in stretches if each.role in (Role.NAME, Role.TREATMENT)]
    return [Occurrence(name, each, stretches) for each in named if each.standing != Standing.ABSENT]


def _name(language: str, spelt: str) -> EntryName:
    return EntryName(language, plain_words(spelt), spelt)
