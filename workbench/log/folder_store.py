"""The log as a folder, with a new file for each save.

No file is ever changed, so git merges two branches with its default driver, and a cherry-pick or a revert moves only
the files of its own commit.
"""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.files import text
from workbench.files.stamps import MISSING, Stamp, from_status, stamp_or_missing
from workbench.log import store
from workbench.log.kinds import Record
from workbench.log.store import News

_SUFFIX = ".jsonl"
# It keeps the lock, half-written files and itself out of git.
_IGNORE_HIDDEN_FILES = ".*\n"


@dataclass(frozen=True)
class FolderStore:
    path: Path
    damaged: tuple[str, ...] = ()
    # Of the folder, and by name, of each file that has been read.
    stamp: Stamp = MISSING
    files: Mapping[str, Stamp] = field(default_factory=dict)

    def news(self, glance: bool = False) -> News | None:
        # The folder's own stamp changes when a file comes or goes, but not when one is edited in place.
        stamp = stamp_or_missing(self.path)
        if glance and stamp == self.stamp:
            return None
        present = files_in(self.path)
        if present == self.files and stamp == self.stamp:
            return None
        only_added = self.files.items() <= present.items()
        known = self if only_added else FolderStore(self.path)
        records: list[Record] = []
        damaged = list(known.damaged)
        for name in sorted(present.keys() - known.files.keys()):
            whole, broken = store.parse(self.path / name, text.content(self.path / name))
            records += whole
            damaged += broken
        return News(FolderStore(self.path, tuple(damaged), stamp, present), records, rewritten=not only_added)

    def places(self, ids: Collection[str]) -> dict[str, str]:
        return store.places_in((self.path / name for name in sorted(self.files)), ids)

    @contextmanager
    def locked(self) -> Iterator[None]:
        with store.lock(self.path / ".lock", self.path):
            if not (self.path / ".gitignore").exists():
                text.write(self.path / ".gitignore", _IGNORE_HIDDEN_FILES)
            yield

    def append(self, records: Sequence[Record]) -> "FolderStore":
        first = records[0]
        day = first.at.partition("T")[0]
        name = f"{day}-{first.batch or first.id}{_SUFFIX}"
        text.write(self.path / name, store.encoded(records))
        store.sync_folder(self.path)
        return replace(
            self, stamp=stamp_or_missing(self.path), files={**self.files, name: stamp_or_missing(self.path / name)}
        )


def files_in(folder: Path) -> dict[str, Stamp]:
    if not folder.is_dir():
        return {}
    with text.reading(folder), os.scandir(folder) as entries:
        return {
            entry.name: from_status(entry.stat())
            for entry in entries
            if entry.name.lower().endswith(_SUFFIX) and not entry.name.startswith(".")
        }
