"""Which ingredients the evidence on a label stands for. It needs the taxonomy, and no verdict."""

from functools import cached_property
from weakref import WeakKeyDictionary

from workbench.answers.bulk.texts import BulkReader
from workbench.answers.names import DecidedNames, Lexicon
from workbench.answers.phrases import PhraseReader, plain_phrase
from workbench.answers.text import Said, read_text
from workbench.knowledge.allergens import Allergens
from workbench.knowledge.mentions import Mentions
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials, phrasebook
from workbench.language.tags import plain, split_tag

_TEXTS_KEPT = 20_000


class _OfFiles:
    """What no decision changes, and is slow to work out."""

    def __init__(self, files: Taxonomy) -> None:
        self._files = files
        self._mentioned: dict[str, list[str]] = {}
        self._meant: dict[str, list[str]] | None = None
        self._explained: dict[str, set[str]] = {}

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self._files)

    def explained_by(self, ingredient: str, allergens: Allergens) -> set[str]:
        if ingredient not in self._explained:
            self._explained[ingredient] = _explained_by(ingredient, self._files, allergens, self._reader)
        return self._explained[ingredient]

    def mentioned_by(self, ingredient: str) -> list[str]:
        if ingredient not in self._mentioned:
            self._mentioned[ingredient] = _mentioned_by(ingredient, self._files, self._reader)
        return self._mentioned[ingredient]

    def allergens_meant(self, allergens: Allergens) -> dict[str, list[str]]:
        """In a warning, "nuts" and "soya" also mean the allergens below them: tree nut and soya bean."""
        if self._meant is None:
            listed = {allergen for entry in self._files.entries.values() for allergen in entry.allergens}
            meant: dict[str, list[str]] = {}
            for allergen in sorted({each for tag in listed for each in allergens.stands_for(tag)}):
                for broader in self._files.ancestors(allergen).intersection(self.mentioned_by(allergen)):
                    meant.setdefault(broader, []).append(allergen)
            self._meant = meant
        return self._meant

    @cached_property
    def _reader(self) -> PhraseReader:
        return PhraseReader(self.lexicon, DecidedNames(self._files), {})


class Evidence:
    """For one taxonomy, with its decisions. It keeps what it has worked out."""

    def __init__(self, taxonomy: Taxonomy, mentions: Mentions) -> None:
        self.taxonomy = taxonomy
        self._allergens = Allergens(taxonomy, mentions)
        self._allergens_of_files = Allergens(taxonomy.files, mentions)
        self._entries_of_files = taxonomy.files.entries
        self._explained: dict[str, set[str]] = {}
        self._texts: dict[str, list[Said]] = {}
        self._of_files = _OF_FILES.setdefault(mentions, _OfFiles(taxonomy.files))

    @cached_property
    def reader(self) -> PhraseReader:
        meant = self._of_files.allergens_meant(self._allergens_of_files)
        return PhraseReader(self._of_files.lexicon, DecidedNames(self.taxonomy), meant)

    @cached_property
    def phrases(self) -> BulkReader:
        return BulkReader(self.reader)

    def in_text(self, text: str) -> list[Said]:
        if not text:
            return []
        said = self._texts.get(text)
        if said is None:
            if len(self._texts) >= _TEXTS_KEPT:
                self._texts.clear()
            said = self._texts[text] = read_text(text, self.reader)
        return said

    def in_allergen(self, allergen: str) -> tuple[str, ...]:
        """For a declared allergen or a trace."""
        return self._allergens.stands_for(allergen)

    def denied_by(self, claim: str) -> tuple[str, ...]:
        """What a claim says that the product is free of. "No added sugar" and "low or no fat" promise less."""
        language, rest = split_tag(claim)
        words = plain(rest)
        for denial in denials.find(words, language):
            (wording_start, wording_end), (start, end) = denial.span, denial.absent[0]
            if wording_end == end and phrasebook.pattern("denial.before").fullmatch(words[:start].strip()):
                thing = words[start:]
            elif wording_start == start and wording_end == len(words):
                thing = words[:end]
            else:
                continue
            phrase = self.reader.read_without_wording(thing)
            if phrase.lone:
                return tuple(dict.fromkeys(name.ingredient for name, _ in phrase.names))
        return ()

    def mentioned_by(self, ingredient: str) -> list[str]:
        """The other ingredients in its name: rye and flour, for rye flour."""
        if ingredient in self._entries_of_files:
            return self._of_files.mentioned_by(ingredient)
        return _mentioned_by(ingredient, self.taxonomy, self.reader)

    def accounts_for(self, ingredient: str, allergen: str) -> bool:
        """Whether an ingredient explains a declared one, as butter does milk."""
        # What the files say of their own entries is worked out once, and not again after each decision.
        if ingredient in self._entries_of_files and allergen in self._entries_of_files:
            return allergen in self._of_files.explained_by(ingredient, self._allergens_of_files)
        if ingredient not in self._explained:
            self._explained[ingredient] = _explained_by(ingredient, self.taxonomy, self._allergens, self.reader)
        return allergen in self._explained[ingredient]


def _mentioned_by(ingredient: str, taxonomy: Taxonomy, reader: PhraseReader) -> list[str]:
    return sorted(reader.mentioned(plain_phrase(taxonomy.label(ingredient))) - {ingredient})


def _explained_by(ingredient: str, taxonomy: Taxonomy, allergens: Allergens, reader: PhraseReader) -> set[str]:
    """Itself, what it lies under, what its `allergens` stand for, and what its name mentions."""
    mentioned = _mentioned_by(ingredient, taxonomy, reader)
    return {ingredient, *taxonomy.ancestors(ingredient), *allergens.carried_by(ingredient), *mentioned}


# Every state of knowledge that has the same taxonomy files shares one Mentions, so that is the key.
_OF_FILES: WeakKeyDictionary[Mentions, _OfFiles] = WeakKeyDictionary()
_EVIDENCE: WeakKeyDictionary[Knowledge, Evidence] = WeakKeyDictionary()


def evidence_under(knowledge: Knowledge) -> Evidence:
    if knowledge not in _EVIDENCE:
        _EVIDENCE[knowledge] = _still_valid(knowledge.taxonomy) or Evidence(knowledge.taxonomy, knowledge.mentions)
    return _EVIDENCE[knowledge]


def _still_valid(taxonomy: Taxonomy) -> Evidence | None:
    """A verdict, or a decision on a product, changes the meaning of no word."""
    for earlier in _EVIDENCE.copy().values():
        if earlier.taxonomy.files is taxonomy.files and not taxonomy.differing(earlier.taxonomy):
            return earlier
    return None
