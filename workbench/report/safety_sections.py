"""What the `ok` answers rest on, and the open doubts, as sections. They are saved, so they give no count of lookups."""

import polars as pl

from workbench.measurement.value import Measurement
from workbench.report.blocks import Block, Columns, DataTable, Points, Section, Text
from workbench.wording import about_safety, about_sources, shares

_WHERE = "The desk and “workbench rank --queue doubts” list the products."


def standings(measurement: Measurement, ok_demand: pl.DataFrame) -> Section:
    title = "What the ok answers rest on"
    if not measurement.conditions:
        return Section("safety", title, [Text(about_sources.missing_knowledge(measurement), "note")])
    if measurement.condition:
        ok_demand = ok_demand.filter(condition=measurement.condition)
    blocks: list[Block] = []
    if not measurement.settings.read_labels:
        blocks.append(Text(about_safety.NOT_READ, "banner"))
    held = ok_demand.filter(pl.col("products") > 0)
    if held.is_empty():
        return Section("safety", title, [*blocks, Text("No product is ok yet.")])
    rows = held.select(
        "condition",
        pl.col("standing").replace(about_safety.STANDINGS),
        "products",
        share=pl.col("demand") / pl.col("demand").sum().over("condition"),
    )
    table = DataTable(
        rows.fill_nan(None), {"standing": "the ok", "share": "share of their demand"}, whole_percents=True
    )
    note = Text(about_safety.demand_note(measurement.weight), "note")
    return Section("safety", title, [*blocks, Text(about_safety.rests_on(ok_demand)), Columns([[table], [note]])])


def doubts(measurement: Measurement, rows: pl.DataFrame) -> Section:
    title = "Products in doubt"
    if not measurement.conditions:
        return Section("doubts", title, [Text(about_sources.missing_knowledge(measurement), "note")])
    if not measurement.settings.read_labels:
        return Section("doubts", title, [Text(about_safety.NOT_READ, "banner")])
    finding = Text(about_safety.open_doubts(rows))
    if rows.is_empty():
        return Section("doubts", title, [finding])
    totals = rows.group_by("condition", "kind", "answer").agg(products=pl.len())
    totals = totals.sort("condition", "products", "kind", "answer", descending=[False, True, False, False])
    meanings = [f"{kind}: {words}." for kind, words in about_safety.KINDS.items() if kind in totals["kind"]]
    note = shares.sentences(about_safety.counted_twice(rows), _WHERE)
    table = DataTable(totals, {"kind": "doubt", "answer": "answer meanwhile"})
    return Section("doubts", title, [finding, Columns([[table], [Points(meanings), Text(note, "note")]])])
