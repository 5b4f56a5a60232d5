"""The weight meeting's sections, from results for one queue or both. Each states its finding above its chart."""

from collections.abc import Mapping, Sequence

import polars as pl

from workbench import figures
from workbench.analysis import rounding, weights
from workbench.analysis.advice import Advice
from workbench.analysis.backtest import Backtest, Range
from workbench.analysis.defaults import BACKTEST_CAVEAT
from workbench.analysis.names import labels, named
from workbench.analysis.weights import WeightComparison, WeightMap
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.report import weight_charts
from workbench.report.blocks import Block, Columns, DataTable, Folded, Points, Section, Text
from workbench.report.queue_sections import banners
from workbench.wording import about_advice, about_weight, shares, titles
from workbench.wording.tables import changes_table

# More lines than this cannot be told apart, so a larger top has only its table.
_CHARTED = 60
_CHANGES_LISTED = 200


def finding(measurement: Measurement, found: Advice) -> Section:
    """The advice with its reasons, for a notebook."""
    title = about_advice.headline(measurement, found)
    blocks = [*banners(measurement), Text(about_advice.support(found)), *_reasons(measurement, found)]
    if measurement.scans.lookups:
        blocks.append(Text(about_advice.gain(measurement, found)))
    return Section("finding", title, [*blocks, Text(about_advice.consequence(measurement, found))])


def why(measurement: Measurement, found: Advice) -> Section:
    effects: list[Block] = []
    if measurement.scans.lookups:
        effects = [
            Text(_meaning(measurement), lead="What the number means."),
            Text(about_advice.consequence(measurement, found), lead="What would change."),
        ]
    return Section("why", "Why this advice", [Columns([_reasons(measurement, found), effects])])


def _reasons(measurement: Measurement, found: Advice) -> list[Block]:
    return [
        Text(about_advice.method(measurement, found)),
        Text(f"{about_advice.CERTAINTY[found.certainty]}.", lead="How sure we are:"),
        Points(about_advice.reasons(measurement, found)),
    ]


def gains(measurement: Measurement, found: Advice) -> Section:
    present, rival = figures.number(found.weight), rounding.shown(found.rival)
    rows = found.gains.group_by("top", maintain_order=True).agg(pl.sum("present", "other", "gain"))
    headings = {"present": f"reached at {present}", "other": f"at {rival}"}
    queues = found.gains["queue"].unique(maintain_order=True).to_list()
    if len(queues) > 1:
        rows = rows.with_columns(found.gains.filter(queue=queue)["gain"].alias(queue) for queue in queues)
        headings |= {"unnamed": "on words", "unscored": "on ingredients"}
    note = (
        "A queue's top reaches a lookup when the product carries one of its rows, and each queue counts the lookup "
        "once. The product may have other gaps too, so a gain is work that is better aimed, and not yet more answers."
    )
    finding = Text(about_advice.gain(measurement, found))
    table = DataTable(rows, headings, minor=queues)
    return Section("gains", f"What the weight {rival} would gain", [finding, Columns([[table], [Text(note, "note")]])])


def weight_map(measurement: Measurement, maps: Sequence[WeightMap]) -> Section:
    def column(found: WeightMap) -> list[Block]:
        blocks: list[Block] = [Text(about_weight.stable(found))]
        if found.top <= _CHARTED:
            lines = measurement.standings(found.queue).contenders(found.top)
            names, band = labels(measurement, lines.rows["tag"]), Range(found.stable_from, found.stable_to)
            blocks.append(weight_charts.ranks(lines, found.top, names, found.weight, band))
        start = max(int(found.changes["weight"].search_sorted(found.weight)) - _CHANGES_LISTED // 2, 0)
        nearest = changes_table(measurement, found.changes).slice(start, _CHANGES_LISTED)
        summary = f"{figures.counted(found.changes.height, 'change')} of the top {found.top}"
        if nearest.height < found.changes.height:
            summary = f"{nearest.height:,} of {summary}"
        return [*blocks, Folded(summary, [DataTable(nearest)])]

    note = "In the band, the top stays the same set. Orange rows enter it as the weight rises, and blue rows leave."
    if measurement.rounds_lookups:
        note += " Rare words have rounded lookups here, so “workbench weight” may put a change a little elsewhere."
    return _section("map", "The top at every weight", {each.queue: column(each) for each in maps}, note)


def backtest(measurement: Measurement, tests: Sequence[Backtest]) -> Section:
    def column(found: Backtest) -> list[Block]:
        blocks: list[Block] = [Text(about_weight.recommendation(found, measurement.weight, measurement.scans))]
        if found.hits:
            blocks += [weight_charts.backtest(found, measurement.weight), Text(about_weight.base(found), "note")]
        return blocks

    note = shares.sentences(
        shares.HITS,
        "The band holds the weights that cannot be told from the best: just outside it, the top caught less in 99 of "
        "100 resamples.",
        BACKTEST_CAVEAT,
        about_weight.open_end(tests),
    )
    return _section("backtest", "The backtest", {each.queue: column(each) for each in tests}, note)


def comparison(measurement: Measurement, compared: Sequence[WeightComparison]) -> Section:
    def column(found: WeightComparison) -> list[Block]:
        blocks: list[Block] = [
            Text(shares.sentences(about_weight.comparison(found, found.top), about_weight.caught(found)))
        ]
        for verb, tags in (("Enters:", found.enters), ("Leaves:", found.leaves)):
            if tags:
                blocks.append(Text(f"{some(labels(measurement, tags), _CHARTED)}.", lead=verb))
        if found.top <= _CHARTED:
            blocks.append(weight_charts.slope(named(measurement, found.ranks), found.top, found.weights))
        return blocks

    first, second = map(figures.number, compared[0].weights)
    title = f"The weights {first} and {second} side by side"
    return _section("comparison", title, {each.queue: column(each) for each in compared}, shares.HITS)


def meaning(measurement: Measurement) -> Section:
    return Section("meaning", "What the weight means", [Text(_meaning(measurement))])


def _meaning(measurement: Measurement) -> str:
    return about_weight.meaning(weights.weight_meaning(measurement), measurement.weight)


def fragility(measurement: Measurement, tops: Mapping[str, pl.DataFrame]) -> Section:
    def column(rows: pl.DataFrame) -> list[Block]:
        fragile = named(measurement, rows.filter("fragile").select("tag", "products"))
        return [
            Text(about_weight.fragile(rows)),
            Folded("Those rows", [DataTable(fragile)]) if fragile.height else None,
        ]

    return _section(
        "fragility", "Rows that rest on one product", {queue: column(rows) for queue, rows in tops.items()}, ""
    )


def _section(name: str, title: str, columns: Mapping[str, list[Block]], note: str) -> Section:
    headed = [[Text(titles.QUEUE_TITLES[queue], "heading"), *blocks] for queue, blocks in columns.items()]
    return Section(name, title, [Columns(headed), Text(note, "note")])
