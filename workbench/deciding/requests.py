"""What someone can ask to have done to the log, and who they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from workbench.log.kinds import Choice, Draw, ProductCorrection, Record, same_person
from workbench.settings import Settings


@dataclass(frozen=True)
class Curator:
    name: str
    # With any, what eases waits for one of them.
    reviewers: tuple[str, ...] = ()
    # Every decision but a deferral then waits.
    review_all: bool = False

    @classmethod
    def of(cls, settings: Settings, name: str | None = None) -> "Curator":
        return cls(name or settings.who, settings.reviewers, settings.review == "all")

    def wrote(self, record: Record) -> bool:
        return same_person(record.curator, self.name)

    def reviewers_of(self, proposal: Record) -> tuple[str, ...]:
        """A proposal names its reviewers, for whoever lacks the setting."""
        return self.reviewers or proposal.proposed_to

    def is_reviewer_of(self, proposal: Record) -> bool:
        return any(same_person(name, self.name) for name in self.reviewers_of(proposal))


class Kept(StrEnum):
    """What a verdict can keep of the one that it replaces."""

    REASON = "reason"
    PORTION = "portion"
    SOURCE = "source"
    EXCEPTIONS = "exceptions"
    SCOPE = "scope"


@dataclass(frozen=True)
class Draft:
    """A decision that has not been saved."""

    act: Choice
    source: str = ""
    note: str = ""
    # For a family verdict: leave out its suspects; give the same verdict to members that would stay less cautious.
    except_suspects: bool = False
    cover: bool = False
    # For a product's ingredients: it is the whole correction, and does not add to the one that stands.
    afresh: bool = False
    # The correction that its author began from. What the draft lacks of that one is taken back, and nothing else is.
    began_from: ProductCorrection | None = None
    # For a product's answer: a mark for each concern that its author was shown. If given, any other refuses it.
    concerns_shown: frozenset[str] | None = None
    # The ids of the decisions on its subject that its author had before them. If it is given, any other decision by
    # someone else is a reason to refuse it.
    seen: frozenset[str] | None = None
    # For a verdict: what it takes from the one that it replaces, unless it gives its own.
    keeps: frozenset[Kept] = frozenset(Kept) - {Kept.SCOPE}
    # For a verdict: its condition is meant to be a new one, however like a known one it looks.
    new_condition: bool = False


@dataclass(frozen=True)
class Decide:
    """All or none, as one batch. A draft may build on an earlier one."""

    drafts: Sequence[Draft]
    # Leave out those that change nothing, so that sending the same again is harmless.
    skip_unchanged: bool = False


@dataclass(frozen=True)
class TakeBack:
    # A decision or a batch, by its id. None is this curator's latest.
    key: str | None = None


@dataclass(frozen=True)
class Review:
    # Proposals, or batches of them.
    keys: Sequence[str]
    approve: bool
    note: str = ""


@dataclass(frozen=True)
class SaveDraw:
    draw: Draw


Request = Decide | TakeBack | Review | SaveDraw
