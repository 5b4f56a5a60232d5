"""What the page shows of a word, an ingredient, a rule that is not placed, and the trace verdicts."""

import os
from typing import Any

from workbench import notices
from workbench.analysis.names import named
from workbench.curation import explain
from workbench.curation.unplaced import likely_entries, unplaced_names
from workbench.curation.words import blockers
from workbench.desk.decision_details import lines
from workbench.desk.markup import unmarked
from workbench.desk.session import Desk
from workbench.desk.sitting import Sitting
from workbench.desk.telling import told
from workbench.knowledge.how_read import how_read
from workbench.knowledge.rules import Given, Rule
from workbench.knowledge.state import Knowledge
from workbench.log.kinds import Approval
from workbench.log.ledger import Ledger
from workbench.log.subjects import Subject, Topic, word
from workbench.measurement import decoration
from workbench.measurement.value import Measurement
from workbench.suggestions import Suggestion
from workbench.wording import about_words, titles

Detail = dict[str, Any]
_SUGGESTED = 5
# Below the first, a suggestion is a long shot, which gets no number key. Below the second, it is not shown.
_LIKELY, _LEAST_CONFIDENCE = 0.1, 0.01
_LABELS = 6
_PARTS_OF_A_LABEL = ("before", "word", "after")


def of_gap(tag: str, sitting: Sitting, desk: Desk) -> Detail:
    measurement = sitting.measurement
    knowledge = measurement.knowledge
    ingredient = knowledge.taxonomy.identify(tag)
    in_view = [measurement.condition] if measurement.condition else measurement.conditions
    suspicions = {condition: knowledge.tag_suspicion(tag, condition) for condition in in_view}
    detail = {
        "name": knowledge.taxonomy.label(ingredient or tag),
        "decisions": lines(measurement.ledger.on_row(tag), sitting),
        "suspect": [f"Suspect for {condition}: {text}." for condition, text in suspicions.items() if text],
    }
    if ingredient:
        return detail | _of_ingredient(ingredient, measurement)
    found = desk.suggester.suggest(tag, _SUGGESTED, knowledge)
    return detail | {
        "kind": "word",
        "suggestions": [_suggestion(each, knowledge) for each in found if each.confidence >= _LEAST_CONFIDENCE],
        "variants": [with_name(each, knowledge) for each in desk.variants(tag, measurement)],
        "reading": how_read(tag, knowledge.taxonomy),
    }


def of_rule(tag: str, sitting: Sitting, desk: Desk) -> Detail:
    """A rule is placed by giving its name a meaning, as for any word."""
    knowledge, ledger = sitting.measurement.knowledge, sitting.measurement.ledger
    name = next((each for each in unplaced_names(knowledge) if each.tag == tag), None)
    if name is None:
        return of_gap(tag, sitting, desk)
    subjects = [word(tag), *(Subject(Topic.RULE, tag, rule.condition) for rule in name.rules)]
    return {
        "kind": "word",
        "name": name.spelled,
        "decisions": lines([record for each in dict.fromkeys(subjects) for record in ledger.on(each)], sitting),
        "suspect": [f"A rule says that this is {name.says}, but no ingredient has its name."],
        "suggestions": [_suggestion(each, knowledge) for each in likely_entries(name, knowledge, desk.suggester)],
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
        "scope": rule.scope,
        "source": rule.source,
        "reason": rule.reason,
        "portion": rule.portion,
    }


def of_traces(sitting: Sitting) -> Detail:
    measurement = sitting.measurement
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
    return {"kind": "traces", "name": "Traces", "verdicts": verdicts, "decisions": lines(records, sitting)}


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
        "likely": found.confidence >= _LIKELY,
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
    """The catalog is asked only for a row that no product of the shelf has, since that can take seconds."""
    row = measurement.knowledge.taxonomy.identify(tag) or tag
    with notices.collected() as warnings, notices.silenced():
        products = _on_the_shelf(row, measurement, weight, _LABELS) or _with_its_kinds(row, measurement, weight)
        if not products:
            carriers = decoration.carriers(measurement, row, weight, _LABELS)
            products = explain.marked(measurement, row, carriers).to_dicts()
    return {
        "products": [each | {part: unmarked(each[part]) for part in _PARTS_OF_A_LABEL} for each in products],
        "warnings": [told(each, measurement.settings) for each in warnings],
        "blockers": _blockers(tag, measurement, weight),
    }


def _on_the_shelf(row: str, measurement: Measurement, weight: float, limit: int) -> list[Detail]:
    carriers = decoration.carriers_on_the_shelf(measurement, row, weight, limit)
    return explain.marked(measurement, row, carriers).to_dicts()


def _with_its_kinds(row: str, measurement: Measurement, weight: float) -> list[Detail]:
    """Labels seldom print a family's own name, such as "fruit". Here is a label for each of its commonest kinds."""
    if not measurement.knowledge.taxonomy.children.get(row):
        return []
    kinds = explain.members(measurement, row, weight)["ingredient"].head(_LABELS)
    return [product for kind in kinds for product in _on_the_shelf(kind, measurement, weight, 1)]


def _blockers(tag: str, measurement: Measurement, weight: float) -> list[Detail]:
    """The unknown words in a word. Adding up what each blocks takes a pass over the queue, so no key waits for it."""
    found = []
    for each in blockers(measurement, [tag], weight)[tag]:
        if each.tags > 1:
            found.append(with_name(each.word, measurement.knowledge) | {"said": about_words.blocking(each)})
        elif each.word != tag:
            found.append(with_name(each.word, measurement.knowledge) | {"said": ""})
    return found


def neighbours(tag: str, measurement: Measurement) -> Detail:
    row = measurement.knowledge.taxonomy.identify(tag) or tag
    with notices.collected() as warnings, notices.silenced():
        found = decoration.neighbours(measurement, [row], _LABELS)
    if warnings:
        return {"error": told(warnings[0], measurement.settings)}
    return {"neighbours": named(measurement, found.drop("row")).to_dicts()}
