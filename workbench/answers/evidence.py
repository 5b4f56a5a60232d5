"""What the evidence on a label says of each ingredient. It needs the taxonomy, and no verdict."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from workbench.answers.label import Label
from workbench.knowledge.allergens import Allergens
from workbench.knowledge.grounds import Grounds
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import phrasebook
from workbench.language.tags import plain, split_tag
from workbench.reader.bulk.texts import BulkReader
from workbench.reader.stretches import Reading, Role, Standing, Stretch

Span = tuple[int, int]


class Said(NamedTuple):
    ingredient: str
    standing: Standing
    # The characters that name it, if it comes from the text.
    span: Span | None = None
    # If it is declared in brackets, the ingredients before them.
    owners: tuple[str, ...] | None = None


class Evidence:
    """For one taxonomy, with its decisions. It keeps what it has worked out."""

    def __init__(self, taxonomy: Taxonomy, grounds: Grounds) -> None:
        self.taxonomy = taxonomy
        self._grounds = grounds
        self._of_files = grounds.allergens
        self._allergens = Allergens(taxonomy)
        self._mentioned: dict[str, list[str]] = {}
        self._in_tags: dict[str, list[Said]] = {}

    @cached_property
    def bulk_reader(self) -> BulkReader:
        return BulkReader(self.taxonomy.reader)

    def on_label(self, label: Label) -> list[Said]:
        """All that its declared allergens, its traces and its text say."""
        said = [each for allergen in label.allergens for each in self.in_allergen(allergen)]
        said += [each for trace in label.traces for each in self.in_trace(trace)]
        return said + self.in_text(label.text)

    def in_text(self, text: str) -> list[Said]:
        if not text:
            return []
        return [
            Said(ingredient, name.standing, (name.start, name.end), name.owners)
            for name in self.taxonomy.reader.read(text).names
            for ingredient in self.meant(name.ingredients, name.everyday, name.standing)
        ]

    def in_allergen(self, allergen: str) -> list[Said]:
        """What an item of the declared allergens says. Someone may have typed a warning there, or a denial."""
        if allergen not in self._in_tags:
            self._in_tags[allergen] = list(dict.fromkeys(self._in_tag(allergen)))
        return self._in_tags[allergen]

    def in_trace(self, trace: str) -> list[Said]:
        return [Said(said.ingredient, Standing.TRACE) for said in self.in_allergen(trace)]

    def is_unread(self, allergen: str) -> bool:
        """Whether a declared allergen stands for nothing that we know. en:none is known to stand for nothing."""
        if self.in_allergen(allergen) or self.taxonomy.ignores(allergen):
            return False
        if phrasebook.pattern("allergens.none").fullmatch(plain(split_tag(allergen)[1])):
            return False
        reading = self.taxonomy.reader.read_tag(allergen)
        return not reading.names and any(each.role in (Role.UNREAD, Role.NUMBER) for each in reading.stretches)

    def meant(self, ingredients: Sequence[str], everyday: Sequence[str], standing: Standing) -> list[str]:
        """What a name stands for, from the entries and the lists of everyday names that the reader gives it."""
        found = [*ingredients, *filter(None, map(self._of_files.unplaced_class, everyday))]
        if standing in (Standing.DECLARED, Standing.TRACE):
            found += [other for ingredient in ingredients for other in self._of_files.alike(ingredient)]
        return list(dict.fromkeys(found))

    def with_others_alike(self) -> list[str]:
        return self._of_files.with_others_alike()

    def in_claim(self, claim: str) -> list[Said]:
        """What a claim says that the product is free of. "No added sugar" and "low or no fat" promise less."""
        stretches = self.taxonomy.reader.read_tag(claim).stretches
        names = [each for each in stretches if each.role == Role.NAME and each.standing == Standing.ABSENT]
        wording = [each for each in stretches if each not in names]
        if len(wording) == len(names) == 1 and _is_a_plain_denial(wording[0]):
            return [Said(ingredient, Standing.ABSENT) for ingredient in names[0].ingredients]
        return []

    def mentioned_by(self, ingredient: str) -> list[str]:
        """The other ingredients that it may have in it, as a suspect has: rye and flour, for rye flour."""
        if ingredient not in self._mentioned:
            lineage = [ingredient, *sorted(self.taxonomy.ancestors(ingredient))]
            entries = [key for key in lineage if key in self.taxonomy.entries]
            mentioned = [ground.ingredient for key in entries for ground in self._grounds.of(key, self.taxonomy)]
            self._mentioned[ingredient] = [key for key in dict.fromkeys(mentioned) if key not in lineage]
        return self._mentioned[ingredient]

    def members(self, ingredient: str) -> Sequence[str]:
        return self._of_files.members(ingredient)

    def accounts_for(self, ingredient: str, allergen: str) -> bool:
        """Whether an ingredient is made of an allergen, as butter is of milk, and soy milk is not."""
        # What the files say of their own entries is worked out once, and not again after each decision.
        is_in_files = ingredient in self.taxonomy.files.entries
        allergens = self._of_files if is_in_files else self._allergens
        return allergen in allergens.made_of(ingredient)

    def _in_tag(self, tag: str) -> Iterator[Said]:
        """All that it names or mentions. A decision can add to that, but takes nothing away."""
        split = self.taxonomy.splits.get(tag)
        for ingredient in self.meant(self._allergens.named_by(tag), (), Standing.DECLARED):
            yield Said(ingredient, Standing.DECLARED)
        for part in split.parts if split else ():
            yield Said(part, Standing.TRACE if split and split.traces else Standing.DECLARED)
        for reading in self._readings(tag):
            for name in reading.names:
                standing = Standing.DECLARED if name.standing == Standing.INGREDIENT else name.standing
                if standing in (Standing.DECLARED, Standing.TRACE):
                    yield from (Said(key, standing) for key in self.meant(name.ingredients, name.everyday, standing))

    def _readings(self, tag: str) -> Iterator[Reading]:
        """A tag's language is often wrong, so its words are also read as a label's text would be."""
        for reader in (self.taxonomy.files.undecided_reader, self.taxonomy.reader):
            yield reader.read_tag(tag)
            yield reader.read(split_tag(tag)[1].replace("-", " "))


def _is_a_plain_denial(wording: Stretch) -> bool:
    """By its words and not its role, since a taxonomy may have "no" as a name too."""
    plain_denials = phrasebook.pattern("denial.before", "denial.after", "denial.suffix", "denial.prefix")
    return plain_denials.fullmatch(wording.words) is not None


_EVIDENCE: WeakKeyDictionary[Knowledge, Evidence] = WeakKeyDictionary()


def evidence_under(knowledge: Knowledge) -> Evidence:
    if knowledge not in _EVIDENCE:
        taxonomy = knowledge.taxonomy
        _EVIDENCE[knowledge] = _still_valid(taxonomy) or Evidence(taxonomy, knowledge.rule_book.grounds)
    return _EVIDENCE[knowledge]


def _still_valid(taxonomy: Taxonomy) -> Evidence | None:
    """A verdict, or a decision on a product, changes the meaning of no word."""
    for earlier in _EVIDENCE.copy().values():
        if earlier.taxonomy.files is taxonomy.files and not taxonomy.differing(earlier.taxonomy):
            return earlier
    return None
