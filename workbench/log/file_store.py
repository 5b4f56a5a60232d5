"""The log as one file of JSON Lines, which is only ever appended to."""

import os
import zlib
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.files import rights, text
from workbench.files.stamps import MISSING, Stamp, stamp_or_missing
from workbench.log import store
from workbench.log.kinds import Record
from workbench.log.store import News


@dataclass(frozen=True)
class FileStore:
    path: Path
    damaged: tuple[str, ...] = ()
    # Of what has been read.
    stamp: Stamp = MISSING
    size: int = 0
    checksum: int = 0
    lines: int = 0
    # False where the last line may still be growing.
    ended: bool = True

    def news(self, glance: bool = False) -> News | None:
        stamp = stamp_or_missing(self.path)
        if stamp == self.stamp:
            return None
        content = b""
        if stamp != MISSING:
            content = text.content(self.path)
        only_appended = self.ended and zlib.crc32(memoryview(content)[: self.size]) == self.checksum
        known = self if only_appended else FileStore(self.path)
        added = content[known.size :]
        records, damaged = store.parse(self.path, added, known.lines)
        read = FileStore(
            self.path,
            damaged=(*known.damaged, *damaged),
            stamp=stamp,
            size=len(content),
            checksum=zlib.crc32(added, known.checksum),
            lines=known.lines + len(added.splitlines()),
            ended=not content or content.endswith(b"\n"),
        )
        return News(read, records, rewritten=not only_appended)

    def places(self, ids: Collection[str]) -> dict[str, str]:
        if not ids or self.stamp == MISSING:
            return {}
        return store.places_in([self.path], ids)

    def locked(self) -> AbstractContextManager[None]:
        return store.lock(Path(f"{self.path.resolve()}.lock"), self.path)

    def append(self, records: Sequence[Record]) -> "FileStore":
        content = store.encoded(records)
        if not self.ended:
            # A torn last line is closed off, so that it cannot swallow the next.
            content = b"\n" + content
        start = _append_or_leave(self.path, content)
        if start == 0:
            rights.share_like_its_folder(self.path)
            store.sync_folder(self.path.parent)
        if start != self.size:
            # Something that takes no lock, such as git, has written meanwhile. The next read starts afresh.
            return replace(self, stamp=MISSING, ended=False)
        return replace(
            self,
            stamp=stamp_or_missing(self.path),
            size=start + len(content),
            checksum=zlib.crc32(content, self.checksum),
            lines=self.lines + len(records),
            ended=True,
        )


def _append_or_leave(path: Path, content: bytes) -> int:
    """Returns where the content starts. If the disk fills up, the file is left as it was."""
    with path.open("ab", buffering=0) as file:
        start = file.tell()
        rest = memoryview(content)
        try:
            while rest:
                written = file.write(rest)
                rest = rest[written:]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(start)
            raise
    return start
