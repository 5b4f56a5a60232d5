"""Gathers the places for a tag from every kind of evidence, best first."""

from dataclasses import replace
from functools import lru_cache

from workbench.knowledge.allergens import Allergens
from workbench.knowledge.mentions import Mentions
from workbench.knowledge.placing import name_tag
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials
from workbench.suggestions import additives, cautions, mending, phrases, recent, rule_names
from workbench.suggestions.likeness import Likeness
from workbench.suggestions.names import LONGEST_TEXT
from workbench.suggestions.sightings import Sightings
from workbench.suggestions.spelling import read_tag
from workbench.suggestions.splits import Splitter
from workbench.suggestions.suggestion import Suggestion, ahead_of, at_most, best_confidence, scaled, with_remark

_SURE = 0.95
# From these confidences a suggestion looks sure, and is worth offering ready to run.
_LOOKS_SURE, _GOOD = 0.75, 0.5
# The most for a repair, which is a guess however well it fits, and for an entry that lacks the word's allergen.
_REPAIRED, _LOSES_ALLERGEN = 0.7, 0.6
# For ignoring a text in which something may be an ingredient after all.
_PROBABLY_NOTHING = 0.7
_MERE_QUANTITY = 0.3
# What is left of the confidence in a name that is run together with advice, and in one that follows a warning.
_RUN_ON, _ASIDE = 0.5, 0.25
# For putting "gluten-free bread" under bread.
_KIND_OF = 0.4
_LONGEST_RUN_ON_NAME = 3
# Warnings look at this many places, however few are asked for.
_CONSIDERED = 5
_TEXTS_KEPT = 256


class Suggester:
    def __init__(self, taxonomy: Taxonomy, mentions: Mentions | None = None) -> None:
        self._taxonomy = taxonomy
        self._mentions = mentions or Mentions(taxonomy.files)
        self._allergens = Allergens(taxonomy)
        self._sightings = Sightings(taxonomy.files)
        self._likeness = Likeness(taxonomy, self._mentions, self._sightings)
        self._splitter = Splitter(taxonomy, self._sightings, self._identify)
        # No new decision changes this part, which is the slow one, so the desk asks for it ahead of a key.
        self._for_recent_text = lru_cache(_TEXTS_KEPT)(self._for_text)

    def suggest(self, tag: str, limit: int = 5, knowledge: Knowledge | None = None) -> list[Suggestion]:
        """At most `limit`, with distinct ids, the most confident first. `knowledge` adds warnings and new decisions."""
        if limit <= 0:
            return []
        now = knowledge.taxonomy if knowledge else self._taxonomy
        language, written = read_tag(tag)
        text, repair = self._mended(language, written)
        found = list(self._for_recent_text(language, text, max(limit, _CONSIDERED)))
        if repair:
            found = with_remark(at_most(found, _REPAIRED), f", {repair}")
        found = ahead_of(recent.suggest(text, self._taxonomy, now), found)

        settled = _settled(tag, now)
        if settled:
            found = [settled, *scaled(found, 1 - _SURE)]
        if knowledge:
            found = [cautions.led_by_most_cautious(each, knowledge) for each in found]
        found = _distinct(found, now)
        if not settled:
            word = f"{language or 'en'}:{text}"
            if knowledge and knowledge.rule_book.conditions:
                found = cautions.warned(found, self._mentions.read(word, now), knowledge)
            found = self._allergens_kept(found, word)
        return [replace(each, confidence=round(each.confidence, 4)) for each in found[:limit]]

    def still_fits(self, now: Taxonomy) -> bool:
        """It can take in new decisions, but not forget one that it has learnt, as an undo requires."""
        learnt = self._taxonomy
        if now.files is not learnt.files:
            return False
        changed = now.differing(learnt)
        return not any(tag in learnt.decided or tag in learnt.splits or tag in learnt.entries for tag in changed)

    def for_rule(self, spelled: str, knowledge: Knowledge | None = None, limit: int = 3) -> list[Suggestion]:
        """The places for a rule's name as it was typed, however weak, the most confident first."""
        now = knowledge.taxonomy if knowledge else self._taxonomy
        alike = [each for each in self.suggest(name_tag(spelled), limit + 1, knowledge) if each.id]
        by_its_words = rule_names.suggest(spelled, now)
        if alike and alike[0].action == "split":
            # "Wheat, rye and barley" is no kind of wheat: placed so, its rule would miss the other two.
            by_its_words = [each for each in by_its_words if each.action != "add"]
        return _distinct(ahead_of(by_its_words, alike), now)[:limit]

    def good_matches(self, spelled: str, knowledge: Knowledge | None = None, limit: int = 3) -> list[Suggestion]:
        """Those of them that are worth offering ready to run. Often there is none."""
        found = self.for_rule(spelled, knowledge, limit)
        return [each for each in found if each.confidence >= _GOOD and not each.warnings and not each.traces]

    def _mended(self, language: str | None, text: str) -> tuple[str, str]:
        def is_word(word: str) -> bool:
            return self._sightings.knows(language or "en", word)

        def is_name(name: str) -> bool:
            return self._identify(language, name) is not None

        return mending.mended(text, is_word, is_name)

    def _allergens_kept(self, found: list[Suggestion], tag: str) -> list[Suggestion]:
        """Even without rules, an entry is not sure if it lacks an allergen that the word names: "E322 soja"."""
        if best_confidence(found) < _LOOKS_SURE:
            return found
        first, *others = found
        if first.id is None or first.id not in self._taxonomy.entries:
            return found
        own = {first.id, *self._taxonomy.ancestors(first.id), *self._mentions.of(first.id, self._taxonomy)}
        kept = self._allergens_of(*own)
        for key in sorted(self._mentions.read(tag, self._taxonomy).mentioned.keys() - own):
            # The taxonomy gives the allergen to the soya bean, and not to soya.
            if not self._allergens_of(key, *self._taxonomy.children.get(key, ())) <= kept:
                remark = f', but the word also names "{self._taxonomy.label(key)}"'
                return at_most(with_remark([first], remark) + others, _LOSES_ALLERGEN)
        return found

    def _allergens_of(self, *keys: str) -> set[str]:
        return {listed.allergen for key in keys for listed in self._allergens.listed(key)}

    def _for_text(self, language: str | None, whole_text: str, limit: int) -> list[Suggestion]:
        text = whole_text[:LONGEST_TEXT].strip()
        is_cut = len(whole_text) > LONGEST_TEXT
        parsed = phrases.parse(text)
        if parsed.ingredient:
            found = self._for_ingredient(language, parsed.ingredient, limit)
            if not is_cut:
                found = self._with_split(language, parsed.ingredient, found)
            if parsed.wording:
                return with_remark(found, ", once the label wording is left out")
            return found
        if parsed.run_on and (name := self._name_within(language, parsed.aside)):
            found = self._for_ingredient(language, name, limit)
            return with_remark(scaled(found, _RUN_ON), ", run together with advice")
        if is_cut:
            # The part that was not read may hold an ingredient.
            return []
        return self._for_wording(language, text, parsed, limit)

    def _with_split(self, language: str | None, text: str, found: list[Suggestion]) -> list[Suggestion]:
        """A split goes first, since a single entry would drop its other parts, unless that entry is the same list."""
        split = self._splitter.ingredients(language or "en", text)
        best = max(found, key=lambda each: each.confidence, default=None)
        if split and best and best.confidence >= _GOOD and self._splitter.is_same_list(best.id, split[0]):
            return ahead_of([best], split) + found
        return ahead_of(split, found)

    def _for_wording(self, language: str | None, text: str, parsed: phrases.Parsed, limit: int) -> list[Suggestion]:
        """For a text in which no ingredient is left, once the label wording is taken out."""
        if not parsed.aside and (numbered := additives.suggest(text, self._taxonomy)):
            if text.isdigit():
                numbered.append(Suggestion(None, "ignore", _MERE_QUANTITY, "May be only a quantity"))
            return numbered
        # A lone letter may be what is left of "vitamins A, C".
        confidence = _PROBABLY_NOTHING if parsed.aside or len(text) == 1 else _SURE
        found = [Suggestion(None, "ignore", confidence, f"{parsed.wording}, not an ingredient")]
        if parsed.traces:
            # Ignoring "may contain almonds" would lose the almonds, so the warning goes first.
            found = ahead_of(self._splitter.traces(language or "en", parsed.traces), found)
        if parsed.aside and not parsed.run_on and not parsed.absent:
            mentioned = scaled(self._for_ingredient(language, parsed.aside, limit), _ASIDE)
            found += with_remark(mentioned, "; it may not be in the product")
        return found

    def _for_ingredient(self, language: str | None, text: str, limit: int) -> list[Suggestion]:
        certain = additives.suggest(text, self._taxonomy)
        if key := self._identify(language, text):
            certain.append(Suggestion(key, "alias", _SURE, f'"{text}" is one of its names'))
        alike = self._likeness.suggest(language, text, limit)
        if kind := self._less_denials(language, text):
            # An entry that makes the same denial of the same thing may still be better.
            same = [each for each in alike if each.action == "alias" and each.confidence > kind.confidence]
            alike = same + ahead_of([kind], [each for each in alike if each not in same])
        return certain + scaled(alike, 1 - best_confidence(certain))

    def _less_denials(self, language: str | None, text: str) -> Suggestion | None:
        """Gluten-free bread belongs under bread, though it is not bread and should not inherit its verdicts."""
        absent, rest = denials.denied(text), denials.without_denials(text)
        if not absent or not rest or rest in absent:
            return None
        key = self._identify(language, rest)
        if not key:
            alike = self._likeness.suggest(language, rest, 1)
            key = next((each.id for each in alike if each.confidence > _KIND_OF), None)
        if not key:
            return None
        return Suggestion(key, "add", _KIND_OF, f'A kind of "{rest}", but the label rules out "{absent[0]}"')

    def _identify(self, language: str | None, text: str) -> str | None:
        tag = f"{language or 'en'}:{text.replace(' ', '-')}"
        return self._taxonomy.identify(tag) or self._sightings.named(language or "en", text)

    def _name_within(self, language: str | None, text: str) -> str | None:
        words = text.split()
        for size in range(_LONGEST_RUN_ON_NAME, 0, -1):
            for start in range(len(words) - size + 1):
                run = " ".join(words[start : start + size])
                if self._identify(language, run):
                    return run
        return None


def _settled(tag: str, taxonomy: Taxonomy) -> Suggestion | None:
    if key := taxonomy.identify(tag):
        return Suggestion(key, "alias", 1.0, f'Already a name of "{taxonomy.label(key)}"')
    if split := taxonomy.splits.get(tag):
        return Suggestion(split.parts[0], "split", 1.0, "Already split", parts=split.parts, traces=split.traces)
    if taxonomy.ignores(tag):
        return Suggestion(None, "ignore", 1.0, "Already marked as not an ingredient")
    return None


def _distinct(found: list[Suggestion], taxonomy: Taxonomy) -> list[Suggestion]:
    """The most confident for each id, without those whose entries an undo has taken away."""
    by_id: dict[str | None, Suggestion] = {}
    for each in sorted(found, key=lambda each: -each.confidence):
        if each.id is None or all(key in taxonomy.entries for key in (each.id, *each.parts)):
            by_id.setdefault(each.id, each)
    return list(by_id.values())
