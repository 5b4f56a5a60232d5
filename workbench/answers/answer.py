"""The answer for one product and one condition. Every command, the desk and the export give this answer.

It is made in three steps: the tags, as a person may have corrected them; the rest of the label, which can only make it
more cautious; and the answer of a person who has read the label. `bulk/` says the same for many products at once.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from workbench.answers import concerns
from workbench.answers.contents import Contents
from workbench.answers.counting import Counting
from workbench.answers.doubts import Doubt, Inspection
from workbench.answers.evidence import evidence_under
from workbench.answers.label import Label
from workbench.answers.meanings import NameMeanings
from workbench.knowledge.caution import ANSWER_CAUTION, Answer
from workbench.knowledge.products import Concern, Correction, GivenAnswer
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy
from workbench.reader.stretches import Standing
from workbench.settings import Settings
from workbench.sources.catalog import Catalog


@dataclass(frozen=True)
class Method:
    """The settings that change an answer."""

    counting: Counting = Counting.PRINTED_OR_STORED
    read_labels: bool = True

    @classmethod
    def of(cls, settings: Settings, catalog: Catalog, files: Taxonomy) -> "Method":
        return cls(Counting.of(settings, catalog, files), settings.read_labels)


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
    # The ids of given answers that no longer hold, since something cautious has come that their authors never saw.
    overtaken: tuple[str, ...] = ()
    # The doubts that a person has confirmed, by marking the label incomplete. The answer keeps their caution.
    confirmed: tuple[Doubt, ...] = ()


def answer_for(label: Label, condition: str, knowledge: Knowledge, method: Method) -> Judgement:
    knowledge = knowledge.on(label.claims_and_categories)
    found = _with_corrections(label, condition, knowledge, method)
    given = knowledge.answers_on(label.barcode, condition)
    if not given:
        return found

    changed = []
    overtaken = []
    for each in given:
        if not label.matches(each.fingerprint):
            changed.append(_label_has_changed(each))
        elif news := _what_overtakes(each, found.answer, label, knowledge, method):
            changed.append(Doubt("changed", f"This is new since a person answered {each.answer}: {news}."))
            overtaken.append(each.decision)

    # Several answers are the sides of a conflict, and the most cautious holds.
    strictest = max(given, key=lambda each: ANSWER_CAUTION[each.answer])
    if not changed:
        return replace(found, answer=strictest.answer, doubts=(), confirmed=(), given=strictest)
    answer = most_cautious_answer([found.answer, strictest.answer])
    return replace(found, answer=answer, doubts=(*changed, *found.doubts), overtaken=tuple(overtaken))


def concerns_of(label: Label, condition: str, knowledge: Knowledge, method: Method) -> list[Concern]:
    """Everything cautious on a product, also where something more cautious already decides its answer."""
    knowledge = knowledge.on(label.claims_and_categories)
    found = []
    for contents in _versions(label, knowledge, method):
        found += concerns.of_contents(contents, condition, knowledge)
        traces = traces_of(label, contents, knowledge, method)
        found += concerns.of_traces(_avoided(traces, condition, knowledge), condition, knowledge)
        if method.read_labels:
            # Against `ok`, every doubt is raised.
            doubts = Inspection(label, contents, Answer.OK, condition, knowledge).doubts()
            found += [concerns.of_doubt(doubt, condition, knowledge) for doubt in doubts]
    return list(dict.fromkeys(found))


def most_cautious_answer(answers: Iterable[Answer]) -> Answer:
    return max(answers, key=ANSWER_CAUTION.__getitem__)


def traces_of(label: Label, contents: Contents, knowledge: Knowledge, method: Method) -> tuple[str, ...]:
    """The ingredients that a product may contain, whatever their verdicts."""
    traces = [ingredient for tag in contents.tags for ingredient in knowledge.taxonomy.traces_of(tag)]
    if method.read_labels:
        said = evidence_under(knowledge).on_label(label)
        traces += [each.ingredient for each in said if each.standing == Standing.TRACE]
    return tuple(dict.fromkeys(traces))


def _from_label(label: Label, contents: Contents, condition: str, knowledge: Knowledge, method: Method) -> Judgement:
    by_tags = contents.answer(condition, knowledge)
    inspection = Inspection(label, contents, by_tags, condition, knowledge)
    doubts = inspection.doubts() if method.read_labels else []
    traces = traces_of(label, contents, knowledge, method)
    avoided = _avoided(traces, condition, knowledge)

    at_least = [by_tags, *(doubt.at_least for doubt in doubts)]
    if avoided:
        at_least.append(Answer(knowledge.trace_verdict(condition)))
    answer = most_cautious_answer(at_least)

    claims: list[Doubt] = []
    if answer == Answer.AVOID and method.read_labels:
        declared = [doubt.ingredient for doubt in doubts if doubt.kind == "declared" and doubt.ingredient]
        claims += inspection.claim_doubts([*contents.ingredients(knowledge.taxonomy), *declared, *avoided])
    found = Judgement(answer, by_tags, contents, (*doubts, *claims), traces, avoided, without_person=answer)
    if contents.incomplete:
        # A person has looked, and agrees that the tags miss something.
        return replace(found, doubts=tuple(claims), confirmed=tuple(doubts))
    return found


def _avoided(traces: Sequence[str], condition: str, knowledge: Knowledge) -> tuple[str, ...]:
    """Those that are `avoid`. A trace that is not may stand for others that are, as gluten does for wheat.

    A trace comes from another product, so a verdict that is lowered for this one is not lowered for its traces.
    """
    avoided = []
    for each in knowledge.for_traces:
        meanings = NameMeanings(condition, each)
        avoided += [ingredient for trace in traces for ingredient in meanings.avoided_in_trace(trace)]
    return tuple(dict.fromkeys(avoided))


def _with_corrections(label: Label, condition: str, knowledge: Knowledge, method: Method) -> Judgement:
    versions = _versions(label, knowledge, method)
    answers = [_from_label(label, contents, condition, knowledge, method) for contents in versions]
    found = max(answers, key=lambda each: ANSWER_CAUTION[each.answer])
    changed = [_label_has_changed(each) for each in _lapsed_corrections(label, knowledge)]
    return replace(found, doubts=(*changed, *found.doubts))


def _versions(label: Label, knowledge: Knowledge, method: Method) -> list[Contents]:
    """What the product may be taken to contain. There is usually one version, and otherwise the most cautious holds.

    A correction of another label competes with the stored tags. So what it eased lapses, and what it made more
    cautious holds.
    """
    stored = Contents.of(label, knowledge.base, method.counting)
    corrected = [stored.corrected(correction) for correction in knowledge.corrections_of(label.barcode)]
    if not corrected or _lapsed_corrections(label, knowledge):
        return [stored, *corrected]
    return corrected


def _lapsed_corrections(label: Label, knowledge: Knowledge) -> list[Correction]:
    return [each for each in knowledge.corrections_of(label.barcode) if not label.matches(each.fingerprint)]


def _what_overtakes(
    given: GivenAnswer, without_person: Answer, label: Label, knowledge: Knowledge, method: Method
) -> str:
    """In words, what is cautious on the product and was not when a person answered. It is "" while the answer holds."""
    if given.answer == Answer.AVOID or without_person == Answer.OK:
        # The answer sets nothing aside.
        return ""
    now = concerns_of(label, given.condition, knowledge, method)
    if now:
        new = concerns.not_among(now, _seen(given, label, knowledge, method))
        if new:
            return concerns.in_words(new, knowledge.taxonomy)
    if ANSWER_CAUTION[without_person] > ANSWER_CAUTION[most_cautious_answer([given.over, given.answer])]:
        return f"the product would now be {without_person}, where it was {given.over}"
    return ""


def _seen(given: GivenAnswer, label: Label, knowledge: Knowledge, method: Method) -> Sequence[Concern]:
    if given.seen is not None:
        return given.seen
    # A line of format 3 did not record it. At most, its author saw what the earlier lines make of today's files.
    assert knowledge.before_old_answer is not None
    return concerns_of(label, given.condition, knowledge.before_old_answer(given.decision), method)


def _label_has_changed(decision: Correction | GivenAnswer) -> Doubt:
    return Doubt("changed", f"The label has changed since a person decided on this product ({decision.origin}).")
