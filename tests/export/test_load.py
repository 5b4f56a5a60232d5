"""app/load.sql, run as the manual says on a real PostgreSQL, and the lookup that it defines."""

import csv
import random
import re
import shutil
from pathlib import Path

import psycopg
import pytest

import workbench
from tests import servers
from tests.export import manual
from tests.export.test_app_answers import BREAD, RICE, assert_agree, awkward, catalog, hand_over
from tests.worlds import ROOT, product, write
from workbench import Decision, barcodes
from workbench.sources.catalog import SQL_TYPES


@pytest.fixture
def loaded(postgres, database):
    """Last week's export is live, and this week's, in which the rice is `avoid`, is ready to be loaded."""
    settings = catalog(postgres, [RICE, BREAD])
    hand_over(postgres, settings)
    shutil.copytree("exported", "last")
    workbench.decide(Decision.give_verdict("en:rice", "avoid", "coeliac", reason="a test"), **settings)
    workbench.export("exported", full=True, **settings)
    return manual.lookup(database, "7001")


def test_no_lookup_takes_a_condition(database, loaded):
    ours = """select proname, proargnames[1:pronargs] from pg_proc
        where pronamespace = 'public'::regnamespace and prosrc like '%exported\\_%'"""
    assert database.execute(ours).fetchall() == [("product_answers", ["barcode"])]
    for barcode in ("7001", "7002", "9999", "no barcode", None):
        assert manual.lookup(database, barcode)["answers"].keys() == {"coeliac", "lactose", "fodmap"}
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for example in re.findall(r"(?ms)^```(?:sql|postgresql)\n(.*?)^```", page.read_text()):
            assert not re.search(r"\bcondition\b", example), page


def test_a_second_load_replaces_the_first_and_each_is_named_and_dated(postgres, database, loaded):
    [(between,)] = database.execute("select now()")
    database.execute("delete from catalog.products where barcode = '7002'")
    for _ in range(2):
        manual.load(postgres)
    now = manual.lookup(database, "7001")
    assert (loaded["answers"]["coeliac"]["answer"], now["answers"]["coeliac"]["answer"]) == ("ok", "avoid")
    assert loaded["export"] != now["export"]
    for folder, reply in (("last", loaded), ("exported", now)):
        assert reply["export"] in Path(folder, "summary.md").read_text()
        assert reply["export"] in Path(folder, "app/load.sql").read_text().splitlines()[0]
    assert psycopg.RawCursor(database).execute(manual.LOADS, [between]).fetchone()[0] == loaded["export"]
    assert database.execute("select * from exported_reasons where ingredient = 'en:rice'").fetchall() == [
        ("en:rice", "coeliac", "a test", None)
    ]


@pytest.mark.parametrize(
    "fault", ["folder", "other export", "answers", "causes", "reasons", "cut", "table", "empty", "column"]
)
def test_a_load_that_fails_says_so_and_leaves_the_last_answers(postgres, database, loaded, fault):
    command = manual.LOAD
    if fault == "folder":
        command = "psql -f exported/app/load.sql"
    elif fault == "other export":
        command = "cd last && psql -f ../exported/app/load.sql"
    elif fault == "cut":
        path = Path("exported/app/causes.csv")
        path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    elif fault in ("table", "empty", "column"):
        files = {"taxonomy": "taxonomy.json", "rules": "rules.csv"}
        rows = write("one.csv", "barcode,ingredients_tags,status,state\n7001,en:rice,withheld,\n")
        other = {"table": {"table": "elsewhere"}, "empty": {}, "column": {"columns": {"status": "state"}}}[fault]
        if fault == "table":
            rows = write("one.csv", "barcode,ingredients_tags\n7001,en:rice\n")
        workbench.export("exported", full=True, catalog=rows, **files, **other)
    else:
        Path(f"exported/app/{fault}.csv").unlink()
    code, printed = manual.try_load(postgres, command)
    assert (code != 0, "Loaded" in printed, manual.lookup(database, "7001")) == (True, False, loaded), printed


def test_a_reader_neither_waits_for_a_load_nor_sees_half_of_it(postgres, database, loaded):
    # The load's last write is to this table, so the lock holds it with everything else written and not committed.
    waiting = "select count(*) from pg_locks where not granted"
    with psycopg.connect(postgres) as holder, psycopg.connect(postgres) as long_reader:
        assert manual.lookup(long_reader, "7001") == loaded
        holder.execute("lock table exported_loads in share mode")
        with manual.start_load(postgres) as first, manual.start_load(postgres) as second:
            servers.until(lambda: database.execute(waiting).fetchone() == (2,), 30)
            database.execute("set lock_timeout = '1s'")
            assert manual.lookup(database, "7001") == loaded
            holder.rollback()
            assert (first.wait(30), second.wait(30)) == (0, 0)
    assert manual.answers(database, ["7001"], "coeliac") == ["avoid"]


def test_the_app_s_role_needs_one_grant_and_keeps_it(postgres, database, loaded):
    database.execute("drop role if exists app; create role app")
    database.execute("grant usage on schema catalog to app; grant select on catalog.products to app")
    database.execute(manual.GRANT)
    manual.load(postgres)
    database.execute("set role app; set search_path = catalog; set default_transaction_read_only = on")
    [(reply,)] = database.execute("select public.product_answers('7001')")
    database.execute("reset all")
    database.execute("reset role; drop owned by app; drop role app")
    assert reply["answers"]["coeliac"]["answer"] == "avoid"


def test_a_table_and_columns_with_other_names(postgres, database):
    products = awkward(5, 40)
    settings = catalog(postgres, products) | {"country": "en:france"}
    columns = {name: f"My $$ {name} :it's %s \\" for name in SQL_TYPES} | {"barcode": "wanted", "brands": "found"}
    for ours, theirs in columns.items():
        database.execute(f'alter table catalog.products rename {ours} to "{theirs}"')
    database.execute('alter table catalog.products rename to "Our Foods"')
    settings |= {"catalog": f"{postgres}?schema=catalog", "table": '"Our Foods"', "columns": columns}
    hand_over(postgres, settings)
    assert "ok" in assert_agree(database, products, settings)
    database.execute(f"""update catalog."Our Foods" set "{columns["countries_tags"]}" = '{{en:france}}'""")
    hand_over(postgres, settings)
    assert manual.answers(database, ["7001"], "coeliac") == ["ok"]
    database.execute(f"""update catalog."Our Foods" set "{columns["countries_tags"]}" = '{{en:spain}}'""")
    assert manual.answers(database, ["7001"], "coeliac") == ["unknown"]


def test_a_barcode_in_any_spelling_finds_the_row_that_product_finds(postgres, database):
    products = [
        product("0012345678905", ["en:rice"]),
        product("12345678905", ["en:wheat"]),
        product("0042100005264", ["en:oat"]),
        product("005555", ["en:rice"], status="withheld"),
        product("5555", ["en:salt"]),
        product("0000", ["en:milk"]),
        product("9" * 24, ["en:onion"]),
    ]
    settings = catalog(postgres, products)
    hand_over(postgres, settings)
    spellings = ["012345678905", "00012345678905", "04252614", "4252614", "04252615", "05555", "00000", "8" * 24]
    assert_agree(database, [*products, *({"barcode": each} for each in spellings)], settings)
    assert manual.answers(database, [" 012345678905\n", "04252614", "05555", "5555"], "coeliac") == [
        *("ok", "avoid", "unknown", "ok")
    ]
    # A new row with the very spelling is another product, of which nothing is known yet.
    database.execute("insert into catalog.products (barcode, ingredients_tags) values ('012345678905', '{en:rice}')")
    odd = ["012345678905", "", "555", "5555'", "５５５５", "0" * 21 + "5555"]
    assert set(manual.answers(database, odd, "coeliac")) == {"unknown"}

    dice = random.Random(1)
    codes = [str(dice.randrange(10 ** dice.randrange(4, 10))).zfill(dice.choice([4, 8, 13])) for _ in range(5000)]
    expanded = [row for (row,) in database.execute("select upc_e_expansion(unnest(%s::text[]))", [codes])]
    assert (expanded, len(set(expanded)) > 100) == ([barcodes.upc_e_expansion(code) for code in codes], True)


def test_text_is_safe_in_a_spreadsheet_and_reaches_the_app_as_it_was_typed(postgres, database):
    products = [RICE, product(7003, ["=cmd|x"]), product("@7004", ["en:salt"])]
    settings = catalog(postgres, products)
    condition, reason, portion = "+gut's :x \\ {export}", '=1+1, "é"\n  NULL', "'-10 nuts"
    given = Decision.give_verdict("en:rice", "limit", condition, reason=reason, portion=portion, source="@home")
    for decision in (Decision.add("-salt", "en:salt"), given):
        workbench.decide(decision, **settings)
    hand_over(postgres, settings)
    for path in Path("exported").rglob("*.csv"):
        with path.open(newline="", encoding="utf-8") as file:
            assert [cell for row in csv.reader(file) for cell in row if cell.lstrip().startswith(tuple("=+-@"))] == []
    assert_agree(database, products[:2], settings)
    assert manual.lookup(database, "7001")["answers"][condition]["causes"][-1] == {
        **{"kind": "ingredient", "name": "rice", "ingredient": "en:rice", "reason": reason, "portion": portion}
    }
    assert manual.lookup(database, "7003")["answers"]["coeliac"]["causes"] == [{"kind": "unnamed", "name": "=cmd|x"}]
    assert database.execute("select distinct condition, reason, portion from exported_reasons").fetchall() == [
        (condition, reason, portion)
    ]


def test_text_that_postgresql_cannot_load_does_not_stop_the_load(postgres, database):
    settings = catalog(postgres, [RICE])
    workbench.decide(Decision.give_verdict("en:rice", "avoid", "coeliac", reason="a\0b\n\\.\nc"), **settings)
    hand_over(postgres, settings)
    assert manual.lookup(database, "7001")["answers"]["coeliac"]["causes"][0]["reason"] == "a b\n \\.\nc"
