"""Names that only seem to mention another ingredient: a pineapple is no apple, and neither is a "pomme de terre".

A missed suspect costs far more than a false one. So a name counts unless there is a known reason why it misleads.
That the entry's other names are silent is never enough, since "Apfelmost" is all that tells what cider is made of.
"""

from functools import cached_property

from workbench.knowledge.mentions.occurrences import Occurrence, Occurrences, main_name
from workbench.language import everyday, phrasebook
from workbench.reader.index import UNSPACED, stems_of
from workbench.reader.stretches import Fit, Role, Standing

# How many other entries must use an ingredient's very name in another sense, before that sense is believed.
_FEWEST_USERS = 3
# With fewer languages to compare, an English compound is taken at its word.
_FEWEST_LANGUAGES = 3
# With fewer ancestors, an entry's place says little: a grape variety may lie under "varietal" alone.
_WELL_PLACED = 2
# From this many letters, a part of a compound is seldom there by chance.
_DISTINCTIVE = 5
# Fewer letters than this beside a part are no other part: "tamarind" is no compound of tamari.
_SHORTEST_REST = 3
_THE_FOURTEEN = (
    *("gluten", "milk", "egg", "soya", "peanut", "tree-nut", "lupin-bean", "sesame"),
    *("fish", "crustacean", "mollusc", "celery", "mustard", "sulfite"),
)


class FalseFriends:
    def __init__(self, occurrences: Occurrences) -> None:
        self._occurrences = occurrences
        self._taxonomy = occurrences.taxonomy
        self._said_by: dict[str, set[str]] = {}

    def misleads(self, key: str, other: str, occurrence: Occurrence) -> bool:
        """Whether an entry's name has the other ingredient in its letters alone."""
        name, stretch, _ = occurrence
        if other in self._taxonomy.ancestors(key) or (name.language == "en" and stretch.fit != Fit.PART):
            return False
        if self._shares_an_allergen(key, other):
            return False
        if self._is_a_word_of_its_own(key, other):
            return True
        if name.language == "en":
            return not self._is_spelt_so(other, occurrence) or self._is_an_idiom(key, other)
        if name == main_name(key, self._taxonomy) or other in self._said(key):
            return False
        if other in self._denied(key) or self._lies_in_what_is_said(key, other, occurrence):
            return True
        if stretch.treatments or self._only_describes(key, occurrence) or self._is_a_lookalike(other, occurrence):
            return True

        agreeing, silent = self._languages(key, other)
        if len(silent) < len(agreeing):
            return False
        if self._has_another_sense(key, other, occurrence) or self._is_a_form(key, occurrence):
            return True
        if len(agreeing) == 1 and self._is_chance(other, occurrence):
            return True
        return len(silent) > len(agreeing) + 1 and self._is_a_namesake(key, other)

    def _is_a_word_of_its_own(self, key: str, other: str) -> bool:
        """The reader takes a word that it does not know for a form of a name, but "Mangold" is known, and no mango."""
        rests = [_unread_rest(each) for each in self._occurrences.in_names(key)[other]]
        return all(rests) and any(len(rest) < _SHORTEST_REST and rest.isascii() for rest in rests)

    def _is_an_idiom(self, key: str, other: str) -> bool:
        """An English compound may not mean what it says, as "grapefruit" does not. The other languages tell."""
        agreeing, silent = self._languages(key, other)
        others_agreeing = len(agreeing - {"en"})
        return others_agreeing + len(silent) >= _FEWEST_LANGUAGES and len(silent) >= 2 * others_agreeing

    def _lies_in_what_is_said(self, key: str, other: str, occurrence: Occurrence) -> bool:
        """In "farine de pomme de terre", "farine de pomme" overlaps the potato, of which the English name speaks."""
        name, stretch, _ = occurrence
        if not self._said(key).isdisjoint(set(stretch.ingredients) - {other}):
            return True
        for said in self._said(key) - {key}:
            for spelling in self._occurrences.spellings(said, name.language):
                start = name.text.find(spelling)
                end = start + len(spelling)
                overlaps = start >= 0 and start < stretch.end and stretch.start < end
                if overlaps and not (stretch.start <= start and end <= stretch.end):
                    return True
        return False

    def _only_describes(self, key: str, occurrence: Occurrence) -> bool:
        """ "Vollkornmehl" alone is wheat, but "Reisvollkornmehl" says what it is made of."""
        name, stretch, stretches = occurrence
        styles = tuple(phrasebook.word_set("filler.styles", name.language))
        others = [each for each in stretches if each != stretch and not each.treatments]
        says_what_it_is = any(not self._said(key).isdisjoint(each.ingredients) for each in others)
        return says_what_it_is and name.language not in phrasebook.HEAD_FIRST and stretch.words.startswith(styles)

    def _is_a_lookalike(self, other: str, occurrence: Occurrence) -> bool:
        """A whole name is no mere form of another entry's: "pesca bianca" is not "pesce bianco"."""
        name, stretch, _ = occurrence
        is_its_name = stretch.words in self._occurrences.spellings(other, name.language) or stretch.everyday
        return stretch.words == name.text and not is_its_name

    def _has_another_sense(self, key: str, other: str, occurrence: Occurrence) -> bool:
        """Italian "grani" looks like "grano", but the other entries that use the word have no wheat in them."""
        name, stretch, _ = occurrence
        users = self._occurrences.users(name.language, stretch.words) - {key, other}
        if stretch.fit == Fit.PART or len(users) < (_FEWEST_USERS if stretch.fit == Fit.EXACT else 1):
            return False
        related = [user for user in users if other in self._said(user)]
        return len(related) < len(users) / 4

    def _is_a_form(self, key: str, occurrence: Occurrence) -> bool:
        """Tahini, or "crème de sésame", is a cream only in form, since the taxonomy has it as a kind of sesame."""
        name, stretch, stretches = occurrence
        head, *rest = stretches if name.language in phrasebook.HEAD_FIRST else reversed(stretches)
        made_of = phrasebook.word_set("grammar.made_of", name.language)
        source = next((each for each in rest if each.words not in made_of), None)
        if stretch != head or source is None:
            return False
        return not self._taxonomy.ancestors(key).isdisjoint(source.ingredients)

    def _is_chance(self, other: str, occurrence: Occurrence) -> bool:
        """A few letters of a word that one language alone has: "Schmalz" has no malt, nor "Kohlensäure" cabbage."""
        name, stretch, _ = occurrence
        if stretch.fit != Fit.PART:
            # We do not know the endings of other languages.
            return stretch.fit == Fit.INFLECTED and name.language not in phrasebook.LANGUAGES
        if UNSPACED.search(stretch.words):
            return len(stretch.words) == 1
        is_short = len(stretch.words) < _DISTINCTIVE
        is_a_name = other in self._occurrences.users(name.language, stretch.words)
        if not self._is_an_allergen(other):
            return is_short or not is_a_name
        starts_a_word = name.text[stretch.start - 1 : stretch.start] in ("", " ")
        return bool(_unread_rest(occurrence)) and (not is_a_name or (is_short and not starts_a_word))

    def _is_spelt_so(self, other: str, occurrence: Occurrence) -> bool:
        """Whether a part is the other's name in the same language, and not one that only looks like it."""
        name, stretch, _ = occurrence
        spellings = self._occurrences.spellings(other, name.language)
        return bool(stretch.everyday) or any(stems_of(stretch.words) == stems_of(each) for each in spellings)

    def _is_a_namesake(self, key: str, other: str) -> bool:
        """A "Granatapfel" is called an apple, but the taxonomy has it in another family.

        A word that only describes the thing, as in "Apfelmost", tells what it is made of. And the taxonomy may merely
        lack a link, so this never clears an allergen.
        """
        heads = [each for each in self._occurrences.in_names(key)[other] if _names_the_thing(each)]
        if not heads or self._is_an_allergen(other):
            return False
        taxonomy = self._taxonomy
        common = taxonomy.ancestors(key) & taxonomy.ancestors(other)
        if not common:
            return len(taxonomy.ancestors(key)) >= _WELL_PLACED
        # Two fruits can be far apart, but not two stone fruits. And a word of its own is meant: "chicorée frisée".
        are_close = any(taxonomy.ancestors(each) for each in common)
        return not are_close and any(each.stretch.fit == Fit.PART for each in heads)

    def _languages(self, key: str, other: str) -> tuple[set[str], set[str]]:
        """Those in which the entry's name has the other or a kind of it; and those in which it could, and does not."""
        agreeing = {
            each.name.language
            for found, own in self._occurrences.in_names(key).items()
            if other in self._lineage(found)
            for each in own
        }
        comparable = {name.language for name in self._occurrences.names(key)} & self._taxonomy.entries[
            other
        ].names.keys()
        return agreeing, comparable - agreeing

    def _shares_an_allergen(self, key: str, other: str) -> bool:
        """Then more than the name ties the two together, as with spelt and wheat."""
        return not self._allergens(key).isdisjoint(self._allergens(other))

    def _said(self, key: str) -> set[str]:
        """What an entry is, what its main name names, and the ancestors of those."""
        if key not in self._said_by:
            named = [other for each in self._occurrences.in_main_name(key) for other in each.stretch.ingredients]
            self._said_by[key] = {each for own in (key, *named) for each in self._lineage(own)}
        return self._said_by[key]

    def _denied(self, key: str) -> set[str]:
        """We know how the main name says "lactose-free", though not how the Finnish one does."""
        absent = [each for each in self._occurrences.main_reading(key) if each.standing == Standing.ABSENT]
        return {other for each in absent for other in each.ingredients}

    def _is_an_allergen(self, key: str) -> bool:
        return bool(self._allergens(key)) or not self._the_fourteen.isdisjoint(self._lineage(key))

    @cached_property
    def _the_fourteen(self) -> set[str | None]:
        """A taxonomy may not say which of its entries are the allergens that the law lists."""
        foods = [food for key in _THE_FOURTEEN for food in (key, *everyday.members(key))]
        return {self._taxonomy.by_english_name(food.replace("-", " ")) for food in foods}

    def _allergens(self, key: str) -> set[str]:
        return {allergen for each in self._lineage(key) for allergen in self._taxonomy.entries[each].allergens}

    def _lineage(self, key: str) -> set[str]:
        return {key, *self._taxonomy.ancestors(key)}


def _unread_rest(occurrence: Occurrence) -> str:
    """The letters of a compound that touch a part, and mean nothing."""
    _, stretch, stretches = occurrence
    touching = [each for each in stretches if stretch.start == each.end or stretch.end == each.start]
    return "".join(each.words for each in touching if each.role == Role.UNREAD)


def _names_the_thing(occurrence: Occurrence) -> bool:
    """Whether the letters are where the language says what a thing is, and not what describes it."""
    name, stretch, stretches = occurrence
    if name.language in phrasebook.HEAD_FIRST:
        return stretch == stretches[0] and len(stretches) > 1
    # Only the end of a compound is sure. A last word may follow an "of", or be a genitive.
    return stretch.fit == Fit.PART and stretch == stretches[-1] and " " not in name.text
