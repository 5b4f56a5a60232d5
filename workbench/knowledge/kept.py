"""What has been derived from a taxonomy, kept in the cache beside it for the next command."""

import io
import json
import pickle
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import polars as pl

from workbench.sources import cache

_COLUMNS = pl.Schema({"key": pl.String, "json": pl.String})

Value = TypeVar("Value")


def unpickled(content: bytes, classes: Sequence[type]) -> Any:
    """It makes objects of these classes alone, so a file in the cache can run nothing."""
    allowed = {(each.__module__, each.__name__): each for each in classes}

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            if (module, name) not in allowed:
                raise pickle.UnpicklingError(f"{module}.{name} does not belong in the cache")
            return allowed[module, name]

    return Unpickler(io.BytesIO(content)).load()


def kept_object(slot: cache.Slot | None, name: str, build: Callable[[], Value], classes: Sequence[type]) -> Value:
    """What `build` gives, which is made of these classes."""
    if slot is None:
        return build()
    kept = slot.recall(name)
    if kept is not None:
        with suppress(pickle.UnpicklingError):
            recalled: Value = unpickled(kept.item(), classes)
            return recalled
    built = build()
    slot.remember(name, pl.DataFrame({"pickle": [pickle.dumps(built)]}))
    return built


class KeptValues:
    """A command needs few entries' values, so each is derived when it is first asked for.

    The new ones are written by `write`, and at the latest when this is no longer used or the program ends.
    """

    def __init__(self, slot: cache.Slot | None, name: str) -> None:
        kept = slot.recall(name) if slot else None
        self._texts: dict[str, str] = dict(kept.rows()) if kept is not None else {}
        self._unwritten: dict[str, str] = {}
        self._values: dict[str, Any] = {}
        self.write = partial(_write, slot, name, self._unwritten)
        weakref.finalize(self, self.write)

    def get(self, key: str, derive: Callable[[str], Any]) -> Any:
        """The value is one that JSON can hold, and comes back as JSON gives it."""
        if key not in self._values:
            if key not in self._texts:
                self._texts[key] = self._unwritten[key] = json.dumps(derive(key))
            self._values[key] = json.loads(self._texts[key])
        return self._values[key]


def _write(slot: cache.Slot | None, name: str, unwritten: dict[str, str]) -> None:
    if slot and unwritten:
        new = unwritten.copy()
        unwritten.clear()
        # Another command may have kept others meanwhile. The order in which they were asked for may tell of lookups.
        meanwhile = slot.recall(name)
        every = dict(meanwhile.rows() if meanwhile is not None else ()) | new
        slot.remember(name, pl.DataFrame(sorted(every.items()), _COLUMNS, orient="row"))
