"""Every name of a taxonomy as a numbered row, so that a text can be compared with all of them at once."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.tags import ANY_LANGUAGE, plain, words
from workbench.suggestions.spelling import read_tag, sound, sounded_stem

Floats = NDArray[np.floating]
Numbers = NDArray[np.intp]

# Longer texts are run-on labels, not names. Cutting them bounds the work for any input.
LONGEST_TEXT = 200


class Names:
    """Entries are numbered in the order of their ids. Each has adjacent rows, a language's main name first."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.ids = sorted(taxonomy.entries)
        self.number = {key: number for number, key in enumerate(self.ids)}
        decided = defaultdict(list)
        for tag, key in sorted(taxonomy.decided.items()):
            decided[key].append(tag)

        self.written: list[str] = []
        self.texts: list[str] = []
        self.languages: list[str] = []
        starts, ends = [], []
        for key in self.ids:
            starts.append(len(self.texts))
            rows: dict[tuple[str | None, str], str] = {}
            for language, names in taxonomy.entries[key].names.items():
                for name in names:
                    rows.setdefault((language, plain(name)), name)
            for tag in (key, *decided[key]):
                rows.setdefault(read_tag(tag), words(tag))
            for (prefix, text), written in rows.items():
                self.written.append(written)
                self.texts.append(text[:LONGEST_TEXT])
                self.languages.append(prefix or ANY_LANGUAGE)
            ends.append(len(self.texts))

        self.starts: Numbers = np.array(starts, dtype=np.intp)
        self.ends: Numbers = np.array(ends, dtype=np.intp)
        self.entry: Numbers = np.repeat(np.arange(len(starts)), self.ends - self.starts)
        # One pass over one long text is several times faster than a pass a name.
        sounded = sound("".join(f"{text}\n" for text in self.texts))
        self.sounds = sounded.split("\n")[:-1]
        stem_of = {word: sounded_stem(word) for word in {word for text in self.texts for word in text.split()}}
        self.stems = [[stem_of[word] for word in text.split()] for text in self.texts]
        self._codes = {language: code for code, language in enumerate(dict.fromkeys(self.languages))}
        self._language = np.array([self._codes[language] for language in self.languages], dtype=np.int32)

    def in_language(self, language: str | None) -> NDArray[np.bool_]:
        return np.asarray(self._language == self._codes.get(language or "en", -1))

    def best(self, by_row: Floats) -> Floats:
        """For each entry, the highest value among its rows."""
        return np.maximum.reduceat(by_row, self.starts)

    def rows(self, entry: int) -> range:
        return range(self.starts[entry], self.ends[entry])

    def main_rows(self, language: str | None) -> dict[int, int]:
        """The row of each entry's main name in a language, for the entries that have one."""
        rows = np.flatnonzero(self.in_language(language))
        main: dict[int, int] = {}
        for entry, row in zip(self.entry[rows].tolist(), rows.tolist(), strict=True):
            main.setdefault(entry, row)
        return main
