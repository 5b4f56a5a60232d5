"""The ingredients that the app can name, and how they descend from each other."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.knowledge.kept import kept_object
from workbench.knowledge.layered import differing
from workbench.knowledge.treatments import BROUGHT, TREATMENT
from workbench.language.tags import ANY_LANGUAGE, in_tag_form, plain, split_tag, tag_form, unaccented, words
from workbench.reader.decided import DecidedTags, DecidedWord
from workbench.reader.index import FILLER, Meaning, NameIndex, stems_of
from workbench.reader.known_words.judging import may_be_read, read_word
from workbench.reader.known_words.terms import Known
from workbench.reader.known_words.word_reading import Obstacle, WordReading
from workbench.reader.matching import DecidedNames
from workbench.reader.pipeline import Reader
from workbench.reader.stretches import Role
from workbench.sources import cache

# What `decided` holds for a word on which curators are in conflict. It names nothing.
DISPUTED = ""
_MOST_WORDS = 8
_READINGS_KEPT = 50_000
_E_NUMBER = re.compile(r"(?:E|INS)[ -]?\d{3}", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    id: str
    # By language; the main name comes first, then its synonyms.
    names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    parents: tuple[str, ...] = ()
    origin: str = ""
    # The properties of these names. They hold ids of Open Food Facts' taxonomy of allergens, such as en:soybeans.
    allergens: tuple[str, ...] = ()
    likely_allergens: tuple[str, ...] = ()


@dataclass(frozen=True)
class Split:
    """A word that is several ingredients, or with `traces`, a warning that the product may contain them.

    A curator has decided so, or it is read from known words. One that is read as filler alone has no parts.
    """

    parts: tuple[str, ...]
    traces: bool = False


@dataclass(frozen=True)
class Problem:
    kind: str
    where: str
    detail: str

    def __str__(self) -> str:
        return f"{self.where}: {self.kind}: {self.detail}"


@dataclass(frozen=True)
class Taxonomy:
    """Entries without cycles or unknown parents, and the tags that name them."""

    entries: Mapping[str, Entry] = field(default_factory=dict)
    # The tag form of each name that belongs to one entry alone.
    names: Mapping[str, str] = field(default_factory=dict)
    # Curators' word on a tag, which beats ids and names. None marks a word that is no ingredient.
    decided: Mapping[str, str | None] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()
    children: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # The tag form of each name that several entries have.
    shared: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # The entries that only an export of decisions gives.
    exported: frozenset[str] = frozenset()
    # For an ingredient, the tags that were ever decided to mean it.
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # The words that curators have split. `identify` gives None for them, yet they are no gap.
    splits: Mapping[str, Split] = field(default_factory=dict)
    # The words that curators have made filler. `decided` has them as no ingredient.
    fillers: Mapping[str, bool] = field(default_factory=dict)
    # Whether a word that is made of known words counts as those, with no decision.
    reads_words: bool = True
    # The names, in tag form, of the `limit` and `avoid` rules that are about no entry. No reading gets round them.
    warned_names: frozenset[str] = frozenset()
    # Its place in the cache, where what is slow to derive from it is kept too.
    kept: cache.Slot | None = field(default=None, repr=False, compare=False)
    # What this one extends, if it has the log's decisions.
    extends: "Taxonomy | None" = field(default=None, repr=False, compare=False)

    @property
    def files(self) -> "Taxonomy":
        return self.extends or self

    def differing(self, other: "Taxonomy") -> set[str]:
        """The tags that may mean something else in another taxonomy."""
        tags = differing(self.entries, other.entries) | differing(self.decided, other.decided)
        tags |= differing(self.splits, other.splits) | differing(self.fillers, other.fillers)
        if self.files is not other.files:
            tags |= differing(self.names, other.names)
        return tags

    def identify(self, tag: str) -> str | None:
        """The ingredient that a tag names."""
        if tag in self.splits:
            return None
        if tag in self.decided:
            return self.decided[tag] or None
        if tag in self.entries:
            return tag
        return self._named(tag)

    def split_of(self, tag: str) -> Split | None:
        """What a tag that names no single ingredient counts as: by a decision, or else by its words."""
        if tag in self.splits:
            return self.splits[tag]
        reading = self.reading_of(tag) if self._is_for_reading(tag) and may_be_read(tag, self._known) else None
        if reading and reading.is_read:
            return Split(reading.parts, reading.traces)
        return None

    def _is_for_reading(self, tag: str) -> bool:
        is_decided = tag in self.decided or tag in self.splits
        return self.reads_words and bool(self.entries) and not is_decided and not self.identify(tag)

    def reading_of(self, tag: str) -> WordReading | None:
        """How a tag was read, or why it was not. None if it names something or is decided, since those come first."""
        if not self._is_for_reading(tag):
            return None
        readings = self._readings
        reading = readings.get(tag)
        if reading is None:
            if len(readings) >= _READINGS_KEPT:
                readings.clear()
            reading = readings[tag] = self._read(tag)
        return reading

    def _read(self, tag: str) -> WordReading:
        reading = read_word(tag, self._known)
        if reading.is_read and tag in self.shared:
            return WordReading(reading.terms, obstacle=Obstacle.SHARED)
        if reading.is_read and not reading.traces:
            for name, parts in self.files._warned_parts.items():
                if name == tag or (parts and parts.issubset(reading.parts)):
                    return WordReading(reading.terms, obstacle=Obstacle.RULE, in_the_way=(words(name),))
        return reading

    @cached_property
    def _warned_parts(self) -> Mapping[str, frozenset[str]]:
        """While an `avoid` on "mango, dried" waits to be placed, no dried mango may be read as a mango that is `ok`."""
        undecided = self._known._replace(reader=self.undecided_reader)
        return {name: frozenset(read_word(name, undecided).parts) for name in sorted(self.warned_names)}

    @cached_property
    def _readings(self) -> dict[str, WordReading]:
        return {}

    @cached_property
    def _known(self) -> Known:
        return Known(self.reader, self.decided_tags.stems, self._is_filler, self._english_names, self.by_english_name)

    def _is_filler(self, text: str, language: str) -> bool:
        tags = self.decided_tags.spelt(stems_of(text)) if self.fillers else ()
        return any(tag in self.fillers and split_tag(tag)[0] in (language, ANY_LANGUAGE) for tag in tags)

    def _english_names(self, key: str) -> list[str]:
        lineage = (self.entries[each] for each in (key, *self.ancestors(key)))
        return [plain(entry.names["en"][0]) if "en" in entry.names else _english_id(entry.id) for entry in lineage]

    def is_treatment(self, key: str) -> bool:
        return key == TREATMENT or TREATMENT in self.ancestors(key)

    def ingredients_of(self, tag: str) -> tuple[str, ...]:
        """What a product that stores a tag contains: its one ingredient, or the parts of its split."""
        if ingredient := self.identify(tag):
            return (ingredient,)
        split = self.split_of(tag)
        return split.parts if split and not split.traces else ()

    def traces_of(self, tag: str) -> tuple[str, ...]:
        """What a product that stores a tag may contain."""
        split = self.split_of(tag)
        return split.parts if split and split.traces else ()

    def is_unnamed(self, tag: str) -> bool:
        return self.identify(tag) is None and self.split_of(tag) is None and not self.ignores(tag)

    def undecided(self, tag: str) -> str | None:
        """The ingredient that a tag would name if nobody had ever decided anything."""
        if tag in self.files.entries and tag not in self.exported:
            return tag
        return self._named(tag)

    def _named(self, tag: str) -> str | None:
        if tag in self.names:
            return self.names[tag]
        language, rest = split_tag(tag)
        if language is None:
            return None
        return self.names.get(f"{ANY_LANGUAGE}:{rest}")

    def ignores(self, tag: str) -> bool:
        return tag not in self.splits and self.decided.get(tag, "") is None

    def label(self, tag: str) -> str:
        """What to call an entry, or a tag that is none, in front of a person."""
        names = self.entries[tag].names if tag in self.entries else {}
        for language in ("en", split_tag(tag)[0], ANY_LANGUAGE):
            if language and (own := names.get(language)):
                # Few people know an additive by its number alone.
                common = next((name for name in own if not _E_NUMBER.match(name)), None)
                return f"{own[0]} ({common})" if common and _E_NUMBER.match(own[0]) else own[0]
        return words(tag)

    def search(self, text: str) -> list[str]:
        """The entries with this text in their id or a name: whole names first, then English ones, then short ones."""
        _, typed = split_tag(text.strip().lower())
        wanted = plain(typed).replace(" ", "-")
        exact = self.identify(text.strip())
        found = [exact] if exact else []
        if not wanted:
            return found
        decided = self.differing(self.files) | self.files.decided.keys()
        spelled = [*self.files.spelled, *_searchable({tag: (key,) for tag in decided if (key := self.identify(tag))})]
        hits = sorted(
            (name != wanted, language != "en", len(name), language, name, key)
            for language, name, key in spelled
            if wanted in name
        )
        found += [key for *_, key in hits]
        if not found and "-" in wanted:
            # Its words in another order, or spread over two names, as in "E330 (citric acid)".
            having = [{key for _, name, key in spelled if word in name} for word in wanted.split("-")[:_MOST_WORDS]]
            found = sorted(set.intersection(*having), key=lambda key: (len(key), key))
        return list(dict.fromkeys(found))

    @cached_property
    def spelled(self) -> list[tuple[str, str, str]]:
        """Every id and name as its language, its tag form without accents, and its entry."""
        owners = {tag: (key,) for tag, key in self.names.items()} | dict(self.shared)
        return _searchable(owners | {key: tuple({key, *owners.get(key, ())}) for key in self.entries})

    @cached_property
    def reader(self) -> Reader:
        """It reads texts and tags by these names. The slow part, the index of the files' names, is built once."""
        return self.files.undecided_reader.with_decisions(DecidedNames(self.decided_tags, self._decided_word))

    @cached_property
    def own(self) -> frozenset[str]:
        """The entries of the files. An export's are decisions: read as such, they give what the log gives."""
        return frozenset(self.files.entries) - self.exported

    @cached_property
    def undecided_reader(self) -> Reader:
        """It reads by the files' own names alone."""
        return Reader(kept_object(self.kept, "index of names", self._index, (NameIndex, Meaning, Role)))

    def _index(self) -> NameIndex:
        names = [name for name in self.spelled if name[2] in self.own and name[2] not in BROUGHT]
        return NameIndex(names, self.family(TREATMENT), self.by_english_name)

    @cached_property
    def decided_tags(self) -> DecidedTags:
        """The states of a log share one, and each adds what is new, so that no decision costs more than the first."""
        tags = DecidedTags() if self.extends is None else self.extends.decided_tags
        tags.learn(differing(tags.latest, self.decided))
        tags.latest = self.decided
        return tags

    def by_english_name(self, name: str) -> str | None:
        """By the files alone."""
        return self.undecided(tag_form("en", name))

    def _decided_word(self, tag: str) -> DecidedWord | None:
        if tag not in self.decided:
            return None
        entry, in_files = self.identify(tag), self.undecided(tag)
        meaning = None
        if entry:
            meaning = Meaning(Role.TREATMENT if self.is_treatment(entry) else Role.NAME, entry)
        elif self.ignores(tag):
            meaning = FILLER
        # A word that is in dispute, or split, keeps the meaning that the files give it.
        taken = in_files if meaning and in_files != entry else None
        return DecidedWord(meaning, taken)

    def __getstate__(self) -> dict[str, object]:
        """The reader is larger than all the rest, and is built again where it is needed."""
        return {
            name: value for name, value in vars(self).items() if name not in ("reader", "undecided_reader", "_known")
        }

    def ancestors(self, ingredient: str) -> frozenset[str]:
        # No decision gives an entry of the files a parent, so what is known of those is shared.
        keeper = self.files if ingredient in self.files.entries else self
        known = keeper._ancestors
        if ingredient not in known:
            found: set[str] = set()
            level = {ingredient} if ingredient in self.entries else set()
            for _ in range(limits.TAXONOMY_DEPTH + 1):
                level = {parent for child in level for parent in self.entries[child].parents} - found
                if not level:
                    break
                found |= level
            else:
                raise too_deep(self.entries[ingredient])
            known[ingredient] = frozenset(found)
        return known[ingredient]

    @cached_property
    def lineages(self) -> Mapping[str, frozenset[str]]:
        """Every entry's ancestors, with all ids in tag form. Dropping implied tags needs them all at once.

        An entry that only an export of decisions gives is left out: no import has stored its ancestors beside it.
        """
        forms = {key: in_tag_form(key) for key in self.entries if key not in self.exported}
        found, pairs = {}, 0
        for key, form in forms.items():
            found[form] = frozenset(forms[above] for above in self.ancestors(key) - self.exported) - {form}
            if (pairs := pairs + len(found[form])) > limits.ANCESTRY:
                raise WorkbenchError(
                    f"The taxonomy's entries have more than the limit of {limits.ANCESTRY:,} ancestors between them, "
                    "so implied tags cannot be dropped.",
                    remedy="Check their parents.",
                    command="Or add --no-drop-implied.",
                )
        return found

    def descendants(self, ingredient: str) -> set[str]:
        found: set[str] = set()
        level = {ingredient}
        while level := {child for parent in level for child in self.children.get(parent, ())} - found:
            found |= level
        return found

    def family(self, ingredient: str, excepted: Iterable[str] = ()) -> set[str]:
        """What a family verdict covers."""
        left_out = set(excepted).union(*map(self.descendants, excepted))
        return {ingredient, *self.descendants(ingredient)} - left_out

    @cached_property
    def _ancestors(self) -> dict[str, frozenset[str]]:
        return {}


def _english_id(key: str) -> str:
    return words(key) if key.startswith("en:") else ""


def too_deep(entry: Entry) -> WorkbenchError:
    limit = f"the limit of {limits.TAXONOMY_DEPTH} levels"
    return WorkbenchError(f"{entry.origin}: the nesting above {entry.id} is deeper than {limit}. Check its parents.")


def _searchable(owners: Mapping[str, Sequence[str]]) -> list[tuple[str, str, str]]:
    # One pass over one long text is several times faster than a pass a name.
    texts = unaccented("\n".join(tag.replace("\n", "-") for tag in owners)).split("\n")
    parts = (text.rpartition(":") for text in texts)
    return [
        (language or "en", rest, key)
        for (language, _, rest), keys in zip(parts, owners.values(), strict=False)
        for key in sorted(keys)
    ]
