"""Verdicts for ingredients under conditions, and how descendants inherit them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from workbench import notices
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


def warn_of_unknown(rules: Iterable[Rule], taxonomy: Taxonomy) -> None:
    unknown = [
        f"{rule.origin}: {rule.ingredient} is not in the taxonomy, so its rule scores nothing."
        for rule in rules
        if find_ingredient(rule.ingredient, taxonomy) is None
    ]
    notices.warn_some(unknown, "rules are about ingredients that the taxonomy lacks")


class RuleBook:
    def __init__(self, rules: Iterable[Rule], taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._rules: dict[str, dict[str, list[Rule]]] = {}
        for rule in rules:
            own = self._rules.setdefault(rule.condition, defaultdict(list))
            if ingredient := find_ingredient(rule.ingredient, taxonomy):
                # A later decision replaces an earlier one.
                kept = [other for other in own[ingredient] if not (rule.decided and other.decided)]
                own[ingredient] = [*kept, replace(rule, ingredient=ingredient)]
        self.conditions = tuple(sorted(self._rules))

    def ruling(self, ingredient: str, condition: str) -> Rule | None:
        """The rule that gives an ingredient its verdict."""
        rules = self._rules.get(condition, {})
        covering: list[Rule] = []
        for holder in sorted(({ingredient} | self._taxonomy.ancestors(ingredient)) & rules.keys()):
            own = [rule for rule in rules[holder] if rule.scope == "family" or holder == ingredient]
            covering += [rule for rule in own if rule.decided] or own
        overridden = {above for rule in covering for above in self._taxonomy.ancestors(rule.ingredient)}
        standing = [rule for rule in covering if rule.ingredient not in overridden]
        return max(standing, key=lambda rule: VERDICTS.index(rule.verdict), default=None)

    def verdicts(self, ingredient: str | None) -> dict[str, Rule]:
        rulings = {condition: self.ruling(ingredient, condition) for condition in self.conditions} if ingredient else {}
        return {condition: rule for condition, rule in rulings.items() if rule}

    def scored(self, condition: str | None) -> set[str]:
        """The ingredients with a verdict for a condition, or for any."""
        books = self._rules.values() if condition is None else [self._rules.get(condition, {})]
        rules = [rule for book in books for own in book.values() for rule in own]
        families = {rule.ingredient for rule in rules if rule.scope == "family"}
        entries = self._taxonomy.entries if families else ()
        inherited = {key for key in entries if not families.isdisjoint(self._taxonomy.ancestors(key))}
        return inherited | {rule.ingredient for rule in rules}
