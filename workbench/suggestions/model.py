"""From the signs for each candidate to a confidence. `weights.json` holds the only fitted values."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from workbench.suggestions.names import Floats

WEIGHTS = Path(__file__).with_name("weights.json")
SIGNS = (
    "same_letters",  # a name has nearly the same runs of three letters
    "letters_inside",  # a name's runs are all in the text
    "letters_covered",  # the text's runs are in a name
    "spelling",  # few edits from a name
    "spelling_in_language",  # the same, in the tag's language
    "same_name",  # a name in any language, letter for letter
    "one_edit",  # one edit from a name in the tag's language
    "words_inside",  # all words of a name in the tag's language are in the text
    "meaning_inside",  # the same in any language, after translation
    "same_meaning",  # the translated text and a name have the same words
    "best_meaning",  # the same, compared with the best of all entries
    "words_in_entry",  # the text's words are somewhere among the entry's names
    "words_in_one_name",  # they are in a single name
    "name_accounted_for",  # the share of a name that the translated text explains
    "first_word",  # the text starts with a name, as Romance languages put the noun
    "untranslated",  # the entry is alike, and has no name yet in the tag's language
    "children_alike",  # its children resemble the text more than it does
    "parent_alike",  # its parent resembles the text
    "children",  # how many children it has
    "names",  # how many names it has, each a chance of an accidental match
    "additive",  # it is an E-number
    "named",  # the share of the text that is one of its names
    "under_named",  # the same for its ancestors' names
    "over_named",  # the same for its descendants' names
    "named_as_head",  # its name is where the language puts the thing itself
    "named_as_modifier",  # its name is at the other end
    "depth",  # how many ancestors it has
    "length",  # how many words the text has
    "base",  # against the chance that no candidate is right
)


def log_odds(signs: Floats, weights: Mapping[str, Floats]) -> tuple[Floats, Floats]:
    """A weighted sum, and a few hidden units for the signs that count only together. Those units come second."""
    hidden = np.tanh(signs @ weights["into_hidden"])
    return signs @ weights["direct"] + hidden @ weights["from_hidden"], hidden


def confidences(signs: Mapping[str, Floats]) -> Floats:
    """The candidates share one whole with "none of these", whose odds are 1."""
    logarithms, _ = log_odds(np.column_stack([signs[sign] for sign in SIGNS]), _weights())
    odds = np.exp(logarithms)
    return np.asarray(odds / (1 + odds.sum()))


@cache
def _weights() -> dict[str, Floats]:
    fitted = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return {name: np.array(values) for name, values in fitted["weights"].items()}
