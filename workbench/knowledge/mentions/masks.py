"""Names that merely hold the letters of another: buckwheat is no wheat, and "laitue" no milk."""

from workbench.knowledge.mentions.hits import Beaten, affirmed, unbeaten
from workbench.knowledge.mentions.index import Name, NameIndex
from workbench.language import phrasebook
from workbench.language.vocabulary import Hit

# With fewer languages to compare, a compound is taken at its word.
_FEWEST_LANGUAGES = 3


class Masks:
    def __init__(self, index: NameIndex) -> None:
        self._index = index
        self._held: dict[str, set[str]] = {}

    def merely_held(self, key: str) -> set[str]:
        """What an entry's English names deny, or only hold the letters of. It goes for its other names too."""
        if key not in self._held:
            self._held[key] = self._find_merely_held(key)
        return self._held[key]

    def unmasked(self, hits: list[Hit], masking: list[Hit] | None = None) -> list[Hit]:
        """Without what lies in a longer known name that merely holds its letters, and what leans on that."""
        longer = hits if masking is None else masking
        beaten = [
            Beaten(inner, outer)
            for outer in longer
            if outer.kind in ("word", "part")
            for inner in hits
            if inner.strictly_within(outer) and inner.ingredient in self.merely_held(outer.ingredient)
        ]
        return unbeaten(hits, beaten)

    def idioms(self, name: Name, hits: list[Hit]) -> list[Hit]:
        """Two words that are no name, though other names show what they mean, as "farine de blé noir" does."""
        found = []
        for hit in hits:
            if hit.kind != "word" or hit.end == len(name.text):
                continue
            end = (name.text + " ").index(" ", hit.end + 1)
            users = self._index.users_of_words(name.language, name.text[hit.start : end])
            if meant := self._meant_instead(hit.ingredient, users):
                found.append(Hit(hit.start, end, meant, "word"))
        return found

    def _meant_instead(self, ingredient: str, users: set[str]) -> str | None:
        """If all these entries merely hold an ingredient's letters, what they name instead."""
        translated = sorted(key for key in users if self._index.english_name(key))
        if not translated or not all(ingredient in self.merely_held(key) for key in translated):
            return None
        for hit in self._index.hits(self._index.main_name(translated[0])):
            if hit.kind == "word" and ingredient in self.merely_held(hit.ingredient):
                return hit.ingredient
        return None

    def _find_merely_held(self, key: str) -> set[str]:
        index = self._index
        main = index.main_name(key)
        held: set[str] = set()
        meant = index.lineage(key)
        for name in {main, *(name for name in index.names(key) if name.language == "en")}:
            hits = index.hits(name)
            held |= {hit.ingredient for hit in hits}
            real = [hit for hit in hits if hit.kind == "word" or (hit.kind == "part" and self._is_literal(key, hit))]
            # Only shorter entries can mask, so this ends, and its result does not depend on what was asked first.
            shorter = [hit for hit in real if len(index.main_name(hit.ingredient).text) < len(main.text)]
            for hit in affirmed(self.unmasked(real, shorter), name.text, name.language):
                meant |= index.lineage(hit.ingredient)
        return held - meant

    def _is_literal(self, key: str, part: Hit) -> bool:
        """Whether a compound means what it says. In English it may be an idiom, as "eggplant" is: ask the others."""
        index = self._index
        names = [name for name in index.names(key) if name.language in phrasebook.LANGUAGES and name.language != "en"]
        comparable = {name.language for name in names} & {name.language for name in index.names(part.ingredient)}
        if not index.english_name(key) or len(comparable) < _FEWEST_LANGUAGES:
            return True
        kin = index.taxonomy.family(part.ingredient) - {key}
        agreeing = {
            name.language
            for name in names
            if any(hit.ingredient in kin and hit.kind != "letters" for hit in index.hits(name))
        }
        return len(agreeing) > len(comparable) / 3
