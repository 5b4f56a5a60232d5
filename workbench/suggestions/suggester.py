"""Gathers the places for a tag from every kind of evidence, best first."""

from dataclasses import replace

import numpy as np

from workbench.knowledge.taxonomy import Taxonomy
from workbench.suggestions import additives, lookalikes, phrases, weights
from workbench.suggestions.evidence import Examiner
from workbench.suggestions.names import LONGEST_TEXT
from workbench.suggestions.reasons import Explainer
from workbench.suggestions.spelling import read_tag
from workbench.suggestions.suggestion import Suggestion

_SURE = 0.95
_LONGEST_RUN_ON_NAME = 3


class Suggester:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._examiner = Examiner(taxonomy)

    def suggest(self, tag: str, limit: int = 5) -> list[Suggestion]:
        """At most `limit` suggestions with distinct ids, the most confident first."""
        if limit <= 0:
            return []
        language, text = read_tag(tag)
        found = self._settled(tag)
        trust = 1 - _SURE if found else 1.0
        found += _scaled(self._for_text(language, text, limit), trust)
        distinct: dict[str | None, Suggestion] = {}
        for suggestion in sorted(found, key=lambda suggestion: -suggestion.confidence):
            distinct.setdefault(suggestion.id, replace(suggestion, confidence=round(suggestion.confidence, 4)))
        return list(distinct.values())[:limit]

    def _settled(self, tag: str) -> list[Suggestion]:
        if key := self._taxonomy.identify(tag):
            return [Suggestion(key, "alias", 1.0, f'Already a name of "{self._taxonomy.label(key)}"')]
        if self._taxonomy.ignores(tag):
            return [Suggestion(None, "ignore", 1.0, "Already marked as not an ingredient")]
        return []

    def _for_text(self, language: str | None, text: str, limit: int) -> list[Suggestion]:
        whole, text = len(text) <= LONGEST_TEXT, text[:LONGEST_TEXT].strip()
        reading = phrases.read(text)
        if reading.ingredient:
            found = self._for_ingredient(language, reading.ingredient, limit)
            if not reading.wording:
                return found
            return [replace(each, reason=f"{each.reason}, once the label wording is left out") for each in found]
        if reading.run_on and (name := self._name_within(language, reading.aside)):
            found = self._for_ingredient(language, name, limit)
            return [replace(each, reason=f"{each.reason}, run together with advice") for each in _scaled(found, 0.5)]
        if not whole:
            return []  # The part that was not read may hold an ingredient.
        if not reading.aside and (numbered := additives.suggest(text, self._taxonomy)):
            return (
                [*numbered, Suggestion(None, "ignore", 0.3, "May be only a quantity")] if text.isdigit() else numbered
            )
        # A lone letter may be what is left of "vitamins A, C".
        doubtful = reading.aside or len(text) == 1
        ignore = Suggestion(None, "ignore", 0.7 if doubtful else _SURE, f"{reading.wording}, not an ingredient")
        if not reading.aside or reading.run_on:
            return [ignore]
        mentioned = _scaled(self._for_ingredient(language, reading.aside, limit), 0.25)
        return [ignore, *(replace(each, reason=f"{each.reason}; it may not be in the product") for each in mentioned)]

    def _for_ingredient(self, language: str | None, text: str, limit: int) -> list[Suggestion]:
        found = additives.suggest(text, self._taxonomy)
        if key := self._identify(language, text):
            found.append(Suggestion(key, "alias", _SURE, f'"{text}" is one of its names'))
        left = 1 - max((each.confidence for each in found), default=0.0)
        return found + _scaled(self._by_likeness(language, text, limit) + self._less_denials(language, text), left)

    def _less_denials(self, language: str | None, text: str) -> list[Suggestion]:
        """Gluten-free bread belongs under bread, though it is not bread and should not inherit its verdicts."""
        absent, rest = lookalikes.denied(text), lookalikes.without_denials(text)
        if not absent or not (key := self._identify(language, rest)) or rest in absent:
            return []
        return [Suggestion(key, "add", 0.4, f'A kind of "{rest}", but the label rules out "{absent[0]}"')]

    def _by_likeness(self, language: str | None, text: str, limit: int) -> list[Suggestion]:
        if not self._taxonomy.entries:
            return []
        evidence = self._examiner.examine(language, text)
        if not len(evidence.candidates):
            return []
        confidences = weights.confidences(evidence.signs)
        explainer = Explainer(self._taxonomy, self._examiner.names, evidence)
        found: list[Suggestion] = []
        # A warning lowers a confidence, so go on until no later candidate can enter the list.
        for place in np.argsort(-confidences, kind="stable"):
            if sum(each.confidence >= confidences[place] for each in found) >= limit:
                break
            found.append(explainer.explain(int(evidence.candidates[place]), float(confidences[place])))
        return found

    def _identify(self, language: str | None, text: str) -> str | None:
        return self._taxonomy.identify(f"{language or 'en'}:{text.replace(' ', '-')}")

    def _name_within(self, language: str | None, text: str) -> str | None:
        words = text.split()
        runs = (
            " ".join(words[start : start + size])
            for size in range(_LONGEST_RUN_ON_NAME, 0, -1)
            for start in range(len(words) - size + 1)
        )
        return next((run for run in runs if self._identify(language, run)), None)


def _scaled(suggestions: list[Suggestion], share: float) -> list[Suggestion]:
    return [replace(each, confidence=each.confidence * share) for each in suggestions]
