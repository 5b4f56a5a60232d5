"""The app's SQL gives what `workbench product` gives, and never a stale ok."""

import os
import pty
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import polars as pl
import psycopg
import pytest

import workbench
from tests import servers
from tests.answers import pantry
from tests.export import manual
from tests.worlds import flags, product
from workbench import Decision, WorkbenchError
from workbench.answers.bulk.causes import Explainer
from workbench.export import answers as export_answers, app_tables
from workbench.sources import replay
from workbench.sources.catalog import SQL_TYPES

EVIDENCE = ("ingredients_text", "ingredients_original_tags", "allergens_tags", "traces_tags", "labels_tags")
RICE = product(
    7001,
    ["en:rice", "en:salt"],
    ingredients_text=" Rice, &quot;salt&quot;\r\n",
    ingredients_original_tags=["en:rice", "en:salt"],
    labels_tags=["en:organic"],
)
BREAD = product(7002, ["en:wheat"])


def catalog(postgres, products, columns=SQL_TYPES):
    with psycopg.connect(postgres) as link:
        link.execute("drop schema if exists catalog cascade; create schema catalog")
        link.execute("drop table if exists exported_answers, exported_loads, exported_reasons")
        link.execute(f"create table catalog.products ({', '.join(map(' '.join, columns.items()))})")
        with link.cursor().copy("copy catalog.products from stdin") as copy:
            for row in products:
                copy.write_row([row.get(name) for name in columns])
    return pantry.world().files() | {"catalog": postgres}


def awkward(seed, count=120):
    products = [*pantry.awkward_products(seed, count), RICE, BREAD]
    for place, each in enumerate(products[:count]):
        each["status"] = [None, "published", "", "live", None, " Withheld\u00a0"][place % 6]
        each["countries_tags"] = [["en:france"], ["en:france", "en:spain"], None, ["en:spain"]][place % 4]
    return products


def hand_over(postgres, settings):
    workbench.export("exported", full=True, **settings)
    assert " 0 have changed" in manual.load(postgres)


def assert_agree(database, products, settings):
    barcodes = [*(each["barcode"] for each in products), "9999"]
    expected = workbench.product(barcodes, **settings | {"condition": None})
    for each in expected:
        assert manual.lookup(database, each.barcode)["answers"] == manual.as_looked_up(each), each.barcode
    return [answer for each in expected for answer in each.answers.values()]


@pytest.mark.parametrize(
    "setting",
    [{}, {"drop_implied": True}, {"read_labels": False}, {"country": "en:france"}, {"condition": "lactose"}],
    ids=str,
)
def test_the_lookup_equals_product_for_every_product(postgres, database, setting):
    products = awkward(len(str(setting)))
    settings = catalog(postgres, products) | setting
    hand_over(postgres, settings)
    assert {"ok", "unknown", "avoid"} <= set(assert_agree(database, products, settings))


@pytest.mark.parametrize("drop_implied", [False, True])
def test_with_decisions_on_products_and_after_their_rows_have_changed(postgres, database, drop_implied):
    wine = product(7003, ["en:mystery"], ingredients_text="Sulfites")
    products = [*awkward(4, 60), wine]
    settings = catalog(postgres, products) | {"drop_implied": drop_implied}
    for decision in (
        *(Decision.split(tag, *split.parts, traces=split.traces) for tag, split in pantry.SPLITS.items()),
        Decision.give_trace_verdict("avoid", "lactose"),
        Decision.correct_product("7001", add=["en:wheat"]),
        Decision.correct_product("7002", add=["en:rice"], remove=["en:wheat"]),
        Decision.correct_product(products[0]["barcode"], incomplete=True),
        Decision.give_answer("7003", "ok", "coeliac", source="the label"),
    ):
        workbench.decide(decision, **settings)

    def decided():
        return manual.answers(database, ["7001", "7002", "7003"], "coeliac")

    hand_over(postgres, settings)
    assert_agree(database, products, settings)
    assert decided() == ["avoid", "ok", "ok"]
    database.execute("update catalog.products set ingredients_text = 'New recipe' where barcode like '700_'")
    assert decided() == ["avoid", "unknown", "unknown"]
    assert " 3 have changed" in manual.load(postgres)
    hand_over(postgres, settings)
    assert_agree(database, products, settings)
    assert decided() == ["avoid", "avoid", "unknown"]


def test_a_failure_among_the_answers_leaves_the_last_export_and_frees_the_connection(postgres, database, monkeypatch):
    settings = catalog(postgres, [RICE])
    workbench.export("exported", full=True, **settings)
    last = Path("exported/app/answers.csv").read_bytes()
    database.execute("update catalog.products set ingredients_tags = '{en:wheat}'")

    def filling(file, rows, header=True):
        if "fingerprint" in rows:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(WorkbenchError, match="No space"):
        patch.setattr(app_tables, "write", filling)
        workbench.export("exported", full=True, **settings)
    in_use = "select count(*) from pg_stat_activity where application_name = 'workbench'"
    servers.until(lambda: database.execute(in_use).fetchone() == (0,), 10)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Explainer, "explained", Mock(side_effect=KeyboardInterrupt))
        workbench.export("exported", full=True, **settings)
    assert (Path("exported/app/answers.csv").read_bytes(), list(Path().glob(".exported*"))) == (last, [])


@pytest.mark.parametrize("lacking", [EVIDENCE, EVIDENCE[1:3], ("status", "traces_tags")], ids=len)
def test_a_table_may_lack_columns(postgres, database, lacking):
    products = awkward(1, 40)
    settings = catalog(postgres, products, {name: kind for name, kind in SQL_TYPES.items() if name not in lacking})
    hand_over(postgres, settings)
    assert "ok" in assert_agree(database, products, settings)


def test_a_table_with_open_food_facts_other_name_and_a_column_that_is_no_list(postgres, database):
    products = [each | {"allergens": each.get("allergens_tags"), "traces_tags": "nuts"} for each in awkward(2, 40)]
    columns = {name: kind for name, kind in SQL_TYPES.items() if name != "allergens_tags"}
    settings = catalog(postgres, products, columns | {"allergens": "text[]", "traces_tags": "text"})
    hand_over(postgres, settings)
    assert "ok" in assert_agree(database, products, settings)


def test_a_latin1_database_and_a_condition_with_an_accent(postgres, database):
    database.execute("drop database if exists app_in_latin1")
    database.execute("create database app_in_latin1 encoding 'LATIN1' template template0")
    url = postgres.removesuffix("postgres") + "app_in_latin1"
    products = [product(1001, ["en:rice"], ingredients_text="Riz précuit")]
    settings = catalog(url, products)
    settings["rules"].write_text("condition,ingredient,verdict\ncéliaque,en:rice,ok\n", "utf-8")
    hand_over(url, settings)
    with psycopg.connect(url) as link:
        assert assert_agree(link, products, settings) == ["ok", "unknown"]


def test_an_export_from_a_snapshot_serves_the_table_in_batches(postgres, database, monkeypatch):
    products = awkward(3)
    settings = catalog(postgres, products)
    monkeypatch.setattr(replay, "_BATCH", 50)
    monkeypatch.setattr(export_answers, "_ANSWERS_AT_ONCE", 60)
    hand_over(postgres, settings | {"catalog": workbench.snapshot("food.parquet", **settings)})
    assert "ok" in assert_agree(database, products, settings)


@pytest.mark.parametrize(
    "change",
    [
        "ingredients_tags = '{en:rice,en:salt,en:wheat}'",
        "ingredients_tags = null",
        "ingredients_text = 'Rice, salt, wheat'",
        "ingredients_text = null",
        "ingredients_original_tags = '{en:rice}'",
        "allergens_tags = '{en:gluten}'",
        "traces_tags = '{en:gluten}'",
        "traces_tags = labels_tags, labels_tags = null",
        "status = 'withheld'",
    ],
)
def test_a_row_that_has_changed_is_never_ok(postgres, database, change):
    hand_over(postgres, catalog(postgres, [RICE, BREAD]))

    def answers():
        return manual.answers(database, ["7001", "7002", "7003"], "coeliac")

    database.execute("update catalog.products set product_name = 'New name', unique_scans_n = 5, traces_tags = '{}'")
    assert answers() == ["ok", "avoid", "unknown"]
    database.execute("insert into catalog.products (barcode, ingredients_tags) values ('7003', '{en:rice}')")
    database.execute(f"update catalog.products set {change}")
    assert answers() == ["unknown", "unknown" if "withheld" in change else "avoid", "unknown"]
    causes = [manual.lookup(database, barcode)["answers"]["coeliac"]["causes"] for barcode in ("7001", "7003")]
    assert [cause["kind"] for [cause] in causes] == ["incomplete" if "withheld" in change else "changed"] * 2


def test_the_answers_are_the_same_whatever_was_looked_up():
    exports = []
    for scans in ([], [("2026-09", "7002", 9)]):
        workbench.export("exported", full=True, **pantry.world([RICE, BREAD], scans).files())
        exports.append({path.name: path.read_bytes() for path in Path("exported/app").iterdir()})
    assert exports[0] == exports[1]
    assert pl.read_csv(exports[0]["answers.csv"]).shape == (6, 4)


def test_an_export_without_a_catalog_takes_the_old_answers_away():
    settings = pantry.world([RICE]).files()
    workbench.export("exported", full=True, **settings)
    workbench.export("exported", full=True, taxonomy=settings["taxonomy"], rules=settings["rules"])
    assert {path.name for path in Path("exported/app").iterdir()} == {
        "taxonomy.full.json",
        "verdicts.csv",
        "reasons.csv",
    }
    assert "No catalog was given, so there is no app/answers.csv" in Path("exported/summary.md").read_text()


def test_a_plain_export_over_a_full_one_says_that_the_app_s_files_are_old(caplog):
    settings = pantry.world([RICE]).files()
    for full, warns in ((False, False), (True, False), (False, True)):
        workbench.export("exported", full=full, **settings)
        assert ("is left as an earlier export wrote it" in caplog.text) is warns


def test_progress_is_a_bar_on_a_terminal_and_lines_elsewhere(cli):
    settings = pantry.world([RICE, BREAD]).files()
    assert cli("export", "--full", out="a", **settings).err.count("Answered") == 1
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "workbench", "export", "--full", "--out", "b", *flags(settings)]
    subprocess.run(command, stderr=theirs, stdout=subprocess.DEVNULL, env=os.environ | {"TERM": "xterm"}, check=True)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert ("Answered 2 of 2 products" in shown, "100%" in shown) == (True, True)
