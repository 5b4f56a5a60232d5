"""What `cutting.py` does for one text, in columns."""

import re
from collections.abc import Mapping
from functools import cache

import polars as pl

from workbench.reader.cutting import PLAIN_CHARACTERS, WRAPPED_LINE, Punctuation, mends

# Goes in front of every mark, to split at. Where a label has this character, another that is no letter stands in.
_CUT = "\x1f"
_CUT_MARKS = {mark.value: _CUT + mark.value for mark in Punctuation}


def pieces_of(texts: pl.Series) -> pl.DataFrame:
    """`product, piece`, in order. A piece is a mark and the printed phrase after it."""
    cut = texts.fill_null("").str.replace_many(_mends_and_cuts(), leftmost=True)
    with_lines = cut.str.contains("\n", literal=True).arg_true()
    if len(with_lines):
        mended = cut.gather(with_lines).str.replace_all(_CUT, "", literal=True)
        cut = cut.scatter(with_lines, mended.str.replace_all(WRAPPED_LINE, "${1} ${2}").str.replace_many(_CUT_MARKS))
    pieces = (Punctuation.STOP.value + cut).str.split(_CUT)
    return pieces.to_frame("piece").with_row_index("product").explode("piece")


def plain_words(printed: pl.Series) -> pl.Series:
    characters = set(printed.str.join("").item())
    forms = {character: PLAIN_CHARACTERS[ord(character)] for character in characters}
    changes = {character: form for character, form in forms.items() if form != character}
    if changes:
        printed = printed.str.replace_many(changes)
    return printed.str.strip_chars(" ").str.replace_all("  +", " ")


@cache
def _mends_and_cuts() -> Mapping[str, str]:
    """Both steps in one pass over the texts."""
    any_mark = re.compile(f"[{re.escape(''.join(Punctuation))}]")
    cut = {found: any_mark.sub(_CUT + r"\g<0>", mended) for found, mended in mends().items()}
    return cut | _CUT_MARKS | {_CUT: "_"}
