"""The trend that a history shows, as a section."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from workbench import figures
from workbench.measurement.value import Measurement
from workbench.report import charts
from workbench.report.blocks import Columns, DataTable, Folded, Points, Section, Text
from workbench.report.history import HistoryRow, Percents

_TITLE = "The trend"
_CONDITIONS_SHOWN = 6
_LEFT_OUT = "A dash is a figure that rests on fewer than ten products, or one that an older report did not keep."


@dataclass(frozen=True)
class _Followed:
    """One figure, through all the reports."""

    name: str
    values: Sequence[int | None]
    shown: Callable[[float], str] = figures.number
    # Only looked-up products, and so many others, are answered. Gaps are counted over the whole catalog.
    moves_with_lookups: bool = False

    def at(self, place: int) -> str:
        value = self.values[place]
        return "–" if value is None else self.shown(value)


def section(measurement: Measurement, rows: Sequence[HistoryRow]) -> Section:
    if len(rows) == 1:
        said = f"This is the first report, of {_when(rows[0])}. Later ones add to it."
        return Section("history", _TITLE, [Text(said)])
    conditions = [measurement.condition] if measurement.condition else _newest_conditions(rows)
    answered = {name: _of_percents(rows, name, "answered", "Lookups answered") for name in conditions}
    gaps = _gaps(rows, measurement.condition)
    followed = [
        *answered.values(),
        *(_of_percents(rows, name, "ok", "Lookups answered ok") for name in conditions),
        *(_of_percents(rows, name, "checked", "Oks that a person has checked") for name in conditions),
        *(_of_percents(rows, name, "doubted", "Oks that the label stopped") for name in conditions),
        _Followed("Answers in doubt, for all conditions", [row.doubts for row in rows], moves_with_lookups=True),
        *gaps,
        _Followed("Decisions made", [row.decisions for row in rows]),
    ]
    followed = [each for each in followed if any(value is not None for value in each.values)]
    dates = [_when(row) for row in rows]
    drawn = [
        charts.trend("lookups answered", dates, {name: each.values for name, each in answered.items()}, _percent),
        charts.trend("open gaps", dates, {each.name: each.values for each in gaps}, figures.number),
    ]
    return Section(
        "history",
        _TITLE,
        [
            Columns([[_compared(rows, followed), Text(_LEFT_OUT, "note")], [Points(_remarks(rows, followed))]]),
            Columns([[each] for each in drawn if each]),
            Folded(f"All {figures.counted(len(rows), 'report')}", [_every_report(rows, gaps)]),
        ],
    )


def _when(row: HistoryRow) -> str:
    return row.date or row.period


def _percent(value: float) -> str:
    return f"{value:g}%"


def _newest_conditions(rows: Sequence[HistoryRow]) -> list[str]:
    return list(dict.fromkeys(name for row in reversed(rows) for name in row.percents))[:_CONDITIONS_SHOWN]


def _of_percents(rows: Sequence[HistoryRow], condition: str, figure: str, name: str) -> _Followed:
    values = [getattr(row.percents.get(condition, Percents()), figure) for row in rows]
    return _Followed(f"{name}, for {condition}", values, _percent, moves_with_lookups=True)


def _gaps(rows: Sequence[HistoryRow], condition: str | None) -> list[_Followed]:
    words = _Followed("Words we cannot name", [row.unnamed for row in rows])
    if condition:
        unscored = [row.unscored_for.get(condition) for row in rows]
        return [words, _Followed(f"Ingredients with no verdict for {condition}", unscored)]
    return [words, _Followed("Ingredients with no verdict at all", [row.unscored for row in rows])]


def _compared(rows: Sequence[HistoryRow], followed: Sequence[_Followed]) -> DataTable:
    places = {"first": 0, "previous": -2, "now": -1} if len(rows) > 2 else {"first": 0, "now": -1}
    columns = {name: [each.at(place) for each in followed] for name, place in places.items()}
    titles = {name: f"{name}, {_when(rows[place])}" for name, place in places.items()}
    frame = pl.DataFrame({"figure": [each.name for each in followed], **columns})
    return DataTable(frame, titles, to_the_right=list(columns))


def _remarks(rows: Sequence[HistoryRow], followed: Sequence[_Followed]) -> list[str]:
    """What else moved the figures, besides the curators' work."""
    first, previous, now = rows[0], rows[-2], rows[-1]
    moved = [each for each in followed if each.moves_with_lookups and each.values[-2] != each.values[-1]]
    said = []
    if previous.lookups == 0 or now.lookups == 0:
        said.append("This report or the previous one had no lookups, so their answers cannot be compared.")
    elif moved and (previous.state, previous.method) == (now.state, now.method):
        said.append(
            "Nothing was decided since the previous report, and the rules, the taxonomy and the catalog's tags are "
            "the same. The answers and the doubts moved only because other products were looked up."
        )
    else:
        said.append("The answers and the doubts move with what people looked up, as well as with what we know.")
    if now.deferred > previous.deferred:
        deferred = figures.counted(now.deferred - previous.deferred, "more row")
        said.append(f"Deferring {deferred} has shortened the queues, though those gaps are still open.")
    for earlier in {_when(first): first, _when(previous): previous}.values():
        if earlier.method != now.method:
            said.append(
                f"The report of {_when(earlier)} counted in another way ({earlier.method}) than this one "
                f"({now.method}), which moves every figure."
            )
    if first.date is None and now.hidden:
        said.append(
            f"The first report also counted deferred and implied gaps. Today there are {now.hidden:,} of those."
        )
    return said


def _every_report(rows: Sequence[HistoryRow], gaps: Sequence[_Followed]) -> DataTable:
    words, ingredients = gaps
    frame = pl.DataFrame(
        {
            "report": [_when(row) for row in rows],
            "window": [row.month for row in rows],
            "lookups": pl.Series([row.lookups for row in rows], dtype=pl.Int64),
            "words": pl.Series(words.values, dtype=pl.Int64),
            "ingredients": pl.Series(ingredients.values, dtype=pl.Int64),
            "decisions": [row.decisions for row in rows],
        }
    )
    return DataTable(frame, {"window": "two months to", "lookups": "lookups, about"})
