"""Verdicts for ingredients under conditions, and how descendants inherit them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.files import cells, tables, text
from workbench.knowledge.taxonomy import Taxonomy
from workbench.tags import split_tag, tag_form

# In order of caution.
VERDICTS = ("ok", "limit", "avoid")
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


def condition_name(spelled: str) -> str:
    return " ".join(spelled.lower().split())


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


def find_ingredient(spelled: str, taxonomy: Taxonomy) -> str | None:
    """The entry that a person means by an id or a name, in English unless it has a prefix."""
    if spelled in taxonomy.entries:
        return spelled
    language, name = split_tag(spelled.lower())
    return taxonomy.identify(spelled) or taxonomy.identify(tag_form(language or "en", name))
