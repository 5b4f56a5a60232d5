"""What the page shows of one product."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from workbench import barcodes
from workbench.analysis.names import labels
from workbench.answers.causes import CauseKind
from workbench.curation import like_products, products
from workbench.curation.products import JudgedTag, Product, ProductDoubt, ProductStretch
from workbench.desk.decision_details import lines
from workbench.desk.details import why, with_name
from workbench.desk.markup import unmarked
from workbench.desk.sitting import Sitting
from workbench.knowledge.products import product_key
from workbench.knowledge.state import Knowledge
from workbench.language.tags import words
from workbench.measurement.value import Measurement
from workbench.wording import about_causes, about_reading

Detail = dict[str, Any]
_SHORTEST_WITH_CHECK_DIGIT = 8
_ADVICE = {
    "withheld": "The catalog withholds this product. Review it there, and publish it.",
    "other_country": "This product is not sold in the chosen country.",
    "no_ingredients": "The catalog has this product but no ingredients for it. Add them there, from its label.",
}


def of_product(barcode: str, sitting: Sitting) -> Detail:
    """Every condition is shown, whichever is in view."""
    measurement = sitting.measurement
    [found] = products.product(barcode, measurement.for_condition(None))
    knowledge = measurement.knowledge
    records = measurement.ledger.on_product(found.barcode, measurement.conditions)
    doubted = [span for doubt in found.doubts for span in doubt.spans]
    facts = {"Declares": found.allergens, "May contain": found.traces, "Claims": found.claims}
    return {
        "kind": "product",
        "name": found.product_name or barcode,
        "brands": found.brands,
        "advice": _advice(found, measurement),
        "decidable": found.fingerprint is not None,
        "fingerprint": found.fingerprint,
        "text": marked(found.ingredients_text or "", doubted, found.reading),
        "facts": [(title, labels(measurement, tags)) for title, tags in facts.items() if tags],
        "doubts": [_doubt(each, knowledge) for each in found.doubts],
        "answers": [_answer(found, condition, knowledge) for condition in found.answers],
        "correction": {
            "added": [with_name(each, knowledge) for each in found.added],
            "removed": [with_name(each, knowledge) for each in found.removed],
            "incomplete": found.incomplete,
        },
        "tags": [_tag(each, measurement) for each in found.tags],
        "decisions": lines(records, sitting),
    }


def marked(text: str, spans: Iterable[tuple[int, int]], reading: Iterable[ProductStretch] = ()) -> list[Detail]:
    """The text in runs. The page cannot cut it itself, as JavaScript counts an emoji as two characters."""
    doubted = {place for start, end in spans for place in range(start, end)}
    stretch_at = {place: each for each in reading for place in range(each.start, each.end)}
    runs = groupby(range(len(text)), key=lambda place: (place in doubted, stretch_at.get(place)))
    return [
        {
            "words": unmarked("".join(text[place] for place in run)),
            "doubted": is_doubted,
            "role": stretch.role if stretch else None,
            "meaning": about_reading.read_as(stretch.role, stretch.standing, stretch.names) if stretch else None,
        }
        for (is_doubted, stretch), run in runs
    ]


def _tag(tag: JudgedTag, measurement: Measurement) -> Detail:
    rules = measurement.knowledge.rule_book.verdicts(tag.ingredient)
    origins = {condition: why(rule, tag.ingredient or "", measurement.ledger) for condition, rule in rules.items()}
    return {
        "tag": tag.tag,
        "name": tag.name,
        "state": tag.state,
        "parts": labels(measurement, tag.parts),
        "verdicts": tag.verdicts,
        "why": origins,
        "suspect": tag.suspect,
        "reading": tag.reading,
    }


def _doubt(doubt: ProductDoubt, knowledge: Knowledge) -> Detail:
    missing = None
    if doubt.ingredient and doubt.kind in ("declared", "text", "implied"):
        missing = with_name(doubt.ingredient, knowledge)
    return {"condition": doubt.condition, "detail": unmarked(doubt.detail), "missing": missing}


def _answer(found: Product, condition: str, knowledge: Knowledge) -> Detail:
    """With the causes that the app gives, and what a curator needs to know of the first."""
    causes = [cause for cause in found.causes if cause.condition == condition]
    why = ""
    if condition in found.given:
        why = f"A person read the label: {found.given[condition]}"
    elif causes and causes[0].kind == CauseKind.TRACE:
        why = f"A trace is {knowledge.trace_verdict(condition)}."
    sentences = [about_causes.sentence(cause) for cause in causes]
    return {
        "condition": condition,
        "answer": found.answers[condition],
        "causes": sentences,
        "why": why,
        "like": _like(found, condition, knowledge),
    }


def _like(found: Product, condition: str, knowledge: Knowledge) -> Detail | None:
    offer = like_products.offer(found, condition, knowledge)
    if offer is None:
        return None
    return {
        "when": offer.when,
        "choices": [{"id": tag, "name": words(tag)} for tag in offer.choices],
        "ruled": [with_name(key, knowledge) for key in offer.ruled],
        "ticks": dict.fromkeys(offer.ingredients, True) | dict.fromkeys(offer.denied, False),
        "is_doubted": bool(offer.denied),
    }


def _advice(found: Product, measurement: Measurement) -> str:
    if found.problem != "absent":
        return _ADVICE.get(found.problem or "", "")
    if not _may_be_whole(found.barcode):
        return "This is no product's barcode: its last digit does not fit the others. It was mistyped or misread."
    looked_up = measurement.lookups["barcode"].str.strip_chars_start("0")
    if product_key(found.barcode) in looked_up:
        return "People look this barcode up, and the catalog lacks it. Add the product to the catalog."
    return "The catalog has no product with this barcode, and nobody has looked it up. Check its digits."


def _may_be_whole(barcode: str) -> bool:
    """By its check digit, where it is long enough to have one."""
    if len(barcode) < _SHORTEST_WITH_CHECK_DIGIT or barcodes.upc_e_expansion(barcode):
        return True
    from_the_right = [int(digit) for digit in reversed(barcode)]
    return (sum(from_the_right[::2]) + 3 * sum(from_the_right[1::2])) % 10 == 0
