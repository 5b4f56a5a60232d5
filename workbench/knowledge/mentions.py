"""Which ingredients a name mentions. It knows only the taxonomy's own names, so it serves every condition alike."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from workbench.knowledge.taxonomy import Taxonomy
from workbench.language import denials
from workbench.language.tags import ANY_LANGUAGE, plain, split_tag
from workbench.language.vocabulary import Hit, Vocabulary

# A label's language is often not the one that its tags claim.
_LABEL_LANGUAGES = ("en", "fr", "de", "es", "it", "nl", "pt", "pl", "sv")
_EVERYWHERE = (*_LABEL_LANGUAGES, ANY_LANGUAGE)
_DISTINCTIVE = 5
_WELL_TRANSLATED = 12
_LONGEST_TEXT = 2_000
_LONGEST_DECIDED = 3
_MOST_USERS = 50


class Mention(NamedTuple):
    # The name, and the letters in it that do the mentioning.
    name: str
    part: str


class Reading(NamedTuple):
    mentioned: Mapping[str, Mention]
    denied: Mapping[str, Mention]


class Mentions:
    """For the files' taxonomy. It reads lazily, and keeps what it has read."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._vocabularies: dict[str, Vocabulary] = {}
        self._entries: dict[str, Mapping[str, Mention]] = {}
        self._paired: dict[str, dict[str, list[str]]] = {}
        self._held: dict[str, set[str]] = {}
        self._rooted: dict[tuple[str, str], list[str]] = {}

    def __reduce__(self) -> tuple[type, tuple[Taxonomy]]:
        return Mentions, (self._taxonomy,)

    def of(self, subject: str, taxonomy: Taxonomy) -> Mapping[str, Mention]:
        """What an entry or a word mentions, under a taxonomy that may have decisions."""
        if subject not in self._taxonomy.entries:
            return self.read(subject, taxonomy).mentioned
        if subject not in self._entries:
            self._entries[subject] = self._in_entry(subject)
        return {**dict(self._decided(*self._main_name(subject), taxonomy, subject)), **self._entries[subject]}

    def read(self, tag: str, taxonomy: Taxonomy) -> Reading:
        """A tag as a word, whatever it names."""
        prefix, rest = split_tag(tag)
        language, text = prefix or "en", plain(rest[:_LONGEST_TEXT])
        hits = [hit for hit in self._hits(language, text, _EVERYWHERE) if hit.kind != "letters"]
        hits += self._derived(language, text, hits)
        # In "not gluten free oats", the name "gluten free oats" must not hide the gluten.
        doubted = [
            hit for start, end in denials.unpromised(text) for hit in hits if start <= hit.start < hit.end <= end
        ]
        hits = [*self._unmasked([*hits, *self._idioms(language, text, hits)]), *doubted]
        # "Buchweizen" is a name of its own, and not a compound that happens to be new.
        hits = [hit for hit in hits if hit.kind != "tail" or not any(_within(hit, other, True) for other in hits)]
        said, denied = _divided(hits, text, language)
        return Reading(dict(self._decided(language, text, taxonomy, tag)) | said, denied)

    def found(self, language: str, text: str) -> tuple[list[Hit], list[tuple[Hit, Hit]]]:
        """The names in a plain text; and each that lies in the longer name of something else, beside that name."""
        every = self._hits(language, text, _EVERYWHERE)
        hits = [hit for hit in every if hit.kind != "letters"]
        hits += self._idioms(language, text, hits)
        beaten = [
            (inner, outer)
            for outer in hits
            for inner in every
            if _within(inner, outer, True)
            and outer.kind != "tail"
            and (inner.ingredient in self._merely_held(outer.ingredient) or self._unrelated(inner, outer, text))
        ]
        return [
            hit for hit in hits if not any(_within(one, hit) and not _within(two, hit) for one, two in beaten)
        ], beaten

    def namesakes(self, hits: Sequence[Hit]) -> list[tuple[Hit, Hit]]:
        """Each name that ends the name of something of another family, beside it: cocoa butter is no butter.

        The taxonomy may only lack the link, so this guides suggestions, and never clears a suspect.
        """
        return [
            (inner, outer)
            for outer in hits
            for inner in hits
            if _within(inner, outer, True)
            and outer.kind != "tail"
            and self._main_name(outer.ingredient)[1].endswith(f" {self._main_name(inner.ingredient)[1]}")
            and (above := self._taxonomy.ancestors(outer.ingredient))
            and {inner.ingredient, *self._taxonomy.ancestors(inner.ingredient)}.isdisjoint(above)
        ]

    def named(self, language: str, text: str) -> str | None:
        """The one entry that has this very name, accents aside."""
        entries = self._vocabulary(language).entries(text)
        return entries.pop() if len(entries) == 1 else None

    def knows(self, language: str, word: str) -> bool:
        return self._vocabulary(language).has_word(word)

    def _unrelated(self, inner: Hit, outer: Hit, text: str) -> bool:
        """One closed word whose English name says nothing of the part: an "Erdmandel" is a tigernut, and no almond."""
        language, name = self._main_name(outer.ingredient)
        if language != "en" or " " in text[outer.start : outer.end] or inner.start == outer.start:
            return False
        said = {outer.ingredient, *(hit.ingredient for hit in self._vocabulary("en").hits(name))}
        return inner.ingredient not in said.union(*map(self._taxonomy.ancestors, said))

    def _idioms(self, language: str, text: str, hits: list[Hit]) -> list[Hit]:
        """Two words that are no name, though other names show what they mean, as "farine de blé noir" does."""
        found = []
        for hit in (hit for hit in hits if hit.kind == "word" and hit.end < len(text)):
            end = (text + " ").index(" ", hit.end + 1)
            users = set(self._pairs(language).get(text[hit.start : end], ()))
            users = {key for key in users if self._main_name(key)[0] == "en"}
            if users and all(hit.ingredient in self._merely_held(key) for key in users):
                holders = (
                    each for each in self._vocabulary("en").hits(self._main_name(min(users))[1]) if each.kind == "word"
                )
                meant = [each for each in holders if hit.ingredient in self._merely_held(each.ingredient)]
                found += [Hit(hit.start, end, each.ingredient, "word") for each in meant[:1]]
        return found

    def _derived(self, language: str, text: str, hits: list[Hit]) -> list[Hit]:
        """Words made from a name, as "mleczna" is from "mleko", where no name or denial explains them."""
        if language == "en":
            return []
        explained = [hit[:2] for hit in hits if hit.kind == "word"]
        explained += [denial.span for denial in denials.find(text, language)]
        return [
            Hit(*word.span(), key, "word")
            for word in re.finditer(r"\S+", text)
            if len(word[0]) >= _DISTINCTIVE
            if not any(start < word.end() and word.start() < end for start, end in explained)
            for key in self._roots(language, word[0])
        ]

    def _roots(self, language: str, word: str) -> list[str]:
        """The entries that use the word tell what it means: "czekolada mleczna" is milk chocolate."""
        if (language, word) not in self._rooted:
            own, english = self._vocabulary(language), self._vocabulary("en")
            names = [self._main_name(key) for key in sorted(own.users(word))[:_MOST_USERS]]
            meanings = [
                {hit.ingredient for hit in english.hits(name) if hit.kind == "word"}
                for spoken, name in names
                if spoken == "en"
            ]
            if meanings:
                times = Counter(key for meaning in meanings for key in meaning if own.akin(word, key))
                roots = {key for key in times if 3 * times[key] >= len(meanings)}
            else:
                roots = own.suffixed(word)
            self._rooted[language, word] = sorted(roots)
        return self._rooted[language, word]

    def _in_entry(self, key: str) -> dict[str, Mention]:
        main = self._main_name(key)
        names, borrowed = self._names[1].get(key, []), ["en", ANY_LANGUAGE]
        if len({language for language, _ in names}) >= _WELL_TRANSLATED:
            # Among dozens of languages some name is always alike by chance, and a true mention shows in these too.
            names, borrowed = [name for name in names if name[0] in _LABEL_LANGUAGES], []
        found: dict[str, Mention] = {}
        for language, text in dict.fromkeys([main, *names]):
            hits = [
                hit
                for hit in self._hits(
                    language, text, _EVERYWHERE if borrowed and (language, text) == main else borrowed
                )
                if hit.ingredient != key
                and hit.kind != "letters"
                and (hit.kind != "tail" or hit.end - hit.start >= _DISTINCTIVE)
            ]
            if (language, text) == main:
                hits += [hit for hit in self._derived(language, text, hits) if hit.ingredient != key]
            if any(hit.ingredient not in found for hit in hits):
                found = _divided(self._unmasked(hits), text, language)[0] | found
        spared = self._merely_held(key) if found else set()
        return {each: how for each, how in found.items() if spared.isdisjoint({each, *self._taxonomy.ancestors(each)})}

    def _merely_held(self, key: str) -> set[str]:
        """What its English names deny, or only hold the letters of. "Blé noir" is no wheat, as buckwheat is none."""
        if key not in self._held:
            main, held, said = self._main_name(key), set(), {key}
            for language, text in {main, *(name for name in self._names[1].get(key, ()) if name[0] == "en")}:
                hits = list(self._vocabulary(language).hits(text))
                held |= {hit.ingredient for hit in hits}
                real = [hit for hit in hits if hit.kind == "word" or (hit.kind == "part" and self._plain(key, hit))]
                # Only shorter entries can mask, so this ends, and its result does not depend on what was asked first.
                shorter = [hit for hit in real if len(self._main_name(hit.ingredient)[1]) < len(main[1])]
                said |= _divided(self._unmasked(real, shorter), text, language)[0].keys()
            self._held[key] = held - said.union(*map(self._taxonomy.ancestors, said))
        return self._held[key]

    def _plain(self, key: str, hit: Hit) -> bool:
        """Whether a compound means what it says. In English it may be an idiom, as "eggplant" is: ask the others."""
        names = [name for name in self._names[1].get(key, ()) if name[0] in _LABEL_LANGUAGES[1:]]
        comparable = {language for language, _ in self._names[1].get(hit.ingredient, ())} & {name[0] for name in names}
        if self._main_name(key)[0] != "en" or len(comparable) < 3:
            return True
        kin = {hit.ingredient, *self._taxonomy.descendants(hit.ingredient)} - {key}
        mentioning = {
            language
            for language, name in names
            if any(each.ingredient in kin and each.kind != "letters" for each in self._vocabulary(language).hits(name))
        }
        return len(mentioning) * 3 > len(comparable)

    def _hits(self, language: str, text: str, others: Sequence[str]) -> list[Hit]:
        """In its own language, and in the others for the words that its own cannot explain."""
        own = self._vocabulary(language)
        hits = list(own.hits(text))
        read = [hit for hit in hits if hit.kind == "word" and " " not in text[hit.start : hit.end]] if others else []
        if len({hit.start for hit in read}) > text.count(" "):
            return hits
        for other in (other for other in others if other != language):
            for hit in self._vocabulary(other).hits(text):
                size = hit.end - hit.start
                if hit.kind == "word" and size < _DISTINCTIVE:
                    new = size > 2 and others is _EVERYWHERE and not own.has_word(text[hit.start : hit.end])
                    # English "not" is no Swedish nut.
                    new = new and not (hit.end < len(text) and denials.is_wording(text[hit.start : hit.end]))
                    telling = new or other == ANY_LANGUAGE
                else:
                    telling = size >= _DISTINCTIVE and hit.kind in ("word", "part")
                if telling and not any(_within(hit, each) for each in read):
                    hits.append(hit)
        return hits

    def _unmasked(self, hits: list[Hit], masking: list[Hit] | None = None) -> list[Hit]:
        """Without what lies in a longer known name that merely holds its letters, and what leans on that."""
        longer = [hit for hit in (hits if masking is None else masking) if hit.kind in ("word", "part")]
        masks = [
            (inner, outer)
            for outer in longer
            for inner in hits
            if _within(inner, outer, True) and inner.ingredient in self._merely_held(outer.ingredient)
        ]
        return [hit for hit in hits if not any(_within(one, hit) and not _within(two, hit) for one, two in masks)]

    def _decided(self, language: str, text: str, taxonomy: Taxonomy, own: str) -> Iterator[tuple[str, Mention]]:
        """Curators' new names count as whole words."""
        words = text.split()
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST_DECIDED, len(words)) + 1):
                tag, part = f"{language}:{'-'.join(words[start:end])}", " ".join(words[start:end])
                if tag != own and (key := taxonomy.decided.get(tag)) and part not in denials.denied(text):
                    yield key, Mention(text, part)

    def _main_name(self, key: str) -> tuple[str, str]:
        if english := self._taxonomy.entries[key].names.get("en"):
            return "en", plain(english[0])
        language, rest = split_tag(key)
        return language or "en", plain(rest)

    def _pairs(self, language: str) -> dict[str, list[str]]:
        """For two neighbouring words, the entries that have them in a name."""
        if language not in self._paired:
            pairs: dict[str, list[str]] = {}
            for name, key in self._names[0].get(language, ()):
                for pair in pairwise(name.split()):
                    pairs.setdefault(" ".join(pair), []).append(key)
            self._paired[language] = pairs
        return self._paired[language]

    def _vocabulary(self, language: str) -> Vocabulary:
        if language not in self._vocabularies:
            self._vocabularies[language] = Vocabulary(language, self._names[0].get(language, ()))
        return self._vocabularies[language]

    @cached_property
    def _names(self) -> tuple[dict[str, list[tuple[str, str]]], dict[str, list[tuple[str, str]]]]:
        """Each language's names with their entries, and each entry's names with their languages."""
        by_language: dict[str, list[tuple[str, str]]] = {}
        by_entry: dict[str, list[tuple[str, str]]] = {}
        for language, form, key in self._taxonomy.spelled:
            if text := form.replace("-", " ").strip():
                by_language.setdefault(language, []).append((text, key))
                by_entry.setdefault(key, []).append((language, text))
        return by_language, by_entry


def _within(inner: Hit, outer: Hit, strictly: bool = False) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end and not (strictly and inner[:2] == outer[:2])


def _divided(hits: list[Hit], text: str, language: str) -> tuple[dict[str, Mention], dict[str, Mention]]:
    """Those that the text affirms, and those that it denies."""
    said: dict[str, Mention] = {}
    denied: dict[str, Mention] = {}
    found = denials.find(text, language) if hits else []
    for hit in hits:
        absent = any(
            start < hit.end and hit.start < end and not (hit.start <= denial.span[0] and denial.span[1] <= hit.end)
            for denial in found
            for start, end in denial.absent
        )
        (denied if absent else said).setdefault(hit.ingredient, Mention(text, text[hit.start : hit.end]))
    return said, denied
