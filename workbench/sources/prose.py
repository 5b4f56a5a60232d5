"""A label's text, name and brands, spelt alike whichever form of catalog they came in.

Every catalog, and a snapshot, holds them as they were imported. They are tidied only here, on their way to be read.
"""

import html
import re
from html.entities import html5

import polars as pl

# What `str.strip` takes off, and so what a table's cell has lost already.
SPACES = (
    " \t\n\v\f\r\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
# Only a whole entity: "Fruit&notenmix" has none.
_ENTITY = re.compile("&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[0-9A-Za-z]+);")
# Each import that escaped the text again has added an "amp;", as in "bl&amp;eacute;".
_ESCAPED_AGAIN = re.compile("&(?:amp;)+")


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def with_plain_line_ends_in(texts: pl.Expr) -> pl.Expr:
    return texts.str.replace_all("\r\n?", "\n")


def unescaped(text: str) -> str:
    """With each HTML entity as its letter."""
    return _ENTITY.sub(_letter, text)


def tidied(texts: pl.Series) -> pl.Series:
    """Trimmed, with plain line ends and no HTML entities. A blank one is null."""
    plain = pl.select(with_plain_line_ends_in(pl.lit(texts)).str.strip_chars(SPACES).replace("", None)).to_series()
    escaped = plain.str.contains(_ENTITY.pattern).arg_true()
    letters = [unescaped(_ESCAPED_AGAIN.sub("&", text)) for text in plain.gather(escaped)]
    return plain.scatter(escaped, pl.Series(letters, dtype=pl.String)).alias(texts.name)


def _letter(entity: re.Match[str]) -> str:
    whole = entity[0]
    if whole.startswith("&#"):
        return html.unescape(whole)
    return html5.get(whole.removeprefix("&"), whole)
