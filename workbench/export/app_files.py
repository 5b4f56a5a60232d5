"""What the app loads: the whole taxonomy with the decisions applied, and every tag's verdicts worked out."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from workbench.export.overlay import one_line, table
from workbench.files import cells
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.tags import own_name, tag_form

IGNORED = "ignored"


def taxonomy(known: Taxonomy, properties: Mapping[str, Mapping[str, Any]]) -> str:
    """In Open Food Facts' own form. `properties` are the keys that the workbench does not read, by entry."""
    document: dict[str, Any] = {}
    for key, entry in known.entries.items():
        # A name that curators have given to another entry, or have ignored, is no longer this one's.
        names = {
            language: [
                name for name in own if not known.decided or known.decided.get(tag_form(language, name), key) == key
            ]
            for language, own in entry.names.items()
        }
        main = {
            language: (names[language] or own)[0]
            for language, own in entry.names.items()
            if names[language] or tag_form(language, own[0]) == key
        }
        for tag in sorted({tag for tag in known.aliases.get(key, ()) if known.identify(tag) == key}):
            for language, (name,) in own_name(tag).items():
                if tag not in (tag_form(language, each) for each in names.setdefault(language, [])):
                    names[language].append(name)
        document[key] = {
            **properties.get(key, {}),
            "name": main,
            "synonyms": {at: own for at, own in names.items() if own},
        }
        links = {"parents": list(entry.parents), "children": sorted(known.children.get(key, ()))}
        document[key] |= {name: keys for name, keys in links.items() if keys}
    return json.dumps(document, ensure_ascii=False, sort_keys=True, indent=1) + "\n"


def verdicts(knowledge: Knowledge, stored: Iterable[str]) -> str:
    """For every id, name and decided word, and for those `stored` tags that only a name in any language explains."""
    known = knowledge.taxonomy

    def rows() -> Iterator[tuple[str, ...]]:
        for tag in sorted({*known.entries, *known.names, *known.decided, *stored}):
            key, own = known.identify(tag), knowledge.rule_book.verdicts(known.identify(tag))
            for condition in knowledge.rule_book.conditions:
                if rule := own.get(condition):
                    source = one_line(rule.source) or f"the {rule.scope} rule on {rule.ingredient}"
                    yield tag, key or "", condition, rule.verdict, cells.defused(source)
                else:
                    yield tag, key or "", condition, IGNORED if known.ignores(tag) else "", ""

    return table(("tag", "ingredient", "condition", "verdict", "source"), rows())
