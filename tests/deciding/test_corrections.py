"""Corrections of one label add up, and rows that differ in leading zeros are different products."""

from pathlib import Path

import pytest

import workbench
from tests.deciding.test_overtaking import LOG, as_the_last_release_wrote_it
from tests.worlds import answer, bakery, load, product, results
from workbench import Decision
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, Decide, Draft
from workbench.deciding.submit import submit
from workbench.log import loading
from workbench.log.kinds import ProductCorrection
from workbench.settings import resolve

NO_WHEAT = Decision.correct_product("1001", remove="en:wheat-flour")


def catalog(*barcodes, tags=("en:salt", "en:wheat-flour")):
    world = bakery()
    world.products, world.scans = [product(barcode, list(tags), 9) for barcode in barcodes], []
    return world


def corrected(files):
    [found] = workbench.product("1001", **files)
    return set(found.added), set(found.removed), found.incomplete


def save(files, began_from, **correction):
    """As a desk does, whose draft shows the whole correction."""
    settings = resolve(**files)
    draft = Draft(ProductCorrection("1001", **correction), began_from=ProductCorrection("1001", **began_from))
    submit(Decide([draft]), loading.load(settings), Curator("desk"), Products(settings), save=True)


def in_two_copies(ours, theirs):
    common = LOG.read_text() if LOG.exists() else ""
    ours()
    first = LOG.read_text()
    LOG.write_text(common)
    theirs()
    LOG.write_text(first + LOG.read_text().removeprefix(common))


def test_a_draft_takes_back_only_what_it_began_from():
    files = catalog(1001).files()
    start = {"added": ("en:buckwheat",), "removed": ("en:wheat-flour",)}
    save(files, {}, **start)
    save(files, start, added=("en:buckwheat", "en:onion"), incomplete=True)
    save(files, start, added=("en:rye",), removed=("en:wheat-flour",))
    assert corrected(files) == ({"en:onion", "en:rye"}, set(), True)


def test_corrections_from_two_copies_of_the_log_add_up():
    files = catalog(1001).files()
    in_two_copies(
        lambda: workbench.decide(NO_WHEAT, **files),
        lambda: workbench.decide(Decision.correct_product("1001", add="en:onion"), **files),
    )
    assert (answer(1001, files), results(files)["conflicts"]) == ("limit", "pass")
    workbench.decide(Decision.correct_product("1001", incomplete=True), **files)
    assert corrected(files) == ({"en:onion"}, {"en:wheat-flour"}, True)


def test_a_tag_that_one_copy_put_back_counts_and_is_a_conflict():
    files = catalog(1001).files()
    workbench.decide(NO_WHEAT, **files)
    in_two_copies(
        lambda: save(files, {"removed": ("en:wheat-flour",)}),
        lambda: workbench.decide(Decision.correct_product("1001", add="en:onion"), **files),
    )
    assert (answer(1001, files), results(files)["conflicts"]) == ("avoid", "fail")
    workbench.decide(NO_WHEAT, **files)
    assert (answer(1001, files), results(files)["conflicts"]) == ("limit", "pass")


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("order", [1, -1])
def test_twin_rows_keep_their_own_answers(old, order):
    files = catalog("01001", "1001", tags=["en:mystery"]).files()
    for barcode, said in [("01001", "avoid"), ("1001", "ok")][::order]:
        workbench.decide(Decision.give_answer(barcode, said, "gluten"), **files)
    if old:
        as_the_last_release_wrote_it()
    assert (answer("01001", files), answer("1001", files), results(files)["conflicts"]) == ("avoid", "ok", "pass")
    workbench.export("out", full=True, **files)
    exported = {line.rsplit(",", 1)[0] for line in Path("out/app/answers.csv").read_text().splitlines()[1:]}
    assert exported == {"01001,gluten,avoid", "1001,gluten,ok"}


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("decision", [NO_WHEAT, Decision.give_answer("1001", "ok", "gluten")])
def test_a_decision_on_one_row_leaves_its_twin_alone(decision, live, postgres):
    world = catalog("01001", "1001")
    files = world.files()
    if live:
        files["catalog"] = load(postgres, world.products)
    workbench.decide(decision, **files)
    [twin] = workbench.product("01001", **files)
    assert (answer("1001", files), twin.answers, twin.doubts) == ("ok", {"gluten": "avoid"}, [])


def test_a_decision_follows_its_product_through_imports_that_change_the_zeros():
    workbench.decide(Decision.give_answer("01001", "ok", "gluten"), **catalog("01001").files())
    stripped = catalog("1001").files()
    assert answer("1001", stripped) == "ok"
    workbench.decide(Decision.give_answer("1001", "limit", "gluten"), **stripped)
    assert answer("01001", catalog("01001").files()) == "limit"
