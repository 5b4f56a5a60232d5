"""The log as a folder, with a new file for each save, in a subfolder for each month.

No file is ever changed, so git merges two branches with its default driver, and a cherry-pick or a revert moves only
the files of its own commit. Every subfolder is read, so people may tidy the files as they like.
"""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench import months
from workbench.files import rights, text
from workbench.files.stamps import MISSING, Stamp, from_status, stamp_or_missing
from workbench.log import store
from workbench.log.kinds import Record
from workbench.log.store import News

_SUFFIXES = (".jsonl", ".jsonl.gz")
# It keeps the lock, half-written files and itself out of git.
_IGNORE_HIDDEN_FILES = ".*\n"


@dataclass(frozen=True)
class FolderListing:
    """One folder as it was when it was read. Its own stamp changes when a file comes or goes, but not at an edit."""

    stamp: Stamp = MISSING
    files: Mapping[str, Stamp] = field(default_factory=dict)
    subfolders: frozenset[str] = frozenset()


_NOT_LISTED = FolderListing()


@dataclass(frozen=True)
class FolderStore:
    path: Path
    damaged: tuple[str, ...] = ()
    # The log's folder and each one below it.
    listings: Mapping[Path, FolderListing] = field(default_factory=dict)

    def news(self, glance: bool = False) -> News | None:
        present = _listings(self.path, self.listings if glance else {})
        if present == self.listings:
            return None
        only_added = all(
            _has_only_grown(was, present.get(folder, _NOT_LISTED)) for folder, was in self.listings.items()
        )
        known = self if only_added else FolderStore(self.path)
        records: list[Record] = []
        damaged = list(known.damaged)
        for path in _new_files(known.listings, present):
            whole, broken = store.parse(path, text.content(path))
            records += whole
            damaged += broken
        return News(FolderStore(self.path, tuple(damaged), present), records, rewritten=not only_added)

    def places(self, ids: Collection[str]) -> dict[str, str]:
        if not ids:
            return {}
        return store.places_in(_new_files({}, self.listings), ids)

    @contextmanager
    def locked(self) -> Iterator[None]:
        with store.lock(self.path / ".lock", self.path):
            if not (self.path / ".gitignore").exists():
                _write_shared(self.path / ".gitignore", _IGNORE_HIDDEN_FILES.encode())
            yield

    def append(self, records: Sequence[Record]) -> "FolderStore":
        first = records[0]
        day = first.at.partition("T")[0]
        folder = _folder_for(self.path, day)
        path = folder / f"{day}-{first.batch or first.id}.jsonl"
        rights.make_shared_folder(folder)
        _write_shared(path, store.encoded(records))
        store.sync_folder(folder)
        if folder not in self.listings:
            store.sync_folder(self.path)
        # The folder keeps its old stamp, so the next look lists it again, and finds what git may have added meanwhile.
        listed = self.listings.get(folder, _NOT_LISTED)
        grown = replace(listed, files={**listed.files, path.name: stamp_or_missing(path)})
        return replace(self, listings={**self.listings, folder: grown})


def _folder_for(log: Path, day: str) -> Path:
    month = day.rpartition("-")[0]
    return log / month


def _write_shared(path: Path, content: bytes) -> None:
    with text.replacing(path) as draft:
        draft.write_bytes(content)
        rights.share_like_its_folder(draft)


def _listings(log: Path, trusted: Mapping[Path, FolderListing]) -> dict[Path, FolderListing]:
    """The files of `trusted` are taken to be unedited, so a save among 20,000 files does not ask about each."""
    found: dict[Path, FolderListing] = {}
    visited: set[tuple[int, int]] = set()
    being_written = _folder_for(log, months.today().isoformat())
    waiting = [log]
    while waiting:
        folder = waiting.pop()
        stamp = stamp_or_missing(folder)
        if stamp == MISSING or (stamp.device, stamp.inode) in visited:
            continue
        visited.add((stamp.device, stamp.inode))
        listing = trusted.get(folder, _NOT_LISTED)
        if folder == being_written:
            # Two saves can fall within one tick of the disk's clock, so this folder's stamp proves nothing.
            listing = _listed(folder, stamp, known=listing.files)
        elif listing.stamp != stamp:
            listing = _listed(folder, stamp, known={})
        found[folder] = listing
        waiting += [folder / name for name in sorted(listing.subfolders)]
    return found


def _listed(folder: Path, stamp: Stamp, known: Mapping[str, Stamp]) -> FolderListing:
    files: dict[str, Stamp] = {}
    subfolders: set[str] = set()
    with text.reading(folder), os.scandir(folder) as entries:
        for entry in entries:
            name = entry.name
            if name in known:
                files[name] = known[name]
            elif name.startswith("."):
                continue
            elif entry.is_dir():
                subfolders.add(name)
            elif name.lower().endswith(_SUFFIXES):
                files[name] = from_status(entry.stat())
    return FolderListing(stamp, files, frozenset(subfolders))


def _has_only_grown(was: FolderListing, now: FolderListing) -> bool:
    return was is now or was.files.items() <= now.files.items()


def _new_files(known: Mapping[Path, FolderListing], present: Mapping[Path, FolderListing]) -> list[Path]:
    found: list[Path] = []
    for folder, now in present.items():
        was = known.get(folder, _NOT_LISTED)
        if was is not now:
            found += [folder / name for name in now.files.keys() - was.files.keys()]
    return sorted(found)
