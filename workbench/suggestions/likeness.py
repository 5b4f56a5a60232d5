"""Suggests the entries whose names are most like a text."""

from itertools import islice

import numpy as np

from workbench.knowledge.mentions import Mentions
from workbench.knowledge.taxonomy import Taxonomy
from workbench.suggestions import model
from workbench.suggestions.evidence import Clues, Examiner
from workbench.suggestions.names import Floats
from workbench.suggestions.reasons import Reasons
from workbench.suggestions.reservations import Sceptic
from workbench.suggestions.sightings import Sightings
from workbench.suggestions.suggestion import Suggestion, at_most

# What is left of the confidence in an entry that a longer name has ruled out.
_RULED_OUT = 0.02
# The share of an ancestor's confidence from which a named entry takes its place.
_NEAR = 0.2


class Likeness:
    def __init__(self, taxonomy: Taxonomy, mentions: Mentions, sightings: Sightings) -> None:
        self._taxonomy = taxonomy
        self._mentions = mentions
        self._sightings = sightings
        self._examiner = Examiner(taxonomy, sightings)

    def suggest(self, language: str | None, text: str, limit: int) -> list[Suggestion]:
        if not self._taxonomy.entries:
            return []
        evidence = self._examiner.examine(language, text)
        if not len(evidence.candidates):
            return []
        keys = [self._examiner.names.ids[entry] for entry in evidence.candidates]
        confidences = model.confidences(evidence.signs)
        confidences *= self._allowed(evidence, keys, confidences, 2 * limit)
        self._put_named_first(evidence, keys, confidences)

        reasons = Reasons(self._taxonomy, evidence)
        sceptic = Sceptic(self._taxonomy, self._sightings, evidence)
        found: list[Suggestion] = []
        # A reservation lowers a confidence, so go on until no later candidate can enter the list.
        for place in np.argsort(-confidences, kind="stable"):
            confidence, entry = float(confidences[place]), int(evidence.candidates[place])
            if sum(each.confidence >= confidence for each in found) >= limit:
                break
            reason, is_synonym = reasons.explain(entry)
            if reservation := sceptic.reservation(entry, is_synonym):
                reason = f"{reason}, but {reservation.clause}"
                found.append(Suggestion(keys[place], "add", reservation.lowered(confidence), reason))
            else:
                found.append(Suggestion(keys[place], "alias" if is_synonym else "add", confidence, reason))
        first = max(found, key=lambda each: each.confidence)
        assert first.id is not None
        return at_most(found, sceptic.ceiling(self._examiner.names.number[first.id]))

    def _put_named_first(self, evidence: Clues, keys: list[str], confidences: Floats) -> None:
        """Caramelised onion is a kind of onion before it is a vegetable, and only there inherits onion's verdicts."""
        first = int(confidences.argmax())
        if evidence.signs["named"][first]:
            return
        below = [
            place
            for place, key in enumerate(keys)
            if evidence.signs["named_as_head"][place]
            and confidences[place] >= _NEAR * confidences[first]
            and keys[first] in self._taxonomy.ancestors(key)
        ]
        if below:
            best = max(below, key=lambda place: confidences[place])
            confidences[first], confidences[best] = confidences[best], confidences[first]

    def _allowed(self, evidence: Clues, keys: list[str], confidences: Floats, wanted: int) -> Floats:
        """The share of its confidence that each keeps. The longest name wins: "Buchweizenstärke" is no wheat starch."""
        taxonomy = self._taxonomy
        beaten = [*evidence.beaten, *self._sightings.namesakes(evidence.hits)]
        losers = {pair.inner for pair in beaten}
        said = {hit.ingredient for hit in evidence.hits if hit not in losers}
        # Another name in the text may imply it, as semolina implies wheat. Its family then stays, but not its name.
        implied = {ancestor for key in said for ancestor in taxonomy.ancestors(key)}

        def is_ruled_out(key: str) -> bool:
            above = taxonomy.ancestors(key)
            lost = {inner.ingredient for inner, outer in beaten if outer.ingredient not in {key, *above}} - said
            if key in said or not lost:
                return False
            return not lost.isdisjoint({key, *(above - implied), *self._mentions.of(key, taxonomy)})

        # Reading an entry's names is dear, so only the likeliest are cleared.
        clear = (place for place in np.argsort(-confidences, kind="stable") if not is_ruled_out(keys[place]))
        shares = np.full(len(keys), _RULED_OUT)
        shares[list(islice(clear, wanted))] = 1
        return shares
