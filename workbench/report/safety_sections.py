"""What the `ok` answers rest on, and the open doubts, as sections. They are saved, so they hold only totals."""

from collections.abc import Sequence

import polars as pl

from workbench import figures
from workbench.measurement.value import Measurement
from workbench.report import charts, trend
from workbench.report.blocks import Block, Columns, Section, Table, Text
from workbench.report.history import Row, Totals
from workbench.wording import about_safety, about_sources, shares, titles

_WHERE = "Any answer may be doubted, not only an ok. The desk and “workbench rank --queue doubts” list the products."


def summary(measurement: Measurement, ok_demand: pl.DataFrame, doubts: pl.DataFrame) -> str:
    """For the first screen. Without rules there are no answers to speak of."""
    if not measurement.conditions:
        return ""
    if not measurement.settings.read_labels:
        return about_safety.NOT_READ
    return shares.sentences(about_safety.rests_on(ok_demand), about_safety.open_doubts(doubts))


def standings(measurement: Measurement, ok_demand: pl.DataFrame, rows: Sequence[Row] = ()) -> Section:
    title = "What the oks rest on"
    if not measurement.conditions:
        return Section("safety", title, [Text(about_sources.missing_knowledge(measurement), "note")])
    held = ok_demand.filter(pl.col("products") > 0)
    note = f"{about_safety.STANDINGS} Demand is seed plus {figures.number(measurement.weight)} × lookups, on the shelf."
    blocks: list[Block] = []
    if not measurement.settings.read_labels:
        blocks.append(Text(about_safety.NOT_READ, "banner"))
    blocks += [
        Text(about_safety.rests_on(ok_demand)),
        Columns([[Table(held, minor=["products"])], [Text(note, "note")]]),
    ]
    return Section("safety", title, [*blocks, *_trend(measurement, rows)])


def doubts(measurement: Measurement, rows: pl.DataFrame) -> Section:
    title = titles.QUEUE_TITLES["doubts"]
    if not measurement.conditions:
        return Section("doubts", title, [Text(about_sources.missing_knowledge(measurement), "note")])
    if not measurement.settings.read_labels:
        return Section("doubts", title, [Text(about_safety.NOT_READ, "banner")])
    finding = Text(about_safety.open_doubts(rows))
    if rows.is_empty():
        return Section("doubts", title, [finding])
    totals = rows.group_by("condition", "kind").agg(products=pl.len(), lookups=pl.sum("live"), demand=pl.sum("score"))
    totals = totals.sort("demand", "condition", "kind", descending=[True, False, False])
    meanings = [
        f"{kind.capitalize()}: {words}." for kind, words in about_safety.KINDS.items() if kind in totals["kind"]
    ]
    detail: list[list[Block]] = [
        [Table(totals, minor=["lookups"])],
        [Text(shares.sentences(*meanings, _WHERE), "note")],
    ]
    return Section("doubts", title, [finding, Columns(detail)])


def _trend(measurement: Measurement, rows: Sequence[Row]) -> list[Block]:
    """Demand with no lookups in it cannot be set beside demand that has them."""
    now_has_lookups = measurement.scans.lookups > 0
    rows = [row for row in rows if row.doubted and (row.lookups > 0) == now_has_lookups]
    if len(rows) < 2:
        return []
    first, last = rows[0], rows[-1]
    conditions = sorted(last.doubted, key=lambda name: name != measurement.condition)[: trend.CONDITIONS_SHOWN]
    dates = [trend.when(row) for row in rows]
    said, drawn = [], []
    for standing, kept in (("doubted", [row.doubted for row in rows]), ("checked", [row.checked for row in rows])):
        series = {name: [_demand(own.get(name), measurement.weight) for own in kept] for name in conditions}
        moves = [
            f"{trend.went(figures.number(values[0]), figures.number(values[-1]))} for {name}"
            for name, values in series.items()
            if values[0] is not None and values[-1] is not None
        ]
        if moves:
            said.append(f"The demand on {standing} oks {shares.listed(moves)}.")
        drawn.append([charts.trend(f"demand on {standing} oks", dates, series, figures.number)])
    said.append(f"Open doubts {trend.went(f'{first.doubts:,}', f'{last.doubts:,}')}.")
    return [Text(shares.sentences(*said), lead=f"Since {trend.when(first)}."), Columns(drawn)]


def _demand(totals: Totals | None, weight: float) -> float | None:
    if totals is None:
        return None
    return totals.demand(weight)
