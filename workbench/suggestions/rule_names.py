"""The entries that a rule's name points to by its very words. Lists write "Mango, dried" and "Leek (green part)"."""

import re

from workbench.knowledge.placing import find_ingredient, name_tag
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.tags import split_tag
from workbench.suggestions.suggestion import Suggestion

_SEPARATORS = re.compile(r"[,/()]")
_REORDERED, _SHARED, _FIRST_PART = 0.9, 0.7, 0.7
# A later part may only describe the first, or be another food: "Milk (almond)".
_LATER_PART = 0.3


def suggest(spelled: str, taxonomy: Taxonomy) -> list[Suggestion]:
    prefix, name = split_tag(spelled.lower())
    found = [
        Suggestion(key, "alias", _SHARED, "One of the entries that share this name")
        for key in taxonomy.shared.get(name_tag(spelled), ())
    ]
    parts = [part.strip() for part in _SEPARATORS.split(name) if part.strip()]
    if len(parts) < 2:
        return found

    def named(text: str) -> str | None:
        return find_ingredient(f"{prefix or 'en'}:{text}", taxonomy)

    reordered = " ".join(reversed(parts))
    if key := named(reordered):
        found.append(Suggestion(key, "alias", _REORDERED, f'"{reordered}" is one of its names'))
    keys = {part: key for part in parts if (key := named(part))}
    is_one_food = len(set(keys.values())) == 1
    for part, key in keys.items():
        confidence = _FIRST_PART if part == parts[0] and is_one_food else _LATER_PART
        if is_one_food and all(each in keys for each in parts):
            found.append(Suggestion(key, "alias", confidence, "Each part is one of its names"))
        else:
            found.append(Suggestion(key, "add", confidence, f'"{part}" is one of its names'))
    return found
