"""The weight meeting's sections, from results for one queue or both. Each states its finding above its chart."""

from collections.abc import Mapping, Sequence

from workbench import figures
from workbench.analysis import weights
from workbench.analysis.advice import Advice
from workbench.analysis.backtest import Backtest
from workbench.analysis.defaults import BACKTEST_CAVEAT
from workbench.analysis.names import labels, named
from workbench.analysis.weights import WeightComparison, WeightMap
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.report import charts
from workbench.report.blocks import Block, Columns, Folded, Section, Table, Text
from workbench.report.queue_sections import banners
from workbench.wording import about_advice, about_weight, titles
from workbench.wording.tables import changes_table

# More lines than this cannot be told apart, so a larger top has only its table.
_CHARTED = 60
_CHANGES_LISTED = 200


def finding(measurement: Measurement, found: Advice) -> Section:
    lines = [
        Text(about_advice.certainty(found), lead="How sure."),
        Text(about_advice.consequence(measurement, found), lead="What would change."),
    ]
    return Section("finding", about_advice.headline(found), [*lines, *banners(measurement)])


def weight_map(measurement: Measurement, maps: Sequence[WeightMap]) -> Section:
    def column(found: WeightMap) -> list[Block]:
        lines = measurement.standings(found.queue).contenders(found.top)
        names, band = labels(measurement, lines.rows["tag"]), (found.stable_from, found.stable_to)
        chart = charts.ranks(lines, found.top, names, found.weight, band) if found.top <= _CHARTED else None
        start = max(int(found.changes["weight"].search_sorted(found.weight)) - _CHANGES_LISTED // 2, 0)
        nearest = changes_table(measurement, found.changes).slice(start, _CHANGES_LISTED)
        listed = f"{nearest.height:,} of " if nearest.height < found.changes.height else ""
        summary = f"{listed}{figures.counted(found.changes.height, 'change')} of the top {found.top}"
        return [Text(about_weight.stable(found)), chart, Folded(summary, [Table(nearest)])]

    note = "In the band, the top stays the same set. Orange rows enter it as the weight rises, and blue rows leave."
    return _section("map", "Rank against weight", {each.queue: column(each) for each in maps}, note)


def backtest(measurement: Measurement, tests: Sequence[Backtest]) -> Section:
    def column(found: Backtest) -> list[Block]:
        band = (found.recommended.low, found.recommended.high) if found.recommended else None
        chart = charts.backtest(found.curve, found.top, measurement.weight, band) if found.lookups[1] else None
        return [Text(about_weight.recommendation(found, measurement.weight)), chart]

    note = "Caught is the share of this month's lookups that fell on last month's top. "
    note += f"The band holds the weights that cannot be told from the best. {BACKTEST_CAVEAT}"
    return _section("backtest", "The backtest", {each.queue: column(each) for each in tests}, note)


def comparison(measurement: Measurement, compared: Sequence[WeightComparison]) -> Section:
    def column(found: WeightComparison) -> list[Block]:
        moves = {"Enters:": found.enters, "Leaves:": found.leaves}
        return [
            Text(f"{about_weight.comparison(found, found.top)} {about_weight.caught(found)}"),
            *(Text(f"{some(labels(measurement, tags), _CHARTED)}.", lead=verb) for verb, tags in moves.items() if tags),
            charts.slope(named(measurement, found.ranks), found.top, found.weights) if found.top <= _CHARTED else None,
        ]

    title = "The weights {} and {} side by side".format(*map(figures.number, compared[0].weights))
    return _section("comparison", title, {each.queue: column(each) for each in compared}, "")


def meaning(measurement: Measurement) -> Section:
    sentence = about_weight.meaning(weights.weight_meaning(measurement), measurement.weight)
    return Section("meaning", "What the weight means", [Text(sentence)])


def fragility(measurement: Measurement, queues: Sequence[str], top: int) -> Section:
    def column(queue: str) -> list[Block]:
        rows = weights.fragility(measurement, queue, top)
        fragile = named(measurement, rows.filter("fragile").select("rank", "tag", "products", "rank_without"))
        return [Text(about_weight.fragile(rows)), Table(fragile, {"rank_without": "rank without it"})]

    return _section("fragility", "Fragile rows", {queue: column(queue) for queue in queues}, "")


def _section(name: str, title: str, columns: Mapping[str, list[Block]], note: str) -> Section:
    headed = [[Text(titles.QUEUE_TITLES[queue], "heading"), *blocks] for queue, blocks in columns.items()]
    return Section(name, title, [Columns(headed), Text(note, "note")])
