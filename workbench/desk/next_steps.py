"""The list on which the desk opens: first what holds up the app or a colleague, and then the plan's steps."""

import polars as pl

from workbench import figures
from workbench.analysis.names import labels
from workbench.analysis.plan import Plan
from workbench.curation.unplaced import unplaced_names
from workbench.deciding.requests import Curator
from workbench.desk import log_lists, rule_list
from workbench.desk.listing import Listing, Row, row
from workbench.desk.session import Desk, State, View
from workbench.knowledge.caution import CAUTIOUS
from workbench.measurement.open_gaps import corrected_away
from workbench.measurement.value import Measurement
from workbench.notices import some


def listing(desk: Desk, state: State, view: View) -> Listing:
    measurement = state.measurement
    plan = desk.plan(view)
    steps = _open_steps(plan, measurement)
    if plan.steps.height and not steps:
        plan = desk.plan(view, afresh=True)
        steps = _open_steps(plan, measurement)
    return Listing.of([*_pressing(desk, state, view), *steps], view.search, _about(plan, len(steps)))


def _about(plan: Plan, still_open: int) -> str:
    if plan.steps.is_empty():
        return "No few decisions would answer a product now. Words and Products have the rest of the work."
    done = plan.steps.height - still_open
    return f"Work from the top: these steps answer the most people. {done:,} of {plan.steps.height:,} done."


def _pressing(desk: Desk, state: State, view: View) -> list[Row]:
    measurement = state.measurement
    conflicts = log_lists.conflict_rows(desk, state)
    proposals = log_lists.proposal_rows(desk, measurement.ledger, Curator.of(measurement.settings, view.curator))
    cautious = [name for name in unplaced_names(measurement.knowledge) if name.rules[0].verdict in CAUTIOUS]
    rules = [each for each in rule_list.rows(cautious, measurement) if "status" not in each]
    return [
        *(each | {"remark": "Settle this conflict. The app's files wait for it."} for each in conflicts),
        *(each | {"remark": f"Review this proposal by {each['who']}."} for each in proposals),
        *(each | {"remark": f"Say which ingredient this rule is about: {each['says']}."} for each in rules),
    ]


def _open_steps(plan: Plan, measurement: Measurement) -> list[Row]:
    """A step is done once its own row is decided, proposed or deferred, whatever became of a family's members."""
    gaps = set(measurement.gaps.filter(pl.col("tag").is_in(plan.steps["tag"].implode()))["tag"])
    passed_over = {*measurement.ledger.hidden(), *measurement.proposed}
    passed_over |= corrected_away(measurement.racks, measurement.totals, measurement.knowledge)
    book = measurement.knowledge.rule_book
    rows = []
    for step in plan.steps.iter_rows(named=True):
        tag = step["tag"]
        lacking = []
        if step["queue"] == "unscored":
            lacking = [name for name in step["conditions"] if not book.scores(tag, name)]
        if (tag in gaps or lacking) and tag not in passed_over:
            rows.append(_step(step, lacking, measurement))
    return rows


def _step(step: Row, lacking: list[str], measurement: Measurement) -> Row:
    tag = step["tag"]
    shown = row("gap", tag, measurement.knowledge.taxonomy.label(tag), queue=step["queue"])
    shown |= {"scope": "family" if step["family"] else "self", "lacking": lacking, "remark": _task(step, lacking)}
    shown["why"] = f"{shown['remark']} {_gain(step, measurement)}"
    if step["products"]:
        shown |= {"products": figures.number(step["products"]), "unlocks": figures.number(step["unlocks"])}
    return shown


def _gain(step: Row, measurement: Measurement) -> str:
    if step["goes_with"]:
        return f"It answers products together with {some(labels(measurement, step['goes_with']))}."
    return f"That answers up to {figures.counted(step['products'], 'product')}."


def _task(step: Row, lacking: list[str]) -> str:
    if step["queue"] == "unnamed":
        return "Say what this word is."
    subject = "it and its kinds" if step["family"] else "it"
    if lacking:
        return f"Give {subject} a verdict for {some(lacking)}."
    return f"Give {subject} a verdict."
