"""The cautious things on a product. A person's answer sets aside those that they saw, and no other.

Someone answers `ok` for oatcakes, whose only concern is oats. If the malt extract on the label later becomes `avoid`,
the oatcakes have a second concern, which nobody has weighed. That overtakes the answer.
"""

from collections.abc import Iterable, Sequence

from workbench.answers.contents import Contents
from workbench.answers.doubts import Doubt
from workbench.knowledge.caution import CAUTIOUS, Answer, Verdict
from workbench.knowledge.products import Concern
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy


def of_contents(contents: Contents, condition: str, knowledge: Knowledge) -> list[Concern]:
    concerns = []
    for tag in contents.tags:
        for ingredient in knowledge.taxonomy.ingredients_of(tag):
            verdict = knowledge.rule_book.verdict(ingredient, condition)
            if verdict in CAUTIOUS:
                concerns.append(Concern("ingredient", Answer(verdict), ingredient))
        has_no_verdict = condition not in knowledge.verdicts(tag)
        if has_no_verdict and knowledge.tag_suspicion(tag, condition):
            concerns.append(Concern("suspect", Answer.UNKNOWN, tag))
    # What a correction adds need not be on the label that the person read, so even its lack of a verdict counts.
    for ingredient in contents.added:
        added_verdict = knowledge.rule_book.verdict(ingredient, condition)
        if added_verdict != Verdict.OK:
            concerns.append(Concern("added", Answer(added_verdict or Answer.UNKNOWN), ingredient))
    if contents.incomplete:
        concerns.append(Concern("incomplete", Answer.UNKNOWN))
    return concerns


def of_traces(avoided: Iterable[str], condition: str, knowledge: Knowledge) -> list[Concern]:
    verdict = knowledge.trace_verdict(condition)
    if verdict == Verdict.OK:
        return []
    return [Concern("trace", Answer(verdict), ingredient) for ingredient in avoided]


def of_doubt(doubt: Doubt, condition: str, knowledge: Knowledge) -> Concern:
    if not doubt.ingredient:
        return Concern(doubt.kind, Answer.UNKNOWN)
    verdict = knowledge.rule_book.verdict(doubt.ingredient, condition)
    if verdict in CAUTIOUS:
        return Concern(doubt.kind, Answer(verdict), doubt.ingredient)
    return Concern(doubt.kind, Answer.UNKNOWN, doubt.ingredient)


def not_among(concerns: Iterable[Concern], seen: Sequence[Concern]) -> list[Concern]:
    return [concern for concern in concerns if not any(each.covers(concern) for each in seen)]


def in_words(concerns: Iterable[Concern], taxonomy: Taxonomy) -> str:
    """An ingredient that is both in the tags and in the text is named once."""
    first_of_each: dict[str, Concern] = {}
    for concern in concerns:
        first_of_each.setdefault(concern.subject or concern.kind, concern)
    return "; ".join(_in_words(concern, taxonomy) for concern in first_of_each.values())


def _in_words(concern: Concern, taxonomy: Taxonomy) -> str:
    if concern.kind == "incomplete":
        return "its label is marked incomplete"
    if not concern.subject:
        return "its label cannot be read in full"
    name = taxonomy.label(concern.subject)
    if concern.kind == "trace":
        return f"it may contain {name}, and a trace is {concern.verdict}"
    if concern.kind == "added":
        return f"{name} was added to it, which makes it {concern.verdict}"
    if concern.verdict == Answer.UNKNOWN:
        return f"{name} may hold something to limit or avoid"
    return f"{name} is {concern.verdict}"
