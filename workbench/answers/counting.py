"""Which of a product's tags count.

A label prints "butter", and Open Food Facts stores `en:butter`, `en:milk` and `en:dairy`. The last two are implied.
"""

from collections.abc import Iterable
from enum import StrEnum

from workbench.knowledge.taxonomy import Taxonomy
from workbench.settings import Settings
from workbench.sources.catalog import Catalog

# So many sampled tags, of which this share have a parent beside them, show that a catalog stores ancestors.
_ENOUGH_TO_TELL = 3
_MOST = 0.7


class Counting(StrEnum):
    # Every stored tag, whatever the label prints.
    STORED = "stored"
    # A product's printed list; where it has none, every stored tag.
    PRINTED_OR_STORED = "printed_or_stored"
    # A product's printed list; where it has none, the stored tags that lie above no other.
    PRINTED_OR_NOT_IMPLIED = "printed_or_not_implied"

    @classmethod
    def of(cls, settings: Settings, catalog: Catalog, files: Taxonomy) -> "Counting":
        if settings.drop_implied is False:
            return cls.STORED
        if not files.entries:
            return cls.PRINTED_OR_STORED
        if settings.drop_implied or stores_ancestors(catalog.sample()["tags"].to_list(), files):
            return cls.PRINTED_OR_NOT_IMPLIED
        return cls.PRINTED_OR_STORED

    @property
    def by_printed_list(self) -> bool:
        return self != Counting.STORED

    @property
    def drops_ancestors(self) -> bool:
        return self == Counting.PRINTED_OR_NOT_IMPLIED


def stores_ancestors(sample: Iterable[Iterable[str]], files: Taxonomy) -> bool:
    """From some products' stored tags. Not every parent need be there, since a taxonomy changes after an import."""
    have_parents = with_a_parent = 0
    lists = [set(stored) for stored in sample]
    entries = [tag for tag in set().union(*lists) if tag in files.entries and tag not in files.exported]
    parents = {tag: files.entries[tag].parents for tag in entries}
    for stored in lists:
        for tag in stored:
            if parents.get(tag):
                have_parents += 1
                with_a_parent += not stored.isdisjoint(parents[tag])
    return have_parents >= _ENOUGH_TO_TELL and with_a_parent > _MOST * have_parents
