"""Sentences on the plan."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.analysis.defaults import PLAN_CAVEATS

if TYPE_CHECKING:
    from workbench.analysis.plan import Plan, PlanBacktest
from workbench.figures import counted, number, percent


def plan(found: Plan) -> str:
    if found.steps.is_empty():
        return f"With a budget of {found.budget:,}, no product on the shelf can be unlocked."
    steps = (
        f"Taking these {counted(found.steps.height, 'step')}"
        if found.families
        else f"Closing these {counted(found.steps.height, 'gap')}"
    )
    start = f"{steps} unlocks a demand of {number(found.unlocked)}"
    if not found.queue_order_unlocked:
        return f"{start}, where queue order unlocks nothing."
    gain = found.unlocked / found.queue_order_unlocked
    return f"{start}, {gain:.2f} times the {number(found.queue_order_unlocked)} that queue order unlocks."


def plan_notes(found: Plan) -> str:
    return " ".join(
        [f"The shelf holds {percent(found.shelf_share)} of all demand.", *PLAN_CAVEATS[: 2 - found.families]]
    )


def hindsight(found: PlanBacktest) -> str:
    if not found.lookups:
        return "There are no lookups this month by which to judge last month's plan."
    return (
        f"Made from last month's lookups alone, a plan would have unlocked {counted(found.unlocked, 'lookup')} this "
        f"month, and queue order {found.queue_order_unlocked:,}, of the {found.lookups:,} that have a gap."
    )
