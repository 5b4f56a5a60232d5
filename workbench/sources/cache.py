"""What is derived from a catalog file or a taxonomy, kept for the next command. Nothing here depends on lookups."""

import hashlib
import io
import json
import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from workbench.errors import WorkbenchError
from workbench.files import text
from workbench.files.stamps import stamp

LIMIT = 4 << 30
_MOST_ENTRIES, _MOST_REMEMBERED = 50, 8
# Raise it whenever a reader comes to give other rows or warnings for the same file.
_FORMAT = 3
_MANIFEST = "manifest.json"
# Two changes can share a change time if they come within a tick of the file system's clock.
_TICK, _COARSE_TICK = 0.02, 2.0
_ABANDONED_SECONDS = 86_400
_SEAL_BYTES = 4


def _until_next_tick(changed_ns: int) -> float:
    """In how many seconds another change is sure to get another change time."""
    whole_seconds = changed_ns % 10**9 == 0
    tick = _COARSE_TICK if whole_seconds else _TICK
    return changed_ns / 1e9 + tick - time.time()


@dataclass(frozen=True)
class Slot:
    folder: Path
    # Of the files as they are now.
    mark: str

    @classmethod
    def of(cls, paths: Sequence[Path], *reading: Any) -> "Slot | None":
        """For some files and how they are read. None where a change to one of them could go unseen."""
        stamps = [stamp(path) for path in paths]
        wait = max(_until_next_tick(each.changed_ns) for each in stamps)
        if os.name != "posix" or wait > _TICK or not all(path.is_file() for path in paths):
            return None
        time.sleep(max(wait, 0))
        # Warnings name a file as it was given.
        name = _digest([[(str(path.resolve()), str(path)) for path in paths], *reading])
        home = Path(os.environ.get("XDG_CACHE_HOME", ""))
        if not home.is_absolute():
            try:
                home = Path.home() / ".cache"
            except RuntimeError:  # A container's user may have no home.
                return None
        return cls(home / "workbench" / name, _digest([_FORMAT, stamps]))

    @property
    def files(self) -> Path:
        return self.folder / self.mark

    def open(self) -> dict[str, Any] | None:
        """What was kept, if it is of the files as they are now, and whole."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            kept: dict[str, Any] = json.loads(_unsealed(self.files / _MANIFEST))
            if all(_checksum(self.files / name) == own for name, own in kept["checksums"].items()):
                os.utime(self.folder)
                return kept
        return None

    def draft(self) -> "tempfile.TemporaryDirectory[str]":
        self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix=".draft-", dir=self.folder.parent, ignore_cleanup_errors=True)

    def keep(self, draft: Path, about: Mapping[str, Any]) -> bool:
        """Moves a draft's files in, in the place of those of an earlier state of the file."""
        with suppress(OSError):
            if _size(draft) <= LIMIT and self.open() is None:
                checksums = {path.name: _checksum(path) for path in draft.iterdir()}
                (draft / _MANIFEST).write_bytes(_sealed(json.dumps({**about, "checksums": checksums}).encode()))
                shutil.rmtree(self.folder, ignore_errors=True)
                self.folder.mkdir(exist_ok=True)
                draft.rename(self.files)
                self._trim()
                return True
        return False

    def recall(self, name: str) -> pl.DataFrame | None:
        with suppress(OSError, ValueError):
            return pl.read_ipc(_unsealed(self.files / f"{_digest(name)}.rows"))
        return None

    def remember(self, name: str, rows: pl.DataFrame) -> None:
        content = io.BytesIO()
        rows.write_ipc(content, compression="lz4")
        with suppress(OSError, WorkbenchError):
            if self.files.is_dir():
                newest_first = sorted(self.files.glob("*.rows"), key=os.path.getmtime, reverse=True)
                for old in newest_first[_MOST_REMEMBERED - 1 :]:
                    old.unlink()
                text.write(self.files / f"{_digest(name)}.rows", _sealed(content.getvalue()))
                self._trim()

    def _trim(self) -> None:
        """The entries that were used longest ago go first."""
        with suppress(OSError):
            total = _size(self.folder)
            for place, folder in enumerate(sorted(self.folder.parent.iterdir(), key=os.path.getmtime, reverse=True)):
                if folder == self.folder:
                    continue
                if folder.name.startswith("."):
                    unwanted = folder.stat().st_mtime < time.time() - _ABANDONED_SECONDS
                else:
                    total += _size(folder)
                    unwanted = total > LIMIT or place >= _MOST_ENTRIES
                if unwanted:
                    shutil.rmtree(folder, ignore_errors=True)


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        # A piece that stays in the processor's cache is read faster than a whole file.
        while piece := file.read(1 << 18):
            checksum = zlib.crc32(piece, checksum)
    return checksum


def _sealed(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_SEAL_BYTES) + content


def _unsealed(path: Path) -> bytes:
    sealed = path.read_bytes()
    content = sealed[_SEAL_BYTES:]
    if sealed != _sealed(content):
        raise ValueError(path)
    return content
