"""All that the catalog knows of one product's ingredients."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from workbench.sources import prose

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
    categories: tuple[str, ...] = ()
    # The text as the catalog holds it, where tidying has changed it: "bl&eacute; " for "blé".
    untidy_text: str = ""

    @property
    def claims_and_categories(self) -> tuple[str, ...]:
        """The tags on which a verdict may depend."""
        return (*self.claims, *self.categories)

    @property
    def fingerprint(self) -> str:
        """It changes when the label does. The app's PostgreSQL works out the same, by sql/app/fingerprint.sql.

        That is why it is MD5, and why it takes the text with its HTML entities, which PostgreSQL cannot decode.
        Categories are not printed, and are often reshuffled, so a person's decision does not lapse with them.
        """
        parts = [*self._lists, self._stored_text.strip()]
        return _digest(prose.with_plain_line_ends(_BETWEEN_PARTS.join(parts)))

    def matches(self, fingerprint: str) -> bool:
        """Whether this is the label that had the fingerprint."""
        return fingerprint == self.fingerprint or fingerprint in self._fingerprints_of_format_3

    def matches_start(self, start: str) -> bool:
        """The same for a fingerprint's first characters, which are all that a sheet keeps."""
        return any(each.startswith(start) for each in (self.fingerprint, *self._fingerprints_of_format_3))

    @property
    def _fingerprints_of_format_3(self) -> list[str]:
        """A log of that format took the text as each form of catalog then gave it."""
        stored = self._stored_text
        from_table = prose.with_plain_line_ends(stored.strip())
        texts = {stored, prose.unescaped(stored), prose.unescaped(from_table)}
        return [_digest(_BETWEEN_PARTS.join([*self._lists, text])) for text in texts]

    @property
    def _lists(self) -> list[str]:
        lists = (self.tags, self.printed, self.allergens, self.traces, self.claims)
        return [_BETWEEN_TAGS.join(tags) for tags in lists]

    @property
    def _stored_text(self) -> str:
        return self.untidy_text or self.text


def fingerprints_of(rows: pl.DataFrame, categories: Collection[str] = ()) -> pl.Series:
    """`Label.fingerprint` for rows as `Queries.labels` gives them.

    An exported answer also depends on the `categories` that rules name, so those that a product has are added.
    """
    has = [pl.when(pl.col("categories").list.contains(tag)).then(pl.lit(tag)) for tag in sorted(categories)]

    def joined(*columns: str) -> pl.Expr:
        return pl.col(*columns).list.eval(pl.element().filter(pl.element() != "")).list.join(_BETWEEN_TAGS)

    whole = pl.concat_str(
        joined("tags", "printed", "allergens", "traces", "claims").fill_null(""),
        pl.coalesce("untidy_text", "ingredients_text").str.strip_chars(prose.SPACES).fill_null(""),
        *has,
        separator=_BETWEEN_PARTS,
        ignore_nulls=True,
    )
    contents = rows.select(prose.with_plain_line_ends_in(whole)).to_series().to_list()
    return pl.Series([_digest(content) for content in contents], dtype=pl.String)


def _digest(content: str) -> str:
    return hashlib.md5(content.encode(), usedforsecurity=False).hexdigest()
