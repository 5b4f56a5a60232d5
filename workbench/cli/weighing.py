"""Commands about the weight: its map and its backtest."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import click
import polars as pl

import workbench
from workbench.analysis import rounding
from workbench.analysis.defaults import BACKTEST_CAVEAT
from workbench.analysis.names import named
from workbench.cli import terminal
from workbench.cli.options import command, queue_option, top_option
from workbench.cli.terminal import Parts, Result
from workbench.measurement.naming import TAG_QUEUES
from workbench.measurement.value import Measurement
from workbench.settings import Settings, checked_weight
from workbench.wording import about_weight, shares
from workbench.wording.tables import changes_table

_queue_option = queue_option(*TAG_QUEUES, default="unnamed")


@command("weight")
@_queue_option
@top_option
@click.option("--tag", multiple=True, metavar="TAG", help="Say at which weights it is in the top. Repeatable.")
@click.option("--against", type=float, metavar="N", help="Compare with a second weight.")
@click.option("--check", is_flag=True, help="Exit 1 if the weight is outside the backtest's range.")
def weight(settings: Settings, queue: str, top: int, tag: Sequence[str], against: float | None, check: bool) -> Result:
    """Show every weight at which the top of a queue changes."""
    if against is not None:
        against = checked_weight(against)
    measurement = workbench.measure(settings=settings, shelf=True)
    found = workbench.weight_map(measurement, queue, top)
    meaning, rows = workbench.weight_meaning(measurement), workbench.fragility(measurement, queue, top)
    spans = {each: found.spans(each) for each in tag}
    document: dict[str, Any] = {
        name: getattr(found, name) for name in ("queue", "top", "stable_from", "stable_to", "changes")
    }
    document |= {"meaning": meaning, "fragile": rows.filter("fragile")["tag"].to_list()}
    document["tags"] = {each: [asdict(span) for span in own] for each, own in spans.items()}
    changes = changes_table(measurement, found.changes)
    # With every digit, since a rounded weight could lie on the wrong side of its change.
    changes = changes.with_columns(above=pl.Series(list(map(rounding.shown, changes["above"])), dtype=pl.String))
    parts: Parts = [
        about_weight.stable(found),
        about_weight.meaning(meaning, measurement.weight),
        ("Where the top changes", changes),
        about_weight.fragile(rows),
        ("Fragile rows", named(measurement, rows.filter("fragile").drop("fragile"))),
        *(about_weight.spans(each, top, own) for each, own in spans.items()),
    ]
    if against is not None:
        other = workbench.compare_weights(measurement, measurement.weight, against, queue, top)
        document["against"] = vars(other)
        parts += [
            about_weight.comparison(other, top),
            shares.sentences(about_weight.caught(other), shares.HITS),
            ("Ranks at the two weights", named(measurement, other.ranks)),
        ]
    table = found.changes.select(pl.lit(queue).alias("queue"), pl.all())
    if not check:
        return Result(document, table, parts, measurement)
    tested = _backtest(measurement, queue, top)
    document |= {name: tested.document[name] for name in ("recommended", "inside", "finding", "note")}
    result = Result(document, table, [*parts, document["finding"], document["note"]], measurement)
    if document["inside"] is False:
        terminal.show(result, settings.format)
        raise workbench.WorkbenchError(document["finding"])
    return result


@command("backtest")
@_queue_option
@top_option
def backtest(settings: Settings, queue: str, top: int) -> Result:
    """Rank with last month's lookups, and judge each weight by this month's."""
    return _backtest(workbench.measure(settings=settings), queue, top)


def _backtest(measurement: Measurement, queue: str, top: int) -> Result:
    found = workbench.backtest(measurement, queue, top)
    finding = about_weight.recommendation(found, measurement.weight, measurement.scans)
    note = shares.sentences(BACKTEST_CAVEAT, about_weight.open_end([found]))
    document = vars(found) | {"recommended": None, "inside": None, "finding": finding, "note": note}
    if found.recommended:
        document |= {"recommended": asdict(found.recommended), "inside": measurement.weight in found.recommended}
    curve = pl.DataFrame({"weights": about_weight.intervals(found.curve), "caught": found.curve["caught"]})
    parts: Parts = [finding]
    if found.hits:
        parts += [(f"What last month's top {top} would have caught", curve), about_weight.base(found), shares.HITS]
    table = found.curve.select(pl.lit(queue).alias("queue"), pl.all())
    return Result(document, table, [*parts, note], measurement)
