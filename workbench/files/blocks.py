"""A large UTF-8 file in blocks of whole lines, which several threads can work on."""

import gzip
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from workbench import limits
from workbench.files import text

SIZE = 16 << 20
_BYTES_PER_LETTER = 4
_THREADS = min(os.cpu_count() or 1, 6)


class Unsuited(Exception):
    """The file is not one record a line, so it must be read as a stream."""


@dataclass(frozen=True)
class Block:
    path: Path
    # The number of its first line.
    start: int
    content: bytes

    @cached_property
    def lines(self) -> pl.Series | None:
        """None if it has a bad byte, which only the line-by-line readers can judge."""
        try:
            found = pl.read_lines(self.content).to_series()
        except pl.exceptions.PolarsError:
            return None
        return found if len(found) == len(self) else None

    def __len__(self) -> int:
        return self._count

    def numbered(self, first: int = 0) -> Iterator[tuple[int, str]]:
        """Its lines from this place on, as `text.lines` gives them."""
        for place in range(first, len(self)):
            if self.lines is None:
                line = self._raw[place].decode(errors="surrogateescape")
            else:
                line = self.lines[place]
            yield self.start + place, text.checked_line(self.path, self.start + place, line + "\n")

    @cached_property
    def _count(self) -> int:
        # Several times faster than bytes.count, and other threads run meanwhile.
        return int(np.count_nonzero(np.frombuffer(self.content, np.uint8) == ord("\n")))

    @cached_property
    def _raw(self) -> list[bytes]:
        return self.content.split(b"\n")


def read(path: Path) -> Iterator[Block]:
    start, longest = 1, limits.LINE_LENGTH * _BYTES_PER_LETTER
    opener = gzip.open if text.gzipped(path) else open
    with text.reading(path), opener(path, "rb") as file:
        while content := file.read(SIZE):
            rest_of_line = file.readline(longest + 1)
            if len(rest_of_line) > longest:
                raise Unsuited
            content += rest_of_line
            if b"\r" in content:
                content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            if not content.endswith(b"\n"):
                content += b"\n"
            block = Block(path, start, content)
            yield block
            start += len(block)


class Ahead:
    """A file's blocks in order, each with its `work` done. Threads work on the next few meanwhile."""

    def __init__(self, path: Path, work: Callable[[Block], pl.DataFrame]) -> None:
        self._unread, self._work = read(path), work
        self._pool = ThreadPoolExecutor(_THREADS)
        self._waiting: deque[tuple[Block, Future[pl.DataFrame]]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def __iter__(self) -> Iterator[tuple[Block, pl.DataFrame]]:
        while self._read_up_to(_THREADS + 1) or self._waiting:
            block, working = self._waiting.popleft()
            yield block, working.result()

    def later_lines(self) -> Iterator[tuple[int, str]]:
        """The lines after the block that was given last, for a record that runs on into them."""
        place = 0
        while self._read_up_to(place + 1):
            block, _ = self._waiting[place]
            yield from block.numbered()
            place += 1

    def _read_up_to(self, count: int) -> bool:
        """Whether so many blocks now wait."""
        while len(self._waiting) < count:
            block = next(self._unread, None)
            if block is None:
                return False
            self._waiting.append((block, self._pool.submit(self._work, block)))
        return True
