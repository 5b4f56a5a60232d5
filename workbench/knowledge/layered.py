"""A dict whose copies are cheap, so that a decision costs the same however many came before it."""

import copy
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from itertools import chain
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")
_MOST_RECENT = 512


class _Gone:
    """Marks a deleted key. It is the class itself that is stored, since that keeps its identity through pickling."""


class Layered(MutableMapping[K, V]):
    """Copies share an older layer that never changes, and each has a small layer of its own."""

    def __init__(self, older: Mapping[K, V] | None = None) -> None:
        # One attribute, so that another thread never sees half of a fold.
        self._layers: tuple[Mapping[K, V], dict[K, Any]] = older or {}, {}

    def copy(self) -> "Layered[K, V]":
        if len(self._layers[1]) > _MOST_RECENT:
            self._layers = self._folded(), {}
        twin: Layered[K, V] = Layered()
        twin._layers = self._layers[0], dict(self._layers[1])
        return twin

    def get(self, key: K, default: Any = None) -> Any:
        older, recent = self._layers
        value = recent[key] if key in recent else older.get(key, _Gone)
        return default if value is _Gone else value

    def put(self, key: K, value: V | None) -> None:
        """None deletes."""
        if value is not None or key in self:
            self._layers[1][key] = _Gone if value is None else value

    def extend(self: "Layered[K, Any]", pairs: Iterable[tuple[K, Any]]) -> None:
        """For a mapping to tuples: adds each value at the end of its key's."""
        groups: dict[K, list[Any]] = {}
        for key, value in pairs:
            groups.setdefault(key, []).append(value)
        for key, values in groups.items():
            self[key] = (*self.get(key, ()), *values)

    def newest_first(self) -> Iterator[V]:
        """The values, for a mapping whose keys are only ever added."""
        older, recent = self._layers
        return chain(reversed(recent.values()), reversed(older.values()))  # type: ignore[call-overload]

    def __contains__(self, key: Any) -> bool:
        return self.get(key, _Gone) is not _Gone

    def __getitem__(self, key: K) -> V:
        if (value := self.get(key, _Gone)) is _Gone:
            raise KeyError(key)
        return value  # type: ignore[no-any-return]

    def __setitem__(self, key: K, value: V) -> None:
        self._layers[1][key] = value

    def __delitem__(self, key: K) -> None:
        self.put(key, None)

    def __iter__(self) -> Iterator[K]:
        return iter(self._folded())

    def __len__(self) -> int:
        older, recent = self._layers
        return len(older) + sum((value is not _Gone) - (key in older) for key, value in recent.items())

    def _folded(self) -> Mapping[K, V]:
        older, recent = self._layers
        if not recent:
            return older
        whole = {**older, **recent}
        for key in (key for key, value in recent.items() if value is _Gone):
            del whole[key]
        return whole


def copied(owner: V) -> V:
    """A copy of an object, whose layered parts can be changed without changing the original's."""
    twin = copy.copy(owner)
    vars(twin).update({name: part.copy() for name, part in vars(owner).items() if isinstance(part, Layered)})
    return twin


def differing(one: Mapping[K, V], other: Mapping[K, V]) -> set[K]:
    """The keys on which two mappings differ. Of two copies, only the recent keys need a look."""
    (first, mine), (second, theirs) = (
        each._layers if isinstance(each, Layered) else (each, {}) for each in (one, other)
    )
    keys = {*mine, *theirs} if first is second else {*first, *mine, *second, *theirs}
    if first is second:
        keys = {key for key in keys if mine.get(key, first) is not theirs.get(key, first)}
    return {key for key in keys if one.get(key, _Gone) != other.get(key, _Gone)}
