"""What a decision on a word does to the rules that have its name.

A list says that "hard cheeses" are `ok`. Once that word is another name for cheese, the rule covers every cheese,
ricotta too. A curator must read that before they save it.
"""

from workbench.deciding.outcome import Outcome
from workbench.figures import counted
from workbench.knowledge.caution import Verdict
from workbench.knowledge.placing import name_tag
from workbench.knowledge.rules import Rule
from workbench.log.kinds import Naming
from workbench.notices import some

_MOST_TOLD = 6


def newly_placed(outcome: Outcome) -> list[tuple[Rule, tuple[str, ...]]]:
    """Each rule that it places or moves, with the ingredients that the rule is then about."""
    before, after = outcome.before.knowledge.rule_book.revived, outcome.approved.knowledge.rule_book.revived
    moved = [number for number, homes in sorted(after.homes.items()) if before.homes.get(number) != homes]
    return [(after.filed.unplaced[number], after.homes[number]) for number in moved]


def in_words(outcome: Outcome) -> list[str]:
    """A sentence for each rule. Those that reach the most ingredients come first."""
    reaches = [(rule, homes, _kinds_reached(rule, homes, outcome)) for rule, homes in newly_placed(outcome)]
    reaches.sort(key=lambda each: -len(each[2]))
    label = outcome.approved.knowledge.taxonomy.label
    sentences = []
    for rule, homes, kinds in reaches[:_MOST_TOLD]:
        covered = " and ".join(map(label, homes))
        if kinds:
            covered += f", and {counted(len(kinds), 'kind')}: {some([label(key) for key in kinds])}"
        sentences.append(f"The rule that “{rule.ingredient}” is {rule.stated} then covers {covered}.")
    if len(reaches) > _MOST_TOLD:
        sentences.append(f"It places {counted(len(reaches) - _MOST_TOLD, 'more rule')}.")
    return sentences


def warnings(outcome: Outcome) -> list[str]:
    """Of an `ok` that spreads over a family, and of a rule that stays unplaced though its name is decided."""
    label = outcome.approved.knowledge.taxonomy.label
    sentences = []
    for rule, homes in newly_placed(outcome):
        if rule.verdict == Verdict.OK and (kinds := _kinds_reached(rule, homes, outcome)):
            sentences.append(
                f"This makes {counted(len(kinds), 'kind')} of {label(homes[0])} {rule.stated}. "
                f"If “{rule.ingredient}” means only some of them, make it a new kind instead."
            )
    decided = {tag for record in outcome.records if isinstance(record.act, Naming) for tag in record.act.tags}
    if decided:
        for rule in outcome.approved.knowledge.rule_book.still_unplaced():
            if name_tag(rule.ingredient) in decided:
                sentences.append(_why_still_unplaced(rule, outcome))
    return sentences[:_MOST_TOLD]


def _why_still_unplaced(rule: Rule, outcome: Outcome) -> str:
    said = f"The rule that “{rule.ingredient}” is {rule.stated} stays unplaced"
    split = outcome.approved.knowledge.taxonomy.splits.get(name_tag(rule.ingredient))
    if split and not split.traces:
        return f"{said}: an ok on a mixture says nothing of each part. Give the parts verdicts, and set the rule aside."
    return f"{said}, since its name is then no ingredient. Set the rule aside too."


def _kinds_reached(rule: Rule, homes: tuple[str, ...], outcome: Outcome) -> list[str]:
    """The descendants that get the rule's verdict, and had another or none. The broadest come first."""
    before, after = (ledger.knowledge.rule_book.on([rule.when]) for ledger in (outcome.before, outcome.approved))
    taxonomy = after.taxonomy
    reached = []
    for key in {member for home in homes for member in taxonomy.descendants(home)}:
        was, now = before.verdict(key, rule.condition), after.verdict(key, rule.condition)
        if now == rule.verdict and was != now:
            reached.append(key)
    return sorted(reached, key=lambda key: (len(taxonomy.ancestors(key)), key))
