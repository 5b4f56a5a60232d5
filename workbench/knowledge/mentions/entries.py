"""Every place in an entry's names at which another ingredient is named."""

from collections.abc import Mapping
from typing import NamedTuple

from workbench.knowledge.mentions.hits import affirmed
from workbench.knowledge.mentions.index import DISTINCTIVE, EVERY_LANGUAGE, Name, NameIndex
from workbench.knowledge.mentions.masks import Masks
from workbench.language import phrasebook
from workbench.language.tags import ANY_LANGUAGE
from workbench.language.vocabulary import Hit

_WELL_TRANSLATED = 12


class Sighting(NamedTuple):
    name: Name
    hit: Hit


class EntryReader:
    def __init__(self, index: NameIndex, masks: Masks) -> None:
        self._index = index
        self._masks = masks
        self._sightings: dict[str, Mapping[str, list[Sighting]]] = {}

    def sightings(self, key: str) -> Mapping[str, list[Sighting]]:
        """By ingredient, those in the main name first. Denials and mere letters are left out; false friends are not."""
        if key not in self._sightings:
            self._sightings[key] = self._find(key)
        return self._sightings[key]

    def names_read(self, key: str) -> list[Name]:
        names = self._index.names(key)
        if self._is_well_translated(key):
            # Among dozens of languages some name is always alike by chance, and a true mention shows in these too.
            names = [name for name in names if name.language in phrasebook.LANGUAGES]
        return list(dict.fromkeys([self._index.main_name(key), *names]))

    def _find(self, key: str) -> dict[str, list[Sighting]]:
        found: dict[str, list[Sighting]] = {}
        may_borrow = not self._is_well_translated(key)
        for name in self.names_read(key):
            hits = self._masks.unmasked(self._hits(key, name, may_borrow))
            for hit in affirmed(hits, name.text, name.language):
                found.setdefault(hit.ingredient, []).append(Sighting(name, hit))
        if not found:
            return {}
        held = self._masks.merely_held(key)
        return {other: own for other, own in found.items() if held.isdisjoint(self._index.lineage(other))}

    def _hits(self, key: str, name: Name, may_borrow: bool) -> list[Hit]:
        """With `may_borrow`, the name may have been entered under the wrong language."""
        index = self._index
        is_main = name == index.main_name(key)
        if may_borrow and is_main:
            hits = index.hits(name, EVERY_LANGUAGE, short_words=True)
        elif may_borrow:
            hits = index.hits(name, ("en", ANY_LANGUAGE))
        else:
            hits = index.hits(name)
        hits = [hit for hit in hits if hit.ingredient != key and _is_telling(hit)]
        if is_main:
            hits += [hit for hit in index.derived(name, hits) if hit.ingredient != key]
        return hits

    def _is_well_translated(self, key: str) -> bool:
        return len({name.language for name in self._index.names(key)}) >= _WELL_TRANSLATED


def _is_telling(hit: Hit) -> bool:
    if hit.kind == "tail":
        return hit.size >= DISTINCTIVE
    return hit.kind != "letters"
