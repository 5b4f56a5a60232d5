"""A taxonomy's names as plain text, and where they are found in another text."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials, phrasebook
from workbench.language.tags import ANY_LANGUAGE, plain, split_tag
from workbench.language.vocabulary import Hit, Vocabulary

# A label's language is often not the one that its tags claim.
EVERY_LANGUAGE = (*phrasebook.LANGUAGES, ANY_LANGUAGE)
# From this many letters, a likeness is seldom chance.
DISTINCTIVE = 5
_SHORTEST_FOREIGN_WORD = 3
_MOST_USERS = 50


class Name(NamedTuple):
    language: str
    text: str


class NameIndex:
    """It reads lazily, and keeps what it has read."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self._vocabularies: dict[str, Vocabulary] = {}
        self._runs: dict[str, dict[str, set[str]]] = {}
        self._roots: dict[Name, list[str]] = {}
        self._main_names: dict[str, Name] = {}

    def names(self, key: str) -> list[Name]:
        return self._by_entry.get(key, [])

    def main_name(self, key: str) -> Name:
        """The first English name, or else the id."""
        if key not in self._main_names:
            language, text = split_tag(key)
            if english := self.taxonomy.entries[key].names.get("en"):
                language, text = "en", english[0]
            self._main_names[key] = Name(language or "en", plain(text))
        return self._main_names[key]

    def english_name(self, key: str) -> str | None:
        language, text = self.main_name(key)
        return text if language == "en" else None

    def name_in(self, key: str, language: str) -> str | None:
        """The first name that an entry has in a language."""
        if self.main_name(key).language == language:
            return self.main_name(key).text
        return next((name.text for name in self.names(key) if name.language == language), None)

    def lineage(self, key: str) -> set[str]:
        """An entry and its ancestors."""
        return {key, *self.taxonomy.ancestors(key)}

    def vocabulary(self, language: str) -> Vocabulary:
        if language not in self._vocabularies:
            self._vocabularies[language] = Vocabulary(language, self._by_language.get(language, ()))
        return self._vocabularies[language]

    def users_of_words(self, language: str, words: str) -> set[str]:
        """The entries that have this very word, or these two neighbouring words, in a name."""
        if language not in self._runs:
            users: dict[str, set[str]] = {}
            for text, key in self._by_language.get(language, ()):
                own = text.split()
                for run in (*own, *map(" ".join, pairwise(own))):
                    users.setdefault(run, set()).add(key)
            self._runs[language] = users
        return self._runs[language].get(words, set())

    def hits(self, name: Name, other_languages: Sequence[str] = (), *, short_words: bool = False) -> list[Hit]:
        """The names of the text's own language, and those of the others for the words that its own cannot explain."""
        own = self.vocabulary(name.language)
        hits = list(own.hits(name.text))
        if not other_languages:
            return hits
        explained = [hit for hit in hits if hit.kind == "word" and " " not in hit.part_of(name.text)]
        if len({hit.start for hit in explained}) == len(name.text.split(" ")):
            return hits
        for language in other_languages:
            if language == name.language:
                continue
            for hit in self.vocabulary(language).hits(name.text):
                if hit.kind not in ("word", "part") or any(hit.within(word) for word in explained):
                    continue
                short_but_telling = hit.kind == "word" and (
                    language == ANY_LANGUAGE or (short_words and self._is_foreign(hit, name))
                )
                if hit.size >= DISTINCTIVE or short_but_telling:
                    hits.append(hit)
        return hits

    def derived(self, name: Name, hits: list[Hit]) -> list[Hit]:
        """Words made from a name, as "mleczna" is from "mleko", where no name or denial explains them."""
        if name.language == "en":
            return []
        explained = [(hit.start, hit.end) for hit in hits if hit.kind == "word"]
        explained += [denial.span for denial in denials.find(name.text, name.language)]
        found = []
        for word in re.finditer(r"\S+", name.text):
            is_explained = any(start < word.end() and word.start() < end for start, end in explained)
            if len(word[0]) >= DISTINCTIVE and not is_explained:
                found += [Hit(*word.span(), key, "word") for key in self._roots_of(Name(name.language, word[0]))]
        return found

    def _is_foreign(self, hit: Hit, name: Name) -> bool:
        """Whether a short word can only be another language's."""
        word = hit.part_of(name.text)
        if len(word) < _SHORTEST_FOREIGN_WORD or self.vocabulary(name.language).has_word(word):
            return False
        # English "not" is no Swedish nut.
        return hit.end == len(name.text) or not denials.is_wording(word)

    def _roots_of(self, word: Name) -> list[str]:
        if word not in self._roots:
            self._roots[word] = sorted(self._find_roots(word))
        return self._roots[word]

    def _find_roots(self, word: Name) -> set[str]:
        """The entries that use the word tell what it means: "czekolada mleczna" is milk chocolate."""
        own = self.vocabulary(word.language)
        users = sorted(own.users(word.text))[:_MOST_USERS]
        translations = [english for key in users if (english := self.english_name(key))]
        if not translations:
            return own.suffixed(word.text)
        times: Counter[str] = Counter()
        for english in translations:
            times.update({hit.ingredient for hit in self.vocabulary("en").hits(english) if hit.kind == "word"})
        return {key for key in times if own.akin(word.text, key) and times[key] >= len(translations) / 3}

    @cached_property
    def _by_entry(self) -> dict[str, list[Name]]:
        names: dict[str, list[Name]] = {}
        for language, form, key in self.taxonomy.spelled:
            if key not in self.taxonomy.exported and (text := form.replace("-", " ").strip()):
                names.setdefault(key, []).append(Name(language, text))
        return names

    @cached_property
    def _by_language(self) -> dict[str, list[tuple[str, str]]]:
        """Each language's names with their entries."""
        names: dict[str, list[tuple[str, str]]] = {}
        for key, own in self._by_entry.items():
            for language, text in own:
                names.setdefault(language, []).append((text, key))
        for language in phrasebook.LANGUAGES:
            names.setdefault(language, []).extend(_respellings(language, names[language]))
        return names


def _respellings(language: str, names: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """A taxonomy without synonyms has "soya" and lacks "soy"."""
    pairs = [entry.split("/") for entry in phrasebook.words("grammar.spellings", language)]
    if not pairs:
        return []
    owners = dict(names)
    both_ways = [*pairs, *(pair[::-1] for pair in pairs)]
    return [(missing, owners[known]) for known, missing in both_ways if known in owners and missing not in owners]
