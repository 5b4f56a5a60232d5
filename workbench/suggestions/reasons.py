"""Turns the evidence for one entry into a suggestion: synonym or child, why, and any cause for doubt."""

import re
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials, phrasebook
from workbench.language.stems import is_plural
from workbench.language.tags import plain
from workbench.suggestions import lookalikes
from workbench.suggestions.evidence import Evidence
from workbench.suggestions.lexicon import WordMatch
from workbench.suggestions.names import Floats, Names
from workbench.suggestions.spelling import sounded_stem
from workbench.suggestions.suggestion import Suggestion

# What is left of the confidence after a warning.
_DOUBTFUL = 0.35
_CONTRADICTED = 0.05
# How strongly a name must hold a word, and a compound of which it also holds a part.
_HELD = 0.4
_HELD_WHOLE = 0.8
_LONGEST_QUOTE = 50
# A short unknown word is as likely another thing as a slip: "okara" is soya pulp, not okra.
_SHORT, _SHORT_LOOKALIKE = 6, 0.45
_UNEXPLAINED = 0.74


@dataclass(frozen=True)
class _Case:
    reason: str
    synonym: bool = False


class Explainer:
    def __init__(self, taxonomy: Taxonomy, names: Names, evidence: Evidence) -> None:
        self._taxonomy = taxonomy
        self._names = names
        self._evidence = evidence
        self._denied = denials.denied(evidence.text)

    def explain(self, entry: int, confidence: float) -> Suggestion:
        key, closest = self._names.ids[entry], self._closest_row(entry)
        case = (
            self._respelt(closest) or self._by_words(entry) or self._by_family(entry) or self._by_part(entry, closest)
        )
        if doubt := self._denial(entry, closest) or self._lookalike(entry, closest, case):
            warning, share = doubt
            return Suggestion(key, "add", confidence * share, f"{case.reason}, but {warning}")
        return Suggestion(key, "alias" if case.synonym else "add", confidence, case.reason)

    def ceiling(self, first: Suggestion) -> float:
        """How sure the first suggestion may be. What it leaves unexplained could be an allergen."""
        text, entry = self._evidence.text, self._names.number[first.id or ""]
        name = self._names.texts[self._closest_row(entry)]
        if text.replace(" ", "") == name.replace(" ", ""):
            return 1.0
        differing = [(one, other) for one, other in zip(text.split(), name.split(), strict=False) if one != other]
        respelt = text.count(" ") == name.count(" ") and OSA.distance(text, name) <= 2
        if respelt and all(is_plural(*pair) or sorted(pair[0]) == sorted(pair[1]) for pair in differing):
            return 1.0
        unknown = [word.text for word in self._evidence.words if not word.known and word.text.isalpha()]
        if len(unknown) == len(self._evidence.words) and all(len(word) <= _SHORT for word in unknown):
            return _SHORT_LOOKALIKE
        sure = respelt and self._names.languages[self._closest_row(entry)] == self._evidence.language
        return 1.0 if sure and all(len(word) > _SHORT and word in unknown for word, _ in differing) else _UNEXPLAINED

    def _closest_row(self, entry: int) -> int:
        text, texts = self._evidence.text, self._names.texts
        return max(
            self._names.rows(entry),
            key=lambda row: OSA.normalized_similarity(text, texts[row]) * self._familiarity(row),
        )

    def _best_row(self, entry: int, by_row: Floats) -> int:
        return max(self._names.rows(entry), key=lambda row: by_row[row] * self._familiarity(row))

    def _familiarity(self, row: int) -> float:
        """Among names that fit about equally, quote one that the curator can read."""
        language = self._names.languages[row]
        return 1.0 if language == self._evidence.language else 0.99 if language == "en" else 0.94

    def _respelt(self, row: int) -> _Case | None:
        text, name, quoted = self._evidence.text, self._names.texts[row], _quote(self._names.written[row])
        if text == name and self._names.languages[row] != self._evidence.language:
            return _Case(f"{quoted} is its name in another language", synonym=True)
        if text.replace(" ", "") == name.replace(" ", ""):
            return _Case(f"The same letters as {quoted}", synonym=True)
        pairs = zip(text.split(), name.split(), strict=False)
        if text.count(" ") == name.count(" ") and all(a == b or is_plural(a, b) for a, b in pairs):
            return _Case(f"The {'plural' if len(text) > len(name) else 'singular'} of {quoted}", synonym=True)
        edits = OSA.distance(text, name)
        if edits == 1:
            swapped = sorted(text) == sorted(name)
            return _Case(f"{quoted} with two letters swapped" if swapped else f"One letter from {quoted}", synonym=True)
        if edits == 2 and len(text) >= 8 and text.count(" ") == name.count(" "):
            return _Case(f"Two letters from {quoted}", synonym=True)
        return None

    def _by_words(self, entry: int) -> _Case | None:
        """A whole name is in the text, as it is spelt or in translation."""
        cases = []
        for match, least in ((self._evidence.spelt, 0.9), (self._evidence.meant, 0.8)):
            row = self._best_row(entry, match.covers * (match.found >= least))
            if match.found[row] < least:
                continue
            held, extra = self._divide(match, row)
            name = _quote(self._names.written[row])
            if match is self._evidence.spelt:
                reason = name if extra else f"Nearly the same words as {name}"
            else:
                reason = f"{_quote(held if extra else self._evidence.text)} reads as {name}"
            if held:
                cases.append(_Case(f"{reason} with the qualifier {_quote(extra)}" if extra else reason, not extra))
        return max(cases, key=lambda case: case.synonym, default=None)

    def _by_family(self, entry: int) -> _Case | None:
        names, likeness = self._names, self._evidence.likeness
        children = self._taxonomy.children.get(names.ids[entry], [])
        child = max(children, key=lambda key: likeness[names.number[key]], default=None)
        if child is None or likeness[names.number[child]] <= likeness[entry]:
            return None
        row = self._best_row(names.number[child], self._evidence.meant.likeness)
        return _Case(f"The similar {_quote(names.written[row])} is already under it")

    def _by_part(self, entry: int, closest: int) -> _Case:
        row = self._best_row(entry, self._evidence.meant.likeness)
        if held := self._divide(self._evidence.meant, row)[0]:
            return _Case(f"{_quote(held)} matches part of {_quote(self._names.written[row])}")
        for parent in self._taxonomy.entries[self._names.ids[entry]].parents:
            if self._evidence.likeness[self._names.number[parent]] > 2 * self._evidence.likeness[entry]:
                return _Case(f"It is a kind of the similar {_quote(self._taxonomy.label(parent))}")
        return _Case(f"Spelt a little like {_quote(self._names.written[closest])}")

    def _divide(self, match: WordMatch, row: int) -> tuple[str, str]:
        """The words that a name holds, and the others, leaving out small ones such as "of"."""
        pairs = zip(self._evidence.words, match.holds[:, row], strict=True)
        strengths = {word.text: strength for word, strength in pairs}
        held, extra = [], []
        for word in self._evidence.text.split():
            parts = [
                part for part, strength in strengths.items() if part != word and part in word and strength >= _HELD
            ]
            parts = [part for part in parts if part not in self._evidence.text.split()]
            if strengths.get(word, 0) >= (_HELD_WHOLE if parts else _HELD):
                held.append(word)
            elif parts:
                held += parts
                extra += [rest for rest in re.split("|".join(parts), word) if len(rest) > 2]
            elif word not in phrasebook.word_set("grammar.linking"):
                extra.append(word)
        return " ".join(held), " ".join(extra)

    def _denial(self, entry: int, closest: int) -> tuple[str, float] | None:
        """Only one of the text and the entry says that something is absent."""
        names = self._names
        if self._evidence.text == names.texts[closest]:
            return None
        its_denied = denials.denied(plain(self._taxonomy.label(names.ids[entry])))
        if its_denied and not self._denied:
            return f"only the entry rules out {_quote(its_denied[0])}", _DOUBTFUL
        if self._denied and not its_denied and not denials.denied(names.texts[closest]):
            absent = {sounded_stem(word) for word in self._denied}
            named = any(absent.intersection(names.stems[row]) for row in names.rows(entry))
            return f"the label rules out {_quote(self._denied[0])}", _CONTRADICTED if named else _DOUBTFUL
        return None

    def _lookalike(self, entry: int, closest: int, case: _Case) -> tuple[str, float] | None:
        text, texts = self._evidence.text, self._names.texts
        if text == texts[closest]:
            return None
        real_words = {word.text for word in self._evidence.words if word.known}
        for row in (closest, self._best_row(entry, self._evidence.meant.likeness)):
            if warning := lookalikes.warning(text, texts[row], real_words):
                return warning, _DOUBTFUL
        if case.synonym and lookalikes.is_enzyme(text) and OSA.distance(text, texts[closest]) > 1:
            return f"{_quote(text)} may be an enzyme", _DOUBTFUL
        return None


def _quote(text: str) -> str:
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}…"'
