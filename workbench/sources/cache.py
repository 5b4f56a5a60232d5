"""What is derived from a catalog file, kept for the next command. Nothing here depends on lookups."""

import hashlib
import io
import json
import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from workbench.errors import WorkbenchError
from workbench.files import text

LIMIT = 4 << 30
_MOST_ENTRIES, _MOST_REMEMBERED = 50, 8
# Raise it whenever a reader comes to give other rows or warnings for the same file.
_FORMAT = 2
_MANIFEST = "manifest.json"
# Two changes can share a change time if they come within a tick of the file system's clock.
_TICK, _COARSE_TICK = 0.02, 2.0
_ABANDONED_SECONDS = 86_400


def stamp(path: Path) -> tuple[int, ...]:
    """No program can put back a file's change time, as it can its size and its modification time."""
    with text.reading(path):
        status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass(frozen=True)
class Entry:
    folder: Path
    # Of the file, and of how it is read.
    mark: str

    @classmethod
    def of(cls, path: Path, *reading: Any) -> "Entry | None":
        """None where a change to the file could go unseen."""
        own = stamp(path)
        wait = own[-1] / 1e9 + (_TICK if own[-1] % 10**9 else _COARSE_TICK) - time.time()
        if os.name != "posix" or wait > _TICK or not path.is_file():
            return None
        time.sleep(max(wait, 0))
        # Warnings name the file as it was given.
        name = _digest([str(path.resolve()), str(path), *reading])
        home = os.environ.get("XDG_CACHE_HOME", "")
        root = Path(home) if Path(home).is_absolute() else Path("~/.cache").expanduser()
        return cls(root / "workbench" / name, _digest([_FORMAT, own]))

    @property
    def files(self) -> Path:
        return self.folder / self.mark

    def open(self) -> dict[str, Any] | None:
        """What was kept, if it is of the file as it is now, and whole."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            kept: dict[str, Any] = json.loads(_unsealed(self.files / _MANIFEST))
            if all(zlib.crc32((self.files / name).read_bytes()) == own for name, own in kept["checksums"].items()):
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
                checksums = {path.name: zlib.crc32(path.read_bytes()) for path in draft.iterdir()}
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
                for old in sorted(self.files.glob("*.rows"), key=os.path.getmtime)[: 1 - _MOST_REMEMBERED]:
                    old.unlink()
                text.write(self.files / f"{_digest(name)}.rows", _sealed(content.getvalue()))
                self._trim()

    def _trim(self) -> None:
        """The entries that were used longest ago go first."""
        total = 0
        with suppress(OSError):
            for place, folder in enumerate(sorted(self.folder.parent.iterdir(), key=os.path.getmtime, reverse=True)):
                if folder.name.startswith("."):
                    unwanted = folder.stat().st_mtime < time.time() - _ABANDONED_SECONDS
                else:
                    unwanted = folder != self.folder and (
                        (total := total + _size(folder)) + _size(self.folder) > LIMIT or place >= _MOST_ENTRIES
                    )
                if unwanted:
                    shutil.rmtree(folder, ignore_errors=True)


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]


def _sealed(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4) + content


def _unsealed(path: Path) -> bytes:
    content = path.read_bytes()
    if content != _sealed(content[4:]):
        raise ValueError(path)
    return content[4:]
