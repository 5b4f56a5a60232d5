"""Which languages have every word of a tag. It takes a hundredth of the time of a reading, and most tags fail it."""

import re
from functools import cache

from workbench.language import phrasebook
from workbench.reader.cutting import plain_words
from workbench.reader.index import NO_LANGUAGE, OUR_BITS, OUR_LANGUAGES, Languages, stem_of
from workbench.reader.known_words.terms import Known

# In letters. A longer tag is a label that nobody could parse.
LONGEST_TAG = 200
# In these a long word may be made of known parts, as "Zwiebelpulver" is.
COMPOUNDING = ("de", "nl", "sv")
SHORTEST_COMPOUND = 6
_WORDING = ("advice", "contains", "label", "text", "traces", "filler")
_NOTATION = re.compile(r"\{[\w.]+\}|\.\.\d+|[#^$>]")


def languages_knowing(text: str, own: str, known: Known) -> list[str]:
    """For plain words, and the language that their tag claims."""
    languages = OUR_LANGUAGES
    for word in text.split():
        languages &= _users_of(word, known) | _as_a_compound(word, own)
    return [language for language, bit in OUR_BITS.items() if languages & bit]


def _users_of(word: str, known: Known) -> Languages:
    stem = stem_of(word)
    if word[0].isdigit() or stem in known.decided_stems:
        return OUR_LANGUAGES
    return known.reader.index.stem_users.get(stem, NO_LANGUAGE) & OUR_LANGUAGES | wording_users().get(stem, NO_LANGUAGE)


def _as_a_compound(word: str, language: str) -> Languages:
    return OUR_BITS[language] if language in COMPOUNDING and len(word) >= SHORTEST_COMPOUND else NO_LANGUAGE


@cache
def wording_users() -> dict[str, Languages]:
    """The stem of each word of the lists of label wording, with the languages that have it."""
    users: dict[str, Languages] = {}
    for language, bit in OUR_BITS.items():
        for key, entries in phrasebook.lists(language).items():
            if key.startswith(_WORDING):
                forms = [
                    form
                    for entry in entries
                    for form in phrasebook.forms_of(_NOTATION.sub(" ", entry).replace("*", ""))
                ]
                for word in plain_words(" ".join(forms)).split():
                    users[stem_of(word)] = users.get(stem_of(word), NO_LANGUAGE) | bit
    return users
