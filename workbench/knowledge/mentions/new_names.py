"""Mentions of the names to which curators have given a meaning, and which the files' vocabulary therefore lacks.

The text's possible names are looked up, so that the cost does not grow with the number of decisions.
"""

from collections.abc import Iterable, Iterator

from workbench.knowledge.mentions.hits import Mention
from workbench.knowledge.mentions.index import Name, NameIndex
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials, stems

_LONGEST_NAME, _LONGEST_QUALIFIER = 3, 2
# A longer text is a run-on label, whose words do not describe each other.
_MOST_QUALIFIED_WORDS = 8


def mentioned(
    subject: str, name: Name, ingredients: Iterable[str], index: NameIndex, taxonomy: Taxonomy
) -> dict[str, Mention]:
    """`ingredients` are those that the subject is or mentions by the files' names."""
    if not taxonomy.decided:
        return {}
    words = name.text.split()
    found: dict[str, Mention] = {}
    for phrase, part in [*_as_written(words, name.language), *_as_a_kind(words, name.language, ingredients, index)]:
        tag = f"{name.language}:{phrase.replace(' ', '-')}"
        key = taxonomy.decided.get(tag)
        if key and tag != subject and part not in denials.denied(name.text):
            found.setdefault(key, Mention(name.text, part))
    return found


def _as_written(words: list[str], language: str) -> Iterator[tuple[str, str]]:
    """Each run of words in the singular and the plural, beside the run itself."""
    for run in _runs(words, _LONGEST_NAME):
        for form in stems.numbers(run, language):
            yield form, run


def _as_a_kind(
    words: list[str], language: str, ingredients: Iterable[str], index: NameIndex
) -> Iterator[tuple[str, str]]:
    """A trout is a fish, so "smoked rainbow trout" is "smoked fish", and "fish, smoked" as a list may have it."""
    if len(words) > _MOST_QUALIFIED_WORDS:
        return
    kinds = {kind for key in ingredients for kind in index.lineage(key)}
    kind_names = {name for kind in kinds if (name := index.name_in(kind, language))}
    qualifiers = _runs(words, _LONGEST_QUALIFIER)
    for kind_name in sorted(kind_names - {" ".join(words)}):
        for form in stems.numbers(kind_name, language):
            for qualifier in qualifiers:
                yield f"{qualifier} {form}", qualifier
                yield f"{form} {qualifier}", qualifier


def _runs(words: list[str], longest: int) -> list[str]:
    """The longest first."""
    return [
        " ".join(words[start : start + size])
        for size in range(longest, 0, -1)
        for start in range(len(words) - size + 1)
    ]
