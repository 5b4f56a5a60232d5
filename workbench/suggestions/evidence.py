"""The entries worth considering for a text, and the measured signs for each."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel
from scipy import sparse

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.phrasebook import HEAD_FIRST
from workbench.suggestions.letters import Trigrams
from workbench.suggestions.lexicon import Lexicon, Word, WordMatch
from workbench.suggestions.names import Floats, Names, Numbers
from workbench.suggestions.sightings import Beaten, Sighting, Sightings
from workbench.suggestions.spelling import sound

_MOST_WORDS = 16
_CANDIDATES_PER_SIGN = 15
_VOTERS = 20
# The share of a name from which it is whole in a text: as the text is spelt, and with its translations.
WHOLE_AS_SPELT, WHOLE_AS_MEANT = 0.9, 0.8
_ADDITIVE = re.compile(r"\w+:e\d{3}")


@dataclass(frozen=True)
class Clues:
    names: Names
    language: str | None
    text: str
    words: list[Word]
    # The words as they are spelt, and with their translations.
    spelt: WordMatch
    meant: WordMatch
    # By entry.
    likeness: Floats
    candidates: Numbers
    # Each has a value for each candidate; `model.SIGNS` says what they are.
    signs: dict[str, Floats]
    # The names in the text, and those that lie in a longer name of something else.
    hits: list[Sighting]
    beaten: list[Beaten]

    def is_named(self, entry: int) -> bool:
        return any(hit.ingredient == self.names.ids[entry] for hit in self.hits)

    def closest_row(self, entry: int) -> int:
        """The name of an entry that is the fewest edits from the text."""
        if entry not in self._closest_rows:
            self._closest_rows[entry] = self._best_row(
                entry, lambda row: OSA.normalized_similarity(self.text, self.names.texts[row])
            )
        return self._closest_rows[entry]

    def likeliest_row(self, entry: int) -> int:
        """The name of an entry whose words are most like the text's, translations included."""
        return self._best_row(entry, lambda row: self.meant.likeness[row])

    def whole_row(self, entry: int, match: WordMatch, least: float) -> int | None:
        """Of an entry's names that are whole in the text, the one that covers most of it."""
        whole = [row for row in self.names.rows(entry) if match.found[row] >= least]
        return max(whole, key=lambda row: match.covers[row] * self._familiarity(row), default=None)

    def _best_row(self, entry: int, fit: Callable[[int], float]) -> int:
        return max(self.names.rows(entry), key=lambda row: fit(row) * self._familiarity(row))

    def _familiarity(self, row: int) -> float:
        """Among names that fit about equally, quote one that the curator can read."""
        language = self.names.languages[row]
        if language == self.language:
            return 1.0
        return 0.99 if language == "en" else 0.94

    @cached_property
    def _closest_rows(self) -> dict[int, int]:
        return {}


class Examiner:
    def __init__(self, taxonomy: Taxonomy, sightings: Sightings) -> None:
        self._taxonomy, self._sightings = taxonomy, sightings
        self.names = names = Names(taxonomy)
        self._trigrams = Trigrams(names.sounds)
        self._lexicon = Lexicon(names)
        links = [(parent, key) for key in names.ids for parent in taxonomy.entries[key].parents]
        parents = np.array([names.number[parent] for parent, _ in links], dtype=np.intp)
        children = np.array([names.number[child] for _, child in links], dtype=np.intp)
        size = len(names.ids)
        self._children = sparse.csr_array((np.ones(len(links)), (parents, children)), shape=(size, size))
        self._parents = self._children.T.tocsr()
        self._traits: dict[str, Floats] = {
            "children": np.log1p(np.diff(self._children.indptr)),
            "names": np.log(names.ends - names.starts),
            "additive": np.array([bool(_ADDITIVE.match(key)) for key in names.ids], dtype=float),
            "base": np.ones(len(names.ids)),
        }

    def examine(self, language: str | None, text: str) -> Clues:
        """Needs a plain text of at least one word, and a taxonomy of at least one entry."""
        best, own = self.names.best, self.names.in_language(language)
        found, covers = self._trigrams.compare(sound(text))
        words = self._lexicon.read(language or "en", text)[:_MOST_WORDS]
        spelt, meant = self._lexicon.compare(words)

        letters, meaning = best(np.sqrt(found * covers)), best(meant.likeness)
        likeness = (letters + meaning) / 2
        ballots = _ballots(likeness)
        votes = np.sqrt(self._children @ ballots)
        # High powers make a sign count only when it is nearly complete.
        signs = {
            "same_letters": letters**4,
            "letters_inside": best(found * found * found * np.sqrt(covers)),
            "words_inside": best(np.square(np.square(spelt.found)) * np.sqrt(spelt.covers) * own),
            "meaning_inside": best(np.square(np.square(meant.found)) * np.sqrt(meant.covers)),
            "same_meaning": meaning**6,
            "children_alike": votes * (1 - likeness),
            "parent_alike": self._parents @ ballots,
        }
        hits, beaten = self._sightings.found(language or "en", text)
        named = np.array([self.names.number[hit.ingredient] for hit in hits], np.intp)
        candidates = np.unique(
            np.concatenate([named, *(_top(values, _CANDIDATES_PER_SIGN) for values in signs.values())])
        )
        signs |= self._traits | {
            "letters_covered": best(covers),
            "best_meaning": (meaning / max(meaning.max(), 1e-9)) ** 4,
            "untranslated": meaning * (1 - best(own.astype(np.float32))),
        }
        signs = {sign: values[candidates] for sign, values in signs.items()}
        if len(candidates):
            signs |= self._close_look(text, candidates, own.astype(np.float32), meant)
            signs |= self._by_names(language, text, candidates, hits)
        return Clues(self.names, language, text, words, spelt, meant, likeness, candidates, signs, hits, beaten)

    def _by_names(
        self, language: str | None, text: str, candidates: Numbers, hits: list[Sighting]
    ) -> dict[str, Floats]:
        """How each candidate stands to the whole names that the text holds."""
        signs: dict[str, list[float]] = defaultdict(list)
        for entry in candidates.tolist():
            key = self.names.ids[entry]
            ancestors = self._taxonomy.ancestors(key)
            own = [hit for hit in hits if hit.ingredient == key]
            above = [hit for hit in hits if hit.ingredient in ancestors]
            below = [hit for hit in hits if key in self._taxonomy.ancestors(hit.ingredient)]
            is_first = any(hit.start == 0 for hit in own)
            # One letter may follow, as the plural's does in a compound.
            is_last = any(hit.end >= len(text) - 1 for hit in own)
            signs["named"].append(_share_of(text, own))
            signs["under_named"].append(_share_of(text, above))
            signs["over_named"].append(_share_of(text, below))
            signs["named_as_head"].append(is_first if language in HEAD_FIRST else is_last)
            signs["named_as_modifier"].append(is_last if language in HEAD_FIRST else is_first)
            signs["depth"].append(math.log1p(len(ancestors)))
            signs["length"].append(math.log1p(text.count(" ")))
        return {sign: np.array(values, dtype=float) for sign, values in signs.items()}

    def _close_look(self, text: str, candidates: Numbers, own: Floats, meant: WordMatch) -> dict[str, Floats]:
        """The signs that are too dear to measure for every entry."""
        # The rows of all the candidates, one after another, and where each candidate's begin among them.
        sizes = self.names.ends[candidates] - self.names.starts[candidates]
        starts = np.cumsum(sizes) - sizes
        rows = np.repeat(self.names.starts[candidates] - starts, sizes) + np.arange(sizes.sum())

        def best(by_row: Floats) -> Floats:
            return np.maximum.reduceat(by_row, starts, axis=-1)

        texts = [self.names.texts[row] for row in rows.tolist()]
        sounds = [self.names.sounds[row] for row in rows.tolist()]
        [spelling] = process.cdist([sound(text)], sounds, scorer=Indel.normalized_similarity)
        [edits] = process.cdist([text], texts, scorer=OSA.distance, score_cutoff=1)
        return {
            "spelling": best(spelling),
            "spelling_in_language": best(spelling * own[rows]),
            "same_name": best((edits == 0).astype(float)),
            "one_edit": best((edits <= 1) * own[rows]),
            "words_in_entry": meant.shares @ best(meant.holds[:, rows]),
            "words_in_one_name": best(meant.covers[rows]),
            "name_accounted_for": best(meant.found[rows]),
            "first_word": best(meant.holds[0, rows] * meant.found[rows] ** 2),
        }


def _share_of(text: str, hits: list[Sighting]) -> float:
    letters = {place for hit in hits for place in range(hit.start, hit.end)}
    return len(letters) / len(text)


def _ballots(likeness: Floats) -> Floats:
    """One vote shared among the most similar entries: a new word tends to go where they are."""
    voters = _top(likeness, _VOTERS)
    ballots = np.zeros(len(likeness))
    ballots[voters] = likeness[voters] ** 6
    return ballots / max(float(ballots.sum()), 1e-12)


def _top(values: Floats, count: int) -> Numbers:
    positive = np.flatnonzero(values > 0)
    return positive[np.argsort(-values[positive], kind="stable")[:count]]
