import pytest
import redis

import workbench
from tests import servers
from workbench import months

MONTH = months.current()
KEY = f"scans:m:{MONTH}"


def results(url):
    return {check.name: check.result for check in workbench.audit(scans=url)}


def test_our_own_counter_passes_and_the_audit_only_reads():
    with servers.redis_server("--slowlog-log-slower-than", "-1") as url, redis.Redis.from_url(url) as link:
        assert workbench.ScanCounter(url).count("50184453")
        changes = link.info()["rdb_changes_since_last_save"]
        assert set(results(url).values()) == {"pass"}
        assert link.info()["rdb_changes_since_last_save"] == changes


def test_the_obvious_counter_fails_and_is_told_how_to_mend(cli, redis_url, store):
    store.zincrby(KEY, 1, "50184453")
    store.expire(KEY, 62 * 86_400)
    run = cli("audit", scans=redis_url)
    assert run.code == 1 and "EXPIREAT" in run.out
    assert workbench.ScanCounter(redis_url).read().counts == {"50184453": 1}


FAULTS = {
    "no expiry": (lambda store: store.persist(KEY), "expiry"),
    "a millisecond late": (lambda store: store.pexpireat(KEY, store.pexpiretime(KEY) + 1), "expiry"),
    "an old month": (lambda store: store.zadd("scans:m:2020-01", {"50184453": 1}), "keys"),
    "a personal key": (lambda store: store.set("scans:user:Secret", 1), "keys"),
    "a personal member": (lambda store: store.zadd(KEY, {"MECARD:Secret": 1, b"\xff": 1}), "members"),
    "a time in a score": (lambda store: store.zadd(KEY, {"50184453": 1.1212}), "scores"),
    "a hash": (lambda store: store.hset(f"scans:m:{months.shifted(MONTH, -1)}", "Secret", 1), "type"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_breach_fails_without_being_printed(cli, redis_url, store, fault):
    workbench.ScanCounter(redis_url).count("50184453")
    breach, check = FAULTS[fault]
    breach(store)
    assert any(name.startswith(check) and result == "fail" for name, result in results(redis_url).items())
    run = cli("audit", scans=redis_url, format="json")
    assert run.code == 1
    assert "Secret" not in run.out + run.err and "50184453" not in run.out + run.err


def test_settings_that_keep_time_warn(cli):
    with servers.redis_server("--appendonly", "yes", "--notify-keyspace-events", "KA") as url:
        with redis.Redis.from_url(url).monitor():
            found = results(url)
        assert [found[name] for name in ("append-only file", "slow log", "keyspace events", "monitor")] == ["warn"] * 4
        assert cli("audit", scans=url).code == 0


def test_what_it_may_not_see_is_unknown(cli, redis_url, store):
    workbench.ScanCounter(redis_url).count("50184453")
    store.execute_command(
        "ACL", "SETUSER", "auditor", "reset", "on", ">pw", "~scans:*", "+@read", "-@dangerous", "-scan", "-pexpiretime"
    )
    url = redis_url.replace("//", "//auditor:pw@")
    found = results(url)
    assert [found[name] for name in ("keys", f"expiry {MONTH}", "slow log", f"members {MONTH}")] == [
        "unknown",
        "unknown",
        "unknown",
        "pass",
    ]
    assert cli("audit", scans=url).code == 0
    down = f"redis://127.0.0.1:{servers.free_port()}"
    assert results(down) == {"connection": "unknown"}
    assert cli("audit", scans=down, require_scans=True).code == 1


@pytest.mark.parametrize(("events", "result"), [("Egx", "warn"), ("Kz", "warn"), ("KEA", "warn"), ("Ex", "pass")])
def test_keyspace_events_that_fire_on_a_lookup_are_found(events, result):
    with servers.redis_server("--notify-keyspace-events", events) as url:
        assert results(url)["keyspace events"] == result
