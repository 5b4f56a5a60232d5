"""The trend that a history shows, as a section."""

from collections.abc import Sequence

import polars as pl

from workbench import figures
from workbench.measurement.value import Measurement
from workbench.report import charts
from workbench.report.blocks import Columns, Folded, Section, Table, Text
from workbench.report.history import Row
from workbench.wording import about_coverage, shares

CONDITIONS_SHOWN = 6
_FORMAT_1 = (
    "Reports that are named by a week or a month kept no date. Their gaps also held the deferred ones and, with "
    "--drop-implied, those that are only implied, which no queue shows."
)


def section(measurement: Measurement, rows: Sequence[Row]) -> Section:
    first, last = rows[0], rows[-1]
    if len(rows) == 1:
        return Section(
            "history", "The trend", [Text(f"This is the first report, of {when(last)}. Later ones add to it.")]
        )
    conditions = _shown_conditions(measurement, rows)
    # A row that kept no count for the chosen condition can only be compared on the count for none.
    condition = measurement.condition
    if any(condition not in row.unscored_for for row in rows):
        condition = None
    findings = [Text(_since(first, last, conditions, condition), lead=f"Since the first report, of {when(first)}:")]
    if len(rows) > 2:
        previous = rows[-2]
        findings.append(
            Text(_since(previous, last, conditions, condition), lead=f"Since the last report, of {when(previous)}:")
        )
    dates = [when(row) for row in rows]
    unscored = f"ingredients with no verdict for {condition or 'any condition'}"
    gaps = {
        shares.ROWS["unnamed"]: [row.unnamed for row in rows],
        unscored: [_unscored(row, condition) for row in rows],
    }
    with_answer = {name: [_share_with_answer(row, name) for row in rows] for name in conditions}
    without_gaps = {name: [_share_without_gaps(row, name) for row in rows] for name in conditions}
    drawn = [
        charts.trend("share of each window's lookups with an answer", dates, with_answer, charts.axis_percent),
        charts.trend("share of each window's lookups with no gap left", dates, without_gaps, charts.axis_percent),
        charts.trend("open gaps", dates, gaps, figures.number),
        charts.trend("decisions made", dates, {"in all": [row.decisions for row in rows]}, figures.number),
    ]
    notes = ["A share moves with what people looked up in its window, as well as with what we know."]
    if first.date is None:
        notes.append(_FORMAT_1)
    return Section(
        "history",
        "The trend",
        [
            Columns([[each] for each in findings]),
            Columns([[each] for each in drawn if each]),
            Folded(figures.counted(len(rows), "report"), [_table(rows, condition)]),
            Text(" ".join(notes), "note"),
        ],
    )


def when(row: Row) -> str:
    return row.date or row.period


def _shown_conditions(measurement: Measurement, rows: Sequence[Row]) -> list[str]:
    """The chosen one first, and then the newest."""
    names = list(dict.fromkeys(name for row in reversed(rows) for name in row.answered))
    names.sort(key=lambda name: name != measurement.condition)
    return names[:CONDITIONS_SHOWN]


def _unscored(row: Row, condition: str | None) -> int:
    return row.unscored_for[condition] if condition else row.unscored


def _share_with_answer(row: Row, condition: str) -> float | None:
    if condition not in row.answers or not row.lookups:
        return None
    return about_coverage.with_an_answer(row.answers[condition]) / row.lookups


def _share_without_gaps(row: Row, condition: str) -> float | None:
    return row.answered.get(condition)


def _since(then: Row, now: Row, conditions: Sequence[str], condition: str | None) -> str:
    return shares.sentences(_work(then, now, condition), _shares(then, now, conditions))


def _work(then: Row, now: Row, condition: str | None) -> str:
    before, after = (row.unnamed + _unscored(row, condition) for row in (then, now))
    remark = ""
    if then.date is None and now.hidden:
        after += now.hidden
        remark = f"That is as gaps were counted then: today, {now.hidden:,} of them are in no queue."
    elif now.deferred > then.deferred:
        remark = f"Deferring {figures.counted(now.deferred - then.deferred, 'more row')} is part of that."
    made = now.decisions - then.decisions
    if made > 0:
        decisions = figures.counted(made, "more decision")
    elif made < 0:
        decisions = f"{figures.counted(-made, 'decision')} fewer in the log"
    else:
        decisions = "no more decisions"
    return shares.sentences(f"open gaps {went(f'{before:,}', f'{after:,}')}, with {decisions}.", remark)


def _shares(then: Row, now: Row, conditions: Sequence[str]) -> str:
    if not then.lookups or not now.lookups:
        return "One of the two reports has no lookups, so their shares cannot be compared."
    said = []
    for title, share_of in (("with an answer", _share_with_answer), ("with no gap left", _share_without_gaps)):
        moves = []
        for name in conditions:
            before, after = share_of(then, name), share_of(now, name)
            if before is not None and after is not None:
                moves.append(f"{went(figures.percent(before), figures.percent(after))} for {name}")
        if moves:
            said.append(f"The share {title} {shares.listed(moves)}.")
    if not said:
        return ""
    return shares.sentences(*said, f"These are shares of {_bases(then, now)}.")


def went(before: str, after: str) -> str:
    return f"stayed at {after}" if before == after else f"went from {before} to {after}"


def _bases(then: Row, now: Row) -> str:
    if (then.month, then.lookups) == (now.month, now.lookups):
        return f"the same {figures.counted(now.lookups, 'lookup')} in the two months to {now.month}"
    earlier = f"{figures.counted(then.lookups, 'lookup')} in the two months to {then.month}"
    return f"{earlier}, and now {now.lookups:,} in those to {now.month}"


def _table(rows: Sequence[Row], condition: str | None) -> Table:
    frame = pl.DataFrame(
        [(when(row), row.month, row.lookups, row.unnamed, _unscored(row, condition), row.decisions) for row in rows],
        schema=["report", "window", "lookups", "unnamed", "unscored", "decisions"],
        orient="row",
    )
    return Table(frame, {"window": "two months to", "unnamed": "words", "unscored": "ingredients"})
