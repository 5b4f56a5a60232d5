"""Words that are several known names: a list that lost its commas, or a warning of traces."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials, phrasebook, stems
from workbench.language.phrasebook import HEAD_FIRST
from workbench.language.tags import plain
from workbench.notices import some
from workbench.suggestions.sightings import Sighting, Sightings
from workbench.suggestions.suggestion import Suggestion

# For a list with an "and" or an "or" in it, and for names that merely follow each other.
_JOINED, _RUN_ON = 0.74, 0.6
# What is left of that when some words are no part of a name.
_WITH_QUALIFIERS = 0.8
_TRACES = 0.65


class Splitter:
    def __init__(self, taxonomy: Taxonomy, sightings: Sightings, identify: Callable[[str, str], str | None]) -> None:
        """`identify` gives the entry that has a plain text as its name in a language."""
        self._taxonomy = taxonomy
        self._sightings = sightings
        self._identify = identify

    def ingredients(self, language: str, text: str) -> list[Suggestion]:
        """One split or none. There is none if an item is unknown, since the split would drop it."""
        if " " not in text or self._named(language, text) or denials.find(text, language):
            return []
        joined = self._joined_items(language, text)
        if len(joined) > 1:
            joined = self._with_shared_words(language, joined)
        items = [item for each in joined for item in self._run_on_items(language, each)]
        if len(items) < 2:
            return []
        confidence = _JOINED if len(joined) > 1 else _RUN_ON
        parts: list[str] = []
        qualified = []
        for item in items:
            if key := self._named(language, item):
                parts.append(key)
            elif names := self._whole_names(language, item):
                # Every name, so that "wheat fibre" keeps its wheat.
                parts += [name.ingredient for name in names]
                qualified.append(item)
            else:
                return []
        parts = list(dict.fromkeys(parts))
        if len(parts) < 2:
            return []
        reason = f"Names several ingredients: {self._listed(parts)}"
        if qualified:
            confidence *= _WITH_QUALIFIERS
            reason += f', though "{qualified[0][:50]}" is no name'
        return [Suggestion(parts[0], "split", confidence, reason, parts=tuple(parts))]

    def is_same_list(self, key: str | None, split: Suggestion) -> bool:
        """Whether an entry may be the whole of what is split, as "fruits and vegetables" is."""
        if key is None or key in split.parts:
            return False
        return _joints("en").search(plain(self._taxonomy.label(key))) is not None

    def traces(self, language: str, text: str) -> list[Suggestion]:
        """For what follows a "may contain"."""
        parts = list(dict.fromkeys(hit.ingredient for hit in self._longest_names(language, text)))
        if not parts:
            return []
        reason = f"A warning that the product may contain {self._listed(parts)}"
        return [Suggestion(parts[0], "split", _TRACES, reason, parts=tuple(parts), traces=True)]

    def _joined_items(self, language: str, text: str) -> list[str]:
        """Cut at each "and" and "or" that is not inside a name, as that of "mono and diglycerides" is."""
        joints = list(_joints(language).finditer(text))
        if not joints:
            return [text]
        names = self._longest_names(language, text)
        items, start = [], 0
        for joint in joints:
            if not any(name.overlaps(*joint.span()) for name in names):
                items.append(text[start : joint.start()].strip())
                start = joint.end()
        items.append(text[start:].strip())
        return [item for item in items if item]

    def _run_on_items(self, language: str, text: str) -> list[str]:
        """Cut between two names where the one cannot describe the other."""
        if text.count(" ") < 2:
            # Of two single words, one can always describe the other.
            return [text]
        names = [hit for hit in self._longest_names(language, text) if hit.is_whole]
        names = [hit for hit in names if self._named(language, hit.part_of(text))]
        for phrase in phrasebook.pattern("label.describing").finditer(text):
            names = [hit for hit in names if hit.start < phrase.start() or hit.end > phrase.end()]
        linking = phrasebook.word_set("grammar.linking") | phrasebook.word_set("grammar.with")
        items, start = [], 0
        for before, after in pairwise(names):
            between = text[before.end : after.start].split()
            if before.end > after.start or not linking.isdisjoint(between):
                continue
            # Words between them go with the name that the language lets them describe.
            if language in HEAD_FIRST:
                head, cut = before, after.start
            else:
                head, cut = after, before.end
            if self._is_complete(language, head.part_of(text)):
                items.append(text[start:cut].strip())
                start = cut
        return [*items, text[start:].strip()]

    def _is_complete(self, language: str, name: str) -> bool:
        """Whether a name says what its thing is made of, as "rice flour" does and "flour" does not."""
        if " " not in name:
            return False
        inner = [hit for hit in self._names_in(language, name) if hit.is_whole]
        if language in HEAD_FIRST:
            return any(hit.start > 0 for hit in inner)
        return any(hit.end < len(name) for hit in inner)

    def _with_shared_words(self, language: str, items: list[str]) -> list[str]:
        """An item may borrow the first one's start or the last one's end: "corn and wheat starch" has corn starch."""
        first, last = items[0].split(), items[-1].split()
        starts = [" ".join(first[:size]) for size in range(len(first) - 1, 0, -1)]
        ends = [" ".join(last[place:]) for place in range(1, len(last))]
        completed = []
        for place, item in enumerate(items):
            if " " in item and self._named(language, item):
                completed.append(item)
                continue
            longer = []
            if place > 0:
                longer += [f"{start} {item}" for start in starts]
            if place < len(items) - 1:
                longer += [f"{item} {end}" for end in ends]
            completed.append(next((text for text in longer if self._named(language, text)), item))
        return completed

    def _whole_names(self, language: str, item: str) -> list[Sighting]:
        """None if only parts of compounds are known, since the rest may be what the item is."""
        names = self._longest_names(language, item)
        if not any(name.is_whole for name in names):
            return []
        return names

    def _longest_names(self, language: str, text: str) -> list[Sighting]:
        """In the order of the text, and one for each place: the first found is in the text's own language."""
        # The "d" of "d'autres" is no vitamin.
        hits = [hit for hit in self._names_in(language, text) if hit.size > 1]
        by_place: dict[tuple[int, int], Sighting] = {}
        for hit in hits:
            if not any(hit.strictly_within(other) for other in hits):
                by_place.setdefault((hit.start, hit.end), hit)
        return sorted(by_place.values())

    def _names_in(self, language: str, text: str) -> list[Sighting]:
        hits, _ = self._sightings.found(language, text)
        return hits

    def _named(self, language: str, text: str) -> str | None:
        keys = (self._identify(language, form) for form in stems.numbers(text, language))
        return next((key for key in keys if key), None)

    def _listed(self, parts: list[str]) -> str:
        return some([self._taxonomy.label(key)[:40] for key in parts], 4)


@cache
def _joints(language: str) -> re.Pattern[str]:
    """Only the language's own, since Dutch "of" is "or". A run of them is one: "and or"."""
    if language not in phrasebook.LANGUAGES:
        language = "en"
    joint = phrasebook.expression("grammar.and_or", language=language)
    return re.compile(rf"\b{joint}(?: {joint})*\b")
