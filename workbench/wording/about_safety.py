"""Sentences on what the `ok` answers rest on, and on the open doubts."""

import polars as pl

from workbench.figures import counted, number
from workbench.wording import shares

STANDINGS = (
    "Doubted: the tags say ok and the label tells against them. Checked: a person has read the label. Unchecked: the "
    "label raised no doubt. Unread: there is no label to compare with, so the answer rests on the tags alone."
)
KINDS = {
    "changed": "the label has changed since a person decided",
    "declared": "the label declares an allergen that no tag accounts for",
    "text": "the label's text names something that the tags lack",
    "implied": "an implied ingredient may have been printed",
    "claim": "the product claims to be free of what we avoid",
}
NOT_READ = "Labels are not being read, so every ok rests on the tags alone."
_CONDITIONS_NAMED = 4


def rests_on(ok_demand: pl.DataFrame) -> str:
    """In demand, which is there even when the counter is not."""
    if not ok_demand["products"].sum():
        return "No product on the shelf is ok for any condition."
    said: list[str] = []
    for (condition,), rows in ok_demand.group_by("condition", maintain_order=True):
        demand = dict(rows.select("standing", "demand").iter_rows())
        whole = sum(demand.values())
        share = {standing: shares.of(part, whole) if part else "none" for standing, part in demand.items()}
        if said:
            base = f"Of {number(whole)} for {condition}"
            parts = [f"{share['doubted']} is doubted", f"{share['checked']} checked"]
        else:
            base = f"Of a demand of {number(whole)} on products that the tags or a person call ok for {condition}"
            parts = [f"{share['doubted']} is doubted", f"{share['checked']} checked by a person"]
        if demand["unread"]:
            parts.append(f"{share['unread']} has no label to read")
        said.append(f"{base}, {shares.listed(parts)}.")
    if len(said) > _CONDITIONS_NAMED:
        said[_CONDITIONS_NAMED:] = [f"The table has {counted(len(said) - _CONDITIONS_NAMED, 'more condition')}."]
    return shares.sentences(*said)


def open_doubts(doubts: pl.DataFrame) -> str:
    """A product that is doubted for two conditions has two rows, but its demand counts once."""
    if doubts.is_empty():
        return "No doubt is open."
    products = doubts.unique("barcode")
    return (
        f"We have {counted(doubts.height, 'open doubt')}, on "
        f"{counted(products.height, 'product')} with {counted(int(products['live'].sum()), 'lookup')} and a demand of "
        f"{number(float(products['score'].sum()))}."
    )
