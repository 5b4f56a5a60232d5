"""How a tag that names nothing was read, or what kept it from being read."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple


class TermKind(Enum):
    """What some words of a tag turn out to be."""

    NAME = auto()
    TREATMENT = auto()
    # Both at once, as "oil" is: a name when it stands alone, and a form in "argan oil".
    NAME_OR_FORM = auto()
    # The next six count for nothing. This one parts two ingredients: "and", "contains".
    JOINING = auto()
    # It says nothing of a tomato, but makes a recipe of a sauce: "Italian", "fresh".
    STYLE = auto()
    # The same, and it stands for something if it is alone: "white" may be an egg's.
    COLOUR = auto()
    # It stands for something if it is alone: "other ingredients".
    MIXTURE = auto()
    NUMBER = auto()
    FILLER = auto()
    # These two keep the tag from being read.
    DENIAL = auto()
    UNREAD = auto()


class Term(NamedTuple):
    """Some neighbouring words of a tag."""

    words: str
    kind: TermKind
    # The entries of a name, and those of a treatment.
    names: tuple[str, ...] = ()
    treatments: tuple[str, ...] = ()
    is_trace: bool = False


class Obstacle(Enum):
    """Why a tag stays a gap. Each value is a sentence, in which {} stands for the words in the way."""

    UNREAD = "We do not know {}."
    DENIAL = "It denies something, and a denial is left to a person."
    NUMBER = "The number {} may be an additive's."
    TWO_NAMES = "Nothing joins {}, so the whole may be more than its parts."
    DISH = "{} may be a recipe of its own."
    NO_FOOD = "It does not say what food {} is."
    BREAKS_OFF = "It breaks off after {}, so the food may be missing."
    MIXED = "It has both ingredients and a warning."
    SHARED = "It is a name of several entries."
    RULE = "A rule on {} warns against it, and is not yet placed."
    LANGUAGE = "We do not read words of its language."


@dataclass(frozen=True)
class WordReading:
    terms: tuple[Term, ...] = ()
    # The ingredients and treatments that it counts as; or, with `traces`, those that it warns of.
    parts: tuple[str, ...] = ()
    traces: bool = False
    obstacle: Obstacle | None = None
    in_the_way: tuple[str, ...] = ()

    @property
    def is_read(self) -> bool:
        return self.obstacle is None
