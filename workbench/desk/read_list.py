"""The list of the words that were read with no decision. It is no work that waits, but any of them can be overruled."""

from collections.abc import Sequence

import polars as pl

from workbench import figures
from workbench.curation.words import read_rows
from workbench.desk import searching
from workbench.desk.listing import Listing, Row, row
from workbench.desk.session import View
from workbench.measurement.value import Measurement

_ABOUT = "These are made of known words, so they need no decision. If one was read wrongly, say what it is."


def listing(measurement: Measurement, view: View) -> Listing:
    taxonomy = measurement.knowledge.taxonomy
    found = read_rows(measurement, view.weight)
    if view.search.strip():
        found = found.filter(searching.holds_words(searching.folded(pl.col("tag")), view.search))

    def rows(start: int, stop: int) -> list[Row]:
        page = found[start:stop].select("tag", "products").rows()
        return [
            row("gap", tag, taxonomy.label(tag), parts=counts_as(tag), products=figures.number(products))
            for tag, products in page
        ]

    def counts_as(tag: str) -> str:
        if traces := taxonomy.traces_of(tag):
            return f"traces of {', '.join(map(taxonomy.label, traces))}"
        return ", ".join(map(taxonomy.label, taxonomy.ingredients_of(tag))) or "no ingredient"

    def among(keys: Sequence[str]) -> set[str]:
        return set(found["tag"].filter(found["tag"].is_in(list(keys))))

    return Listing(found.height, rows, _ABOUT, among)
