"""Finds every name, treatment and filler in a phrase. Choosing among them is a separate step, `longest`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from workbench.language import phrasebook
from workbench.reader.decided import DecidedTags, DecidedWord
from workbench.reader.index import FILLER, OUR_LANGUAGES, NameIndex, Stems
from workbench.reader.stretches import Fit, Role
from workbench.reader.words import DISTINCTIVE, TELLING, Match, WordReader, WordSense, moved


class Words(NamedTuple):
    """A phrase's plain words, each with the place of its first letter in the phrase, and with its sense."""

    plain: list[str]
    starts: list[int]
    senses: list[WordSense]
    stems: Stems

    @classmethod
    def of(cls, phrase: str, reader: WordReader) -> "Words":
        plain = phrase.split()
        starts, place = [], 0
        for word in plain:
            starts.append(place)
            place += len(word) + 1
        senses = list(map(reader.sense, plain))
        return cls(plain, starts, senses, tuple([sense.stem for sense in senses]))

    def span(self, first: int, count: int) -> tuple[int, int]:
        """The letters of some neighbouring words."""
        last = first + count - 1
        return self.starts[first], self.starts[last] + len(self.plain[last])


def find(words: Words, reader: WordReader) -> list[Match]:
    """Those that lie inside a longer one too."""
    found = reader.as_an_item(words.plain[0]) if len(words.plain) == 1 else []
    for place, sense in enumerate(words.senses):
        if sense.matches:
            found += moved(sense.matches, words.starts[place])
        if place + 1 < len(words.plain):
            pair = words.stems[place : place + 2]
            if lengths := reader.index.lengths.get(pair):
                found += _of_several_words(words, place, lengths, reader)
            if pair not in reader.index.by_stems:
                found += _broken_in_two(words, place, reader)
    return found


def _of_several_words(words: Words, first: int, lengths: Iterable[int], reader: WordReader) -> Iterator[Match]:
    for length in lengths:
        run = words.stems[first : first + length]
        meanings = reader.index.by_stems.get(run)
        if meanings and len(run) == length:
            start, end = words.span(first, length)
            own = reader.meant(meanings, reader.languages)
            yield from (Match(start, end, meaning, Fit.EXACT) for meaning in own)
            if not own and reader.borrows:
                borrowed = reader.meant(meanings, OUR_LANGUAGES) or reader.meant(meanings, ~OUR_LANGUAGES)
                yield from (Match(start, end, meaning, Fit.BORROWED) for meaning in borrowed)


def _broken_in_two(words: Words, first: int, reader: WordReader) -> list[Match]:
    """A name that a hyphen, a line break or markup has broken: "Wei- zenmehl", "Kakao_butter_", "E 330"."""
    left, right = words.plain[first], words.plain[first + 1]
    left_sense, right_sense = words.senses[first], words.senses[first + 1]
    joined = left + right
    if joined in reader.index.by_word and len(joined) >= TELLING:
        # "La it" is more likely two words, but the "e" of "E 330" is no Italian "and".
        if not right[0].isdigit() and _is_filler(left_sense) and (right_sense.matches or right_sense.is_familiar):
            return []
        if _is_filler(right_sense) and (left_sense.matches or left_sense.is_familiar):
            return []
        shortest = TELLING
    elif _is_a_word(left_sense) and _is_a_word(right_sense):
        return []
    elif joined.isalpha() and len(left) > 1 and len(right) > 1 and not _is_filler(right_sense):
        if not _may_span_the_break(left, right, reader.index):
            return []
        shortest = DISTINCTIVE
    else:
        return []
    offset = words.starts[first]
    return [
        Match(offset + start, offset + end + 1, meaning, fit)
        for start, end, meaning, fit in reader.sense(joined).matches
        if meaning.role == Role.NAME and start < len(left) < end - 1 and end - start >= shortest
    ]


def _may_span_the_break(left: str, right: str, index: NameIndex) -> bool:
    """A quick test, since most neighbours are no halves of a word."""
    joined = left + right
    spans = index.parts.spans_across(joined, len(left))
    return any(end - start >= DISTINCTIVE and joined[start:end] in index.by_word for start, end in spans)


def _is_filler(sense: WordSense) -> bool:
    return any(match.meaning == FILLER and match.fit != Fit.PART for match in sense.matches)


def _is_a_word(sense: WordSense) -> bool:
    return sense.is_familiar or (len(sense.matches) > 0 and sense.matches[0].start == 0)


def longest(matches: Sequence[Match]) -> list[Match]:
    """In the order of the text, without those that lie inside a longer one, as "milk" does in "coconut milk"."""
    kept: list[Match] = []
    for match in sorted(matches, key=lambda each: (each.start, -each.end)):
        if not kept or match.end > kept[-1].end or (match.start, match.end) == (kept[-1].start, kept[-1].end):
            kept.append(match)
    return kept


def without_leaning(names: list[Match], phrase: str, reader: WordReader) -> list[Match]:
    """In "oat milk powder" there is no milk powder, since oat milk is no milk. "Almond milk chocolate" keeps both."""
    # Our own lists have the names that mean something else than their words.
    is_namesake = reader.index.has_everyday_name
    leaning = set()
    for before, after in pairwise(names):
        if before.start < after.start < before.end:
            if is_namesake(phrase[before.start : before.end]) and _is_a_form(phrase[before.end : after.end]):
                leaning.add((after.start, after.end))
            if is_namesake(phrase[after.start : after.end]) and _is_a_form(phrase[before.start : after.start]):
                leaning.add((before.start, before.end))
    return [name for name in names if (name.start, name.end) not in leaning]


def _is_a_form(words: str) -> bool:
    return set(words.split()) <= phrasebook.word_set("grammar.forms") | phrasebook.word_set("grammar.linking")


class DecidedNames(NamedTuple):
    """For one state of the log."""

    tags: DecidedTags
    # None for a tag that is not decided in this state.
    word: Callable[[str], DecidedWord | None]

    def applied(self, matches: list[Match], words: Words, without: str | None) -> list[Match]:
        if not self.tags.stems:
            return matches
        decided: dict[tuple[int, int], list[DecidedWord]] = {}
        for first, length, tag in self.tags.runs(words.stems):
            if word := self.word(tag):
                decided.setdefault(words.span(first, length), []).append(word)
        kept = [match for match in matches if not _is_overruled(match, decided.get((match.start, match.end), ()))]
        for (start, end), own in decided.items():
            meanings = [each.meaning for each in own if each.meaning and each.meaning.entry != without]
            kept += [Match(start, end, meaning, Fit.EXACT) for meaning in meanings]
        return kept


NO_DECISIONS = DecidedNames(DecidedTags(), lambda tag: None)


def _is_overruled(match: Match, decided: Sequence[DecidedWord]) -> bool:
    for each in decided:
        is_renamed = each.meaning is not None and each.meaning.role == Role.NAME
        if match.meaning.entry == each.taken or (match.meaning.everyday and is_renamed):
            return True
    return False
