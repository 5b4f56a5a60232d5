"""Which ingredients an allergen stands for, and which allergens an ingredient has.

Allergens are tags of another taxonomy than the ingredients' (en:soybeans, en:nuts), or free text ("fr:de-soja").
"""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from workbench.knowledge.mentions import Mentions
from workbench.knowledge.placing import place
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import phrasebook
from workbench.language.tags import plain, split_tag


class Listed(NamedTuple):
    """An allergen in the properties of an entry."""

    allergen: str
    # The entry that has the property: the ingredient itself, or an ancestor.
    holder: str
    likely: bool


class Allergens:
    """For one taxonomy, which may have decisions. It keeps what it has worked out."""

    def __init__(self, taxonomy: Taxonomy, mentions: Mentions) -> None:
        self._taxonomy = taxonomy
        self._mentions = mentions
        self._meanings: dict[str, tuple[str, ...]] = {}

    def stands_for(self, allergen: str) -> tuple[str, ...]:
        """The ingredients that an allergen or a trace names, or else those that it mentions. en:none has none."""
        if allergen not in self._meanings:
            found = self._named(allergen) or self._mentioned(allergen)
            self._meanings[allergen] = tuple(dict.fromkeys(found))
        return self._meanings[allergen]

    def listed(self, ingredient: str) -> list[Listed]:
        """The `allergens` and `likely_allergens` of an entry and of its ancestors, its own first."""
        found = []
        for holder in (ingredient, *sorted(self._taxonomy.ancestors(ingredient))):
            if entry := self._taxonomy.entries.get(holder):
                found += [Listed(allergen, holder, likely=False) for allergen in entry.allergens]
                found += [Listed(allergen, holder, likely=True) for allergen in entry.likely_allergens]
        return found

    def carried_by(self, ingredient: str) -> set[str]:
        """The ingredients that an entry's `allergens` stand for, inherited ones included: milk, for butter."""
        certain = [each.allergen for each in self.listed(ingredient) if not each.likely]
        return {key for allergen in certain for key in self.stands_for(allergen)}

    def _named(self, allergen: str) -> list[str]:
        named = place(allergen, self._taxonomy) or self._by_other_name(allergen)
        carriers = self._carriers.get(allergen, [])
        if not named:
            return self._broadest(carriers)
        if named in carriers:
            return [named]
        # en:nuts names all nuts, but the taxonomy gives it to tree nuts, and a rule may be on either.
        narrower = [key for key in carriers if named in self._taxonomy.ancestors(key)]
        return [named, *self._broadest(narrower)]

    def _by_other_name(self, allergen: str) -> str | None:
        language, rest = split_tag(allergen.lower())
        for entry in phrasebook.words("allergens.other_names", language or "en"):
            name, other_name = entry.split("/")
            if name == plain(rest) and (key := place(f"{language or 'en'}:{other_name}", self._taxonomy)):
                return key
        return None

    def _mentioned(self, allergen: str) -> list[str]:
        split = self._taxonomy.splits.get(allergen)
        mentioned = list(self._mentions.read(allergen, self._taxonomy).mentioned)
        if split:
            return [*split.parts, *mentioned]
        return mentioned

    def _broadest(self, ingredients: list[str]) -> list[str]:
        """The one with the largest family, if there are any."""
        by_size = sorted(ingredients, key=lambda key: (-len(self._taxonomy.descendants(key)), key))
        return by_size[:1]

    @cached_property
    def _carriers(self) -> Mapping[str, list[str]]:
        """For each allergen, the entries that have it in their own `allergens`."""
        carriers: dict[str, list[str]] = {}
        for entry in self._taxonomy.files.entries.values():
            for allergen in entry.allergens:
                carriers.setdefault(allergen, []).append(entry.id)
        return carriers
