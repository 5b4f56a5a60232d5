"""Forms of a text in which unimportant differences of spelling vanish."""

import re

from workbench.language.stems import stem
from workbench.language.tags import plain, split_tag

_SOUNDS = (("ph", "f"), ("th", "t"), ("y", "i"), ("k", "c"), ("z", "c"))
_DOUBLED = re.compile(r"([a-z])(?=\1)")


def read_tag(tag: str) -> tuple[str | None, str]:
    """A tag's language and its plain text."""
    language, rest = split_tag(tag)
    return language, plain(rest)


def sound(text: str) -> str:
    """Plain text without the letters on which European languages differ: "phosphat" and "fosfat" meet."""
    for letters, simpler in _SOUNDS:
        text = text.replace(letters, simpler)
    return _DOUBLED.sub("", text)


def sounded_stem(word: str) -> str:
    """With the endings of every language, since a word is compared with the names of all."""
    return sound(stem(word))
