"""What the page shows of a word, an ingredient, a rule that is not placed, and the trace verdicts."""

import os
from typing import Any

from workbench import notices
from workbench.analysis.names import named
from workbench.curation import explain
from workbench.curation.unplaced import likely_entries, unplaced_names
from workbench.deciding.requests import Curator
from workbench.desk.decision_details import lines
from workbench.knowledge.rules import Given, Rule
from workbench.knowledge.state import Knowledge
from workbench.log.kinds import Approval
from workbench.log.ledger import Ledger
from workbench.log.subjects import Subject, Topic, word
from workbench.measurement.value import Measurement
from workbench.suggestions import Suggester, Suggestion
from workbench.wording import titles

Detail = dict[str, Any]
_SUGGESTED = 5
_LEAST_CONFIDENCE = 0.01
_LABELS = 6


def of_gap(tag: str, measurement: Measurement, suggester: Suggester, curator: Curator) -> Detail:
    knowledge = measurement.knowledge
    ingredient = knowledge.taxonomy.identify(tag)
    in_view = [measurement.condition] if measurement.condition else measurement.conditions
    suspicions = {condition: knowledge.tag_suspicion(tag, condition) for condition in in_view}
    detail = {
        "name": knowledge.taxonomy.label(ingredient or tag),
        "decisions": lines(measurement.ledger.on_row(tag), measurement, curator),
        "suspect": [f"Suspect for {condition}: {text}." for condition, text in suspicions.items() if text],
    }
    if ingredient:
        return detail | _of_ingredient(ingredient, measurement)
    found = suggester.suggest(tag, _SUGGESTED, knowledge)
    return detail | {
        "kind": "word",
        "suggestions": [_suggestion(each, knowledge) for each in found if each.confidence >= _LEAST_CONFIDENCE],
        "variants": explain.variants(measurement, tag),
    }


def of_rule(tag: str, measurement: Measurement, suggester: Suggester, curator: Curator) -> Detail:
    """A rule is placed by giving its name a meaning, as for any word."""
    knowledge, ledger = measurement.knowledge, measurement.ledger
    name = next((each for each in unplaced_names(knowledge) if each.tag == tag), None)
    if name is None:
        return of_gap(tag, measurement, suggester, curator)
    subjects = [word(tag), *(Subject(Topic.RULE, tag, rule.condition) for rule in name.rules)]
    return {
        "kind": "word",
        "name": name.spelled,
        "decisions": lines(
            [record for each in dict.fromkeys(subjects) for record in ledger.on(each)], measurement, curator
        ),
        "suspect": [f"For {rule.condition}, {rule}." for rule in name.rules],
        "suggestions": [_suggestion(each, knowledge) for each in likely_entries(name, knowledge, suggester)],
        "variants": [],
    }


def _of_ingredient(ingredient: str, measurement: Measurement) -> Detail:
    rules = measurement.knowledge.rule_book.verdicts(ingredient)
    verdicts = []
    for condition in _conditions(measurement):
        if condition in rules:
            verdicts.append(why(rules[condition], ingredient, measurement.ledger))
        else:
            verdicts.append({"condition": condition, "verdict": None})
    return {
        "kind": "ingredient",
        "ingredient": ingredient,
        "state": titles.STATES[explain.state(measurement, ingredient, ingredient)],
        "verdicts": verdicts,
        "relatives": [
            row
            for row in explain.relatives(measurement.knowledge, ingredient).to_dicts()
            if row["relation"] != "itself"
        ],
        "spellings": measurement.spellings(ingredient),
    }


def _conditions(measurement: Measurement) -> list[str]:
    """The one in view may be new."""
    return [name for name in dict.fromkeys([*measurement.conditions, measurement.condition]) if name]


def why(rule: Rule, ingredient: str, ledger: Ledger) -> Detail:
    if isinstance(rule, Given):
        record = ledger.history.records[rule.decision]
        origin = f"Decided by {record.curator} on {record.at[:10]}"
        for approval in ledger.history.reviews(record, Approval):
            origin += f", approved by {approval.curator}"
    else:
        # Its folder means nothing to a curator.
        origin = f"The rule in {rule.origin.rpartition(os.sep)[-1]}"
    ancestor = None
    if rule.ingredient != ingredient:
        ancestor = with_name(rule.ingredient, ledger.knowledge)
    return {
        "condition": rule.condition,
        "verdict": rule.verdict,
        "origin": origin,
        "ancestor": ancestor,
        "source": rule.source,
        "reason": rule.reason,
        "portion": rule.portion,
    }


def of_traces(measurement: Measurement, curator: Curator) -> Detail:
    ledger = measurement.ledger
    verdicts, records = [], []
    for condition in measurement.conditions:
        subject = Subject(Topic.TRACES, "traces", condition)
        records += ledger.on(subject)
        deciders = " and ".join(each.curator for each in ledger.standing(subject))
        origin = f"Decided by {deciders}" if deciders else "Nobody has decided otherwise"
        verdicts.append(
            {"condition": condition, "verdict": ledger.knowledge.trace_verdict(condition), "origin": origin}
        )
    return {"kind": "traces", "name": "Traces", "verdicts": verdicts, "decisions": lines(records, measurement, curator)}


def with_name(key: str, knowledge: Knowledge) -> dict[str, str]:
    return {"id": key, "name": knowledge.taxonomy.label(key)}


def entry(key: str, knowledge: Knowledge) -> Detail:
    taxonomy = knowledge.taxonomy
    parents = [taxonomy.label(parent) for parent in taxonomy.entries[key].parents]
    return {**with_name(key, knowledge), "parents": parents, "verdicts": knowledge.verdicts(key)}


def _suggestion(found: Suggestion, knowledge: Knowledge) -> Detail:
    shown: Detail = {
        "action": found.action,
        "confidence": found.confidence,
        "reason": found.reason,
        "warnings": found.warnings,
    }
    if found.id is None:
        return shown
    shown |= entry(found.id, knowledge)
    if found.action == "split":
        parts = [with_name(part, knowledge) for part in found.parts]
        name = " and ".join(part["name"] for part in parts)
        shown |= {"name": name, "parents": [], "parts": parts, "traces": found.traces}
    return shown


def evidence(tag: str, measurement: Measurement, weight: float) -> Detail:
    with notices.collected() as warnings, notices.silenced():
        products, neighbours = explain.evidence(measurement, tag, weight, _LABELS)
    return {
        "products": products.to_dicts(),
        "neighbours": named(measurement, neighbours).to_dicts(),
        "warnings": warnings,
    }
