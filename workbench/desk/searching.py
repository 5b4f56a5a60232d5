"""What a search finds: the texts that hold every one of its words, whatever their accents and case."""

import polars as pl

from workbench import barcodes
from workbench.language.tags import SPELT_OUT, plain

_ACCENTS = "[\u0300-\u036f]"


def matches(search: str, *texts: str) -> bool:
    text = plain(" ".join(texts))
    return all(word in text for word in plain(search).split())


def folded(texts: pl.Expr) -> pl.Expr:
    return texts.str.to_lowercase().str.normalize("NFKD").str.replace_all(_ACCENTS, "").str.replace_many(SPELT_OUT)


def holds_words(folded_texts: pl.Expr, search: str) -> pl.Expr:
    """`matches`, for a column. A search with no word in it finds nothing."""
    words = plain(search).split()
    if not words:
        return pl.lit(False)
    return pl.all_horizontal(folded_texts.str.contains(word, literal=True) for word in words)


def barcode_in(search: str) -> str | None:
    """It may be typed in groups, as it is printed."""
    digits = "".join(search.replace("-", " ").split())
    return digits if barcodes.is_valid(digits) else None
