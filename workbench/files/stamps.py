"""Tells cheaply whether a file has changed."""

import os
from pathlib import Path
from typing import NamedTuple

from workbench.files import text


class Stamp(NamedTuple):
    """No program can put back a file's change time, as it can its size and its modification time."""

    device: int
    inode: int
    size: int
    modified_ns: int
    changed_ns: int


MISSING = Stamp(0, 0, 0, 0, 0)


def stamp(path: Path) -> Stamp:
    with text.reading(path):
        return from_status(path.stat())


def stamp_or_missing(path: Path) -> Stamp:
    with text.reading(path):
        if not path.exists():
            return MISSING
    return stamp(path)


def from_status(status: os.stat_result) -> Stamp:
    return Stamp(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
