"""A filled-in sheet, read back as one batch of decisions."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workbench import notices
from workbench.deciding import trial
from workbench.deciding.decision import Decision
from workbench.deciding.trial import Outcome, Refusals
from workbench.errors import WorkbenchError
from workbench.files import cells, tables, text
from workbench.files.cells import CellError
from workbench.knowledge.placing import find_ingredient
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.tags import split_tag
from workbench.log.ledger import Ledger
from workbench.settings import Settings

ACTIONS = ("alias", "add", "ignore", "defer", "verdict")
COLUMNS = ("tag", "action", "target", "verdict", "condition", "scope", "except", "until", "source", "note")
# In the column `except`, it stands for all of a family's suspects.
SUSPECTS = "suspects"
_LAYOUT = tables.Layout(
    {name: [name] for name in COLUMNS},
    required=COLUMNS[:2],
    hint="A sheet needs the columns tag and action. `workbench sheet` writes one.",
)
_SEVERAL = re.compile(r"[,;|\n]|\s+(?=[a-z]{2}:)")
Row = Mapping[str, str]


@dataclass(frozen=True)
class Sheet:
    """It is a `Wish`: called with a ledger, it says what would come of applying it."""

    name: str
    # The rows that have an action, and what is wrong with those that cannot be read, by line.
    rows: Mapping[int, Row]
    misshapen: Sequence[str]
    without_action: int

    def __call__(self, ledger: Ledger, settings: Settings) -> Outcome:
        reader = _Reader(ledger.knowledge.taxonomy, settings.condition, _date_orders(self.rows))
        decisions, bad = dict[int, Decision](), dict[int, str]()
        for line, row in self.rows.items():
            try:
                decisions[line] = reader.decision(line, row)
            except (CellError, WorkbenchError) as error:
                bad[line] = str(error)
        try:
            outcome = trial.decisions(ledger, settings, list(decisions.values()), batch=True)
        except Refusals as refusals:
            lines = list(decisions)
            bad |= {lines[place]: reason for place, reason in refusals.reasons.items()}
        if bad or self.misshapen:
            listed = [
                *self.misshapen,
                *(f"Line {line} ({self.rows[line]['tag'][:60]}): {bad[line]}" for line in sorted(bad)),
            ]
            heading = f"Nothing was saved. Mend {self.name}, in which {len(listed):,} of the rows cannot be applied:"
            raise WorkbenchError(heading, *listed)
        return outcome


def read(path: Path, encoding: str) -> Sheet:
    rows: dict[int, Row] = {}
    misshapen: list[str] = []
    idle, forgotten = 0, []
    for line, row in tables.read(path, encoding, _LAYOUT).rows(misshapen.append):
        if row["action"]:
            rows[line] = {name: cells.plain(row.get(name, "")) for name in COLUMNS}
        else:
            idle += 1
            forgotten += [str(line)] if any(row.get(name) for name in ("target", "verdict", "until")) else []
    if forgotten:
        notices.warn(f"{path.name}: filled in, but skipped for want of an action: line {notices.some(forgotten, 20)}.")
    return Sheet(
        path.name, rows, [f"{each}. Put quotes around a value that holds the separator." for each in misshapen], idle
    )


def _date_orders(rows: Mapping[int, Row]) -> set[str]:
    """One date such as 25/03/2030 tells how the whole sheet writes them."""
    orders = {"day first", "month first"}
    for row in (row for row in rows.values() if row["action"].lower() == "defer"):
        with contextlib.suppress(CellError):
            orders &= cells.days(row["until"]).keys()
    return orders


class _Reader:
    def __init__(self, taxonomy: Taxonomy, condition: str | None, date_orders: set[str]) -> None:
        self._taxonomy, self._condition, self._date_orders = taxonomy, condition, date_orders
        # What the rows so far have named, and have said of each subject.
        self._named: dict[str, str] = {}
        self._said: dict[tuple[str, str, bool], tuple[int, str]] = {}

    def decision(self, line: int, row: Row) -> Decision:
        made = replace(self._made(row), source=text.mended(row["source"]), note=text.mended(row["note"]))
        subject = made.tags[0] if made.tags else made.ingredient
        first, said = self._said.setdefault((subject, made.condition, made.action == "defer"), (line, str(made)))
        if said != str(made):
            raise CellError(f"line {first} decides the same thing another way. Keep one of the two.")
        if made.action in ("alias", "add"):
            self._named[subject] = made.ingredient or subject
        return made

    def _made(self, row: Row) -> Decision:
        action, tag = row["action"].lower(), _tag(cells.decoded(row["tag"]))
        if action not in ACTIONS:
            raise CellError(f"the action is {cells.shown(row['action'])}. Expected {', '.join(ACTIONS)}, or nothing.")
        if not tag:
            raise CellError("the tag is empty.")
        if action == "verdict":
            return self._verdict(tag, row)
        if action == "defer":
            return Decision.defer(tag, self._date(row["until"]))
        if " " in tag and not split_tag(tag)[0]:
            raise CellError("this is a name, and not a tag. Give it as the queue does, such as en:sea-salt.")
        if action == "ignore":
            return Decision.ignore(tag)
        if row["verdict"]:
            raise CellError(f"a row has one action. Give the verdict in a row of its own, below this {action}.")
        targets = self._entries(row["target"])
        if not targets or (action == "alias" and len(targets) > 1):
            raise CellError(f"'{action}' needs {'one ingredient' if action == 'alias' else 'a parent'} as its target.")
        return Decision.alias(tag, targets[0]) if action == "alias" else Decision.add(tag, *targets)

    def _verdict(self, tag: str, row: Row) -> Decision:
        key, condition = self._entry(tag), cells.decoded(row["condition"]) or self._condition
        if not condition:
            raise CellError("a verdict is for one condition. Fill in the column condition, or add --condition.")
        if row["target"] and self._entry(row["target"]) != key:
            raise CellError("a verdict is given to the row's tag, and its target is something else. Empty the target.")
        verdict, scope = row["verdict"].lower(), row["scope"].lower() or "family"
        suspects = row["except"].lower() == SUSPECTS
        excepted = [] if suspects else self._entries(row["except"])
        return Decision.give_verdict(
            key, verdict, condition, scope=scope, excepted=excepted, except_suspects=suspects and verdict != "avoid"
        )

    def _entries(self, cell: str) -> list[str]:
        if self._entry(cell) in self._taxonomy.entries:
            return [self._entry(cell)]
        return [self._entry(part.strip()) for part in _SEVERAL.split(cell) if part.strip()]

    def _entry(self, spelled: str) -> str:
        spelled = _tag(cells.decoded(spelled))
        own = spelled if spelled in self._taxonomy.entries else self._named.get(spelled)
        return own or find_ingredient(spelled, self._taxonomy) or spelled

    def _date(self, cell: str) -> str:
        readings = cells.days(cell)
        days = {day for order, day in readings.items() if order in self._date_orders} or set(readings.values())
        if len(days) > 1:
            raise CellError(f"the date {cell} is ambiguous: the day or the month could come first. Write YYYY-MM-DD.")
        return days.pop().isoformat()


def _tag(cell: str) -> str:
    """A real tag can hold capitals, but its prefix never does: those were put there by a hand or a spreadsheet."""
    return cell.lower() if split_tag(cell.lower())[0] and not split_tag(cell)[0] else cell
