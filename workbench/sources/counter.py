"""The counter holds three things: a barcode, a calendar month and a total. It never gains a fourth.

What people scan reveals their health. So nothing here can take a person, a phone, a connection or a time finer than a
month, and a month is deleted when the next one ends. `count` takes a barcode and nothing else, and stores only digits.
"""

import contextlib
import queue
import threading
import time
from typing import Self

import polars as pl

from workbench import barcodes, months, notices
from workbench.errors import UsageError
from workbench.settings import SCAN_CAP, SCANS_TIMEOUT, checked_count
from workbench.sources import redis_link
from workbench.sources.scans import Scans, tally

_WRITE_TIMEOUT = 1.0
_IDLE_SECONDS = 1.0


def key(month: str) -> str:
    return f"scans:m:{month}"


class ScanCounter:
    """Monthly lookup totals in Redis. It is safe to share between threads, and connects on first use."""

    def __init__(self, url: str, *, timeout: float = SCANS_TIMEOUT, backlog: int = 10_000) -> None:
        self._url = url
        self._timeout = timeout
        self._link: redis_link.Client | None = None
        self._backlog: queue.Queue[tuple[str, str]] = queue.Queue(checked_count("backlog", backlog, 1))
        self._worker: threading.Thread | None = None
        self._lock = threading.Lock()
        self._failing = False

    def count(self, barcode: str) -> bool:
        """Add one lookup, and say whether Redis confirmed it. Never raises."""
        return barcodes.is_valid(barcode) and self._store(barcode, months.current())

    def count_later(self, barcode: str) -> bool:
        """Return at once and count in the background. False means an invalid barcode or a full backlog."""
        if not barcodes.is_valid(barcode):
            return False
        try:
            with self._lock:
                self._backlog.put_nowait((barcode, months.current()))
                if self._worker is None or not self._worker.is_alive():
                    self._worker = threading.Thread(target=self._drain, name="scan-counter", daemon=True)
                    self._worker.start()
        except (queue.Full, RuntimeError):
            return False
        return True

    def read(self, month: str | None = None, *, cap: int = SCAN_CAP) -> Scans:
        """A month, by default the current one, plus the month before. A failure is a status, never half a read."""
        if month is not None and not months.PATTERN.fullmatch(month):
            raise UsageError(f"month must be written YYYY-MM, but is {month!r}.")
        window = months.window(month or months.current())
        try:
            sets = redis_link.within(
                self._url, self._timeout, lambda link: [redis_link.members(link, key(each)) for each in window]
            )
        except redis_link.Failure as failure:
            return Scans("unavailable", str(failure), window)
        return tally(pl.concat(map(_entries, window, sets)), window, checked_count("cap", cap))

    def close(self, timeout: float = 2.0) -> bool:
        """Wait up to `timeout` seconds for the backlog, then disconnect. Says whether the backlog was emptied."""
        deadline = time.monotonic() + timeout
        while self._backlog.unfinished_tasks and time.monotonic() < deadline:
            time.sleep(0.005)
        emptied = not self._backlog.unfinished_tasks
        with contextlib.suppress(queue.Empty):
            while self._backlog.get_nowait():
                self._backlog.task_done()
        if self._link is not None:
            self._link.close()
        return emptied

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _store(self, barcode: str, month: str) -> bool:
        try:
            if self._link is None:
                self._link = redis_link.client(self._url, min(self._timeout, _WRITE_TIMEOUT))
            # One MULTI, so that no key is left without an expiry; a calendar expiry, so that it records no time.
            with self._link.pipeline(transaction=True) as both:
                both.zincrby(key(month), 1, barcode)
                both.expireat(key(month), months.expiry(month))
                both.execute()
        except Exception as error:
            # Once an outage: a line for each lookup would make the log a record of their times.
            if not self._failing:
                notices.warn(f"Lookups are not being counted: {redis_link.reason(error)}.")
            self._failing = True
        else:
            self._failing = False
            return True
        return False

    def _drain(self) -> None:
        while True:
            try:
                self._store(*self._backlog.get(timeout=_IDLE_SECONDS))
                self._backlog.task_done()
            except queue.Empty:
                with self._lock:
                    if self._backlog.empty():
                        self._worker = None
                        return


def _entries(month: str, members: dict[bytes, bytes]) -> pl.DataFrame:
    # Members can be any bytes. Latin-1 decodes them all, and only digits go further.
    names = pl.Series("barcode", [member.decode("latin-1") for member in members], pl.String)
    scores = pl.Series("count", list(map(float, members.values())), pl.Float64)
    return pl.DataFrame([names, scores]).with_columns(month=pl.lit(month))
