"""The report's first screen: the advice, how sure it is, a few figures and one chart. The reasons follow below it."""

from collections.abc import Sequence

from workbench import figures
from workbench.analysis import rounding
from workbench.analysis.names import labels
from workbench.findings import Check
from workbench.report import charts, queue_sections
from workbench.report.blocks import Block, Figure, Figures, Section, Text
from workbench.report.canvas import FULL
from workbench.report.findings import Findings
from workbench.wording import about_advice, about_safety, about_sources, shares, titles

_CONDITIONS_DRAWN = 3
_LONGEST_NAME = 30
# The checks that call for a curator, and what to do about each.
_CHORES = {
    "conflicts": "settle the conflicts",
    "proposals": "review the waiting proposals",
}


def section(found: Findings) -> Section:
    measurement = found.measurement
    blocks: list[Block] = []
    if found.queues:
        title = about_advice.headline(measurement, found.advice)
        blocks.append(Text(shares.sentences(about_advice.WHAT_THE_WEIGHT_IS, about_advice.support(found.advice))))
    elif measurement.scans.status == "unavailable":
        title = about_sources.COUNTER_DOWN
    else:
        title = titles.for_condition(titles.QUEUE_TITLES[found.queue or "products"], measurement.condition)
    blocks += queue_sections.banners(measurement)
    if measurement.conditions and not measurement.settings.read_labels:
        blocks.append(Text(about_safety.NOT_READ, "banner"))
    shown = [_certainty(found), _gain(found), _plan(found), _doubts(found)]
    blocks.append(Figures([each for each in shown if each]))
    blocks.append(charts.answers(dict(list(found.shares.items())[:_CONDITIONS_DRAWN]), FULL))
    if is_cut(found):
        blocks.append(Text(f"All {len(found.shares):,} conditions are drawn below.", "note"))
    blocks.append(Text(shares.sentences(_chores(found.checks), _next(found)), lead="Next for curators."))
    return Section("finding", title, blocks)


def is_cut(found: Findings) -> bool:
    return len(found.shares) > _CONDITIONS_DRAWN


def _certainty(found: Findings) -> Figure | None:
    if not found.queues:
        return None
    advice = found.advice
    return Figure("How sure we are", about_advice.CERTAINTY[advice.certainty], about_advice.chief_doubt(advice), "why")


def _gain(found: Findings) -> Figure | None:
    """Only for a weight that is advised or proposed."""
    if not found.queues or found.advice.action == "unknown" or not found.advice.comparisons:
        return None
    advice = found.advice
    gain = int(advice.gains.filter(top=advice.top)["gain"].sum())
    month = shares.month(found.measurement.scans.months[-1])
    about = f"lookups in {month} would have been reached by the curators' work"
    return Figure(f"At weight {rounding.shown(advice.rival)}", figures.signed(gain), about, "gains")


def _plan(found: Findings) -> Figure | None:
    if found.planned is None or found.planned[0].steps.is_empty():
        return None
    planned, tested = found.planned
    name = f"A plan of {figures.counted(planned.steps.height, 'step')}"
    if found.queue:
        return Figure(name, f"{planned.steps['products'].sum():,}", "products cleared of this queue's gaps", "plan")
    if not tested.unlocked:
        return Figure(name, f"{planned.steps['products'].sum():,}", "more products with an answer", "plan")
    share = shares.whole_percent(tested.unlocked, tested.all_lookups)
    month = shares.month(found.measurement.scans.months[-1])
    return Figure(name, share, f"of the lookups in {month} would have gained an answer", "plan")


def _doubts(found: Findings) -> Figure | None:
    if not found.measurement.conditions or not found.measurement.settings.read_labels:
        return None
    products = found.doubts["barcode"].n_unique()
    about = (
        "each has the cautious answer until a curator has read its label"
        if products
        else "no label tells against an answer"
    )
    return Figure("Products in doubt", f"{products:,}", about, "safety")


def _chores(checks: Sequence[Check]) -> str:
    troubled = {each.name: each.result for each in checks if each.result != "pass"}
    chores = [chore for name, chore in _CHORES.items() if name in troubled]
    if any(result == "fail" and name not in _CHORES for name, result in troubled.items()):
        chores.append("mend what fails under Checks")
    if not chores:
        return ""
    return f"First {shares.listed(chores)}."


def _next(found: Findings) -> str:
    if found.planned is None:
        if not found.measurement.knowledge.base.entries:
            return "Give a taxonomy, so that there are gaps to plan."
        if found.queue == "products":
            return "Add the missing products to the catalog."
        if found.queue == "doubts":
            return "Work down the doubts on the desk, where the most wanted product comes first."
        return "Run the report without --queue, for a plan."
    planned, _ = found.planned
    if not planned.has_demand:
        return "Work down the queues. No product has any demand to plan by."
    if planned.steps.is_empty():
        return "No step would get a product its answer."
    # What a parser mistook for a word can be a whole paragraph.
    names = [name for name in labels(found.measurement, planned.steps["tag"].head(3)) if len(name) <= _LONGEST_NAME]
    if not names:
        return "Work down the plan."
    return f"Work down the plan, starting with {shares.listed([f'“{name}”' for name in names])}."
