"""Which kinds of an ingredient its portion does not fit.

Grapes are `limit`, "up to 6". Raisins lie under grapes and inherit the `limit`, but without their water the same
weight is a far larger dose. So a dried or concentrated kind inherits no portion. Only its own rule gives it one.
"""

from collections.abc import Collection
from dataclasses import replace
from functools import cache

from workbench.knowledge.rules import Rule
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.treatments import BROUGHT
from workbench.language import phrasebook
from workbench.language.tags import plain, split_tag

# Keys of `[treatments]` in the language files.
CONDENSING = ("dried", "concentrated", "powder", "extract")
CONDENSING_IDS = tuple(f"xx:{key}" for key in CONDENSING)
# English names that are such a kind, and do not say so.
_BY_NATURE = {"dried": ("raisin", "raisins", "sultana", "sultanas", "prune", "prunes"), "concentrated": ("paste",)}


def as_inherited(rule: Rule, ingredient: str, taxonomy: Taxonomy) -> Rule:
    """The rule as it holds for one of the ingredients that it covers."""
    if rule.portion and _how_condensed(ingredient, taxonomy) - _how_condensed(rule.ingredient, taxonomy):
        return replace(rule, portion="")
    return rule


def condensed_among(parts: Collection[str], taxonomy: Taxonomy) -> set[str]:
    """Of the parts of one word, those whose portion does not fit it: "dried grapes" is grape and `xx:dried`."""
    treatments = {key for key in CONDENSING if f"xx:{key}" in parts}
    if not treatments:
        return set()
    foods = [part for part in parts if part not in BROUGHT]
    return {food for food in foods if treatments - _how_condensed(food, taxonomy)}


def _how_condensed(ingredient: str, taxonomy: Taxonomy) -> set[str]:
    """By the ids and the English names of an ingredient and its ancestors."""
    found: set[str] = set()
    for key in (ingredient, *taxonomy.ancestors(ingredient)):
        language, name = split_tag(key)
        found |= _treatments_in(name, language or "en")
        for english in taxonomy.entries[key].names.get("en", ())[:1]:
            found |= _treatments_in(english, "en")
    return found


@cache
def _treatments_in(name: str, language: str) -> frozenset[str]:
    words = f" {plain(name)} "
    return frozenset(key for key, phrase in _phrases(language) if f" {phrase} " in words)


@cache
def _phrases(language: str) -> list[tuple[str, str]]:
    if language not in phrasebook.LANGUAGES:
        return []
    phrases = [(key, phrase) for key in CONDENSING for phrase in phrasebook.spelt_out(f"treatments.{key}", language)]
    if language == "en":
        phrases += [(key, name) for key, names in _BY_NATURE.items() for name in names]
    return phrases
