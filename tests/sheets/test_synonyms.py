"""A rule list's synonyms are offered to a curator, and give no verdict by themselves."""

import polars as pl
import pytest

import workbench
from tests.worlds import write

TAXONOMY = "\n\n".join(f"en: {name}" for name in ("apple", "cider", "toffee", "wheat", "pear", "rice", "basmati"))
OWN = "condition,ingredient,verdict\nibs,cider,ok\nibs,toffee,ok\n"
LIST = """condition,ingredient,verdict,reason,Synonyms,Category
ibs,Apples,avoid,sorbitol,"cider, toffee, pears, scrumpy",fruit
ibs,Pear,limit,sorbitol,,fruit
ibs,Wheat-based bread,avoid,fructans,"Wheat; Bread, white",grain
ibs,Rice,ok,,"['basmati']",grain
"""


@pytest.fixture
def files():
    return {"taxonomy": write("taxonomy.txt", TAXONOMY), "rules": [write("own.csv", OWN), write("list.csv", LIST)]}


def rows_of(files):
    return pl.read_csv(workbench.sheet(None, "rules.csv", queue="rules", **files), infer_schema=False)


def results(files):
    return {each.name: each.result for each in workbench.check(**files)}


def test_the_sheet_offers_each_entry_that_lacks_the_list_s_verdict(files):
    rows = rows_of(files)
    assert rows.select("tag", "now").rows() == [
        ("en:wheat-based-bread", "avoid for ibs"),
        ("en:cider", "ok"),
        ("en:toffee", "ok"),
        ("en:wheat", "no verdict"),
        ("en:basmati", "no verdict"),
    ]
    assert "alias en:wheat" in rows["suggestions"][0]
    assert results(files)["synonyms"] == "warn"


def test_a_verdict_either_way_ends_an_offer_and_agreeing_takes_the_list_s_reason(files):
    verdicts = {"en:cider": "avoid", "en:toffee": "ok", "en:wheat": "avoid", "en:basmati": "ok"}
    rows = rows_of(files).filter(queue="synonyms")
    rows.with_columns(action=pl.lit("verdict"), verdict=pl.col("tag").replace(verdicts)).write_csv("filled.csv")
    saved = workbench.apply("filled.csv", **files).decisions
    assert [each.reason for each in saved] == ["sorbitol", "", "fructans", ""]
    assert (rows_of(files)["queue"].to_list(), "synonyms" in results(files)) == (["rules"], False)


def test_a_column_that_is_not_read_is_named(files, cli):
    assert "list.csv: these columns are not read: Category." in cli("verdicts", **files).err
    assert "Category" in workbench.lint(**files).filter(kind="unread column")["detail"].item()
    assert results(files)["columns"] == "warn"
