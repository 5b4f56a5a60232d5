"""The weight meeting's sections. Each states its finding in a sentence above its chart."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from html import escape

import polars as pl

from workbench.analysis import weights, wording
from workbench.analysis.backtest import backtest as run_backtest
from workbench.analysis.defaults import BACKTEST_CAVEAT
from workbench.analysis.tables import labels, named
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.report import charts, markup
from workbench.report.markup import Section, tag
from workbench.report.queue_sections import banners
from workbench.settings import LIVE_SCAN_WEIGHT

# More lines than this cannot be told apart.
_CHARTED = 10
_CHANGES_LISTED = 200
# The finding and a chart both need each.
_backtest = lru_cache(maxsize=2)(run_backtest)
_weight_map = lru_cache(maxsize=2)(weights.weight_map)


def finding(measurement: Measurement, queues: Sequence[str], top: int) -> Section:
    headline = wording.recommendation(_backtest(measurement, queues[0], top), measurement.weight)
    lines = [tag("h1", headline)]
    for queue in queues:
        advice = wording.recommendation(_backtest(measurement, queue, top), measurement.weight)
        stable = wording.stable(_weight_map(measurement, queue, top))
        said = "The finding above is for this queue." if queue == queues[0] else advice
        lines.append(f"<p>{tag('b', wording.QUEUE_TITLES[queue] + '.')} {escape(f'{said} {stable}')}</p>")
    return Section("finding", "".join(lines) + banners(measurement))


def weight_map(measurement: Measurement, queues: Sequence[str], top: int) -> Section:
    def block(queue: str) -> str:
        found, charted = _weight_map(measurement, queue, top), min(top, _CHARTED)
        lines = measurement.standings(queue).contenders(charted)
        names = labels(measurement, lines.rows["tag"])
        chart = charts.ranks(lines, charted, names, found.weight, (found.stable_from, found.stable_to))
        nearest = found.changes.sort((pl.col("weight") - found.weight).abs()).head(_CHANGES_LISTED).sort("weight")
        listed = f"{nearest.height:,} of " if nearest.height < found.changes.height else ""
        changes = markup.folded(
            f"{listed}{wording.counted(found.changes.height, 'change')} of the top {top}", markup.table(nearest)
        )
        return tag("p", wording.stable(found)) + chart + changes

    note = f"The band is where the top {top} stays the same set. Orange rows rise with the weight, and blue rows fall."
    return _section("map", "Rank against weight", queues, block, note)


def backtest(measurement: Measurement, queues: Sequence[str], top: int) -> Section:
    def block(queue: str) -> str:
        found = _backtest(measurement, queue, top)
        band = (found.recommended.low, found.recommended.high) if found.recommended else None
        chart = charts.backtest(found.curve, measurement.weight, band) if found.lookups[1] else ""
        return tag("p", wording.recommendation(found, measurement.weight)) + chart

    note = f"Caught is the share of this month's live that falls on last month's top {top}."
    band = "The band is the recommended range: the weights that cannot be told from the best."
    return _section("backtest", "The backtest", queues, block, f"{note} {band} {BACKTEST_CAVEAT}")


def comparison(measurement: Measurement, queues: Sequence[str], top: int, against: float | None) -> Section:
    weight = measurement.weight
    other = against if against is not None else weight / 10 if weight == LIVE_SCAN_WEIGHT else LIVE_SCAN_WEIGHT

    def block(queue: str) -> str:
        found = weights.compare_weights(measurement, weight, other, queue, top)
        moves = [
            f"{verb}: {some(labels(measurement, tags), 8)}."
            for verb, tags in (("In", found.enters), ("Out", found.leaves))
            if tags
        ]
        return (
            tag("p", wording.comparison(found, top))
            + charts.slope(named(measurement, found.ranks), top, found.weights)
            + tag("p", " ".join(moves), "note")
        )

    return _section("comparison", "Two weights side by side", queues, block, "")


def meaning(measurement: Measurement) -> Section:
    return Section(
        "meaning",
        tag("h2", "What the weight means")
        + tag("p", wording.meaning(weights.weight_meaning(measurement), measurement.weight)),
    )


def fragility(measurement: Measurement, queues: Sequence[str], top: int) -> Section:
    def block(queue: str) -> str:
        rows = weights.fragility(measurement, queue, top)
        fragile = named(measurement, rows.filter("fragile").select("rank", "tag", "products", "rank_without"))
        return tag("p", wording.fragile(rows)) + (
            markup.table(fragile, {"rank": "#", "name": "", "rank_without": "rank without it"})
            if fragile.height
            else ""
        )

    return _section("fragility", "Fragile rows", queues, block, "")


def _section(name: str, title: str, queues: Sequence[str], block: Callable[[str], str], note: str) -> Section:
    blocks = markup.pair(tag("h3", wording.QUEUE_TITLES[queue]) + block(queue) for queue in queues)
    return Section(name, tag("h2", title) + blocks + tag("p", note, "note"))
