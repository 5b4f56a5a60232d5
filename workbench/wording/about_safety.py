"""Sentences on what the `ok` answers rest on, and on the open doubts."""

import polars as pl

from workbench.figures import counted, number

STANDINGS = {
    "checked": "was confirmed by a person",
    "unchecked": "agrees with the label",
    "unread": "has no label to compare with",
    "doubted": "was stopped by the label",
}
KINDS = {
    "changed": "the label has changed since a person decided",
    "declared": "the label declares an allergen that no tag accounts for",
    "text": "the label's text names something that the tags lack",
    "implied": "the catalog stores an ingredient that the label may hold",
    "unread": "most of the label could not be read, or it declares something that we do not know",
    "cut": "the label's text breaks off",
    "claim": "the product claims to be free of what we avoid",
}
NOT_READ = "Labels are not being read, so every ok rests on the tags alone."


def rests_on(ok_demand: pl.DataFrame) -> str:
    said = "An ok comes from a product's ingredients, and is then compared with its label."
    if ok_demand.filter(standing="unread")["products"].sum():
        return f"{said} An ok with no label to compare with is the least sure."
    return said


def demand_note(weight: float) -> str:
    return (
        f"Demand is seed, the imported popularity, plus {number(weight)} × our own lookups. A product that its label "
        "has stopped is no longer ok, and is among the products in doubt."
    )


def open_doubts(doubts: pl.DataFrame) -> str:
    if doubts.is_empty():
        return "No label tells against its product's answer."
    return (
        f"On {counted(doubts['barcode'].n_unique(), 'product')}, the label tells against the answer that the "
        "ingredients give, whichever answer that is. Until a curator has read the label, the cautious answer holds."
    )


def counted_twice(doubts: pl.DataFrame) -> str:
    several = doubts.filter(pl.col("barcode").is_duplicated())["barcode"].n_unique()
    if not several:
        return ""
    return f"The table counts {counted(several, 'product')} under more than one condition."
