"""Easings with the demand that they touch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from workbench.answers.bulk.tags import with_each_part
from workbench.knowledge.easing import Change
from workbench.measurement import naming
from workbench.measurement.value import Measurement


@dataclass(frozen=True)
class Easing:
    # An ingredient, a word, the name of a rule, a barcode, or "traces".
    subject: str
    condition: str
    # None is no verdict.
    before: str | None
    after: str | None
    # For a suspect, why it is one.
    reason: str = ""
    ignored: bool = False
    # Of the products that hold it. None without a catalog, and for what no product holds.
    products: int | None = None
    lookups: int | None = None
    # What the subject is: `ingredient` (a word too), `rule`, `product` or `traces`.
    about: str = "ingredient"
    # The claim or the category of the products on which it eases, if that is not all of them.
    when: str = ""


@dataclass(frozen=True)
class EasedProduct:
    """A product whose answer an easing changes. It was looked up, or it has the tag on which a verdict depends."""

    barcode: str
    condition: str
    before: str
    after: str
    lookups: int
    name: str | None = None


def weighed(changes: Sequence[Change], measurement: Measurement | None = None) -> tuple[Easing, ...]:
    """The most looked-up first."""
    easings = [
        Easing(
            each.subject,
            each.condition,
            each.before,
            each.after,
            each.reason,
            each.ignored,
            about=each.about,
            when=each.when,
        )
        for each in changes
    ]
    if not measurement or not easings:
        return tuple(easings)
    demand = _demand([each.subject for each in easings], measurement)
    for place, each in enumerate(easings):
        if each.about == "ingredient" and not each.when:
            products, lookups = demand.get(each.subject, (0, 0))
            easings[place] = replace(each, products=products, lookups=lookups)
    return tuple(sorted(easings, key=lambda each: (-(each.lookups or 0), -(each.products or 0))))


def _demand(subjects: list[str], measurement: Measurement) -> dict[str, tuple[int, int]]:
    """A stored tag counts under itself if it is a subject, and otherwise under its ingredient, or under its parts."""
    subject = pl.when(naming.among(subjects, pl.col("tag"))).then("tag").otherwise("ingredient")
    rows = measurement.totals.filter(naming.among(subjects, subject))
    of_parts = with_each_part(measurement.totals.filter(~naming.among(subjects, pl.col("tag"))))
    rows = pl.concat([rows, of_parts.filter(naming.among(subjects, pl.col("ingredient")))])
    totals = rows.group_by(subject=subject).agg(pl.sum("products", "live"))
    return {key: (products, live) for key, products, live in totals.iter_rows()}
