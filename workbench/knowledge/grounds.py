"""The reasons to think that an entry or a word has another ingredient in it. They hold for every condition alike.

"Rye flour" mentions rye, and the taxonomy gives tofu the allergen soya. `suspects.py` joins these to the verdicts.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from workbench.knowledge.allergens import Allergens, Listed
from workbench.knowledge.kept import KeptValues
from workbench.knowledge.layered import differing
from workbench.knowledge.mentions import Mention, Mentions
from workbench.knowledge.mentions.decided import by_decided_words
from workbench.knowledge.mentions.occurrences import main_name
from workbench.knowledge.mentions.questions import stretches_in
from workbench.knowledge.taxonomy import Entry, Taxonomy
from workbench.knowledge.treatments import BROUGHT
from workbench.language import denials, everyday
from workbench.language.tags import plain, split_tag, words
from workbench.reader.index import stems_of
from workbench.reader.stretches import Standing

_BY_A_DETOUR, _IN_A_TRANSLATION, _WORD_OF_A_TRANSLATION, _IN_A_PROPERTY, _IN_THE_NAME, _WORD_OF_THE_NAME = range(6)


class Ground(NamedTuple):
    """One reason to think that a subject has an ingredient in it."""

    ingredient: str
    wording: str
    # A far-fetched reason invites a curator to dismiss a true suspect, so the plainest is given.
    plainness: int


class Grounds:
    """For the files' taxonomy, and for every state of decisions on top of it. It keeps what it has worked out."""

    def __init__(self, files: Taxonomy, mentions: Mentions) -> None:
        self._files = files
        self._mentions = mentions
        # The entries that have each ground, and those that have each stem in their main name.
        self._holders: dict[str, set[str]] = {}
        self._users: dict[str, set[str]] = {}
        self._indexed: Mapping[str, Entry] = {}

    def of(self, subject: str, taxonomy: Taxonomy) -> list[Ground]:
        """For an entry or a word, under a taxonomy that may have decisions."""
        if subject in self._files.own:
            grounds = self._of_entry(subject)
            in_files = [subject, *(ground.ingredient for ground in grounds if ground.plainness != _IN_A_PROPERTY)]
            grounds += _by_names(subject, by_decided_words(subject, in_files, taxonomy), taxonomy)
        else:
            grounds = _by_names(subject, self._mentions.of(subject, taxonomy), taxonomy)
            grounds += self._by_properties(subject, taxonomy)
        return [ground for ground in grounds if ground.ingredient != subject]

    def of_word(self, tag: str, taxonomy: Taxonomy) -> list[Ground]:
        """All that a word may stand for on a label: what it names, what those may have in them, and their members."""
        grounds = self.of(tag, taxonomy)
        names = [each for each in stretches_in(tag, self._files) if each.standing != Standing.ABSENT]
        meant = [ground.ingredient for ground in grounds]
        meant += filter(None, (self.allergens.unplaced_class(key) for name in names for key in name.everyday))
        for key in dict.fromkeys(meant):
            opening = f'"{words(tag)}" mentions {taxonomy.label(key)}'
            families = [each for each in (key, *sorted(taxonomy.ancestors(key))) if each in taxonomy.entries]
            within = [ground.ingredient for family in families for ground in self.of(family, taxonomy)]
            within += self.allergens.alike(key)
            within += [member for each in (key, *within) for member in self.allergens.members(each)]
            grounds += [
                Ground(each, f"{opening}, and so perhaps {taxonomy.label(each)}", _BY_A_DETOUR)
                for each in dict.fromkeys(within)
                if each not in families
            ]
        return grounds

    def entries_touched(self, ingredients: Iterable[str], decided: Iterable[str], taxonomy: Taxonomy) -> set[str]:
        """The entries that may have one of these ingredients in them, or mention one of these decided words."""
        self._index(taxonomy)
        found: set[str] = set()
        tags = set(decided)
        for ingredient in ingredients:
            found |= self._holders.get(ingredient, set())
            tags.update(taxonomy.aliases.get(ingredient, ()))
        for tag in tags:
            stems = stems_of(split_tag(tag)[1])
            found.update(*(self._users.get(stem, ()) for stem in (*stems[:1], *stems[-1:])))
        return found

    def _index(self, taxonomy: Taxonomy) -> None:
        """It only ever grows, so it serves the earlier states of the log too."""
        for key in differing(self._indexed, taxonomy.entries):
            if key in taxonomy.entries:
                for ground in self.of(key, self._files):
                    self._holders.setdefault(ground.ingredient, set()).add(key)
                for stem in stems_of(main_name(key, self._files).text):
                    self._users.setdefault(stem, set()).add(key)
        self._indexed = taxonomy.entries
        self.keep()

    def keep(self) -> None:
        """Writes what has been worked out to the cache. A notebook may measure again long before it ends."""
        self._of_entries.write()

    def _of_entry(self, key: str) -> list[Ground]:
        return [Ground(*ground) for ground in self._of_entries.get(key, self._find)]

    @cached_property
    def _of_entries(self) -> KeptValues:
        return KeptValues(self._files.kept, "grounds")

    def __getstate__(self) -> dict[str, object]:
        """A copy in another process reads the cache for itself."""
        return {name: value for name, value in vars(self).items() if name != "_of_entries"}

    def _find(self, key: str) -> Sequence[tuple[str, str, int]]:
        files = self._files
        if key in BROUGHT:
            return []
        grounds = [*_by_names(key, self._mentions.in_entry(key), files), *self._by_properties(key, files)]
        for member in self.allergens.members(key):
            if key not in files.ancestors(member):
                grounds.append(
                    Ground(member, f"{files.label(key)} may come from {files.label(member)}", _IN_A_PROPERTY)
                )
        for source in self._usual_sources.get(key, ()):
            wording = f"{files.label(key)} usually is or comes from {files.label(source)}"
            grounds.append(Ground(source, wording, _IN_A_PROPERTY))
        return grounds

    @cached_property
    def _usual_sources(self) -> Mapping[str, Sequence[str]]:
        """What we know of the allergens' everyday names: semolina is wheat, though a taxonomy may not say so."""
        found = {}
        for food in everyday.names("en"):
            entry, *sources = [self._files.by_english_name(name) for name in everyday.english_names(food)] or [None]
            if entry:
                found[entry] = [source for source in sources if source and source not in self._files.ancestors(entry)]
        return found

    def _by_properties(self, subject: str, taxonomy: Taxonomy) -> list[Ground]:
        grounds = []
        for listed in Allergens(taxonomy).listed(subject):
            for ingredient in self.allergens.stands_for(listed.allergen):
                # A gluten-free crouton inherits its parent's gluten, but not what is said of itself.
                if listed.holder == subject or ingredient not in self._denied(taxonomy.label(subject)):
                    grounds.append(Ground(ingredient, _wording(subject, listed, ingredient, taxonomy), _IN_A_PROPERTY))
        return grounds

    def _denied(self, name: str) -> set[str]:
        return {key for word in denials.denied(plain(name)) for key in self.allergens.stands_for(f"en:{word}")}

    @cached_property
    def allergens(self) -> Allergens:
        return Allergens(self._files)


def _by_names(subject: str, mentioned: Mapping[str, Mention], taxonomy: Taxonomy) -> list[Ground]:
    return [_by_name(subject, ingredient, mention, taxonomy) for ingredient, mention in mentioned.items()]


def _by_name(subject: str, ingredient: str, mention: Mention, taxonomy: Taxonomy) -> Ground:
    label, name = taxonomy.label(ingredient), plain(mention.name)
    if mention.part == name and plain(label) not in name:
        return Ground(ingredient, f'"{mention.name}" can mean {label}', _WORD_OF_A_TRANSLATION)
    wording = f'"{mention.name}" mentions {label}'
    if mention.part != plain(label):
        wording += f' ("{mention.part}")'
    is_word = f" {mention.part} " in f" {name} "
    if name == plain(taxonomy.label(subject)):
        return Ground(ingredient, wording, _WORD_OF_THE_NAME if is_word else _IN_THE_NAME)
    return Ground(ingredient, f"its name {wording}", _WORD_OF_A_TRANSLATION if is_word else _IN_A_TRANSLATION)


def _wording(subject: str, listed: Listed, ingredient: str, taxonomy: Taxonomy) -> str:
    whose = "it" if listed.holder == subject else f"its family, {taxonomy.label(listed.holder)},"
    kind = "likely allergen" if listed.likely else "allergen"
    return f"the taxonomy gives {whose} the {kind} {taxonomy.label(ingredient)}"
