"""A filled-in sheet as rows of cells: which columns are read, and which rows have an action."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from workbench import notices
from workbench.errors import WorkbenchError
from workbench.files import cells, tables
from workbench.knowledge.caution import VERDICTS
from workbench.knowledge.rules import condition_letters, condition_name
from workbench.log import line_format

# The cells that a curator fills in, beside `action`.
FILLED_IN = (
    *("target", "verdict", "condition", "when", "scope", "except", "cover", "reason", "portion"),
    *("answer", "remove", "incomplete", "traces", "local", "until", "source", "note", "new_condition"),
)
# Those that a written sheet may have filled in already.
PREFILLED = ("condition", "scope", "except", "local")
# What a written sheet shows beside them. Only `queue` and `seen` are read back.
SHOWN = (
    "name",
    "queue",
    "score",
    "products",
    "now",
    "label",
    "stored",
    "reading",
    "suggestions",
    "warnings",
    "seen",
    "scans",
)
# These can have a column for each condition, as in "verdict: coeliac".
_PER_CONDITION = re.compile(r"(verdict|reason|portion)(?:\s*:\s*|\s+for\s+|[\s_]+)(.+)", re.IGNORECASE)
_LAYOUT = tables.Layout(
    {"tag": ["tag", "barcode"]} | {name: [name] for name in ("action", "barcode", "queue", "seen", *FILLED_IN)},
    required=("tag", "action"),
    exact=("tag", "when", "target", "condition", "except", "remove"),
    exact_if="action",
    hint="A sheet needs the columns tag and action. Start from one that the workbench has written.",
)


@dataclass(frozen=True)
class Row:
    line: int
    cells: Mapping[str, str]
    # By condition, the cells of its own columns: `verdict`, `reason` and `portion`. None is empty.
    by_condition: Mapping[str, Mapping[str, str]]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


@dataclass(frozen=True)
class Sheet:
    name: str
    # When its file was last saved, as the log writes times.
    saved_at: str
    # The rows that have an action, and what is wrong with those that cannot be read.
    rows: Sequence[Row]
    misshapen: Sequence[str]
    without_action: int
    # The lines among those on which something else is filled in.
    forgotten: Sequence[int]


def verdict_column(condition: str) -> str:
    return f"verdict: {condition}"


def meant_condition(spelled: str, known: Sequence[str]) -> str:
    """In a spreadsheet, "Low FODMAP" is the condition low-fodmap, and no new one."""
    name = condition_name(spelled)
    alike = [each for each in known if condition_letters(each) == condition_letters(name)]
    if name not in known and len(alike) == 1 and condition_letters(name):
        return alike[0]
    return name


def read(path: Path, encoding: str, conditions: Sequence[str]) -> Sheet:
    """A column that is named for one of `conditions` holds verdicts for it."""
    table = tables.read(path, encoding, _LAYOUT)
    others = {
        f"#{place}": place
        for place, title in enumerate(table.header)
        if place not in table.places.values() and tables.normal(title) not in SHOWN
    }
    titles = {column: table.header[place] for column, place in others.items()}
    own_columns = _condition_columns(path, titles, conditions)

    rows: list[Row] = []
    misshapen: list[str] = []
    without_action: list[Row] = []
    for line, found in replace(table, places={**table.places, **others}).rows(misshapen.append):
        plain = {column: cells.plain(cell) for column, cell in found.items()}
        by_condition: dict[str, dict[str, str]] = {}
        for column, (part, condition) in own_columns.items():
            if plain[column]:
                by_condition.setdefault(condition, {})[part] = plain[column]
        row = Row(line, plain, by_condition)
        if row["action"]:
            rows.append(row)
        else:
            without_action.append(row)
    _check_no_verdicts_are_lost(path, rows, {key: title for key, title in titles.items() if key not in own_columns})

    return Sheet(
        path.name,
        saved_at=line_format.stamp(datetime.fromtimestamp(path.stat().st_mtime, UTC)),
        rows=rows,
        misshapen=[f"{each}. Put quotes around a value that holds the separator." for each in misshapen],
        without_action=len(without_action),
        forgotten=[row.line for row in without_action if _is_filled_in(row)],
    )


def _condition_columns(path: Path, titles: Mapping[str, str], conditions: Sequence[str]) -> dict[str, tuple[str, str]]:
    """For each such column, whether it holds verdicts, reasons or portions, and for which condition."""
    found: dict[str, tuple[str, str]] = {}
    for column, title in titles.items():
        prefixed = _PER_CONDITION.fullmatch(title.strip())
        if meant_condition(title, conditions) in conditions:
            meaning = "verdict", meant_condition(title, conditions)
        elif prefixed and (":" in title or meant_condition(prefixed[2], conditions) in conditions):
            meaning = prefixed[1].lower(), meant_condition(prefixed[2], conditions)
        else:
            continue
        if meaning in found.values():
            raise WorkbenchError(f"{path} has two columns for the {meaning[0]} for {meaning[1]}. Remove one.")
        found[column] = meaning
    return found


def _check_no_verdicts_are_lost(path: Path, rows: Sequence[Row], unread: Mapping[str, str]) -> None:
    """Where conditions have columns of their own, one whose title is misspelt must not be passed over."""
    by_columns = [row for row in rows if row["action"].lower() == "verdict" and not row["verdict"]]
    for column, title in unread.items():
        filled = {row[column].lower() for row in by_columns if row[column]}
        if filled and filled <= set(VERDICTS):
            raise WorkbenchError(
                f"In {path.name}, the column {title!r} holds verdicts, but no condition has that name. "
                f"Correct it, or call it {verdict_column(title.strip())!r} to start a new condition."
            )


def _is_filled_in(row: Row) -> bool:
    deliberate = (name for name in FILLED_IN if name not in (*PREFILLED, "source", "note"))
    return bool(row.by_condition) or any(row[name] for name in deliberate)


def warn_of_forgotten_rows(sheet: Sheet) -> None:
    if sheet.forgotten:
        lines = notices.some([str(line) for line in sheet.forgotten], 20)
        notices.warn(f"{sheet.name}: filled in, but skipped for want of an action: line {lines}.")
