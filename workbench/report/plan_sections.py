"""Coverage and the plan, as sections."""

from html import escape

import polars as pl

from workbench.analysis import coverage as covering, wording
from workbench.analysis.plan import plan as make_plan
from workbench.analysis.tables import labels, named
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.report import charts, markup
from workbench.report.markup import Section, tag

_STEPS_LISTED = 200


def coverage(measurement: Measurement) -> Section:
    found = covering.coverage(measurement)
    heading = tag("h2", "Where the lookups went") + tag("p", wording.coverage(found))
    if not found.lookups:
        return Section("coverage", heading)
    columns = {"any condition": covering.coverage(measurement.for_condition(None))} | covering.coverage_by_condition(
        measurement
    )
    bars = "".join(
        f'<tr><td>{escape(name)}</td><td style="width:60%">{charts.stack(own.buckets)}</td>'
        f'<td class="n">{wording.percent(own.share or 0)}</td></tr>'
        for name, own in columns.items()
    )
    counts = "".join(
        f'<tr><td><i class="swatch" data-bucket="{bucket}"></i>{title}</td>'
        + "".join(tag("td", f"{own.buckets[bucket]:,}", "n") for own in columns.values())
        + "</tr>"
        for bucket, title in reversed(wording.BUCKET_TITLES.items())
        if any(own.buckets[bucket] for own in columns.values())
    )
    chart = f'<table><tr><th>scored for</th><th>share of lookups</th><th class="n">answerable</th></tr>{bars}</table>'
    titles = "".join(tag("th", name, "n") for name in columns)
    table = f'<div class="scroll"><table><tr><th>lookups</th>{titles}</tr>{counts}</table></div>'
    note = "Every bar counts the same lookups. The counter knows nothing of who looks up, or of their condition."
    return Section("coverage", heading + markup.pair([chart + tag("p", note, "note"), table]))


def plan(measurement: Measurement, queue: str | None, budget: int) -> Section:
    if (queue or measurement.default_queues[0]) not in GAP_QUEUES:
        return Section("plan", tag("p", "A plan is made of gaps, so it needs a taxonomy and a queue of gaps.", "note"))
    found = make_plan(measurement, budget, queue)
    steps = found.steps.head(_STEPS_LISTED).drop("total")
    partners = [some(labels(measurement, tags)) for tags in steps["goes_with"]]
    steps = steps.with_columns(goes_with=pl.Series(partners, dtype=pl.String))
    chart = charts.unlocking(found.steps["total"].to_list(), found.queue_order["total"].to_list())
    blocks = [
        tag("p", wording.plan(found)) + chart + tag("p", wording.plan_notes(found), "note"),
        markup.table(named(measurement, steps), {"step": "#", "name": ""}) if steps.height else "",
    ]
    return Section("plan", tag("h2", "This week's plan") + markup.pair(blocks))
