"""Warnings and progress on standard error."""

import logging
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

# Away from a terminal, long work gets a line for each of so many parts.
_PARTS = 10


class Notices(logging.Handler):
    """A record with `done` and `total` tells how far some long work is."""

    def __init__(self) -> None:
        super().__init__()
        self._bar: Progress | None = None
        self._parts_told = 0

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if hasattr(record, "done") and hasattr(record, "total"):
            self._advance(message, record.done, record.total)
        elif record.levelno >= logging.WARNING:
            print(f"warning: {message}", file=sys.stderr, flush=True)
        else:
            print(message, file=sys.stderr, flush=True)

    def close(self) -> None:
        """Gives the terminal its cursor back, if the work was cut short."""
        self._end_bar()
        super().close()

    def _advance(self, message: str, done: int, total: int) -> None:
        if sys.stderr.isatty():
            self._draw(message, done, total)
            return
        parts = done * _PARTS // max(total, 1)
        if parts != self._parts_told:
            self._parts_told = parts
            print(message, file=sys.stderr, flush=True)

    def _draw(self, message: str, done: int, total: int) -> None:
        from rich.console import Console  # Few commands draw a bar.
        from rich.progress import Progress

        if self._bar is None:
            self._bar = Progress(console=Console(stderr=True), redirect_stdout=False)
            self._bar.add_task(message, total=total)
            self._bar.start()
        [task] = self._bar.task_ids
        self._bar.update(task, description=message, completed=done)
        if done >= total:
            self._end_bar()

    def _end_bar(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None
