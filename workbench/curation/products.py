"""What the app would answer for a product, and why."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.answers.answer import Judgement, Method, answer_for, traces_of
from workbench.answers.causes import NO_LABEL, Cause, CauseKind, causes_of
from workbench.answers.contents import Contents
from workbench.answers.counting import Counting
from workbench.answers.reading import Found, read_labels
from workbench.curation import arguments
from workbench.knowledge.caution import CAUTION, Answer
from workbench.knowledge.how_read import how_read
from workbench.knowledge.portions import condensed_among
from workbench.knowledge.rules import Rule
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.tags import in_tag_form
from workbench.measurement.value import Measurement
from workbench.reader.stretches import Role, Standing
from workbench.sources import connect


@dataclass(frozen=True)
class JudgedTag:
    tag: str
    ingredient: str | None
    name: str
    # `named`, `unnamed`, `ignored`, `split`, `read` (from known words), `traces` (a warning), or `added` (by a
    # decision on this product).
    state: str
    # By condition: its verdict, the rule or decision behind that, and why it is a suspect.
    verdicts: Mapping[str, str]
    rules: Mapping[str, str]
    suspect: Mapping[str, str]
    # By condition, where that rule gives them.
    reasons: Mapping[str, str] = field(default_factory=dict)
    portions: Mapping[str, str] = field(default_factory=dict)
    # The ingredients of a word that is split or read.
    parts: Sequence[str] = ()
    # For a word that names nothing: how it was read from known words, or what stands in the way.
    reading: str | None = None


@dataclass(frozen=True)
class ProductDoubt:
    condition: str
    kind: str
    detail: str
    # The start and the end of each run of characters in `ingredients_text` that raises it.
    spans: Sequence[tuple[int, int]] = ()
    # What the label gives that tells against the answer.
    ingredient: str | None = None


@dataclass(frozen=True)
class ProductCause:
    condition: str
    kind: CauseKind
    name: str
    ingredient: str | None = None
    reason: str | None = None
    portion: str | None = None


@dataclass(frozen=True)
class ProductStretch:
    """A stretch of `ingredients_text`, and how it was read."""

    start: int
    end: int
    # As it is printed.
    words: str
    role: Role
    # For a name: what the label says of it, and the ids and the names of the entries that it stands for.
    standing: Standing | None = None
    ingredients: Sequence[str] = ()
    names: Sequence[str] = ()


@dataclass(frozen=True)
class Product:
    # As it was asked for.
    barcode: str
    # `absent`, `withheld` or `other_country`, and every answer is then `unknown`; or `no_ingredients` in its tags.
    problem: str | None
    answers: Mapping[str, str]
    tags: Sequence[JudgedTag]
    # The stored tags that do not count.
    implied: Sequence[str] = ()
    product_name: str | None = None
    brands: str | None = None
    ingredients_text: str | None = None
    # Those that no one has settled.
    doubts: Sequence[ProductDoubt] = ()
    # The ingredients that it may contain, and by condition those of them that are to be avoided.
    traces: Sequence[str] = ()
    avoided_traces: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # As the catalog has them.
    allergens: Sequence[str] = ()
    claims: Sequence[str] = ()
    categories: Sequence[str] = field(default=(), kw_only=True)
    fingerprint: str | None = None
    # What people have decided: a correction of its ingredients, and by condition, whose answer holds.
    added: Sequence[str] = ()
    removed: Sequence[str] = ()
    incomplete: bool = False
    given: Mapping[str, str] = field(default_factory=dict)
    # Why it has each answer, by condition and then the weightiest first. The app's lookup gives the same.
    causes: Sequence[ProductCause] = ()
    # Its text, stretch by stretch. It is empty if labels are not read.
    reading: Sequence[ProductStretch] = ()
    # Which of the catalog's tags count.
    counting: Counting | None = None


def product(barcodes: str | Iterable[str], measurement: Measurement | None = None, **settings: Any) -> list[Product]:
    """The answer for each barcode and condition. Their rows are read from the catalog now."""
    if isinstance(barcodes, str):
        barcodes = [barcodes]
    wanted = [str(barcode).strip() for barcode in barcodes]
    ledger, chosen = arguments.known(measurement, settings)
    conditions = ledger.knowledge.conditions(chosen.condition)
    if measurement:
        found = read_labels(measurement.catalog, chosen, wanted, measurement.shelf.held_labels())
        method = measurement.method
    else:
        catalog = connect.catalog(chosen)
        found = read_labels(catalog, chosen, wanted)
        method = Method.of(chosen, catalog, ledger.knowledge.base)
    judges: dict[Knowledge, _Judge] = {}
    products = []
    for barcode in wanted:
        label = found[barcode].label
        knowledge = ledger.knowledge.on(label.claims_and_categories if label else ())
        if knowledge not in judges:
            judges[knowledge] = _Judge(knowledge, conditions, method)
        products.append(judges[knowledge].product(barcode, found[barcode]))
    return products


class _Judge:
    def __init__(self, knowledge: Knowledge, conditions: Sequence[str], method: Method) -> None:
        self._knowledge, self._conditions, self._method = knowledge, conditions, method
        self._tags: dict[tuple[str, bool], JudgedTag] = {}

    def product(self, barcode: str, found: Found) -> Product:
        label, knowledge = found.label, self._knowledge
        if label is None or found.problem:
            text = label.text if label and label.text else None
            unknown = dict.fromkeys(self._conditions, Answer.UNKNOWN)
            causes = _causes({name: [NO_LABEL] for name in self._conditions})
            return Product(
                barcode, found.problem, unknown, [], [], found.product_name, found.brands, text, causes=causes
            )

        answers = {name: answer_for(label, name, knowledge, self._method) for name in self._conditions}
        stored = Contents.of(label, knowledge.base, self._method.counting)
        corrections = knowledge.corrections_of(label.barcode)
        # A tag is removed only while every correction is of this very label, and says so.
        removed = [
            tag
            for tag in (*stored.tags, *stored.implied)
            if corrections
            and all(tag in map(in_tag_form, each.removed) and label.matches(each.fingerprint) for each in corrections)
        ]
        added = list(dict.fromkeys(ingredient for each in corrections for ingredient in each.added))
        kept = Contents(tuple(tag for tag in stored.tags if tag not in removed))
        tags = [self._tag(tag) for tag in kept.tags] + [self._tag(ingredient, added=True) for ingredient in added]
        has_ingredients = any(tag.state not in ("ignored", "traces") for tag in tags)
        return Product(
            barcode,
            None if has_ingredients else "no_ingredients",
            {name: own.answer for name, own in answers.items()},
            tags,
            list(stored.implied),
            found.product_name,
            found.brands,
            label.text or None,
            doubts=_doubts(answers),
            traces=list(traces_of(label, kept, knowledge, self._method)),
            avoided_traces={name: list(own.avoided_traces) for name, own in answers.items() if own.avoided_traces},
            allergens=list(label.allergens),
            claims=list(label.claims),
            categories=list(label.categories),
            fingerprint=label.fingerprint,
            added=added,
            removed=removed,
            incomplete=any(each.incomplete for each in corrections),
            given={name: _cited(own) for name, own in answers.items() if own.given},
            causes=_causes({name: causes_of(own, name, knowledge) for name, own in answers.items()}),
            reading=_stretches(label.text, knowledge.taxonomy) if label.text and self._method.read_labels else [],
            counting=self._method.counting,
        )

    def _tag(self, tag: str, added: bool = False) -> JudgedTag:
        if (tag, added) not in self._tags:
            self._tags[tag, added] = self._judged(tag, added)
        return self._tags[tag, added]

    def _judged(self, tag: str, added: bool) -> JudgedTag:
        knowledge, taxonomy = self._knowledge, self._knowledge.taxonomy
        if added:
            ingredient, contained, state = tag, [tag], "added"
        else:
            contained, state = list(taxonomy.ingredients_of(tag)), _state(tag, taxonomy)
            ingredient = taxonomy.identify(tag) or ""
        rules = {name: rule for name in self._conditions if (rule := self._ruling(contained, name))}
        split = taxonomy.split_of(tag)
        return JudgedTag(
            tag,
            ingredient or None,
            taxonomy.label(ingredient or tag),
            state,
            verdicts={name: rule.verdict for name, rule in rules.items()},
            rules={name: str(rule) for name, rule in rules.items()},
            suspect={name: reason for name in self._conditions if (reason := knowledge.tag_suspicion(tag, name))},
            reasons={name: rule.reason for name, rule in rules.items() if rule.reason},
            portions={name: rule.portion for name, rule in rules.items() if rule.portion},
            parts=list(split.parts) if split else [],
            reading=how_read(tag, taxonomy),
        )

    def _ruling(self, ingredients: Sequence[str], condition: str) -> Rule | None:
        """The rule of the most cautious of a tag's ingredients. A split word is ok only if all are."""
        rules = [self._knowledge.rule_book.verdicts(ingredient).get(condition) for ingredient in ingredients]
        condensed = condensed_among(ingredients, self._knowledge.taxonomy)
        for place, rule in enumerate(rules):
            if rule and ingredients[place] in condensed:
                rules[place] = replace(rule, portion="")
        return max(rules, key=_weight, default=None)


def _weight(rule: Rule | None) -> tuple[int, bool]:
    """Of equally cautious rules, one that has a reason or a portion says more."""
    if rule is None:
        return CAUTION[None], False
    return CAUTION[rule.verdict], bool(rule.reason or rule.portion)


def _state(tag: str, taxonomy: Taxonomy) -> str:
    if taxonomy.traces_of(tag):
        return "traces"
    if tag in taxonomy.splits:
        return "split"
    if taxonomy.split_of(tag):
        return "read"
    if taxonomy.identify(tag):
        return "named"
    if taxonomy.ignores(tag):
        return "ignored"
    return "unnamed"


def _stretches(text: str, taxonomy: Taxonomy) -> list[ProductStretch]:
    found = []
    for each in taxonomy.reader.read(text).stretches:
        stretch = ProductStretch(each.start, each.end, text[each.start : each.end], each.role)
        if each.role == Role.NAME:
            names = list(map(taxonomy.label, each.ingredients))
            stretch = replace(stretch, standing=each.standing, ingredients=list(each.ingredients), names=names)
        found.append(stretch)
    return found


def _doubts(answers: Mapping[str, Judgement]) -> list[ProductDoubt]:
    return [
        ProductDoubt(condition, doubt.kind, doubt.detail, list(doubt.spans), doubt.ingredient)
        for condition, own in answers.items()
        for doubt in own.doubts
    ]


def _causes(by_condition: Mapping[str, Sequence[Cause]]) -> list[ProductCause]:
    return [ProductCause(condition, **vars(cause)) for condition, own in by_condition.items() for cause in own]


def _cited(answer: Judgement) -> str:
    assert answer.given
    return ", ".join(filter(None, [answer.given.origin, answer.given.source]))
