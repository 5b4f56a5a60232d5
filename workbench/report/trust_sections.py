"""The spot checks' bounds, and what has lately come to look safer, as sections. They hold no barcode."""

from datetime import timedelta

import polars as pl

from workbench import months
from workbench.analysis.spot_checks import results as results_of_draws
from workbench.curation.diff import diff
from workbench.figures import counted
from workbench.measurement.value import Measurement
from workbench.report.blocks import Block, DataTable, Section, Text
from workbench.wording import about_sources, about_spot_checks

WEEK = 7
_DRAWS_SHOWN = 12
_EASINGS_SHOWN = 25


def spot_checks(measurement: Measurement) -> Section:
    results = results_of_draws(measurement)
    title = "How often an ok is wrong"
    if not results:
        return Section("spot", title, [Text(about_spot_checks.NONE_YET), Text(about_spot_checks.METHOD, "note")])
    newest = {each.condition: each for each in results}
    blocks: list[Block] = [Text(about_spot_checks.finding(each)) for each in newest.values()]
    # Earlier draws stay in view, so that a bad one cannot be hidden by drawing again.
    rows = [
        (each.condition, each.at[:10], each.size, each.read, each.wrong, about_spot_checks.bound(each.at_most))
        for each in results[-_DRAWS_SHOWN:]
    ]
    table = pl.DataFrame(rows, ["condition", "drawn", "picks", "read", "wrong", "at_most"], orient="row")
    blocks += [DataTable(table, minor=["picks"], to_the_right=["at_most"]), Text(about_spot_checks.METHOD, "note")]
    return Section("spot", title, blocks)


def easings(measurement: Measurement, days: int = WEEK) -> Section:
    title = "What looks safer than it did"
    if not measurement.conditions:
        return Section("easings", title, [Text(about_sources.missing_knowledge(measurement), "note")])
    since = months.today() - timedelta(days=days)
    nothing = Section("easings", title, [Text(f"No decision since {since} has made anything look safer.")])
    if all(record.at < str(since) for record in measurement.ledger.history.records.values()):
        return nothing
    found = diff(measurement, since=since)
    if not found.eases:
        return nothing
    of_knowledge, of_products = found.changes.filter("eases"), found.products.filter("eases")
    blocks: list[Block] = [
        Text(
            f"Decisions since {since} have eased {counted(of_knowledge.height, 'verdict')}, "
            f"and {counted(of_products.height, 'answer')} on the shelf's products."
        )
    ]
    if not of_knowledge.is_empty():
        shown = of_knowledge.select("name", "condition", pl.col("before", "after").fill_null("no verdict"))
        blocks.append(DataTable(shown.head(_EASINGS_SHOWN)))
    if not of_products.is_empty():
        totals = of_products.group_by("condition", "before", "after").len("products")
        blocks.append(
            DataTable(totals.sort("products", "condition", "before", "after", descending=[True, *[False] * 3]))
        )
    blocks.append(Text("The command “workbench diff” lists every easing, and names the products.", "note"))
    return Section("easings", title, blocks)
