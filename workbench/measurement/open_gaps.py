"""The gaps that keep products open. For a condition, a product is open while its answer is `unknown`.

A biscuit has wheat flour and the unknown word "allulose". For gluten it is `avoid` already, so the gap is no matter.
For milk it does, unless a curator has taken the word off this product, or the label breaks off and would leave the
answer `unknown` anyway.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from workbench.answers.answer import Judgement, answer_for
from workbench.answers.bulk import answering
from workbench.answers.bulk.columns import Flags
from workbench.answers.doubts import Inspection
from workbench.answers.label import Label
from workbench.knowledge.caution import Answer
from workbench.knowledge.state import Knowledge
from workbench.measurement import naming
from workbench.measurement.judging import JudgedRack
from workbench.measurement.order import Integers
from workbench.measurement.shelf import Edges, distinct


@dataclass(frozen=True, eq=False)
class OpenGaps:
    # Their products are numbered on from one rack to the next.
    racks: Sequence[JudgedRack]
    # Each product beside each gap of its tags.
    by_tags: Edges
    # `tag, queue`
    gaps: pl.DataFrame
    knowledge: Knowledge
    # With none, there are no answers to heed, and only corrections count.
    condition: str | None
    avoid_settles: bool

    @cached_property
    def edges(self) -> Edges:
        """Each open product beside each of its gaps. Some of these products may yet be `held_by_a_doubt`."""
        product, gap = self._as_corrected()
        if not self.condition:
            return product, gap
        is_a_gap = ~self._scored_on_its_product(product, gap)
        product, gap = product[is_a_gap], gap[is_a_gap]

        answers = np.concatenate([rack.answers([self.condition]).answer[:, 0] for rack in self.racks])
        is_open = answers == answering.UNKNOWN
        if not self.avoid_settles:
            is_open |= answers == answering.AVOID
        return product[is_open[product]], gap[is_open[product]]

    def held_by_a_doubt(self, products: Integers) -> Integers:
        """Those of these products that would stay `unknown` with all their gaps closed. Each costs reading a label."""
        if not self.condition or not self.racks[0].method.read_labels:
            return products[:0]
        products, held, first = np.unique(products), [], 0
        for rack in self.racks:
            own = products[(products >= first) & (products < first + rack.rack.products.height)]
            held.append(own[rack.in_doubt_without_gaps(self.condition, own - first)])
            first += rack.rack.products.height
        asked = set(products.tolist())
        decided = [place for place, label, found in self._decided if place in asked and self._is_in_doubt(label, found)]
        doubted = np.union1d(np.concatenate(held), np.array(decided, np.int64))
        # A label that names rye may only be repeating the gap "rye groats". Closing that gap gives an answer, `avoid`.
        return np.setdiff1d(doubted, self._with_a_suspect(doubted))

    def _scored_on_its_product(self, product: Integers, gap: Integers) -> Flags:
        """An ingredient with no plain verdict may have one that depends on the product's claims or categories."""
        scored = np.zeros(len(product), bool)
        if not self.knowledge.rule_book.whens:
            return scored
        first = 0
        for rack in self.racks:
            for group in answering.groups_with_other_verdicts(rack.kept_labels.read(), self.knowledge):
                book = self.knowledge.rule_book.on(group.tags)
                pairs = np.flatnonzero(np.isin(product, first + group.places))
                scored[pairs] = [book.scores(tag, self.condition) for tag in self.gaps["tag"].gather(gap[pairs])]
            first += rack.rack.products.height
        return scored

    @cached_property
    def _decided(self) -> list[tuple[int, Label, Judgement]]:
        """People decide on few products, so those go through the plain function."""
        if not self.knowledge.corrections and not self.knowledge.given_answers:
            return []
        decided, first = [], 0
        for rack in self.racks:
            labels = rack.kept_labels.read()
            for place in answering.decided_products(labels, self.knowledge):
                label = labels.label(place)
                judgement = answer_for(label, self.condition or "", self.knowledge, rack.method)
                decided.append((first + place, label, judgement))
            first += rack.rack.products.height
        return decided

    def _as_corrected(self) -> Edges:
        decided = self._decided
        if not decided:
            return self.by_tags
        pairs = [(place, tag) for place, label, judgement in decided for tag in self._gaps_of(label, judgement)]
        corrected = pl.DataFrame(pairs, {"product": pl.Int64, "tag": pl.String}, orient="row")
        own_product, own_gap = corrected["product"].to_numpy(), naming.places(corrected["tag"], self.gaps["tag"])
        # An ingredient that only a correction has added is in no queue, so no step can finish its product.
        can_finish = ~np.isin(own_product, own_product[own_gap < 0])
        product, gap = self.by_tags
        undecided = ~np.isin(product, [place for place, _, _ in decided])
        return distinct(
            np.concatenate([product[undecided], own_product[can_finish]]),
            np.concatenate([gap[undecided], own_gap[can_finish]]),
        )

    def _gaps_of(self, label: Label, judgement: Judgement) -> list[str]:
        """There are none if closing them could not change the answer."""
        contents, taxonomy = judgement.contents, self.knowledge.taxonomy
        given = self.knowledge.answers_on(label.barcode, self.condition or "")
        if contents.incomplete or any(each.answer == Answer.UNKNOWN for each in given):
            return []
        unnamed = [tag for tag in contents.tags if taxonomy.is_unnamed(tag)]
        ingredients = contents.ingredients(taxonomy)
        return unnamed + [each for each in ingredients if not self.knowledge.rule_book.scores(each, self.condition)]

    def _is_in_doubt(self, label: Label, judgement: Judgement) -> bool:
        """Whether a decided product would stay `unknown` with no gap left."""
        assert self.condition is not None
        knowledge = self.knowledge.on(label.claims_and_categories)
        doubts = Inspection(label, judgement.contents, Answer.OK, self.condition, knowledge).doubts()
        return any(doubt.at_least == Answer.UNKNOWN for doubt in doubts)

    def _with_a_suspect(self, products: Integers) -> Integers:
        """Those with a gap whose name mentions something cautious."""
        assert self.condition is not None
        product, gap = self.edges
        is_asked = np.isin(product, products)
        product, gap = product[is_asked], gap[is_asked]
        candidates = np.unique(gap)
        tags = self.gaps["tag"].gather(candidates)
        is_suspect = np.array([bool(self.knowledge.tag_suspicion(tag, self.condition)) for tag in tags], bool)
        return product[np.isin(gap, candidates[is_suspect])]


def corrected_away(racks: Sequence[JudgedRack], totals: pl.DataFrame, knowledge: Knowledge) -> set[str]:
    """The tags that curators have taken off every product that has them. It judges no rack, so it is quick."""
    if not knowledge.corrections:
        return set()
    removals: Counter[str] = Counter()
    for rack in racks:
        labels = rack.kept_labels.read()
        for place in answering.decided_products(labels, knowledge):
            removals.update(answer_for(labels.label(place), "", knowledge, rack.method).contents.removed)
    removed = totals.filter(naming.among(list(removals), pl.col("tag")))
    return {tag for tag, products in removed.select("tag", "products").rows() if removals[tag] >= products}
