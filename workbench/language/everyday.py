"""The everyday names of the allergens and of their namesakes, from the files in `names/`.

`names/en.toml` explains them. A food is known by its key there, such as "tree-nut".
"""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from workbench.language.phrasebook import forms_of

FOLDER = Path(__file__).with_name("names")
LANGUAGES = tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))
# The key of words that are no food, and only hide the names in them.
NOTHING = "nothing"


@cache
def names(language: str) -> Mapping[str, Sequence[str]]:
    """By key, every form of every name."""
    lists = {key: entries for key, entries in _file(language).items() if isinstance(entries, list)}
    return {key: [form for entry in entries for form in forms_of(entry)] for key, entries in lists.items()}


def certain_names(language: str) -> Mapping[str, Sequence[str]]:
    """By key, the names that stand for it beside whatever the taxonomy makes of them."""
    lists = _file(language).get("certain", {})
    return {key: [form for entry in entries for form in forms_of(entry)] for key, entries in lists.items()}


def english_names(key: str) -> list[str]:
    """The names under which a taxonomy may have a food, or else the nearest to it. The best comes first."""
    if key == NOTHING:
        return []
    return [key.replace("-", " "), *_file("en")["instead"].get(key, ())]


def classes() -> Mapping[str, Sequence[str]]:
    """The keys that stand for others too, where they are declared or a trace: gluten stands for wheat."""
    found: Mapping[str, Sequence[str]] = _file("en")["classes"]
    return found


def members(key: str) -> list[str]:
    """Those of a class, and of the classes among them."""
    return [each for member in classes().get(key, ()) for each in (member, *members(member))]


def alike() -> Mapping[str, Sequence[str]]:
    """The keys that mean the same as others, where they are declared or a trace."""
    found: Mapping[str, Sequence[str]] = _file("en")["alike"]
    return found


def allergen_tags() -> Mapping[str, str]:
    """The key for each of Open Food Facts' allergens whose id is no ingredient's name."""
    found: Mapping[str, str] = _file("en")["tags"]
    return found


@cache
def _file(language: str) -> Mapping[str, Any]:
    return tomllib.loads((FOLDER / f"{language}.toml").read_text(encoding="utf-8"))
