"""The decision log: JSON Lines that are only ever appended, under a lock, and synced before they are acknowledged."""

import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files import text
from workbench.log import lines
from workbench.log.kinds import Record

_LOCK_SECONDS = 30
# What git leaves around two runs of appended lines. Both runs count, so the marks can stay.
_MERGE_MARK = re.compile(r"([<>|])\1{6}(?: .*)?$|={7}$")


@dataclass(frozen=True)
class Position:
    """How much of a log has been read, so that the next read costs only what is new."""

    path: Path
    stamp: tuple[int, ...] = ()
    size: int = 0
    checksum: int = 0
    lines: int = 0
    # False where the last line may still be growing.
    ended: bool = True
    damaged: tuple[str, ...] = ()


def read(since: Position) -> tuple[list[Record], Position, bool]:
    """The records after a position, the new position, and False; or, if the file was rewritten, all and True."""
    path, stamp = since.path, _stamp(since.path)
    if stamp == since.stamp:
        return [], since, False
    content = text.content(path) if stamp else b""
    anew = not since.ended or zlib.crc32(memoryview(content)[: since.size]) != since.checksum
    since = Position(path) if anew else since
    records: list[Record] = []
    damaged, added = list(since.damaged), content[since.size :].splitlines()
    for number, raw in enumerate(added, since.lines + 1):
        line = raw[: limits.LINE_LENGTH].decode("utf-8-sig", "surrogateescape").strip()
        try:
            records += [lines.from_line(line)] if line and not _MERGE_MARK.match(line) else []
        except lines.NewerFormat as version:
            raise WorkbenchError(
                f"{path}, line {number}: written in format {version} by a newer workbench, and this one reads "
                f"format {lines.FORMAT}. Upgrade the workbench."
            ) from None
        except ValueError:
            first = not (records or damaged or since.size)
            if first and not line.startswith(('{"format"'[: len(line)], "\0")):
                raise WorkbenchError(f"{path} is not a decision log. Check --decisions.") from None
            damaged.append(f"{path}, line {number}: torn or damaged, so it is skipped. Mend or delete that line.")
    ended, count = content[-1:] in (b"", b"\n"), since.lines + len(added)
    return records, Position(path, stamp, len(content), zlib.crc32(content), count, ended, tuple(damaged)), anew


@contextmanager
def locked(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout  # It imports asyncio, which reading need not pay for.

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path.resolve()}.lock", timeout=_LOCK_SECONDS, mode=0o666):
            yield
    except Timeout:
        raise WorkbenchError(f"Another program has kept {path} locked, and nothing was saved. Try again.") from None
    except OSError as error:
        raise WorkbenchError(f"Cannot save to {path}: {error.strerror or error}. Check --decisions.") from None


def append(end: Position, records: Sequence[Record]) -> Position:
    """Under the lock, and with the log read to its `end`."""
    # A torn last line is closed off, so that it cannot swallow the next.
    content = (b"" if end.ended else b"\n") + "".join(f"{lines.to_line(each)}\n" for each in records).encode()
    with end.path.open("ab", buffering=0) as file:
        start, rest = file.tell(), memoryview(content)
        try:
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(start)
            raise
    if not start and os.name == "posix":
        folder = os.open(end.path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    if start != end.size:
        # Something that takes no lock, such as git, has written meanwhile. The next read starts afresh.
        return replace(end, stamp=(), ended=False)
    checksum, count = zlib.crc32(content, end.checksum), end.lines + len(records)
    return Position(end.path, _stamp(end.path), start + len(content), checksum, count, True, end.damaged)


def _stamp(path: Path) -> tuple[int, ...]:
    with text.reading(path):
        if not path.exists():
            return ()
        status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
