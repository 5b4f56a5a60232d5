"""What people have decided on single products. Each has the fingerprint of the label that they read, and no count."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from workbench.knowledge.caution import Answer

# A concern that has no verdict weighs least, so that a verdict on it is news.
_WEIGHT = {Answer.UNKNOWN: 0, Answer.LIMIT: 1, Answer.AVOID: 2}


@dataclass(frozen=True)
class Concern:
    """Something cautious on a product, for one condition. The log writes one as `trace limit en:wheat`."""

    # Where it is: `ingredient`, `suspect`, `added`, `trace`, `incomplete`, or the kind of a doubt.
    kind: str
    verdict: Answer
    # An ingredient or a tag. It is "" where the concern is about the whole label.
    subject: str = ""

    @classmethod
    def parse(cls, written: str) -> "Concern":
        """Raises ValueError if it is not one."""
        kind, verdict, *subject = written.split(" ", 2)
        if verdict not in _WEIGHT:
            raise ValueError(written)
        return cls(kind, Answer(verdict), *subject)

    def covers(self, other: "Concern") -> bool:
        """Whether someone who saw this has nothing to learn from the other."""
        is_the_same_thing = (self.kind, self.subject) == (other.kind, other.subject)
        return is_the_same_thing and _WEIGHT[self.verdict] >= _WEIGHT[other.verdict]

    def __str__(self) -> str:
        return f"{self.kind} {self.verdict} {self.subject}".rstrip()


@dataclass(frozen=True)
class CatalogRow:
    """The row on which a decision was made."""

    barcode: str
    # All the rows that the catalog then had under this barcode, with or without leading zeros. Format 3 has none.
    spellings: tuple[str, ...] = ()
    # The decision's step in the log.
    step: int = 0


@dataclass(frozen=True)
class Correction:
    """The product's ingredients are wrong, for every condition."""

    # The decision's id, and the words in which to cite it.
    decision: str
    origin: str
    row: CatalogRow
    fingerprint: str
    # Ingredients that are missing, and stored tags that are not on the product.
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    incomplete: bool = False


@dataclass(frozen=True)
class GivenAnswer:
    """A person has read the label, and gives its answer for one condition."""

    decision: str
    origin: str
    row: CatalogRow
    fingerprint: str
    condition: str
    answer: Answer
    # What the product's answer was without it, when it was given.
    over: Answer
    # The product's concerns then. None for a line of format 3, which did not record them.
    seen: tuple[Concern, ...] | None
    source: str = ""
    # Text for the app to show.
    reason: str = ""
    portion: str = ""


Decided = TypeVar("Decided", Correction, GivenAnswer)


def product_key(barcode: str) -> str:
    """It is the same for every spelling that differs only in leading zeros."""
    return barcode.lstrip("0") or "0"


def about_the_row(barcode: str, decided: Sequence[Decided]) -> list[Decided]:
    """Of the decisions on all spellings of a barcode, those that hold for one row.

    A decision on 0123 still finds its product after an import has stripped the zero. But where the catalog has both
    0123 and 123, they are two products, and each keeps its own.
    """
    own = [each for each in decided if each.row.barcode == barcode]
    # A decision that was made while the catalog had this row too is about the other product.
    respelled = [each for each in decided if each.row.barcode != barcode and barcode not in each.row.spellings]
    if not own:
        return respelled
    # An import can also put the zero back. What was decided in between is then newer than the row's own.
    newest_own = max(each.row.step for each in own)
    return own + [each for each in respelled if each.row.spellings and each.row.step > newest_own]
