"""Seeded labels, made to be awkward, through the plain function and the fast path."""

import random
from dataclasses import replace

import polars as pl
import pytest

from tests.answers import pantry
from workbench.answers.answer import Method, answer_for
from workbench.answers.bulk.answering import answers_of
from workbench.answers.counting import Counting
from workbench.answers.label import fingerprints_of
from workbench.answers.reading import label_of
from workbench.knowledge.caution import ANSWER_CAUTION, ANSWERS
from workbench.knowledge.products import CatalogRow, Correction, GivenAnswer
from workbench.sources.queries import LABELS

CONDITIONS = ["coeliac", "fodmap", "lactose"]


def frame(products):
    short = {"ingredients_tags": "tags", "ingredients_original_tags": "printed", "labels_tags": "claims"}
    rows = [{short.get(key, key.removesuffix("_tags")): value for key, value in row.items()} for row in products]
    return pl.DataFrame(rows, schema=LABELS)


def decided_on(labels, dice):
    corrections, given = {}, {}
    for label in dice.sample(labels, len(labels) // 4):
        key, fingerprint = label.barcode.lstrip("0"), dice.choice([label.fingerprint, label.fingerprint, "old"])
        row = CatalogRow(dice.choice([label.barcode, f"00{key}"]))
        if dice.random() < 0.5:
            added, removed = tuple(dice.sample(list(pantry.TAXONOMY), dice.randrange(2))), label.tags[:1]
            corrections[key] = [Correction("c", "", row, fingerprint, added, removed, dice.random() < 0.2)]
        if dice.random() < 0.6:
            said, was = dice.choices(["ok", *ANSWERS], k=2)
            given[key] = [GivenAnswer("g", "", row, fingerprint, dice.choice(CONDITIONS), said, was, seen=())]
    return {"corrections": corrections, "given_answers": given}


@pytest.mark.parametrize("seed", range(8))
def test_the_fast_path_agrees_with_the_plain_one(seed):
    dice, rows = random.Random(seed), frame(pantry.awkward_products(seed, 400))
    labels = [label_of(row) for row in rows.iter_rows(named=True)]
    knowledge = pantry.knowledge(trace_verdicts={"lactose": ANSWERS[seed % 2 * 3]}, **decided_on(labels, dice))
    method = Method(list(Counting)[seed % 3], read_labels=seed != 7)
    expected = []
    for label in labels:
        for condition in CONDITIONS:
            own = answer_for(label, condition, knowledge, method)
            first = own.doubts[0].kind if own.doubts else None
            expected.append((label.barcode, condition, own.answer, first))
    batches = [answers_of(batch, CONDITIONS, knowledge, method) for batch in rows.iter_slices(150)]
    assert pl.concat(batches).rows() == expected
    assert fingerprints_of(rows).to_list() == [label.fingerprint for label in labels]
    assert {answer for _, _, answer, *_ in expected} == set(ANSWERS)


def test_no_products_or_no_conditions_give_no_rows():
    rows, knowledge = frame(pantry.awkward_products(0, 5)), pantry.knowledge()
    assert answers_of(rows.clear(), CONDITIONS, knowledge, Method(Counting.PRINTED_OR_NOT_IMPLIED)).shape == (0, 4)
    assert answers_of(rows, [], knowledge, Method(Counting.PRINTED_OR_NOT_IMPLIED)).shape == (0, 4)


@pytest.mark.parametrize("seed", range(3))
def test_evidence_never_makes_an_answer_less_cautious(seed):
    rows, knowledge = frame(pantry.awkward_products(seed, 400)), pantry.knowledge()
    evidence = LABELS.keys() - {"barcode", "tags", "printed"}
    bare = rows.with_columns(pl.lit(None, LABELS[name]).alias(name) for name in evidence)

    def cautions(rows, method):
        return answers_of(rows, CONDITIONS, knowledge, method)["answer"].replace_strict(ANSWER_CAUTION)

    for counting in Counting:
        read, unread = cautions(rows, Method(counting)), cautions(bare, Method(counting, read_labels=False))
        assert (read >= unread).all()
        assert (read > unread).any()


@pytest.mark.parametrize("seed", range(3))
def test_a_changed_label_never_keeps_an_eased_answer(seed):
    labels = [label_of(row) for row in frame(pantry.awkward_products(seed, 300)).iter_rows(named=True)]
    undecided = pantry.knowledge()
    decided = replace(undecided, **decided_on(labels, random.Random(seed)))

    def eased(label):
        return any(
            ANSWER_CAUTION[answer_for(label, condition, decided, Method()).answer]
            < ANSWER_CAUTION[answer_for(label, condition, undecided, Method()).answer]
            for condition in CONDITIONS
        )

    once_eased = list(filter(eased, labels))
    assert once_eased
    for label in once_eased:
        changes = [{name: (*getattr(label, name), "en:salt")} for name in ("tags", "printed", "allergens", "traces")]
        for change in [*changes, {"text": label.text + "."}, {"claims": ("en:vegan",)}]:
            assert not eased(replace(label, **change))
