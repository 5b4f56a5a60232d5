"""What the rest of the workbench asks: what does this entry mention, or this word?"""

from collections.abc import Mapping
from typing import NamedTuple

from workbench.knowledge.mentions.decided import by_decided_words
from workbench.knowledge.mentions.entries import EntryMentions, Mention
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials
from workbench.language.tags import split_tag, words
from workbench.reader.cutting import plain_words
from workbench.reader.stretches import Standing, Stretch


class WordMentions(NamedTuple):
    """By ingredient, what a word affirms and what it says is absent."""

    mentioned: Mapping[str, Mention]
    denied: Mapping[str, Mention]


class Mentions:
    """For the files' taxonomy, and for every state of decisions on top of it."""

    def __init__(self, files: Taxonomy) -> None:
        self._files = files
        self._entries = EntryMentions(files)

    def __reduce__(self) -> tuple[type, tuple[Taxonomy]]:
        """All that it has read can be read again."""
        return Mentions, (self._files,)

    def of(self, subject: str, taxonomy: Taxonomy) -> Mapping[str, Mention]:
        """What an entry or a word mentions."""
        if subject not in self._files.own:
            return self.read(subject, taxonomy).mentioned
        mentioned = self.in_entry(subject)
        return {**by_decided_words(subject, [subject, *mentioned], taxonomy), **mentioned}

    def in_entry(self, key: str) -> Mapping[str, Mention]:
        """By the files alone."""
        return self._entries.of(key)

    def read(self, tag: str, taxonomy: Taxonomy) -> WordMentions:
        """A tag as a word, whatever it names. A longer name brings in what it mentions itself."""
        mentioned: dict[str, Mention] = {}
        denied: dict[str, Mention] = {}
        for stretch in stretches_in(tag, self._files):
            mention = Mention(words(tag), stretch.words)
            side = denied if stretch.standing == Standing.ABSENT else mentioned
            for key in (*stretch.ingredients, *stretch.treatments):
                if key in self._files.own:
                    side.setdefault(key, mention)
        # In "not gluten free oats", the name "gluten free oats" must not hide the gluten.
        text = plain_words(words(tag))
        for start, end in denials.unpromised(text):
            for match in self._files.undecided_reader.every_name(text[start:end], split_tag(tag)[0]):
                if match.meaning.entry:
                    mentioned.setdefault(match.meaning.entry, Mention(text, text[start:end][match.start : match.end]))
        for key, mention in list(mentioned.items()):
            for inner in sorted(self.in_entry(key).keys() - denied.keys()):
                mentioned.setdefault(inner, mention)
        return WordMentions({**by_decided_words(tag, mentioned, taxonomy), **mentioned}, denied)


def stretches_in(tag: str, files: Taxonomy) -> list[Stretch]:
    """By the files' names, which no decision hides. A tag's language is often wrong, so it is also read as a text."""
    reader = files.undecided_reader
    return [*reader.read_tag(tag).stretches, *reader.read(words(tag)).stretches]
