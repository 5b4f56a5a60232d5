"""Verdicts for ingredients under conditions, and how descendants inherit them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.files import cells, tables, text
from workbench.notices import some

# In order of caution.
VERDICTS = ("ok", "limit", "avoid")
# No verdict blocks an answer, so it is more cautious than ok, and less so than a warning.
CAUTION: dict[str | None, int] = {"ok": 0, None: 1, "limit": 2, "avoid": 3}
CAUTIOUS = ("limit", "avoid")
SCOPES = ("family", "self")
COLUMNS = ("condition", "ingredient", "verdict", "scope", "source", "decided")
_LAYOUT = tables.Layout(
    {name: [name] for name in COLUMNS},
    required=COLUMNS[:3],
    hint="A rules table has the columns condition, ingredient and verdict, and may have scope and source.",
)


@dataclass(frozen=True)
class Rule:
    condition: str
    ingredient: str
    verdict: str
    scope: str = "family"
    source: str = ""
    # A curator's verdict takes the place of the files' own rule on the same ingredient.
    decided: bool = False
    origin: str = ""
    # The ingredient as its file has it, once it has been placed.
    spelled: str = ""
    # Text for the app to show, such as "fructans" and "up to 10 nuts". It is never computed with.
    reason: str = ""
    portion: str = ""

    def __str__(self) -> str:
        return f"{self.ingredient} is {self.verdict} ({self.scope}), by {self.origin}"

    def covers(self, ingredient: str) -> bool:
        """For itself or one of its descendants."""
        return self.scope == "family" or ingredient == self.ingredient


@dataclass(frozen=True)
class Given(Rule):
    """A verdict of the log."""

    decision: str = ""
    # The members that it leaves out, with their descendants.
    excepted: frozenset[str] = frozenset()
    # The earlier decisions that it replaces, which still hold for the members that it leaves out.
    replaces: frozenset[str] = frozenset()
    # What the files' own rules gave the ingredient and its members when it was decided. Format 1 does not say.
    over: tuple[str | None, ...] | None = None


def condition_name(spelled: str) -> str:
    return " ".join(spelled.lower().split())


def verdicts_in_words(by_condition: Mapping[str, str]) -> str:
    return some([f"{verdict} for {condition}" for condition, verdict in by_condition.items()], 8) or "no verdict"


def load(paths: Iterable[str | Path], encoding: str = "utf-8") -> list[Rule]:
    rules = []
    for path in text.expand(paths, tables.KINDS):
        for line, row in tables.read(path, encoding, _LAYOUT).rows():
            where = f"{path}, line {line}"
            try:
                rules.append(_rule({column: cells.plain(value) for column, value in row.items()}, where))
            except cells.CellError as error:
                raise WorkbenchError(f"{where}: {error}") from None
    return rules


def _rule(row: Mapping[str, str], where: str) -> Rule:
    condition, ingredient, verdict = (cells.decoded(row[column]) for column in COLUMNS[:3])
    scope = cells.decoded(row.get("scope", "")).lower() or "family"
    if not condition or not ingredient:
        raise cells.CellError("the condition or the ingredient is empty. Fill it in on every row.")
    if verdict.lower() not in VERDICTS:
        raise cells.CellError(f"the verdict is {cells.shown(verdict)}. Expected ok, limit or avoid.")
    if scope not in SCOPES:
        raise cells.CellError(f"the scope is {cells.shown(scope)}. Expected family or self.")
    source, decided = text.mended(row.get("source", "")), row.get("decided", "").lower() == "yes"
    return Rule(condition_name(condition), ingredient, verdict.lower(), scope, source, decided, where)
