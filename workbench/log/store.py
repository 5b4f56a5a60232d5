"""Where the log is kept. All that the rest of the workbench knows of that is `Store`."""

import codecs
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files import rights, text
from workbench.log import line_format
from workbench.log.kinds import Record

_LOCK_SECONDS = 30
# What git leaves around two runs of appended lines. Both runs count, so the marks can stay.
_MERGE_MARK = re.compile(rb"([<>|])\1{6}(?: .*)?$|={7}$")
_ID = re.compile(rb'"id"\s*:\s*"([^"]*)"')
_LINE_START = b'{"format"'


class Store(Protocol):
    """A log, and how much of it has been read, so that the next read costs only what is new. It never changes."""

    @property
    def path(self) -> Path: ...

    @property
    def damaged(self) -> Sequence[str]:
        """A message for each line that could not be read."""

    def news(self, glance: bool = False) -> "News | None":
        """None if nothing has changed. A `glance` is cheap, and may miss an old file that was edited in place."""

    def places(self, ids: Collection[str]) -> dict[str, str]:
        """The file and the line of each of these records, for a message. It reads the whole log."""

    def locked(self) -> AbstractContextManager[None]:
        """Keeps other writers out."""

    def append(self, records: Sequence[Record]) -> "Store":
        """Under the lock, and after `news`. The records are on the disk when it returns."""


@dataclass(frozen=True)
class News:
    store: Store
    records: Sequence[Record]
    # Lines have been changed or removed, so `records` is the whole log, and not only what is new.
    rewritten: bool


def parse(path: Path, content: bytes, lines_before: int = 0) -> tuple[list[Record], list[str]]:
    """The records in some lines of a file, and a message for each damaged one."""
    records: list[Record] = []
    damaged: list[str] = []
    for number, raw in enumerate(content.splitlines(), lines_before + 1):
        line = raw[: limits.LINE_LENGTH].removeprefix(codecs.BOM_UTF8).strip()
        if not line or _MERGE_MARK.match(line):
            continue
        try:
            records.append(line_format.from_line(line))
        except line_format.NewerFormat as version:
            raise WorkbenchError(
                f"{path}, line {number}: written in format {version} by a newer workbench, and this one reads "
                f"format {line_format.NEWEST_FORMAT}. Upgrade the workbench."
            ) from None
        except ValueError:
            is_first = not (lines_before or records or damaged)
            if is_first and not _could_be_torn(line):
                raise WorkbenchError(f"{path} is not a decision log. Check the setting for decisions.") from None
            damaged.append(f"{path}, line {number}: torn or damaged, so it is skipped. Mend or delete that line.")
    return records, damaged


def places_in(files: Iterable[Path], ids: Collection[str]) -> dict[str, str]:
    wanted = {key.encode(): key for key in ids}
    found: dict[str, str] = {}
    for path in files:
        for number, line in enumerate(text.content(path).splitlines(), 1):
            named = _ID.search(line)
            if named and named[1] in wanted:
                found.setdefault(wanted[named[1]], f"{path}, line {number}")
    return found


def encoded(records: Sequence[Record]) -> bytes:
    return "".join(f"{line_format.to_line(record)}\n" for record in records).encode()


@contextmanager
def lock(lock_file: Path, log: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout  # It imports asyncio, which reading need not pay for.

    try:
        rights.make_shared_folder(lock_file.parent)
        with FileLock(lock_file, timeout=_LOCK_SECONDS, mode=0o666):
            yield
    except Timeout:
        raise WorkbenchError(f"Another program has kept {log} locked, and nothing was saved. Try again.") from None
    except OSError as error:
        raise WorkbenchError(f"Cannot save to {log}: {error.strerror or error}. Check its path and rights.") from None


def sync_folder(folder: Path) -> None:
    """A new file's name is on the disk only once its folder is."""
    if os.name != "posix":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _could_be_torn(line: bytes) -> bool:
    """A crash leaves the start of a line, or zeros."""
    return line.startswith((_LINE_START, b"\0")) or _LINE_START.startswith(line)
