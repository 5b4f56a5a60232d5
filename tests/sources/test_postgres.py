import psycopg
import pytest
from polars.testing import assert_frame_equal

import workbench
from tests import servers
from tests.worlds import TINY, load, tiny_products
from workbench import limits


@pytest.fixture
def settings(postgres):
    return TINY | {"catalog": load(postgres, tiny_products())}


@pytest.fixture
def reader(settings, database):
    database.execute("drop role if exists reader; create role reader login password 'hunter2'")
    database.execute("grant usage on schema catalog to reader; grant select on catalog.products to reader")
    return settings | {"catalog": settings["catalog"].replace("admin@", "reader:hunter2@")}


def behind_a_view(database, condition):
    database.execute("alter table catalog.products rename to stored")
    database.execute(f"create view catalog.products as select * from catalog.stored where {condition}")


def assert_refused(run, *words):
    assert (run.code, run.out) == (1, "")
    assert run.err.count("error: ") == 1
    assert all(word in run.err for word in words), run.err
    assert "hunter2" not in run.err and "Traceback" not in run.err


def test_a_read_only_role_is_enough(reader, tiny):
    measurement = workbench.measure(shelf=True, **reader)
    assert_frame_equal(measurement.queue("unnamed"), tiny.queue("unnamed"))
    assert workbench.explain(measurement, "en:sugr").products.height == 1
    assert workbench.snapshot("copy.parquet", **reader).exists()
    assert "hunter2" not in repr(measurement)


def test_pgbouncer_in_transaction_mode_works_and_keeps_no_setting(settings, tiny):
    with servers.pgbouncer(settings["catalog"]) as url:
        for _ in range(3):
            measurement = workbench.measure(shelf=True, **settings | {"catalog": url}).refresh()
            assert_frame_equal(measurement.queue("unscored"), tiny.queue("unscored"))
        assert workbench.snapshot("copy.parquet", catalog=url).exists()
        with psycopg.connect(url) as link:
            assert link.execute(
                "select current_setting('statement_timeout'), current_setting('work_mem')"
            ).fetchone() == ("0", "4MB")


def test_the_transaction_is_read_only_and_repeatable(settings, database):
    behind_a_view(
        database,
        "current_setting('transaction_read_only') = 'on' "
        "and current_setting('transaction_isolation') = 'repeatable read'",
    )
    assert workbench.measure(**settings).queue("unnamed").height == 2


def test_a_slow_query_is_stopped(cli, settings, database):
    behind_a_view(database, "pg_sleep(5) is not null")
    assert_refused(cli("rank", statement_timeout=0.3, **settings), "timeout", "--statement-timeout")


def test_row_security_is_an_error_and_not_an_empty_catalog(cli, reader, database):
    database.execute("alter table catalog.products enable row level security")
    assert_refused(cli("rank", **reader), "row-level security")


def test_faults_get_one_message_without_the_password(cli, reader):
    url = reader["catalog"]
    assert_refused(cli("rank", catalog=url.replace("hunter2", "hunter2x")), "password authentication failed")
    assert_refused(cli("rank", catalog=f"postgresql://reader:hunter2@127.0.0.1:{servers.free_port()}/x"), "refused")
    assert_refused(cli("rank", catalog=url, table="catalog.nothing"), "does not exist", "--table")
    assert_refused(cli("rank", catalog=url, column="status=state"), "no column state")
    for password in ("hunter2%zz", "hunter2/x", "x@hunter2"):
        assert_refused(cli("rank", catalog=url.replace("hunter2", password)), "malformed")


def test_urls_as_other_tools_write_them_work(reader):
    for url in (f" {reader['catalog']}", reader["catalog"].replace("postgresql:", "postgresql+psycopg:")):
        assert workbench.measure(catalog=url).queue("all").height == 10


def test_names_can_be_configured_and_stay_names(settings, database, tiny):
    database.execute(
        """create table catalog."My; ""{served} $bound" as select barcode as "EAN",
        ingredients_tags::varchar[] as "t""; --", unique_scans_n::numeric, status from catalog.products"""
    )
    named = {"table": 'catalog."My; ""{served} $bound"', "columns": {"barcode": "EAN", "ingredients_tags": 't"; --'}}
    assert_frame_equal(workbench.measure(shelf=True, **settings, **named).queue("unnamed"), tiny.queue("unnamed"))
    with pytest.raises(workbench.WorkbenchError, match="countries_tags"):
        workbench.measure(country="en:france", **settings, **named)


def test_failed_decoration_warns_and_the_ranking_stands(settings, database, caplog):
    measurement = workbench.measure(**settings)
    database.execute("drop table catalog.products")
    assert workbench.neighbours(measurement, ["en:sugr"]).is_empty()
    explained = workbench.explain(measurement, "en:sugr")
    assert (explained.products.height, explained.rows["rank"].to_list()) == (0, [2])
    assert "Going on without the neighbours" in caplog.text
    assert measurement.queue("unnamed", weight=1)["tag"][0] == "en:sugr"


def test_the_bound_on_tags_is_never_silent(cli, settings, monkeypatch):
    monkeypatch.setattr(limits, "DISTINCT_TAGS", 4)
    assert_refused(cli("rank", **settings), "limit of 4 distinct tags")
