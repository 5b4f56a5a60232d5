"""Sends one process's lookups to Redis. All that waits goes in one transaction, so distance costs little.

Only a thread of its own talks to Redis, so no caller waits on a name server, or on a reply that trickles in.
"""

import os
import threading
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass

from workbench import months, notices
from workbench.sources import redis_link

_BATCH = 1_000
_THREAD = "scan-counter"
# Connecting imports modules, resolves a name and sets up TLS, all under locks. A child that is forked meanwhile would
# find them held for ever, so a fork waits for it to end. After this many seconds it can only be waiting on the network.
_FORK_PATIENCE = 2.0
_connecting = threading.RLock()


def _before_fork() -> None:
    _connecting.acquire(timeout=_FORK_PATIENCE)


def _after_fork_in_parent() -> None:
    with suppress(RuntimeError):  # The fork went ahead without it.
        _connecting.release()


def _after_fork_in_child() -> None:
    global _connecting
    _connecting = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork_in_parent, after_in_child=_after_fork_in_child)


def key(month: str) -> str:
    return f"scans:m:{month}"


@dataclass
class _Lookup:
    barcode: str
    month: str
    # None until Redis has answered, or has failed to.
    confirmed: bool | None = None


class Writer:
    def __init__(self, url: str, timeout: float, backlog: int) -> None:
        self.dropped = 0
        self._url, self._timeout, self._backlog = url, timeout, backlog
        self._link: redis_link.Client | None = None
        self._failing = False
        # It guards the two queues, `_working` and `dropped`.
        self._changed = threading.Condition()
        # Someone waits for the first of these, so they go first.
        self._awaited: deque[_Lookup] = deque()
        self._later: deque[_Lookup] = deque()
        self._working = False

    def now(self, barcode: str, month: str) -> bool:
        """If its caller can wait no longer, the lookup is still sent."""
        lookup = _Lookup(barcode, month)
        with self._changed:
            self._awaited.append(lookup)
        self._start_work()
        with self._changed:
            self._changed.wait_for(lambda: lookup.confirmed is not None, self._timeout)
        return bool(lookup.confirmed)

    def later(self, barcode: str, month: str) -> bool:
        with self._changed:
            if len(self._later) >= self._backlog:
                self.dropped += 1
                return False
            self._later.append(_Lookup(barcode, month))
        self._start_work()
        return True

    def close(self, timeout: float) -> bool:
        with self._changed:
            emptied = self._changed.wait_for(lambda: not self._working, timeout)
            self._drop_backlog()
        if self._link is not None:
            self._link.close()
        return emptied

    def _start_work(self) -> None:
        with self._changed:
            if self._working:
                return
            self._working = True
        if _in_exit_handler():
            self._work()  # Nothing would wait for a new thread.
            return
        try:
            # It is no daemon, so a program that ends without `close` still sends its backlog.
            threading.Thread(target=self._work, name=_THREAD, daemon=False).start()
        except RuntimeError:
            self._work()  # This Python starts no more threads.

    def _work(self) -> None:
        while batch := self._next_batch():
            confirmed = self._stored(batch)
            with self._changed:
                for lookup in batch:
                    lookup.confirmed = confirmed
                if not confirmed:
                    self.dropped += len(batch)
                    if _program_has_ended():
                        self._drop_backlog()  # A Redis that is down must not hold up the exit.
                self._changed.notify_all()

    def _next_batch(self) -> list[_Lookup]:
        """An empty one ends the work."""
        batch: list[_Lookup] = []
        with self._changed:
            for waiting in (self._awaited, self._later):
                batch += [waiting.popleft() for _ in range(min(len(waiting), _BATCH))]
            if not batch:
                self._working = False
                self._changed.notify_all()
        return batch

    def _drop_backlog(self) -> None:
        self.dropped += len(self._later)
        self._later.clear()

    def _stored(self, batch: list[_Lookup]) -> bool:
        counts = Counter((each.month, each.barcode) for each in batch)
        try:
            # One MULTI, so that no key is left without an expiry; a calendar expiry, so that it records no time.
            with self._connected().pipeline(transaction=True) as together:
                for (month, barcode), count in counts.items():
                    together.zincrby(key(month), count, barcode)
                for month in {month for month, _ in counts}:
                    together.expireat(key(month), months.expiry(month))
                together.execute()
        except Exception as error:
            # Once an outage: a line for each lookup would make the log a record of their times.
            if not self._failing:
                notices.warn(f"Lookups are not being counted: {redis_link.reason(error)}.")
            self._failing = True
            return False
        self._failing = False
        return True

    def _connected(self) -> redis_link.Client:
        with _connecting:
            if self._link is None:
                self._link = redis_link.client(self._url, self._timeout)
            redis_link.connect(self._link)
        return self._link


def _in_exit_handler() -> bool:
    main = threading.main_thread()
    return threading.current_thread() is main and not main.is_alive()


def _program_has_ended() -> bool:
    """A server's main thread may return while its other threads go on serving."""
    return not any(each.is_alive() and not each.daemon and each.name != _THREAD for each in threading.enumerate())
