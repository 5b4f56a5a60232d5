"""The taxonomy and the rules with the curators' decisions applied: one immutable state of knowledge."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from workbench import months, notices
from workbench.errors import WorkbenchError
from workbench.knowledge import log, rules, taxonomy_files
from workbench.knowledge.decisions import Decision
from workbench.knowledge.rules import Rule, RuleBook
from workbench.knowledge.taxonomy import Entry, Taxonomy
from workbench.settings import Settings
from workbench.tags import split_tag, tag_form, words


@dataclass(frozen=True)
class Outcome:
    """What the standing decisions come to. A later decision about a tag replaces an earlier one."""

    added: Mapping[str, Entry]
    decided: Mapping[str, str | None]
    deferred: Mapping[str, str]
    rules: Sequence[Rule]
    applied: Sequence[Decision]
    # Why a decision cannot apply, by its id: after a merge or a new taxonomy, some no longer do.
    refused: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Knowledge:
    base: Taxonomy = field(default_factory=Taxonomy)
    base_rules: Sequence[Rule] = ()
    history: Sequence[Decision] = ()

    def after(self, history: Sequence[Decision]) -> "Knowledge":
        return replace(self, history=history)

    @cached_property
    def outcome(self) -> Outcome:
        return _replay(self.base, log.standing(self.history))

    @cached_property
    def taxonomy(self) -> Taxonomy:
        if not self.outcome.added and not self.outcome.decided:
            return self.base
        return self.base.extended(self.outcome.added.values(), self.outcome.decided)

    @cached_property
    def rule_book(self) -> RuleBook:
        return RuleBook([*self.base_rules, *self.outcome.rules], self.taxonomy)

    def hidden(self) -> frozenset[str]:
        """The tags whose deferral has not run out. A row is back on the day that was named."""
        today = months.today().isoformat()
        return frozenset(tag for tag, until in self.outcome.deferred.items() if until > today)


def load_files(settings: Settings) -> Knowledge:
    """The taxonomy and the rules, with no decisions."""
    base = taxonomy_files.load(settings.taxonomy, settings.encoding)
    taxonomy_files.warn_of_problems(base)
    return Knowledge(base, rules.load(settings.rules, settings.encoding))


def load(settings: Settings) -> Knowledge:
    path = settings.log_path
    if settings.decisions and not path.exists():
        notices.warn(f"{path} does not exist yet. If it should hold earlier decisions, check the path.")
    knowledge = load_files(settings).after(log.read(path))
    if knowledge.base.entries:
        rules.warn_of_unknown(knowledge.base_rules, knowledge.taxonomy)
        refused = [f"{path}: decision {key} is not applied. {why}" for key, why in knowledge.outcome.refused.items()]
        notices.warn_some(refused, "decisions are not applied")
    return knowledge


def _replay(base: Taxonomy, standing: Iterable[Decision]) -> Outcome:
    state = _Replay(base)
    applied, refused = [], {}
    for decision in standing:
        try:
            state.apply(decision)
            applied.append(decision)
        except WorkbenchError as error:
            refused[decision.id] = str(error)
    return Outcome(state.added, state.decided, state.deferred, list(state.rules.values()), applied, refused)


class _Replay:
    def __init__(self, base: Taxonomy) -> None:
        self.base = base
        self.added: dict[str, Entry] = {}
        self.decided: dict[str, str | None] = {}
        self.deferred: dict[str, str] = {}
        self.rules: dict[tuple[str, str], Rule] = {}

    def apply(self, decision: Decision) -> None:
        """Changes nothing if it raises."""
        for key in filter(None, (decision.ingredient, *decision.parents)):
            if key not in self.base.entries and key not in self.added and key not in decision.tags[:1]:
                raise WorkbenchError(f"{key} is an unknown id: it is not in the taxonomy.")
        if decision.action == "defer":
            self.deferred |= dict.fromkeys(decision.tags, decision.until)
        elif decision.action == "verdict":
            self.rules[decision.ingredient, decision.condition] = Rule(
                decision.condition, decision.ingredient, decision.verdict, decision.scope, decision.source, decided=True
            )
            self.deferred.pop(decision.ingredient, None)
        else:
            meaning = self._add(decision) if decision.action == "add" else decision.ingredient or None
            if decision.action == "alias" and meaning == decision.tags[0]:
                raise WorkbenchError(f"{meaning} cannot be another name for itself: that is a cycle.")
            for tag in decision.tags:
                self.decided[tag] = meaning
                self.deferred.pop(tag, None)

    def _add(self, decision: Decision) -> str:
        tag = decision.tags[0]
        level, seen = set(decision.parents), set[str]()
        while level:
            if tag in level:
                raise WorkbenchError(f"{tag} cannot go under {' and '.join(decision.parents)}: that makes a cycle.")
            seen |= level
            level = {up for key in level for up in (self.added.get(key) or self.base.entries[key]).parents} - seen
        # An entry that the files have gained since, as from an export, already says what this decision said.
        known = self.base.entries.get(tag)
        if known and not set(decision.parents) <= self.base.ancestors(tag):
            raise WorkbenchError(f"{tag} is already in the taxonomy. Change its parents in the taxonomy's own files.")
        if not known:
            self.added[tag] = Entry(tag, own_name(tag), tuple(dict.fromkeys(decision.parents)), "the decision log")
        return tag


def own_name(tag: str) -> dict[str, tuple[str, ...]]:
    """The name whose tag form is this very tag, if one would name no other tag as well."""
    language, _ = split_tag(tag)
    return {language: (words(tag),)} if language and language != "xx" and tag_form(language, words(tag)) == tag else {}


def nearest_ids(key: str, taxonomy: Taxonomy) -> list[str]:
    named = rules.find_ingredient(key, taxonomy)
    return [named] if named else difflib.get_close_matches(key[:100], taxonomy.entries, n=3, cutoff=0.75)
