"""What the page shows of one row: a word, an ingredient, a product, a decision or a conflict."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

from workbench import months, notices
from workbench.analysis.names import named
from workbench.curation import explain, products
from workbench.curation.preview import effect
from workbench.deciding import saving, trial
from workbench.desk import lists, wishes
from workbench.desk.session import Desk
from workbench.errors import WorkbenchError
from workbench.knowledge.state import Knowledge
from workbench.log import standing
from workbench.log.kinds import Approval, Record
from workbench.log.ledger import Ledger
from workbench.measurement.value import Measurement
from workbench.settings import with_values
from workbench.wording import titles

Detail = dict[str, Any]
_LEAST_CONFIDENCE = 0.01
_DEFERRAL = timedelta(days=30)
_LISTED = 50


def of_gap(desk: Desk, measurement: Measurement, tag: str) -> Detail:
    knowledge, ledger = measurement.knowledge, measurement.ledger
    ingredient = knowledge.taxonomy.identify(tag)
    conditions = [measurement.condition] if measurement.condition else measurement.conditions
    records = [record for subject in wishes.subjects_of(ledger, tag) for record in ledger.on(subject)]
    detail = {
        "name": knowledge.taxonomy.label(ingredient or tag),
        "until": str(months.today() + _DEFERRAL),
        "state": titles.STATES[explain.state(measurement, ingredient or tag, ingredient)],
        "decisions": decisions(ledger, records),
        "suspect": [
            f"Suspect for {name}: {why}." for name in conditions if (why := knowledge.tag_suspicion(tag, name))
        ],
    }
    if ingredient:
        return detail | {
            "kind": "ingredient",
            "ingredient": ingredient,
            "verdicts": knowledge.verdicts(tag),
            "relatives": explain.relatives(knowledge, ingredient).to_dicts(),
            "spellings": measurement.spellings(ingredient),
        }
    found = [each for each in desk.suggester.suggest(tag, 5, knowledge) if each.confidence >= _LEAST_CONFIDENCE]
    suggestions = [asdict(each) | entry(knowledge, each.id) for each in found]
    return detail | {"kind": "word", "suggestions": suggestions, "variants": explain.variants(measurement, tag)}


def entry(knowledge: Knowledge, key: str | None) -> Detail:
    if key is None:
        return {}
    label = knowledge.taxonomy.label
    verdicts = {name: rule.verdict for name, rule in knowledge.rule_book.verdicts(key).items()}
    return {
        "id": key,
        "name": label(key),
        "parents": list(map(label, knowledge.taxonomy.entries[key].parents)),
        "verdicts": verdicts,
    }


def evidence(measurement: Measurement, tag: str, weight: float) -> Detail:
    with notices.collected() as warnings, notices.silenced():
        products, neighbours = explain.evidence(measurement, tag, weight, 6)
    return {
        "products": products.to_dicts(),
        "neighbours": named(measurement, neighbours).to_dicts(),
        "warnings": warnings,
    }


def of_product(measurement: Measurement, barcode: str) -> Detail:
    # Every condition is shown, whichever is in view.
    [found] = products.product(barcode, measurement.for_condition(None))
    return asdict(found) | {"kind": "product", "name": found.product_name or barcode}


def decisions(ledger: Ledger, records: list[Record]) -> list[Detail]:
    return [
        {
            "id": each.id,
            "said": standing.said(ledger, each),
            "who": each.curator,
            "date": each.at[:10],
            "status": status,
        }
        | {"note": each.note, "source": each.source, "batch": each.batch, "size": each.size}
        for each, status in standing.statuses(ledger, records[:_LISTED])
    ]


def of_decision(measurement: Measurement, key: str) -> Detail:
    """A line of the log, a batch, or a conflict."""
    ledger = measurement.ledger
    if key.startswith("conflict "):
        for conflict in (each for each in standing.conflicts(ledger) if lists.conflict_key(each) == key):
            rule = conflict.rule and {"said": str(conflict.rule), **asdict(conflict.rule)}
            detail: Detail = {
                "kind": "conflict",
                "name": ledger.knowledge.taxonomy.label(conflict.subject),
                "rule": rule,
            }
            return detail | {"subject": conflict.subject, "decisions": decisions(ledger, list(conflict.records))}
        return {"kind": "conflict", "name": "This conflict has been settled.", "decisions": []}
    records = list(saving.named(ledger, key))
    waiting = [each for each in records if each.id in ledger.history.waiting]
    detail = {"kind": "decision", "name": "A decision", "decisions": decisions(ledger, waiting or records)}
    if not waiting:
        return detail
    try:
        # Whoever looks sees what an approval would do, even its author.
        anyone = with_values(measurement.settings, curator=f"not {waiting[0].curator}")
        outcome = trial.controls(ledger, anyone, [Record(Approval(each.id)) for each in waiting])
        shown = wishes.shown(effect(outcome, measurement), outcome, measurement)
    except WorkbenchError as error:
        shown = {"error": str(error)}
    name = "A proposal" if len(waiting) == 1 else f"A batch of {len(waiting):,} proposals"
    return detail | {
        "kind": "proposal",
        "name": name,
        "effect": shown,
        "barred": saving.cannot_review(waiting[0], measurement.settings),
    }
