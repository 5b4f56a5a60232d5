"""Each ingredient's names once the decisions are applied."""

from workbench.knowledge.taxonomy import Entry, Taxonomy
from workbench.language.tags import own_name, tag_form


def names_by_language(known: Taxonomy) -> dict[str, dict[str, list[str]]]:
    """By entry and language: the names of the files that still mean it, then those that curators have given it."""
    taken = names_taken(known)
    return {key: _names(entry, known, taken.get(key, set())) for key, entry in known.entries.items()}


def names_taken(known: Taxonomy) -> dict[str, set[str]]:
    """By entry, the tags of its names to which curators have given another meaning, or none."""
    taken: dict[str, set[str]] = {}
    for tag in (*known.decided, *known.splits):
        meaning = known.identify(tag)
        for owner in (tag, known.names.get(tag), *known.shared.get(tag, ())):
            if owner and owner != meaning:
                taken.setdefault(owner, set()).add(tag)
    return taken


def _names(entry: Entry, known: Taxonomy, taken: set[str]) -> dict[str, list[str]]:
    found = {}
    for language, names in entry.names.items():
        kept = list(names)
        if taken:
            kept = [name for name in names if tag_form(language, name) not in taken]
        if kept:
            found[language] = kept
    aliases = {tag for tag in known.aliases.get(entry.id, ()) if known.identify(tag) == entry.id}
    if aliases:
        aliases -= {tag_form(language, name) for language, names in found.items() for name in names}
    for tag in sorted(aliases):
        for language, names in own_name(tag).items():
            found.setdefault(language, []).extend(names)
    return found
