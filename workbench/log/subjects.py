"""What a decision is about. A later decision on the same subject replaces it."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple, assert_never

from workbench.language.tags import in_tag_form
from workbench.log import kinds
from workbench.log.kinds import Act


class Topic(StrEnum):
    WORD = "word"
    VERDICT = "verdict"
    TRACES = "traces"
    RULE = "rule"
    PRODUCT = "product"
    ANSWER = "answer"


class Subject(NamedTuple):
    topic: Topic
    # A tag, an ingredient, a rule's name or a barcode as the catalog spelled it. For the trace verdict it is "traces".
    key: str
    condition: str = ""
    # A verdict that depends on a claim or a category is a subject of its own, beside the plain one.
    when: str = ""


def word(tag: str) -> Subject:
    return Subject(Topic.WORD, tag)


def subjects_of(act: Act, current_id: Callable[[str], str]) -> list[Subject]:
    """`current_id` gives today's id for an ingredient that the decision names."""
    match act:
        case kinds.Alias() | kinds.Addition() | kinds.Ignoring() | kinds.Splitting():
            # A line of format 3 or earlier may have a word as the catalog spelled it. It decides the tag form too.
            return [word(tag) for tag in dict.fromkeys([*act.tags, *map(in_tag_form, act.tags)])]
        case kinds.IngredientVerdict():
            return [Subject(Topic.VERDICT, current_id(act.ingredient), act.condition, act.when)]
        case kinds.TraceVerdict():
            return [Subject(Topic.TRACES, "traces", act.condition)]
        case kinds.SettingAside():
            return [Subject(Topic.RULE, act.rule, act.condition)]
        case kinds.ProductCorrection():
            return [Subject(Topic.PRODUCT, act.barcode)]
        case kinds.ProductAnswer():
            return [Subject(Topic.ANSWER, act.barcode, act.condition)]
        case kinds.Deferral() | kinds.Undo() | kinds.Approval() | kinds.Rejection() | kinds.Draw():
            # They change nothing that the app knows, except through another line.
            return []
        case _:
            assert_never(act)
