"""The reader. `Reader._read` shows every step from a text to its stretches."""

import re
from collections.abc import Sequence

from workbench.language.tags import split_tag
from workbench.reader.cutting import Piece, Punctuation, ends_in_brackets, mended, origins, pieces_of, plain_words
from workbench.reader.index import Languages, NameIndex
from workbench.reader.languages import languages_of
from workbench.reader.matching import NO_DECISIONS, DecidedNames, Words, find
from workbench.reader.phrases import Phrase, read_phrase, standing_of
from workbench.reader.scopes import scopes
from workbench.reader.stretches import Reading, Role, Standing, Stretch
from workbench.reader.tiling import tiled
from workbench.reader.wording import WordingScope
from workbench.reader.words import Match, WordReader, moved

_LANGUAGE_SETS_KEPT = 200
_LETTERS_KEPT = 500_000
_A_WORD = re.compile("[^ 0-9]{2}")


class Reader:
    """For one taxonomy, with its decisions."""

    def __init__(self, index: NameIndex) -> None:
        self.index = index
        self._decided = NO_DECISIONS
        self._readings: dict[tuple[str, str | None, bool, str | None], Reading] = {}
        self._letters_kept = 0
        self._word_readers: dict[tuple[Languages, bool], WordReader] = {}

    def with_decisions(self, decided: DecidedNames) -> "Reader":
        """No decision changes what a single word means in the files, so the two share the words that they have read."""
        reader = Reader(self.index)
        reader._decided = decided
        reader._word_readers = self._word_readers
        return reader

    def read(
        self, text: str, language: str | None = None, *, borrow: bool = True, without: str | None = None
    ) -> Reading:
        """A text is read in the languages that its words prove, and in `language`. Without `borrow`, in that one alone.

        `without` is an entry whose names are passed over, which shows what they mention: rye and flour, for rye flour.
        """
        # A label is asked about once for each condition.
        question = (text, language, borrow, without)
        reading = self._readings.get(question)
        if reading is None:
            if self._letters_kept > _LETTERS_KEPT:
                self._readings, self._letters_kept = {}, 0
            reading = self._readings[question] = self._read(*question)
            self._letters_kept += len(text)
        return reading

    def _read(self, text: str, language: str | None, borrow: bool, without: str | None) -> Reading:
        pieces = pieces_of(mended(text))
        plain = [plain_words(piece.printed) for piece in pieces]

        languages = self.index.bit(language)
        if borrow:
            languages |= languages_of(plain, self.index)
        word_reader = self._word_reader(languages, borrow, without)

        phrases = [read_phrase(words, word_reader, self._decided, without) for words in plain]
        in_scope = scopes([(piece.mark, phrase.shape) for piece, phrase in zip(pieces, phrases, strict=True)])
        owners = _owners(pieces, phrases)

        stretches, declared_unread = [], []
        for place, (piece, phrase) in enumerate(zip(pieces, phrases, strict=True)):
            standings = _standings(phrase, in_scope[place], _is_between_brackets(pieces, place))
            stretches += _in_text(tiled(plain[place], phrase, standings), plain[place], piece, owners[place])
            if in_scope[place] == WordingScope.ALLERGEN_LIST and phrase.is_foreign:
                declared_unread.append((piece.start, piece.start + len(piece.printed)))
        return Reading(
            tuple(stretches),
            words_read=sum(phrase.words_read for phrase in phrases),
            words_unread=sum(phrase.words_unread for phrase in phrases),
            declared_unread=tuple(declared_unread),
            ends_in_brackets=ends_in_brackets(pieces),
        )

    def read_tag(self, tag: str, *, borrow: bool = True, without: str | None = None) -> Reading:
        """The places are those in the tag without its prefix."""
        language, rest = split_tag(tag)
        return self.read(rest, language, borrow=borrow, without=without)

    def phrase(self, plain: str, languages: Languages, may_have_wording: bool = True) -> Phrase:
        """The step of `read` that is slow, for those who read each distinct phrase of many labels once."""
        word_reader = self._word_reader(languages, borrow=True, without=None)
        return read_phrase(plain, word_reader, self._decided, may_have_wording=may_have_wording)

    def every_name(self, plain: str, language: str | None) -> list[Match]:
        """Every name of the files in some plain words, before the longest are chosen, and whatever is denied."""
        languages = self.index.bit(language) | languages_of([plain], self.index)
        word_reader = self._word_reader(languages, borrow=True, without=None)
        words = Words.of(plain, word_reader)
        matches = find(words, word_reader)
        for word, start in zip(words.plain, words.starts, strict=True):
            matches += moved(word_reader.parts_of(word), start)
        return [match for match in dict.fromkeys(matches) if match.meaning.role == Role.NAME]

    def _word_reader(self, languages: Languages, borrow: bool, without: str | None) -> WordReader:
        found = self._word_readers.get((languages, borrow))
        if found is None:
            if len(self._word_readers) >= _LANGUAGE_SETS_KEPT:
                self._word_readers.clear()
            found = self._word_readers[languages, borrow] = WordReader(self.index, languages, borrow)
        return found.without(without) if without else found


def _standings(phrase: Phrase, scope: WordingScope, is_between_brackets: bool) -> list[Standing]:
    return [standing_of(named.standing, scope, is_between_brackets and phrase.is_one_name) for named in phrase.names]


def _is_between_brackets(pieces: Sequence[Piece], place: int) -> bool:
    is_last = place + 1 == len(pieces)
    return pieces[place].mark == Punctuation.OPEN and not is_last and pieces[place + 1].mark == Punctuation.CLOSE


def _owners(pieces: Sequence[Piece], phrases: Sequence[Phrase]) -> list[tuple[str, ...] | None]:
    """For each phrase in brackets, the ingredients that are named before them: butter, in "butter (5%) (milk)"."""
    found: list[tuple[str, ...] | None] = []
    last_named: tuple[str, ...] = ()
    owners: tuple[str, ...] | None = None
    for piece, phrase in zip(pieces, phrases, strict=True):
        if piece.mark == Punctuation.OPEN:
            owners = last_named
        elif piece.mark in (Punctuation.CLOSE, Punctuation.STOP):
            owners = None
        found.append(owners)
        if _A_WORD.search(" ".join(phrase.words.plain)):
            last_named = tuple(sorted({named.match.meaning.entry for named in phrase.names if phrase.can_own(named)}))
    return found


def _in_text(stretches: list[Stretch], plain: str, piece: Piece, owners: tuple[str, ...] | None) -> list[Stretch]:
    """From places in a plain phrase to places in the text."""
    if piece.start == 0 and piece.printed == plain:
        return stretches
    places = origins(piece.printed)
    return [
        stretch._replace(
            start=piece.start + places[stretch.start],
            end=piece.start + places[stretch.end - 1] + 1,
            owners=owners if stretch.standing == Standing.DECLARED else None,
        )
        for stretch in stretches
    ]
