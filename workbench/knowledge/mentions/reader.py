"""The questions that the rest of the workbench asks about names."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from workbench.knowledge.mentions.entries import EntryReader
from workbench.knowledge.mentions.false_friends import FalseFriends
from workbench.knowledge.mentions.hits import Beaten, Mention, Reading, affirmed, reading, unbeaten
from workbench.knowledge.mentions.index import EVERY_LANGUAGE, Name, NameIndex
from workbench.knowledge.mentions.masks import Masks
from workbench.knowledge.mentions.new_names import NewNames
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials
from workbench.language.tags import plain, split_tag
from workbench.language.vocabulary import Hit

_LONGEST_TEXT = 2_000
_REMEMBERED_WORDS = 50_000


class Mentions:
    """For the files' taxonomy. It reads lazily, and keeps what it has read."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._index = NameIndex(taxonomy)
        self._masks = Masks(self._index)
        self._entries = EntryReader(self._index, self._masks)
        self._false_friends = FalseFriends(self._index, self._entries)
        self._new_names = NewNames(self._index)
        # What the files' names give is the same after every decision.
        self.in_entry = cache(self._read_entry)
        self._foods = cache(self._find_foods)
        self._in_word = lru_cache(_REMEMBERED_WORDS)(self._read_word)

    def __reduce__(self) -> tuple[type, tuple[Taxonomy]]:
        return Mentions, (self._taxonomy,)

    def of(self, subject: str, taxonomy: Taxonomy) -> Mapping[str, Mention]:
        """What an entry or a word mentions, under a taxonomy that may have decisions."""
        if subject not in self._taxonomy.entries or subject in self._taxonomy.exported:
            return self.read(subject, taxonomy).mentioned
        mentioned = self.in_entry(subject)
        return {**self.by_decided_names(subject, [subject, *mentioned], taxonomy), **mentioned}

    def by_decided_names(self, key: str, ingredients: Sequence[str], taxonomy: Taxonomy) -> Mapping[str, Mention]:
        if not taxonomy.decided:
            return {}
        return self._new_names.mentioned(key, self._index.main_name(key), ingredients, taxonomy)

    def main_name(self, key: str) -> str:
        return self._index.main_name(key).text if key in self._taxonomy.entries else plain(split_tag(key)[1])

    def read(self, tag: str, taxonomy: Taxonomy) -> Reading:
        """A tag as a word, whatever it names."""
        name, (mentioned, denied) = self._in_word(tag)
        new = self._new_names.mentioned(tag, name, mentioned, taxonomy)
        return Reading({**new, **mentioned}, denied)

    def found(self, language: str, text: str) -> tuple[list[Hit], list[Beaten]]:
        """The names in a plain text; and each that lies in the longer name of something else, beside that name."""
        name = Name(language, text)
        every = self._all_hits(name)
        hits = [hit for hit in every if hit.kind != "letters"]
        hits += self._masks.idioms(name, hits)
        beaten = [pair for pair in _nested(every, hits) if self._is_something_else(pair, text)]
        return unbeaten(hits, beaten), beaten

    def foods_in_name(self, key: str) -> list[str]:
        """The ingredients that an entry's main name has as words: oat, for "gluten-free oat flour".

        The last word of an English name only says what kind of thing it is, if the taxonomy agrees.
        """
        if key not in self._taxonomy.entries:
            return []
        return self._foods(key)

    def namesakes(self, hits: Sequence[Hit]) -> list[Beaten]:
        """Each name that ends the name of something of another family, beside it: cocoa butter is no butter.

        The taxonomy may only lack the link, so this guides suggestions, and never clears a suspect.
        """
        found = []
        for pair in _nested(hits, hits):
            short, long = (self._index.main_name(hit.ingredient).text for hit in pair)
            family = self._taxonomy.ancestors(pair.outer.ingredient)
            if long.endswith(f" {short}") and family and family.isdisjoint(self._index.lineage(pair.inner.ingredient)):
                found.append(pair)
        return found

    def named(self, language: str, text: str) -> str | None:
        """The one entry that has this very name, accents aside."""
        entries = self._index.vocabulary(language).entries(text)
        return entries.pop() if len(entries) == 1 else None

    def knows(self, language: str, word: str) -> bool:
        return self._index.vocabulary(language).has_word(word)

    def _read_entry(self, key: str) -> Mapping[str, Mention]:
        mentioned = {}
        for other in self._entries.sightings(key):
            if sighting := self._false_friends.true_sighting(key, other):
                name, hit = sighting
                mentioned[other] = Mention(name.text, hit.part_of(name.text))
        return mentioned

    def _read_word(self, tag: str) -> tuple[Name, Reading]:
        prefix, rest = split_tag(tag)
        name = Name(prefix or "en", plain(rest[:_LONGEST_TEXT]))
        hits = [hit for hit in self._all_hits(name) if hit.kind != "letters"]
        hits += self._index.derived(name, hits)
        # In "not gluten free oats", the name "gluten free oats" must not hide the gluten.
        unpromised = denials.unpromised(name.text)
        taken_back = [hit for hit in hits if any(start <= hit.start and hit.end <= end for start, end in unpromised)]
        hits = self._masks.unmasked(hits + self._masks.idioms(name, hits))
        false_friends = [pair for pair in _nested(hits, hits) if self._is_false_friend(pair)]
        hits = unbeaten(hits, false_friends) + taken_back
        # "Buchweizen" is a name of its own, and not a compound that happens to be new.
        hits = [hit for hit in hits if hit.kind != "tail" or not any(hit.strictly_within(other) for other in hits)]
        return name, reading(hits, name.text, name.language)

    def _find_foods(self, key: str) -> list[str]:
        name = self._index.main_name(key)
        hits = self._masks.unmasked([hit for hit in self._index.hits(name) if hit.kind == "word"])
        foods = []
        for hit in affirmed(hits, name.text, name.language):
            is_last = name.language == "en" and hit.end == len(name.text)
            is_its_kind = is_last and hit.ingredient in self._taxonomy.ancestors(key)
            if hit.ingredient != key and " " not in hit.part_of(name.text) and not is_its_kind:
                foods.append(hit.ingredient)
        return foods

    def _all_hits(self, name: Name) -> list[Hit]:
        return self._index.hits(name, EVERY_LANGUAGE, short_words=True)

    def _is_false_friend(self, pair: Beaten) -> bool:
        return self._false_friends.only_seems(pair.outer.ingredient, pair.inner.ingredient)

    def _is_something_else(self, pair: Beaten, text: str) -> bool:
        inner, outer = pair
        if inner.ingredient in self._masks.merely_held(outer.ingredient) or self._is_false_friend(pair):
            return True
        # One closed word whose English name says nothing of the part: an "Erdmandel" is a tigernut, and no almond.
        english = self._index.english_name(outer.ingredient)
        if not english or " " in outer.part_of(text) or inner.start == outer.start:
            return False
        said = {outer.ingredient, *(hit.ingredient for hit in self._index.hits(Name("en", english)))}
        return not any(inner.ingredient in self._index.lineage(key) for key in said)


def _nested(inner_hits: Sequence[Hit], outer_hits: Sequence[Hit]) -> list[Beaten]:
    known = [hit for hit in outer_hits if hit.kind != "tail"]
    return [Beaten(inner, outer) for outer in known for inner in inner_hits if inner.strictly_within(outer)]
