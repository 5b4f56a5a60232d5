"""Which ingredients an allergen stands for, and which allergens an ingredient is made of.

Allergens are tags of another taxonomy than the ingredients' (en:soybeans, en:nuts), or free text ("fr:de-soja").
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from workbench.knowledge.placing import place
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import everyday, phrasebook
from workbench.language.tags import split_tag
from workbench.reader.stretches import Standing


class Listed(NamedTuple):
    """An allergen in the properties of an entry."""

    allergen: str
    # The entry that has the property: the ingredient itself, or an ancestor.
    holder: str
    likely: bool


class Allergens:
    """For one taxonomy, which may have decisions. It keeps what it has worked out."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._named: dict[str, tuple[str, ...]] = {}
        self._made_of: dict[str, frozenset[str]] = {}

    def stands_for(self, allergen: str) -> tuple[str, ...]:
        """The ingredients that an allergen names, or else those that the files read in it. en:none has none."""
        if named := self.named_by(allergen):
            return named
        names = self._taxonomy.files.undecided_reader.read_tag(allergen).names
        read = [key for name in names if name.standing != Standing.ABSENT for key in name.ingredients]
        return tuple(dict.fromkeys(read))

    def named_by(self, allergen: str) -> tuple[str, ...]:
        """The entries that an allergen is the id or the very name of, or that have it in their properties."""
        if allergen not in self._named:
            self._named[allergen] = tuple(self._find_named(allergen))
        return self._named[allergen]

    def listed(self, ingredient: str) -> list[Listed]:
        """The `allergens` and `likely_allergens` of an entry and of its ancestors, its own first."""
        found = []
        for holder in (ingredient, *sorted(self._taxonomy.ancestors(ingredient))):
            if entry := self._taxonomy.entries.get(holder):
                found += [Listed(allergen, holder, likely=False) for allergen in entry.allergens]
                found += [Listed(allergen, holder, likely=True) for allergen in entry.likely_allergens]
        return found

    def made_of(self, ingredient: str) -> frozenset[str]:
        """What an ingredient is, what the taxonomy gives it as allergens, and what its name says that it comes from."""
        if ingredient not in self._made_of:
            certain = [each.allergen for each in self.listed(ingredient) if not each.likely]
            carried = {key for allergen in certain for key in self.stands_for(allergen)}
            family = {ingredient, *self._taxonomy.ancestors(ingredient)}
            self._made_of[ingredient] = frozenset(family | carried | self._sources_in_name(ingredient))
        return self._made_of[ingredient]

    def alike(self, ingredient: str) -> Sequence[str]:
        """What a declaration or a warning means as well: "soya" is the soya bean, and "nuts" are tree nuts."""
        return self._alike.get(ingredient, ())

    def with_others_alike(self) -> list[str]:
        return list(self._alike)

    def members(self, ingredient: str) -> Sequence[str]:
        """What a class stands for: wheat, barley, rye and oats, for gluten. Anything else has no members."""
        return self._members.get(ingredient, ())

    def unplaced_class(self, key: str) -> str | None:
        """An id for a class of our everyday names that the taxonomy has no entry for, so that it keeps its members."""
        if key in everyday.classes() and self._entry(key) is None:
            return f"en:{key}"
        return None

    def _sources_in_name(self, ingredient: str) -> set[str]:
        """Milk flavouring comes from milk. Soy milk does not: the word that says what a thing is may be a likeness."""
        taxonomy = self._taxonomy.files if ingredient in self._taxonomy.files.entries else self._taxonomy
        entry = taxonomy.entries.get(ingredient)
        language = "en" if entry and "en" in entry.names else split_tag(ingredient)[0]
        reading = taxonomy.reader.read(taxonomy.label(ingredient), language, borrow=False, without=ingredient)
        stretches = list(reading.stretches)
        if len(stretches) > 1:
            stretches.pop(0 if language in phrasebook.HEAD_FIRST else -1)
        return {key for each in stretches if each.standing != Standing.ABSENT for key in each.ingredients}

    def _find_named(self, allergen: str) -> list[str]:
        named = place(allergen, self._taxonomy) or self._by_everyday_name(allergen)
        carriers = self._carriers.get(allergen, [])
        if not named:
            return self._broadest(carriers)
        if named in carriers:
            return [named]
        # en:nuts names all nuts, but the taxonomy gives it to tree nuts, and a rule may be on either.
        narrower = [key for key in carriers if named in self._taxonomy.ancestors(key)]
        return [named, *self._broadest(narrower)]

    def _by_everyday_name(self, allergen: str) -> str | None:
        key = everyday.allergen_tags().get(allergen)
        return self._entry(key) if key else None

    def _entry(self, key: str) -> str | None:
        entries = map(self._taxonomy.by_english_name, everyday.english_names(key))
        return next(filter(None, entries), None)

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

    @cached_property
    def _alike(self) -> Mapping[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key, others in everyday.alike().items():
            if entry := self._entry(key):
                found[entry] = [other for other in map(self._entry, others) if other and other != entry]
        return found

    @cached_property
    def _members(self) -> Mapping[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key in everyday.classes():
            entry = self._entry(key) or f"en:{key}"
            members = [*found.get(entry, ()), *map(self._entry, everyday.members(key))]
            found[entry] = [member for member in dict.fromkeys(members) if member and member != entry]
        return found
