"""Sentences on the plan."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.analysis.defaults import FAMILY_CAVEAT, NAMING_CAVEAT
from workbench.figures import counted, number, percent
from workbench.wording import shares

if TYPE_CHECKING:
    from workbench.analysis.plan import Plan, PlanBacktest


def plan(found: Plan) -> str:
    if found.steps.is_empty():
        return f"With a budget of {found.budget:,}, no product on the shelf can be unlocked."
    if found.families:
        steps = f"Taking these {counted(found.steps.height, 'step')}"
    else:
        steps = f"Closing these {counted(found.steps.height, 'gap')}"
    start = f"{steps} unlocks a demand of {number(found.unlocked)}"
    if not found.queue_order_unlocked:
        return f"{start}, where queue order unlocks nothing."
    gain = found.unlocked / found.queue_order_unlocked
    return f"{start}, {gain:.2f} times the {number(found.queue_order_unlocked)} that queue order unlocks."


def plan_notes(found: Plan) -> str:
    notes = [
        f"Demand is seed plus {number(found.weight)} × lookups.",
        f"The shelf holds {percent(found.shelf_share)} of the demand on all served products.",
        NAMING_CAVEAT,
    ]
    if not found.families:
        notes.append(FAMILY_CAVEAT)
    return " ".join(notes)


def hindsight(found: PlanBacktest, queue: str | None = None) -> str:
    if not found.lookups:
        return "There are no lookups this month by which to judge last month's plan."
    return (
        f"Of this month's {shares.lookups_with(found.lookups, queue)}, a plan made from last month's would have "
        f"unlocked {found.unlocked:,}, and queue order {found.queue_order_unlocked:,}."
    )
