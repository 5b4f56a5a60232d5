"""Finds a tag in a product's label text, which may be in another language than the tag."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from rapidfuzz import fuzz

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.tags import folded, split_tag

_AROUND = 90
_PHRASE = re.compile(r"[^\W\d_](?:(?! [-–] )[^,;:.()\[\]%*\d])*(?<![\s_])")
_MOST_WORDS = 8
# Low enough for cognates, such as "powder" and "poudre".
_ALIKE = 65
_ENOUGH = 0.45


class Marker:
    def __init__(self, spellings: Sequence[str], ingredient: str | None, taxonomy: Taxonomy) -> None:
        # A known ingredient has been sought by all its names, so half of one would be a wrong guess.
        self._unknown, self._taxonomy = "" if ingredient else spellings[0], taxonomy
        self._printed = _pattern([*(split_tag(tag)[1] for tag in spellings), *self._names(ingredient)])

    def split(self, label: str) -> tuple[str, str, str, bool]:
        """The label as before, word and after, and whether the word is only the likeliest phrase."""
        found = self._as_printed(label)
        start, end = found or self._likeliest(label) or (0, 0)
        reach = end + _AROUND * (1 if end else 5)
        before = ("…" if start > _AROUND else "") + label[max(start - _AROUND, 0) : start]
        return before, label[start:end], label[end:reach] + ("…" if reach < len(label) else ""), bool(end and not found)

    def _as_printed(self, label: str) -> tuple[int, int] | None:
        """It is searched in tag form, with each letter's place in the label kept."""
        letters = [folded(letter) or "-" for letter in label]
        places = [place for place, letter in enumerate(letters) for _ in letter]
        match = self._printed.search("".join(letters))
        return (places[match.start()], places[match.end() - 1] + 1) if match else None

    def _likeliest(self, label: str) -> tuple[int, int] | None:
        scored = [(self._likeness(folded(phrase[0])), phrase.span()) for phrase in _PHRASE.finditer(label)]
        likeness, span = max(scored, key=lambda each: each[0], default=(0.0, (0, 0)))
        return span if likeness >= _ENOUGH else None

    def _likeness(self, phrase: str) -> float:
        """The share of the tag's words that a phrase holds, translated or spelt alike. Other words count against it."""
        own = [word for word in phrase.split("-") if len(word) > 2]
        held = [1.0 if names.search(phrase) else _alike(word, own) for word, names in self._words]
        # Two words that are merely alike are chance; one must be translated or nearly the same.
        return sum(held) / len(held) - 0.02 * abs(len(own) - len(held)) if max(held, default=0) > 0.8 else 0.0

    @cached_property
    def _words(self) -> list[tuple[str, re.Pattern[str]]]:
        """Each word of an unknown tag, with the names of the ingredient that it is, if it is one."""
        language, rest = split_tag(self._unknown)
        words = [word for word in folded(rest).split("-") if len(word) > 2][:_MOST_WORDS]
        return [(word, _pattern(self._names(self._taxonomy.identify(f"{language or 'en'}:{word}")))) for word in words]

    def _names(self, ingredient: str | None) -> list[str]:
        names = self._taxonomy.entries[ingredient].names if ingredient else {}
        return [name for own in names.values() for name in own]


def _alike(word: str, others: Iterable[str]) -> float:
    return max((fuzz.ratio(word, other, score_cutoff=_ALIKE) for other in others), default=0) / 100


def _pattern(names: Iterable[str]) -> re.Pattern[str]:
    wanted = sorted(set(map(folded, names)) - {""}, key=lambda word: (-len(word), word))
    # A label may join or space the words of a tag, and may add a plural to any of them.
    choices = "|".join("s?-*".join(map(re.escape, word.split("-"))) for word in wanted)
    return re.compile(rf"(?<![^-])(?:{choices or '(?!)'})s?(?![^-])")
