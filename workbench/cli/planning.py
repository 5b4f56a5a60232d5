"""The measurement for a command that makes a plan."""

from dataclasses import replace

import workbench
from workbench import notices
from workbench.knowledge.conditions import likely_condition
from workbench.knowledge.rules import condition_name
from workbench.measurement.value import Measurement
from workbench.settings import Settings


def measured_for_a_plan(settings: Settings) -> Measurement:
    """A plan is how work on a new condition begins, so it may have no verdict yet. A slip is still refused."""
    measurement = workbench.measure(settings=replace(settings, condition=None), shelf=True)
    if not settings.condition:
        return measurement
    name = condition_name(settings.condition)
    if name in measurement.conditions or likely_condition(name, measurement.conditions):
        return measurement.for_condition(name)
    notices.warn(f"The condition {name!r} has no verdict yet, so every ingredient is a gap.")
    return measurement.scored_for(name)
