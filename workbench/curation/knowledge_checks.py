"""The checks of the taxonomy, the rules and the log. They need no catalog."""

from collections import Counter
from collections.abc import Sequence

from workbench.curation.verdicts import ranked_suspects
from workbench.findings import Check, Result, finding
from workbench.knowledge.caution import CAUTIOUS, Answer, Verdict
from workbench.knowledge.conditions import likely_condition
from workbench.knowledge.rules import Given, Rule, unread_columns
from workbench.knowledge.state import Knowledge
from workbench.knowledge.synonyms import synonym_offers
from workbench.knowledge.when import for_products
from workbench.log import faults, statuses
from workbench.log.kinds import IngredientVerdict, Record
from workbench.log.ledger import Ledger
from workbench.log.statuses import Status
from workbench.measurement.value import Measurement


def of_the_log(ledger: Ledger) -> list[Check]:
    conflicts = [str(each) for each in faults.conflicts(ledger)]
    waiting = [f"{each.id} ({each.act}, by {each.curator})" for each in ledger.history.waiting.values()]
    review = "A reviewer runs `workbench decide approve` or `reject` on each."
    return [
        finding("log", "fail", "Torn", faults.torn(ledger), "", "Every line is whole."),
        finding(
            "conflicts", "fail", "In conflict", conflicts, "Decide each again, which replaces both sides.", "None."
        ),
        finding("proposals", "warn", "Waiting for review", waiting, review, "None is waiting."),
    ]


def against_the_taxonomy(ledger: Ledger) -> list[Check]:
    knowledge = ledger.knowledge
    standing = [record for record, status in statuses.listed(ledger) if status is Status.STANDING]
    always = [
        _unplaced_rules(knowledge),
        _unapplied(ledger),
        _old_verdicts(knowledge),
    ]
    only_if_found = [
        _old_answers(ledger),
        _lost_exceptions(ledger, standing),
        _adopted(ledger, standing),
        _disagreeing_files(knowledge),
        _alike_conditions(knowledge),
        _synonyms(knowledge),
        _unread_columns(knowledge),
        _taxonomy_problems(knowledge),
    ]
    return [*always, *(check for check in only_if_found if check.detail)]


def _unplaced_rules(knowledge: Knowledge) -> Check:
    book = knowledge.rule_book
    unplaced = book.still_unplaced()
    result: Result = "fail" if any(rule.verdict in CAUTIOUS for rule in unplaced) else "warn"
    listed = [f"{rule.ingredient} ({rule.verdict} for {rule.condition}; {rule.origin})" for rule in unplaced]
    remedy = "`workbench lint` sums them up, and `workbench sheet --queue rules` writes a sheet that places them."
    set_aside = len(book.revived.still_unplaced) - len(unplaced)
    all_is_well = f"All {len(book.filed):,} are placed."
    if set_aside:
        all_is_well = f"{len(book.filed) - set_aside:,} are placed, and {set_aside:,} are set aside."
    return finding("rules", result, "Not placed in the taxonomy", listed, remedy, all_is_well)


def _unapplied(ledger: Ledger) -> Check:
    records = ledger.history.records
    listed = [f"{key} ({records[key].act}): {why}" for key, why in faults.unapplied(ledger).items()]
    listed += [f"{tag}, which a loaded export names with an id that has gone" for tag in faults.lost_words(ledger)]
    remedy = "Decide each again with today's ids, or take it back with `workbench decide undo`."
    return finding("decisions", "fail", "Unapplied", listed, remedy, "Every decision applies.")


def of_the_suspects(knowledge: Knowledge, conditions: Sequence[str], measurement: Measurement | None) -> Check:
    """Those that keep a family's `ok` from a product, and the decided words that are `ok` though they are suspects."""
    listed = []
    for each in ranked_suspects(knowledge, conditions, measurement):
        if each.verdict == Verdict.OK:
            listed.append(f"the word {each.subject} is ok for {each.condition}, but {each.reason}")
        elif each.condition in knowledge.rule_book.covering(each.subject):
            listed.append(f"{each.subject} for {each.condition}: {each.reason}")
    heading = "Suspects that wait for a verdict of their own"
    if measurement:
        heading += ", by demand"
    remedy = "`workbench sheet --queue suspects` writes a sheet for them."
    return finding("suspects", "warn", heading, listed, remedy, "No suspect lies in a family that is ok.")


def _old_verdicts(knowledge: Knowledge) -> Check:
    listed = []
    for hidden in knowledge.rule_book.hidden:
        if not hidden.is_conflict:
            verdict = hidden.verdict
            name = verdict.decision if isinstance(verdict, Given) else verdict.origin
            listed.append(f"{name} ({verdict.verdict}) hides that {hidden.rule}")
    heading = "Verdicts of format 1, or of an export that does not say what it replaced"
    remedy = "Give each verdict again to confirm it, or undo it."
    return finding("old verdicts", "warn", heading, listed, remedy, "None hides a more cautious rule.")


def _old_answers(ledger: Ledger) -> Check:
    """A rule of the files may have become cautious since, and nothing says whether their authors knew."""
    given = (each for own in ledger.knowledge.given_answers.values() for each in own)
    ids = sorted({each.decision for each in given if each.seen is None and each.answer != Answer.AVOID})
    listed = [f"{key} ({ledger.history.records[key].act})" for key in ids]
    heading = "Answers that do not record what the person saw, and need a second look"
    return finding("old answers", "warn", heading, listed, "Read each label, and give its answer again.")


def _lost_exceptions(ledger: Ledger, standing: Sequence[Record]) -> Check:
    listed = [
        f"{key}, in {record.id} ({record.act})"
        for record in standing
        if isinstance(record.act, IngredientVerdict)
        for key in record.act.excepted
        if ledger.current_id(key, record) not in ledger.knowledge.taxonomy.entries
    ]
    remedy = "It may be covered under a new id. Check the family, and give the verdict again."
    return finding("exceptions", "warn", "Left out of a verdict, but gone from the taxonomy", listed, remedy)


def _adopted(ledger: Ledger, standing: Sequence[Record]) -> Check:
    listed = [f"{record.id} ({record.act})" for record in standing if statuses.adopted(ledger, record)]
    return finding("adopted", "pass", "No longer needed, as the files say the same", listed, "They do no harm.")


def _disagreeing_files(knowledge: Knowledge) -> Check:
    """On one ingredient and condition, unless a curator has since given the verdict."""
    book = knowledge.rule_book
    listed = []
    for ingredient, condition, when in book.filed_places():
        own = book.own_rules(ingredient, condition, when)
        if not own.given and _disagree(own.filed):
            sides = " and ".join(f"{_with_portion(rule)} ({rule.origin})" for rule in own.filed)
            listed.append(f"{ingredient} for {for_products(condition, when)} is {sides}")
    remedy = "The more cautious holds. Mend a file, or give the ingredient a verdict."
    return finding("disagreements", "warn", "The rule files disagree", listed, remedy)


def _disagree(rules: Sequence[Rule]) -> bool:
    if any(rule.decided for rule in rules):
        return False
    return len({rule.verdict for rule in rules}) > 1 or len({rule.portion for rule in rules if rule.portion}) > 1


def _with_portion(rule: Rule) -> str:
    if rule.portion:
        return f"{rule.verdict}, {rule.portion}"
    return rule.verdict


def _alike_conditions(knowledge: Knowledge) -> Check:
    """An `avoid` under one spelling does nothing for the other."""
    conditions = knowledge.rule_book.conditions
    alike = {name: likely_condition(name, conditions[:place]) for place, name in enumerate(conditions)}
    listed = [f"{earlier} and {name}" for name, earlier in alike.items() if earlier]
    remedy = "They count as different conditions. If they are one, spell it one way."
    return finding("conditions", "warn", "These names are nearly the same", listed, remedy)


def _synonyms(knowledge: Knowledge) -> Check:
    listed = [
        f"{offer.ingredient} has {offer.now or 'no verdict'} for {offer.rule.condition}, but {offer.why}"
        for offer in synonym_offers(knowledge.rule_book)
    ]
    remedy = "`workbench sheet --queue rules` writes a sheet for them."
    return finding("synonyms", "warn", "A list's synonyms name entries that lack its verdict", listed, remedy)


def _unread_columns(knowledge: Knowledge) -> Check:
    sources = knowledge.sources
    listed = [f"{path}: {which}" for path, which in unread_columns(sources.rules, sources.encoding).items()]
    return finding("columns", "warn", "In the rules", listed, "")


def _taxonomy_problems(knowledge: Knowledge) -> Check:
    kinds = Counter(problem.kind for problem in knowledge.base.problems)
    listed = [f"{kind} ({count:,})" for kind, count in kinds.items()]
    return finding("taxonomy", "warn", "Left out of the taxonomy", listed, "`workbench lint` lists them.")
