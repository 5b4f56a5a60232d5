"""What a decision would do, or did: quiet for ordinary work, and loud for an easing."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from workbench.analysis.coverage import change_between
from workbench.deciding import saving
from workbench.deciding.decision import Decision
from workbench.deciding.trial import Outcome
from workbench.figures import counted
from workbench.knowledge.easing import Change
from workbench.knowledge.taxonomy import Taxonomy
from workbench.log.kinds import Naming, Verdict
from workbench.measurement import judging, naming
from workbench.measurement.value import Measurement
from workbench.notices import some

_NAMED = 3


@dataclass(frozen=True)
class Easing:
    # An ingredient or a word.
    subject: str
    condition: str
    # None is no verdict.
    before: str | None
    after: str | None
    # For a suspect, why it is one.
    reason: str = ""
    ignored: bool = False
    # Of the products that hold it. None without a catalog.
    products: int | None = None
    lookups: int | None = None


@dataclass(frozen=True)
class EasedProduct:
    """A looked-up product whose answer an easing changes."""

    barcode: str
    condition: str
    before: str
    after: str
    lookups: int


@dataclass(frozen=True)
class Preview:
    # Lookups that the app could then answer, and that it no longer could. None without a catalog.
    completes: int | None
    loses: int | None
    # Lookups whose last unknown word it names, but that still lack a verdict.
    advances: int | None
    # By condition, the verdicts that the word or the ingredient would have.
    verdicts: Mapping[str, str]
    # Each way in which it makes a product look safer, and any condition that it starts.
    warnings: tuple[str, ...]
    # `applied`, or `proposed` if it waits for review. The rest is then what approving it would do.
    status: str = "applied"
    eases: tuple[Easing, ...] = ()
    # Most looked-up first.
    eased_products: tuple[EasedProduct, ...] = ()


def preview(measurement: Measurement, decision: Decision) -> Preview:
    """Saves nothing. A decision that would be refused raises WorkbenchError, with the reason."""
    return effect(saving.deciding(decision)(measurement.ledger, measurement.settings), measurement)


def effect(outcome: Outcome, measurement: Measurement | None) -> Preview:
    knowledge = outcome.approved.knowledge
    verdicts: dict[str, str] = {}
    if len(outcome.records) == 1 and isinstance(act := outcome.records[0].act, (Naming, Verdict)):
        key = act.ingredient if isinstance(act, Verdict) else knowledge.taxonomy.identify(act.tags[0])
        verdicts = {name: rule.verdict for name, rule in knowledge.rule_book.verdicts(key).items()}
    found = Preview(None, None, None, verdicts, (), outcome.status, weighed(outcome.eases))
    if measurement:
        before = measurement.under(outcome.before)
        after = before.under(outcome.approved)
        change = change_between(before, after)
        found = replace(
            found,
            completes=change.gained,
            loses=change.lost,
            advances=int(change.moves.filter(before="unnamed", after="unscored")["lookups"].sum()),
            eases=weighed(outcome.eases, before),
            eased_products=_eased_products(outcome.eases, before, after),
        )
    return replace(found, warnings=(*warnings(found.eases, knowledge.taxonomy), *_new_conditions(outcome)))


def weighed(changes: Sequence[Change], measurement: Measurement | None = None) -> tuple[Easing, ...]:
    """Easings with their demand, the most looked-up first."""
    found = [
        Easing(each.subject, each.condition, each.before, each.after, each.reason, each.ignored) for each in changes
    ]
    if not measurement or not found:
        return tuple(found)
    subjects = [each.subject for each in found]
    key = pl.when(naming.among(subjects, pl.col("tag"))).then("tag").otherwise("ingredient")
    totals = (
        measurement.totals.filter(naming.among(subjects, key)).group_by(subject=key).agg(pl.sum("products", "live"))
    )
    demand = {subject: rest for subject, *rest in totals.iter_rows()}
    found = [
        replace(each, products=own[0], lookups=own[1]) for each in found for own in [demand.get(each.subject, [0, 0])]
    ]
    return tuple(sorted(found, key=lambda each: (-(each.lookups or 0), -(each.products or 0))))


def warnings(eases: Sequence[Easing], taxonomy: Taxonomy) -> list[str]:
    """A sentence for each way of easing, and for all the conditions that ease alike."""
    groups: dict[tuple[str, str], list[Easing]] = {}
    for each in eases:
        change = f"go from {each.before or 'no verdict'} to {each.after or 'no verdict'}"
        how = (
            "be ignored" + f", though it is {each.before}" * (each.before in ("limit", "avoid"))
            if each.ignored
            else change
        )
        groups.setdefault((each.condition, how), []).append(each)
    conditions: dict[str, list[str]] = {}
    for (condition, how), own in groups.items():
        sentence = f"{some([taxonomy.label(each.subject) for each in own], _NAMED)} would {how}"
        if own[0].lookups is not None:
            sentence += f" ({counted(sum(each.lookups or 0 for each in own), 'lookup')})"
        conditions.setdefault(sentence + f", but {own[0].reason}" * bool(own[0].reason), []).append(condition)
    return [f"This makes products look safer for {some(own)}: {how}." for how, own in conditions.items()]


def _eased_products(changes: Sequence[Change], before: Measurement, after: Measurement) -> tuple[EasedProduct, ...]:
    conditions = sorted({each.condition for each in changes})
    rack, found = before.shelf.looked_up, []
    judged = zip(conditions, before.judged(conditions), after.judged(conditions), strict=True) if changes else ()
    for condition, was, now in judged:
        subjects = [each.subject for each in changes if each.condition == condition]
        eased = before.totals.select(
            naming.among(subjects, pl.col("tag")) | naming.among(subjects, pl.col("ingredient"))
        )
        holds = judging.any_of(*rack.counted, eased.fill_null(False).to_numpy(), rack.products.height)[0]
        old, new = was.answers(), now.answers()
        rows = np.flatnonzero(holds & (old != new))
        for row, (barcode, live) in zip(rows, rack.products.select("barcode", "live")[rows].iter_rows(), strict=True):
            found.append(EasedProduct(barcode, condition, judging.ANSWERS[old[row]], judging.ANSWERS[new[row]], live))
    return tuple(sorted(found, key=lambda each: (-each.lookups, each.barcode)))


def _new_conditions(outcome: Outcome) -> list[str]:
    known = outcome.before.knowledge.rule_book.conditions
    found = []
    for name in sorted(set(outcome.approved.knowledge.rule_book.conditions).difference(known)):
        nearest = difflib.get_close_matches(name, known, n=3, cutoff=0)
        hint = f" The nearest that exist: {', '.join(nearest)}. If you meant one of those, undo this." if known else ""
        found.append(f"This starts a new condition, {name}.{hint}")
    return found
