"""The kinds of thing that a curator can decide, and the record of one in the log. None has a field for a count."""

from dataclasses import dataclass
from datetime import date
from typing import ClassVar, get_args

from workbench.errors import UsageError
from workbench.knowledge.rules import SCOPES, VERDICTS
from workbench.notices import some


@dataclass(frozen=True, slots=True)
class Alias:
    action: ClassVar[str] = "alias"
    # The word, then the spelling variants that the decision also covers.
    tags: tuple[str, ...]
    ingredient: str
    # For the app alone, as a misspelling is: it is not offered to Open Food Facts.
    local: bool = False

    def __str__(self) -> str:
        return f"{', '.join(self.tags)}: another name for {self.ingredient}{' (local)' * self.local}"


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
    # The members that it leaves out, with their descendants.
    excepted: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.verdict not in VERDICTS or self.scope not in SCOPES:
            raise UsageError("A verdict is ok, limit or avoid, and its scope is family or self.")
        if self.excepted and self.scope != "family":
            raise UsageError("Only a family verdict has members to leave out. Drop the exceptions, or the scope self.")

    def __str__(self) -> str:
        but = f", except {some(self.excepted)}" if self.excepted else ""
        return f"{self.ingredient}: {self.verdict} for {self.condition} ({self.scope}{but})"


@dataclass(frozen=True, slots=True)
class Undo:
    action: ClassVar[str] = "undo"
    undoes: str

    def __str__(self) -> str:
        return f"undo {self.undoes}"


@dataclass(frozen=True, slots=True)
class Approval:
    action: ClassVar[str] = "approve"
    proposal: str

    def __str__(self) -> str:
        return f"approve {self.proposal}"


@dataclass(frozen=True, slots=True)
class Rejection:
    action: ClassVar[str] = "reject"
    proposal: str

    def __str__(self) -> str:
        return f"reject {self.proposal}"


# What says what a word is; what is about another line; and all of them.
Naming = Alias | Addition | Ignoring
Control = Undo | Approval | Rejection
Act = Naming | Deferral | Verdict | Control
KINDS: dict[str, type[Act]] = {kind.action: kind for kind in get_args(Act)}


@dataclass(frozen=True, slots=True)
class Record:
    """One line of the log."""

    act: Act
    id: str = ""
    # When it was saved, in UTC.
    at: str = ""
    curator: str = ""
    source: str = ""
    note: str = ""
    # One more than the highest step in the log when it was saved. A line of format 1 has 0.
    step: int = 0
    # The decisions that stood on its subjects then.
    saw: tuple[str, ...] = ()
    # For a verdict, what the files' own rules then gave the ingredient and its members; "" is no verdict.
    over: tuple[str, ...] = ()
    # For a proposal, the reviewers.
    proposed_to: tuple[str, ...] = ()
    # The lines that were saved together share a name, and know their number.
    batch: str = ""
    size: int = 0

    @property
    def order(self) -> tuple[int, str, str]:
        """Each comes after all that it saw, whatever the clocks said and however the lines were merged."""
        return self.step, self.at, self.id


def target(act: Control) -> str:
    return act.undoes if isinstance(act, Undo) else act.proposal


def same_person(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


def ids_used(act: Act) -> tuple[str, ...]:
    """The ingredients that it cannot do without."""
    return act.parents if isinstance(act, Addition) else (act.ingredient,) if isinstance(act, (Alias, Verdict)) else ()
