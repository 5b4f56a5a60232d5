"""The counter holds three things: a barcode, a calendar month and a total. It never gains a fourth.

What people scan reveals their health. So nothing here can take a person, a phone, a connection or a time finer than a
month, and a month is deleted when the next one ends. `count` takes a barcode and nothing else, and stores only digits.
"""

import os
from typing import Self

import polars as pl

from workbench import barcodes, months
from workbench.errors import UsageError
from workbench.settings import SCAN_CAP, SCANS_TIMEOUT, checked_count
from workbench.sources import redis_link
from workbench.sources.scans import Scans, tally
from workbench.sources.writer import Writer, key

_WRITE_TIMEOUT = 1.0


class ScanCounter:
    """Monthly lookup totals in Redis. It is safe to share between threads, and connects on first use."""

    def __init__(self, url: str, *, timeout: float = SCANS_TIMEOUT, backlog: int = 10_000) -> None:
        self._url = url
        self._timeout = timeout
        self._backlog = checked_count("backlog", backlog, 1)
        self._writers: dict[int, Writer] = {}

    @property
    def dropped(self) -> int:
        """The lookups of this process that found the backlog full, or that Redis did not confirm."""
        return self._writer.dropped

    def count(self, barcode: str) -> bool:
        """Add one lookup, and say whether Redis confirmed it. Never raises."""
        return barcodes.is_valid(barcode) and self._writer.now(barcode, months.current())

    def count_later(self, barcode: str) -> bool:
        """Return at once and count in the background. False means an invalid barcode or a full backlog."""
        return barcodes.is_valid(barcode) and self._writer.later(barcode, months.current())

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
        return self._writer.close(timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _writer(self) -> Writer:
        """One for each process: a forked child must not send its parent's backlog again, or use its connection."""
        process = os.getpid()
        if process not in self._writers:
            # Of two threads that get here at once, the first one's writer is kept.
            self._writers.setdefault(process, Writer(self._url, min(self._timeout, _WRITE_TIMEOUT), self._backlog))
        return self._writers[process]


def _entries(month: str, members: dict[bytes, bytes]) -> pl.DataFrame:
    # Members can be any bytes. Latin-1 decodes them all, and only digits go further.
    names = pl.Series("barcode", [member.decode("latin-1") for member in members], pl.String)
    scores = pl.Series("count", list(map(float, members.values())), pl.Float64)
    return pl.DataFrame([names, scores]).with_columns(month=pl.lit(month))
