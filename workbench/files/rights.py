"""Who may read what we write. A team's files must not depend on the umask of whoever saved last."""

import contextlib
import os
import stat
from pathlib import Path

_FOR_GROUP = stat.S_IRWXG
_FOR_OTHERS = stat.S_IRWXO
_TO_EXECUTE = stat.S_IXGRP | stat.S_IXOTH


def share_like_its_folder(path: Path) -> None:
    """Whoever may read or write the folder may then read or write this new file or folder. Nobody loses a right."""
    folder = path.parent.stat()
    rights = folder.st_mode & _FOR_OTHERS
    if _join_group(path, folder.st_gid):
        rights |= folder.st_mode & _FOR_GROUP
    else:
        # The file's own group is a different one, so it gets only what everybody gets.
        rights |= rights << 3
    if folder.st_mode & stat.S_ISVTX:
        # In a folder such as /tmp, anyone may add a file, but nobody may touch another's.
        rights &= ~(stat.S_IWGRP | stat.S_IWOTH)
    if not path.is_dir():
        rights &= ~_TO_EXECUTE
    # Some disks have no rights to set.
    with contextlib.suppress(OSError):
        path.chmod(stat.S_IMODE(path.stat().st_mode) | rights)


def make_shared_folder(path: Path) -> None:
    """With any folders above it that are missing."""
    if path.is_dir():
        return
    make_shared_folder(path.parent)
    path.mkdir(exist_ok=True)
    share_like_its_folder(path)


def copy_rights(old: Path, new: Path) -> None:
    """For a file that takes the place of another."""
    with contextlib.suppress(OSError):
        status = old.stat()
        if _join_group(new, status.st_gid):
            new.chmod(stat.S_IMODE(status.st_mode))


def _join_group(path: Path, group: int) -> bool:
    if path.stat().st_gid != group:
        with contextlib.suppress(OSError):
            os.chown(path, -1, group)
    return path.stat().st_gid == group
