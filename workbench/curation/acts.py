"""The kinds of thing that a curator can decide, and the record of one in the log. None has a field for a count."""

from dataclasses import dataclass
from datetime import date
from typing import ClassVar

from workbench.errors import UsageError
from workbench.knowledge.rules import SCOPES, VERDICTS


@dataclass(frozen=True, slots=True)
class Alias:
    action: ClassVar[str] = "alias"
    # The word, then the spelling variants that the decision also covers.
    tags: tuple[str, ...]
    ingredient: str

    def __str__(self) -> str:
        return f"{', '.join(self.tags)}: another name for {self.ingredient}"


@dataclass(frozen=True, slots=True)
class Addition:
    action: ClassVar[str] = "add"
    tags: tuple[str, ...]
    parents: tuple[str, ...]

    def __str__(self) -> str:
        return f"{', '.join(self.tags)}: a new ingredient under {' and '.join(self.parents)}"


@dataclass(frozen=True, slots=True)
class Ignoring:
    action: ClassVar[str] = "ignore"
    tags: tuple[str, ...]

    def __str__(self) -> str:
        return f"{', '.join(self.tags)}: not an ingredient"


@dataclass(frozen=True, slots=True)
class Deferral:
    action: ClassVar[str] = "defer"
    tags: tuple[str, ...]
    until: str

    def __post_init__(self) -> None:
        try:
            if date.fromisoformat(self.until).isoformat() != self.until:
                raise ValueError
        except ValueError:
            raise UsageError(f"The date must be written YYYY-MM-DD, but is {self.until!r}.") from None

    def __str__(self) -> str:
        return f"{', '.join(self.tags)}: deferred until {self.until}"


@dataclass(frozen=True, slots=True)
class Verdict:
    action: ClassVar[str] = "verdict"
    ingredient: str
    condition: str
    verdict: str
    scope: str

    def __post_init__(self) -> None:
        if self.verdict not in VERDICTS or self.scope not in SCOPES:
            raise UsageError("A verdict is ok, limit or avoid, and its scope is family or self.")

    def __str__(self) -> str:
        return f"{self.ingredient}: {self.verdict} for {self.condition} ({self.scope})"


@dataclass(frozen=True, slots=True)
class Undo:
    action: ClassVar[str] = "undo"
    undoes: str

    def __str__(self) -> str:
        return f"undo {self.undoes}"


Act = Alias | Addition | Ignoring | Deferral | Verdict | Undo
KINDS: dict[str, type[Act]] = {kind.action: kind for kind in (Alias, Addition, Ignoring, Deferral, Verdict, Undo)}


@dataclass(frozen=True, slots=True)
class Record:
    """One line of the log."""

    id: str
    # When it was saved, in UTC.
    at: str
    curator: str
    act: Act
    source: str = ""
    note: str = ""

    @property
    def order(self) -> tuple[str, str]:
        """Records apply in this order, so that the order of merged lines does not matter."""
        return self.at, self.id


def ids_used(act: Act) -> tuple[str, ...]:
    """The ingredients that it cannot do without."""
    return act.parents if isinstance(act, Addition) else (act.ingredient,) if isinstance(act, (Alias, Verdict)) else ()
