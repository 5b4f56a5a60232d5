"""The rows of the rules that are not placed."""

from collections.abc import Iterable

from workbench.curation.unplaced import UnplacedName
from workbench.desk.listing import Row, row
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
