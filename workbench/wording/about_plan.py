"""Sentences on the plan."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from workbench.analysis.defaults import FAMILY_CAVEAT, NAMING_CAVEAT
from workbench.figures import counted, number, percent
from workbench.notices import some
from workbench.wording import shares

if TYPE_CHECKING:
    from workbench.analysis.plan import Plan, PlanBacktest


def plan(found: Plan) -> str:
    if found.steps.is_empty():
        return f"With a budget of {found.budget:,}, no product on the shelf can be unlocked."
    start = f"Taking these {counted(found.steps.height, 'step')} unlocks a demand of {number(found.unlocked)}"
    if not found.queue_order_unlocked:
        return f"{start}, where queue order unlocks nothing."
    gain = found.unlocked / found.queue_order_unlocked
    return f"{start}, {gain:.2f} times the {number(found.queue_order_unlocked)} that queue order unlocks."


def work(step: Mapping[str, Any], conditions: int) -> str:
    """What a curator does in one step of a plan for so many conditions."""
    if step["queue"] == "unnamed":
        return "name the word"
    said = "give a verdict"
    if step["family"]:
        said = f"judge the family of {len(step['closes']):,}"
    if conditions > 1 and len(step["conditions"]) < conditions:
        said += f" for {some(step['conditions'])}"
    if step["suspects"]:
        said += f", less {counted(len(step['suspects']), 'suspect')}"
    return said


def plan_notes(found: Plan) -> str:
    notes = []
    if len(found.conditions) > 1:
        notes.append(
            "The plan is for every condition at once, and its figures are their mean. "
            "A step on an ingredient gives a verdict for each condition that lacks one."
        )
    notes += [
        f"Demand is seed plus {number(found.weight)} × lookups.",
        f"The shelf holds {percent(found.shelf_share)} of the demand on all served products.",
        NAMING_CAVEAT,
    ]
    if found.families:
        notes.append("Queue order takes no family steps, which is a large part of why it unlocks less.")
    else:
        notes.append(FAMILY_CAVEAT)
    return " ".join(notes)


def hindsight(found: PlanBacktest, queue: str | None = None) -> str:
    if not found.lookups:
        return "There are no lookups this month by which to judge last month's plan."
    return (
        f"Of this month's {shares.lookups_with(found.lookups, queue)}, a plan made from last month's would have "
        f"unlocked {found.unlocked:,}, and queue order {found.queue_order_unlocked:,}."
    )
