"""Finds a tag in a product's label text, which may be in another language than the tag."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.tags import folded, split_tag

# How many letters are shown on each side of the word, and of a label in which it is not found.
_AROUND, _UNMARKED = 90, 450
# A run of words up to the next sign or number.
_PHRASE = re.compile(r"[^\W\d_](?:(?! [-–] )[^,;:.()\[\]%*\d])*(?<![\s_])")
_MOST_WORDS = 8
# Low enough for cognates, such as "powder" and "poudre".
_ALIKE = 65
_ENOUGH, _NEARLY_THE_SAME = 0.45, 0.8
_OTHER_WORD = 0.02


class Marked(NamedTuple):
    before: str
    word: str
    after: str
    # Whether the word is only the likeliest phrase.
    is_guess: bool


class Marker:
    def __init__(self, spellings: Sequence[str], ingredient: str | None, taxonomy: Taxonomy) -> None:
        # A known ingredient has been sought by all its names, so half of one would be a wrong guess.
        self._unknown = "" if ingredient else spellings[0]
        self._taxonomy = taxonomy
        stored = [rest for _, rest in map(split_tag, spellings)]
        self._printed = _pattern(stored + self._names(ingredient))

    def split(self, label: str) -> Marked:
        printed = self._as_printed(label)
        span = printed or self._likeliest(label)
        if not span:
            return Marked("", "", _start_of(label, _UNMARKED), is_guess=False)
        start, end = span
        return Marked(_end_of(label[:start]), label[start:end], _start_of(label[end:], _AROUND), is_guess=not printed)

    def _as_printed(self, label: str) -> tuple[int, int] | None:
        """It is searched in tag form, with each letter's place in the label kept."""
        letters = [folded(letter) or "-" for letter in label]
        places = [place for place, letter in enumerate(letters) for _ in letter]
        match = self._printed.search("".join(letters))
        if not match:
            return None
        return places[match.start()], places[match.end() - 1] + 1

    def _likeliest(self, label: str) -> tuple[int, int] | None:
        likeness = {phrase.span(): self._likeness(folded(phrase[0])) for phrase in _PHRASE.finditer(label)}
        good = [span for span in likeness if likeness[span] >= _ENOUGH]
        return max(good, key=lambda span: likeness[span], default=None)

    def _likeness(self, phrase: str) -> float:
        """The share of the tag's words that a phrase holds, translated or spelt alike. Other words count against it."""
        own = [word for word in phrase.split("-") if len(word) > 2]
        held = [1.0 if names.search(phrase) else _alike(word, own) for word, names in self._words]
        # Two words that are merely alike are chance; one must be translated or nearly the same.
        if max(held, default=0) <= _NEARLY_THE_SAME:
            return 0.0
        return sum(held) / len(held) - _OTHER_WORD * abs(len(own) - len(held))

    @cached_property
    def _words(self) -> list[tuple[str, re.Pattern[str]]]:
        """Each word of an unknown tag, with the names of the ingredient that it is, if it is one."""
        language, rest = split_tag(self._unknown)
        words = [word for word in folded(rest).split("-") if len(word) > 2][:_MOST_WORDS]
        return [(word, _pattern(self._names(self._taxonomy.identify(f"{language or 'en'}:{word}")))) for word in words]

    def _names(self, ingredient: str | None) -> list[str]:
        if not ingredient:
            return []
        return [name for own in self._taxonomy.entries[ingredient].names.values() for name in own]


def _start_of(text: str, size: int) -> str:
    if len(text) > size:
        return text[:size] + "…"
    return text


def _end_of(text: str) -> str:
    if len(text) > _AROUND:
        return "…" + text[-_AROUND:]
    return text


def _alike(word: str, others: Iterable[str]) -> float:
    return max((fuzz.ratio(word, other, score_cutoff=_ALIKE) for other in others), default=0) / 100


def _pattern(names: Iterable[str]) -> re.Pattern[str]:
    wanted = sorted(set(map(folded, names)) - {""}, key=lambda word: (-len(word), word))
    # A label may join or space the words of a tag, and may add a plural to any of them.
    choices = "|".join("s?-*".join(map(re.escape, word.split("-"))) for word in wanted)
    return re.compile(rf"(?<![^-])(?:{choices or '(?!)'})s?(?![^-])")
