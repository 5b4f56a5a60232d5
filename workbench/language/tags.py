"""The tag form of a name, as Open Food Facts stores it in `ingredients_tags`."""

import re
import unicodedata

ANY_LANGUAGE = "xx"
UNACCENTED_LANGUAGES = frozenset({"en", "fr", "es", "it", "pt", "ca", "nl", "sk", ANY_LANGUAGE})
UNACCENT = dict(zip("àáâãäåçèéêëìíîïñòóôõöùúûüýÿ", "aaaaaaceeeeiiiinooooouuuuyy", strict=True))
UNACCENT |= {"œ": "oe", "æ": "ae", "ß": "ss"}
_UNACCENT = str.maketrans(UNACCENT)
_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters that have no accent to take off.
SPELT_OUT = {"ł": "l", "ø": "o", "đ": "d", "ı": "i", "œ": "oe", "æ": "ae", "ß": "ss"}
_SPELLING = re.compile(f"[{''.join(SPELT_OUT)}]")
# The signs that Open Food Facts turns into a hyphen. It keeps every other, such as "、" and "‐".
_PUNCTUATION = re.compile(r"(?:&(?:quot|lt|gt);|[\s\0-/:-@\[-`{-~¡-¬®-¿×ˆ˜\u200b–—‘’‚“”„†‡•…‰‹›€™⅓⅔])+")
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
    if name.isascii():
        text = name.lower()
    else:
        # Python would write a sigma at the end of a word as "ς", and Open Food Facts does not.
        text = unicodedata.normalize("NFC", name).replace("Σ", "σ").lower()
        if language in UNACCENTED_LANGUAGES:
            text = text.translate(_UNACCENT)
    return f"{language}:{_PUNCTUATION.sub('-', text).strip('-')}"


def in_tag_form(tag: str) -> str:
    """A tag as it is compared and totalled: `fr:Farine de blé` is `fr:farine-de-ble`.

    A tag stays as it is if it has no language, or if nothing would be left of it, as of `fr:???`.
    """
    language, name = split_tag(tag)
    if language is None:
        return tag
    form = tag_form(language, name)
    if form == f"{language}:":
        return tag
    return form


def folded(text: str) -> str:
    """For comparing texts: like a tag form in any language, but with no sign left that is not a letter or a digit."""
    form = tag_form(ANY_LANGUAGE, text).removeprefix(f"{ANY_LANGUAGE}:")
    return _HYPHENS.sub("-", form.translate(_SEPARATORS)).strip("-")


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).lower()
    return _SPELLING.sub(lambda letter: SPELT_OUT[letter[0]], text)


def plain(text: str) -> str:
    """Lower-case words without accents or punctuation, one space apart."""
    return folded(unaccented(text)).replace("-", " ")


def split_tag(tag: str) -> tuple[str | None, str]:
    """The language, which real tags can lack, and the rest."""
    match = _PREFIX.fullmatch(tag)
    return (match[1], match[2]) if match else (None, tag)


def words(tag: str) -> str:
    """A tag as a person would read it."""
    _, rest = split_tag(tag)
    return rest.replace("-", " ").strip() or tag


def own_name(tag: str) -> dict[str, tuple[str, ...]]:
    """The name whose tag form is this very tag, if one would name no other tag as well."""
    language, _ = split_tag(tag)
    if not language or language == ANY_LANGUAGE or tag_form(language, words(tag)) != tag:
        return {}
    return {language: (words(tag),)}
