"""One immutable state of knowledge: the ingredients that can be named, their verdicts, and the suspects."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from workbench.errors import UsageError
from workbench.files.stamps import Stamp, stamp_or_missing
from workbench.knowledge import placing, rules, taxonomy_cache, taxonomy_files
from workbench.knowledge.caution import CAUTIOUS, Verdict
from workbench.knowledge.conditions import which_was_meant
from workbench.knowledge.grounds import Grounds
from workbench.knowledge.mentions import Mentions
from workbench.knowledge.products import Correction, GivenAnswer, about_the_row, product_key
from workbench.knowledge.rules import condition_name
from workbench.knowledge.taxonomy import Split, Taxonomy
from workbench.knowledge.verdicts import RuleBook
from workbench.settings import Settings

USUAL_TRACE_VERDICT = Verdict.LIMIT


@dataclass(frozen=True)
class KnowledgeFiles:
    taxonomy: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    encoding: str = "utf-8"
    cache: bool = False
    read_words: bool = True
    # Of each file, just before it was read.
    taxonomy_stamps: Sequence[tuple[Path, Stamp]] = ()
    rules_stamps: Sequence[tuple[Path, Stamp]] = ()

    def as_now(self) -> "KnowledgeFiles":
        of_taxonomy = _stamps(taxonomy_files.files(self.taxonomy))
        return replace(self, taxonomy_stamps=of_taxonomy, rules_stamps=_stamps(rules.files(self.rules)))


@dataclass(frozen=True, eq=False)
class Knowledge:
    taxonomy: Taxonomy
    rule_book: RuleBook
    mentions: Mentions
    # What people have decided on single products, by `product_key`. Ask `corrections_of` and `answers_on`.
    corrections: Mapping[str, Sequence[Correction]] = field(default_factory=dict)
    given_answers: Mapping[str, Sequence[GivenAnswer]] = field(default_factory=dict)
    # The knowledge as it was just before an answer of log format 3, by that decision's id.
    before_old_answer: Callable[[str], "Knowledge"] | None = None
    # By condition, where someone has decided it.
    trace_verdicts: Mapping[str, str] = field(default_factory=dict)
    # What it was read from, so that a change on the disk can be noticed.
    sources: KnowledgeFiles = field(default_factory=KnowledgeFiles)

    @property
    def base(self) -> Taxonomy:
        """The taxonomy as its files give it, with no decision of the log."""
        return self.taxonomy.files

    def on(self, tags: Iterable[str]) -> "Knowledge":
        """For a product that has these claims and categories, on which some verdicts may depend."""
        book = self.rule_book.on(tags)
        if book is self.rule_book:
            return self
        if book.when not in self._on_products:
            self._on_products[book.when] = replace(self, rule_book=book)
        return self._on_products[book.when]

    @property
    def for_traces(self) -> list["Knowledge"]:
        """A trace counts if it is to be avoided in either of these: on this product, or on any."""
        if self.rule_book.when:
            return [self, self.on(())]
        return [self]

    @cached_property
    def _on_products(self) -> dict[tuple[str, ...], "Knowledge"]:
        return {}

    def conditions(self, chosen: str | None) -> tuple[str, ...]:
        """The chosen one, or all."""
        known = self.rule_book.conditions
        if chosen and known and condition_name(chosen) not in known:
            raise UsageError(f"No rule is about the condition {chosen!r}.", remedy=which_was_meant(chosen, known))
        if chosen:
            return (condition_name(chosen),)
        return known

    def verdicts(self, tag: str) -> dict[str, str]:
        """By condition. A tag has the verdicts of the ingredient that names it, or what its parts come to."""
        split = self.taxonomy.split_of(tag)
        if split is None:
            rules = self.rule_book.verdicts(self.taxonomy.identify(tag))
            return {condition: rule.verdict for condition, rule in rules.items()}
        return self.split_verdicts(split)

    def split_verdicts(self, split: Split) -> dict[str, str]:
        verdicts = {condition: self._split_verdict(split, condition) for condition in self.rule_book.conditions}
        return {condition: verdict for condition, verdict in verdicts.items() if verdict}

    def _split_verdict(self, split: Split, condition: str) -> str | None:
        """What the word does to a product's answer."""
        if not split.parts:
            return None
        of_parts = [self.rule_book.verdict(part, condition) for part in split.parts]
        if split.traces:
            # Only a trace of an avoid tells against a product.
            return self.trace_verdict(condition) if Verdict.AVOID in of_parts else Verdict.OK
        if Verdict.AVOID in of_parts:
            return Verdict.AVOID
        if None in of_parts:
            return None
        if Verdict.LIMIT in of_parts:
            return Verdict.LIMIT
        return Verdict.OK

    def corrections_of(self, barcode: str) -> list[Correction]:
        """Those that stand for a row of the catalog. Corrections of one label have been added up into one."""
        return about_the_row(barcode, self.corrections.get(product_key(barcode), ()))

    def answers_on(self, barcode: str, condition: str) -> list[GivenAnswer]:
        """People's answers for a row of the catalog. Several are the sides of a conflict."""
        given = self.given_answers.get(product_key(barcode), ())
        return about_the_row(barcode, [each for each in given if each.condition == condition])

    def trace_verdict(self, condition: str) -> str:
        """The least that a product gets when it may contain something to avoid."""
        return self.trace_verdicts.get(condition, USUAL_TRACE_VERDICT)

    def cautious(self, ingredients: Iterable[str], condition: str) -> list[str]:
        return self.rule_book.cautious(ingredients, condition)

    def suspicion(self, ingredient: str, condition: str) -> str | None:
        return self.rule_book.suspects.suspicion(ingredient, condition)

    def tag_suspicion(self, tag: str, condition: str) -> str | None:
        return self.rule_book.suspects.tag_suspicion(tag, condition)

    def why_waiting(self, ingredient: str, conditions: Iterable[str]) -> str | None:
        """For a row of `unscored`: why no family `ok` can reach it, for the first condition that has a reason."""
        for condition in conditions:
            if reason := self.rule_book.suspects.why_waiting(ingredient, condition):
                return f"{reason} for {condition}"
        return None

    def suspects_among(self, ingredients: Iterable[str], condition: str) -> dict[str, str]:
        return {key: reason for key in sorted(ingredients) if (reason := self.suspicion(key, condition))}


def load(settings: Settings) -> Knowledge:
    """The taxonomy and the rules, with no decisions."""
    sources = KnowledgeFiles(settings.taxonomy, settings.rules, settings.encoding, settings.cache, settings.read_words)
    return _read(sources.as_now())


def reloaded(files: Knowledge) -> Knowledge:
    """From its files as they are now. It is itself if none has changed."""
    now = files.sources.as_now()
    if now == files.sources:
        return files
    if now.taxonomy_stamps != files.sources.taxonomy_stamps:
        return _read(now)
    filed = rules.load(now.rules, now.encoding)
    if _warned_names(filed, files.taxonomy) != files.taxonomy.warned_names:
        return _read(now)
    rule_book = RuleBook.of(filed, files.taxonomy, files.rule_book.grounds)
    return Knowledge(files.taxonomy, rule_book, files.mentions, sources=now)


def _read(sources: KnowledgeFiles) -> Knowledge:
    load_taxonomy = taxonomy_cache.load if sources.cache else taxonomy_files.load
    taxonomy = load_taxonomy(sources.taxonomy, sources.encoding)
    filed = rules.load(sources.rules, sources.encoding)
    taxonomy = replace(taxonomy, reads_words=sources.read_words, warned_names=_warned_names(filed, taxonomy))
    mentions = Mentions(taxonomy)
    return Knowledge(taxonomy, RuleBook.of(filed, taxonomy, Grounds(taxonomy, mentions)), mentions, sources=sources)


def _warned_names(filed: Iterable[rules.Rule], taxonomy: Taxonomy) -> frozenset[str]:
    names = {rule.ingredient for rule in filed if rule.verdict in CAUTIOUS and not rule.decided}
    return frozenset(placing.name_tag(name) for name in names if not placing.is_placed_by_the_files(name, taxonomy))


def _stamps(files: Iterable[Path]) -> tuple[tuple[Path, Stamp], ...]:
    return tuple((file, stamp_or_missing(file)) for file in files)
