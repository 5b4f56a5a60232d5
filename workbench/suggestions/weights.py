"""What each sign counts for, and the confidence that follows. `benchmarks/suggestions.py --fit` prints the values."""

import numpy as np

from workbench.suggestions.names import Floats

# Signs overlap, so a negative weight mostly corrects for counting the same likeness twice.
WEIGHTS = {
    "same_letters": -4.8,  # a name has nearly the same runs of three letters
    "letters_inside": 3.7,  # a name's runs are all in the text
    "letters_covered": 2.5,  # the text's runs are in a name
    "spelling": 3.8,  # few edits from a name
    "spelling_in_language": -1.5,  # the same, in the tag's language
    "same_name": 2.3,  # a name in any language, letter for letter
    "one_edit": 3.8,  # one edit from a name in the tag's language
    "words_inside": 1.3,  # all words of a name in the tag's language are in the text
    "meaning_inside": -0.9,  # the same in any language, after translation
    "same_meaning": 3.5,  # the translated text and a name have the same words
    "best_meaning": 1.7,  # the same, compared with the best of all entries
    "words_in_entry": 4.2,  # the text's words are somewhere among the entry's names
    "words_in_one_name": -5.3,  # they are in a single name
    "name_accounted_for": 1.2,  # the share of a name that the translated text explains
    "first_word": 0.5,  # the text starts with a name, as Romance languages put the noun
    "untranslated": 2.9,  # the entry is alike, and has no name yet in the tag's language
    "children_alike": 5.5,  # its children resemble the text more than it does
    "parent_alike": 3.2,  # its parent resembles the text
    "children": 0.3,  # how many children it has
    "names": -0.2,  # how many names it has, each a chance of an accidental match
    "additive": 1.4,  # it is an E-number
    "base": -6.5,  # against the chance that no candidate is right
}


def confidences(signs: dict[str, Floats]) -> Floats:
    """The candidates share one whole with "none of these", whose odds are 1."""
    odds = np.exp(np.sum([weight * signs[sign] for sign, weight in WEIGHTS.items()], axis=0))
    return np.asarray(odds / (1 + odds.sum()))
