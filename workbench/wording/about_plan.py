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

NO_DEMAND = (
    "No product on the shelf has any demand, from popularity or from lookups, so there is nothing to plan by. "
    "Work down the queues, which then go by the number of products."
)


def plan(found: Plan) -> str:
    if not found.has_demand:
        return NO_DEMAND
    if found.steps.is_empty():
        return f"With a budget of {found.budget:,}, no product on the shelf can be unlocked."
    products = counted(int(found.steps["products"].sum()), "product")
    return (
        f"These {counted(found.steps.height, 'step')} would unlock {products}, with a demand of "
        f"{number(found.unlocked)}. As many steps in queue order would unlock a demand of "
        f"{number(found.queue_order_unlocked)}."
    )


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
    notes = ["A product is unlocked once none of its gaps is left."]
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


def hindsight(found: PlanBacktest) -> str:
    if not found.lookups:
        return "There are no lookups this month by which to judge last month's plan."
    return (
        f"A plan is fitted to the lookups that it sees, so we also tested one made from last month's. It would have "
        f"unlocked {shares.whole_percent(found.unlocked, found.all_lookups)} of this month's lookups, and queue order "
        f"{shares.whole_percent(found.queue_order_unlocked, found.all_lookups)}."
    )
