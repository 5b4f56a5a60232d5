"""The words of each language that the workbench reads, from the files in `words/`.

`words/en.toml` explains the notation and every list. A list is known by its table and key, as in "denial.before".
Patterns are for plain text: lower-case words without accents or punctuation, one space apart.
"""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.language.tags import unaccented

FOLDER = Path(__file__).with_name("words")
LANGUAGES = ("en", "fr", "de", "es", "it", "nl", "pt", "pl", "sv")
# These put the thing before what describes it: "jus de pomme", but "Apfelsaft".
HEAD_FIRST = frozenset({"fr", "es", "it", "pt", "ca", "ro", "pl"})

_NUMBER = r"\d+(?: \d+)?"
_NOTHING = "(?!)"
_SIGNS = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|", "^": "^", "$": "$", "#": _NUMBER, "*": r"\w*"}
_PIECE = re.compile(r"\{(?P<list>[\w.]+)\}|\.\.(?P<gap>\d+) |(?P<any_word>(?<![^ ])\*(?![^ ]))|.")
_INNERMOST_BRACKETS = re.compile(r"\([^()\[\]]*\)|\[[^()\[\]]*\]")
_OPEN_ENDED = re.compile(r"[*#^${>]|\.\.")


def words(key: str, language: str | None = None) -> tuple[str, ...]:
    """The entries of a list as plain text: those of one language, or of all."""
    languages = (language,) if language else LANGUAGES
    return tuple(dict.fromkeys(word for each in languages for word in _entries(key, each)))


@cache
def word_set(key: str, language: str | None = None) -> frozenset[str]:
    """The same, for asking whether a word is in the list."""
    return frozenset(words(key, language))


@cache
def spelt_out(key: str, language: str) -> tuple[str, ...]:
    """Every text that the entries of a list stand for. An entry with another sign than brackets has no such texts."""
    return tuple(form for entry in lists(language).get(key, ()) for form in forms_of(entry))


def forms_of(entry: str) -> list[str]:
    """For "(cow|goat)[s] milk", four texts."""
    if _OPEN_ENDED.search(entry):
        return []
    found = _INNERMOST_BRACKETS.search(entry)
    if not found:
        return [entry]
    choices = found[0][1:-1].split("|")
    if found[0].startswith("["):
        choices.append("")
    before, after = entry[: found.start()], entry[found.end() :]
    return list(dict.fromkeys(form for choice in choices for form in forms_of(before + choice + after)))


def as_written(key: str) -> list[str]:
    """The entries of a list in all languages, with their capitals, accents and punctuation."""
    table, _, own = key.partition(".")
    return [entry for language in LANGUAGES for entry in _file(language).get(table, {}).get(own, ())]


@cache
def pattern(*keys: str, language: str | None = None) -> re.Pattern[str]:
    """Finds any phrase of these lists, as whole words."""
    return re.compile(rf"\b{expression(*keys, language=language)}\b")


def expression(*keys: str, language: str | None = None) -> str:
    """The phrases of these lists as a part of a regular expression, which captures no group."""
    languages = (language,) if language else LANGUAGES
    choices = {_translated(phrase, each) for key in keys for each in languages for phrase in _entries(key, each)}
    # The first choice that fits is taken, so "traces of" must come before "traces".
    longest_first = sorted(choices, key=lambda choice: (-len(choice), choice))
    return f"(?:{'|'.join(longest_first) or _NOTHING})"


def _translated(phrase: str, language: str) -> str:
    def translate(piece: re.Match[str]) -> str:
        if piece["list"]:
            return expression(piece["list"], language=language)
        if piece["gap"]:
            return rf"(?:\w+ ){{0,{piece['gap']}}}"
        if piece["any_word"]:
            return r"\w+"
        return _SIGNS.get(piece[0], piece[0])

    own, _, following = phrase.partition(" > ")
    if following:
        return rf"{_PIECE.sub(translate, own)}(?= {_PIECE.sub(translate, following)}\b)"
    return _PIECE.sub(translate, own)


def _entries(key: str, language: str) -> tuple[str, ...]:
    if key not in lists("en"):
        raise WorkbenchError(f"No list of words is called {key!r}. {FOLDER / 'en.toml'} has all the lists.")
    if language not in LANGUAGES:
        return ()
    return lists(language).get(key, ())


@cache
def lists(language: str) -> Mapping[str, tuple[str, ...]]:
    """All that a language's file holds."""
    tables = _file(language)
    return {
        f"{table}.{key}": tuple(map(_plain, entries)) for table, own in tables.items() for key, entries in own.items()
    }


@cache
def _file(language: str) -> Mapping[str, Mapping[str, list[str]]]:
    return tomllib.loads((FOLDER / f"{language}.toml").read_text(encoding="utf-8"))


def _plain(entry: str) -> str:
    """As `tags.plain` would write it, but with the signs of the notation kept."""
    return re.sub("['’-]", " ", unaccented(entry.lower()))
