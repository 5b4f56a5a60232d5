"""A curator's decision, and its line in the log."""

import json
import secrets
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, date, datetime
from typing import Any

from workbench import limits
from workbench.errors import UsageError
from workbench.files import text
from workbench.knowledge.rules import SCOPES, VERDICTS, condition_name

FORMAT = 1
# What each action cannot do without.
_NEEDS = {
    "alias": ("tags", "ingredient"),
    "add": ("tags", "parents"),
    "ignore": ("tags",),
    "defer": ("tags", "until"),
    "verdict": ("ingredient", "verdict", "condition", "scope"),
    "undo": ("undoes",),
}


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Make one with `alias`, `add`, `ignore`, `defer` or `give_verdict`. It has no field for a count."""

    id: str = field(default_factory=new_id)
    # When it was saved, in UTC. Decisions apply in this order, so that the order of merged lines does not matter.
    at: str = ""
    curator: str = ""
    action: str
    # The word, then the spelling variants that the decision also covers.
    tags: tuple[str, ...] = ()
    ingredient: str = ""
    parents: tuple[str, ...] = ()
    until: str = ""
    condition: str = ""
    verdict: str = ""
    scope: str = ""
    source: str = ""
    note: str = ""
    undoes: str = ""

    def __post_init__(self) -> None:
        if self.action not in _NEEDS:
            raise UsageError(f"{self.action!r} is not a decision. Expected one of {', '.join(_NEEDS)}.")
        for item in fields(self):
            value = getattr(self, item.name)
            listed = item.name in ("tags", "parents")
            texts: Any = value if listed and isinstance(value, tuple) else [None if listed else value]
            if not all(isinstance(each, str) and len(each) <= limits.TAG_LENGTH for each in texts):
                raise UsageError(f"A decision's {item.name} must be text of at most {limits.TAG_LENGTH:,} characters.")
            if any(map(text.has_bad_byte, texts)):
                raise UsageError(f"A decision's {item.name} holds a byte that is not valid text. Type it again.")
            if item.name in _NEEDS[self.action] and not (texts and all(texts)):
                raise UsageError(f"The decision '{self.action}' needs its {item.name}.")
        if self.action == "verdict" and (self.verdict not in VERDICTS or self.scope not in SCOPES):
            raise UsageError("A verdict is ok, limit or avoid, and its scope is family or self.")
        if self.until and not _is_date(self.until):
            raise UsageError(f"The date must be written YYYY-MM-DD, but is {self.until!r}.")

    @classmethod
    def alias(cls, tag: str, ingredient: str, *, variants: tuple[str, ...] = (), note: str = "") -> "Decision":
        """`tag` is another name for `ingredient`."""
        return cls(action="alias", tags=(tag, *variants), ingredient=ingredient, note=note)

    @classmethod
    def add(cls, tag: str, *parents: str, variants: tuple[str, ...] = (), note: str = "") -> "Decision":
        """`tag` is a new ingredient under `parents`."""
        return cls(action="add", tags=(tag, *variants), parents=parents, note=note)

    @classmethod
    def ignore(cls, tag: str, *, variants: tuple[str, ...] = (), note: str = "") -> "Decision":
        """`tag` is not an ingredient."""
        return cls(action="ignore", tags=(tag, *variants), note=note)

    @classmethod
    def defer(cls, tag: str, until: date | str, *, variants: tuple[str, ...] = (), note: str = "") -> "Decision":
        """Hide a queue row until a date. It is still a gap."""
        return cls(action="defer", tags=(tag, *variants), until=str(until), note=note)

    @classmethod
    def give_verdict(
        cls, ingredient: str, verdict: str, condition: str, *, scope: str = "family", source: str = "", note: str = ""
    ) -> "Decision":
        return cls(
            action="verdict",
            ingredient=ingredient,
            verdict=verdict.strip().lower(),
            condition=condition_name(condition),
            scope=scope.strip().lower(),
            source=source,
            note=note,
        )

    def __str__(self) -> str:
        tags = ", ".join(self.tags)
        return {
            "alias": f"{tags}: another name for {self.ingredient}",
            "add": f"{tags}: a new ingredient under {' and '.join(self.parents)}",
            "ignore": f"{tags}: not an ingredient",
            "defer": f"{tags}: deferred until {self.until}",
            "verdict": f"{self.ingredient}: {self.verdict} for {self.condition} ({self.scope})",
            "undo": f"undo {self.undoes}",
        }[self.action]


class NewerFormat(Exception):
    """A line that a later workbench wrote."""


def to_line(decision: Decision) -> str:
    return json.dumps(
        {"format": FORMAT} | {key: value for key, value in asdict(decision).items() if value}, ensure_ascii=False
    )


def from_line(line: str) -> Decision:
    """Raises ValueError for a damaged line."""
    try:
        values: dict[str, Any] = json.loads(line)
        if (version := values.pop("format")) > FORMAT:
            raise NewerFormat(version)
        known = {item.name for item in fields(Decision)} & values.keys()
        given: dict[str, Any] = {
            name: tuple(values[name]) if isinstance(values[name], list) else values[name] for name in known
        }
        given |= {name: text.mended(given[name]) for name in known & {"curator", "source", "note"}}
        at = datetime.fromisoformat(values["at"])
        given |= {"id": values["id"], "at": stamp(at if at.tzinfo else at.replace(tzinfo=UTC))}
        return Decision(**given)
    except (AttributeError, LookupError, TypeError, RecursionError, OverflowError) as error:
        raise ValueError(error) from None


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _is_date(value: str) -> bool:
    try:
        return date.fromisoformat(value).isoformat() == value
    except ValueError:
        return False
