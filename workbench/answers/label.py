"""All that the catalog knows of one product's ingredients."""

import hashlib
from dataclasses import dataclass

import polars as pl

# No label holds these two control characters.
_BETWEEN_PARTS = "\x1e"
_BETWEEN_TAGS = "\x1f"


@dataclass(frozen=True)
class Label:
    """A part that is empty is not known. Tags are in their stored order, without the null and the empty ones."""

    # As the catalog spells it.
    barcode: str
    tags: tuple[str, ...] = ()
    printed: tuple[str, ...] = ()
    allergens: tuple[str, ...] = ()
    traces: tuple[str, ...] = ()
    claims: tuple[str, ...] = ()
    text: str = ""

    @property
    def fingerprint(self) -> str:
        """It changes when the label does. It is MD5 so that the app's PostgreSQL can work it out from the row."""
        lists = (self.tags, self.printed, self.allergens, self.traces, self.claims)
        parts = [_BETWEEN_TAGS.join(tags) for tags in lists] + [self.text]
        return _digest(_BETWEEN_PARTS.join(parts).encode())


def fingerprints_of(rows: pl.DataFrame) -> pl.Series:
    """The same for rows as `Queries.labels` gives them."""
    filled = pl.element().filter(pl.element() != "")
    lists = pl.col("tags", "printed", "allergens", "traces", "claims").list.eval(filled).list.join(_BETWEEN_TAGS)
    whole = pl.concat_str(lists.fill_null(""), pl.col("ingredients_text").fill_null(""), separator=_BETWEEN_PARTS)
    contents = rows.select(whole.cast(pl.Binary)).to_series().to_list()
    return pl.Series([_digest(content) for content in contents], dtype=pl.String)


def _digest(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()
