"""The products that a verdict with a `when` is about. They are named whether or not anyone has looked them up."""

from dataclasses import dataclass, field

import polars as pl

from workbench.answers.easing import ThenAndNow, Viewpoint, is_less_cautious
from workbench.curation import product_changes
from workbench.curation.easings import EasedProduct
from workbench.deciding.outcome import Outcome
from workbench.figures import counted
from workbench.knowledge.when import spellings
from workbench.log.kinds import IngredientVerdict
from workbench.measurement.value import Measurement

# A preview must stay quick, however broad a category is.
MOST_PRODUCTS = 20_000


@dataclass(frozen=True)
class MarkedProducts:
    # The best-selling first.
    eased: list[EasedProduct] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def of(outcome: Outcome, measurement: Measurement | None) -> MarkedProducts:
    given = {record.act.when for record in outcome.records if isinstance(record.act, IngredientVerdict)} - {""}
    # Where two tags ease only together, the products that have the first include those that have both.
    whens = given | {change.when.split()[0] for change in outcome.eases if change.when}
    if not whens:
        return MarkedProducts()
    labels = outcome.products.marked({tag for when in whens for tag in spellings(when)}, MOST_PRODUCTS)
    if labels is None:
        return MarkedProducts(warnings=["Without a catalog, the products that this is about cannot be named."])

    before, after = outcome.before.knowledge, outcome.approved.knowledge
    method = outcome.products.judging_by(after)
    compared = ThenAndNow(Viewpoint(before, method), Viewpoint(after, method))
    changed = product_changes.among(labels, after.rule_book.conditions, compared)
    names = dict(labels.select("barcode", "product_name").iter_rows())
    lookups: dict[str, int] = {}
    if measurement:
        lookups = dict(measurement.looked_up.rack.demand.select("barcode", "live").iter_rows())
    eased = [
        EasedProduct(barcode, condition, was, now, lookups.get(barcode, 0), names[barcode])
        for barcode, condition, was, now in changed.select("barcode", "condition", "before", "after").iter_rows()
        if is_less_cautious(now, was)
    ]
    return MarkedProducts(eased, _warnings(given, labels))


def _warnings(given: set[str], labels: pl.DataFrame) -> list[str]:
    if labels.height == MOST_PRODUCTS:
        return [f"More products may change. Only the {counted(MOST_PRODUCTS, 'best-selling product')} were read."]
    had = {*labels["claims"].explode(), *labels["categories"].explode()}
    return [
        f"No product has {when} among its claims or categories, so the verdict holds for none. Check its spelling."
        for when in sorted(given)
        if had.isdisjoint(spellings(when))
    ]
