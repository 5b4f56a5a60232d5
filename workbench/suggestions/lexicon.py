"""How much each word of a tag is like the words of each name: as it is spelt, nearly, or in translation.

This only weighs likeness. Which names a tag holds is for the reader to say, in `sightings.py`.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy import sparse

from workbench.language.tags import split_tag
from workbench.reader.compounds import best_parts
from workbench.suggestions import translations
from workbench.suggestions.names import Floats, Names, Numbers
from workbench.suggestions.spelling import sounded_stem

_NEAR = 0.76
_SHORTEST_PART = 3
_LONGEST_COMPOUND = 45
_OTHER_LANGUAGE = 0.85
_PIVOT_LANGUAGES = 2
_MOST_NEAR_SPELLINGS = 6
# Very short words are mostly "of" and "de", which say little however rare.
_SMALL_WORD = 0.4
# An unknown word is rare, but often a brand or a place that should not decide the match.
_UNKNOWN_WORD = 0.7
_REMEMBERED_WORDS = 10_000


@dataclass(frozen=True)
class Word:
    text: str
    weight: float
    # Whether some name in the tag's language has this word.
    known: bool
    # The stems that it may stand for, by number, each with a strength up to 1.
    spellings: dict[int, float]
    meanings: dict[int, float]


@dataclass(frozen=True)
class WordMatch:
    """For each name: the share of it that is found in the text, and the share of the text that it covers."""

    found: Floats
    covers: Floats
    likeness: Floats
    # By word of the text, then by name.
    holds: Floats
    shares: Floats

    @classmethod
    def of(cls, words: list[Word], found: Floats, holds: Floats) -> "WordMatch":
        weights = np.array([word.weight for word in words], dtype=np.float32)
        shares = weights / weights.sum()
        covers = np.einsum("w,wn->n", shares, holds)
        return cls(found, covers, np.sqrt(found * covers), holds, shares)


class Lexicon:
    def __init__(self, names: Names) -> None:
        # The search for near spellings is slow, and the same words recur from tag to tag.
        self._read_word = lru_cache(_REMEMBERED_WORDS)(self._word)
        # Each stem has a number, and each name is the numbers of its stems.
        self._spelt = list(dict.fromkeys(stem for row in names.stems for stem in row))
        self._stems = {stem: number for number, stem in enumerate(self._spelt)}
        rows = [[self._stems[stem] for stem in dict.fromkeys(row)] for row in names.stems]
        self._weigh_stems(names, rows)
        self._learn_translations(names, rows)

    def _weigh_stems(self, names: Names, rows: list[list[int]]) -> None:
        """A stem weighs more the fewer entries have it."""
        stems = np.array([stem for row in rows for stem in row], dtype=np.intp)
        holders = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        ones = np.ones(len(stems))
        self._holders = sparse.csr_array((ones, (stems, holders)), shape=(len(self._stems), len(rows)))
        entries = sparse.csr_array((ones, (stems, names.entry[holders])), shape=(len(self._stems), len(names.ids)))
        entries_with_stem = np.diff(entries.indptr)

        self._rarest = float(np.log(len(names.ids) + 2))
        self._weights = np.log((len(names.ids) + 2) / (entries_with_stem + 1))
        is_small_word = np.array([len(stem) < _SHORTEST_PART and stem.isalpha() for stem in self._spelt], dtype=bool)
        self._weights[is_small_word] *= _SMALL_WORD
        self._totals = np.maximum(self._weights @ self._holders, 1e-9).astype(np.float32)

    def _learn_translations(self, names: Names, rows: list[list[int]]) -> None:
        # A stem has a sense in each language that uses it: "sale" is salt in Italian and salted in French.
        self._senses: dict[int, dict[str, int]] = defaultdict(dict)
        sense_count = 0
        senses = []
        for row, language in zip(rows, names.languages, strict=True):
            for stem in row:
                if language not in self._senses[stem]:
                    self._senses[stem][language] = sense_count
                    sense_count += 1
            senses.append([self._senses[stem][language] for stem in row])

        # Many entries are named only in the language of their id, so translate into the commonest of those.
        self._translations = []
        self._in_pivot = np.zeros(len(rows), dtype=bool)
        id_languages = Counter(language for language, _ in map(split_tag, names.ids))
        for pivot, _ in id_languages.most_common(_PIVOT_LANGUAGES):
            self._in_pivot |= names.in_language(pivot)
            main = names.main_rows(pivot)
            pairs = (
                (senses[row], rows[main[entry]]) for row, entry in enumerate(names.entry.tolist()) if entry in main
            )
            self._translations.append(translations.learn(pairs, sense_count, len(self._stems)))

    def read(self, language: str, text: str) -> list[Word]:
        return [self._read_word(language, part) for word in text.split() for part in self._split(language, word)]

    def compare(self, words: list[Word]) -> tuple[WordMatch, WordMatch]:
        """How the words match each name as they are spelt, and with their translations too."""
        found, holds = self._look_for([word.spellings for word in words])
        found_meant, holds_meant = self._look_for([_strongest(word.spellings, word.meanings) for word in words])
        # A translation counts only in the languages translated into: French "sel" is not German "Selen".
        found_meant = np.where(self._in_pivot, found_meant, found)
        holds_meant = np.where(self._in_pivot, holds_meant, holds)
        return WordMatch.of(words, found, holds), WordMatch.of(words, found_meant, holds_meant)

    def _look_for(self, readings: list[dict[int, float]]) -> tuple[Floats, Floats]:
        strengths: dict[int, float] = {}
        holds = np.zeros((len(readings), len(self._totals)), dtype=np.float32)
        for held, reading in zip(holds, readings, strict=True):
            strengths = _strongest(strengths, reading)
            for stem in sorted(reading, key=reading.__getitem__):
                held[self._rows(stem)] = reading[stem]
        found = np.zeros(len(self._totals), dtype=np.float32)
        for stem, strength in strengths.items():
            found[self._rows(stem)] += strength * self._weights[stem]
        return found / self._totals, holds

    def _rows(self, stem: int) -> Numbers:
        return np.asarray(self._holders.indices[self._holders.indptr[stem] : self._holders.indptr[stem + 1]])

    def _languages(self, word: str) -> Collection[str]:
        """Those in which some name has the word."""
        number = self._stems.get(sounded_stem(word))
        return () if number is None else self._senses[number]

    def _split(self, language: str, word: str) -> list[str]:
        """An unknown compound as its known parts: "ahornzucker" is "ahorn" and "zucker"."""
        if self._languages(word) or not word.isalpha() or len(word) > _LONGEST_COMPOUND:
            return [word]
        spans = [(start, end) for end in range(len(word) + 1) for start in range(end - _SHORTEST_PART + 1)]
        known = [(start, end) for start, end in spans if language in self._languages(word[start:end])]
        parts = [word[start:end] for start, end in best_parts(known)]
        sizes = [len(part) for part in parts]
        # One letter may be left over, as a joint.
        if len(parts) > 1 and sum(sizes) >= len(word) - 1 and max(sizes) > _SHORTEST_PART:
            return parts
        # Otherwise it may be a typo, or half known: keep the whole, and a known first or last part beside it.
        ends = [part for part in parts if word.startswith(part) or word.endswith(part)]
        return [word, *(part for part in ends if _SHORTEST_PART < len(part) <= len(word) - _SHORTEST_PART)]

    def _word(self, language: str, text: str) -> Word:
        stem = sounded_stem(text)
        is_known = language in self._languages(text)
        spellings = {}
        weight = _UNKNOWN_WORD * self._rarest
        if stem in self._stems:
            spellings[self._stems[stem]] = 1.0
            weight = float(self._weights[self._stems[stem]])
        if not is_known and len(stem) > _SHORTEST_PART and stem.isalpha():
            near = process.extract(
                stem, self._spelt, scorer=Indel.normalized_similarity, score_cutoff=_NEAR, limit=_MOST_NEAR_SPELLINGS
            )
            spellings |= {number: likeness**2 for _, likeness, number in near}
        return Word(text, weight, is_known, spellings, self._meanings(language, spellings))

    def _meanings(self, language: str, spellings: dict[int, float]) -> dict[int, float]:
        meanings: dict[int, float] = {}
        for number, strength in spellings.items():
            senses = self._senses[number]
            if language in senses:
                chosen, trust = [senses[language]], 1.0
            else:
                chosen, trust = list(senses.values()), _OTHER_LANGUAGE
            for table in self._translations:
                meanings = _strongest(meanings, translations.look_up(table, chosen, strength * trust))
        return meanings


def _strongest(one: dict[int, float], other: dict[int, float]) -> dict[int, float]:
    return one | {stem: strength for stem, strength in other.items() if strength > one.get(stem, 0)}
