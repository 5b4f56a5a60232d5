"""The kinds of thing that a curator can decide, and the record of one in the log. None has a field for a count."""

from dataclasses import dataclass
from datetime import date
from typing import ClassVar, assert_never, get_args

from workbench.errors import UsageError
from workbench.knowledge.caution import ANSWERS, VERDICTS
from workbench.knowledge.products import Concern, product_key
from workbench.knowledge.rules import SCOPES
from workbench.knowledge.when import for_products
from workbench.notices import some

NO_CONCERN = "nothing"


@dataclass(frozen=True, slots=True)
class Alias:
    action: ClassVar[str] = "alias"
    # The word, then the spelling variants that the decision also covers.
    tags: tuple[str, ...]
    ingredient: str
    # For the app alone, as a misspelling is: it is not offered to Open Food Facts.
    local: bool = False

    def __str__(self) -> str:
        return _marked_if_local(f"{', '.join(self.tags)}: another name for {self.ingredient}", self.local)


@dataclass(frozen=True, slots=True)
class Addition:
    action: ClassVar[str] = "add"
    tags: tuple[str, ...]
    parents: tuple[str, ...]
    local: bool = False

    @property
    def ingredient(self) -> str:
        """The new entry has the word's own tag for its id."""
        return self.tags[0]

    def __str__(self) -> str:
        said = f"{', '.join(self.tags)}: a new ingredient under {' and '.join(self.parents)}"
        return _marked_if_local(said, self.local)


@dataclass(frozen=True, slots=True)
class Ignoring:
    action: ClassVar[str] = "ignore"
    tags: tuple[str, ...]

    def __str__(self) -> str:
        return f"{', '.join(self.tags)}: not an ingredient"


@dataclass(frozen=True, slots=True)
class Filling(Ignoring):
    """The word is no ingredient, and it counts for nothing inside other words either, as "finely" does."""

    action: ClassVar[str] = "filler"

    def __str__(self) -> str:
        return f"{', '.join(self.tags)}: filler, which never changes a food"


@dataclass(frozen=True, slots=True)
class Splitting:
    action: ClassVar[str] = "split"
    tags: tuple[str, ...]
    parts: tuple[str, ...]
    # The word is a warning that the product may contain the parts.
    traces: bool = False

    def __post_init__(self) -> None:
        if not self.traces and len(set(self.parts)) < 2:
            raise UsageError("A split needs two or more ingredients. A word that is one ingredient is an alias.")

    def __str__(self) -> str:
        if self.traces:
            return f"{', '.join(self.tags)}: may contain {' and '.join(self.parts)}"
        return f"{', '.join(self.tags)}: split into {' and '.join(self.parts)}"


@dataclass(frozen=True, slots=True)
class Deferral:
    action: ClassVar[str] = "defer"
    tags: tuple[str, ...]
    until: str

    def __post_init__(self) -> None:
        if not _is_iso_date(self.until):
            raise UsageError(f"The date must be written YYYY-MM-DD, but is {self.until!r}.")

    def __str__(self) -> str:
        return f"{', '.join(self.tags)}: deferred until {self.until}"


@dataclass(frozen=True, slots=True)
class IngredientVerdict:
    action: ClassVar[str] = "verdict"
    ingredient: str
    condition: str
    verdict: str
    scope: str
    # The members that it leaves out, with their descendants.
    excepted: tuple[str, ...] = ()
    reason: str = ""
    portion: str = ""
    # The claim or the category that a product must have.
    when: str = ""

    def __post_init__(self) -> None:
        if self.verdict not in VERDICTS or self.scope not in SCOPES:
            raise UsageError("A verdict is ok, limit or avoid, and its scope is family or self.")
        if self.excepted and self.scope != "family":
            raise UsageError("Only a family verdict has members to leave out. Drop the exceptions, or the scope self.")

    def __str__(self) -> str:
        reach = self.scope
        if self.excepted:
            reach += f", except {some(self.excepted)}"
        said = f"{self.ingredient}: {self.verdict} for {for_products(self.condition, self.when)} ({reach})"
        return said + _advice(self.reason, self.portion)


@dataclass(frozen=True, slots=True)
class TraceVerdict:
    action: ClassVar[str] = "traces"
    condition: str
    verdict: str

    def __post_init__(self) -> None:
        if self.verdict not in VERDICTS:
            raise UsageError(f"A trace verdict is ok, limit or avoid, but is {self.verdict!r}.")

    def __str__(self) -> str:
        return f"traces: {self.verdict} for {self.condition}"


@dataclass(frozen=True, slots=True)
class SettingAside:
    """A row of a rules file is about no ingredient, but a dish or a brand. The word on a label is still a gap."""

    action: ClassVar[str] = "aside"
    # The rule's name, in tag form.
    rule: str
    condition: str
    # What the rule said then. If it grows more cautious, it is no longer set aside.
    verdict: str = ""

    def __post_init__(self) -> None:
        if self.verdict not in ("", *VERDICTS):
            raise UsageError(f"A rule's verdict is ok, limit or avoid, but is {self.verdict!r}.")

    def __str__(self) -> str:
        return f"the rule on {self.rule} for {self.condition}: set aside, as it is about no ingredient"


@dataclass(frozen=True, slots=True)
class ProductCorrection:
    action: ClassVar[str] = "product"
    barcode: str
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    incomplete: bool = False
    # Of the label that was read.
    fingerprint: str = ""
    # The catalog's rows under this barcode then, with or without leading zeros. Each is a product of its own.
    spellings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        both = sorted(set(self.added) & set(self.removed))
        if both:
            raise UsageError(f"{both[0]} cannot be both added and removed. Keep one of the two.")

    def __str__(self) -> str:
        changes = []
        if self.added:
            changes.append(f"also contains {some(self.added)}")
        if self.removed:
            changes.append(f"does not contain {some(self.removed)}")
        if self.incomplete:
            changes.append("its label is incomplete")
        return f"product {self.barcode}: {'; '.join(changes) or 'its ingredients are as stored'}"


@dataclass(frozen=True, slots=True)
class ProductAnswer:
    action: ClassVar[str] = "answer"
    barcode: str
    condition: str
    answer: str
    fingerprint: str = ""
    # The product's answer without this decision, when it was made.
    was: str = ""
    # The product's concerns then, or NO_CONCERN alone. A line of format 3 has neither.
    seen: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()
    reason: str = ""
    portion: str = ""

    def __post_init__(self) -> None:
        if self.answer not in ANSWERS or self.was not in ("", *ANSWERS):
            raise UsageError(f"An answer is ok, limit, avoid or unknown, but is {self.answer!r}.")

    @property
    def concerns(self) -> tuple[Concern, ...] | None:
        """None if the line does not record them. Raises ValueError if one is damaged."""
        if not self.seen:
            return None
        return tuple(Concern.parse(each) for each in self.seen if each != NO_CONCERN)

    def __str__(self) -> str:
        return f"product {self.barcode}: {self.answer} for {self.condition}{_advice(self.reason, self.portion)}"


@dataclass(frozen=True, slots=True)
class Draw:
    """The products that a spot check has picked. It decides nothing, and cannot be taken back."""

    action: ClassVar[str] = "draw"
    condition: str
    # Barcodes. One that was picked twice is here twice.
    picks: tuple[str, ...]

    def __str__(self) -> str:
        return f"a spot check of {len(self.picks):,} picks for {self.condition}"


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


# What says what a word is.
Naming = Alias | Addition | Ignoring | Filling | Splitting
OnProduct = ProductCorrection | ProductAnswer
# All that a curator can decide afresh.
Choice = Naming | Deferral | IngredientVerdict | TraceVerdict | SettingAside | OnProduct
# What is about another line.
Control = Undo | Approval | Rejection
Act = Choice | Control | Draw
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
    # The decisions that stood on its subjects then. For an undo: the line that it undoes, and that line's approvals.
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

    @property
    def is_format_1(self) -> bool:
        return self.step == 0


def target(act: Control) -> str:
    """The id of the line that it is about."""
    match act:
        case Undo():
            return act.undoes
        case Approval() | Rejection():
            return act.proposal
        case _:
            assert_never(act)


def ids_used(act: Act) -> tuple[str, ...]:
    """The ingredients that it cannot do without."""
    match act:
        case Alias() | IngredientVerdict():
            return (act.ingredient,)
        case Addition():
            return act.parents
        case Splitting():
            return act.parts
        case ProductCorrection():
            return act.added
        case Ignoring() | Deferral() | TraceVerdict() | SettingAside() | ProductAnswer():
            return ()
        case Undo() | Approval() | Rejection() | Draw():
            return ()
        case _:
            assert_never(act)


def is_about(act: OnProduct, barcode: str) -> bool:
    """An import may change the leading zeros. But a row that was in the catalog beside its own is another product."""
    if act.barcode == barcode:
        return True
    return product_key(act.barcode) == product_key(barcode) and barcode not in act.spellings


def same_person(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


def _advice(reason: str, portion: str) -> str:
    said = ""
    if reason:
        said += f", reason: {reason}"
    if portion:
        said += f", portion: {portion}"
    return said


def _marked_if_local(said: str, local: bool) -> str:
    if local:
        return f"{said} (local)"
    return said


def _is_iso_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False
