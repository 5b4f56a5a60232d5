"""Verdicts for ingredients under conditions, and how descendants inherit them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from workbench.errors import UsageError, WorkbenchError
from workbench.files import cells, tables, text
from workbench.knowledge.caution import CAUTION, VERDICTS, Verdict
from workbench.knowledge.when import for_products, when_tag
from workbench.language.tags import plain
from workbench.notices import some, warn

SCOPES = ("family", "self")
COLUMNS = (
    "condition",
    "ingredient",
    "verdict",
    "scope",
    "source",
    "decided",
    "reason",
    "portion",
    "over",
    "inherited",
    "when",
)
# What the rules files gave an ingredient, and what they gave its members. None is no verdict.
Over = tuple[str | None, str | None]
_NO_RULE = "none"
# A cell that has one of the first kind may use commas inside a name, as in "Mango, dried; mango leather".
_BETWEEN_SYNONYMS = (re.compile(r"[;|\n]"), re.compile(","))
_LAYOUT = tables.Layout(
    {name: [name] for name in COLUMNS}
    | {"synonyms": ["synonyms", "synonym", "aliases", "other names", "also known as"]},
    required=("condition", "ingredient", "verdict"),
    exact=("condition", "ingredient", "verdict", "scope", "when"),
    hint="A rules table has the columns condition, ingredient and verdict, "
    "and may have scope, source, reason, portion, when and synonyms.",
)


@dataclass(frozen=True)
class Rule:
    condition: str
    ingredient: str
    verdict: Verdict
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
    # For a curator's verdict, the rules that it replaced when it was given. The first formats do not say.
    over: Over | None = None
    # An export has moved a family's verdict down to this member, which nobody has judged by itself.
    inherited: bool = False
    # The claim or the category that a product must have.
    when: str = ""
    # The file that it is a row of, and the other names that the row gives. These place nothing by themselves.
    file: str = ""
    synonyms: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.ingredient} is {for_products(self.verdict, self.when)} ({self.scope}), by {self.origin}"

    def is_given_on(self, ingredient: str) -> bool:
        """Whether somebody has judged this very ingredient."""
        return ingredient == self.ingredient and not self.inherited

    @property
    def stated(self) -> str:
        """As in "ok for lactose when en:no-lactose"."""
        return f"{self.verdict} for {for_products(self.condition, self.when)}"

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
    # Reviewers have split over it, so it may not count.
    contested: bool = False


def condition_name(spelled: str) -> str:
    """One spelling for all that look alike: in letter case, in spaces, and in how an accent is encoded."""
    if not spelled.isascii():
        visible = "".join(letter for letter in spelled if unicodedata.category(letter) != "Cf")
        spelled = unicodedata.normalize("NFKC", visible)
    return " ".join(spelled.lower().split())


def condition_letters(name: str) -> str:
    """What is the same for two conditions that differ only in accents, spaces or punctuation."""
    return plain(name).replace(" ", "")


def most_cautious(rules: Iterable[Rule]) -> Rule | None:
    """The first of them, if several are as cautious."""
    return max(rules, key=lambda rule: CAUTION[rule.verdict], default=None)


def over_as_cell(over: Over) -> str:
    return "/".join(verdict or _NO_RULE for verdict in over)


def verdicts_in_words(by_condition: Mapping[str, str]) -> str:
    return some([f"{verdict} for {condition}" for condition, verdict in by_condition.items()], 8) or "no verdict"


def files(paths: Iterable[str | Path]) -> list[Path]:
    return text.expand(paths, tables.KINDS)


def load(paths: Iterable[str | Path], encoding: str = "utf-8") -> list[Rule]:
    rules = []
    for path in files(paths):
        table = tables.read(path, encoding, _LAYOUT)
        if unread := _unread_columns(table):
            warn(f"{path}: {unread}")
        for line, row in table.rows():
            where = f"{path}, line {line}"
            try:
                rules.append(_rule({column: cells.plain(value) for column, value in row.items()}, path, where))
            except UsageError as error:
                raise WorkbenchError(error.message.after(f"{where}:")) from None
            except cells.CellError as error:
                raise WorkbenchError(error.message.after(f"{where}:")) from None
    return rules


def unread_columns(paths: Iterable[str | Path], encoding: str) -> dict[Path, str]:
    """For each file that has columns which mean nothing to us, a sentence that names them."""
    found = {path: _unread_columns(tables.read(path, encoding, _LAYOUT)) for path in files(paths)}
    return {path: sentence for path, sentence in found.items() if sentence}


def _unread_columns(table: tables.Table) -> str:
    """A misspelt `scope` would otherwise widen every rule to its family, unnoticed."""
    read = table.places.values()
    unread = [title.strip() for place, title in enumerate(table.header) if title.strip() and place not in read]
    if not unread:
        return ""
    return f"these columns are not read: {some(unread, 12)}. {_LAYOUT.hint}"


def _synonyms(cell: str) -> tuple[str, ...]:
    separator = next((each for each in _BETWEEN_SYNONYMS if each.search(cell)), _BETWEEN_SYNONYMS[0])
    # A list may be written as in JSON or Python.
    names = (name.strip(" []'\"") for name in separator.split(cell))
    return tuple(dict.fromkeys(name for name in names if name))


def _rule(row: Mapping[str, str], path: Path, where: str) -> Rule:
    condition, ingredient, verdict = (row[column] for column in _LAYOUT.required)
    scope = row.get("scope", "").lower() or "family"
    if not condition or not ingredient:
        raise cells.CellError("the condition or the ingredient is empty. Fill it in on every row.")
    if verdict.lower() not in VERDICTS:
        raise cells.CellError(f"the verdict is {cells.shown(verdict)}. Expected ok, limit or avoid.")
    if scope not in SCOPES:
        raise cells.CellError(f"the scope is {cells.shown(scope)}. Expected family or self.")
    decided = row.get("decided", "").lower() == "yes"
    return Rule(
        condition_name(condition),
        ingredient,
        Verdict(verdict.lower()),
        scope,
        source=row.get("source", ""),
        decided=decided,
        origin=where,
        file=str(path),
        synonyms=_synonyms(row.get("synonyms", "")),
        when=when_tag(row.get("when", "")),
        reason=row.get("reason", ""),
        portion=row.get("portion", ""),
        over=_over(row.get("over", "")) if decided else None,
        inherited=decided and row.get("inherited", "").lower() == "yes",
    )


def _over(cell: str) -> Over | None:
    if not cell:
        return None
    meanings: dict[str, str | None] = {_NO_RULE: None} | {verdict: verdict for verdict in VERDICTS}
    itself, _, members = cell.lower().partition("/")
    if itself not in meanings or members not in meanings:
        raise cells.CellError(f"the column over holds {cells.shown(cell)}, which no export writes. Export again.")
    return meanings[itself], meanings[members]
