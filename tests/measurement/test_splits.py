"""A split word counts as its ingredients would."""

import random
from dataclasses import replace

import pytest

import workbench
from tests.answers import pantry
from tests.worlds import LAST, THIS, product
from workbench import Decision

PARTS = {"en:salt-and-inulin": ["en:salt", "en:inulin"], "en:flour-or-cream": ["en:flour", "en:cream"]}


def worlds(seed):
    """One with the words, and one with their parts in their place."""
    dice = random.Random(seed)
    choices = [["en:salt-and-inulin", "en:inulin"], ["en:flour-or-cream", "en:flour"], ["en:wheat", "en:x", "en:y"]]
    lists = [[dice.choice(own) for own in choices if dice.random() < 0.6] for _ in range(60)]
    worded = [product(1001 + place, ["en:rice", *tags], dice.randrange(300)) for place, tags in enumerate(lists)]
    parted = [
        row | {"ingredients_tags": [part for tag in row["ingredients_tags"] for part in PARTS.get(tag, [tag])]}
        for row in worded
    ]
    scans = [(month, 1001 + dice.randrange(60), dice.randrange(1, 9)) for month in (LAST, THIS) for _ in range(40)]
    return pantry.world(worded, scans), pantry.world(parted, scans)


@pytest.mark.parametrize("seed", range(3))
def test_every_figure_is_that_of_a_catalog_with_the_parts(seed):
    worded, parted = worlds(seed)
    settings = {"condition": "coeliac", "avoid_settles": seed == 1}
    expected = parted.measure(labels=True, **settings)
    split = worded.measure(**settings).decide([Decision.split(word, *parts) for word, parts in PARTS.items()])
    for queue in ("unnamed", "unscored"):
        assert split.queue(queue).equals(expected.queue(queue))
    assert workbench.coverage_by_condition(split) == workbench.coverage_by_condition(expected)
    assert workbench.plan(split, 3).steps.equals(workbench.plan(expected, 3).steps)
    assert workbench.backtest_plan(split, 3) == workbench.backtest_plan(expected, 3)
    assert workbench.backtest(split, "unscored", 1).curve.equals(workbench.backtest(expected, "unscored", 1).curve)
    assert "en:salt-and-inulin" in split.queue("all")["tag"]


def test_explain_and_product_show_a_split(cli):
    rows = [product(1001, ["en:rice", "en:salt-and-inulin", "en:may-contain-wheat"], 9, ingredients_text="Rice")]
    world = replace(pantry.world(rows), scans=[(THIS, 1001, 1)])
    measurement = world.measure(condition="coeliac").decide(
        [
            Decision.split("en:salt-and-inulin", "en:salt", "en:inulin"),
            Decision.split("en:may-contain-wheat", "en:wheat", traces=True),
        ]
    )
    assert measurement.gaps.rows() == [("en:inulin", "unscored")]
    inulin, word = (workbench.explain(measurement, tag) for tag in ("en:inulin", "en:salt-and-inulin"))
    assert (inulin.spellings, inulin.products["barcode"].to_list()) == (["en:salt-and-inulin"], ["1001"])
    assert (word.state, word.parts, word.rows["score"].to_list()) == ("split", ["en:salt", "en:inulin"], [109])
    assert "salt, inulin" in cli("explain", "en:salt-and-inulin", **world.files()).out

    [found] = workbench.product("1001", measurement)
    assert [(tag.state, tag.verdicts) for tag in found.tags[1:]] == [("split", {}), ("traces", {})]
    scored = measurement.decide(Decision.give_verdict("en:inulin", "ok", "coeliac", reason="a fibre", portion="any"))
    [found] = workbench.product("1001", scored)
    assert (found.answers, found.tags[1].verdicts) == ({"coeliac": "limit"}, {"coeliac": "ok"})
    assert (found.tags[1].reasons, found.tags[1].portions) == ({"coeliac": "a fibre"}, {"coeliac": "any"})
