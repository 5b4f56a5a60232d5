"""The reasons to think that an entry or a word has another ingredient in it. They hold for every condition alike.

"Rye flour" mentions rye, and the taxonomy gives tofu the allergen soya. `suspects.py` joins these to the verdicts.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from workbench.knowledge.allergens import Allergens, Listed
from workbench.knowledge.layered import differing
from workbench.knowledge.mentions import Mention, Mentions
from workbench.knowledge.taxonomy import Entry, Taxonomy
from workbench.knowledge.taxonomy_cache import Kept
from workbench.language import denials, stems
from workbench.language.tags import plain, split_tag

_IN_A_TRANSLATION, _WORD_OF_A_TRANSLATION, _IN_A_PROPERTY, _IN_THE_NAME, _WORD_OF_THE_NAME = range(5)


class Ground(NamedTuple):
    """One reason to think that a subject has an ingredient in it."""

    ingredient: str
    wording: str
    # A far-fetched reason invites a curator to dismiss a true suspect, so the plainest is given.
    plainness: int


class Grounds:
    """For the files' taxonomy, and for every state of decisions on top of it. It keeps what it has worked out."""

    def __init__(self, files: Taxonomy, mentions: Mentions, kept: Kept | None = None) -> None:
        self._files = files
        self._mentions = mentions
        self._kept = kept
        # The entries that have each ground, and those that have each word in their main name.
        self._holders: dict[str, set[str]] = {}
        self._users: dict[str, set[str]] = {}
        self._indexed: Mapping[str, Entry] = {}

    def of(self, subject: str, taxonomy: Taxonomy) -> list[Ground]:
        """For an entry or a word, under a taxonomy that may have decisions."""
        # An entry that an export gives is read as it was in the log, so that the two give the same verdicts.
        if subject in self._files.entries and subject not in self._files.exported:
            grounds = self._of_entry(subject)
            in_files = [subject, *(ground.ingredient for ground in grounds if ground.plainness != _IN_A_PROPERTY)]
            mentioned = self._mentions.by_decided_names(subject, in_files, taxonomy)
        else:
            grounds = self._by_properties(subject, taxonomy)
            mentioned = self._mentions.of(subject, taxonomy)
        grounds = [*grounds, *(_by_name(subject, *each, taxonomy) for each in mentioned.items())]
        return [ground for ground in grounds if ground.ingredient != subject]

    def entries_touched(self, ingredients: Iterable[str], words: Iterable[str], taxonomy: Taxonomy) -> set[str]:
        """The entries that may have one of these ingredients in them, or mention one of these decided words."""
        self._index(taxonomy)
        found: set[str] = set()
        tags = set(words)
        for ingredient in ingredients:
            found |= self._holders.get(ingredient, set())
            tags.update(taxonomy.aliases.get(ingredient, ()))
        for tag in tags:
            language, rest = split_tag(tag)
            own = plain(rest).split()
            for word in (*own[:1], *own[-1:]):
                found.update(*(self._users.get(form, ()) for form in stems.numbers(word, language or "en")))
        return found

    def _index(self, taxonomy: Taxonomy) -> None:
        """It only ever grows, so it serves the earlier states of the log too."""
        for key in differing(self._indexed, taxonomy.entries):
            if key in taxonomy.entries:
                for ground in self.of(key, self._files):
                    self._holders.setdefault(ground.ingredient, set()).add(key)
                for word in self._mentions.main_name(key).split():
                    self._users.setdefault(word, set()).add(key)
        self._indexed = taxonomy.entries

    def _of_entry(self, key: str) -> list[Ground]:
        if key not in self._of_entries:
            self._of_entries[key] = self._find(key)
        return [Ground(*ground) for ground in self._of_entries[key]]

    @cached_property
    def _of_entries(self) -> dict[str, Sequence[tuple[str, str, int]]]:
        """With a cache, all are worked out once, which takes seconds. Without one, each is when it is asked for."""
        if self._kept is None:
            return {}
        return self._kept.value(lambda: {key: self._find(key) for key in self._files.entries})

    def _find(self, key: str) -> Sequence[tuple[str, str, int]]:
        files = self._files
        by_name = [_by_name(key, *each, files) for each in self._mentions.in_entry(key).items()]
        return [*by_name, *self._by_properties(key, files)]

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


def _by_name(subject: str, ingredient: str, mention: Mention, taxonomy: Taxonomy) -> Ground:
    label = taxonomy.label(ingredient)
    wording = f'"{mention.name}" mentions {label}'
    if mention.part != label.lower():
        wording += f' ("{mention.part}")'
    is_word = f" {mention.part} " in f" {mention.name} "
    if mention.name == plain(taxonomy.label(subject)):
        return Ground(ingredient, wording, _WORD_OF_THE_NAME if is_word else _IN_THE_NAME)
    return Ground(ingredient, wording, _WORD_OF_A_TRANSLATION if is_word else _IN_A_TRANSLATION)


def _wording(subject: str, listed: Listed, ingredient: str, taxonomy: Taxonomy) -> str:
    whose = "it" if listed.holder == subject else f"its family, {taxonomy.label(listed.holder)},"
    kind = "likely allergen" if listed.likely else "allergen"
    return f"the taxonomy gives {whose} the {kind} {taxonomy.label(ingredient)}"
