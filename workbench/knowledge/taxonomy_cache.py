"""A loaded taxonomy, kept for the next command. Open Food Facts' takes ten times as long to load as to read back."""

import pickle
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workbench import notices
from workbench.files import stamps
from workbench.knowledge import taxonomy_files
from workbench.knowledge.kept import unpickled
from workbench.knowledge.taxonomy import Entry, Problem, Split, Taxonomy
from workbench.sources import cache

_NAME = "taxonomy.pickle"
# A smaller one loads too quickly for this to pay.
_LEAST_BYTES = 200_000
# What loads and reads a taxonomy. An upgrade changes these files, so nothing that other code made is ever used.
_LOADER = ("limits.py", "files/*.py", "knowledge/**/*.py", "language/*.py", "language/*/*.toml", "reader/**/*.py")


def load(paths: Sequence[str | Path], encoding: str) -> Taxonomy:
    """What `taxonomy_files.load` gives, with a place to keep what is derived from it."""
    entry = _entry(paths, encoding)
    if entry is None:
        return taxonomy_files.load(paths, encoding)
    if kept := entry.open():
        with suppress(OSError, pickle.UnpicklingError):
            found: Taxonomy = unpickled((entry.files / _NAME).read_bytes(), (Taxonomy, Entry, Problem, Split))
            for warning in kept["warnings"]:
                notices.warn(warning)
            return replace(found, kept=entry)
    with notices.collected() as warnings:
        loaded = taxonomy_files.load(paths, encoding)
    if _entry(paths, encoding) != entry:
        return loaded
    # A cache that cannot be written is no reason to stop.
    with suppress(OSError), entry.draft() as draft:
        Path(draft, _NAME).write_bytes(pickle.dumps(loaded))
        entry.keep(Path(draft), {"warnings": warnings})
    return replace(loaded, kept=entry)


def _entry(paths: Sequence[str | Path], encoding: str) -> cache.Slot | None:
    files = taxonomy_files.files(paths)
    if sum(stamps.stamp(file).size for file in files) < _LEAST_BYTES:
        return None
    package = Path(__file__).parent.parent
    loader = sorted(file for pattern in _LOADER for file in package.glob(pattern))
    return cache.Slot.of([*files, *loader], encoding, sys.version)
