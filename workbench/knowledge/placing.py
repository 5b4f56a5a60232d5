"""Which entry a person means by an id or a name. Only what is certain is placed."""

import re
from collections.abc import Callable

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import stems
from workbench.language.tags import split_tag, tag_form

_SPACED_ADDITIVE = re.compile(r"(?<=:)e-(?=\d{3,4}[a-z]*$)")
# "Mango, dried" and "Leek (green part)" say more than a name does.
_QUALIFIED = re.compile(r"[(/]|,\s")


def find_ingredient(spelled: str, taxonomy: Taxonomy) -> str | None:
    """By an id or a name, in English unless it has a prefix."""
    if spelled in taxonomy.entries:
        return spelled
    return _find(spelled, taxonomy, taxonomy.identify)


def place(spelled: str, taxonomy: Taxonomy) -> str | None:
    """The same for a rule. A decision can give a meaning to its name, but never move it from where the files put it."""
    return _find(spelled, taxonomy, taxonomy.undecided) or find_ingredient(spelled, taxonomy)


def is_placed_by_the_files(spelled: str, taxonomy: Taxonomy) -> bool:
    return _find(spelled, taxonomy, taxonomy.undecided) is not None


def name_tag(spelled: str) -> str:
    """The tag form of a name as a person typed it."""
    language, name = split_tag(spelled.lower())
    return tag_form(language or "en", name)


def tags_tried(spelled: str) -> set[str]:
    """Every tag whose meaning can decide where a spelling is placed."""
    tag = name_tag(spelled)
    return {spelled, tag, *_other_forms(tag)}


def _find(spelled: str, taxonomy: Taxonomy, identify: Callable[[str], str | None]) -> str | None:
    tag = name_tag(spelled)
    if found := identify(spelled) or identify(tag):
        return found
    if tag in taxonomy.shared or _QUALIFIED.search(spelled):
        return None
    forms = _other_forms(tag)
    entries = {key for form in forms if (key := identify(form))}
    if len(entries) != 1 or any(form in taxonomy.shared for form in forms):
        return None
    return entries.pop()


def _other_forms(tag: str) -> set[str]:
    return _other_numbers(tag) | {_SPACED_ADDITIVE.sub("e", tag)}


def _other_numbers(tag: str) -> set[str]:
    """The tag with its last word, its first, or all of them, in the singular or the plural."""
    language, _, rest = tag.partition(":")
    words = rest.split("-")
    forms = set()
    for ending, other_ending in stems.number_swaps(language):
        changed = [stems.swapped(word, ending, other_ending) for word in words]
        forms |= {(*words[:-1], changed[-1]), (changed[0], *words[1:]), tuple(changed)}
    return {f"{language}:{'-'.join(form)}" for form in forms}
