"""Sends one process's lookups to Redis. All that waits goes in one transaction, so distance costs little."""

import threading
import time
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass

from workbench import months, notices
from workbench.sources import redis_link

_BATCH = 1_000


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
        # Someone waits for the first of these, so they go first.
        self._awaited: deque[_Lookup] = deque()
        self._later: deque[_Lookup] = deque()
        self._changed = threading.Condition()
        self._sending = self._working = self._failing = False

    def now(self, barcode: str, month: str) -> bool:
        """Whichever caller finds the connection free sends for all."""
        lookup = _Lookup(barcode, month)
        with self._changed:
            self._awaited.append(lookup)
        deadline = time.monotonic() + self._timeout
        while lookup.confirmed is None and time.monotonic() < deadline:
            self._take_turn(deadline, lookup)
        if lookup.confirmed is None:
            # Its caller can wait no longer, but it is still sent.
            self._work()
        return bool(lookup.confirmed)

    def later(self, barcode: str, month: str) -> bool:
        with self._changed:
            if len(self._later) >= self._backlog:
                self.dropped += 1
                return False
            self._later.append(_Lookup(barcode, month))
        self._work()
        return True

    def close(self, timeout: float) -> bool:
        with self._changed:
            emptied = self._changed.wait_for(lambda: not (self._later or self._awaited or self._sending), timeout)
            self._drop_backlog()
        if self._link is not None:
            self._link.close()
        return emptied

    def _work(self) -> None:
        with self._changed:
            if self._working:
                return
            self._working = True
        # Once the program is ending, nothing would wait for a new thread.
        if threading.main_thread().is_alive():
            with suppress(RuntimeError):
                # It is no daemon, so a program that ends without `close` still sends its backlog.
                threading.Thread(target=self._drain, name="scan-counter", daemon=False).start()
                return
        self._drain()

    def _drain(self) -> None:
        while True:
            with self._changed:
                if not (self._later or self._awaited):
                    self._working = False
                    return
            self._take_turn(time.monotonic() + self._timeout, None)

    def _take_turn(self, deadline: float, own: _Lookup | None) -> None:
        def answered() -> bool:
            return own is not None and own.confirmed is not None

        with self._changed:
            if (
                not self._changed.wait_for(lambda: answered() or not self._sending, deadline - time.monotonic())
                or answered()
            ):
                return
            batch = [each.popleft() for each in (self._awaited, self._later) for _ in range(min(len(each), _BATCH))]
            self._sending = True
        confirmed = False
        try:
            confirmed = self._stored(batch) if batch else True
        finally:
            with self._changed:
                for lookup in batch:
                    lookup.confirmed = confirmed
                self.dropped += 0 if confirmed else len(batch)
                self._sending = False
                if not confirmed and not threading.main_thread().is_alive():
                    self._drop_backlog()  # A Redis that is down must not hold up the program's end.
                self._changed.notify_all()

    def _drop_backlog(self) -> None:
        self.dropped += len(self._later)
        self._later.clear()

    def _stored(self, batch: list[_Lookup]) -> bool:
        counts = Counter((each.month, each.barcode) for each in batch)
        try:
            if self._link is None:
                self._link = redis_link.client(self._url, self._timeout)
            # One MULTI, so that no key is left without an expiry; a calendar expiry, so that it records no time.
            with self._link.pipeline(transaction=True) as together:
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
        else:
            self._failing = False
        return not self._failing
