"""Translations that only seem to name another ingredient: "pomme de terre" is no apple.

A missed suspect costs far more than a false one. So a sighting stands unless there is a known reason why it misleads:
that the entry's other names are silent is never enough, since "Apfelmost" is all that tells what cider is made of.
"""

from workbench.knowledge.mentions.entries import EntryReader, Sighting
from workbench.knowledge.mentions.index import NameIndex
from workbench.language import phrasebook
from workbench.language.stems import is_plural
from workbench.language.vocabulary import HEAD_FIRST, Kind

# How many other entries must use an ingredient's very name in another sense, before that sense is believed.
_FEWEST_USERS = 3
# With fewer ancestors, an entry's place says little: a grape variety may lie under "varietal" alone.
_WELL_PLACED = 2
_LONGEST_ENDING = 2
_SHORT = 4


class FalseFriends:
    def __init__(self, index: NameIndex, entries: EntryReader) -> None:
        self._index = index
        self._entries = entries
        self._judged: dict[tuple[str, str], Sighting | None] = {}

    def true_sighting(self, key: str, other: str) -> Sighting | None:
        """The first place at which an entry's names truly mention another ingredient, if there is one."""
        if (key, other) not in self._judged:
            sightings = self._entries.sightings(key).get(other, [])
            true = (each for each in sightings if not self._misleads(key, each))
            self._judged[key, other] = next(true, None)
        return self._judged[key, other]

    def only_seems(self, key: str, other: str) -> bool:
        """Whether an entry has another's name in its own, and nothing of that ingredient in it."""
        return other in self._entries.sightings(key) and not self._involves(key, other)

    def _misleads(self, key: str, sighting: Sighting) -> bool:
        name, hit = sighting
        other = hit.ingredient
        if name.language == "en" or self._is_akin(key, other):
            return False
        if self._lies_in_another_name(key, sighting):
            return True
        if name == self._index.main_name(key):
            return False

        sightings = self._entries.sightings(key)[other]
        agreeing = {each.name.language for each in sightings}
        silent = self._comparable_languages(key, other) - agreeing
        if len(silent) > len(agreeing) + 1 and any(self._is_namesake(key, each) for each in sightings):
            return True
        if len(silent) > len(agreeing) and self._is_a_form(key, sighting):
            return True
        if len(agreeing) > 1 or not silent:
            return False
        if len(silent) > 1 and self._is_buried(sighting):
            return True
        return self._has_another_sense(key, sighting) or self._is_chance(sighting) or self._has_rival(key, sighting)

    def _is_akin(self, key: str, other: str) -> bool:
        """Whether more than the name ties an entry to the other: a common allergen, as spelt has with wheat."""
        said = self._said(key)
        own_allergens = {allergen for each in said for allergen in self._index.taxonomy.entries[each].allergens}
        return other in said or not own_allergens.isdisjoint(self._allergens(other))

    def _lies_in_another_name(self, key: str, sighting: Sighting) -> bool:
        """In "farine de pomme de terre", the potato's name has the apple in it, and so beats "farine de pomme" too."""
        name, hit = sighting
        hits = self._index.hits(name)
        parts = [hit, *(inner for inner in hits if inner.strictly_within(hit))]
        for outer in hits:
            if outer.within(hit) or not self._is_simpler(outer.ingredient, key):
                continue
            if self._allergens(hit.ingredient) and not self._index.taxonomy.ancestors(outer.ingredient):
                # The taxonomy does not say what this is: "wholemeal" may well be barley.
                continue
            if any(
                part.strictly_within(outer) and self.only_seems(outer.ingredient, part.ingredient) for part in parts
            ):
                return True
            # Not every name of every entry is read, but the main name shows that this one is meant.
            is_meant = hit.within(outer) and outer.ingredient in self._said(key)
            if is_meant and not self._passes_on(outer.ingredient, hit.ingredient):
                return True
        return False

    def _passes_on(self, key: str, other: str) -> bool:
        """Whether all that is made of an entry involves the other too.

        If one language calls it a kind of the other, and the taxonomy is too flat to tell, the doubt stays with it.
        """
        sightings = self._entries.sightings(key).get(other, [])
        is_only_so_called = (
            len({each.name.language for each in sightings}) == 1
            and all(each.name.language != "en" and _names_the_thing(each) for each in sightings)
            and len(self._index.taxonomy.ancestors(key)) < _WELL_PLACED
        )
        if is_only_so_called and not self._allergens(other):
            return False
        return self._involves(key, other)

    def _is_namesake(self, key: str, sighting: Sighting) -> bool:
        """A "Granatapfel" is called an apple, but the taxonomy has it in another family.

        A word that only describes the thing, as in "Apfelmost", tells what it is made of. And the taxonomy may merely
        lack a link, so this never clears an allergen.
        """
        other = sighting.hit.ingredient
        if not _names_the_thing(sighting) or self._allergens(other) or self._shares_a_word(key, other):
            return False
        taxonomy = self._index.taxonomy
        common = taxonomy.ancestors(key) & taxonomy.ancestors(other)
        if not common:
            return len(taxonomy.ancestors(key)) >= _WELL_PLACED
        # Two fruits can be far apart, but not two stone fruits. And a word of its own is meant: "chicorée frisée".
        are_close = any(taxonomy.ancestors(each) for each in common)
        return not are_close and sighting.hit.kind != "word"

    def _is_a_form(self, key: str, sighting: Sighting) -> bool:
        """Tahini, or "crème de sésame", is a cream only in form, since the taxonomy has it as a kind of sesame."""
        name, hit = sighting
        made_of = phrasebook.word_set("grammar.made_of", name.language)
        for source in self._index.hits(name):
            if source.ingredient not in self._index.taxonomy.ancestors(key) or source.overlaps(hit.start, hit.end):
                continue
            if name.language in HEAD_FIRST:
                between = name.text[hit.end : source.start].split()
                is_made_of = hit.start == 0 and bool(between) and set(between) <= made_of
            else:
                is_last = len(name.text) - hit.end <= _LONGEST_ENDING
                is_made_of = is_last and 0 <= hit.start - source.end <= _LONGEST_ENDING
            if is_made_of:
                return True
        return False

    def _has_another_sense(self, key: str, sighting: Sighting) -> bool:
        """Spanish "pulpa" looks like "pulpo", but the other entries that use the word have no octopus in them."""
        name, hit = sighting
        if hit.kind != "word" or (self._is_exact(sighting) and self._shares_a_word(key, hit.ingredient)):
            return False
        meanings = {
            each.ingredient for each in self._index.hits(name) if (each.start, each.end) == (hit.start, hit.end)
        }
        if not meanings.isdisjoint(self._index.taxonomy.ancestors(key)):
            # It also names what the entry is: "pesci" is the plural of "pesce", and only looks like that of "pesca".
            return True
        users = self._index.users_of_words(name.language, hit.part_of(name.text)) - {key, hit.ingredient}
        if len(users) < (_FEWEST_USERS if self._is_exact(sighting) else 1):
            return False
        related = [user for user in users if hit.ingredient in self._said(user)]
        return len(related) < len(users) / 4

    def _is_chance(self, sighting: Sighting) -> bool:
        """Too few letters to tell, or only a stem beside what is no word: "schottischer" has no "Schotte" in it."""
        name, hit = sighting
        if hit.size == 1:
            return True
        if hit.kind == "word" or self._is_exact(sighting):
            return False
        vocabulary = self._index.vocabulary(name.language)
        return hit.size < _SHORT or not any(map(vocabulary.knows_part, _rest_of_word(sighting)))

    def _is_buried(self, sighting: Sighting) -> bool:
        """A short name in the middle of a word, as Dutch "kers" is in "bakkersgist". It never clears an allergen."""
        before, after = _rest_of_word(sighting)
        is_inside = bool(before) and len(after) > _LONGEST_ENDING
        return is_inside and sighting.hit.size <= _SHORT and not self._allergens(sighting.hit.ingredient)

    def _has_rival(self, key: str, sighting: Sighting) -> bool:
        """Swedish "fullkornsmajsmjöl" has barley's letters, but the main name says which cereal it is: corn."""
        other = sighting.hit.ingredient
        if sighting.hit.kind == "word":
            return False
        family = self._index.taxonomy.ancestors(other)
        return any(
            self._is_simpler(named, key)
            and family.isdisjoint(self._in_main_name(named, "word"))
            and not family.isdisjoint(self._index.taxonomy.ancestors(named))
            and not self._involves(named, other)
            for named in self._in_main_name(key, "word")
        )

    def _shares_a_word(self, key: str, other: str) -> bool:
        own_words, other_words = (set(self._index.main_name(each).text.split()) for each in (key, other))
        return not own_words.isdisjoint(other_words)

    def _is_exact(self, sighting: Sighting) -> bool:
        """Whether the letters are a name of the ingredient or its plural, and no other form."""
        name, hit = sighting
        part = hit.part_of(name.text)
        own = [text for language, text in self._index.names(hit.ingredient) if language == name.language]
        return part in own or (hit.kind == "word" and any(is_plural(text, part) for text in own))

    def _involves(self, key: str, other: str) -> bool:
        """Whether an entry is a kind of the other, or truly mentions it or a kind of it."""
        if other in self._index.lineage(key):
            return True
        kinds = [each for each in self._entries.sightings(key) if other in self._index.lineage(each)]
        return any(self.true_sighting(key, each) for each in kinds)

    def _is_simpler(self, other: str, key: str) -> bool:
        """Only entries with a shorter name are asked about, so the questions end, in whatever order they come."""
        return len(self._index.main_name(other).text) < len(self._index.main_name(key).text)

    def _in_main_name(self, key: str, *kinds: Kind) -> set[str]:
        hits = self._index.hits(self._index.main_name(key))
        return {hit.ingredient for hit in hits if hit.kind in kinds}

    def _said(self, key: str) -> set[str]:
        """What an entry is, what its main name names, and the ancestors of those."""
        return {
            each for named in (key, *self._in_main_name(key, "word", "part")) for each in self._index.lineage(named)
        }

    def _comparable_languages(self, key: str, other: str) -> set[str]:
        """The languages in which a mention would have been seen."""
        own = {name.language for name in self._entries.names_read(key)}
        return own & {name.language for name in self._index.names(other)}

    def _allergens(self, key: str) -> set[str]:
        entries = self._index.taxonomy.entries
        return {allergen for each in self._index.lineage(key) for allergen in entries[each].allergens}


def _names_the_thing(sighting: Sighting) -> bool:
    """Whether the letters are where the language says what a thing is, and not what describes it."""
    name, hit = sighting
    if name.language in HEAD_FIRST:
        return hit.start == 0
    # Only the end of a compound is sure. A last word may follow an "of", or be a genitive.
    is_one_word = " " not in name.text
    return is_one_word and hit.start > 0 and len(name.text) - hit.end <= _LONGEST_ENDING


def _rest_of_word(sighting: Sighting) -> tuple[str, str]:
    """The letters before and after a part of a compound."""
    name, hit = sighting
    return name.text[: hit.start].split(" ")[-1], name.text[hit.end :].split(" ")[0]
