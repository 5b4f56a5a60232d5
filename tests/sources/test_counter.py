import contextlib
import inspect
import re
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest

from tests import servers
from tests.worlds import ROOT, TINY
from workbench import ScanCounter, months

LAST, THIS = (f"scans:m:{month}" for month in months.window(months.current()))


@contextlib.contextmanager
def relay(redis_url, deliver):
    """A slow or lossy link to the real server: `deliver(request, reply, send, ended)` decides what the client gets."""
    ended = threading.Event()

    def serve(client):
        with (
            contextlib.suppress(OSError),
            client,
            socket.create_connection(("127.0.0.1", redis_url.split(":")[-1])) as server,
        ):
            while request := client.recv(65536):
                server.sendall(request)
                deliver(request, server.recv(65536), client.sendall, ended)

    def accept():
        while not ended.is_set():
            with contextlib.suppress(OSError):
                threading.Thread(target=serve, args=[listener.accept()[0]], daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(0.1)
        threading.Thread(target=accept, daemon=True).start()
        yield f"redis://127.0.0.1:{listener.getsockname()[1]}"
        ended.set()


def silent(request, reply, send, ended):
    ended.wait()


def trickle(request, reply, send, ended):
    for byte in reply:
        send(bytes([byte]))
        ended.wait(0.1 if b"ZSCAN" in request else 0)


def test_counting_stores_three_fields_and_a_calendar_expiry(redis_url, store):
    counter = ScanCounter(redis_url)
    assert counter.count("50184453") and counter.count("50184453")
    assert store.keys() == [THIS.encode()]
    assert store.zrange(THIS, 0, -1, withscores=True) == [(b"50184453", 2)]
    today = datetime.now(UTC)
    due = datetime(today.year + (today.month > 10), (today.month + 1) % 12 + 1, 1, tzinfo=UTC)
    assert store.pexpiretime(THIS) == due.timestamp() * 1000
    for method in (ScanCounter.count, ScanCounter.count_later):
        assert list(inspect.signature(method).parameters) == ["self", "barcode"]


def test_the_count_and_its_expiry_are_one_transaction_on_one_clock_reading(redis_url, store, monkeypatch):
    days = iter([date(2099, 12, 31), date(2100, 1, 1)])
    monkeypatch.setattr(months, "today", lambda: next(days))
    seen = []
    with relay(redis_url, lambda request, reply, send, _: (seen.append(request), send(reply))) as url:
        assert ScanCounter(url).count("50184453")
    words = [word for word in b"".join(seen).split() if word in (b"MULTI", b"ZINCRBY", b"EXPIREAT", b"EXEC")]
    assert words == [b"MULTI", b"ZINCRBY", b"EXPIREAT", b"EXEC"]
    assert store.expiretime("scans:m:2099-12") == datetime(2100, 2, 1, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "value", ["", "123", "1" * 25, "50184453\n", " 50184453", "٥٠١٨٤٤٥٣", "MECARD:N:A", None, 50184453, b"50184453"]
)
def test_only_a_barcode_is_stored(redis_url, store, value):
    with ScanCounter(redis_url) as counter:
        assert counter.count(value) is False
        assert counter.count_later(value) is False
    assert store.keys() == []


def test_a_lost_reply_is_not_retried_whatever_the_url_says(redis_url, store, caplog):
    with relay(redis_url, lambda request, reply, send, _: b"MULTI" in request or send(reply)) as url:
        counter = ScanCounter(f"{url}?retry_on_timeout=true&socket_timeout=60", timeout=0.2)
        assert [counter.count("50184453"), counter.count("50184453")] == [False, False]
    assert store.zscore(THIS, "50184453") == 2
    assert caplog.text.count("not being counted") == 1
    assert "50184453" not in caplog.text


def test_background_counting_loses_nothing_from_many_threads(redis_url, store):
    counter = ScanCounter(redis_url)
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(counter.count_later, ["50184453"] * 300))
    assert counter.close(timeout=60)
    assert counter.read().counts == {"50184453": 300}


def test_the_backlog_is_bounded(redis_url, store):
    with relay(redis_url, silent) as url:
        counter = ScanCounter(url, backlog=3)
        accepted = sum(counter.count_later("50184453") for _ in range(200))
        assert (3 <= accepted < 10, counter.dropped) == (True, 200 - accepted)
        assert counter.close(timeout=0) is False
        servers.until(lambda: counter.dropped == 200)


def test_more_threads_than_a_pool_has_connections_count_exactly(redis_url, store):
    counter, start = ScanCounter(redis_url), threading.Barrier(300)

    def scan(_):
        start.wait()
        for _ in range(10):
            counter.count("50184453")

    with ThreadPoolExecutor(300) as pool:
        list(pool.map(scan, range(300)))
    assert (counter.close(60), counter.dropped, store.zscore(THIS, "50184453")) == (True, 0, 3000)


APP = """
import multiprocessing, os, sys, workbench
counter = workbench.ScanCounter(sys.argv[1])
for _ in range(1000):
    counter.count_later("50184453")
for _ in range(2):
    if not os.fork():
        sys.exit(not counter.count_later("50184453"))
    os.wait()
for _ in range(2):
    multiprocessing.get_context("fork").Process(target=counter.count_later, args=["50184453"]).start()
"""


def test_an_app_that_forks_and_ends_without_closing_counts_exactly(redis_url, store):
    def slowly(request, reply, send, ended):
        ended.wait(0.08)
        send(reply)

    with relay(redis_url, slowly) as url:
        subprocess.run([sys.executable, "-c", APP, url], check=True)
    assert store.zscore(THIS, "50184453") == 1004


FORKING_WHILE_IT_CONNECTS = """
import os, signal, socket, sys, threading, time, workbench

# As the C library's resolver holds a lock, but for long enough to be sure of forking meanwhile.
lock, resolving, resolve = threading.Lock(), threading.Event(), socket.getaddrinfo
def slowly(*arguments):
    with lock:
        resolving.set()
        time.sleep(0.2)
        return resolve(*arguments)
socket.getaddrinfo = slowly

counter = workbench.ScanCounter(sys.argv[1])
counter.count_later("50184453")
resolving.wait()
if not os.fork():
    signal.alarm(20)
    counter.count("50184453")
    sys.exit()
sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


def test_a_child_that_is_forked_while_its_parent_connects_can_count(redis_url, store):
    subprocess.run([sys.executable, "-c", FORKING_WHILE_IT_CONNECTS, redis_url], check=True)
    assert store.zscore(THIS, "50184453") == 2


IMPORTS_OF_THE_THREAD = """
import sys, threading, workbench
from workbench.sources import writer

def imported(event, arguments):
    if event == "import" and threading.current_thread().name == "scan-counter" and not writer._connecting._is_owned():
        print(arguments[0])
sys.addaudithook(imported)
for url in sys.argv[1:]:
    with workbench.ScanCounter(url) as counter:
        counter.count("50184453")
"""


def test_the_counter_s_thread_imports_nothing_while_a_fork_may_happen(redis_url, store):
    urls = [redis_url, f"redis://127.0.0.1:{servers.free_port()}", redis_url.replace("//", "//someone:wrong@")]
    ran = subprocess.run([sys.executable, "-c", IMPORTS_OF_THE_THREAD, *urls], check=True, capture_output=True)
    assert (ran.stdout, store.zscore(THIS, "50184453")) == (b"", 1)


AFTER_THE_MAIN_THREAD = """
import atexit, socket, sys, threading, workbench

counter, returned, resolve = workbench.ScanCounter(sys.argv[1]), threading.Event(), socket.getaddrinfo
def once_the_scan_has_returned(*arguments):
    print("Returned at once:", returned.wait(10))
    return resolve(*arguments)
socket.getaddrinfo = once_the_scan_has_returned

def serve():
    threading.main_thread().join()
    counter.count_later("50184453")
    returned.set()
threading.Thread(target=serve).start()
atexit.register(counter.count_later, "50184453")
"""


def test_a_server_whose_main_thread_has_returned_does_not_wait_and_an_exit_handler_counts(redis_url, store):
    ran = subprocess.run([sys.executable, "-c", AFTER_THE_MAIN_THREAD, redis_url], check=True, capture_output=True)
    assert (ran.stdout.strip(), store.zscore(THIS, "50184453")) == (b"Returned at once: True", 2)


def test_count_gives_up_on_a_name_server_and_the_lookup_is_still_sent(redis_url, store, monkeypatch):
    gave_up, resolve = threading.Event(), socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments: gave_up.wait(10) and resolve(*arguments))
    counter = ScanCounter(redis_url)
    assert counter.count("50184453") is False
    gave_up.set()
    assert (counter.close(60), counter.dropped, store.zscore(THIS, "50184453")) == (True, 0, 1)


def test_a_distant_redis_gets_a_backlog_in_few_round_trips(redis_url, store):
    trips = []

    def slowly(request, reply, send, ended):
        trips.append(ended.wait(0.08))
        send(reply)

    with relay(redis_url, slowly) as url, ScanCounter(url) as counter:
        assert all(counter.count_later(str(1000 + number % 50)) for number in range(5000))
        assert counter.close(60)
    assert (sum(score for _, score in store.zrange(THIS, 0, -1, withscores=True)), len(trips) < 60) == (5000, True)


def test_the_documented_users_can_do_their_work_and_no_more(redis_url, store):
    for line in re.findall(r"(?m)^ACL SETUSER .*", (ROOT / "docs/connecting.md").read_text()):
        store.execute_command(*line.split())
    app, reader = (ScanCounter(redis_url.replace("//", f"//{name}:secret@") + "/3") for name in ("app", "workbench"))
    assert (app.count("50184453"), reader.count("50184453")) == (True, False)
    assert (reader.read().counts, app.read().status) == ({"50184453": 1}, "unavailable")


def test_a_read_sums_two_months_before_it_caps(redis_url, store):
    store.zadd(LAST, {"1111": 4, "02222": 3, "3333": 6, "0999": 6})
    store.zadd(THIS, {"1111": 4, "2222": 4, "4444": 5})
    store.zadd("scans:m:2020-01", {"1111": 99})
    reading = ScanCounter(redis_url).read(cap=3)
    assert (reading.status, reading.reason, reading.months) == ("ok", None, months.window(months.current()))
    assert reading.counts == {"1111": 8, "02222": 3, "2222": 4, "3333": 6}
    assert (reading.over_cap, reading.lookups) == (11, 32)
    assert len(store.keys()) == 3


def test_odd_members_and_scores_are_counted_but_not_shown(cli, redis_url, store):
    store.zadd(THIS, {"MECARD:N:Secret": 2, b"\xff\xfe": 1, "1111": float("inf"), "2222": -1, "3333": 1.5, "4444": 1})
    reading = ScanCounter(redis_url).read()
    assert (reading.counts, reading.invalid, reading.rejected) == ({"4444": 1}, 3, 3)
    assert "4444" not in repr(reading)
    run = cli("rank", **TINY | {"scans": redis_url})
    assert "not of a barcode" in run.err and "not a positive whole number" in run.err
    assert "Secret" not in run.out + run.err


def test_two_full_months_are_read_whole_in_few_round_trips(redis_url, store):
    for month in (LAST, THIS):
        store.eval("for n = 1, 200000 do redis.call('zadd', KEYS[1], 1, 10000000 + n) end", 1, month)
    store.config_resetstat()
    assert ScanCounter(redis_url, timeout=60).read().lookups == 400_000
    calls = {name: own["calls"] for name, own in store.info("commandstats").items() if "config" not in name}
    assert (list(calls), sum(calls.values()) <= 6) == (["cmdstat_zscan"], True)


@pytest.fixture(scope="module")
def secure():
    """A server's plain port, its TLS port, and its certificate."""
    port = servers.free_port()
    with servers.certificate() as (certificate, key):
        files = ["--tls-cert-file", str(certificate), "--tls-key-file", str(key)]
        with servers.redis_server("--tls-port", str(port), "--tls-auth-clients", "no", *files) as url:
            yield {"plain": url.rpartition(":")[2], "tls": port, "certificate": certificate}


def test_a_trusted_certificate_works(secure):
    # Several connections, since a session ticket comes before the first command only now and then.
    for _ in range(10):
        with ScanCounter("rediss://localhost:{tls}?ssl_ca_certs={certificate}".format(**secure), timeout=60) as counter:
            assert counter.count_later("50184453") and counter.close(60)
    assert counter.read().counts == {"50184453": 10}


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("rediss://:hunter2@localhost:{tls}", "certificate is not trusted .self.signed"),
        ("rediss://:hunter2@127.0.0.1:{tls}?ssl_ca_certs={certificate}", "certificate is not trusted .*mismatch"),
        ("redis://:hunter2@localhost:{tls}", "as a TLS port does on redis://; write rediss://"),
        ("redis://localhost:{tls}", "as a TLS port does on redis://; write rediss://"),
        ("rediss://:hunter2@localhost:{plain}", "TLS"),
        ("https://localhost:{tls}/?_token=hunter2", "REST API"),
    ],
)
def test_a_mistake_with_tls_is_named(cli, secure, caplog, url, cause):
    url = url.format(**secure)
    with ScanCounter(url) as counter:
        assert counter.count("50184453") is False
    servers.until(lambda: "not being counted" in caplog.text)
    ranked = cli("rank", format="json", **TINY | {"scans": url})
    for message in (caplog.text, ranked.json["scans"]["reason"], cli("audit", scans=url, format="json").out):
        assert re.search(cause, message) and "hunter2" not in message


@pytest.mark.parametrize("denied", [[], ["-zscan"]])
def test_a_read_only_user_can_read(redis_url, store, denied):
    store.execute_command(
        "ACL", "SETUSER", "reader", "reset", "on", ">pw", "~scans:*", "+@read", "-@dangerous", *denied
    )
    store.zadd(THIS, {"1111": 2})
    counter = ScanCounter(redis_url.replace("//", "//reader:pw@"))
    assert counter.read().counts == {"1111": 2}
    assert counter.count("1111") is False


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("down", "cannot connect"),
        ("silent", "in time"),
        ("trickle", "in time"),
        ("password", "password"),
        ("type", "wrong type"),
        ("slash", "malformed"),
    ],
)
def test_a_failed_counter_ranks_by_seed_and_says_why(cli, redis_url, store, fault, reason):
    store.zadd(LAST, {"96385074": 50})
    if fault == "type":
        store.set(THIS, "text")
    with relay(redis_url, silent if fault == "silent" else trickle) as slow:
        url = {
            "down": f"redis://127.0.0.1:{servers.free_port()}",
            "password": redis_url.replace("//", "//someone:hunter2@"),
            "slash": redis_url.replace("//", "//:hunter2/x@"),
            "type": redis_url,
        }.get(fault, slow)
        settings = TINY | {"scans": url, "scans_timeout": 0.4 if url == slow else 30}
        runs = {style: cli("rank", format=style, **settings) for style in ("json", "table", "csv")}
        required = cli("rank", require_scans=True, **settings)
    assert runs["json"].json["scans"]["status"] == "unavailable"
    assert [(row["tag"], row["live"]) for row in runs["json"].json["queues"]["unnamed"]] == [
        ("en:sugr", 0),
        ("en:aquafaba", 0),
    ]
    for run in runs.values():
        assert run.code == 0 and reason in run.out and "hunter2" not in run.out + run.err
    assert (required.code, required.out) == (1, "")
    assert reason in required.err
