"""The parts of a message; and warnings and progress, both through the `workbench` logger."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger("workbench")
_collectors: ContextVar[tuple[list[str], ...]] = ContextVar("collectors", default=())
_silent = ContextVar("silent", default=False)
SHOWN = 5
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ASK_FOR_HELP = "Whoever runs the desk can look into it."


class Message(str):
    """The whole text of an error or a warning, which also knows its parts. Each part is whole sentences.

    The `cause` says what is wrong, and the `remedy` what anyone can do about it. The `command` is the advice that needs
    a terminal, and is the only part that may name a flag or a command. A cause that is a message keeps its own parts.
    """

    cause: str
    remedy: str
    command: str

    def __new__(cls, cause: str, *, remedy: str = "", command: str = "") -> "Message":
        if isinstance(cause, Message):
            remedy = _joined(cause.remedy, remedy)
            command = _joined(cause.command, command)
            cause = cause.cause
        message = super().__new__(cls, _joined(cause, remedy, command))
        message.cause, message.remedy, message.command = cause, remedy, command
        return message

    def after(self, opening: str) -> "Message":
        """With some words before its cause, such as the line of a file."""
        return Message(f"{opening} {self.cause}", remedy=self.remedy, command=self.command)


def together(messages: Iterable[Message]) -> Message:
    """Several as one, in which no part is said twice."""
    messages = list(messages)
    return Message(
        _joined(*dict.fromkeys(each.cause for each in messages)),
        remedy=_joined(*dict.fromkeys(each.remedy for each in messages)),
        command=_joined(*dict.fromkeys(each.command for each in messages)),
    )


def _joined(*sentences: str) -> str:
    return " ".join(each for each in sentences if each)


def in_plain_words(text: str) -> str:
    """What a message says to someone who has no terminal."""
    if not isinstance(text, Message):
        return text
    if text.command and not text.remedy:
        return _joined(text.cause, _ASK_FOR_HELP)
    return _joined(text.cause, text.remedy)


def inert(words: str) -> str:
    """Text from a label must not be able to steer the terminal."""
    return _CONTROLS.sub(" ", words)


def some(names: Sequence[str], most: int = 4) -> str:
    listed = ", ".join(names[:most])
    if len(names) > most:
        return f"{listed} and {len(names) - most:,} more"
    return listed


def warn(cause: str, *, remedy: str = "", command: str = "") -> None:
    message = Message(cause, remedy=remedy, command=command)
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
