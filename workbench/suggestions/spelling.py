"""Forms of a text in which unimportant differences of spelling vanish."""

import re

from workbench.language.tags import plain, split_tag

_SOUNDS = (("ph", "f"), ("th", "t"), ("y", "i"), ("k", "c"), ("z", "c"))
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:[aeio]*s|en|[aeio]+)\b")


def read_tag(tag: str) -> tuple[str | None, str]:
    """A tag's language and its plain text."""
    language, rest = split_tag(tag)
    return language, plain(rest)


def sound(text: str) -> str:
    """Plain text without the letters on which European languages differ: "phosphat" and "fosfat" meet."""
    for letters, simpler in _SOUNDS:
        text = text.replace(letters, simpler)
    return _DOUBLED.sub("", text)


def stems(sounded: str) -> str:
    """Each word without its ending of number or gender. Crude, but the same for every language."""
    return _ENDING.sub("", sounded)


def is_plural(one: str, other: str) -> bool:
    """Whether either plain word is the other's plural."""
    short, long = sorted((one, other), key=len)
    if len(short) < 3 or not short.isalpha():
        return False
    return (
        (long == f"{short}s" and not short.endswith("s"))
        or (long == f"{short}es" and (short.endswith(("o", "ch", "sh", "ss", "x")) or len(short) > 4))
        or (long == f"{short[:-1]}ies" and short.endswith("y"))
        or (long == f"{short}x" and short.endswith(("au", "ou")))
    )
