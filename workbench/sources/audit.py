"""Checks a live counter against the privacy notice. It only reads, and repeats no member and no odd key."""

import re
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import redis

from workbench import barcodes, months
from workbench.errors import UsageError, WorkbenchError
from workbench.findings import Check, Result
from workbench.settings import is_url, resolve
from workbench.sources import redis_link
from workbench.sources.writer import key

Finding = tuple[Result, str]
_DEADLINE = 60.0
_CLOCK_SKEW = 60
_STALE_SHOWN = 6
# What Redis gives in place of a time.
_NO_KEY, _NO_EXPIRY = -2, -1
_FIX = (
    "Write with ZINCRBY and EXPIREAT (00:00 UTC on the 1st of month + 2) in one MULTI, as workbench.ScanCounter does, "
    "never with EXPIRE."
)


def audit(**settings: Any) -> list[Check]:
    """Check a live counter against the privacy notice. It only reads."""
    chosen = resolve(**settings)
    if not chosen.scans or not is_url(chosen.scans):
        raise UsageError(
            "The audit checks a live counter.", command="Give --scans redis://host:port, or set WORKBENCH_SCANS."
        )
    window = months.window(chosen.month or months.current())
    try:
        redis_link.within(chosen.scans, chosen.scans_timeout, _reach)
        return redis_link.within(chosen.scans, max(chosen.scans_timeout, _DEADLINE), partial(_checks, window=window))
    except redis_link.Failure as failure:
        detail = f"Nothing was checked: {failure}."
        if chosen.require_scans:
            raise WorkbenchError(detail) from None
        return [Check("connection", "unknown", detail)]


def _reach(link: Any) -> None:
    try:
        link.exists(key(months.current()))
    except redis.exceptions.NoPermissionError:
        return  # The server answered, and each check will say what it may not see.


def _checks(link: Any, window: tuple[str, str]) -> list[Check]:
    members = cache(lambda month: redis_link.members(link, key(month)))
    probes: dict[str, Callable[[], Finding]] = {"keys": partial(_keys, link, window)}
    for month in window:
        probes[f"type {month}"] = partial(_type, link, month)
        probes[f"expiry {month}"] = partial(_expiry, link, month)
        probes[f"members {month}"] = partial(_members, members, month)
        probes[f"scores {month}"] = partial(_scores, members, month)
    for name, setting, is_off, risk in _SETTINGS:
        probes[name] = partial(_setting, link, setting, is_off, risk)
    probes["monitor"] = partial(_monitor, link)
    return [Check(name, *_attempt(probe)) for name, probe in probes.items()]


def _attempt(probe: Callable[[], Finding]) -> Finding:
    try:
        return probe()
    except redis.exceptions.NoPermissionError:
        return "unknown", "This Redis user is not allowed to see it. Run the audit as a user who is."
    except (redis.RedisError, redis_link.Failure) as error:
        return "unknown", f"Not checked: {redis_link.reason(error)}."


def _keys(link: Any, window: tuple[str, str]) -> Finding:
    others = set(link.scan_iter(match="scans:*", count=10_000)) - {key(month).encode() for month in window}
    if not others:
        return "pass", f"No scans:* key but those of {' and '.join(window)}."
    # Any other name could itself identify someone.
    stale = sorted(name.decode() for name in others if re.fullmatch(rb"scans:m:\d{4}-\d{2}", name))
    named = f", among them {', '.join(stale[:_STALE_SHOWN])}" if stale else ""
    return "fail", f"{len(others):,} other scans:* keys exist{named}. Delete them, and stop what writes them."


def _type(link: Any, month: str) -> Finding:
    found = link.type(key(month)).decode()
    if found == "zset":
        return "pass", "A sorted set."
    if found == "none":
        return "pass", "No key for this month."
    return "fail", f"{key(month)} is a {found}, not a sorted set, so it can hold anything. Delete it. {_FIX}"


def _expiry(link: Any, month: str) -> Finding:
    due = months.expiry(month)
    wanted = int(due.timestamp()) * 1000
    try:
        found = link.pexpiretime(key(month))
    except redis.ResponseError:
        # Before Redis 7 there is only the time left, which can show a wrong moment but cannot prove the right one.
        found = link.pttl(key(month))
        if found >= 0 and abs(time.time() * 1000 + found - wanted) <= _CLOCK_SKEW * 1000:
            return "unknown", "Within a minute of the right moment; only PEXPIRETIME (Redis 7) can show it is exact."
    if found == _NO_KEY:
        return "pass", "No key for this month."
    if found == wanted:
        return "pass", f"Expires at 00:00 UTC on {due:%Y-%m-%d}."
    # The moment found is not repeated: it can give away the time of a scan.
    if found == _NO_EXPIRY:
        fault = "never expires"
    else:
        fault = "expires at another moment, which keeps it too long or records a time"
    return "fail", f"{key(month)} {fault}. Run EXPIREAT {key(month)} {wanted // 1000} ({due:%Y-%m-%d}). {_FIX}"


def _members(members: Callable[[str], dict[bytes, bytes]], month: str) -> Finding:
    bad = sum(not barcodes.is_valid(member.decode("latin-1")) for member in members(month))
    if bad:
        return "fail", f"{bad:,} members are not barcodes. Remove them with ZREM, and store only 4 to 24 digits."
    return "pass", f"All {len(members(month)):,} members are barcodes."


def _scores(members: Callable[[str], dict[bytes, bytes]], month: str) -> Finding:
    bad = sum(not (score.is_integer() and score > 0) for score in map(float, members(month).values()))
    if bad:
        return "fail", f"{bad:,} scores are not positive whole numbers. Remove them with ZREM, and only ever add 1."
    return "pass", "Every score is a whole number."


_SETTINGS: list[tuple[str, str, Callable[[str], bool], str]] = [
    ("append-only file", "appendonly", lambda value: value == "no", "keeps every lookup in order. Set appendonly no"),
    (
        "slow log",
        "slowlog-log-slower-than",
        lambda value: value.startswith("-"),
        "keeps slow commands with their barcode, time and client. Set slowlog-log-slower-than -1",
    ),
    (
        "snapshots",
        "save",
        lambda value: not value,
        "makes copies, and two copies subtracted show what was scanned between them. Keep none but the newest",
    ),
    (
        "keyspace events",
        "notify-keyspace-events",
        lambda value: not set(value) & set("Azgn"),
        "announces each lookup as it happens. Take A, z, g and n out of notify-keyspace-events",
    ),
]


def _setting(link: Any, setting: str, is_off: Callable[[str], bool], risk: str) -> Finding:
    value = link.config_get(setting).get(setting)
    if value is None:
        return "unknown", f"The server does not reveal {setting}. Ask its host."
    if is_off(value):
        return "pass", f"{setting} keeps no time."
    return "warn", f"{setting} is {value}: it {risk}."


def _monitor(link: Any) -> Finding:
    if watchers := sum("O" in client.get("flags", "") for client in link.client_list()):
        return "warn", f"{watchers} clients run MONITOR and see each lookup with its time. Deny MONITOR in the ACL."
    return "pass", "No client runs MONITOR now."
