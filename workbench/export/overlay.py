"""Decisions as files that load on top of the originals, and give what the log gives."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from workbench.files import cells
from workbench.knowledge.caution import Verdict
from workbench.knowledge.rules import Given, Rule, over_as_cell
from workbench.knowledge.taxonomy import DISPUTED
from workbench.knowledge.taxonomy_formats import OWN_KEY
from workbench.knowledge.verdicts import RuleBook
from workbench.language.tags import own_name
from workbench.log.ledger import Ledger


def taxonomy(ledger: Ledger) -> str:
    known = ledger.knowledge.taxonomy
    document: dict[str, Any] = {
        key: {"name": {language: names[0] for language, names in entry.names.items()}, "parents": list(entry.parents)}
        for key, entry in known.entries.items()
        if key not in known.files.entries
    }
    document[OWN_KEY] = _decided_words(ledger)
    for tag, key in document[OWN_KEY]["named"].items():
        if tag == key:
            continue
        for language, names in own_name(tag).items():
            document.setdefault(key, {}).setdefault("synonyms", {}).setdefault(language, []).extend(names)
    return json.dumps(document, ensure_ascii=False, indent=2, sort_keys=True) + "\n"


def _decided_words(ledger: Ledger) -> dict[str, Any]:
    """What Open Food Facts' form cannot say. It has the oldest version that can hold it."""
    known, words = ledger.knowledge.taxonomy, sorted(ledger.words())
    own: dict[str, Any] = {
        "version": 1,
        "named": {tag: known.identify(tag) for tag in words if known.identify(tag)},
        "ignored": [tag for tag in words if known.ignores(tag)],
    }
    # They are among the ignored too, which is all that an older workbench sees of them.
    if fillers := [tag for tag in words if tag in known.fillers]:
        own["fillers"] = fillers
    splits = {tag: known.splits[tag] for tag in words if tag in known.splits}
    # A word in conflict must stay a gap, even if the originals or a new entry would name it.
    disputed = [tag for tag in words if known.decided.get(tag) == DISPUTED]
    if splits or disputed:
        own["version"] = 2
        own["splits"] = {tag: {"parts": list(split.parts), "traces": split.traces} for tag, split in splits.items()}
        own["disputed"] = disputed
    if ledger.knowledge.rule_book.whens:
        # An older workbench must stop here, since it would take a rule with a `when` for a plain one.
        own["version"] = 3
    return own


def rule_table(ledger: Ledger) -> str:
    book = ledger.knowledge.rule_book
    on_all = plain_rules(book)
    on_some = [rule for when in book.whens for rule in plain_rules(book, when, on_all)]
    rules = sorted([*on_all, *on_some], key=lambda rule: (rule.condition, rule.ingredient, rule.when))
    columns = {
        "condition": [rule.condition for rule in rules],
        "ingredient": [rule.ingredient for rule in rules],
        "verdict": [rule.verdict for rule in rules],
        "scope": [rule.scope for rule in rules],
        "source": [one_line(rule.source) for rule in rules],
        "decided": ["yes" for _ in rules],
    }
    optional = {
        "reason": [one_line(rule.reason) for rule in rules],
        "portion": [one_line(rule.portion) for rule in rules],
        "over": [_over(rule, book) for rule in rules],
        "inherited": ["yes" if rule.inherited else "" for rule in rules],
        "when": [rule.when for rule in rules],
    }
    columns |= {name: values for name, values in optional.items() if any(values)}
    return table(list(columns), (map(cells.defused, row) for row in zip(*columns.values(), strict=True)))


def _over(rule: Rule, book: RuleBook) -> str:
    """What it replaces today, so that a rule which later grows more cautious is a conflict, and is not hidden."""
    if isinstance(rule, Given) and rule.over is None:
        return ""
    return over_as_cell(book.own_rules(rule.ingredient, rule.condition, rule.when).originals_over())


def table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    content = io.StringIO()
    csv.writer(content, lineterminator="\n").writerows(chain([header], rows))
    return content.getvalue()


def one_line(words: str) -> str:
    return " ".join(words.replace("\0", " ").split())


def plain_rules(book: RuleBook, when: str = "", beneath: Sequence[Rule] = ()) -> list[Rule]:
    """`family` and `self` rules that say what the log's verdicts say, their exceptions and conflicts included.

    For the verdicts with a `when`, `beneath` are the rules that are exported for those without.
    """
    in_conflict = [each.verdict for each in book.hidden if each.is_conflict and each.verdict.when == when]
    outgrown = {(verdict.ingredient, verdict.condition) for verdict in in_conflict}
    book = book.on([when])
    rules: dict[tuple[str, str], Rule] = {}
    to_check: set[tuple[str, str]] = set()
    for holder, by_condition in book.rule_set(when).decided.items():
        for condition, own in by_condition.items():
            if _is_plain(own) and (holder, condition) not in outgrown:
                rules[holder, condition] = own[0]
                continue
            to_check.update((member, condition) for member in book.taxonomy.family(holder))
            for given in own:
                for rule in _moved_down(book, given):
                    rules.setdefault((rule.ingredient, condition), rule)
    if when:
        # A plain verdict that has moved down to a member would override a `when` on its family.
        for by_holder in book.rule_set(when):
            for holder, conditions in by_holder.items():
                to_check.update((member, name) for member in book.taxonomy.family(holder) for name in conditions)
    if not to_check:
        return list(rules.values())

    # A rule that has moved down overrides what its members have from other parents. Rules on themselves restore that.
    exported = [replace(rule, over=None) for rule in (*beneath, *rules.values())]
    loaded = RuleBook.of([*book.filed, *exported], book.taxonomy, book.grounds).on([when])
    for member, condition in to_check:
        right, found = book.covering(member).get(condition), loaded.covering(member).get(condition)
        rightly_has_none = found is None and book.verdict(member, condition) is None
        if right and _said(right) != _said(found) and not rightly_has_none:
            rules[member, condition] = replace(_moved(right, member, "self"), when=when)
    return list(rules.values())


def _moved(rule: Rule, member: str, scope: str) -> Rule:
    """A family's `ok` must not pass for the member's own, or a later `avoid` could never make it a suspect."""
    inherited = rule.verdict == Verdict.OK and not rule.is_given_on(member)
    return replace(rule, ingredient=member, scope=scope, decided=True, inherited=inherited)


def _is_plain(verdicts: Sequence[Given]) -> bool:
    """Whether one rule can say them all."""
    alike = len({(each.verdict, each.scope) for each in verdicts}) == 1
    return alike and not any(each.excepted or each.contested for each in verdicts)


def _said(rule: Rule | None) -> tuple[str, str, str] | None:
    if rule is None:
        return None
    return rule.verdict, rule.reason, rule.portion


def _moved_down(book: RuleBook, given: Given) -> list[Rule]:
    """A family rule on each highest member that it gives its verdict, if all below that one have some verdict."""
    taxonomy, condition = book.taxonomy, given.condition
    covered = taxonomy.family(given.ingredient, given.excepted)
    rules: list[Rule] = []
    visited: set[str] = set()
    level = {given.ingredient}
    while level:
        visited |= level
        below: set[str] = set()
        for key in sorted(level):
            holds = book.verdicts(key).get(condition) == given
            family = taxonomy.family(key)
            whole = (
                given.scope == "family" and family <= covered and all(book.verdict(each, condition) for each in family)
            )
            if holds:
                rules.append(_moved(given, key, "family" if whole else "self"))
            if given.scope == "family" and not (holds and whole):
                below.update(taxonomy.children.get(key, ()))
        level = below - visited
    return rules
