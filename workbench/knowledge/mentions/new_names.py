"""Mentions of the names to which curators have given a meaning, and which the files' vocabulary therefore lacks."""

from collections.abc import Iterable, Iterator

from workbench.knowledge.layered import differing
from workbench.knowledge.mentions.hits import Mention
from workbench.knowledge.mentions.index import Name, NameIndex
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials, stems
from workbench.language.tags import plain, split_tag

_LONGEST_NAME, _LONGEST_QUALIFIER = 3, 2
# A longer text is a run-on label, whose words do not describe each other.
_MOST_QUALIFIED_WORDS = 8


class NewNames:
    """It keeps every decided word that it has seen, so that a decision costs the same however many came before it.

    What a word means now, if anything, is always asked of the taxonomy at hand.
    """

    def __init__(self, index: NameIndex) -> None:
        self._index = index
        # Two, since a comparison asks of the earlier and the later state by turns.
        self._last_seen = self._seen_before = Taxonomy()
        self._learnt: set[str] = set()
        # The tags for a text, in the singular and the plural.
        self._tags: dict[Name, list[str]] = {}
        # For the name of a kind, such as "fish", the tags for each word that qualifies it, such as "smoked".
        self._qualified: dict[Name, dict[str, list[str]]] = {}
        self._kinds: dict[tuple[str, str], list[Name]] = {}

    def mentioned(self, subject: str, name: Name, ingredients: Iterable[str], taxonomy: Taxonomy) -> dict[str, Mention]:
        """`ingredients` are those that the subject is or mentions by the files' names."""
        self._learn(taxonomy)
        if not self._learnt:
            return {}
        found: dict[str, Mention] = {}
        for tag, part in [*self._as_written(name), *self._as_a_kind(name, ingredients)]:
            key = taxonomy.decided.get(tag)
            if key and tag != subject and part not in denials.denied(name.text):
                found.setdefault(key, Mention(name.text, part))
        return found

    def _as_written(self, name: Name) -> Iterator[tuple[str, str]]:
        """Each tag that the name has in it, beside those words."""
        for run in _runs(name.text, _LONGEST_NAME):
            for tag in self._tags.get(Name(name.language, run), ()):
                yield tag, run

    def _as_a_kind(self, name: Name, ingredients: Iterable[str]) -> Iterator[tuple[str, str]]:
        """A trout is a fish, so "smoked rainbow trout" is "smoked fish", and "fish, smoked" as a list may have it."""
        if name.text.count(" ") >= _MOST_QUALIFIED_WORDS:
            return
        qualifiers = _runs(name.text, _LONGEST_QUALIFIER)
        for key in ingredients:
            for kind in self._kinds_of(key, name.language):
                if kind == name or kind not in self._qualified:
                    continue
                for qualifier in qualifiers:
                    for tag in self._qualified[kind].get(qualifier, ()):
                        yield tag, qualifier

    def _kinds_of(self, key: str, language: str) -> list[Name]:
        if (key, language) not in self._kinds:
            texts = (self._index.name_in(kind, language) for kind in sorted(self._index.lineage(key)))
            self._kinds[key, language] = [Name(language, text) for text in texts if text]
        return self._kinds[key, language]

    def _learn(self, taxonomy: Taxonomy) -> None:
        last_seen = self._last_seen
        if taxonomy is last_seen or taxonomy is self._seen_before:
            return
        for tag in sorted(differing(last_seen.decided, taxonomy.decided) - self._learnt):
            self._add(tag)
            self._learnt.add(tag)
        self._seen_before, self._last_seen = last_seen, taxonomy

    def _add(self, tag: str) -> None:
        prefix, rest = split_tag(tag)
        language, words = prefix or "en", plain(rest).split()
        for form in stems.numbers(" ".join(words), language):
            self._tags.setdefault(Name(language, form), []).append(tag)
        for size in range(1, min(_LONGEST_QUALIFIER + 1, len(words))):
            for qualifier, kind in ((words[:size], words[size:]), (words[-size:], words[:-size])):
                for form in stems.numbers(" ".join(kind), language):
                    tags = self._qualified.setdefault(Name(language, form), {})
                    tags.setdefault(" ".join(qualifier), []).append(tag)


def _runs(text: str, longest: int) -> list[str]:
    """Of neighbouring words, the longest first."""
    words = text.split()
    sizes = range(longest, 0, -1)
    return [" ".join(words[start : start + size]) for size in sizes for start in range(len(words) - size + 1)]
