"""A dried or concentrated kind inherits the verdict and the reason, and no portion."""

import json

import polars as pl
import pytest

import workbench
from tests.answers.pantry import entry
from tests.worlds import product, write
from workbench import Decision

TAXONOMY = {
    "en:grape": entry(en="grape"),
    "en:red-grape": entry("grape", en="red grape"),
    "en:green-grape": entry("grape", en="green grape"),
    "en:raisin": entry("grape", en="raisin"),
    "en:flame": entry("raisin", en="Flame"),
    "en:sun-dried-red-grape": entry("red-grape", en="sun-dried red grape"),
    "en:grape-concentrate": entry("grape"),
    "fr:muscat-seche": entry("grape", fr="muscat séché"),
    "fr:raisin-blanc": entry("grape", fr="raisin blanc"),
}
FRESH = {"en:grape", "en:red-grape", "en:green-grape", "fr:raisin-blanc"}


@pytest.fixture
def files():
    return {"taxonomy": write("t.json", json.dumps(TAXONOMY)), "decisions": "log.jsonl"}


def portions(**files):
    return dict(workbench.verdicts(**files).verdicts.select("ingredient", "portion").rows())


def limit(ingredient, portion, **more):
    return Decision.give_verdict(ingredient, "limit", "fodmap", reason="fructose", portion=portion, **more)


def test_only_the_fresh_kinds_inherit_it_and_the_preview_says_so(files, cli):
    said = cli("decide", "verdict", "en:grape", "limit", "--condition=fodmap", "--reason=x", "--portion=6", **files).err
    assert "The portion on grape does not reach 5 dried or concentrated kinds" in said
    assert portions(**files) == {key: "6" if key in FRESH else "" for key in TAXONOMY}
    assert set(workbench.verdicts(**files).verdicts.select("verdict", "reason").rows()) == {("limit", "x")}


def test_a_dried_kind_s_own_portion_reaches_its_kinds(files):
    workbench.decide([limit("en:grape", "6"), limit("en:raisin", "a spoonful")], **files)
    assert portions(**files)["en:flame"] == "a spoonful"


def test_an_export_that_moves_a_verdict_down_gives_them_no_portion_either(files):
    workbench.decide(limit("en:grape", "6", excepted=["en:green-grape"]), **files)
    workbench.export("out", **files)
    assert portions(taxonomy=files["taxonomy"], rules="out/rules.csv") == portions(**files)


@pytest.mark.parametrize("verdict", ["ok", "limit"])
def test_nor_does_a_word_that_is_read_as_a_dried_kind(files, verdict):
    tags = ["en:chopped-green-grape", "en:dried-green-grape", "en:dried-raisin"]
    catalog = write("c.jsonl", "\n".join(json.dumps(product(1001 + place, [tag])) for place, tag in enumerate(tags)))
    rules = [f"fodmap,en:grape,{verdict},6", f"fodmap,en:raisin,{verdict},a spoonful", "fodmap,xx:treatment,ok,"]
    files |= {"catalog": catalog, "rules": write("r.csv", "\n".join(["condition,ingredient,verdict,portion", *rules]))}
    write("log.jsonl", "")
    found = workbench.product(["1001", "1002", "1003"], **files)
    assert [each.answers["fodmap"] for each in found] == [verdict] * 3
    assert [each.tags[0].portions.get("fodmap") for each in found] == ["6", None, "a spoonful"]
    with_portions = [(each.barcode, cause.portion) for each in found for cause in each.causes if cause.portion]
    assert with_portions == [("1001", "6"), ("1003", "a spoonful")]
    workbench.export("out", full=True, **files)
    exported = pl.read_csv("out/app/causes.csv", infer_schema=False).drop_nulls("portion")
    assert exported.select("barcode", "portion").rows() == with_portions
