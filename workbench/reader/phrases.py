"""Reads one phrase of a label: the words between two marks of punctuation."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from workbench.language import phrasebook
from workbench.reader.index import OUR_BITS, UNSPACED
from workbench.reader.matching import DecidedNames, Words, find, longest, without_leaning
from workbench.reader.scopes import PhraseShape
from workbench.reader.stretches import Role, Standing
from workbench.reader.wording import NO_WORDING, ROLE_OF, STANDING_IN, Wording, WordingScope, denied, wording_in
from workbench.reader.words import Match, WordReader

_LANGUAGE_OF = {bit: language for language, bit in OUR_BITS.items()}
# Shorter words are mostly measures, abbreviations and joining words, in any language.
_SHORTEST_COUNTED = 3
_LETTERS_OF_AN_UNSPACED_WORD = 3
# In letters: how far before its brackets an ingredient can be named, as in "butter from the Alps (milk)".
_NEAR = 60


class Named(NamedTuple):
    match: Match
    # The standing that the phrase's own wording gives it, if any.
    standing: Standing | None


class Phrase(NamedTuple):
    words: Words
    # The longest names, in the order of the text.
    names: list[Named]
    # Every treatment and filler, those that lie in a name too.
    others: list[Match]
    wording: Wording
    shape: PhraseShape
    words_read: int
    words_unread: int

    def can_own(self, named: Named) -> bool:
        """Whether a name may be the ingredient that brackets after this phrase are about."""
        is_near_the_end = named.match.end + _NEAR > self.words.starts[-1]
        return is_near_the_end and named.standing != Standing.ABSENT and named.match.meaning.entry != ""

    @property
    def is_foreign(self) -> bool:
        """Whether it has words, and none of them is read."""
        return self.words_unread > 0 and self.words_read == 0 and not self.names

    @property
    def is_one_name(self) -> bool:
        """Whether it is one name and nothing else."""
        if not self.names:
            return False
        match = self.names[0].match
        return (match.start, match.end) == self.words.span(0, len(self.words.plain))


def read_phrase(
    phrase: str, reader: WordReader, decided: DecidedNames, without: str | None = None, may_have_wording: bool = True
) -> Phrase:
    """The phrase is in plain words. It is read several times as fast if it is known to have no wording."""
    words = Words.of(phrase, reader)
    in_files = find(words, reader)
    matches = decided.applied(in_files, words, without)
    wording = wording_in(phrase, _LANGUAGE_OF.get(reader.languages)) if may_have_wording else NO_WORDING

    # By the files alone, so that no decision changes how a label's phrases hang together.
    only_names = _has_only_names(words, in_files, wording.openers[-1].end if wording.openers else 0)
    if wording.scope_at(len(phrase)) == WordingScope.DENIAL and not only_names:
        wording = wording._replace(openers=())

    names = _names([match for match in matches if match.meaning.role == Role.NAME], phrase, wording, reader)
    others = [match for match in matches if match.meaning.role != Role.NAME]
    shape = _shape(phrase, words, wording, only_names)
    return Phrase(words, names, others, wording, shape, *_counts(words, matches, wording, reader.is_in_ours))


def standing_of(own: Standing | None, scope: WordingScope, is_alone_in_brackets: bool) -> Standing:
    """For a name to which its own phrase may give a standing, where that phrase starts in some scope."""
    if own == Standing.ABSENT and scope == WordingScope.DISOWNED:
        return Standing.TRACE
    if own is not None:
        return own
    if scope == WordingScope.RECIPE and is_alone_in_brackets:
        return Standing.DECLARED
    return STANDING_IN[scope]


def wording_spans(wording: Wording) -> list[tuple[int, int, Role]]:
    spans = [(opener.start, opener.end, ROLE_OF[opener.scope]) for opener in wording.openers]
    spans += [(start, end, Role.ADVICE) for start, end in wording.asides]
    for denial in wording.denials:
        # What it denies is no wording, whether or not we know it.
        start, end = denial.span
        for absent_start, absent_end in denial.absent:
            spans.append((start, absent_start, Role.DENIAL))
            start = absent_end
        spans.append((start, end, Role.DENIAL))
    return spans


def _names(matches: list[Match], phrase: str, wording: Wording, reader: WordReader) -> list[Named]:
    if wording is NO_WORDING:
        return [Named(match, None) for match in _chosen(matches, phrase, reader)]
    # What is denied hides nothing: "no salt butter" has butter, though the taxonomy may know "salt butter".
    absent = denied(matches, phrase, wording)
    present = _chosen([match for match in matches if match not in absent], phrase, reader)
    names = [Named(match, _own_standing(match, wording)) for match in present]
    for match in longest(list(absent)):
        if not any(match.start < other.end and other.start < match.end for other in present):
            is_disowned = wording.scope_at(match.end) == WordingScope.DISOWNED
            names.append(Named(match, Standing.TRACE if is_disowned else Standing.ABSENT))
    return sorted(names, key=lambda named: named.match)


def _chosen(names: list[Match], phrase: str, reader: WordReader) -> list[Match]:
    if len(names) < 2:
        return names
    return without_leaning(longest(names), phrase, reader)


def _own_standing(match: Match, wording: Wording) -> Standing | None:
    if any(start <= match.start and match.end <= end for start, end in wording.asides):
        return Standing.ASIDE
    scope = wording.scope_at(match.end)
    return None if scope is None else STANDING_IN[scope]


def _shape(phrase: str, words: Words, wording: Wording, only_names: bool) -> PhraseShape:
    if not phrase:
        return PhraseShape(None, is_empty=True, only_names=True, hangs=False, closes=False)
    last_word = words.plain[-1]
    ends_in_wording = bool(wording.openers) and wording.openers[-1].end == len(phrase)
    is_closing_verb = last_word in phrasebook.word_set("text.closing")
    # "Kann enthalten: Milch" has its list after the verb.
    closes = is_closing_verb and len(words.plain) > 1 and words.plain[-2] not in phrasebook.word_set("text.unfinished")
    hangs = not closes and (ends_in_wording or is_closing_verb or last_word in _joining())
    return PhraseShape(wording.scope_at(len(phrase)), False, only_names, hangs, closes)


def _has_only_names(words: Words, matches: Sequence[Match], start: int) -> bool:
    named = _words_in([(each.start, each.end) for each in matches if each.meaning.role == Role.NAME], words)
    for place, word in enumerate(words.plain):
        if words.starts[place] >= start and place not in named and word not in _joining():
            return False
    return True


def _counts(words: Words, matches: Sequence[Match], wording: Wording, is_in_ours: bool) -> tuple[int, int]:
    """How many words are read, and how many are not."""
    read, unread = 0, 0
    unfamiliar = []
    for place, word in enumerate(words.plain):
        sense = words.senses[place]
        if not word.isascii() and UNSPACED.search(word):
            spans = {(match.start, match.end) for match in sense.matches}
            read += len(spans)
            unread += (len(word) - sum(end - start for start, end in spans)) // _LETTERS_OF_AN_UNSPACED_WORD
        elif len(word) < _SHORTEST_COUNTED or not word.isalpha():
            continue
        elif sense.is_familiar or sense.matches:
            read += 1
        elif len(word) > _SHORTEST_COUNTED or not word.isascii() or not is_in_ours:
            # On a label in one of our languages, three unknown letters are as often a scanner's scrap as a word.
            unfamiliar.append(place)
    if unfamiliar:
        spans_read = [(match.start, match.end) for match in matches]
        spans_read += [(start, end) for start, end, _ in wording_spans(wording)]
        in_something = len(_words_in(spans_read, words).intersection(unfamiliar))
        read += in_something
        unread += len(unfamiliar) - in_something
    if read == 0 and any(match.meaning.role == Role.NAME for match in matches):
        read = 1
    return read, unread


def _words_in(spans: Sequence[tuple[int, int]], words: Words) -> set[int]:
    """The places of the words that have a letter in one of the spans."""
    places: set[int] = set()
    for start, end in spans:
        if start < end:
            places.update(range(bisect_right(words.starts, start) - 1, bisect_left(words.starts, end)))
    return places


@cache
def _joining() -> frozenset[str]:
    return frozenset().union(*map(phrasebook.word_set, ("grammar.and_or", "grammar.linking", "denial.nor")))
