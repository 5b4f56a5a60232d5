"""Picks out a tag among the stretches of a product's label, which may be in another language than the tag."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from workbench.knowledge.taxonomy import Taxonomy
from workbench.reader.stretches import Role, Stretch

Span = tuple[int, int]
# How many letters are shown on each side of the word, and of a label in which it is not found.
_AROUND, _UNMARKED = 90, 450
_ENDS_A_PHRASE = re.compile(r"[,;:.()\[\]%*]| [-–] ")
_MOST_WORDS, _SHORTEST_WORD = 8, 3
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
        self._reader = taxonomy.reader
        self._ingredient = ingredient
        self._spellings = [self._reader.read_tag(tag).stretches for tag in spellings]

    def split(self, label: str) -> Marked:
        stretches = self._reader.read(label).stretches
        printed = self._as_named(stretches) or self._as_spelt(stretches)
        # A known ingredient has been sought by all its names, so half of one would be a wrong guess.
        span = printed or (None if self._ingredient else self._likeliest(stretches, label))
        if not span:
            return Marked("", "", _start_of(label, _UNMARKED), is_guess=False)
        start, end = span
        return Marked(_end_of(label[:start]), label[start:end], _start_of(label[end:], _AROUND), is_guess=not printed)

    def _as_named(self, stretches: Sequence[Stretch]) -> Span | None:
        for stretch in stretches:
            if self._ingredient in (*stretch.ingredients, *stretch.treatments):
                return stretch.start, stretch.end
        return None

    def _as_spelt(self, stretches: Sequence[Stretch]) -> Span | None:
        """The stretches that have a tag's words. A label may join or space them, and may add a plural to any."""
        words = [(word, stretch) for stretch in stretches for word in _letters(stretch).split()]
        for spelling in self._spellings:
            wanted = "".join(map(_letters, spelling)).replace(" ", "")
            for first, (_, opening) in enumerate(words):
                letters = ""
                for word, closing in words[first : first + len(wanted)]:
                    letters += word
                    if letters == wanted:
                        return opening.start, closing.end
                    if not wanted.startswith(letters):
                        break
        return None

    def _likeliest(self, stretches: Sequence[Stretch], label: str) -> Span | None:
        likeness = {(own[0].start, own[-1].end): self._likeness(own) for own in _phrases(stretches, label)}
        good = [span for span in likeness if likeness[span] >= _ENOUGH]
        return max(good, key=lambda span: likeness[span], default=None)

    def _likeness(self, phrase: Sequence[Stretch]) -> float:
        """The share of the tag's words that a phrase holds, translated or spelt alike. Other words count against it."""
        wanted = [each for each in self._spellings[0] if len(each.words) >= _SHORTEST_WORD][:_MOST_WORDS]
        own = [word for each in phrase for word in each.words.split() if len(word) >= _SHORTEST_WORD]
        meant = {entry for each in phrase for entry in self._meant(each)}
        held = [_share_held(each, meant, own) for each in wanted]
        # Two words that are merely alike are chance; one must be translated or nearly the same.
        if max(held, default=0) <= _NEARLY_THE_SAME:
            return 0.0
        return sum(held) / len(held) - _OTHER_WORD * abs(len(own) - len(held))

    def _meant(self, stretch: Stretch) -> Iterator[str]:
        """What it stands for, and the names in its name: "poudre de lait" has milk."""
        yield from (*stretch.ingredients, *stretch.treatments)
        for entry in stretch.ingredients:
            for inner in self._reader.read(stretch.words, without=entry).stretches:
                yield from (*inner.ingredients, *inner.treatments)


def _share_held(wanted: Stretch, meant: set[str], words: Sequence[str]) -> float:
    if meant.intersection(wanted.treatments):
        # Many things are powders, so a treatment alone is not enough.
        return _NEARLY_THE_SAME
    if meant.intersection(wanted.ingredients):
        return 1.0
    return _alike(wanted.words, words)


def _phrases(stretches: Sequence[Stretch], label: str) -> list[list[Stretch]]:
    """The runs of stretches between signs and numbers."""
    phrases: list[list[Stretch]] = [[]]
    reached = 0
    for stretch in stretches:
        if stretch.role == Role.NUMBER or _ENDS_A_PHRASE.search(label[reached : stretch.start]):
            phrases.append([])
        if stretch.role != Role.NUMBER:
            phrases[-1].append(stretch)
        reached = stretch.end
    return [phrase for phrase in phrases if phrase]


def _letters(stretch: Stretch) -> str:
    """Without any "s", so that a plural makes no difference, wherever it stands."""
    return stretch.words.replace("s", "")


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
