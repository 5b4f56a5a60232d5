"""Says why an entry is like a text, and whether that makes the text a synonym of it."""

import re
from typing import NamedTuple

from rapidfuzz.distance import OSA

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import phrasebook
from workbench.language.stems import is_plural
from workbench.suggestions.evidence import WHOLE_AS_MEANT, WHOLE_AS_SPELT, Clues
from workbench.suggestions.lexicon import WordMatch

# How strongly a name must hold a word, and a compound of which it also holds a part.
_HELD = 0.4
_HELD_WHOLE = 0.8
_LONGEST_QUOTE = 50
_SHORTEST_WITH_TWO_SLIPS = 8


class Rationale(NamedTuple):
    reason: str
    is_synonym: bool = False


class Reasons:
    def __init__(self, taxonomy: Taxonomy, evidence: Clues) -> None:
        self._taxonomy = taxonomy
        self._names = evidence.names
        self._evidence = evidence

    def explain(self, entry: int) -> Rationale:
        return self._respelt(entry) or self._by_words(entry) or self._by_family(entry) or self._by_part(entry)

    def _respelt(self, entry: int) -> Rationale | None:
        row = self._evidence.closest_row(entry)
        text, name, quoted = self._evidence.text, self._names.texts[row], quote(self._names.written[row])
        as_many_words = text.count(" ") == name.count(" ")
        pairs = zip(text.split(), name.split(), strict=False)
        edits = OSA.distance(text, name)
        if text == name and self._names.languages[row] != self._evidence.language:
            reason = f"{quoted} is its name in another language"
        elif text.replace(" ", "") == name.replace(" ", ""):
            reason = f"The same letters as {quoted}"
        elif as_many_words and all(one == other or is_plural(one, other) for one, other in pairs):
            number = "plural" if len(text) > len(name) else "singular"
            reason = f"The {number} of {quoted}"
        elif edits == 1 and sorted(text) == sorted(name):
            reason = f"{quoted} with two letters swapped"
        elif edits == 1:
            reason = f"One letter from {quoted}"
        elif edits == 2 and as_many_words and len(text) >= _SHORTEST_WITH_TWO_SLIPS:
            reason = f"Two letters from {quoted}"
        else:
            return None
        return Rationale(reason, is_synonym=True)

    def _by_words(self, entry: int) -> Rationale | None:
        """A whole name is in the text, as it is spelt or in translation. One that leaves nothing over is preferred."""
        found = [each for each in (self._as_spelt(entry), self._as_translated(entry)) if each]
        return max(found, key=lambda each: each.is_synonym, default=None)

    def _as_spelt(self, entry: int) -> Rationale | None:
        name, held, extra = self._whole_name(entry, self._evidence.spelt, WHOLE_AS_SPELT)
        if not held:
            return None
        if extra:
            return Rationale(f"{name} with the qualifier {quote(extra)}")
        return Rationale(f"Nearly the same words as {name}", is_synonym=True)

    def _as_translated(self, entry: int) -> Rationale | None:
        name, held, extra = self._whole_name(entry, self._evidence.meant, WHOLE_AS_MEANT)
        if not held:
            return None
        if extra:
            return Rationale(f"{quote(held)} reads as {name} with the qualifier {quote(extra)}")
        return Rationale(f"{quote(self._evidence.text)} reads as {name}", is_synonym=True)

    def _whole_name(self, entry: int, match: WordMatch, least: float) -> tuple[str, str, str]:
        """A name that the text holds whole, the text's words that are in it, and the others. All empty for none."""
        row = self._evidence.whole_row(entry, match, least)
        if row is None:
            return "", "", ""
        held, extra = self._divide(match, row)
        return quote(self._names.written[row]), held, extra

    def _by_family(self, entry: int) -> Rationale | None:
        names, likeness = self._names, self._evidence.likeness
        children = [names.number[key] for key in self._taxonomy.children.get(names.ids[entry], [])]
        child = max(children, key=lambda number: likeness[number], default=None)
        if child is None or likeness[child] <= likeness[entry]:
            return None
        row = self._evidence.likeliest_row(child)
        return Rationale(f"The similar {quote(names.written[row])} is already under it")

    def _by_part(self, entry: int) -> Rationale:
        names, likeness = self._names, self._evidence.likeness
        row = self._evidence.likeliest_row(entry)
        held, _ = self._divide(self._evidence.meant, row)
        if held:
            return Rationale(f"{quote(held)} matches part of {quote(names.written[row])}")
        for parent in self._taxonomy.entries[names.ids[entry]].parents:
            if likeness[names.number[parent]] > 2 * likeness[entry]:
                return Rationale(f"It is a kind of the similar {quote(self._taxonomy.label(parent))}")
        return Rationale(f"Spelt a little like {quote(names.written[self._evidence.closest_row(entry)])}")

    def _divide(self, match: WordMatch, row: int) -> tuple[str, str]:
        """The words that a name holds, and the others, leaving out small ones such as "of"."""
        strengths = dict(zip((word.text for word in self._evidence.words), match.holds[:, row], strict=True))
        written = self._evidence.text.split()
        held_parts = [part for part, strength in strengths.items() if strength >= _HELD and part not in written]
        held, extra = [], []
        for word in written:
            parts = [part for part in held_parts if part in word]
            needed = _HELD_WHOLE if parts else _HELD
            if strengths.get(word, 0) >= needed:
                held.append(word)
            elif parts:
                held += parts
                extra += [rest for rest in re.split("|".join(parts), word) if len(rest) > 2]
            elif word not in phrasebook.word_set("grammar.linking"):
                extra.append(word)
        return " ".join(held), " ".join(extra)


def quote(text: str) -> str:
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE] + "…"
    return f'"{text}"'
