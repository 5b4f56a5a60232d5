"""What a decision would do, before it is saved."""

from collections.abc import Mapping
from dataclasses import dataclass

from workbench.analysis.coverage import change_between
from workbench.curation import saving
from workbench.curation.decision import Decision
from workbench.curation.ledger import Ledger
from workbench.knowledge.state import Knowledge
from workbench.measurement.value import Measurement
from workbench.notices import some

_NAMED = 3
_NONE = "no verdict"
# An open gap blocks every answer, so it is more cautious than ok, and less so than a warning.
_CAUTION = ("ok", _NONE, "limit", "avoid")


@dataclass(frozen=True)
class Preview:
    # Lookups that the app could then answer, and that it no longer could. None without a catalog.
    completes: int | None
    loses: int | None
    # Lookups whose last unknown word it names, but that still lack a verdict.
    advances: int | None
    # By condition, the verdicts that the word or the ingredient would have.
    verdicts: Mapping[str, str]
    # Each way in which it makes a product look safer.
    warnings: tuple[str, ...]


def preview(measurement: Measurement, decision: Decision) -> Preview:
    """Saves nothing. A decision that would be refused raises WorkbenchError, with the reason."""
    before = measurement
    after = before.under(saving.tried(before.ledger, saving.drafts([decision])).ledger)
    change = change_between(before, after)
    advances = int(change.moves.filter(before="unnamed", after="unscored")["lookups"].sum())
    return Preview(change.gained, change.lost, advances, *_effects(before.knowledge, after.knowledge, decision))


def preview_without_catalog(ledger: Ledger, decision: Decision) -> Preview:
    after = saving.tried(ledger, saving.drafts([decision])).ledger
    return Preview(None, None, None, *_effects(ledger.knowledge, after.knowledge, decision))


def _effects(before: Knowledge, after: Knowledge, decision: Decision) -> tuple[dict[str, str], tuple[str, ...]]:
    if decision.action == "defer":
        return {}, ()
    subjects = list(decision.tags) or [decision.ingredient]
    verdicts = after.verdicts(subjects[0])
    if decision.action in ("verdict", "add"):
        subjects += sorted(after.taxonomy.descendants(subjects[0]))
    eased: dict[tuple[str, str, str], list[str]] = {}
    for tag in subjects:
        had, has = before.verdicts(tag), after.verdicts(tag)
        for condition in sorted(had.keys() | has.keys()):
            was, now = had.get(condition, _NONE), has.get(condition, _NONE)
            if _CAUTION.index(now) < _CAUTION.index(was):
                eased.setdefault((condition, was, now), []).append(before.taxonomy.label(tag))
    # One sentence for all the conditions that ease alike.
    conditions: dict[str, list[str]] = {}
    for (condition, was, now), names in eased.items():
        conditions.setdefault(f"{some(names, _NAMED)} would go from {was} to {now}", []).append(condition)
    warnings = [f"This makes products look safer for {', '.join(own)}: {how}." for how, own in conditions.items()]
    if decision.action == "ignore":
        warnings.append("This makes products look safer if the word is an ingredient: they are answered without it.")
    return verdicts, tuple(warnings)
