"""The warnings of a preview: what looks safer, and where a decision does less or more than it seems to."""

import difflib
from collections.abc import Sequence

from workbench.curation import placements
from workbench.curation.easings import EasedProduct, Easing
from workbench.deciding import families
from workbench.deciding.outcome import Outcome
from workbench.deciding.products import Products
from workbench.figures import counted
from workbench.knowledge.caution import CAUTION, CAUTIOUS, Verdict
from workbench.knowledge.easing import DROPPED_AS
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.when import for_products
from workbench.log.kinds import Addition, IngredientVerdict, ProductAnswer, ProductCorrection
from workbench.notices import some

_NAMED = 3


def of(outcome: Outcome, eases: Sequence[Easing], products: Sequence[EasedProduct]) -> tuple[str, ...]:
    return (
        *of_easings(eases, outcome.approved.knowledge.taxonomy, outcome.products),
        *_of_products_alone(eases, products, outcome),
        *placements.warnings(outcome),
        *_of_missed_members(outcome),
        *_of_missed_products(outcome),
        *_of_kinds_without_the_portion(outcome),
        *_of_parents_with_no_verdict(outcome),
        *_of_ancestors_that_stay(outcome),
        *_of_answers_with_no_source(outcome),
        *_of_new_conditions(outcome),
        *outcome.remarks,
    )


def of_easings(eases: Sequence[Easing], taxonomy: Taxonomy, products: Products) -> list[str]:
    """A sentence for each way of easing, and for all the conditions that ease alike."""
    alike: dict[tuple[str, str, str], list[Easing]] = {}
    for each in eases:
        alike.setdefault((for_products(each.condition, each.when), each.about, _what_happens(each)), []).append(each)
    conditions_of: dict[str, list[str]] = {}
    for (condition, _, happening), own in alike.items():
        sentence = f"{some([subject_in_words(each, taxonomy, products) for each in own], _NAMED)} would {happening}"
        if own[0].lookups is not None:
            sentence += f" ({counted(sum(each.lookups or 0 for each in own), 'lookup')})"
        if own[0].reason:
            sentence += f", but {own[0].reason}"
        conditions_of.setdefault(sentence, []).append(condition)
    return [f"This makes products look safer for {some(own)}: {how}." for how, own in conditions_of.items()]


def subject_in_words(easing: Easing, taxonomy: Taxonomy, products: Products) -> str:
    if easing.about == "product":
        return products.in_words(easing.subject)
    if easing.about == "rule":
        return f"the rule on {taxonomy.label(easing.subject)}"
    if easing.about == "traces":
        return "the verdict for traces"
    return taxonomy.label(easing.subject)


def family_verdicts(outcome: Outcome) -> list[IngredientVerdict]:
    """Those that it gives or approves."""
    ledger = outcome.approved
    # That ledger has its own copy of each line, in which none is a proposal.
    decisions = (ledger.history.about(ledger.history.records[record.id]) for record in outcome.records)
    return [
        each.act
        for each in decisions
        if isinstance(each.act, IngredientVerdict) and each.act.scope == "family" and ledger.history.counts(each)
    ]


def _what_happens(easing: Easing) -> str:
    if not easing.ignored:
        return f"go from {easing.before or 'no verdict'} to {easing.after or 'no verdict'}"
    happening = f"be {DROPPED_AS.get(easing.about, 'ignored')}"
    if easing.before in CAUTIOUS:
        return f"{happening}, though it is {easing.before}"
    return happening


def _of_products_alone(eases: Sequence[Easing], products: Sequence[EasedProduct], outcome: Outcome) -> list[str]:
    """A product can ease though no knowledge does, as when a newly named word accounts for a declared allergen."""
    explained = {each.condition for each in eases}
    sentences = []
    for condition in sorted({each.condition for each in products} - explained):
        own = [each for each in products if each.condition == condition]
        sentences.append(
            f"{counted(len(own), 'looked-up product')} would look safer for {condition}, "
            f"such as {outcome.products.in_words(own[0].barcode)}, "
            f"from {own[0].before} to {own[0].after}. Read the label."
        )
    return sentences


def _of_missed_members(outcome: Outcome) -> list[str]:
    after = outcome.approved.knowledge
    label = after.taxonomy.label
    sentences = []
    for act in family_verdicts(outcome):
        book = after.on([act.when]).rule_book
        verdicts = {key: book.verdict(key, act.condition) for key in families.missed(act, after)}
        least_cautious_first = sorted(verdicts.items(), key=lambda each: CAUTION[each[1]])
        missed = [f"{label(key)} ({verdict or 'no verdict'})" for key, verdict in least_cautious_first]
        if missed:
            sentences.append(
                f"The {act.verdict} on {label(act.ingredient)} for {for_products(act.condition, act.when)} "
                f"misses {counted(len(missed), 'member')}, "
                f"which a nearer rule keeps less cautious: {some(missed, 6)}."
            )
    return sentences


def _of_kinds_without_the_portion(outcome: Outcome) -> list[str]:
    sentences = []
    for act in family_verdicts(outcome):
        if not act.portion:
            continue
        book = outcome.approved.knowledge.on([act.when]).rule_book
        label = book.taxonomy.label
        rules = {
            key: book.verdicts(key).get(act.condition) for key in sorted(book.taxonomy.descendants(act.ingredient))
        }
        kinds = [
            label(key) for key, rule in rules.items() if rule and rule.ingredient == act.ingredient and not rule.portion
        ]
        if kinds:
            sentences.append(
                f"The portion on {label(act.ingredient)} does not reach "
                f"{counted(len(kinds), 'dried or concentrated kind')}: {some(kinds)}. Give each its own."
            )
    return sentences


def _of_missed_products(outcome: Outcome) -> list[str]:
    """A plain verdict leaves those with a `when` as they are."""
    book = outcome.approved.knowledge.rule_book
    sentences = []
    for record in outcome.records:
        act = record.act
        if not isinstance(act, IngredientVerdict) or act.when or act.verdict not in CAUTIOUS:
            continue
        for when in book.whens:
            rule = book.on([when]).verdicts(act.ingredient).get(act.condition)
            if rule and rule.when and CAUTION[rule.verdict] < CAUTION[act.verdict]:
                name = book.taxonomy.label(act.ingredient)
                sentences.append(f"On products that have {when}, {name} stays {rule.verdict} for {act.condition}.")
    return sentences


def _of_parents_with_no_verdict(outcome: Outcome) -> list[str]:
    """It inherits from the others, which is wrong if the word is really several ingredients."""
    after = outcome.approved.knowledge
    label, book = after.taxonomy.label, after.rule_book
    sentences = []
    for record in outcome.records:
        act = record.act
        if not isinstance(act, Addition) or len(act.parents) < 2:
            continue
        for condition, rule in book.verdicts(act.ingredient).items():
            unscored = [label(parent) for parent in act.parents if not book.scores(parent, condition)]
            if unscored and rule.verdict != Verdict.AVOID and rule.ingredient != act.ingredient:
                sentences.append(
                    f"{label(act.ingredient)} inherits {rule.verdict} for {condition} from {label(rule.ingredient)}, "
                    f"though {some(unscored)} has no verdict. If the word is several ingredients, split it instead."
                )
    return sentences


def _of_ancestors_that_stay(outcome: Outcome) -> list[str]:
    """A catalog can store the ancestors of a wrong tag too, and they go on giving their verdict."""
    after = outcome.approved.knowledge
    sentences = []
    for record in outcome.records:
        act = record.act
        if not isinstance(act, ProductCorrection):
            continue
        above = {ancestor for tag in act.removed for ancestor in after.taxonomy.ancestors(tag)}
        staying: dict[str, None] = {}
        for condition in after.rule_book.conditions:
            tags = outcome.products.answer(act.barcode, condition, after).contents.tags
            staying |= dict.fromkeys(after.cautious(above.intersection(tags), condition))
        if staying:
            sentences.append(
                f"The product still has {some([after.taxonomy.label(key) for key in staying])}. "
                "Remove those too, if the label lacks them."
            )
    return sentences


def _of_answers_with_no_source(outcome: Outcome) -> list[str]:
    eased = {each.subject for each in outcome.eases if each.about == "product"}
    unsourced = {
        each.act.barcode: None
        for each in outcome.records
        if isinstance(each.act, ProductAnswer) and each.act.barcode in eased and not each.source
    }
    if not unsourced:
        return []
    named = [outcome.products.in_words(barcode) for barcode in unsourced]
    return [f"The answer for {some(named)} gives no source, so nobody can check it."]


def _of_new_conditions(outcome: Outcome) -> list[str]:
    known = outcome.before.knowledge.rule_book.conditions
    sentences = []
    for name in sorted(set(outcome.approved.knowledge.rule_book.conditions) - set(known)):
        sentence = f"This starts a new condition, {name}."
        if known:
            nearest = difflib.get_close_matches(name, known, n=3, cutoff=0)
            sentence += f" The nearest that exist: {', '.join(nearest)}. If you meant one of those, undo this."
        sentences.append(sentence)
    return sentences
