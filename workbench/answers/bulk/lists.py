"""What `Contents.of` does for one product's lists of tags, for many products at once."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from workbench.answers.bulk.ancestry import Ancestry
from workbench.answers.bulk.columns import Flags, Links, linked
from workbench.answers.counting import Counting
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.bulk.tags import in_tag_forms
from workbench.reader.bulk.texts import numbered


@dataclass(frozen=True, eq=False)
class TagLists:
    """Some products' printed and stored tags together, in tag form, once each and in the order of the lists."""

    # The distinct ones. A link's term is a place among them.
    tags: pl.Series
    links: Links
    # For each link, whether it is on the product's printed list.
    printed: Flags

    @classmethod
    def of(cls, rows: pl.DataFrame, counting: Counting) -> "TagLists":
        """From rows with lists of stored `tags` and of `printed` ones."""
        products = rows.height
        printed_lists = rows["printed"] if counting.by_printed_list else rows["printed"].clear(products)
        # Product n has its printed list at place n, and its stored list at place n + products.
        spellings, listed = linked(pl.concat([printed_lists, rows["tags"]]))
        tags, tag_of_spelling = numbered(in_tag_forms(spellings))

        is_printed = listed.product < products
        product = np.where(is_printed, listed.product, listed.product - products)
        tag = tag_of_spelling[listed.term]
        by_product = np.argsort(product, kind="stable")
        pairs = pl.Series(product.astype(np.int64) * len(tags) + tag).gather(by_product)
        kept = by_product[pairs.arg_unique().to_numpy()]
        links = Links(product[kept], tag[kept], products, len(tags))
        return cls(tags.alias("tag"), links, is_printed[kept])

    def implied(self, counting: Counting, files: Taxonomy) -> Flags:
        return implied(self.tags, self.links, self.printed, counting, files)

    def counted(self, counting: Counting, files: Taxonomy) -> "TagLists":
        """With only the links that count."""
        counts = ~self.implied(counting, files)
        return replace(self, links=self.links.where(counts), printed=self.printed[counts])


def implied(tags: pl.Series, links: Links, printed: Flags, counting: Counting, files: Taxonomy) -> Flags:
    """For each link, whether it does not count."""
    has_printed_list = np.zeros(links.products, bool)
    has_printed_list[links.product[printed]] = True
    by_printed_list = has_printed_list[links.product]
    found: Flags = by_printed_list & ~printed
    if counting.drops_ancestors and not by_printed_list.all() and files.lineages:
        ancestry = Ancestry.of(files.lineages)
        number = ancestry.numbers(tags)[links.term]
        in_question = ~by_printed_list & (number >= 0)
        found[in_question] = ancestry.above_another(links.product[in_question], number[in_question])
    return found
