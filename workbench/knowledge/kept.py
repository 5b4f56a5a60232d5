"""What is slow to derive from a taxonomy, kept in the cache beside it for the next command."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from workbench import notices
from workbench.sources import cache

_DERIVED = "derived.json"
T = TypeVar("T")


@dataclass(frozen=True)
class Kept:
    # That of the taxonomy itself. Frames are kept in it with `remember`.
    entry: cache.Entry

    def value(self, derive: Callable[[], T]) -> T:
        """For one value that depends on the taxonomy alone, and that JSON can hold."""
        beside = replace(self.entry, folder=self.entry.folder.with_name(f"{self.entry.folder.name}-derived"))
        if beside.open() is not None:
            with suppress(OSError, ValueError):
                found: T = json.loads((beside.files / _DERIVED).read_bytes())
                return found
        notices.progress("Reading the taxonomy's names, once")
        derived = derive()
        with suppress(OSError), beside.draft() as draft:
            Path(draft, _DERIVED).write_text(json.dumps(derived))
            beside.keep(Path(draft), {})
        return derived
