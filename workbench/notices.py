"""Warnings and progress, both through the `workbench` logger."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger("workbench")
_collectors: ContextVar[tuple[list[str], ...]] = ContextVar("collectors", default=())
_silent = ContextVar("silent", default=False)
SHOWN = 5
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(words: str) -> str:
    """Text from a label must not be able to steer the terminal."""
    return _CONTROLS.sub(" ", words)


def some(names: Sequence[str], most: int = 4) -> str:
    listed = ", ".join(names[:most])
    if len(names) > most:
        return f"{listed} and {len(names) - most:,} more"
    return listed


def warn(message: str) -> None:
    for collector in _collectors.get():
        collector.append(message)
    if not _silent.get():
        log.warning("%s", inert(message))


def warn_some(messages: Sequence[str], rest: str) -> None:
    """Warn of the first few and count the others, so that one bad file does not bury the result."""
    for message in messages[:SHOWN]:
        warn(message)
    if len(messages) > SHOWN:
        warn(f"... and {len(messages) - SHOWN:,} more {rest}")


def progress(message: str) -> None:
    log.info("%s", inert(message))


@contextmanager
def silenced() -> Iterator[None]:
    """For a block whose warnings are shown another way, as on the desk."""
    token = _silent.set(True)
    try:
        yield
    finally:
        _silent.reset(token)


@contextmanager
def collected() -> Iterator[list[str]]:
    """Keep the warnings of a block, for outputs that are read away from the terminal."""
    messages: list[str] = []
    token = _collectors.set((*_collectors.get(), messages))
    try:
        yield messages
    finally:
        _collectors.reset(token)
