"""What a decision would do, or did: quiet for ordinary work, and loud for an easing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.analysis.answer_change import AnswerChange, advanced
from workbench.answers.easing import is_less_cautious
from workbench.curation import cautions, marked_products
from workbench.curation.easings import EasedProduct, Easing, weighed
from workbench.deciding import families
from workbench.deciding.decision import Decision, request_for
from workbench.deciding.outcome import Outcome
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator
from workbench.deciding.submit import submit
from workbench.knowledge.easing import Change
from workbench.language.tags import in_tag_form
from workbench.log.kinds import IngredientVerdict, Naming, OnProduct
from workbench.measurement.changes import changed_answers
from workbench.measurement.value import Measurement


@dataclass(frozen=True)
class Member:
    """What a family verdict makes of one descendant."""

    ingredient: str
    name: str
    condition: str
    # None is no verdict.
    before: str | None
    after: str | None
    # The rule or decision that then gives it its verdict.
    rule: str
    left_out: bool
    # It is not left out, yet stays less cautious than the verdict, by a nearer rule.
    missed: bool


@dataclass(frozen=True)
class Preview:
    # Lookups that the app could then answer, and that it no longer could: for the chosen condition, or else for at
    # least one. None without a catalog.
    completes: int | None
    loses: int | None
    # Lookups whose last unknown word it names, but that still lack a verdict.
    advances: int | None
    # By condition, the verdicts that the word or the ingredient would have, or the answers that the product would.
    verdicts: Mapping[str, str]
    # Each way in which it makes a product look safer, or does less than it seems to, and any condition that it starts.
    warnings: tuple[str, ...]
    # `applied`, or `proposed` if it waits for review. The rest is then what approving it would do.
    status: str = "applied"
    eases: tuple[Easing, ...] = ()
    # Most looked-up first.
    eased_products: tuple[EasedProduct, ...] = ()
    # Of each family verdict.
    members: tuple[Member, ...] = ()
    # What it completes for each condition.
    completes_for: Mapping[str, int] = field(default_factory=dict)


def preview(measurement: Measurement, decision: Decision | Sequence[Decision]) -> Preview:
    """Saves nothing. A decision that would be refused raises WorkbenchError, with the reason. A list is one batch."""
    settings = measurement.settings
    products = Products(settings, measurement.catalog)
    outcome = submit(request_for(decision), measurement.ledger, Curator.of(settings), products, save=False)
    return effect(outcome, measurement)


def effect(outcome: Outcome, measurement: Measurement | None) -> Preview:
    """Without a measurement, it has no lookups."""
    found = Preview(
        completes=None,
        loses=None,
        advances=None,
        verdicts=_verdicts(outcome),
        warnings=(),
        status=outcome.status,
        eases=weighed(outcome.eases),
        members=_members(outcome),
    )
    if measurement:
        before = measurement.under(outcome.before)
        after = before.under(outcome.approved)
        change = AnswerChange.between(before, after)
        found = replace(
            found,
            completes=change.for_any(change.gained),
            completes_for=change.for_each(change.gained),
            loses=change.for_any(change.lost),
            advances=advanced(before, after, change),
            eases=weighed(outcome.eases, before),
            eased_products=_eased_products(outcome.eases, before, after),
        )
    warnings = cautions.of(outcome, found.eases, found.eased_products)

    looked_up = {(each.barcode, each.condition): each for each in found.eased_products}
    marked = marked_products.of(outcome, measurement)
    products = looked_up | {(each.barcode, each.condition): each for each in marked.eased}
    most_looked_up_first = sorted(products.values(), key=lambda each: -each.lookups)
    return replace(found, eased_products=tuple(most_looked_up_first), warnings=(*warnings, *marked.warnings))


def _verdicts(outcome: Outcome) -> dict[str, str]:
    """Of what the first line is about, if the others only carry its verdict to more conditions or members."""
    acts = [record.act for record in outcome.records]
    knowledge = outcome.approved.knowledge
    if not acts:
        return {}
    first = acts[0]
    if isinstance(first, IngredientVerdict):
        family = knowledge.taxonomy.family(first.ingredient)
        if all(isinstance(act, IngredientVerdict) and act.ingredient in family for act in acts):
            rules = knowledge.on([first.when]).rule_book.verdicts(first.ingredient)
            return {name: rule.verdict for name, rule in rules.items()}
    if isinstance(first, OnProduct) and all(
        isinstance(act, OnProduct) and act.barcode == first.barcode for act in acts
    ):
        conditions = knowledge.rule_book.conditions
        return {name: outcome.products.answer(first.barcode, name, knowledge).answer for name in conditions}
    if isinstance(first, Naming) and len(acts) == 1:
        return knowledge.verdicts(first.tags[0])
    return {}


def _members(outcome: Outcome) -> tuple[Member, ...]:
    members: dict[tuple[str, str], Member] = {}
    for act in cautions.family_verdicts(outcome):
        before, after = outcome.before.knowledge.on([act.when]), outcome.approved.knowledge.on([act.when])
        covered = after.taxonomy.family(act.ingredient, act.excepted)
        for key in sorted(after.taxonomy.descendants(act.ingredient)):
            rule = after.rule_book.verdicts(key).get(act.condition)
            member = Member(
                key,
                after.taxonomy.label(key),
                act.condition,
                before=before.rule_book.verdict(key, act.condition),
                after=rule.verdict if rule else None,
                rule=str(rule or ""),
                left_out=key not in covered,
                missed=key in covered and families.is_missed(act, key, after),
            )
            members.setdefault((key, act.condition), member)
    return tuple(members.values())


def _eased_products(changes: Sequence[Change], before: Measurement, after: Measurement) -> tuple[EasedProduct, ...]:
    """Those whose answer eases, and those that an easing of the knowledge lets out of `unknown`."""
    changes = [each for each in changes if not each.when]
    eased_conditions = {each.condition for each in changes}
    changed = changed_answers(before, after, after.conditions)
    found = []
    for barcode, condition, was, now, lookups, eases in changed.select(
        "barcode", "condition", "before", "after", "live", "eases"
    ).rows():
        may_follow_an_easing = condition in eased_conditions and is_less_cautious(now, was)
        if eases or (may_follow_an_easing and _holds_one_of(changes, barcode, condition, after)):
            found.append(EasedProduct(barcode, condition, was, now, lookups))
    return tuple(found)


def _holds_one_of(changes: Sequence[Change], barcode: str, condition: str, after: Measurement) -> bool:
    label, taxonomy = after.label(barcode), after.knowledge.taxonomy
    tags = [in_tag_form(tag) for tag in (*label.printed, *label.tags)] if label else []
    held = {barcode, *tags, *(ingredient for tag in tags for ingredient in taxonomy.ingredients_of(tag))}
    return any(each.subject in held for each in changes if each.condition == condition)
