"""The rows of the rules that are not placed, and of the ingredients that a rule's synonyms name."""

from collections.abc import Iterable

from workbench.curation.unplaced import UnplacedName
from workbench.desk.listing import Row, row
from workbench.desk.telling import told
from workbench.knowledge.synonyms import synonym_offers
from workbench.log.kinds import SettingAside
from workbench.measurement.value import Measurement


def rows(names: Iterable[UnplacedName], measurement: Measurement) -> list[Row]:
    """Those that are about the condition in view."""
    waiting = measurement.ledger.history.waiting.values()
    proposed = measurement.proposed | {each.act.rule for each in waiting if isinstance(each.act, SettingAside)}
    found = []
    for name in names:
        if any(measurement.condition in (None, rule.condition) for rule in name.rules):
            shown = row("rule", name.tag, name.spelled, queue="unnamed", says=name.says)
            if name.tag in proposed:
                shown["status"] = "proposed"
            found.append(shown)
    return found


def synonym_rows(measurement: Measurement) -> list[Row]:
    """A synonym can mislead, so it gives no verdict. Any verdict of the ingredient's own settles its row."""
    knowledge = measurement.knowledge
    found = []
    for offer in synonym_offers(knowledge.rule_book):
        rule = offer.rule
        if measurement.condition in (None, rule.condition):
            why = told(offer.why, measurement.settings)
            shown = row("gap", offer.ingredient, knowledge.taxonomy.label(offer.ingredient), rule.condition)
            shown |= {"queue": "unscored", "says": f"perhaps {rule.verdict} for {rule.condition}", "remark": why}
            shown["why"] = f"{why} Give it a verdict of its own for {rule.condition}."
            if offer.ingredient in measurement.proposed:
                shown["status"] = "proposed"
            found.append(shown)
    return found
