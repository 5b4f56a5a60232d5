"""Writes several files so that a kill or a full disk leaves the earlier ones as they were."""

import contextlib
import ctypes
import glob
import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from workbench.errors import WorkbenchError

_CURRENT_FOLDER, _EXCHANGE = -100, 2
_LOCK = "lock"


@dataclass(frozen=True)
class NewFiles:
    """Where the files are written until all of them are whole."""

    folder: Path
    sync: bool

    @contextlib.contextmanager
    def opened(self, name: str) -> Iterator[BinaryIO]:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            yield file
            if self.sync:
                file.flush()
                os.fsync(file.fileno())

    def write(self, name: str, content: bytes) -> None:
        with self.opened(name) as file:
            file.write(content)


@contextlib.contextmanager
def replacing(
    folder: Path, names: Sequence[str], stale: Collection[str] = (), *, sync: bool = True
) -> Iterator[NewFiles]:
    """The block writes the named files. A folder that holds nothing else then changes in one step, others file by file.

    The `stale` files go, unless they are among the names. Without `sync`, a power cut can damage the new files, but
    thousands of small ones do not each wait for the disk.
    """
    real = folder.resolve()
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        _remove_leftovers(real)
        swappable = _swappable(real, [*names, *stale])
        home = real.parent if swappable else real
        with _workplace(home / f".{real.name}.{secrets.token_hex(4)}.part") as draft:
            yield NewFiles(draft, sync)
            if not (swappable and _swapped(draft, real)):
                _remove(real, set(stale) - set(names))
                for name in names:
                    (real / name).parent.mkdir(parents=True, exist_ok=True)
                    (draft / name).replace(real / name)
    except OSError as error:
        cause = f"Cannot write {folder}: {error.strerror or error}."
        raise WorkbenchError(cause, remedy="Choose another place.") from None


@contextlib.contextmanager
def _workplace(place: Path) -> Iterator[Path]:
    """Yields a folder to write in. Its lock ends with the process, which tells a leftover from work in progress."""
    from filelock import FileLock  # It imports asyncio, which reading need not pay for.

    place.mkdir(parents=True)
    try:
        with FileLock(place / _LOCK):
            yield place / "draft"
    finally:
        shutil.rmtree(place, ignore_errors=True)


def _remove_leftovers(folder: Path) -> None:
    """What a writer that was killed has left, beside the folder or in it."""
    from filelock import FileLock, Timeout

    pattern = f".{glob.escape(folder.name)}.{'[0-9a-f]' * 8}.part"
    for place in (*folder.parent.glob(pattern), *folder.glob(pattern)):
        # Another user's leftovers may not be ours to remove.
        with contextlib.suppress(Timeout, OSError), FileLock(place / _LOCK, timeout=0):
            shutil.rmtree(place)


def _remove(folder: Path, names: Iterable[str]) -> None:
    """With the subfolders that this leaves empty."""
    for name in names:
        (folder / name).unlink(missing_ok=True)
        for subfolder in Path(name).parents[:-1]:
            with contextlib.suppress(OSError):
                (folder / subfolder).rmdir()


def _swappable(folder: Path, names: Iterable[str]) -> bool:
    """Whether another folder can take its place, with nothing lost but the files of these names."""
    if Path.cwd().is_relative_to(folder) or os.path.ismount(folder) or not os.access(folder.parent, os.W_OK):
        return False
    ours = {folder / name for name in names}
    for subfolder in {path.parent for path in ours}:
        ours |= {subfolder, *subfolder.parents}
    return all(path in ours for path in folder.rglob("*"))


def _swapped(draft: Path, folder: Path) -> bool:
    if not folder.exists():
        draft.rename(folder)
        return True
    shutil.copymode(folder, draft)
    # Only Linux can exchange two folders, and Python has no call for it.
    with contextlib.suppress(AttributeError, OSError, TypeError):
        exchange = ctypes.CDLL(None).renameat2
        return bool(exchange(_CURRENT_FOLDER, bytes(draft), _CURRENT_FOLDER, bytes(folder), _EXCHANGE) == 0)
    return False
