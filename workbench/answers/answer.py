"""The answer for one product and one condition. Every command, the desk and the export give this answer.

It is made in three steps: the tags, as a person may have corrected them; the rest of the label, which can only make it
more cautious; and the answer of a person who has read the label. `bulk/` says the same for many products at once.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from workbench.answers.contents import Contents
from workbench.answers.doubts import Doubt, Inspection
from workbench.answers.evidence import evidence_under
from workbench.answers.label import Label
from workbench.answers.phrases import Role
from workbench.knowledge.caution import ANSWER_CAUTION, Answer, Verdict
from workbench.knowledge.products import Correction, GivenAnswer, product_key
from workbench.knowledge.state import Knowledge
from workbench.settings import Settings


@dataclass(frozen=True)
class Method:
    """The settings that change an answer."""

    drop_implied: bool = False
    read_labels: bool = True

    @classmethod
    def of(cls, settings: Settings) -> "Method":
        return cls(settings.drop_implied, settings.read_labels)


@dataclass(frozen=True)
class Judgement:
    answer: Answer
    # What the tags alone give, as corrected, and those tags.
    by_tags: Answer
    contents: Contents
    # The doubts that no one has settled.
    doubts: tuple[Doubt, ...]
    # The ingredients that the product may contain, and those of them that are to be avoided.
    traces: tuple[str, ...]
    avoided_traces: tuple[str, ...]
    # The answer without any that a person has given.
    without_person: Answer
    # A person's answer that holds, and has settled the doubts.
    given: GivenAnswer | None = None
    # The ids of given answers that are in conflict, since the product has become more cautious than it then was.
    contested: tuple[str, ...] = ()


def answer_for(label: Label, condition: str, knowledge: Knowledge, method: Method) -> Judgement:
    found = _with_corrections(label, condition, knowledge, method)
    given = knowledge.given_answers.get(product_key(label.barcode), ())
    return _with_given_answers(found, label, [each for each in given if each.condition == condition])


def most_cautious_answer(answers: Iterable[Answer]) -> Answer:
    return max(answers, key=ANSWER_CAUTION.__getitem__)


def traces_of(label: Label, contents: Contents, knowledge: Knowledge, method: Method) -> tuple[str, ...]:
    """The ingredients that a product may contain, whatever their verdicts."""
    traces = [ingredient for tag in contents.tags for ingredient in knowledge.taxonomy.traces_of(tag)]
    if method.read_labels:
        evidence = evidence_under(knowledge)
        traces += [ingredient for trace in label.traces for ingredient in evidence.in_allergen(trace)]
        traces += [said.ingredient for said in evidence.in_text(label.text) if said.role == Role.TRACE]
    return tuple(dict.fromkeys(traces))


def _from_label(label: Label, contents: Contents, condition: str, knowledge: Knowledge, method: Method) -> Judgement:
    by_tags = contents.answer(condition, knowledge)
    inspection = Inspection(label, contents, by_tags, condition, knowledge)
    doubts = inspection.doubts() if method.read_labels else []
    traces = traces_of(label, contents, knowledge, method)
    avoided = tuple(trace for trace in traces if knowledge.rule_book.verdict(trace, condition) == Verdict.AVOID)

    at_least = [by_tags, *(doubt.at_least for doubt in doubts)]
    if avoided:
        at_least.append(Answer(knowledge.trace_verdict(condition)))
    answer = most_cautious_answer(at_least)

    if answer == Answer.AVOID and method.read_labels:
        declared = [doubt.ingredient for doubt in doubts if doubt.kind == "declared" and doubt.ingredient]
        doubts += inspection.claim_doubts([*contents.ingredients(knowledge.taxonomy), *declared, *avoided])
    return Judgement(answer, by_tags, contents, tuple(doubts), traces, avoided, without_person=answer)


def _with_corrections(label: Label, condition: str, knowledge: Knowledge, method: Method) -> Judgement:
    stored = Contents.of(label, knowledge.base, method.drop_implied)
    corrections = knowledge.corrections.get(product_key(label.barcode), ())
    lapsed = [correction for correction in corrections if correction.fingerprint != label.fingerprint]

    # Several corrections are the sides of a conflict, and the most cautious holds. One that was made on another label
    # competes with the stored tags, so what it eased lapses, and what it made more cautious holds.
    versions = [stored.corrected(correction) for correction in corrections]
    if lapsed or not corrections:
        versions.insert(0, stored)
    answers = [_from_label(label, contents, condition, knowledge, method) for contents in versions]
    found = max(answers, key=lambda each: ANSWER_CAUTION[each.answer])
    return replace(found, doubts=(*map(_changed, lapsed), *found.doubts))


def _with_given_answers(found: Judgement, label: Label, given: list[GivenAnswer]) -> Judgement:
    if not given:
        return found
    lapsed = [each for each in given if each.fingerprint != label.fingerprint]
    contested = [each for each in given if each not in lapsed and _is_overtaken(each, found.answer)]
    strictest = max(given, key=lambda each: ANSWER_CAUTION[each.answer])
    if not lapsed and not contested:
        return replace(found, answer=strictest.answer, doubts=(), given=strictest)
    return replace(
        found,
        answer=most_cautious_answer([found.answer, strictest.answer]),
        doubts=(*map(_changed, lapsed), *found.doubts),
        contested=tuple(each.decision for each in contested),
    )


def _is_overtaken(given: GivenAnswer, without_person: Answer) -> bool:
    """Whether the product has become more cautious than the person saw it, and than they judged it."""
    return ANSWER_CAUTION[without_person] > ANSWER_CAUTION[most_cautious_answer([given.over, given.answer])]


def _changed(decision: Correction | GivenAnswer) -> Doubt:
    return Doubt("changed", f"The label has changed since a person decided on this product ({decision.origin}).")
