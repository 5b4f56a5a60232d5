"""Writes several files so that a kill or a full disk leaves the earlier ones as they were."""

import contextlib
import ctypes
import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from workbench.errors import WorkbenchError

_CURRENT_FOLDER, _EXCHANGE = -100, 2


def replace(folder: Path, contents: Mapping[str, bytes | Iterable[bytes]], stale: Collection[str] = ()) -> list[Path]:
    """All is written aside first. A folder that holds nothing else then changes in one step; otherwise file by file."""
    real = folder.resolve()
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        swappable = _swappable(real, [*contents, *stale])
        home = real.parent if swappable else real
        draft = home / f".{real.name}.{secrets.token_hex(4)}.part"
        try:
            for name, content in contents.items():
                _write(draft / name, content)
            if not (swappable and _swapped(draft, real)):
                for name in contents:
                    (real / name).parent.mkdir(parents=True, exist_ok=True)
                    (draft / name).replace(real / name)
                for name in set(stale) - set(contents):
                    (real / name).unlink(missing_ok=True)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise WorkbenchError(f"Cannot write {folder}: {error.strerror or error}. Choose another place.") from None
    return [folder / name for name in contents]


def _swappable(folder: Path, names: Iterable[str]) -> bool:
    """Whether another folder can take its place, with nothing lost but the files of these names."""
    if Path.cwd().is_relative_to(folder) or os.path.ismount(folder) or not os.access(folder.parent, os.W_OK):
        return False
    ours = {folder / name for name in names}
    ours |= {path.parent for path in ours}
    return all(path in ours for path in folder.rglob("*"))


def _write(path: Path, content: bytes | Iterable[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            file.writelines(content)
        file.flush()
        os.fsync(file.fileno())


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
