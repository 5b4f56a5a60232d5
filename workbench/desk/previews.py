"""What a draft would do, and what a save has done. Both are told from the outcome alone."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from workbench import figures
from workbench.curation import cautions, explain
from workbench.curation.easings import Easing
from workbench.curation.preview import Preview, effect
from workbench.deciding.decision import concerned
from workbench.deciding.outcome import Outcome
from workbench.desk import guard
from workbench.desk.sitting import Sitting
from workbench.desk.telling import told
from workbench.log.kinds import (
    Addition,
    Alias,
    Approval,
    Control,
    IngredientVerdict,
    ProductAnswer,
    Rejection,
    Splitting,
    Undo,
)
from workbench.measurement.value import Measurement
from workbench.sheets.applying import SheetOutcome
from workbench.wording import about_decisions

Shown = dict[str, Any]
_LISTED = 12
_LISTED_WITH_A_WHEN = 200
_DONE = {Undo: "Undone", Approval: "Approved", Rejection: "Rejected"}


def outcome_in(submitted: Outcome | SheetOutcome) -> Outcome:
    if isinstance(submitted, SheetOutcome):
        return submitted.outcome
    return submitted


def of_draft(submitted: Outcome | SheetOutcome, sitting: Sitting) -> Shown:
    measurement, names = sitting.measurement, sitting.names
    outcome = outcome_in(submitted)
    found, records, ledger = effect(outcome, measurement), outcome.records, outcome.ledger
    sentences = about_decisions.effects(found, outcome)
    families = []
    if isinstance(submitted, SheetOutcome):
        sentences.insert(0, about_decisions.applied(submitted, dry_run=True))
    else:
        families = _families(found, outcome, measurement, sitting.weight)
    decided_on = {each.subject for each in found.eases if each.about == "product"}
    others_eased = [each for each in found.eased_products if each.barcode not in decided_on]
    # A verdict with a `when` trusts a tag that anyone can add, so its products are there to be read.
    has_a_when = any(isinstance(each.act, IngredientVerdict) and each.act.when for each in records)
    listed_products = others_eased[: _LISTED_WITH_A_WHEN if has_a_when else _LISTED]
    names.read(each.barcode for each in listed_products)
    names.read_for(records[:_LISTED])
    return {
        "effects": [*sentences, *about_decisions.review(outcome, True)],
        "warnings": [told(each, measurement.settings) for each in (*found.warnings, *_still_suspect(outcome))],
        "lines": [
            {"said": names.said(ledger, ledger.history.about(each)), "proposed": bool(each.proposed_to)}
            for each in records[:_LISTED]
        ],
        "count": len(records),
        "applied": len(records) - len(outcome.proposals),
        "proposed": len(outcome.proposals),
        "eases": [_easing(each, outcome) for each in found.eases[:_LISTED]],
        "easings": len(found.eases),
        "has_a_when": has_a_when,
        "products": [asdict(each) | {"name": names.of(each.barcode)} for each in listed_products],
        "eased_products": len({each.barcode for each in others_eased}),
        "eased_answers": len(others_eased),
        "families": families,
        "kept": _kept(outcome),
        "mark": guard.mark(outcome),
    }


def _kept(outcome: Outcome) -> Shown:
    """What a draft's boxes show until they are typed in: whatever all its verdicts, or its answer, will then have."""
    records = [each for each in outcome.records if isinstance(each.act, IngredientVerdict | ProductAnswer)]
    acts = [each.act for each in records if isinstance(each.act, IngredientVerdict | ProductAnswer)]
    verdicts = {}
    for condition in {act.condition for act in acts}:
        own = [act for act in acts if act.condition == condition]
        verdicts[condition] = {
            "reason": _if_alike(act.reason for act in own),
            "portion": _if_alike(act.portion for act in own),
        }
    return {"source": _if_alike(each.source for each in records), "verdicts": verdicts}


def _if_alike(texts: Iterable[str]) -> str:
    distinct = set(texts)
    return distinct.pop() if len(distinct) == 1 else ""


def _still_suspect(outcome: Outcome) -> list[str]:
    """A word that is given only one of its ingredients loses the others. Where it would be ok, that is an easing."""
    acts = [record.act for record in outcome.records]
    if len(acts) != 1 or not isinstance(acts[0], (Alias, Addition, Splitting)):
        return []
    knowledge, word = outcome.approved.knowledge, acts[0].tags[0]
    sentences = []
    for condition in knowledge.rule_book.conditions:
        why = knowledge.tag_suspicion(word, condition)
        if why and condition not in knowledge.verdicts(word):
            sentences.append(f"It would still be a suspect for {condition}: {why}. Is that a part of it too?")
    return sentences


def _easing(found: Easing, outcome: Outcome) -> Shown:
    return asdict(found) | {
        "name": cautions.subject_in_words(found, outcome.approved.knowledge.taxonomy, outcome.products),
        "after": about_decisions.after_in_words(found.after, found.ignored, found.about),
    }


def _families(found: Preview, outcome: Outcome, measurement: Measurement, weight: float) -> list[Shown]:
    """What the members of each new family verdict become. A kind's own verdict is listed within its family's."""
    verdicts = [each.act for each in outcome.records if isinstance(each.act, IngredientVerdict)]
    with_own_verdict = {(act.ingredient, act.condition) for act in verdicts}
    taxonomy = outcome.approved.knowledge.taxonomy
    members = {(each.ingredient, each.condition): each for each in found.members}
    families = []
    for act in verdicts:
        is_within = any((up, act.condition) in with_own_verdict for up in taxonomy.ancestors(act.ingredient))
        if act.scope != "family" or is_within or not taxonomy.children.get(act.ingredient):
            continue
        by_demand = explain.members(measurement, act.ingredient, weight).select("ingredient", "score").rows()
        listed = []
        for key, score in by_demand:
            member = members[key, act.condition]
            suspect = outcome.before.knowledge.on([act.when]).suspicion(key, act.condition)
            notable = bool(suspect) or member.after != act.verdict or (key, act.condition) in with_own_verdict
            shown = {"id": key, "score": figures.number(score), "suspect": suspect, "notable": notable}
            listed.append(asdict(member) | shown)
        name = taxonomy.label(act.ingredient)
        families.append({"name": name, "condition": act.condition, "verdict": act.verdict, "members": listed})
    return families


def of_save(outcome: Outcome, sitting: Sitting) -> Shown:
    """`saved` is what an undo would name, and `subject` the row that one brings back."""
    if not outcome.records:
        return {"message": "Nothing was saved, since it would change nothing."}
    about = concerned(outcome)
    shown: Shown = {
        "message": " ".join([_summary(outcome, sitting), *about_decisions.review(outcome, with_id=False)]),
        "subject": next(iter(about[-1].tags), about[-1].ingredient or about[-1].barcode or about[-1].rule),
    }
    if isinstance(outcome.records[0].act, Control):
        return shown
    return shown | {"saved": outcome.id, "further": _further(outcome, sitting.measurement.condition)}


def _summary(outcome: Outcome, sitting: Sitting) -> str:
    records, proposed = outcome.records, len(outcome.proposals)
    if 0 < proposed < len(records):
        return "Saved."
    done = "Proposed" if proposed else _DONE.get(type(records[0].act), "Saved")
    if len(records) > 1:
        return f"{done}. {figures.counted(len(records), 'decision')}."
    return f"{done}. {sitting.names.said(outcome.ledger, outcome.ledger.history.about(records[0]))}."


def _further(outcome: Outcome, condition: str | None) -> Shown | None:
    """The ingredient that was just named or judged, if it still lacks a verdict."""
    act, knowledge = outcome.records[0].act, outcome.ledger.knowledge
    if len(outcome.records) > 1 or outcome.proposals or not isinstance(act, (Alias, Addition, IngredientVerdict)):
        return None
    if isinstance(act, IngredientVerdict) and act.when:
        return None
    in_view = [condition] if condition else knowledge.rule_book.conditions
    lacking = [name for name in in_view if not knowledge.rule_book.verdict(act.ingredient, name)]
    if not lacking:
        return None
    return {"tag": act.ingredient, "name": knowledge.taxonomy.label(act.ingredient), "lacking": lacking}
