"""What the reader makes of a text: stretches of it, each with a role. It knows nothing of verdicts."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Role(StrEnum):
    NAME = "name"
    # What was done to a food, or its form: "dried", "juice".
    TREATMENT = "treatment"
    # What never changes a food: "and", "finely chopped", "contains less than 2% of".
    FILLER = "filler"
    NUMBER = "number"
    # The wording that says what the names near it are: "contains", "may contain", "free from", "serve with".
    DECLARATION = "declaration"
    WARNING = "warning"
    DENIAL = "denial"
    ADVICE = "advice"
    UNREAD = "unread"


class Standing(StrEnum):
    """What a label says of something that it names."""

    INGREDIENT = "ingredient"
    # "Contains: milk", "butter (milk)".
    DECLARED = "declared"
    # "May contain milk".
    TRACE = "trace"
    # "Free from milk, eggs and nuts".
    ABSENT = "absent"
    # "Serve with milk" says nothing of what is in the product.
    ASIDE = "aside"


class Fit(StrEnum):
    """How a name was found."""

    EXACT = "exact"
    INFLECTED = "inflected"
    # It is a name only in a language that the text does not seem to be in.
    BORROWED = "borrowed"
    # It is a part of a compound.
    PART = "part"


class Stretch(NamedTuple):
    # The places of its first character in the text, and of the one after its last.
    start: int
    end: int
    role: Role
    # In lower case, without accents or punctuation.
    words: str
    # The entries that a name stands for. There are several if it is ambiguous or if names overlap, as in "whole milk
    # powder". There is none for one of our everyday names that the taxonomy has no entry for.
    ingredients: tuple[str, ...] = ()
    # The entries of a treatment. A name has some if it is a treatment too, as "oil" is.
    treatments: tuple[str, ...] = ()
    standing: Standing = Standing.INGREDIENT
    fit: Fit = Fit.EXACT
    # Where a name is ours and not the taxonomy's, the lists in `language/names/` that have it.
    everyday: tuple[str, ...] = ()
    # For an allergen that is declared in brackets, the ingredients that are named before the brackets.
    owners: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Reading:
    # In the order of the text. They never overlap, and every word is in one, or in one for each of its parts.
    stretches: tuple[Stretch, ...]
    # How many of the words that could be names were read, and how many were not.
    words_read: int
    words_unread: int
    # The start and the end of each phrase that is declared, and of which nothing is read: "Contains: mlik".
    declared_unread: tuple[tuple[int, int], ...]
    ends_in_brackets: bool

    @property
    def names(self) -> list[Stretch]:
        return [stretch for stretch in self.stretches if stretch.role == Role.NAME]

    @property
    def mostly_unread(self) -> bool:
        return self.words_unread > self.words_read
