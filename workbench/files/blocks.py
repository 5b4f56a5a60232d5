"""A large UTF-8 file in blocks of whole lines, which several threads can work on."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from workbench import limits
from workbench.files import text

SIZE = 16 << 20
_BYTES_PER_LETTER = 4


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
            line = self._raw[place].decode(errors="surrogateescape") if self.lines is None else self.lines[place]
            yield self.start + place, text.checked_line(self.path, self.start + place, line + "\n")

    @cached_property
    def _count(self) -> int:
        # Several times faster than bytes.count, and other threads run meanwhile.
        return int(np.count_nonzero(np.frombuffer(self.content, np.uint8) == ord("\n")))

    @cached_property
    def _raw(self) -> list[bytes]:
        return self.content.split(b"\n")


def read(path: Path) -> Iterator[Block]:
    start = 1
    with text.reading(path), (gzip.open if text.gzipped(path) else open)(path, "rb") as file:
        while content := file.read(SIZE):
            content += (rest := file.readline(most := limits.LINE_LENGTH * _BYTES_PER_LETTER + 1))
            if len(rest) == most:
                raise Unsuited
            if b"\r" in content:
                content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            yield (block := Block(path, start, content if content.endswith(b"\n") else content + b"\n"))
            start += len(block)
