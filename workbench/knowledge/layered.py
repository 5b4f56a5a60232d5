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
        self._layers: tuple[Mapping[K, V], dict[K, Any]] = ({} if older is None else older), {}

    def copy(self) -> "Layered[K, V]":
        if len(self._layers[1]) > _MOST_RECENT:
            self._layers = self._folded(), {}
        twin: Layered[K, V] = Layered()
        twin._layers = self._layers[0], dict(self._layers[1])
        return twin

    def get(self, key: K, default: Any = None) -> Any:
        older, recent = self._layers
        if key not in recent:
            return older.get(key, default)
        if recent[key] is _Gone:
            return default
        return recent[key]

    def discard(self, key: K) -> None:
        if key in self:
            self._layers[1][key] = _Gone

    def keep_unless_empty(self, key: K, value: V) -> None:
        if value:
            self[key] = value
        else:
            self.discard(key)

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
        self.discard(key)

    def __iter__(self) -> Iterator[K]:
        return iter(self._folded())

    def __bool__(self) -> bool:
        """Without counting, which would look at every recent key."""
        older, recent = self._layers
        return any(value is not _Gone for value in recent.values()) or any(key not in recent for key in older)

    def __len__(self) -> int:
        older, recent = self._layers
        overlaid = sum(1 for key in recent if key in older)
        present = sum(1 for value in recent.values() if value is not _Gone)
        return len(older) - overlaid + present

    def _folded(self) -> Mapping[K, V]:
        older, recent = self._layers
        if not recent:
            return older
        whole = {**older, **recent}
        for key, value in recent.items():
            if value is _Gone:
                del whole[key]
        return whole


def copied(owner: V) -> V:
    """A copy of an object, whose layered parts can be changed without changing the original's."""
    twin = copy.copy(owner)
    vars(twin).update({name: part.copy() for name, part in vars(owner).items() if isinstance(part, Layered)})
    return twin


def differing(one: Mapping[K, V], other: Mapping[K, V]) -> set[K]:
    """The keys on which two mappings differ. Of two copies, only the recent keys need a look."""
    if one is other:
        return set()
    my_older, mine = _layers_of(one)
    their_older, theirs = _layers_of(other)
    if my_older is their_older:
        untouched = object()
        keys = {key for key in {*mine, *theirs} if mine.get(key, untouched) is not theirs.get(key, untouched)}
    else:
        keys = {*my_older, *mine, *their_older, *theirs}
    return {key for key in keys if one.get(key, _Gone) != other.get(key, _Gone)}


def _layers_of(mapping: Mapping[K, V]) -> tuple[Mapping[K, V], Mapping[K, Any]]:
    if isinstance(mapping, Layered):
        return mapping._layers
    return mapping, {}
