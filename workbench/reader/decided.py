"""What curators' decisions add to the index of names, and take from it. They hold in every language."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from workbench.language.tags import split_tag
from workbench.reader.index import Meaning, Stems, stems_of


class DecidedWord(NamedTuple):
    """What a decision says of the words of one tag."""

    # What they now mean, if anything; and the entry that the files give them, if they no longer mean that.
    meaning: Meaning | None
    taken: str | None


class DecidedTags:
    """Every tag that was ever decided, by its stems. It only grows, so all the states of a log can share it."""

    def __init__(self) -> None:
        self._by_stems: dict[Stems, set[str]] = {}
        # For the first stem of each tag, how many words it has; and the stems of them all.
        self._lengths: dict[str, set[int]] = {}
        self.stems: set[str] = set()
        # The decisions whose tags were learnt last.
        self.latest: Mapping[str, object] = {}

    def learn(self, tags: Iterable[str]) -> None:
        for tag in tags:
            if stems := stems_of(split_tag(tag)[1]):
                # Another thread may be reading these sets, so they are replaced.
                self._by_stems[stems] = {*self._by_stems.get(stems, ()), tag}
                self._lengths[stems[0]] = {*self._lengths.get(stems[0], ()), len(stems)}
                self.stems.update(stems)

    def spelt(self, stems: Stems) -> list[str]:
        return sorted(self._by_stems.get(stems, ()))

    def runs(self, stems: Stems) -> Iterator[tuple[int, int, str]]:
        """Each tag that some neighbouring words spell, with the place of the first and their number."""
        for first, stem in enumerate(stems):
            for length in self._lengths.get(stem, ()):
                if first + length <= len(stems):
                    yield from ((first, length, tag) for tag in self.spelt(stems[first : first + length]))
