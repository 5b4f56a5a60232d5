import os
import re
import signal
import ssl
import subprocess
import sys

import certifi
import psycopg
import pytest
from polars.testing import assert_frame_equal

import workbench
from tests import servers
from tests.worlds import ROOT, TINY, World, bakery, load, product, tiny_products
from workbench import WorkbenchError


def same_as_the_file(url, world=None, **settings):
    files = (world.files() if world else TINY) | settings
    live, filed = (workbench.measure(shelf=True, **files | {"catalog": each}) for each in (url, files["catalog"]))
    assert_frame_equal(live.queue("all"), filed.queue("all"))
    return live


@pytest.mark.parametrize(
    "query", ["schema=public", "pgbouncer=true&connection_limit=1&sslmode=disable&supa=base-pooler.x"]
)
def test_urls_as_hosts_print_them(postgres, query):
    same_as_the_file(f"{load(postgres, tiny_products())}?{query}")


def test_a_url_s_schema_finds_a_bare_table_and_a_misspelt_option_is_named(postgres):
    same_as_the_file(f"{load(postgres, tiny_products())}?schema=catalog", table="products")
    for query, why in (("sslmod=require", "does not know, sslmod"), ("sslaccept=strict", "SSL")):
        with pytest.raises(WorkbenchError, match=why):
            workbench.measure(catalog=f"{postgres}?{query}")


@pytest.fixture(scope="module")
def secure():
    with servers.certificate() as (certificate, key):
        options = ["-c", "ssl=on", "-c", f"ssl_cert_file={certificate}", "-c", f"ssl_key_file={key}"]
        with servers.postgres_server(*options) as url:
            yield load(url, tiny_products()), str(certificate)


@pytest.mark.parametrize("query", ["sslaccept=strict", "sslrootcert=system", "sslmode=verify-full&sslrootcert=system"])
@pytest.mark.parametrize("trusted_by", ["the system", "certifi", "SSL_CERT_FILE"])
def test_a_server_is_verified_against_the_public_authorities(secure, monkeypatch, query, trusted_by):
    by_address, certificate = secure
    by_name = by_address.replace("127.0.0.1", "localhost")
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(WorkbenchError, match="certificate verify failed"):
        workbench.measure(catalog=f"{by_name}?{query}")

    # No public authority signs for localhost, so each list in turn is made to hold our own.
    paths = ssl.get_default_verify_paths()
    if trusted_by == "the system":
        monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths._replace(cafile=certificate))
    elif trusted_by == "certifi":
        monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths._replace(cafile=None))
        monkeypatch.setattr(certifi, "where", lambda: certificate)
    else:
        monkeypatch.setenv("SSL_CERT_FILE", certificate)
    same_as_the_file(f"{by_name}?{query}")
    with pytest.raises(WorkbenchError, match="does not match host name"):
        workbench.measure(catalog=f"{by_address}?{query}")


def test_a_private_authority_and_a_mode_too_weak_for_the_public_ones(secure):
    url, certificate = secure
    same_as_the_file(f"{url.replace('127.0.0.1', 'localhost')}?sslaccept=strict&sslcert={certificate}")
    with pytest.raises(WorkbenchError, match="weak sslmode"):
        workbench.measure(catalog=f"{url}?sslmode=verify-ca&sslrootcert=system")


def test_a_hot_standby(postgres):
    with servers.postgres_server(standby_of=load(postgres, tiny_products())) as standby:
        live = same_as_the_file(standby, drop_implied=True)
        assert workbench.explain(live.refresh(), "en:sugr").products.height
        assert workbench.snapshot("copy.parquet", catalog=standby).exists()


def test_a_latin1_database_with_a_taxonomy_in_many_scripts(postgres, database, caplog):
    database.execute("drop database if exists western")
    database.execute("create database western encoding 'LATIN1' template template0")
    taxonomy = {"bg:мляко": {}, "fr:crème": {"parents": ["bg:мляко"]}, "fr:œuf": {"parents": ["fr:crème"]}}
    world = World([product(1000, ["fr:crème", "fr:pâté"], 3, product_name="Pâté")], taxonomy=taxonomy)
    live = same_as_the_file(
        load(postgres.removesuffix("postgres") + "western", world.products), world, drop_implied=True
    )
    assert [workbench.explain(live, tag).products["product_name"].to_list() for tag in taxonomy] == [[], ["Pâté"], []]
    assert "Going on without" not in caplog.text


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("'1009', '{}', 1", "repeats 1 of its barcodes, such as 1009"),
        ("'2000', '{en:a}', 1000000000001", "Expected a whole number from 0"),
        ("'2000', '{en:salt}', -1", "Expected a whole number from 0"),
        ("'2000', '{en:a}', 1.5", "Expected a whole number from 0"),
        ("'2000', array_fill('en:a'::text, array[5001]), 1", "limit of 5,000 tags"),
        ("null, '{en:salt}', 5", None),
    ],
)
def test_a_view_is_held_to_what_a_file_is(postgres, database, row, why):
    world = bakery()
    load(postgres, world.products)
    columns = "barcode, ingredients_tags, unique_scans_n"
    database.execute(f"create view catalog.joined as select {columns} from catalog.products union all select {row}")
    if why is None:
        assert "have no barcode" in "".join(same_as_the_file(postgres, world, table="catalog.joined").warnings)
    else:
        with pytest.raises(WorkbenchError, match=why):
            workbench.measure(catalog=postgres, table="catalog.joined")


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_query_does_not_outlive_its_command(postgres, database, how):
    load(postgres, tiny_products())
    database.execute("create view catalog.slow as select * from catalog.products where pg_sleep(600) is not null")

    def running():
        query = "select count(*) from pg_stat_activity where application_name = 'workbench' and wait_event = 'PgSleep'"
        return database.execute(query).fetchone()[0]

    with subprocess.Popen(
        [sys.executable, "-m", "workbench", "rank", "--catalog", postgres, "--table", "catalog.slow"]
    ) as command:
        servers.until(running)
        os.kill(command.pid, how)
    servers.until(lambda: not running(), 20)


def test_the_manual_s_setting_keeps_barcodes_out_of_the_server_s_log():
    statements = re.search(r"(?ms)^```sql\n(.*?)^```", (ROOT / "docs/connecting.md").read_text())[1]
    options = ("-c", "logging_collector=on", "-c", "log_min_duration_statement=0")
    with servers.postgres_server(*options) as url, psycopg.connect(url, autocommit=True) as admin:
        load(url, tiny_products())
        admin.execute(statements)

        def logged(catalog, mark):
            workbench.explain(workbench.measure(**TINY | {"catalog": catalog}), "en:sugr")
            admin.execute(f"select '{mark}'")
            servers.until(lambda: mark in read())
            return read()

        def read():
            return admin.execute("select pg_read_file(pg_current_logfile())").fetchone()[0]

        assert "96385074" not in logged(url.replace("admin@", "workbench:secret@"), "first")
        assert "96385074" in logged(url, "second")
