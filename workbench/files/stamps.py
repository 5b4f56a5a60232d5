"""Tells cheaply whether a file has changed."""

import os
from pathlib import Path

from workbench.files import text

Stamp = tuple[int, ...]
MISSING: Stamp = ()


def stamp_of(path: Path) -> Stamp:
    with text.reading(path):
        if not path.exists():
            return MISSING
        return from_status(path.stat())


def from_status(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
