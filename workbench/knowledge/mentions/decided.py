"""The words to which curators have given a meaning, where a word or an entry's main name has them.

Once "triticale" is another name for wheat, triticale flakes mention wheat. Once "smoked fish" is an entry, smoked
rainbow trout mentions it, since a trout is a fish.
"""

from collections.abc import Iterable, Iterator

from workbench.knowledge.mentions.entries import Mention
from workbench.knowledge.mentions.occurrences import EntryName, main_name
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials
from workbench.language.tags import ANY_LANGUAGE, split_tag
from workbench.reader.index import stems_of

_LONGEST_QUALIFIER = 2
# A longer name is a run-on label, whose words do not describe each other.
_MOST_QUALIFIED_WORDS = 8


def by_decided_words(subject: str, ingredients: Iterable[str], taxonomy: Taxonomy) -> dict[str, Mention]:
    """`ingredients` are those that an entry or a word is or mentions by the files' names."""
    tags = taxonomy.decided_tags
    if not tags.stems:
        return {}
    name = main_name(subject, taxonomy.files)
    stems, words = stems_of(name.text), name.text.split()
    if tags.stems.isdisjoint(stems):
        return {}
    written = [(tag, " ".join(words[first : first + length])) for first, length, tag in tags.runs(stems)]
    found: dict[str, Mention] = {}
    for tag, part in [*written, *_as_a_kind(name, ingredients, taxonomy)]:
        meant = taxonomy.decided.get(tag)
        # A word's prefix is often wrong, but the language of an entry's name is not.
        is_another_language = subject in taxonomy.files.own and split_tag(tag)[0] not in (name.language, ANY_LANGUAGE)
        if meant and tag != subject and not is_another_language and part not in denials.denied(name.text):
            found.setdefault(meant, Mention(name.spelt, part))
    return found


def _as_a_kind(name: EntryName, ingredients: Iterable[str], taxonomy: Taxonomy) -> Iterator[tuple[str, str]]:
    """Each tag that is some of the name's words before or after the name of a family, beside those words."""
    tags, words = taxonomy.decided_tags, name.text.split()
    if len(words) > _MOST_QUALIFIED_WORDS:
        return
    families = sorted({family for key in ingredients for family in (key, *taxonomy.ancestors(key))})
    names = [main_name(family, taxonomy.files) for family in families]
    kinds = [stems_of(each.text) for each in names if each.language == name.language and each.text != name.text]
    for size in range(1, _LONGEST_QUALIFIER + 1):
        for first in range(len(words) - size + 1):
            part = " ".join(words[first : first + size])
            qualifier = stems_of(part)
            for kind in kinds:
                yield from ((tag, part) for tag in tags.spelt(qualifier + kind) + tags.spelt(kind + qualifier))
