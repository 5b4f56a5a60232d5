"""Decisions as files that load on top of the originals, and give what the log gives."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from workbench.files import cells
from workbench.knowledge import rules
from workbench.knowledge.rules import Given, Rule
from workbench.knowledge.taxonomy_formats import OWN_KEY, OWN_VERSION
from workbench.knowledge.verdicts import RuleBook
from workbench.language.tags import own_name
from workbench.log.ledger import Ledger


def taxonomy(ledger: Ledger) -> str:
    known = ledger.knowledge.taxonomy
    decided = ledger.decided_words()
    document: dict[str, Any] = {
        key: {"name": {language: names[0] for language, names in entry.names.items()}, "parents": list(entry.parents)}
        for key, entry in known.entries.items()
        if key not in known.files.entries
    }
    named = {tag: key for tag, key in sorted(decided.items()) if key}
    for tag, key in named.items():
        for language, names in own_name(tag).items() if tag != key else ():
            document.setdefault(key, {}).setdefault("synonyms", {}).setdefault(language, []).extend(names)
    document[OWN_KEY] = {"version": OWN_VERSION, "named": named, "ignored": sorted(decided.keys() - named)}
    return json.dumps(document, ensure_ascii=False, indent=2, sort_keys=True) + "\n"


def rule_table(ledger: Ledger) -> str:
    found = sorted(plain_rules(ledger.knowledge.rule_book), key=lambda rule: (rule.condition, rule.ingredient))
    rows = ((rule.condition, rule.ingredient, rule.verdict, rule.scope, one_line(rule.source), "yes") for rule in found)
    return table(rules.COLUMNS, (map(cells.defused, row) for row in rows))


def table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    content = io.StringIO()
    csv.writer(content, lineterminator="\n").writerows(chain([header], rows))
    return content.getvalue()


def one_line(words: str) -> str:
    return " ".join(words.replace("\0", " ").split())


def plain_rules(book: RuleBook) -> list[Rule]:
    """`family` and `self` rules that say what the log's verdicts say, their exceptions and conflicts included."""
    contested = {(given.ingredient, given.condition) for given, _ in book.hidden() if given.over}
    found: dict[tuple[str, str], Rule] = {}
    doubtful: set[tuple[str, str]] = set()
    for holder, held in book.decided.items():
        for condition, own in held.items():
            alike = len({(each.verdict, each.scope) for each in own}) == 1
            if alike and not any(each.excepted for each in own) and (holder, condition) not in contested:
                found[holder, condition] = own[0]
                continue
            doubtful |= {(key, condition) for key in book.taxonomy.family(holder)}
            for given in own:
                for rule in _moved_down(book, given):
                    found.setdefault((rule.ingredient, condition), rule)
    # A rule that has moved down overrides what its members have from other parents. Rules on themselves restore that.
    trial = RuleBook.of([*book.filed, *found.values()], book.taxonomy) if doubtful else book
    for key, condition in doubtful:
        if (right := book.verdicts(key).get(condition)) and right.verdict != trial.verdict(key, condition):
            found[key, condition] = replace(right, ingredient=key, scope="self", decided=True)
    return list(found.values())


def _moved_down(book: RuleBook, given: Given) -> Iterator[Rule]:
    """A family rule on each highest member that it gives its verdict, if all below that one have some verdict."""
    taxonomy, condition = book.taxonomy, given.condition
    level = {given.ingredient}
    seen: set[str] = set()
    while level := level - seen:
        seen |= level
        below: set[str] = set()
        for key in sorted(level):
            holds = book.verdicts(key).get(condition) is given
            family = taxonomy.family(key)
            left_out = any(not given.excepted.isdisjoint({each, *taxonomy.ancestors(each)}) for each in family)
            whole = given.scope == "family" and not left_out and all(book.verdict(each, condition) for each in family)
            if holds:
                yield replace(given, ingredient=key, scope="family" if whole else "self")
            if not (holds and whole) and given.scope == "family":
                below.update(taxonomy.children.get(key, ()))
        level = below
