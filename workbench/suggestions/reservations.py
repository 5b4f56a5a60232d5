"""Why an entry may not be what a text means, though it looks like it; and how sure a likeness may ever be."""

from typing import NamedTuple

from rapidfuzz.distance import OSA

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials
from workbench.language.stems import is_plural
from workbench.language.tags import ANY_LANGUAGE, plain
from workbench.suggestions import lookalikes
from workbench.suggestions.evidence import WHOLE_AS_MEANT, WHOLE_AS_SPELT, Clues
from workbench.suggestions.reasons import quote
from workbench.suggestions.sightings import Sightings
from workbench.suggestions.spelling import sounded_stem

# What is left of the confidence after a reservation.
_DOUBTFUL, _CONTRADICTED = 0.35, 0.05
# The most that a guess may have, and a likeness that leaves something unexplained, which could be an allergen.
_GUESS, _UNEXPLAINED, _NO_LIMIT = 0.45, 0.74, 1.0
_ADDS_FOOD = 0.35
# A short unknown word is as likely another thing as a slip: "okara" is soya pulp, not okra.
_SHORT_WORD = 6
_MOST_SLIPS = 2
# The share of a food's name from which a text is taken to name it.
_NAMED = 0.55


class Reservation(NamedTuple):
    clause: str
    # What is left of the confidence, and the most that may be.
    share: float = _DOUBTFUL
    most: float = _NO_LIMIT

    def lowered(self, confidence: float) -> float:
        return min(confidence * self.share, self.most)


class Sceptic:
    def __init__(self, taxonomy: Taxonomy, sightings: Sightings, evidence: Clues) -> None:
        self._taxonomy = taxonomy
        self._sightings = sightings
        self._names = evidence.names
        self._evidence = evidence
        self._denied = denials.denied(evidence.text)

    def reservation(self, entry: int, is_synonym: bool) -> Reservation | None:
        if self._evidence.text == self._names.texts[self._evidence.closest_row(entry)]:
            return None
        return self._denial(entry) or self._lookalike(entry, is_synonym) or self._added_food(entry)

    def ceiling(self, entry: int) -> float:
        """How sure the first suggestion may be."""
        evidence = self._evidence
        row = evidence.closest_row(entry)
        text, name = evidence.text, self._names.texts[row]
        in_own_language = self._names.languages[row] in (evidence.language or "en", ANY_LANGUAGE)
        slips = _slips(text, name)
        if slips is not None and all(is_plural(one, other) or sorted(one) == sorted(other) for one, other in slips):
            # The same word can be another thing in another language: French "raisin" is a grape.
            return _NO_LIMIT if in_own_language else _UNEXPLAINED

        unknown = [word.text for word in evidence.words if not word.known and word.text.isalpha()]
        if len(unknown) == len(evidence.words) and all(len(word) <= _SHORT_WORD for word in unknown):
            return _GUESS
        if slips is None:
            return _GUESS if self._is_loose_translation(entry) else _UNEXPLAINED
        are_typos = all(len(word) > _SHORT_WORD and word in unknown for word, _ in slips)
        return _NO_LIMIT if in_own_language and are_typos else _UNEXPLAINED

    def _is_loose_translation(self, entry: int) -> bool:
        """Whether the likeness rests on a name in another language, and that name is not whole in the text.

        Translations are learnt word by word, so one into a third language is loose even if it is whole.
        """
        evidence = self._evidence
        if evidence.is_named(entry) or evidence.whole_row(entry, evidence.spelt, WHOLE_AS_SPELT) is not None:
            return False
        own = evidence.language or "en"
        whole = evidence.whole_row(entry, evidence.meant, WHOLE_AS_MEANT)
        if whole is not None:
            return self._names.languages[whole] not in (own, "en")
        return self._names.languages[evidence.likeliest_row(entry)] != own

    def _denial(self, entry: int) -> Reservation | None:
        """Only one of the text and the entry says that something is absent."""
        names = self._names
        its_denied = denials.denied(plain(self._taxonomy.label(names.ids[entry])))
        if its_denied and not self._denied:
            return Reservation(f"only the entry rules out {quote(its_denied[0])}")
        if its_denied or not self._denied or denials.denied(names.texts[self._evidence.closest_row(entry)]):
            return None
        absent = {sounded_stem(word) for word in self._denied}
        is_what_is_absent = any(absent.intersection(names.stems[row]) for row in names.rows(entry))
        clause = f"the label rules out {quote(self._denied[0])}"
        return Reservation(clause, _CONTRADICTED if is_what_is_absent else _DOUBTFUL)

    def _lookalike(self, entry: int, is_synonym: bool) -> Reservation | None:
        evidence = self._evidence
        closest = self._names.texts[evidence.closest_row(entry)]
        real_words = {word.text for word in evidence.words if word.known}
        likeliest = self._names.texts[evidence.likeliest_row(entry)]
        for name in dict.fromkeys((closest, likeliest)):
            if clause := lookalikes.warning(evidence.text, name, real_words):
                return Reservation(clause)
        if is_synonym and lookalikes.is_enzyme(evidence.text) and OSA.distance(evidence.text, closest) > 1:
            return Reservation(f"{quote(evidence.text)} may be an enzyme")
        return None

    def _added_food(self, entry: int) -> Reservation | None:
        """Gluten-free flour is not gluten-free oat flour."""
        evidence = self._evidence
        is_respelt = _slips(evidence.text, self._names.texts[evidence.closest_row(entry)]) is not None
        if is_respelt or evidence.is_named(entry):
            return None
        if evidence.whole_row(entry, evidence.spelt, WHOLE_AS_SPELT) is not None:
            return None
        for food in self._sightings.foods_in_name(self._names.ids[entry]):
            if not self._names_food(food):
                # The word may name it in a way that no name shows, so a weak guess keeps its place.
                clause = f"the word does not name {quote(self._taxonomy.label(food))}"
                return Reservation(clause, share=1, most=_ADDS_FOOD)
        return None

    def _names_food(self, food: str) -> bool:
        evidence, names = self._evidence, self._names
        if any(food == hit.ingredient or food in self._taxonomy.ancestors(hit.ingredient) for hit in evidence.hits):
            return True
        rows = names.rows(names.number[food])
        if any(evidence.spelt.found[row] >= _NAMED for row in rows):
            return True
        # Learnt translations take in neighbouring words: "potato" gets the "pomme" of "pomme de terre". So they count
        # only for a food that the text could not have named in its own language.
        if any(names.languages[row] == (evidence.language or "en") for row in rows):
            return False
        return any(evidence.meant.found[row] >= _NAMED for row in rows)


def _slips(text: str, name: str) -> list[tuple[str, str]] | None:
    """The words that differ, if the text is the name but for spaces or a letter or two."""
    if text.replace(" ", "") == name.replace(" ", ""):
        return []
    if text.count(" ") != name.count(" ") or OSA.distance(text, name) > _MOST_SLIPS:
        return None
    return [(one, other) for one, other in zip(text.split(), name.split(), strict=True) if one != other]
