"""Gathers the places for a tag from every kind of evidence, best first."""

from dataclasses import replace
from itertools import islice

import numpy as np

from workbench.knowledge.mentions import Mentions
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials
from workbench.suggestions import additives, cautions, mending, model, phrases, recent
from workbench.suggestions.evidence import Evidence, Examiner
from workbench.suggestions.names import LONGEST_TEXT, Floats
from workbench.suggestions.reasons import Explainer
from workbench.suggestions.spelling import read_tag
from workbench.suggestions.suggestion import Suggestion

_SURE = 0.95
# A repair is a guess, however well its result fits.
_REPAIRED = 0.7
_LONGEST_RUN_ON_NAME = 3
# Warnings look at this many places, however few are asked for.
_CONSIDERED = 5
# What is left of the confidence in an entry that a longer name has ruled out.
_RULED_OUT = 0.02
# The share of an ancestor's confidence from which a named entry takes its place.
_NEAR = 0.2


class Suggester:
    def __init__(self, taxonomy: Taxonomy, mentions: Mentions | None = None) -> None:
        self._taxonomy = taxonomy
        self._mentions = mentions or Mentions(taxonomy.files)
        self._examiner = Examiner(taxonomy, self._mentions)

    def suggest(self, tag: str, limit: int = 5, knowledge: Knowledge | None = None) -> list[Suggestion]:
        """At most `limit`, with distinct ids, the most confident first. `knowledge` adds warnings and new decisions."""
        if limit <= 0:
            return []
        now = knowledge.taxonomy if knowledge else self._taxonomy
        language, text = read_tag(tag)
        settled, (text, how) = _settled(tag, now), self._mended(language, text)
        found = self._for_text(language, text, max(limit, _CONSIDERED))
        if how:
            found = [replace(each, reason=f"{each.reason}, {how}") for each in _at_most(found, _REPAIRED)]
        if new := list(recent.suggest(text, self._taxonomy, now)):
            found = [*new, *_at_most(found, 0.9 * max(each.confidence for each in new))]
        distinct: dict[str | None, Suggestion] = {}
        for each in sorted([*settled, *_scaled(found, 1 - _SURE if settled else 1)], key=lambda each: -each.confidence):
            if each.id is None or each.id in now.entries:
                distinct.setdefault(each.id, replace(each, confidence=round(each.confidence, 4)))
        found = list(distinct.values())
        if knowledge and knowledge.rule_book.conditions and not settled:
            reading = self._mentions.read(f"{language or 'en'}:{text}" if how else tag, now)
            found = cautions.warned(found, reading, knowledge)
        return found[:limit]

    def _mended(self, language: str | None, text: str) -> tuple[str, str]:
        def is_word(word: str) -> bool:
            return self._mentions.knows(language or "en", word)

        return mending.mended(text, is_word, lambda name: bool(self._identify(language, name)))

    def _for_text(self, language: str | None, text: str, limit: int) -> list[Suggestion]:
        whole, text = len(text) <= LONGEST_TEXT, text[:LONGEST_TEXT].strip()
        reading = phrases.parse(text)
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
        if not reading.aside or reading.run_on or reading.absent:
            return [ignore]
        mentioned = _scaled(self._for_ingredient(language, reading.aside, limit), 0.25)
        return [ignore, *(replace(each, reason=f"{each.reason}; it may not be in the product") for each in mentioned)]

    def _for_ingredient(self, language: str | None, text: str, limit: int) -> list[Suggestion]:
        found = additives.suggest(text, self._taxonomy)
        if key := self._identify(language, text):
            found.append(Suggestion(key, "alias", _SURE, f'"{text}" is one of its names'))
        left = 1 - max((each.confidence for each in found), default=0.0)
        alike = self._by_likeness(language, text, limit)
        if kinds := self._less_denials(language, text):
            # An entry that makes the same denial of the same thing may still be better.
            same = [each for each in alike if each.action == "alias" and each.confidence > kinds[0].confidence]
            alike = [*same, *kinds, *_at_most([each for each in alike if each not in same], 0.9 * kinds[0].confidence)]
        return found + _scaled(alike, left)

    def _less_denials(self, language: str | None, text: str) -> list[Suggestion]:
        """Gluten-free bread belongs under bread, though it is not bread and should not inherit its verdicts."""
        absent, rest = denials.denied(text), denials.without_denials(text)
        if not absent or not rest or rest in absent:
            return []
        likeliest = (each.id for each in self._by_likeness(language, rest, 1)[:1] if each.confidence > 0.4)
        if not (key := self._identify(language, rest) or next(likeliest, None)):
            return []
        return [Suggestion(key, "add", 0.4, f'A kind of "{rest}", but the label rules out "{absent[0]}"')]

    def _by_likeness(self, language: str | None, text: str, limit: int) -> list[Suggestion]:
        if not self._taxonomy.entries:
            return []
        evidence = self._examiner.examine(language, text)
        if not len(evidence.candidates):
            return []
        confidences = model.confidences(evidence.signs)
        confidences *= self._allowed(evidence, confidences, 2 * limit)
        self._put_named_first(evidence, confidences)
        explainer = Explainer(self._taxonomy, self._examiner.names, evidence)
        found: list[Suggestion] = []
        # A warning lowers a confidence, so go on until no later candidate can enter the list.
        for place in np.argsort(-confidences, kind="stable"):
            if sum(each.confidence >= confidences[place] for each in found) >= limit:
                break
            found.append(explainer.explain(int(evidence.candidates[place]), float(confidences[place])))
        first = max(found, key=lambda each: each.confidence)
        return _at_most(found, explainer.ceiling(first))

    def _put_named_first(self, evidence: Evidence, confidences: Floats) -> None:
        """Caramelised onion is a kind of onion before it is a vegetable, and only there inherits onion's verdicts."""
        keys, first = [self._examiner.names.ids[entry] for entry in evidence.candidates], int(confidences.argmax())
        heads = np.flatnonzero(evidence.signs["named_as_head"] * (confidences >= _NEAR * confidences[first]))
        below = [place for place in heads.tolist() if keys[first] in self._taxonomy.ancestors(keys[place])]
        if below and not evidence.signs["named"][first]:
            best = max(below, key=confidences.__getitem__)
            confidences[[first, best]] = confidences[[best, first]]

    def _allowed(self, evidence: Evidence, confidences: Floats, wanted: int) -> Floats:
        """The longest known name wins: "Buchweizenstärke" is no wheat starch."""
        taxonomy, keys = self._taxonomy, [self._examiner.names.ids[entry] for entry in evidence.candidates]
        pairs = [*evidence.beaten, *self._mentions.namesakes(evidence.hits)]
        said = {hit.ingredient for hit in evidence.hits if not any(hit == inner for inner, _ in pairs)}
        beaten = {(inner.ingredient, outer.ingredient) for inner, outer in pairs}
        # Another name in the text may imply it, as semolina implies wheat. Its family then stays, but not its name.
        implied = set[str]().union(*map(taxonomy.ancestors, said))

        def is_out(key: str) -> bool:
            above = set(taxonomy.ancestors(key))
            lost = {inner for inner, outer in beaten if inner not in said and outer != key and outer not in above}
            return bool(lost) and not lost.isdisjoint({key, *(above - implied), *self._mentions.of(key, taxonomy)})

        # Reading an entry's names is dear, so only the likeliest are cleared.
        clear = (at for at in np.argsort(-confidences, kind="stable") if keys[at] in said or not is_out(keys[at]))
        shares = np.full(len(keys), _RULED_OUT)
        shares[list(islice(clear, wanted))] = 1
        return shares

    def _identify(self, language: str | None, text: str) -> str | None:
        tag = f"{language or 'en'}:{text.replace(' ', '-')}"
        return self._taxonomy.identify(tag) or self._mentions.named(language or "en", text)

    def _name_within(self, language: str | None, text: str) -> str | None:
        words = text.split()
        runs = (
            " ".join(words[start : start + size])
            for size in range(_LONGEST_RUN_ON_NAME, 0, -1)
            for start in range(len(words) - size + 1)
        )
        return next((run for run in runs if self._identify(language, run)), None)


def _settled(tag: str, taxonomy: Taxonomy) -> list[Suggestion]:
    if key := taxonomy.identify(tag):
        return [Suggestion(key, "alias", 1.0, f'Already a name of "{taxonomy.label(key)}"')]
    if taxonomy.ignores(tag):
        return [Suggestion(None, "ignore", 1.0, "Already marked as not an ingredient")]
    return []


def _at_most(suggestions: list[Suggestion], ceiling: float) -> list[Suggestion]:
    """All are lowered alike, so that their order holds."""
    return _scaled(suggestions, ceiling / max([ceiling, *(each.confidence for each in suggestions)]))


def _scaled(suggestions: list[Suggestion], share: float) -> list[Suggestion]:
    return [replace(each, confidence=each.confidence * share) for each in suggestions]
