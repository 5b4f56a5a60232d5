"""What curators' decisions add to the index of names, and take from it. They hold in every language."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from workbench.language.tags import split_tag
from workbench.reader.index import Meaning, Stems, stems_of
from workbench.reader.matching import Words
from workbench.reader.stretches import Fit, Role
from workbench.reader.words import Match


class DecidedWord(NamedTuple):
    """What a decision says of the words of one tag."""

    # What they now mean, if anything; and the entry that the files give them, if they no longer mean that.
    meaning: Meaning | None
    taken: str | None


class DecidedTags:
    """Every tag that was ever decided, by its stems. It only grows, so all the states of a log can share it."""

    def __init__(self) -> None:
        self._by_stems: dict[Stems, set[str]] = {}
        # For the first stem of each tag, how many words it has; and the first and last stems of them all.
        self._lengths: dict[str, set[int]] = {}
        self.ends: set[str] = set()
        # The decisions whose tags were learnt last.
        self.latest: Mapping[str, object] = {}

    def learn(self, tags: Iterable[str]) -> None:
        for tag in tags:
            if stems := stems_of(split_tag(tag)[1]):
                # Another thread may be reading these sets, so they are replaced.
                self._by_stems[stems] = {*self._by_stems.get(stems, ()), tag}
                self._lengths[stems[0]] = {*self._lengths.get(stems[0], ()), len(stems)}
                self.ends.update((stems[0], stems[-1]))

    def spelt(self, stems: Stems) -> list[str]:
        return sorted(self._by_stems.get(stems, ()))

    def runs(self, stems: Stems) -> Iterator[tuple[int, int, str]]:
        """Each tag that some neighbouring words spell, with the place of the first and their number."""
        for first, stem in enumerate(stems):
            for length in self._lengths.get(stem, ()):
                if first + length <= len(stems):
                    yield from ((first, length, tag) for tag in self.spelt(stems[first : first + length]))


class DecidedNames(NamedTuple):
    """For one state of the log."""

    tags: DecidedTags
    # None for a tag that is not decided in this state.
    word: Callable[[str], DecidedWord | None]

    def applied(self, matches: list[Match], words: Words, without: str | None) -> list[Match]:
        if not self.tags.ends:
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
