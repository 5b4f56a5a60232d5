"""The tag form of a name, as Open Food Facts stores it in `ingredients_tags`."""

import re
import unicodedata

ANY_LANGUAGE = "xx"
_UNACCENTED_LANGUAGES = frozenset({"en", "fr", "es", "it", "pt", "ca", "nl", "sk", ANY_LANGUAGE})
_UNACCENT = str.maketrans("àáâãäåçèéêëìíîïñòóôõöùúûüýÿ", "aaaaaaceeeeiiiinooooouuuuyy") | {
    ord("œ"): "oe",
    ord("æ"): "ae",
    ord("ß"): "ss",
}
_HYPHENS = re.compile("-{2,}")
PREFIX = "[a-z]{2,3}(?:_[a-z]{2,4})?"
_PREFIX = re.compile(f"({PREFIX}):(.*)", re.DOTALL)


class _Separators(dict[int, str]):
    """A translation table filled on demand. `\\w` would not do: it drops the vowel signs of Thai and Hindi."""

    def __missing__(self, code: int) -> str:
        keeps = unicodedata.category(chr(code))[0] in "LMN" and not 0xA0 <= code <= 0xBF
        self[code] = chr(code) if keeps else "-"
        return self[code]


_SEPARATORS = _Separators()


def tag_form(language: str, name: str) -> str:
    text = unicodedata.normalize("NFC", name).lower()
    if language in _UNACCENTED_LANGUAGES and not text.isascii():
        text = text.translate(_UNACCENT)
    return f"{language}:{_HYPHENS.sub('-', text.translate(_SEPARATORS)).strip('-')}"


def folded(text: str) -> str:
    """The tag form of a text in any language, without a prefix."""
    return tag_form(ANY_LANGUAGE, text).partition(":")[2]


def split_tag(tag: str) -> tuple[str | None, str]:
    """The language, which real tags can lack, and the rest."""
    match = _PREFIX.fullmatch(tag)
    return (match[1], match[2]) if match else (None, tag)


def words(tag: str) -> str:
    """A tag as a person would read it."""
    return split_tag(tag)[1].replace("-", " ").strip() or tag


def own_name(tag: str) -> dict[str, tuple[str, ...]]:
    """The name whose tag form is this very tag, if one would name no other tag as well."""
    language, _ = split_tag(tag)
    fits = language and language != ANY_LANGUAGE and tag_form(language, words(tag)) == tag
    return {language: (words(tag),)} if language and fits else {}
