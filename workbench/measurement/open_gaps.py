"""The gaps that keep products open. For a condition, a product is open while its answer is `unknown`.

A biscuit has wheat flour and the unknown word "allulose". For gluten it is `avoid` already, so the gap is no matter.
For milk it does, unless a curator has taken the word off this product, or the label breaks off and would leave the
answer `unknown` anyway.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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
    # `tag, queue`
    gaps: pl.DataFrame
    knowledge: Knowledge
    # With none, there are no answers to heed, and only corrections count.
    condition: str | None
    avoid_settles: bool

    def among(self, by_tags: Edges) -> Edges:
        """From each product beside each gap of its tags, those that matter."""
        decided = list(self._decided())
        product, gap = self._as_corrected(by_tags, decided)
        if not self.condition:
            return product, gap
        is_a_gap = ~self._scored_on_its_product(product, gap)
        product, gap = product[is_a_gap], gap[is_a_gap]

        answers = np.concatenate([rack.answers([self.condition]).answer[:, 0] for rack in self.racks])
        is_open = answers == answering.UNKNOWN
        in_doubt = np.concatenate([rack.in_doubt_without_gaps(self.condition) for rack in self.racks])
        for place, label, judgement in decided:
            in_doubt[place] = self._is_in_doubt(label, judgement)
        # A label that names rye may only be repeating the gap "rye groats". Closing that gap gives an answer, `avoid`.
        in_doubt[self._with_a_suspect(product, gap, is_open & in_doubt)] = False

        matters = is_open & ~in_doubt
        if not self.avoid_settles:
            matters |= answers == answering.AVOID
        return product[matters[product]], gap[matters[product]]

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

    def _decided(self) -> Iterator[tuple[int, Label, Judgement]]:
        """People decide on few products, so those go through the plain function."""
        if not self.knowledge.corrections and not self.knowledge.given_answers:
            return
        first = 0
        for rack in self.racks:
            labels = rack.kept_labels.read()
            for place in answering.decided_products(labels, self.knowledge):
                label = labels.label(place)
                yield first + place, label, answer_for(label, self.condition or "", self.knowledge, rack.method)
            first += rack.rack.products.height

    def _as_corrected(self, by_tags: Edges, decided: Sequence[tuple[int, Label, Judgement]]) -> Edges:
        if not decided:
            return by_tags
        pairs = [(place, tag) for place, _, judgement in decided for tag in self._gaps_of(judgement)]
        corrected = pl.DataFrame(pairs, {"product": pl.Int64, "tag": pl.String}, orient="row")
        own_product, own_gap = corrected["product"].to_numpy(), naming.places(corrected["tag"], self.gaps["tag"])
        # An ingredient that only a correction has added is in no queue, so no step can finish its product.
        can_finish = ~np.isin(own_product, own_product[own_gap < 0])
        product, gap = by_tags
        undecided = ~np.isin(product, [place for place, _, _ in decided])
        return distinct(
            np.concatenate([product[undecided], own_product[can_finish]]),
            np.concatenate([gap[undecided], own_gap[can_finish]]),
        )

    def _gaps_of(self, judgement: Judgement) -> list[str]:
        """None if closing them could not change the answer."""
        contents, taxonomy = judgement.contents, self.knowledge.taxonomy
        if contents.incomplete:
            return []
        unnamed = [tag for tag in contents.tags if taxonomy.is_unnamed(tag)]
        ingredients = contents.ingredients(taxonomy)
        return unnamed + [each for each in ingredients if not self.knowledge.rule_book.scores(each, self.condition)]

    def _is_in_doubt(self, label: Label, judgement: Judgement) -> bool:
        """Whether a decided product would stay `unknown` with no gap left."""
        assert self.condition is not None
        given = self.knowledge.answers_on(label.barcode, self.condition)
        if any(each.answer == Answer.UNKNOWN for each in given):
            return True
        if not self.racks[0].method.read_labels:
            return False
        knowledge = self.knowledge.on(label.claims_and_categories)
        doubts = Inspection(label, judgement.contents, Answer.OK, self.condition, knowledge).doubts()
        return any(doubt.at_least == Answer.UNKNOWN for doubt in doubts)

    def _with_a_suspect(self, product: Integers, gap: Integers, asked: Flags) -> Integers:
        """Of the products that are asked about, those with a gap whose name mentions something cautious."""
        assert self.condition is not None
        product, gap = product[asked[product]], gap[asked[product]]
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
